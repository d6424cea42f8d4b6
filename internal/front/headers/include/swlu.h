/* The sampling profiler of swlu, of which swsim keeps only the total time. */
#ifndef LIB_SWLU_H
#define LIB_SWLU_H
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __cplusplus
extern "C" {
#endif
void swlu_prof_init(void), swlu_prof_start(void), swlu_prof_stop(void), swlu_prof_print(void), swlu_debug_init(void),
    swlu_build_symtable(void), samprof_init(void), samprof_start(void), samprof_stop(void), samprof_print(void);
#ifdef __cplusplus
}
#endif
#endif
