/* A direct call runs generated code, and one through a pointer runs Go. They give the same bits. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#define N 3000
double x[N], y[N], direct[N];

static int differs(double a, double b) { return memcmp(&a, &b, sizeof a) != 0; }

#define COMPARE(f, ...) do { \
        __typeof__(f) *volatile pointer = f; \
        for (int i = 0; i < N; i++) \
            if (differs(f(__VA_ARGS__), pointer(__VA_ARGS__))) \
                printf("%s differs at %a, %a\n", #f, x[i], y[i]); \
    } while (0)

int main(void)
{
    for (int i = 0; i < N; i++)
        x[i] = (i + 1) / 301.0, y[i] = (i * 7 % N - N / 2) / 1501.0;
    COMPARE(exp, x[i]); COMPARE(exp2, y[i]); COMPARE(expf, y[i]);
    COMPARE(log, x[i]); COMPARE(log2, x[i]); COMPARE(log10, x[i]); COMPARE(logf, x[i]);
    COMPARE(sin, x[i]); COMPARE(cos, x[i]); COMPARE(tan, x[i]); COMPARE(sinf, x[i]);
    COMPARE(asin, y[i]); COMPARE(acos, y[i]); COMPARE(atan, x[i]); COMPARE(atan2, y[i], x[i] - 5);
    COMPARE(erf, y[i]); COMPARE(erfc, x[i] - 2); COMPARE(tanh, y[i]);
    COMPARE(hypot, x[i], y[i]); COMPARE(fmod, y[i], x[i]); COMPARE(fmax, x[i], y[i]); COMPARE(round, x[i]);
    COMPARE(pow, x[i], y[i]); COMPARE(pow, y[i], 2); COMPARE(pow, y[i], 3); COMPARE(pow, y[i], 4); COMPARE(pow, y[i], 5);
    COMPARE(pow, x[i], 0.5); COMPARE(pow, x[i], -1); COMPARE(pow, y[i], 0); COMPARE(powf, y[i], 2); COMPARE(powf, y[i], 3);

#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        direct[i] = exp(y[i]) * sin(x[i]) + pow(x[i], y[i]);
    for (int i = 0; i < N; i++)
        if (differs(direct[i], exp(y[i]) * sin(x[i]) + pow(x[i], y[i])))
            printf("a CPE differs at %d\n", i);

    volatile double zero = 0, two = 2, ten = 10;
    printf("%.17g %.17g %.17g %.17g %.17g\n", pow(two, ten), pow(ten, two), pow(-two, ten + 1), log10(1000 + zero), log2(4 * two));
    printf("%.17g %.17g %.17g %.17g %.17g\n", exp(zero), log(1 + zero), sin(-zero), cos(zero), exp(-100 * ten));
    printf("%.17g %.17g %.17g %.17g %.17g\n", exp(two), log(ten), sin(ten), pow(ten, 0.3), 4 * atan(two / 2));
    printf("%.17g %.17g %.17g %.17g\n", exp(-72 * ten), sin(1e21 * ten), log(zero), pow(zero, -two));
    return 0;
}
