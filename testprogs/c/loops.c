/* Loops that look counted, and the ways in which they are not. */
#include <stdint.h>
#include <stdio.h>

int shared;
static void skip(void) { shared++; }

static size_t length(const char *s, size_t limit)
{
    size_t n;
    for (n = 0; n < limit; n++)
        if (!s[n])
            break;
    return n;
}

static int duff(int count)
{
    int sum = 0, i = 0;
    switch (count % 2)
        for (i = 0; i < count; i++) {
        case 0: sum += 10;
        case 1: sum += 1;
        }
    return sum;
}

static int machine(const char *code)
{
    static void *const steps[] = {&&add, &&twice, &&stop};
    int value = 0;
    goto *steps[*code++ - '0'];
add: value++; goto *steps[*code++ - '0'];
twice: value *= 2; goto *steps[*code++ - '0'];
stop: return value;
}

int main(void)
{
    int i, j, n = 10, trips = 0;

    for (i = 0; i < n; i++) n--;
    printf("%d %d\n", i, n);
    for (shared = 0; shared < 7; shared++) skip(), trips++;
    printf("%d %d\n", shared, trips);
    for (i = 0, j = 9; i < 4; j--, i++) if (i == 1) continue;
    printf("%d %d\n", i, j);
    for (i = 10; 0 <= i; i -= n) trips++;
    printf("%d %d\n", i, trips);
    for (size_t k = 3; k < 4; k--) printf("%zu", k);
    for (unsigned char k = 250; k > 3; k += 2) printf(" %d", k);
    for (unsigned k = 0xfffffffdu; k < 0xffffffffu; k++) printf(" %u", k);
    for (i = 0; i < 2.5; i++) printf(" %d", i);
    for (i = -1; i < 3u; i++) printf(" never");
    printf("\n%zu %d %d %d\n", length("four", SIZE_MAX), duff(3), duff(4), machine("01012"));
    i = 2;
    goto inside;
    for (i = 0; i < 5; i++) {
        printf("a");
    inside:
        printf("%d", i);
    }
    do {
        switch (i) {
        case 3 ... 4: continue;
        default: printf(" d%d", i);
        }
    } while (--i > 1);
    printf("\n");
    return 0;
}
