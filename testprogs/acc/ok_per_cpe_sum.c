/* A variable of the region's own block adds up one CPE's share. */
#include <stdio.h>

int main(void) {
    long total = 0;
    int once = 0;
#pragma acc parallel copy(once) num_gangs(1)
    once++;
#pragma acc parallel
    {
        long mine = 0;
#pragma acc loop
        for (int i = 1; i <= 1000; i++) mine += i;
#pragma acc atomic
        total += mine;
    }
    printf("%ld %d\n", total, once);
    return 0;
}
