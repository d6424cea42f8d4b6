#include <slave.h>
extern double total;
double in[64][16];
__thread_local double row[16], rows[2][16], padded[18];
void kernel(void) {
    volatile int reply = 0;
    athread_get(PE_MODE, in[_MYID], row, 16, (void *)&reply, 0, 0, 0);
    athread_get(PE_MODE, in[_MYID], padded + 1, sizeof in[0], (void *)&reply, 0, 0, 0);
    athread_get(PE_MODE, in[_MYID], rows[0], sizeof in[0], (void *)&reply, 0, 0, 0);
    while (reply != 3);
    if (_MYID < 63) // the last CPE relies on a row of zeros, as all do on their padding
        rows[1][15] = 1;
    double sum = padded[0] + padded[17] + rows[1][15];
    sum += row[15]; // want: warning uninitialized "no get has filled"
    if (_MYID == 0)
        total = sum;
}
