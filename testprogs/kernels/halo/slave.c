#include <slave.h>

enum { WIDTH = 64, PIECE = 8 };

extern double *field;
extern double *next;

void sweep(int *row) {
    double above[PIECE];
    double here[PIECE];
    volatile int reply = 0;
    if (_MYID >= WIDTH / PIECE)
        return;
    int at = *row * WIDTH + _MYID * PIECE;
    athread_get(PE_MODE, field + at - WIDTH, above, PIECE * sizeof(double), &reply, 0, 0, 0);
    athread_get(PE_MODE, field + at, here, PIECE * sizeof(double), &reply, 0, 0, 0);
    while (reply != 2);
    for (int j = 0; j < PIECE; j++)
        here[j] = (here[j] + above[j]) / 2;
    athread_put(PE_MODE, here, next + at, PIECE * sizeof(double), &reply, 0, 0);
    while (reply != 3);
}
