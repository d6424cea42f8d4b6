/* The runtime of the SW26010-Pro. Both sides see all of it, so a file compiles
   before swsim knows which side it is for. */
#ifndef __CRTS_H
#define __CRTS_H

#ifndef __SWSIM_PRO__
#error crts.h belongs to the SW26010-Pro: run with --chip sw26010-pro
#endif

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#ifdef __cplusplus
#include <assert.h>
#include <string.h>
#include <unistd.h>
#endif
#include <sunway/cpe.h>
#include <sunway/mpe.h>

#define CRTS_MAX_MPE_NUM 6
#define CRTS_MAX_SPE_NUM 64
#define CRTS_MAX_LDM_SIZE (256 << 10)

#ifdef __sw_slave__
typedef volatile int crts_rply_t;
#else
typedef volatile long crts_rply_t;
#endif
typedef volatile long athread_rply_t;

typedef _Float16 float16;

/* Most calls have two names. */
#define __SWSIM_CALL(name, ...) int CRTS_##name(__VA_ARGS__), athread_##name(__VA_ARGS__)
typedef volatile void *__swsim_to;
typedef const volatile void *__swsim_from;
typedef volatile void *__swsim_reply;

/* The process and its threads. */
int CRTS_init(void), __swsim_rank(void), __swsim_ranks(void);
#define CRTS_rank __swsim_rank()
#define CRTS_size __swsim_ranks()
#define CRTS_node_rank (CRTS_rank % CRTS_MAX_MPE_NUM)
#define CRTS_node_size (CRTS_size < CRTS_MAX_MPE_NUM ? CRTS_size : CRTS_MAX_MPE_NUM)
#define CRTS_jobid 1
#define CRTS_array_tsize CRTS_MAX_SPE_NUM
#define CRTS_array_trank _PEN
#define CRTS_node_tsize (CRTS_MAX_SPE_NUM * __swsim_groups())
#define CRTS_node_trank (CRTS_MAX_SPE_NUM * (_CGN % __swsim_groups()) + _PEN)
#define athread_spawn_noflush athread_spawn
#define CRTS_athread_spawn athread_spawn
#define CRTS_athread_spawn_noflush athread_spawn
#define CRTS_athread_create athread_create
#define CRTS_athread_join athread_join
#define CRTS_athread_wait athread_wait
#define CRTS_athread_end athread_end
#define CRTS_athread_halt athread_halt
#define CRTS_athread_get_max_threads athread_get_max_threads
#define CRTS_athread_get_id athread_get_id
unsigned long CRTS_time_cycle(void), athread_time_cycle(void);
unsigned long CRTS_stime_cycle(void), athread_stime_cycle(void);

/* Several core groups. The _cgs and _all forms take all that the process has. */
int __swsim_groups(void), athread_get_arrayid(void), athread_setaffinity_np(int groups);
#define current_array_id athread_get_arrayid
int CRTS_init_all(void), athread_init_all(void), athread_init_cgs(void);
int __real_athread_spawn_cgs(void *kernel, void *arg, ...), __real_athread_spawn_cgmask(int groups, void *kernel, void *arg, ...);
int athread_join_cgs(void), athread_join_all(void), athread_join_cgmask();
#define athread_spawn_cgs(f, arg) __real_athread_spawn_cgs((void *)slave_##f, (void *)(arg))
#define athread_spawn_cgmask(groups, f, arg) __real_athread_spawn_cgmask(groups, (void *)slave_##f, (void *)(arg))
#define athread_spawn_all athread_spawn_cgs
#define athread_spawn_all_noflush athread_spawn_cgs
#define athread_spawn_cgs_noflush athread_spawn_cgs
#define athread_spawn_cgmask_noflush athread_spawn_cgmask
#define athread_enter64_cgs athread_init_cgs
#define athread_enter64_cross athread_init_cgs
#define athread_leave64_cgs athread_leave64
#define athread_spawn64_cgs(f) athread_spawn_cgs(f, 0)
#define athread_spawn64_cgmask athread_spawn_cgmask
#define athread_spawn64_cross(groups, f) athread_spawn_cgmask(groups, f, 0)
#define athread_join64_cgs athread_join_cgs
#define athread_join64_cgmask athread_join_cgmask
#define athread_join64_cross athread_join_cgmask

