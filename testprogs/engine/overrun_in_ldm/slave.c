#include <slave.h>
extern int seen[3];
__thread_local struct { int head[2], tail; } record = {{1, 2}, 3};
__thread_local int after = 5;
void slave_kernel(void *unused) {
  int two = 2;
  if (athread_get_id(-1) != 7) return;
  seen[0] = record.head[two]; // want: error out-of-bounds
  record.head[two] = 30;      // want: error out-of-bounds
  record.head[two + 1] = 50;  // want: error out-of-bounds
  seen[1] = record.tail;
  seen[2] = after;
}
