// An integer that shares a union with a pointer reads as the plain address, and
// any other number is left as it is.
#include <stdio.h>
#include <stdlib.h>

union word {
    double *pointer;
    unsigned long address;
    double real;
    struct { long first; } parts;
};

double global[4];

int main(void) {
    double local[4], *pointers[] = {global, local + 4, (double *)malloc(32) + 1, NULL};
    union word w;
    for (int i = 0; i < 4; i++) {
        w.pointer = pointers[i];
        printf("%d %d\n", w.address == (unsigned long)pointers[i], w.parts.first == (long)pointers[i]);
    }
    w.pointer = global;
    w.address += sizeof(double);
    *w.pointer = 2.5;
    w.real = global[1];
    printf("%lx\n", w.address);
    w.address = -2;
    printf("%lx\n", w.address);
    return 0;
}
