#include <dma.h>
#include <simd.h>
#include <slave.h>

extern double matrix[32][32];
extern double vector[32];
extern double *product;

__thread_local double tile[16] __attribute__((aligned(32)));
__thread_local double part[4] __attribute__((aligned(32)));

void multiply(void) {
    volatile int reply = 0;
    dma_desc get;
    dma_descriptor_init(&get, &reply);
    dma_set_size(&get, 16 * sizeof(double));
    dma_set_bsize(&get, 4 * sizeof(double));
    dma_set_stepsize(&get, 28 * sizeof(double));
    dma(get, (long)&matrix[4 * _ROW][4 * _COL], (long)tile);
    dma_wait(&reply, 1);

    doublev4 x, sum, other;
    if (_ROW == 0) {
        reply = 0;
        athread_get(PE_MODE, &vector[4 * _COL], part, 4 * sizeof(double), &reply, 0, 0, 0);
        while (reply != 1);
        simd_load(x, part);
        simd_putc(x, 8);
    } else {
        x = simd_getc(x);
    }
    for (int i = 0; i < 4; i++) {
        double terms[4] __attribute__((aligned(32)));
        simd_load(other, tile + 4 * i);
        simd_store(other * x, terms);
        part[i] = terms[0] + terms[1] + terms[2] + terms[3];
    }
    simd_load(sum, part);

    // The order of the sum is fixed, since the columns send one at a time.
    doublev4 parts[8];
    for (int from = 1; from < 8; from++) {
        if (_COL == from)
            simd_putr(sum, 0);
        if (_COL == 0)
            parts[from] = simd_getr(other);
        athread_syn(ROW_SCOPE, 0xff);
    }
    if (_COL == 0) {
        for (int from = 1; from < 8; from++)
            sum = 2 * sum + parts[from];
        simd_store(sum, part);
        reply = 0;
        athread_put(PE_MODE, part, product + 4 * _ROW, 4 * sizeof(double), &reply, 0, 0);
        while (reply != 1);
    }
}
