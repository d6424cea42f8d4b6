/* A thread for each core group of the SW26010. */
#include <athread.h>
#include <pthread.h>

struct job { int part, group; } jobs[4];
double out[4][64];
extern void SLAVE_FUN(fill)();

void *drive(void *job) {
    athread_init();
    athread_spawn(fill, job);
    athread_join();
    athread_halt();
    return job;
}

int main(void) {
    pthread_t threads[4];
    for (int t = 0; t < 4; t++) {
        jobs[t].part = t;
        pthread_create(&threads[t], NULL, drive, &jobs[t]);
    }
    for (int t = 0; t < 4; t++) {
        struct job *done;
        pthread_join(threads[t], (void **)&done);
        printf("part %d on group %d: %g\n", done->part, done->group, out[t][63]);
    }
}