#ifdef __cplusplus /* which has the system's heap */
#define libc_aligned_malloc(size) aligned_alloc(128, size)
#define libc_aligned_free free
#else
void *libc_aligned_malloc(size_t), libc_aligned_free(void *);
#endif
void *libc_uncached_malloc(size_t), libc_uncached_free(void *);

/* A signal from a CPE runs a function on the MPE. */
void CRTS_sig_user_init(void *handler);
int CRTS_ssig_host(void *content);

/* Identity. A cluster (spc) is two columns of two rows. */
#define CRTS_tid _PEN
#define CRTS_rid _ROW
#define CRTS_cid _COL
#define CRTS_cgn _CGN
#define CRTS_CGN _CGN
#define CRTS_spcn (_ROW / 2 * 4 + _COL / 2)
#define CRTS_spc_tid (CRTS_spcn * 4 + _ROW % 2 * 2 + _COL % 2)
#define athread_tid _PEN
#define athread_rid _ROW
#define athread_cid _COL
#define athread_cgn _CGN
#define athread_get_tid() _PEN
#define athread_get_rid() _ROW
#define athread_get_cid() _COL
#define athread_get_cgn() _CGN
#define CRTS_smng_cgn() _CGN
#define CRTS_smng_get_tid_from_spc(n) ((n) & 0x31 | ((n) & 2) << 2 | ((n) & 12) >> 1)
#define CRTS_smng_get_tid() _PEN
#define CRTS_smng_get_rid() _ROW
#define CRTS_smng_get_cid() _COL
#define CRTS_smng_get_cgn() _CGN
#define CRTS_smng_get_spcn() CRTS_spcn
#define CRTS_smng_get_spc_tid() CRTS_spc_tid

/* LDM. The sizes of the cache and of the shared part are in KB. */
int athread_get_cache_size(void), athread_get_ldmshare_mode(void), athread_get_ldmshare_size(void), CRTS_smng_get_sldm_id(void);
#define _cache_size ((long)athread_get_cache_size())
#define _ldm_share_mode ((long)athread_get_ldmshare_mode())
#define _ldm_share_size ((long)athread_get_ldmshare_size())
#define get_slave_cache_size athread_get_cache_size
#define CRTS_scache_get_size athread_get_cache_size
#define MEM_TO_LDM 0x90001000U
#define LDM_TO_MEM 0x90002000U
__SWSIM_CALL(memcpy_sldm, __swsim_to, __swsim_from, int bytes, int direction);
__SWSIM_CALL(sldm_get, __swsim_to, __swsim_from, int bytes);
__SWSIM_CALL(ssync_sldm, void);
void *get_allocatable_addr(void);
#define CRTS_get_free_addr get_allocatable_addr
#define CRTS_pldm_malloc ldm_malloc
#define CRTS_pldm_free ldm_free
#define CRTS_pldm_get_free_size get_allocatable_size
void *ldm_malloc_max(size_t *size);
void ldm_free_all(void);
void flush_slave_cache(void);
void evict_slave_cache_cont(void *start, void *end);

