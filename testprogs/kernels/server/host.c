// A kernel that stays alive. The MPE posts jobs through a counter, and each CPE answers through a flag of its own.
#include <athread.h>
#include <stdio.h>

extern void SLAVE_FUN(serve)(void);
volatile long posted; // harmless: not-volatile (the MPE only stores it, between a memb and a call)
volatile long quit; // harmless: not-volatile (the MPE only stores it, before a call)
volatile long done[64];
double factor;
double data[64][16];
double norms[64];

int main(void) {
    char label[] = "job ?";
    athread_init();
    athread_spawn(serve, 0);
    for (int job = 1; job <= 3; job++) {
        for (int i = 0; i < 64; i++)
            for (int j = 0; j < 16; j++)
                data[i][j] = i + j + job;
        factor = job;
        asm volatile("memb" ::: "memory");
        posted = job;
        double sum = 0;
        for (int i = 0; i < 64; i++) {
            while (!done[i]);
            done[i] = 0;
            sum += norms[i];
        }
        label[4] = '0' + job;
        printf("%s: %g\n", label, sum);
    }
    quit = 1;
    athread_join(); // harmless: no-join (the MPE has every result by now)
    return 0;
}
