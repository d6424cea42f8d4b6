// Unset values may be copied, passed and partly set, and a number may have the bits of one.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct flags { unsigned low : 3, high : 29; char tag; int unused; };

static int pick(int first, int a, int b) { return first ? a : b; }

int main(void) {
    int never, *pool = malloc(9000 * sizeof *pool), *copy = malloc(9000 * sizeof *copy);
    struct flags f, g;
    f.high = 0;
    f.low = 5;
    g = f;
    for (int i = 0; i < 8000; i++)
        pool[i] = 0x7ffd0000 + i;
    for (int i = 0; i < 9000; i++)
        copy[i] = pool[i] - 1;
    memcpy(pool, copy, 9000 * sizeof *pool);
    int odd = 0;
    for (int i = 0; i < 8000; i++)
        if (pool[i] % 2)
            odd++;
    printf("%d %d %d %d\n", pick(1, 7, never), g.low, g.high, odd);
    return 0;
}
