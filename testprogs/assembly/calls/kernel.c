/* Calls between C and assembly, in both directions. */
#include <simd.h>
#include <slave.h>

long weigh(int a, long b, double c, char d, float e, int *f, int g, long h);
doublev4 scale(double factor, doublev4 v);
intv8 twice(intv8 v);
double through_c(double x);
int *second(int *p), fill(long count);
void say(int n, double x);

double halve(int times, double x, doublev4 v) { return x / (1 << times) + simd_vextf3(v); }

void kernel(void) {
    if (_MYID != 0) return;
    int words[2] = {6, -9};
    printf("%ld\n", weigh(-1, 1L << 50, 3.0, 4, 5.0f, words, -7, 8));
    simd_print_doublev4(scale(2, simd_set_doublev4(1, 2, 3, 4)));
    simd_print_intv8(twice(simd_set_intv8(1, -2, 3, -4, 5, -6, 7, -8)));
    printf("%g %d %d\n", through_c(48), *second(words), fill(100));
    say(7, 2.5);
}
