#ifndef _WCHAR_H
#define _WCHAR_H 1
/* Only the types: swsim has no functions on wide strings. */
#include <stddef.h>
typedef unsigned wint_t;
#define WCHAR_MIN (-2147483647 - 1)
#define WCHAR_MAX 2147483647
#endif
