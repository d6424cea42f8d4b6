#ifndef _UNISTD_H
#define _UNISTD_H 1
#include <bits/getopt.h>
#include <bits/seek.h>
#include <sys/types.h>
#define _POSIX_VERSION 200809L
#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2
#define F_OK 0
#define X_OK 1
#define W_OK 2
#define R_OK 4
#define _SC_CLK_TCK 2
#define _SC_PAGESIZE 30
#define _SC_PAGE_SIZE 30
#define _SC_NPROCESSORS_CONF 83
#define _SC_NPROCESSORS_ONLN 84
ssize_t read(int, void *, size_t), write(int, const void *, size_t);
off_t lseek(int, off_t, int);
long sysconf(int);
unsigned sleep(unsigned);
int close(int), fsync(int), access(const char *, int), unlink(const char *), isatty(int), usleep(unsigned),
    gethostname(char *, size_t), getpagesize(void);
pid_t getpid(void), getppid(void), fork(void);
uid_t getuid(void), geteuid(void), getgid(void);
ssize_t pread(int, void *, size_t, off_t), pwrite(int, const void *, size_t, off_t), readlink(const char *, char *, size_t);
int chdir(const char *), rmdir(const char *), ftruncate(int, off_t), fdatasync(int), link(const char *, const char *),
    symlink(const char *, const char *), dup(int), dup2(int, int), pipe(int *);
char *getcwd(char *, size_t);
void _exit(int);
#endif
