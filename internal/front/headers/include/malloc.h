#ifndef _MALLOC_H
#define _MALLOC_H 1
#include <bits/base.h>
void *malloc(size_t), *calloc(size_t, size_t), *realloc(void *, size_t), *memalign(size_t, size_t), *valloc(size_t),
    free(void *);
#endif
