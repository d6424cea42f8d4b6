#include <simd.h>
#include <slave.h>

void kernel(void *unused)
{
    double cells[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    intv16 interleave = {1 << 5 | 16 << 10 | 17 << 15};
    doublev8 v;
    floatv8 f;

    if (_PEN != 0)
        return;
    simd_load(v, cells);
    f = simd_vfcvtds(simd_smaxd(v, simd_vcpyfd(3)));
    printf("%g %g %g\n", simd_reduc_plusd(v * v), simd_reduc_smins(f), simd_vextfs(f, 7));
    f = simd_vshfs(f, -f, interleave);
    printf("%g %g %g\n", f[0], f[1], simd_vextfd7(simd_vfselltd(simd_vfcmpled(v, 7.0) - 1, v, 0.0)));
}
