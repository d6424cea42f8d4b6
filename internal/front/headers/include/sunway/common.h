/* Names that the SW26010's headers happen to define, and that programs rely on. */
#ifndef __SWSIM_PRO__
#include <stdint.h>
#include <stdio.h>

#ifndef __SWSIM_SIGNALS
#define __SWSIM_SIGNALS
enum { SW3_SIGSYSC = 1, SW3_SIGHALT, SW3_SIGEND, SW3_SIGERR, SW3_SIGMAX = 63 };
#endif
#ifndef MAX_CORES
#define MAX_CORES 64
#endif
#ifndef MAX_THREADS
#define MAX_THREADS 64
#endif
#ifndef CG_NUM
#define CG_NUM 4
#endif
#if defined _ATHREAD_H && !defined HLINE
#define HLINE "==================================================================\n"
#endif
#if defined _ATHREAD_H && !defined TRUE
#define TRUE 1
#define FALSE 0
#endif
#endif
