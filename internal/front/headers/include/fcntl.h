#ifndef _FCNTL_H
#define _FCNTL_H 1
#include <bits/seek.h>
#include <sys/stat.h>
#define O_RDONLY 0
#define O_WRONLY 1
#define O_RDWR 2
#define O_CREAT 0100
#define O_EXCL 0200
#define O_TRUNC 01000
#define O_APPEND 02000
int open(const char *, int, ...), creat(const char *, mode_t);
#endif