/* DMA. */
#define __SWSIM_DMA(name, ...)                                                    \
    __SWSIM_CALL(dma_##name, __swsim_to, __swsim_from, int bytes, ##__VA_ARGS__); \
    __SWSIM_CALL(dma_##name##_stride, __swsim_to, __swsim_from, int bytes, int bsize, int stride, ##__VA_ARGS__)
#define __SWSIM_DMA_COLLECTIVE(name)                                      \
    __SWSIM_CALL(dma_##name##_coll, __swsim_to, __swsim_from, int bytes); \
    __SWSIM_CALL(dma_##name##_stride_coll, __swsim_to, __swsim_from, int bytes, int bsize, int stride)
__SWSIM_DMA(get);
__SWSIM_DMA(put);
__SWSIM_DMA(iget, __swsim_reply);
__SWSIM_DMA(iput, __swsim_reply);
__SWSIM_DMA(ibcast, __swsim_reply);
__SWSIM_DMA(row_ibcast, __swsim_reply);
__SWSIM_DMA(col_ibcast, __swsim_reply);
__SWSIM_DMA_COLLECTIVE(bcast);
__SWSIM_DMA_COLLECTIVE(row_bcast);
__SWSIM_DMA_COLLECTIVE(col_bcast);
/* A physical address is the same as the program's own. */
#define CRTS_get_phy_addr(p) ((void *)(p))
#define athread_va_to_pa CRTS_get_phy_addr
#define CRTS_dma_phy_get CRTS_dma_get
#define CRTS_dma_phy_get_stride CRTS_dma_get_stride
#define CRTS_dma_phy_iget CRTS_dma_iget
#define CRTS_dma_phy_iget_stride CRTS_dma_iget_stride
#define CRTS_dma_phy_put CRTS_dma_put
#define CRTS_dma_phy_put_stride CRTS_dma_put_stride
#define CRTS_dma_phy_iput CRTS_dma_iput
#define CRTS_dma_phy_iput_stride CRTS_dma_iput_stride
#define CRTS_dma_phy_col_ibcast CRTS_dma_col_ibcast
#define CRTS_dma_phy_col_ibcast_stride CRTS_dma_col_ibcast_stride
#define CRTS_dma_phy_col_bcast_coll CRTS_dma_col_bcast_coll
#define CRTS_dma_phy_col_bcast_stride_coll CRTS_dma_col_bcast_stride_coll
int __swsim_dma_command(int mode, int op, __swsim_from memory, __swsim_to ldm, int bytes, __swsim_reply, int mask, int stride, int bsize);
#define __builtin_sw_slave_athread_dma __swsim_dma_command
__SWSIM_CALL(dma_wait_value, __swsim_reply, int count);
__SWSIM_CALL(dma_barrier, void);
__SWSIM_CALL(dma_all_barrier, void);

/* RMA. The sender of a broadcast gets a copy too, except in the _other forms. */
#define __SWSIM_CAST(name, ...)                                      \
    __SWSIM_CALL(rma_##name, __swsim_to, __swsim_from, __VA_ARGS__); \
    __SWSIM_CALL(rma_##name##_other, __swsim_to, __swsim_from, __VA_ARGS__)
__SWSIM_CALL(rma_get, __swsim_to local, int bytes, int cpe, __swsim_from remote, __swsim_reply theirs);
__SWSIM_CALL(rma_put, __swsim_from local, int bytes, int cpe, __swsim_to remote, __swsim_reply theirs);
__SWSIM_CALL(rma_iget, __swsim_to local, __swsim_reply ours, int bytes, int cpe, __swsim_from remote, __swsim_reply theirs);
__SWSIM_CALL(rma_iput, __swsim_from local, __swsim_reply ours, int bytes, int cpe, __swsim_to remote, __swsim_reply theirs);
__SWSIM_CAST(bcast, int bytes, __swsim_reply theirs);
__SWSIM_CAST(row_bcast, int bytes, __swsim_reply theirs);
__SWSIM_CAST(col_bcast, int bytes, __swsim_reply theirs);
__SWSIM_CAST(ibcast, __swsim_reply ours, int bytes, __swsim_reply theirs);
__SWSIM_CAST(row_ibcast, int bytes, __swsim_reply ours, __swsim_reply theirs);
__SWSIM_CAST(col_ibcast, int bytes, __swsim_reply ours, __swsim_reply theirs);
__SWSIM_CAST(bcast_coll, int bytes, int root);
__SWSIM_CAST(row_bcast_coll, int bytes, int root);
__SWSIM_CAST(col_bcast_coll, int bytes, int root);
__SWSIM_CAST(row_mcast, int bytes, int rows, __swsim_reply theirs);
__SWSIM_CAST(col_mcast, int bytes, int columns, __swsim_reply theirs);
__SWSIM_CAST(row_imcast, int bytes, __swsim_reply ours, int rows, __swsim_reply theirs);
__SWSIM_CAST(col_imcast, int bytes, __swsim_reply ours, int columns, __swsim_reply theirs);
__SWSIM_CALL(rma_wait_value, __swsim_reply, int count);
__SWSIM_CALL(rma_barrier, void);
__SWSIM_CALL(rma_all_barrier, void);

/* Barriers and locks. */
#define __SWSIM_SCOPE(name)                 \
    __SWSIM_CALL(ssync_##name, void);       \
    int CRTS_smutex_init_##name##_custom(void), CRTS_smutex_free_##name##_custom(int lock);      \
    int CRTS_smutex_lock_##name##_custom(int lock), CRTS_smutex_unlock_##name##_custom(int lock); \
    __SWSIM_CALL(smutex_lock_##name, void); \
    __SWSIM_CALL(smutex_unlock_##name, void)
__SWSIM_SCOPE(array);
__SWSIM_SCOPE(row);
__SWSIM_SCOPE(col);
__SWSIM_SCOPE(node);
__SWSIM_SCOPE(2spe);
__SWSIM_SCOPE(4spe);
__SWSIM_SCOPE(8spe);
__SWSIM_SCOPE(16spe);
__SWSIM_SCOPE(32spe);
__SWSIM_SCOPE(1spc);
__SWSIM_SCOPE(2spc);
__SWSIM_SCOPE(4spc);
__SWSIM_SCOPE(8spc);
__SWSIM_CALL(ssync_peer, int cpe);
#define CRTS_ssync_col_left() athread_ssync(COL_SCOPE, 0x0f)
#define CRTS_ssync_col_right() athread_ssync(COL_SCOPE, 0xf0)
__SWSIM_CALL(ssync_master_array, void);
__SWSIM_CALL(sync_master_array, void);
__SWSIM_CALL(ssync_master_spe, void);
__SWSIM_CALL(sync_master_spe, int cpe);
__SWSIM_CALL(ssync_master_array_share, void);
__SWSIM_CALL(sync_master_array_share, int groups);
__SWSIM_CALL(ssync_master_spe_share, void);
__SWSIM_CALL(sync_master_spe_share, int groups, int cpe);
__SWSIM_CALL(sync_node, void);
#define __SWSIM_LOCK(side, name, ...)                   \
    __SWSIM_CALL(side##_lock##name, __VA_ARGS__);    \
    __SWSIM_CALL(side##_trylock##name, __VA_ARGS__); \
    __SWSIM_CALL(side##_unlock##name, __VA_ARGS__)
__SWSIM_LOCK(mutex, , volatile void *word);
__SWSIM_LOCK(mutex, _node, void);
__SWSIM_LOCK(mutex, _node_all, void);
__SWSIM_LOCK(mutex, _master_array, void);
__SWSIM_LOCK(smutex, _node_all, void);
__SWSIM_LOCK(smutex, _master_array, void);
int athread_ssync(scope among, int mask);
int athread_lock(volatile void *word), athread_unlock(volatile void *word);
#define lock_long athread_lock
#define unlock_long athread_unlock
#define CRTS_smutex_lock_custom athread_lock
#define CRTS_smutex_unlock_custom athread_unlock
void __asm_memb(void);
#define CRTS_MEMB() __asm_memb()
#define athread_memory_barrier() __asm_memb()

/* Collectives. */
enum { CRTS_int, CRTS_uint, CRTS_long, CRTS_ulong, CRTS_float, CRTS_double };
enum { CRTS_intv8 = 6, CRTS_uintv8, CRTS_int256, CRTS_uint256, CRTS_floatv4, CRTS_doublev4 };
enum { CRTS_intv16 = 12, CRTS_uintv16, CRTS_int512, CRTS_uint512, CRTS_floatv8, CRTS_doublev8 };
enum { athread_int, athread_uint, athread_long, athread_ulong, athread_float, athread_double };
enum { athread_intv8 = 6, athread_uintv8, athread_int256, athread_uint256, athread_floatv4, athread_doublev4 };
enum { athread_intv16 = 12, athread_uintv16, athread_int512, athread_uint512, athread_floatv8, athread_doublev8 };
enum { OP_add = 1, OP_and, OP_or, OP_xor, OP_eqv, OP_min, OP_max };
int CRTS_scoll_redurt(__swsim_from, __swsim_to, int units, int type, int op, void *scratch, int scratch_units);
int CRTS_scoll_alltoall(__swsim_from, __swsim_to, int unit_bytes);
#define athread_redurt CRTS_scoll_redurt
#define athread_alltoall CRTS_scoll_alltoall
#define CRTS_scoll_alltoall_inplace(data, unit_bytes, scratch, scratch_units) ({ void *__sw_p = (data); CRTS_scoll_alltoall(__sw_p, __sw_p, unit_bytes); })
#define athread_alltoall_inplace CRTS_scoll_alltoall_inplace

#endif
