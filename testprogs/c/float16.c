// float16 holds IEEE binary16: it rounds to nearest, ties to even.
// flags: --chip sw26010-pro
#include <stdio.h>
#ifdef __SWSIM__
#include <simd.h>
#else
typedef _Float16 float16;
#endif

typedef union { float16 value; unsigned short bits; } half;

static const float16 table[] = {1, -2.5, 0.1, 65504, 65519.9, 65520, 1e9, 6e-8, 2.9e-8, 2049, 2051, -0.0};

static float16 twice(float16 x) { return x * 2; }

int main(void) {
    for (int i = 0; i < sizeof table / sizeof *table; i++) {
        half h = {table[i]};
        printf("%04x %.9g\n", h.bits, (double)h.value);
    }

    unsigned changed = 0, sum = 0;
    for (unsigned bits = 0; bits < 0x7bff; bits++) {
        half h = {.bits = bits}, next = {.bits = bits + 1}, back, middle;
        back.value = -(double)h.value;
        middle.value = ((double)h.value + (double)next.value) / 2;
        changed += back.bits != (bits | 0x8000);
        sum += middle.bits != (bits + 1 & ~1);
    }
    printf("%u changed, %u ties rounded to odd\n", changed, sum);

    float16 x = 1, nan = ((half){.bits = 0x7e00}).value;
    x /= 10;
    x++;
    printf("%zu %.9g %.9g %d %d %d\n", sizeof x, (double)x, (double)twice(x), (int)twice(x), x > 1, nan != nan);
    return 0;
}
