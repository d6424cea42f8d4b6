/* The athread calls that the benchmark uses, on 64 pthreads with memcpy for DMA. */
#define SLAVE_FUN(name) slave_##name
#define athread_spawn(name, arg) spawn_threads(slave_##name, arg)

int athread_init(void);
int spawn_threads(void (*kernel)(void *), void *arg);
int athread_join(void);
