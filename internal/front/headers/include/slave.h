/* The interface of CPE code. A file that includes it is compiled for the CPEs. */
#ifndef _SLAVE_H
#define _SLAVE_H

#include <signal.h>
#include <sunway/common.h>
#include <sunway/cpe.h>
#ifdef __SWSIM_PRO__
#include <crts.h>
#endif

#endif
