#ifndef _BITS_BASE_H
#define _BITS_BASE_H 1
typedef unsigned long size_t;
typedef long ssize_t, off_t, time_t, clock_t;
typedef int clockid_t;
#ifndef NULL
#define NULL ((void *)0)
#endif
#endif
