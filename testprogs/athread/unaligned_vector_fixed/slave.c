// A vector load needs an address that is a multiple of 32.
#include <simd.h>
#include <slave.h>
extern double in[64][32], out[64][32];
__thread_local double row[32];

void kernel(void) {
    doublev4 v;
    for (int j = 0; j < 32; j++)
        row[j] = in[_MYID][j];
    simd_load(v, &row[4]);
    simd_store(v, out[_MYID]);
}
