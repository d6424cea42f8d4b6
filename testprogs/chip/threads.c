/* Each way to order threads, with nothing to find. */
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
pthread_rwlock_t table = PTHREAD_RWLOCK_INITIALIZER;
pthread_once_t once = PTHREAD_ONCE_INIT;
pthread_barrier_t barrier;
sem_t ready;
long counter, turn, order, parts[4], sums[4], starts, serials, message, entry;
__thread long own = 7;

void start(void) { starts++; }

void *work(void *arg) {
    long me = (long)arg;
    pthread_once(&once, start);
    own += me;
    for (int i = 0; i < 100; i++) {
        pthread_mutex_lock(&mutex);
        counter++;
        pthread_mutex_unlock(&mutex);
    }
    pthread_mutex_lock(&mutex);
    while (turn != 3 - me) pthread_cond_wait(&changed, &mutex);
    order = 10 * order + me;
    turn++;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&mutex);

    parts[me] = own;
    if (pthread_barrier_wait(&barrier) == PTHREAD_BARRIER_SERIAL_THREAD) serials++;
    for (int i = 0; i < 4; i++) sums[me] += parts[i];

    me == 1 ? pthread_rwlock_wrlock(&table) : pthread_rwlock_rdlock(&table);
    if (me == 1) entry = 5;
    long seen = entry;
    pthread_rwlock_unlock(&table);
    if (me == 2) {
        message = 42;
        sem_post(&ready);
        pthread_exit((void *)-2L);
    }
    return (void *)(me + seen * 0);
}

int main(void) {
    pthread_t threads[4];
    pthread_barrier_init(&barrier, NULL, 4);
    sem_init(&ready, 0, 0);
    own = 1;
    for (long t = 0; t < 4; t++) pthread_create(&threads[t], NULL, work, (void *)t);
    sem_wait(&ready);
    printf("%ld\n", message);
    for (int t = 0; t < 4; t++) {
        void *result;
        pthread_join(threads[t], &result);
        printf("%ld %ld\n", (long)result, sums[t]);
    }
    printf("%ld %ld %ld %ld %ld\n", counter, order, starts, serials, own);
    struct timespec soon = {0};
    pthread_mutex_lock(&mutex);
    printf("%d\n", pthread_cond_timedwait(&changed, &mutex, &soon) == ETIMEDOUT);
}
