/* Vectors, with the Sunway's rules of conversion. */
#include <simd.h>

static doublev4 everywhere = 1.5;
static doublev4 twice(doublev4 v) { return 2.0 * v; }

int main(void)
{
    double cells[8] = {1, 2, 3, 4, 5, 6, 7, 8}, first;
    doublev4 a, b, low = {9};
    floatv4 narrow;
    intv8 words = simd_set_intv8(1, 2, 3, 4, 5, 6, 7, -8);
    int256 wide = -2;

    simd_load(a, cells);
    simd_loadu(b, cells + 3);
    first = simd_vmad(a, b, everywhere) + low;
    narrow = twice(a) - 1;
    printf("%g %g\n", first, (double)simd_vextf3(narrow));
    simd_print_doublev4(simd_vshff(a, b, 0x1b));
    simd_print_doublev4(simd_vsellt(a - 3, simd_vfcmplt(a, 2.0), simd_vinsf2(0.5, b)));
    simd_print_floatv4(simd_vsqrts(narrow * narrow));
    a = simd_vshff(a, a, 0x4e);
    simd_store(simd_vcpys(-1.0, a), cells + 4);
    simd_loade(b, cells + 4);
    printf("%g %g\n", cells[7], b[3]);

    simd_print_intv8(simd_vsrlw(words + 1, 1));
    simd_print_intv8(simd_vshff(words, -words, 0x01234567));
    simd_print_int256(wide);
    simd_print_int256(simd_sllow(words, 96));
    simd_print_int256(simd_vaddl(wide >> 193, 1));
    printf("%d %d\n", simd_ctpopow(wide), simd_vextw2(simd_vlog(0x96, words, 6, 8)));
    return 0;
}
