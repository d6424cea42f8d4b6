#ifndef _ALLOCA_H
#define _ALLOCA_H 1
#include <bits/base.h>
#define alloca(size) __builtin_alloca(size)
#endif
