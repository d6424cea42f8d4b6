// The second wait ends at once unless the reply word is zeroed again.
#include <slave.h>
extern double in[64][32], out[64][32];
__thread_local double half[16];
__thread_local volatile int reply;

void kernel(void) {
    for (int h = 0; h < 2; h++) {
        reply = 0;
        athread_get(PE_MODE, &in[_MYID][16 * h], half, sizeof half, &reply, 0, 0, 0);
        while (reply != 1);
        for (int j = 0; j < 16; j++)
            out[_MYID][16 * h + j] = half[j];
    }
}
