#ifndef _SEMAPHORE_H
#define _SEMAPHORE_H 1
typedef struct { long __room[4]; } sem_t;
int sem_init(sem_t *, int shared, unsigned count), sem_destroy(sem_t *);
int sem_wait(sem_t *), sem_trywait(sem_t *), sem_post(sem_t *), sem_getvalue(sem_t *, int *);
#endif
