#ifndef _STRINGS_H
#define _STRINGS_H 1
#include <bits/base.h>
int strcasecmp(const char *, const char *), strncasecmp(const char *, const char *, size_t),
    bcmp(const void *, const void *, size_t), ffs(int);
void bzero(void *, size_t), bcopy(const void *, void *, size_t);
#endif
