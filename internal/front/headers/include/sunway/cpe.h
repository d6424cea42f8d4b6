/* What CPE code may call on both chips. */
#ifndef __SWSIM_CPE_H
#define __SWSIM_CPE_H

#include <stddef.h>

/* Set on each CPE before its kernel starts. */
__thread_local_fix char _CGN, _ROW, _COL, _PEN;
__thread_local_fix int _MYID;

#ifdef __SWSIM_PRO__
typedef enum { PE_MODE, COL_MODE = 2 } dma_mode;
#else
typedef enum { PE_MODE, BCAST_MODE, ROW_MODE, BROW_MODE, RANK_MODE } dma_mode;
#endif
typedef enum { DMA_PUT, DMA_GET, DMA_PUT_P, DMA_GET_P, DMA_BARRIER = 5 } DMA_OP;
#ifdef __SWSIM_PRO__
typedef enum { ROW_SCOPE, COL_SCOPE, ARRAY_SCOPE, PP_SCOPE } scope;
#else
typedef enum { ROW_SCOPE, COL_SCOPE, ARRAY_SCOPE } scope;
#endif

int athread_get_id(int core);
int athread_get_core(int id);
int athread_sigqueue(), athread_sigsend(); /* a process, a signal and a value */
int athread_syn(scope among, int mask);

int athread_get(dma_mode mode, const volatile void *memory, volatile void *ldm, int bytes,
                volatile void *reply, char mask, int stride, int bsize);
int athread_put(dma_mode mode, const volatile void *ldm, volatile void *memory, int bytes,
                volatile void *reply, int stride, int bsize);
int athread_dma_barrier(void);
/* A physical address is the same as the program's own. */
#define athread_get_p athread_get
#define athread_put_p athread_put

/* No prototypes: the SW26010's headers lack these, so programs declare them in many ways. */
void *ldm_malloc();
void ldm_free();
int get_allocatable_size();

unsigned long __asm_rcsr(long number);
unsigned int __asm_faaw(volatile void *word);
unsigned long __asm_faal(volatile void *word);
void __swsim_update32(volatile void *word, long amount);

#define RTC() __asm_rcsr(4)
#define RPCC(cycles) { (cycles) = __asm_rcsr(4); }
#define atomic_inc1_w(word) __asm_faaw((void *)(word))
#define atomic_inc1_l(word) __asm_faal((void *)(word))
#define updt_addw(amount, word) { __swsim_update32((void *)(word), amount); }
#define updt_subw(amount, word) { __swsim_update32((void *)(word), -(long)(amount)); }
#define updt_addw_i updt_addw
#define updt_subw_i updt_subw

#endif
