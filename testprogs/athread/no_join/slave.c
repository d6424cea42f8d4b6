#include <slave.h>
void kernel(void) {}
