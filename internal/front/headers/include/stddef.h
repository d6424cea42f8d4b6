#ifndef _STDDEF_H
#define _STDDEF_H 1
#include <bits/base.h>
typedef long ptrdiff_t;
typedef int wchar_t;
#define offsetof(type, member) __builtin_offsetof(type, member)
#endif
