// Every conversion of printf, under every flag, width and precision.
#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void say(const char *format, ...) {
    char line[100];
    va_list ap;
    va_start(ap, format);
    vsnprintf(line, sizeof line, format, ap);
    va_end(ap);
    va_start(ap, format);
    vprintf(format, ap);
    va_end(ap);
    puts(line);
}

int main(void) {
    const char *flags[] = {"", "-", "+", " ", "#", "0", "+0#"}, *sizes[] = {"", "9", ".0", "12.3"};
    double reals[] = {0, -0.0, 0.5, 2.5, -1e-5, 0.0001, 999999.4, 123456789, 1.0 / 3, 5e-324, INFINITY, NAN};
    int integers[] = {0, 7, -42, 255, INT_MIN};
    char format[20], small[5], *made;
    // A hash keeps the expected output short.
    for (const char *verb = "diuoxXeEfgGaA"; *verb; verb++) {
        unsigned hash = 0;
        for (int f = 0; f < 7; f++)
            for (int s = 0; s < 4; s++)
                for (int i = 0, isReal = strchr("eEfgGaA", *verb) != NULL; i < (isReal ? 12 : 5); i++) {
                    char out[100];
                    sprintf(format, "%%%s%s%c", flags[f], sizes[s], *verb);
                    if (isReal) sprintf(out, format, reals[i]);
                    else sprintf(out, format, integers[i]);
                    for (char *p = out; *p; p++) hash = hash * 33 + *p;
                }
        printf("%c %08x\n", *verb, hash);
    }
    printf("%g %g %g %g %.17g %#g %e %.0f %a\n", 100000.0, 1e6, 1e-4, 1e-5, 0.1, 1.0, DBL_MAX, 2.5, 0.1);
    printf("%hhd %hu %ld %llx %zu %" PRId64 "\n", 200, -1, LONG_MIN, -1LL, sizeof(int), INT64_MAX);
    printf("[%5s] [%-5s] [%.2s] [%*d] [%*d] [%.*f] [%3c] %% %p\n", "ab", "ab", "abc", 4, 1, -4, 2, 2, 3.14159, 'x', NULL);
    printf("%2$s %1$s\n", "world", "hello");
    char unterminated[3] = {'a', 'b', 'c'};
    int count, length = snprintf(small, sizeof small, "%d", 1234567);
    printf("%.3s %s %d%n %d\n", unterminated, small, length, &count, snprintf(NULL, 0, "%f", 1.0));
    length = asprintf(&made, "%d-%Lf", count, 1.5L); // want: note unsupported "long double"
    printf("%s %d\n", made, length);
    free(made);
    say("%d %s %.1f %ld|", -1, "two", 3.0f, 1L << 40);
    return 0;
}
