#include <slave.h>
extern int counts[64];

void kernel(void) { counts[athread_get_id(-1)]++; }
