/* The less common intrinsics of the Pro. It prints those whose result is wrong. */
#include <simd.h>
#include <slave.h>
#include <string.h>

#define IS(T, e, ...) ({ T got = (e), wanted = {__VA_ARGS__}; if (memcmp(&got, &wanted, sizeof got)) puts(#e); checked++; })
int checked;

void halves(void) {
    float16 ramp[32] __attribute__((aligned(64)));
    for (int i = 0; i < 32; i++) ramp[i] = i;
    float16v32 h, big = 2048;
    simd_load(h, ramp);
    IS(float, simd_vexth(simd_vmah(h, h, -h), 5), 20);
    IS(float, simd_vexth(big + h, 1) + simd_vexth(big + h, 3), 2048 + 2052); /* ties go to the even one */
    IS(float, simd_reduc_plush(simd_vfcmplth(h, 3)), 6);
    IS(float, simd_reduc_smaxh(simd_vcpysnh(h, h)), -0.0);
    IS(floatv8, simd_vfcvths(h, 1), 1, 5, 9, 13, 17, 21, 25, 29);

    /* Fields of six bits that gather lanes 1, 5, 9 ... of two vectors. */
    intv16 gather = {0x51349141, 0x99617595, 0xf79d71b6};
    floatv8 x = {1, 2, 3, 4, 5, 6, 7, 8};
    float16v32 packed = simd_vshfh(simd_vfcvtsh(x, 1), simd_vfcvtsh(x * 10, 1), gather);
    IS(floatv8, simd_vfcvths(packed, 2), 3, 7, 30, 70, 0, 0, 0, 0);
}

void kernel(void) {
    if (athread_get_tid() != 0) return;
    doublev8 a = {1, 2, 4, 8, 16, 32, 64, -128};
    intv16 w = {1, -2, 3};
    IS(doublev8, simd_vcond(a, -a, (void *)48), 64, -128, -1, -2, -4, -8, -16, -32);
    IS(double, simd_vextfd7(simd_vabsd(simd_vfrecd(a))), 1.0 / 128);
    IS(int, simd_vextw15(simd_vinsw15(9, w)), 9);
    IS(intv16, simd_vdivw(simd_vmulw(w, 7), 2), 3, -7, 10);
    IS(int512, simd_sllx(simd_vinsl0(3, simd_vcpyl(0)), 127), 0, 1L << 63, 1);
    IS(intv16, simd_vlog2xi(w, w + w, 8), 0, -4, 2);
    IS(int, simd_vallzerol(simd_vxorl(w, w)), 1);

    /* The outer product of vlenma: lane 0 twice, and then lane 1. */
    doublev8 one = 1, first, second, third;
    asm("ldi $9,1($31); wcsr $9,0x92; vlenma %3,%4,$31,%0; vlenma %3,%4,%0,%1; vlenma %3,%4,%1,%2"
        : "=&f"(first), "=&f"(second), "=&f"(third) : "f"(a), "f"(one));
    IS(doublev8, third, -4, -4, -4, -4, -4, -4, -4, -4);
    halves();
    printf("%d checked\n", checked);
}
