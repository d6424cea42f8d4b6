/* Variables of a block, and padding that copyout never assigns. */
#include <math.h>
#include <stdio.h>

struct part { char sign; double fraction; int exponent; };
struct part parts[100];

static int twice(int x) { return 2 * x; }

int main(void) {
    int exponent, total = 0;
    struct part scratch;
#pragma acc parallel loop copyout(parts)
    for (int i = 0; i < 100; i++) {
        int digits[2] = {i / 10, i % 10};
        scratch.fraction = frexp(twice(digits[0] + digits[1]) + 1, &exponent);
        parts[i].sign = '+';
        parts[i].fraction = scratch.fraction;
        parts[i].exponent = exponent;
    }
    for (int i = 0; i < 100; i++) total += parts[i].exponent;
    printf("%c %g %d\n", parts[99].sign, parts[99].fraction, total);
    return 0;
}
