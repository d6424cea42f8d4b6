#include <slave.h>

extern int ids[];

void kernel(void) { ids[_MYID] = _MYID; }
