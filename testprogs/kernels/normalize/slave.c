#include <slave.h>

#define WIDTH 24

struct table {
    double *values;
    double *peaks;
    int rows;
    int width;
};

__thread_local double row[WIDTH];
__thread_local double peaks[64];

static double largest(const double *values, int count) {
    double peak = 0;
    for (int i = 0; i < count; i++)
        if (values[i] > peak)
            peak = values[i];
    return peak;
}

void normalize(void *shared) {
    struct table t;
    volatile int reply = 0;
    athread_get(PE_MODE, shared, &t, sizeof t, (void *)&reply, 0, 0, 0);
    while (reply != 1);
    double peak = 0;
    for (int j = _MYID; j < t.rows; j += 64) {
        reply = 0;
        athread_get(PE_MODE, t.values + j * t.width, row, t.width * sizeof(double), (void *)&reply, 0, 0, 0);
        while (reply != 1);
        double own = largest(&row[0], WIDTH);
        peak = own > peak ? own : peak;
    }
    reply = 0;
    athread_put(PE_MODE, &peak, t.peaks + _MYID, sizeof peak, (void *)&reply, 0, 0);
    while (reply != 1);
    athread_syn(ARRAY_SCOPE, 0xffff);
    reply = 0;
    athread_get(PE_MODE, t.peaks, peaks, 64 * sizeof(double), (void *)&reply, 0, 0, 0);
    while (reply != 1);
    peak = largest(peaks, 64);
    for (int j = _MYID; j < t.rows; j += 64) {
        reply = 0;
        athread_get(PE_MODE, t.values + j * t.width, row, t.width * sizeof(double), (void *)&reply, 0, 0, 0);
        while (reply != 1);
        for (int i = 0; i < t.width; i++)
            row[i] /= peak;
        athread_put(PE_MODE, row, t.values + j * t.width, t.width * sizeof(double), (void *)&reply, 0, 0);
        while (reply != 2);
    }
}
