/* Promotions, conversions and wrapping, at run time and folded. */
#include <stdio.h>
#include <stdlib.h>
#include <math.h>

static const int table[] = {1u > -1, -7 / 2, -7 % 2, 7u / 2, -1 >> 1, -1u >> 1, (char)200, (unsigned char)-1, (int)2.9, 1 ? 2 : 3};
static const double root = 1.0f / 3 + (long)1e10;
enum colour { red = -1, green, blue = 1 << 20 };

int main(void)
{
    signed char c = 127;
    unsigned char u = 255;
    short s = -3;
    unsigned big = 4000000000u;
    unsigned long huge = -1ul;
    float f = 16777217;
    _Bool b = 0.5;
    int i = 5, j;

    for (j = 0; j < sizeof table / sizeof *table; j++)
        printf("%d ", table[j]);
    printf("%.9f %d %zu\n", root, green, sizeof(enum colour));
    c++, u += 2, s *= 20000, b++;
    printf("%d %d %d %d\n", c, u, s, b);
    printf("%d %d %d\n", s < big, -1L < big, -1 < big);
    printf("%.1f %.1f %.1f %u %lu\n", (double)big, (double)huge, f, (unsigned)3e9, (unsigned long)1.5e19);
    printf("%ld %lu %d\n", (long)big + s, huge / 3 >> i, (unsigned short)s << 1);
    j = (i *= 2.5) + (u = 300);
    printf("%d %d %d\n", i, j, i++ ? i : -1);
    printf("%d %d %d %d\n", i && 0.1, !i || !&j, 0 && 1 / (j - j), i ?: 7);
    printf("%d %ld %g %g %g\n", abs(s), labs(-3L - i), sqrt(i + 3), floorf(-2.5f), pow(2, i));
    printf("%d %d %d %d %x\n", '\377', 'ab', '\e', L'\x100', __builtin_bswap32(big));
    printf("%d %d %d %d\n", __builtin_clz(i), __builtin_ctzl(big), __builtin_popcount(big), __builtin_ffs(8));
    return 0;
}
