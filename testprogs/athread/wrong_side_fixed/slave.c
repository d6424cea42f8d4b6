#include <slave.h>
extern int result;

void kernel(void) { result = 42; }
