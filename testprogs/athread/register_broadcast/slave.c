// CPE 19 reaches everyone in two steps: down its column, then along each row.
#include <simd.h>
#include <slave.h>
extern double in[64][32], out[64][32];

void kernel(void) {
    doublev4 v = in[_MYID][0];
    if (_MYID == 19)
        simd_putc(v, 8);
    else if (_COL == 3)
        v = simd_getc(v);
    if (_COL == 3)
        simd_putr(v, 8);
    else
        v = simd_getr(v);
    out[_MYID][0] = v;
}
