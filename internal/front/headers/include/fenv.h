#ifndef _FENV_H
#define _FENV_H 1
/* Arithmetic always rounds to nearest. Changing that, and the exception flags, are refused as unsupported. */
#define FE_TONEAREST 0
#define FE_DOWNWARD 1
#define FE_UPWARD 2
#define FE_TOWARDZERO 3
#define FE_INVALID 1
#define FE_DIVBYZERO 2
#define FE_OVERFLOW 4
#define FE_UNDERFLOW 8
#define FE_INEXACT 16
#define FE_ALL_EXCEPT 31
int fegetround(void), fesetround(int), feclearexcept(int), fetestexcept(int), feenableexcept(int);
#endif
