/* Jumps into loops and branches, and flow that no loop describes. */
#include <stdio.h>

static int tangle(int n)
{
    int steps = 0, i = 5;
    if (n & 1) goto odd;
even:
    steps += 10;
    if (n-- <= 0) goto done;
odd:
    steps += 1;
    if (n % 3) goto even;
    if (n-- > 0) goto odd;
done:
    if (steps > 40) goto inside;
    for (i = 0; i < 8; i++) {
        steps *= 2;
    inside:
        if (i == 6) continue;
        steps += i;
    }
    return steps;
}

int main(void)
{
    for (int n = 0; n < 10; n++) printf("%d ", tangle(n));
    printf("\n");
    return 0;
}
