#include <slave.h>
#define LWPF_KERNELS K(WORK) K(ODD)
#define LWPF_UNIT U(SOLVER)
#include <lwpf2/lwpf2.h>

extern unsigned long cycles[], loads[];

void kernel(void) {
    unsigned long before, after;
    volatile double x = 1;
    lwpf_enter(SOLVER);
    penv_slave0_cycle_count(&before);
    for (int pass = 0; pass < 2; pass++) {
        lwpf_start(WORK);
        for (int i = 0; i < 100 * (_MYID + 1); i++) x = x / 2 + 1;
        lwpf_stop(WORK);
    }
    penv_slave0_cycle_count(&after);
    cycles[_MYID] = after - before;
    if (_MYID % 2) {
        lwpf_start(ODD);
        penv_slave2_gld_count(&loads[_MYID]); // want: note unsupported "counts only cycles"
        lwpf_stop(ODD);
    }
    lwpf_exit(SOLVER);
}
