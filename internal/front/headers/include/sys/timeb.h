#ifndef _SYS_TIMEB_H
#define _SYS_TIMEB_H 1
#include <bits/base.h>
struct timeb { time_t time; unsigned short millitm; short timezone, dstflag; };
int ftime(struct timeb *);
#endif
