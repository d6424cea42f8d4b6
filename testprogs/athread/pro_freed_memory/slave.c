#include <slave.h>
extern int result;

void kernel(int *input) {
    if (CRTS_tid == 0)
        result = 2 * *input; // want: error use-after-free
}
