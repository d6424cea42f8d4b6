#ifndef _MATH_H
#define _MATH_H 1
#define HUGE_VAL (__builtin_inf())
#define HUGE_VALF (__builtin_inff())
#define HUGE_VALL ((long double)HUGE_VAL)
#define INFINITY (__builtin_inff())
#define NAN (__builtin_nanf(""))
#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440
#define HUGE 3.40282347e+38F
#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
typedef float float_t;
typedef double double_t;
double sin(double), cos(double), tan(double), asin(double), acos(double), atan(double), sinh(double), cosh(double),
    tanh(double), asinh(double), acosh(double), atanh(double), exp(double), exp2(double), exp10(double), expm1(double),
    log(double), log2(double), log10(double), log1p(double), logb(double), sqrt(double), cbrt(double), fabs(double),
    floor(double), ceil(double), trunc(double), round(double), rint(double), nearbyint(double), erf(double),
    erfc(double), tgamma(double), lgamma(double), pow(double, double), atan2(double, double), fmod(double, double),
    remainder(double, double), hypot(double, double), fmin(double, double), fmax(double, double), fdim(double, double),
    copysign(double, double), nextafter(double, double), fma(double, double, double), ldexp(double, int),
    scalbn(double, int), frexp(double, int *), modf(double, double *), nan(const char *);
float sinf(float), cosf(float), tanf(float), asinf(float), acosf(float), atanf(float), sinhf(float), coshf(float),
    tanhf(float), asinhf(float), acoshf(float), atanhf(float), expf(float), exp2f(float), exp10f(float), expm1f(float),
    logf(float), log2f(float), log10f(float), log1pf(float), logbf(float), sqrtf(float), cbrtf(float), fabsf(float),
    floorf(float), ceilf(float), truncf(float), roundf(float), rintf(float), nearbyintf(float), erff(float),
    erfcf(float), tgammaf(float), lgammaf(float), powf(float, float), atan2f(float, float), fmodf(float, float),
    remainderf(float, float), hypotf(float, float), fminf(float, float), fmaxf(float, float), fdimf(float, float),
    copysignf(float, float), nextafterf(float, float), fmaf(float, float, float), ldexpf(float, int),
    scalbnf(float, int), frexpf(float, int *), modff(float, float *), nanf(const char *);
long double sinl(long double), cosl(long double), tanl(long double), asinl(long double), acosl(long double),
    atanl(long double), expl(long double), logl(long double), log10l(long double), sqrtl(long double),
    fabsl(long double), floorl(long double), ceill(long double), roundl(long double), powl(long double, long double),
    atan2l(long double, long double), fmodl(long double, long double);
long lround(double), lroundf(float), lrint(double), lrintf(float);
long long llround(double), llroundf(float), llrint(double), llrintf(float);
void sincos(double, double *, double *), sincosf(float, float *, float *);
int ilogb(double), ilogbf(float), finite(double), __fpclassify(double), __fpclassifyf(float);
#define fpclassify(x) (sizeof(x) == 4 ? __fpclassifyf(x) : __fpclassify(x))
#define isnormal(x) (fpclassify(x) == FP_NORMAL)
#define isfinite(x) __builtin_isfinite(x)
#define isnan(x) __builtin_isnan(x)
#define isinf(x) __builtin_isinf(x)
#define signbit(x) __builtin_signbit(x)
#define isgreater(x, y) ((x) > (y))
#define isgreaterequal(x, y) ((x) >= (y))
#define isless(x, y) ((x) < (y))
#define islessequal(x, y) ((x) <= (y))
#define isunordered(x, y) (isnan(x) || isnan(y))
/* The Bessel functions are macros, which leaves their names free for variables. */
double __j0(double), __j1(double), __jn(int, double), __y0(double), __y1(double), __yn(int, double);
#define j0(x) __j0(x)
#define j1(x) __j1(x)
#define jn(n, x) __jn(n, x)
#define y0(x) __y0(x)
#define y1(x) __y1(x)
#define yn(n, x) __yn(n, x)
#endif
