#include <slave.h>
#ifndef BIAS
#define BIAS 0
#endif

struct Work { double *data; int count; };
__thread_local double kept, *last;

void kernel(struct Work *work) {
    double before = last ? *last : 0;
    kept += _MYID;
    last = &kept;
    work->data[_MYID] += before + kept + BIAS;
}
