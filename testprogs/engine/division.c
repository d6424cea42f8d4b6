/* Division by a constant, at the ends of the range. */
#include <limits.h>
#include <stdio.h>

#define CHECK(n) for (int i = 0; i < 14; i++) { volatile int by = n; wrong += x[i] / n != x[i] / by || x[i] % n != x[i] % by; }

int main(void)
{
    int x[] = {INT_MIN, INT_MIN + 1, -1000000007, -641, -21, -7, -1, 0, 1, 6, 21, 1000000007, INT_MAX - 1, INT_MAX}, wrong = 0;
    CHECK(2) CHECK(3) CHECK(7) CHECK(64) CHECK(641) CHECK(1000000007) CHECK(1073741824) CHECK(1073741825) CHECK(INT_MAX) CHECK(-3)
    printf("%d %d %d\n", wrong, x[4] / 4, x[4] % 4);
    return 0;
}
