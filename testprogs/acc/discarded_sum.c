#include <stdio.h>

int main(void) {
    int sum = 0;
#pragma acc parallel loop copyin(sum)
    for (int i = 0; i < 100; i++)
        sum += i; // want: error copy-discarded "sum is read after the region"
    printf("%d\n", sum);
    return 0;
}
