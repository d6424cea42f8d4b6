/* Each array fits LDM, and they are never live together. */
#include <slave.h>

extern double result[64];

void kernel(void *unused)
{
    double total = 0;
    {
        double first[6000];
        for (int i = 0; i < 6000; i++) first[i] = i;
        total += first[_MYID];
    }
    {
        double second[7000];
        for (int i = 0; i < 7000; i++) second[i] = 2 * i;
        total += second[_MYID];
    }
    result[_MYID] = total;
}
