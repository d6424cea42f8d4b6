/* The performance counters. Every penv_..._init and penv_..._count links; those that are not here need no prototype in C. */
#ifndef _SWPERF_H
#define _SWPERF_H
#ifdef __cplusplus
extern "C" {
#endif
void penv_slave0_cycle_init(void), penv_slave0_cycle_count(unsigned long *), penv_host0_cycle_init(void),
    penv_host0_cycle_count(unsigned long *), penv_slave2_gld_init(void), penv_slave2_gld_count(unsigned long *),
    penv_slave_float_ipc_init(void), penv_slave_float_ipc_count(unsigned long *, unsigned long *);
#ifdef __cplusplus
}
#endif
#endif
