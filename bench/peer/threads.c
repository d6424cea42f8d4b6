/* The threads last for the whole run, and the queues are deep, both of which favour the peer. */
#include <pthread.h>
#include <string.h>
#include "simd.h"
#include "slave.h"

#define DEPTH 256

static struct queue {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    doublev4 messages[DEPTH];
    unsigned taken, added;
} queues[64][2];

static pthread_barrier_t with_host, among_threads;
static void (*running)(void *);
static void *argument;
static __thread int id;

static void *serve(void *number)
{
    id = (long)number;
    for (;;) {
        pthread_barrier_wait(&with_host);
        running(argument);
        pthread_barrier_wait(&with_host);
    }
}

int athread_init(void)
{
    pthread_t thread;
    pthread_barrier_init(&with_host, 0, 65);
    pthread_barrier_init(&among_threads, 0, 64);
    for (long i = 0; i < 64; i++) {
        pthread_create(&thread, 0, serve, (void *)i);
        pthread_detach(thread);
    }
    return 0;
}

int spawn_threads(void (*kernel)(void *), void *arg)
{
    running = kernel;
    argument = arg;
    return pthread_barrier_wait(&with_host);
}

int athread_join(void) { return pthread_barrier_wait(&with_host); }
int athread_syn(int scope, int mask) { return pthread_barrier_wait(&among_threads); }
int athread_get_id(int self) { return id; }

static int move(char *to, int to_gap, char *from, int from_gap, int size, int piece, int *reply)
{
    if (piece == 0)
        piece = size;
    for (; size > 0; size -= piece, to += piece + to_gap, from += piece + from_gap)
        memcpy(to, from, piece);
    return ++*reply;
}

int athread_get(int mode, void *from, void *to, int size, void *reply, char mask, int gap, int piece)
{
    return move(to, 0, from, gap, size, piece, reply);
}

int athread_put(int mode, void *from, void *to, int size, void *reply, int gap, int piece)
{
    return move(to, gap, from, 0, size, piece, reply);
}

void broadcast(int along_column, const doublev4 *message)
{
    for (int i = 0; i < 8; i++) {
        int target = along_column ? i * 8 + id % 8 : id / 8 * 8 + i;
        struct queue *q = &queues[target][along_column];
        if (target == id)
            continue;
        pthread_mutex_lock(&q->lock);
        while (q->added - q->taken == DEPTH)
            pthread_cond_wait(&q->changed, &q->lock);
        q->messages[q->added++ % DEPTH] = *message;
        pthread_cond_broadcast(&q->changed);
        pthread_mutex_unlock(&q->lock);
    }
}

void receive(int along_column, doublev4 *message)
{
    struct queue *q = &queues[id][along_column];
    pthread_mutex_lock(&q->lock);
    while (q->added == q->taken)
        pthread_cond_wait(&q->changed, &q->lock);
    *message = q->messages[q->taken++ % DEPTH];
    pthread_cond_broadcast(&q->changed);
    pthread_mutex_unlock(&q->lock);
}
