// Reading numbers and fields from text.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int a, b, c, used, n;
    short h;
    long l;
    float f;
    double d;
    char word[8], rest[16], letter;
    n = sscanf(" 12 0x1f 017", "%d %i %i%n", &a, &b, &c, &used);
    printf("%d: %d %d %d %d\n", n, a, b, c, used);
    n = sscanf("12345-7 99999999999", "%3d%*d%hd%ld", &a, &h, &l);
    printf("%d: %d %d %ld\n", n, a, h, l);
    n = sscanf("1.5e2,-.25x", "%f,%lf%c", &f, &d, &letter);
    printf("%d: %g %g %c\n", n, f, d, letter);
    n = sscanf("name = some value;", "%7[a-z] = %[^;]", word, rest);
    printf("%d: %s|%s\n", n, word, rest);
    n = sscanf("abcdefghij 50%", "%7s%s %d%%", word, rest, &a);
    printf("%d: %s|%s %d\n", n, word, rest, a);
    printf("%d %d %d %d\n", sscanf("", "%d", &a), sscanf("  ", "%s", word), sscanf("x", "%d", &a), sscanf("1", "%d %d", &a, &b));

    const char *texts[] = {"  -12abc", "0x", "0x1A", "+", "9223372036854775808", "-9223372036854775809", "1e", "1e+3x", ".5.", "0x1.8p1", "inf", "1e999"};
    for (int i = 0; i < 12; i++) {
        char *end, *realEnd;
        errno = 0;
        l = strtol(texts[i], &end, 0);
        d = strtod(texts[i], &realEnd);
        printf("%ld %ld %g %ld %d %lu\n", l, end - texts[i], d, realEnd - texts[i], errno == ERANGE, strtoul(texts[i], NULL, 16));
    }
    printf("%d %ld %g %.9g\n", atoi("42 "), atol("-5000000000"), atof("2.5e-1"), strtof("0.1", NULL));
    return 0;
}
