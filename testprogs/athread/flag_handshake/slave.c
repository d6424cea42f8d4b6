#include <slave.h>
extern volatile long job, finished;
extern int input, results[64];

void kernel(void) {
    volatile int reply;
    volatile long seen;
    for (long round = 1;; round++) {
        do {
            reply = 0;
            athread_get(PE_MODE, &job, &seen, 8, &reply, 0, 0, 0);
            while (reply != 1);
        } while (seen != round && seen != -1);
        if (seen == -1)
            return;
        results[_MYID] = input + _MYID;
        athread_syn(ARRAY_SCOPE, 0xffff);
        if (_MYID == 0) {
            reply = 0;
            athread_put(PE_MODE, &seen, &finished, 8, &reply, 0, 0);
            while (reply != 1);
        }
    }
}
