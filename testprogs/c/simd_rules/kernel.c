/* Where the SW26010's compiler differs from gcc: comparisons, shifts, selections and repeating loads. */
#include <simd.h>
#include <slave.h>

typedef int plain __attribute__((vector_size(16)));

void kernel(void)
{
    int pair[2] = {7, 9};
    doublev4 x = simd_set_doublev4(1, 2, 3, 4), huge = 1e300, tiny = -1e-300;
    floatv4 narrow = simd_set_floatv4(0, 1, 0, 1);
    intv8 words = simd_set_intv8(1, 2, 3, 4, 5, 6, 7, 8), repeated;
    uintv8 top = 0xf0000000u;
    int256 longs = simd_set_int256(1, 2, 3, 4);
    plain p = {1, 2, 3, 4};

    if (_PEN != 0)
        return;
    printf("%g %g %g %g\n", (x < 2.5)[1], (x >= 2.5)[1], (narrow == 0)[0], (narrow != x)[1]);
    printf("%d %d %u %d\n", (words <= 4)[3], (words > 4)[3], (top > words)[0], (p < 3)[0]);
    printf("%x %x\n", simd_vsraw(top, 4)[0], simd_vsraw((intv8)top, 4)[0]);
    printf("%x %x\n", (simd_vsllw(top, 1) >> 4)[0], simd_vrolw(top, 2)[0]);
    printf("%g %g\n", simd_vseleq(narrow, huge, 5.0)[0], simd_vsellt(tiny, narrow, 5.0)[1]);
    printf("%g %g\n", simd_vfcmplt(narrow, huge)[0], (_PEN ? narrow : huge)[0]);
    printf("%g %ld\n", simd_vcpys(huge * -1, narrow)[1], (longs + 10)[3]);
    simd_loadec(repeated, pair); // want: warning runtime "never receives"
    simd_print_intv8(repeated);
}
