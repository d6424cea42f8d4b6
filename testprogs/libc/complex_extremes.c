#include <complex.h>
#include <stdio.h>

int main(void) {
    double complex power = cexp(CMPLX(1000, 0)), root = csqrt(CMPLX(1e308, 1e308));
    printf("%g %g\n%g %g\n", creal(power), cimag(power), creal(root), cimag(root));
    return 0;
}
