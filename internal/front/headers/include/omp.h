#ifndef _OMP_H
#define _OMP_H 1
/* The OpenMP routines. The CPEs are device 0, and share the memory of the MPE. */
#include <stdlib.h>

int omp_get_thread_num(void), omp_get_num_threads(void), omp_get_max_threads(void), omp_get_num_procs(void);
int omp_get_team_num(void), omp_get_num_teams(void), omp_get_thread_limit(void), omp_in_parallel(void);
int omp_get_num_devices(void), omp_get_default_device(void), omp_get_initial_device(void), omp_get_device_num(void);
int omp_is_initial_device(void), omp_get_dynamic(void), omp_get_nested(void);
void omp_set_num_threads(int), omp_set_default_device(int), omp_set_dynamic(int), omp_set_nested(int);
double omp_get_wtime(void);

/* There is one kind of memory, so an allocator is only its alignment. */
typedef size_t omp_allocator_handle_t, omp_memspace_handle_t, omp_uintptr_t;
enum { omp_default_mem_space, omp_large_cap_mem_space, omp_const_mem_space, omp_high_bw_mem_space, omp_low_lat_mem_space };
enum { omp_null_allocator, omp_default_mem_alloc, omp_large_cap_mem_alloc, omp_const_mem_alloc, omp_high_bw_mem_alloc,
       omp_low_lat_mem_alloc, omp_cgroup_mem_alloc, omp_pteam_mem_alloc, omp_thread_mem_alloc };
typedef struct { enum { omp_atk_alignment = 2 } key; omp_uintptr_t value; } omp_alloctrait_t;
static inline omp_allocator_handle_t omp_init_allocator(omp_memspace_handle_t __space, int __count, const omp_alloctrait_t *__traits) {
  return __count > 0 ? __traits[__count - 1].value : omp_default_mem_alloc;
}
static inline void omp_destroy_allocator(omp_allocator_handle_t __allocator) {}
static inline void *omp_aligned_alloc(size_t __alignment, size_t __size, omp_allocator_handle_t __allocator) {
  if (__allocator < 16) __allocator = 16;
  return aligned_alloc(__alignment > __allocator ? __alignment : __allocator, __size);
}
static inline void *omp_aligned_calloc(size_t __alignment, size_t __count, size_t __size, omp_allocator_handle_t __allocator) {
  return __builtin_memset(omp_aligned_alloc(__alignment, __count * __size, __allocator), 0, __count * __size);
}
static inline void *omp_alloc(size_t __size, omp_allocator_handle_t __allocator) { return omp_aligned_alloc(1, __size, __allocator); }
static inline void *omp_calloc(size_t __count, size_t __size, omp_allocator_handle_t __allocator) { return omp_aligned_calloc(1, __count, __size, __allocator); }
static inline void omp_free(void *__data, omp_allocator_handle_t __allocator) { __builtin_free(__data); }

static inline void *omp_target_alloc(size_t __size, int __device) { return __builtin_malloc(__size); }
static inline void omp_target_free(void *__data, int __device) { __builtin_free(__data); }
static inline int omp_target_is_present(const void *__data, int __device) { return 1; }
static inline int omp_target_memcpy(void *__to, const void *__from, size_t __size, size_t __to_offset, size_t __from_offset, int __to_device, int __from_device) {
  __builtin_memmove((char *)__to + __to_offset, (const char *)__from + __from_offset, __size);
  return 0;
}
#endif
