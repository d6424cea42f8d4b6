#ifndef _SYS_TIME_H
#define _SYS_TIME_H 1
#include <time.h>
struct timeval { time_t tv_sec; long tv_usec; };
struct timezone { int tz_minuteswest, tz_dsttime; };
int gettimeofday(struct timeval *, void *);
#define __timeval_carry(t) ((t)->tv_usec < 0 ? ((t)->tv_sec--, (t)->tv_usec += 1000000) : \
    (t)->tv_usec >= 1000000 ? ((t)->tv_sec++, (t)->tv_usec -= 1000000) : 0)
#define timersub(a, b, r) ((r)->tv_sec = (a)->tv_sec - (b)->tv_sec, (r)->tv_usec = (a)->tv_usec - (b)->tv_usec, __timeval_carry(r))
#define timeradd(a, b, r) ((r)->tv_sec = (a)->tv_sec + (b)->tv_sec, (r)->tv_usec = (a)->tv_usec + (b)->tv_usec, __timeval_carry(r))
#define timerclear(t) ((t)->tv_sec = (t)->tv_usec = 0)
#endif
