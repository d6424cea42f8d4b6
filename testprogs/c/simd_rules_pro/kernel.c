/* The Pro converts between longs and reals by value, and shifts each lane by its own count. */
#include <simd.h>
#include <slave.h>

#ifndef __sw_64__
#error the Pro's compiler names its target
#endif

void kernel(void *unused)
{
    float singles[8] = {0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5};
    doublev8 x = simd_set_doublev8(1.5, -2.5, 3, 4, 5, 6, 7, 8), y;
    int512 n = x;
    intv16 ones = 1, counts = {0, 1, 2, 35};

    if (_PEN != 0)
        return;
    simd_print_int512(n);
    y = n + 1;
    printf("%g %g %g\n", y[1], (n * x)[0], ((floatv8)n)[7]);
    printf("%lx %g\n", simd_vcastdl(x)[3], simd_vcastld(simd_vcastdl(x))[0]);
    printf("%g %g\n", simd_vcpysed(x, y)[1], (x < y)[0]);
    printf("%u %u\n", simd_vsllw(ones, counts)[2], simd_vsllw(ones, counts)[3]);
    simd_load(y, singles);
    printf("%g\n", y[7]);
}
