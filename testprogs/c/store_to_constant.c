// A constant is changed by a store, and by library functions.
#include <stdio.h>
#include <string.h>

static const int table[2] = {1, 2};

static void clear(int *p) { p[1] = 0; } // want: error runtime "the constant table"

int main(void) {
    clear((int *)table);
    memset((void *)table, 0, sizeof table); // want: error runtime "memset stores to the constant table"
    strtok("a b", " ");                     // want: error runtime "strtok stores to a constant"
    return 0;
}
