#include <slave.h>

extern volatile long posted;
extern volatile long quit;
extern volatile long done[64]; // harmless: not-volatile (a CPE only stores it, between a memb and a call)
extern double factor;
extern double data[64][16];
extern double norms[64];

__thread_local double row[16];

void serve(void) {
    volatile int reply;
    long served = 0;
    for (;;) {
        while (posted == served && !quit);
        if (quit)
            return;
        served++;
        reply = 0;
        athread_get(PE_MODE, data[_MYID], row, 16 * sizeof(double), &reply, 0, 0, 0);
        while (reply != 1);
        double norm = 0;
        for (int j = 0; j < 16; j++)
            norm += row[j];
        norms[_MYID] = factor * norm;
        asm volatile("memb" ::: "memory");
        done[_MYID] = 1;
    }
}
