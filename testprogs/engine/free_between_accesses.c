// What a function knows of a block does not outlive a call that frees it.
#include <stdlib.h>

double total;

void note(double *block, int step);

int main(void) {
    double *block = calloc(64, sizeof *block);
    for (int step = 0; step < 50; step++) {
        total += block[step * step % 64]; // want: error use-after-free
        note(block, step);
    }
    return 0;
}

void note(double *block, int step) {
    volatile char stays_a_call[step + 1];
    stays_a_call[step] = 0;
    if (step == 40)
        free(block);
}
