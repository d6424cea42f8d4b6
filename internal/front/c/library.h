/* What a program may use without declaring it, and the builtins that C can express. */
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

void *ldm_malloc(size_t);

static int __builtin_ffsl(long x) { return x ? __builtin_ctzl(x) + 1 : 0; }
static int __builtin_ffsll(long x) { return __builtin_ffsl(x); }
static int __builtin_ffs(int x) { return __builtin_ffsl(x); }
static int __builtin_parityl(unsigned long x) { return __builtin_popcountl(x) & 1; }
static int __builtin_parityll(unsigned long x) { return __builtin_parityl(x); }
static int __builtin_parity(unsigned x) { return __builtin_parityl(x); }
static unsigned short __builtin_bswap16(unsigned short x) { return x << 8 | x >> 8; }
static unsigned __builtin_bswap32(unsigned x) { return (unsigned)__builtin_bswap16(x) << 16 | __builtin_bswap16(x >> 16); }
static unsigned long __builtin_bswap64(unsigned long x) { return (unsigned long)__builtin_bswap32(x) << 32 | __builtin_bswap32(x >> 32); }
static int __builtin_isunordered(double x, double y) { return x != x || y != y; }
static int __builtin_isgreater(double x, double y) { return x > y; }
static int __builtin_isgreaterequal(double x, double y) { return x >= y; }
static int __builtin_isless(double x, double y) { return x < y; }
static int __builtin_islessequal(double x, double y) { return x <= y; }
static int __builtin_islessgreater(double x, double y) { return x < y || x > y; }
static void __builtin_trap(void) { abort(); }
static void __builtin_unreachable(void) { abort(); }
