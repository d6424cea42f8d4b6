/* The MPE's interface to the CPEs. */
#ifndef _ATHREAD_H
#define _ATHREAD_H

/* Programs rely on getting these through this header. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#ifdef __cplusplus
#include <pthread.h>
#endif
#include <sunway/common.h>
#include <sunway/mpe.h>
#ifdef __SWSIM_PRO__
#include <crts.h>
#endif

#endif
