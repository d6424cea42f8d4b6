/* Starting and joining CPE threads, on both chips. */
#ifndef __SWSIM_MPE_H
#define __SWSIM_MPE_H

#define SLAVE_FUN(f) slave_##f

typedef void *(*start_routine)(void *);

int athread_init(void);
int athread_halt(void);
int athread_get_max_threads(void);
int athread_get_num_threads(void);
int athread_set_num_threads(int count);
unsigned long athread_idle(void);

/* The Pro adds an argument to some of these, which says whether to flush the CPE cache. */
int __real_athread_spawn(void *kernel, void *arg, ...);
int __real_athread_spawn_group(unsigned long cpes, void *kernel, void *arg, ...);
int __real_athread_create(int id, void *kernel, void *arg, ...);
int athread_join(void);
int athread_join_group(unsigned long cpes);
int athread_wait(int id);
int athread_end(int id);
int athread_cancel(int id);
int athread_try_join_group(unsigned long cpes);
unsigned long athread_idle_group(void);

#if defined __SWSIM_PRO__ && defined __cplusplus /* where the program adds the prefix itself */
#define athread_spawn(f, arg) __real_athread_spawn((void *)(f), (void *)(arg))
#define athread_spawn_group(cpes, f, arg) __real_athread_spawn_group(cpes, (void *)(f), (void *)(arg))
#define athread_create(id, f, arg) __real_athread_create(id, (void *)(f), (void *)(arg))
#else
#define athread_spawn(f, arg) __real_athread_spawn((void *)slave_##f, (void *)(arg))
#define athread_spawn_group(cpes, f, arg) __real_athread_spawn_group(cpes, (void *)slave_##f, (void *)(arg))
#define athread_create(id, f, arg) __real_athread_create(id, (void *)slave_##f, (void *)(arg))
#endif

int athread_enter64(void);
int athread_spawn64(void *kernel, void *arg);
int athread_join64(void);
int athread_leave64(void);
#ifdef __SWSIM_PRO__
#define athread_spawn64(f) athread_spawn(f, 0)
#define athread_spawn64_arg athread_spawn
#define athread_join64_arg athread_join
#endif

/* All the core groups of a process share its heap, so that is its cross memory too. */
#define malloc_cross malloc
#define cross_malloc malloc
#define cross_free free
#define _sw_xmalloc malloc
#define _sw_xfree free

/* One CPE's copy of a variable in LDM. */
void *IO_addr(const volatile void *variable, int cpe, int group);
#define h2ldm(variable, cpe, group) (*(__typeof__(variable) *)(IO_addr)(&(variable), cpe, group))
#define IO_addr(variable, cpe, group) ((unsigned long)(IO_addr)(&(variable), cpe, group))

/* Several core groups. athread_task_info sets __cgid and __cgnum. */
extern int __cgid, __cgnum;
void athread_task_info(void), athread_master_sync(void);

/* Signals from the CPEs. */
int athread_signal(int number, void *handler), athread_expt_signal(int number, void *handler);

/* swsim refuses this by name when it is called. */
#define athread_spawn_task(f, arg) athread_task((void *)slave_##f, (void *)(arg))

#endif
