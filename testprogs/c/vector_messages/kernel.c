/* A register holds floats as doubles, and a scalar in lane 0. */
#include <simd.h>
#include <slave.h>

#define SEND(value, column) asm volatile("putr %0,%1\n" : : "r"(value), "r"(column))
#define RECEIVE(value) asm volatile("getr %0\n" : "=r"(value))

void kernel(void)
{
    floatv4 narrow = {1.5, 2.5, 3.5, 4.5};
    doublev4 wide;
    intv8 words = {-1, 2, 3, 4, 5, 6, 7, 8};
    int number = -42;

    if (_MYID == 0) {
        simd_putr(narrow, 1);
        simd_putr(words, 1);
        SEND(number, 1);
    } else if (_MYID == 1) {
        words = number = 0;
        wide = simd_getr(wide);
        words = simd_getr(words);
        RECEIVE(number);
        printf("%g %g %d %d %d\n", wide[0], wide[3], words[0], words[7], number);
    }
}
