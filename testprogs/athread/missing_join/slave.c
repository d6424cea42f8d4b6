#include <slave.h>
extern int squares[64];

void kernel(void) { squares[_MYID] = _MYID * _MYID; } // want: error race "the MPE reads"
