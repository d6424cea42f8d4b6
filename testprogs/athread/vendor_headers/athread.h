extern int __real_athread_spawn(void *, void *);
#error only the real compiler can read the rest
