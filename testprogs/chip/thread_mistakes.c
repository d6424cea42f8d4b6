#include <pthread.h>

pthread_mutex_t first, second;
pthread_barrier_t both;
long total, early, seen;

void *work(void *arg) {
    for (int i = 0; i < 10; i++) total += i; // want: error race "thread 1 writes total, which thread 2 reads"
    if (arg) seen = early;
    pthread_mutex_lock(arg ? &first : &second);
    pthread_barrier_wait(&both);
    pthread_mutex_lock(arg ? &second : &first); // want: error deadlock "thread 1 waits to take a lock that thread 2 holds"
    return 0;
}

int main(void) {
    pthread_t a, b;
    pthread_barrier_init(&both, 0, 2);
    pthread_mutex_unlock(&first); // want: error runtime "does not hold"
    pthread_create(&a, 0, work, &a);
    early = 1; // want: error race "the MPE writes early, which thread 1 reads"
    pthread_create(&b, 0, work, 0);
    pthread_join(a, 0);
}
