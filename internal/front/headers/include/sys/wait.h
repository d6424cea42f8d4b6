#ifndef _SYS_WAIT_H
#define _SYS_WAIT_H 1
/* Declared so that a file which includes this compiles; a call is refused as unsupported. */
#include <sys/types.h>
pid_t wait(int *), waitpid(pid_t, int *, int);
#endif
