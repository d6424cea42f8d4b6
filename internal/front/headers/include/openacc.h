#ifndef _OPENACC_H
#define _OPENACC_H 1
/* The OpenACC runtime routines, for one memory that the MPE and the CPEs share
 * and regions that end before the MPE goes on. */
#include <stdlib.h>
#include <string.h>

typedef enum { acc_device_none, acc_device_default, acc_device_host, acc_device_not_host = 4 } acc_device_t;
enum { acc_async_sync = -2, acc_async_noval, acc_async_default = acc_async_noval };

int __acc_on_cpe(void);

static inline int acc_get_num_devices(acc_device_t __type) { return __type != acc_device_none; }
static inline acc_device_t acc_get_device_type(void) { return acc_device_not_host; }
static inline void acc_set_device_type(acc_device_t __type) {}
static inline int acc_get_device_num(acc_device_t __type) { return 0; }
static inline void acc_set_device_num(int __number, acc_device_t __type) {}
static inline void acc_init(acc_device_t __type) {}
static inline void acc_shutdown(acc_device_t __type) {}
static inline int acc_on_device(acc_device_t __type) { return __type == (__acc_on_cpe() ? acc_device_not_host : acc_device_host); }

static inline int acc_async_test(int __queue) { return 1; }
static inline int acc_async_test_all(void) { return 1; }
static inline void acc_wait(int __queue) {}
static inline void acc_wait_async(int __queue, int __other) {}
static inline void acc_wait_all(void) {}
static inline void acc_wait_all_async(int __queue) {}
#define acc_async_wait acc_wait
#define acc_async_wait_all acc_wait_all

static inline void *acc_malloc(size_t __size) { return malloc(__size); }
static inline void acc_free(void *__data) { free(__data); }
static inline void *acc_copyin(void *__data, size_t __size) { return __data; }
static inline void *acc_create(void *__data, size_t __size) { return __data; }
static inline void acc_copyout(void *__data, size_t __size) {}
static inline void acc_delete(void *__data, size_t __size) {}
static inline void acc_update_device(void *__data, size_t __size) {}
static inline void acc_update_self(void *__data, size_t __size) {}
static inline void *acc_deviceptr(void *__data) { return __data; }
static inline void *acc_hostptr(void *__data) { return __data; }
static inline int acc_is_present(void *__data, size_t __size) { return 1; }
static inline void acc_memcpy_to_device(void *__to, void *__from, size_t __size) { memmove(__to, __from, __size); }
static inline void acc_memcpy_from_device(void *__to, void *__from, size_t __size) { memmove(__to, __from, __size); }
#define acc_pcopyin acc_copyin
#define acc_present_or_copyin acc_copyin
#define acc_pcreate acc_create
#define acc_present_or_create acc_create
#endif
