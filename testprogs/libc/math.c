// The parts of math.h and complex.h that are not plain functions of doubles.
#include <complex.h>
#include <math.h>
#include <stdio.h>

int main(void) {
    volatile double x = 2.5;
    double whole, (*through)(double) = sin;
    int exponent;
    double fraction = frexp(x, &exponent), rest = modf(-x, &whole);
    printf("%g %d %g %g %g\n", fraction, exponent, rest, whole, ldexp(x, 4));
    printf("%ld %ld %d %g\n", lround(x), lrint(x), ilogb(x), fma(x, x, 1));
    printf("%.17g %.17g %.17g %.9g %.17g\n", through(x), exp(x), pow(x, x), logf(x), atan2(x, -1));
    printf("%d %d %d %d %.9g\n", !!isnan(sqrt(-x)), !!isinf(x / 0), fpclassify(1e-40f) == FP_SUBNORMAL, !!signbit(-x), nextafterf(x, 3));
    double complex z = csqrt(-x + 6 * I), w = cexp(z);
    printf("%.12g %.12g %.12g %.12g %.12g\n", creal(z), cimag(z), cabs(w), carg(conj(w)), j0(x));
    return 0;
}
