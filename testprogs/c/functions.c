/* Variable arguments, function pointers, variable-length arrays, GNU expressions and complex numbers. */
#include <complex.h>
#include <stdarg.h>
#include <stdio.h>

#define MAX(a, b) ({ typeof(a) a_ = (a), b_ = (b); a_ > b_ ? a_ : b_; })
#define KIND(x) _Generic(x, int: "int", double: "double", default: "other")

struct pair { long a, b; };

static double total(const char *kinds, ...)
{
    double sum = 0;
    va_list list;
    va_start(list, kinds);
    for (; *kinds; kinds++)
        sum += *kinds == 'i' ? va_arg(list, int)
             : *kinds == 'd' ? va_arg(list, double)
             : *kinds == 's' ? *va_arg(list, const char *)
                             : va_arg(list, struct pair).b;
    va_end(list);
    return sum;
}

static double trace(int n, double m[n][n])
{
    double sum = 0;
    while (n--)
        sum += m[n][n];
    return sum;
}

static int next(void)
{
    static int calls;
    return ++calls;
}

static int bumped(int n, int unused[n++]) { return n; }
static int negate(int x) { return -x; }
static int (*pick(int which))(int) { return which ? negate : 0; }
static double complex square(double complex z) { return z * z; }

int main(void)
{
    int n = 3, (*table[])(int) = {negate, &negate};
    unsigned char __attribute__((vector_size(4))) bytes = {2, 4, 6, 8};
    double m[n][n], (*row)[n] = m;
    double complex z = square(1 + 2 * I) / (3 - 4 * I);

    printf("%g\n", total("idsp", -1, 2.5f, "A", (struct pair){1, 100}));
    for (int i = 0; i < n * n; i++)
        m[i / n][i % n] = i;
    n = 100;
    row++;
    printf("%g %zu %g %td\n", trace(3, m), sizeof m, (*row)[1], row - m);
    printf("%d %d %d\n", (*table[1])(4), pick(1)(5), pick(0) == NULL);
    printf("%d %s %s %s\n", MAX(next() * 0, 1) + next() * 0 + (int)sizeof next(), KIND(1), KIND(1.f), __func__);
    bytes = bytes / 2 + 1;
    printf("%d %d %d\n", next(), bumped(1, 0), bytes[3]);
    z += I, __real__ z *= 2;
    printf("%g %g %d\n", creal(z), cimag(~z), z == -2 + I);
    return 0;
}
