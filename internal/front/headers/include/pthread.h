#ifndef _PTHREAD_H
#define _PTHREAD_H 1
/* Declared so that a file which includes this compiles; starting a thread is refused as unsupported. */
#include <time.h>
typedef unsigned long pthread_t;
typedef struct { long __unused; } pthread_attr_t, pthread_mutex_t, pthread_mutexattr_t, pthread_cond_t, pthread_condattr_t;
#define PTHREAD_CREATE_JOINABLE 0
#define PTHREAD_CREATE_DETACHED 1
#define PTHREAD_MUTEX_INITIALIZER {0}
int pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *), pthread_join(pthread_t, void **);
pthread_t pthread_self(void);
#endif
