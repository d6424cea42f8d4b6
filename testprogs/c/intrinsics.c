/* The less common intrinsics of the SW26010. It prints those whose result is not the manual's. */
#include <simd.h>
#include <string.h>

#define IS(T, e, ...) ({ T got = (e), wanted = {__VA_ARGS__}; if (memcmp(&got, &wanted, sizeof got)) puts(#e); checked++; })
double d[8] = {0, 1, 2, 3, 4, 5, 6, 7};
int table[4] = {10, 11, 12, 13}, checked;

int main(void) {
    doublev4 a = {-1, 0, 3, 4}, b = {5, 6, 7, 8}, low, high;
    intv8 w = {0x7fff0001, 0x80007f80, 2, 3, 4, 5, 6, 7}, offsets = {12, 8, 4, 0, 0, 4, 8, 12}, found;
    IS(doublev4, simd_vabsd(a), 1, 0, 3, 4);
    IS(doublev4, simd_vshuffle(a, b, 0x78), 5, 7, 4, 0);
    IS(doublev4, simd_vselne(a, b, a), 5, 0, 7, 8);
    IS(doublev4, simd_vselgt(a, b, a), -1, 0, 7, 8);
    IS(doublev4, simd_vselge(a, b, a), -1, 6, 7, 8);
    IS(doublev4, simd_vsll1(b), 0, 5, 6, 7);
    IS(doublev4, simd_vsrl3(b), 8, 0, 0, 0);
    IS(doublev4, simd_vinsf(9, b, 2), 5, 6, 9, 8);
    IS(doublev4, simd_vbis(simd_loadl(low, d + 3), simd_loadh(high, d + 7)), 3, 4, 5, 6);
    IS(intv8, simd_vucaddh(w, 1), 0x7fff0002, 0x80017f81, 0x10003, 0x10004, 0x10005, 0x10006, 0x10007, 0x10008);
    IS(intv8, simd_vucsubb(w, w + w), 0x7f0100ff, 0x80007f80, 254, 253, 252, 251, 250, 249);
    IS(intv8, simd_vucaddw(w, w), 0x7fffffff, 0x80000000, 4, 6, 8, 10, 12, 14);
    IS(intv8, simd_vlog2x(4, offsets, w), 12, 8, 4, 0, 0, 0, 8, 8);
    IS(intv8, simd_lookup(offsets, table, found), 13, 12, 11, 10, 10, 11, 12, 13);
    IS(int, simd_vcmpgew(offsets, 12), 1);
    IS(int, simd_vcmpgew(offsets, 13), 0);
    IS(int, simd_ctlzow(simd_set_int256(-1, 4, 0, 0)), 189);
    for (int n = 7; n > 0; n--) simd_selldw(offsets, table, n);
    IS(intv8, simd_selldw(offsets, table, 0), 13, 12, 11, 10, 10, 11, 12, 13);
    printf("%d checked\n", checked);
}
