#include <slave.h>
#include <string.h>

#define IN(cpe, variable) ((__typeof__(&variable))((unsigned long)&variable | 1UL << 45 | (unsigned long)(cpe) << 20))
__thread_local long mine, early, copy[2];
__thread_local volatile int flag;

void kernel(void) {
    long local[2];
    mine = 10 * CRTS_tid;
    early = 1; // want: error race "CPE 0 writes .*early.*, which CPE 7 reads"
    if (CRTS_tid == 7) copy[0] = *IN(0, early);
    CRTS_ssync_array();
    long next = *IN((CRTS_tid + 1) % 64, mine);
    if (CRTS_tid == 3) {
        long pair[2] = {next, *(long *)((char *)&mine + (1UL << 45) + (9 << 20))};
        memcpy(IN(1, local), pair, sizeof pair);
        *IN(1, flag) = 1;
    }
    if (CRTS_tid == 1) {
        while (!flag);
        printf("%ld %ld\n", local[0], local[1]);
    }
    CRTS_ssync_array();
}
