#ifndef _STDLIB_H
#define _STDLIB_H 1
#include <stddef.h>
#include <alloca.h>
#include <malloc.h>
#include <sys/types.h>
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647
typedef struct { int quot, rem; } div_t;
typedef struct { long quot, rem; } ldiv_t, lldiv_t;
void *aligned_alloc(size_t, size_t), exit(int), _Exit(int), abort(void), srand(unsigned), srandom(unsigned), srand48(long);
int posix_memalign(void **, size_t, size_t), atoi(const char *), abs(int), rand(void), rand_r(unsigned *),
    atexit(void (*)(void)), system(const char *), setenv(const char *, const char *, int), unsetenv(const char *);
long atol(const char *), strtol(const char *, char **, int), labs(long), random(void), lrand48(void), mrand48(void);
long long atoll(const char *), strtoll(const char *, char **, int), llabs(long long);
unsigned long strtoul(const char *, char **, int);
unsigned long long strtoull(const char *, char **, int);
double atof(const char *), strtod(const char *, char **), drand48(void), erand48(unsigned short *);
float strtof(const char *, char **);
long double strtold(const char *, char **);
char *getenv(const char *);
int putenv(char *);

#define div(a, b) __div(a, b)
#define ldiv(a, b) __ldiv(a, b)
#define lldiv(a, b) __ldiv(a, b)
static div_t __div(int __a, int __b) { div_t __r = {__a / __b, __a % __b}; return __r; }
static ldiv_t __ldiv(long __a, long __b) { ldiv_t __r = {__a / __b, __a % __b}; return __r; }

static void *bsearch(const void *__key, const void *__base, size_t __n, size_t __size,
                     int (*__compare)(const void *, const void *)) {
    for (size_t __low = 0; __low < __n;) {
        size_t __mid = (__low + __n) / 2;
        char *__p = (char *)__base + __mid * __size;
        int __order = __compare(__key, __p);
        if (__order == 0) return __p;
        if (__order < 0) __n = __mid; else __low = __mid + 1;
    }
    return 0;
}

/* A merge sort, as in glibc, so that equal elements keep their order. */
void *__memmove(void *, const void *, size_t);
static void __merge_sort(char *__a, size_t __n, size_t __size, int (*__compare)(const void *, const void *), char *__spare) {
    if (__n < 2 || __size == 0) return;
    char *__left = __a, *__mid = __a + __n / 2 * __size, *__right = __mid, *__end = __a + __n * __size, *__to = __spare;
    __merge_sort(__a, __n / 2, __size, __compare, __spare);
    __merge_sort(__mid, __n - __n / 2, __size, __compare, __spare);
    long __word = (long)__a % __size ? 0 : __size; /* an aligned word needs no call to move it */
    for (; __left < __mid; __to += __size) {
        char *__from = __right == __end || __compare(__left, __right) <= 0 ? __left : __right;
        if (__from == __left) __left += __size; else __right += __size;
        if (__word == 8) *(void **)__to = *(void **)__from;
        else if (__word == 4) *(int *)__to = *(int *)__from;
        else __memmove(__to, __from, __size);
    }
    __memmove(__a, __spare, __to - __spare);
}
static void qsort(void *__base, size_t __n, size_t __size, int (*__compare)(const void *, const void *)) {
    char *__spare = malloc(__n * __size);
    __merge_sort(__base, __n, __size, __compare, __spare);
    free(__spare);
}
char *realpath(const char *, char *);
int mkstemp(char *);
#endif
