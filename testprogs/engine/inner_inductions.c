// Pointers and indices that an inner loop walks are hoisted with the whole nest.
#include <stdio.h>

int table[30][20], flat[600];

int main(void) {
    long sum = 0;
    int stride = 3, carried = 0;
    for (int i = 0; i < 600; i++)
        table[i / 20][i % 20] = flat[i] = i * i % 101;
    for (int i = 0; i < 30; i++) {
        int *p = table[i], back = 599 - i;
        for (int j = 0; j < 20; j++) {
            sum += *p++ * flat[back];
            back -= stride;
            sum += flat[back] + flat[carried++];
        }
        sum += p[-1] + flat[back];
    }
    for (int i = 0; i < 30; i++) {
        int at = i;
        for (int j = 0; j < 20; j++) {
            if (j % 3 == 0)
                continue;
            sum += flat[at];
            at += 2;
        }
    }
    printf("%ld\n", sum);
    for (int i = 0; i < 30; i++) {
        int at = 20 * i + 1;
        for (int j = 0; j < 20; j++, at++)
            sum += flat[at]; // want: error out-of-bounds "flat.600."
    }
    return 0;
}
