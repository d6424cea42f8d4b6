// A variable that a loop declares does not keep its value from the last trip.
#include <stdio.h>

int main(void) {
    for (int i = 0; i < 2; i++) {
        int step, sum;
        if (i == 0)
            step = 3;
        for (int j = 0; j < 20; j++) {
            if (j == 0)
                sum = 0;
            sum += j;
        }
        printf("%d\n", sum);
        if (step > 2) // want: error uninitialized "from step"
            puts("large");
    }
    return 0;
}
