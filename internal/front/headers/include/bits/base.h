#ifndef _BITS_BASE_H
#define _BITS_BASE_H 1
typedef unsigned long size_t;
typedef long ssize_t, off_t, time_t, clock_t;
typedef int clockid_t;
/* The C library's own names, which programs use now and then. */
typedef long __intptr_t, __off_t, __off64_t, __ssize_t, __time_t, __clock_t, __suseconds_t, __int64_t;
typedef unsigned long __uint64_t, __dev_t, __ino_t;
typedef int __pid_t, __int32_t;
typedef unsigned __uid_t, __gid_t, __mode_t, __uint32_t;
typedef short __int16_t;
typedef unsigned short __uint16_t;
typedef signed char __int8_t;
typedef unsigned char __uint8_t;
#ifndef NULL
#define NULL ((void *)0)
#endif
#endif
