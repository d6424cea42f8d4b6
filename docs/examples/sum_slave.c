#include <slave.h>

struct job {
    double *table;
    int rows;
};

extern double sums[64];
__thread_local double row[128];

void sum_row(struct job *job)
{
    volatile int reply = 0;
    double sum = 0;
    athread_get(PE_MODE, job->table + 128 * _MYID, row, sizeof row, (void *)&reply, 0, 0, 0);
    while (reply != 1)
        ;
    for (int i = 0; i < 128; i++)
        sum += row[i];
    sums[_MYID] = sum;
}
