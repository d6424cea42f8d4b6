/* Inline assembly is run instruction by instruction. */
#include <simd.h>

static void unused(void) { asm("some vendor instruction"); }

int main(void)
{
    long before, after, sum, cells[3] = {5, -6, 7};
    int word = -9, stored = 0;
    doublev4 a = simd_set_doublev4(1, 2, 3, 4), b = 10;

    asm volatile("rtc %0" : "=r"(before));
    asm volatile("#nop" ::: "memory");
    asm("ldi %0, 0\n"
        "1: ldl $1, 0(%[p]); addl %0, $1, %0\n\t"
        "ldi %[p], 8(%[p]); subl %2, 1, %2; bne %2, 1b"
        : "=&r"(sum) : [p] "r"(cells), "r"(3));
    asm("ldw %0, %2\n stw %0, %1" : "=&r"(after), "=m"(stored) : "m"(word));
    printf("%ld %ld %d\n", sum, after, stored);
    asm("vmad %1, %2, %0, %0" : "=r"(b) : "r"(a), "r"(a), "0"(b));
    printf("%g %g\n", b[0], b[3]);
    asm volatile("rtc %0" : "=r"(after));
    printf("%d\n", after > before);
    return 0;
}
