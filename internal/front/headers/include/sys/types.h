#ifndef _SYS_TYPES_H
#define _SYS_TYPES_H 1
#include <bits/base.h>
#include <bits/intn.h>
typedef int pid_t;
typedef long suseconds_t;
typedef unsigned char u_char, u_int8_t;
typedef unsigned short ushort, u_short, u_int16_t;
typedef unsigned uint, u_int, u_int32_t, mode_t, uid_t, gid_t, useconds_t;
typedef unsigned long ulong, u_long, u_int64_t;
typedef char *caddr_t;
typedef unsigned long dev_t, ino_t, nlink_t, pthread_t, fsblkcnt_t, fsfilcnt_t;
typedef long blksize_t, blkcnt_t, off64_t, loff_t;
typedef unsigned id_t;
typedef int key_t;
#endif
