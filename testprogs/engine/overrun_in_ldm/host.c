// Overruns that stay inside a CPE's own variables are made, and one that leaves its variable is not.
#include <athread.h>
#include <stdio.h>
extern void SLAVE_FUN(kernel)(void *);
int seen[3];
int main(void) {
  athread_init();
  athread_spawn(kernel, 0);
  athread_join();
  printf("%d %d %d\n", seen[0], seen[1], seen[2]);
}
