#ifndef _COMPLEX_H
#define _COMPLEX_H 1
#include <math.h>
#define complex _Complex
#define _Complex_I (1.0iF)
#define I _Complex_I
/* Defines the functions for the real type T, whose names end in S. */
#define __COMPLEX_FUNCTIONS(T, S) \
    static T _Complex __make_complex##S(T __x, T __y) { T _Complex __z; __real__ __z = __x; __imag__ __z = __y; return __z; } \
    static T _Complex __polar##S(T __r, T __a) { return __make_complex##S(__r * cos##S(__a), __a == 0 ? __a : __r * sin##S(__a)); } \
    static T creal##S(T _Complex __z) { return __real__ __z; } \
    static T cimag##S(T _Complex __z) { return __imag__ __z; } \
    static T cabs##S(T _Complex __z) { return hypot##S(__real__ __z, __imag__ __z); } \
    static T carg##S(T _Complex __z) { return atan2##S(__imag__ __z, __real__ __z); } \
    static T _Complex conj##S(T _Complex __z) { return __make_complex##S(__real__ __z, -__imag__ __z); } \
    static T _Complex cexp##S(T _Complex __z) { return __polar##S(exp##S(__real__ __z), __imag__ __z); } \
    static T _Complex clog##S(T _Complex __z) { return __make_complex##S(log##S(cabs##S(__z)), carg##S(__z)); } \
    static T _Complex cpow##S(T _Complex __z, T _Complex __w) { return __z == 0 ? __w == 0 : cexp##S(__w * clog##S(__z)); } \
    static T _Complex csin##S(T _Complex __z) { \
        T __x = __real__ __z, __y = __imag__ __z; \
        return __make_complex##S(sin##S(__x) * cosh##S(__y), cos##S(__x) * sinh##S(__y)); \
    } \
    static T _Complex ccos##S(T _Complex __z) { \
        T __x = __real__ __z, __y = __imag__ __z; \
        return __make_complex##S(cos##S(__x) * cosh##S(__y), -sin##S(__x) * sinh##S(__y)); \
    } \
    static T _Complex csqrt##S(T _Complex __z) { \
        T __x = __real__ __z, __y = __imag__ __z, __r = sqrt##S(cabs##S(__z) / 2 + fabs##S(__x) / 2); \
        if (__r == 0) return __make_complex##S(0, __y); \
        if (__x >= 0) return __make_complex##S(__r, __y / __r / 2); \
        return __make_complex##S(fabs##S(__y) / __r / 2, copysign##S(__r, __y)); \
    }
__COMPLEX_FUNCTIONS(double, )
__COMPLEX_FUNCTIONS(float, f)
/* long double has the precision of double. */
#define creall creal
#define cimagl cimag
#define cabsl cabs
#define cargl carg
#define conjl conj
#define cexpl cexp
#define clogl clog
#define cpowl cpow
#define csinl csin
#define ccosl ccos
#define csqrtl csqrt
#define CMPLX(x, y) __make_complex(x, y)
#define CMPLXL CMPLX
#define CMPLXF(x, y) __make_complexf(x, y)
#endif
