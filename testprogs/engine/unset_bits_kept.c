// The bits that a loop sets in an unset byte are kept.
#include <stdio.h>

int out[64];

int main(void) {
#pragma acc parallel loop
    for (int c = 0; c < 64; c++) {
        unsigned char marks[40], copies[40], unset;
        int sum = 0;
        for (int i = 0; i < 40; i++) {
            marks[i * 7 % 40] |= 0x42;
            copies[i] = unset | 0x42;
        }
        for (int i = 0; i < 40; i++)
            sum += (marks[i * 7 % 40] & 0x42) + (copies[i] & 0x42);
        out[c] = sum;
    }
    printf("%d\n", out[9]);
    return 0;
}
