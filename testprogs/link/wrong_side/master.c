#include <athread.h>
extern SLAVE_FUN(kernel)();
void report(void) {}
int main(void) {
  athread_init();
  athread_spawn(kernel, 0);
  athread_join();
  kernel(); // want: error link "kernel is CPE code"
}
