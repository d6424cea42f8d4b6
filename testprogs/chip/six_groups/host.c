// flags: --chip sw26010-pro
#include <crts.h>
#include <stdio.h>

long *numbers, totals[6], unordered[6], winner;
extern void SLAVE_FUN(sum)(), SLAVE_FUN(mark)();

int main(void) {
    numbers = _sw_xmalloc(384 * sizeof *numbers);
    athread_init_cgs();
    athread_spawn_cgs(sum, 0);
    athread_join_cgs();
    for (int g = 0; g < 6; g++) printf("%ld\n", totals[g]);
    athread_spawn_cgmask(0x24, mark, 0);
    athread_join_cgmask(0x24);
    printf("%ld %ld\n", totals[2], totals[3]);
    athread_spawn(mark, 0);
    athread_join();
    printf("%ld\n", totals[0]);
}
