#include <slave.h>
struct job { double *out; float scale; }; // want: warning link "scale is float here, and double there"
extern volatile int go, again, answered;
extern int done, first, second, seen;
void kernel(struct job *job) {
    if (_MYID != 0)
        return;
    while (!go);
    int sum = first;
    answered = 1;
    while (!again);
    answered = 2;
    for (int i = 0; i < 3; i++) // the MPE gets ahead meanwhile
        __sync_fetch_and_add(&seen, 1);
    while (!again); // the 1 of last time satisfies it
    done = sum + second;
}
