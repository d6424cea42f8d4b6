// Pointers that lead to each other, and to no small array, beside one that does.
#include <stdio.h>

int far[100];
static int last(int *p) { return p[1]; }
static int second(int *p) { return last(p + 1); }
static int first(int *p) { return second(p + 1); }

int main(void) {
    int sum = 0;
    for (int i = 0; i < 100; i++)
        far[i] = i;
    for (int i = 0; i < 9; i++) {
        int near[4] = {0, 0, 0, i};
        sum += first(near);
        sum += first(far + 0) + first(far + 1) + first(far + 2) + first(far + 3) + first(far + 4) + first(far + 5);
        sum += first(far + 6) + first(far + 7) + first(far + 8) + first(far + 9) + first(far + 10) + first(far + 11);
        sum += first(far + 12) + first(far + 13) + first(far + 14) + first(far + 15) + first(far + 16) + first(far + 17);
        sum += first(far + 18) + first(far + 19) + first(far + 20) + first(far + 21) + first(far + 22) + first(far + 23);
    }
    printf("%d\n", sum);
    return 0;
}
