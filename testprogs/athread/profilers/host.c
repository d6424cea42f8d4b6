#include <athread.h>
#include <gptl.h>
#include <stdio.h>
#include <swlu.h>
#include <unistd.h>
#define LWPF_UNITS U(SOLVER)
#include "lwpf.h"

extern void SLAVE_FUN(kernel)();
unsigned long cycles[64], loads[64];

// Shows a report without its columns of times.
void show(FILE *file, int words) {
    char line[200];
    rewind(file);
    for (fgets(line, sizeof line, file); fgets(line, sizeof line, file); puts("")) {
        char *word = strtok(line, " ");
        for (int i = 0; i < words; i++, word = strtok(NULL, " ")) printf("%s|", word);
    }
}

int main(void) {
    evt_conf_t events = {1, {PC0_CYCLE}};
    athread_init();
    swlu_prof_init();
    lwpf_init(&events);
    penv_slave0_cycle_init();
    GPTLsetoption(GPTLcpu, 0);
    GPTLinitialize();
    GPTLstart("all");
    for (int step = 0; step < 3; step++) {
        GPTLstart("nap");
        sleep(2);
        GPTLstop("nap");
    }
    athread_spawn(kernel, 0);
    athread_join();
    GPTLstop("all");
    GPTLstop("al"); // want: warning runtime "the timer \"al\" is stopped, but is not running"
    double nap;
    GPTLget_wallclock("nap", 0, &nap);
    printf("%.3f s, %d, %lu\n", nap, cycles[63] > 10 * cycles[0], loads[5]);
    GPTLpr(7);
    show(fopen("timing.7", "r"), 2);
    FILE *file = tmpfile();
    lwpf_report_summary(file);
    show(file, 4);
}
