// Random sequences, sorting and allocation, which must equal glibc's.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

struct item { int key, order; };

static int byKey(const void *a, const void *b) { return ((const struct item *)a)->key - ((const struct item *)b)->key; }

int main(void) {
    unsigned seed = 5;
    printf("%d", rand());
    srand(3000000000u);
    printf(" %d", rand());
    srand48(7);
    printf(" %.15f", drand48());
    printf(" %ld %d\n", lrand48(), rand_r(&seed));

    struct item items[11], wanted = {2};
    for (int i = 0; i < 11; i++) items[i] = (struct item){rand() % 4, i};
    qsort(items, 11, sizeof *items, byKey);
    qsort(items, 0, sizeof *items, byKey);
    for (int i = 0; i < 11; i++) printf("%d:%d ", items[i].key, items[i].order);
    printf("%d\n", ((struct item *)bsearch(&wanted, items, 11, sizeof *items, byKey))->key);

    int *grown = calloc(2, sizeof *grown);
    grown[0] = 9;
    grown = realloc(grown, 100000 * sizeof *grown);
    grown[99999] = 1;
    printf("%d %d %d\n", grown[0], grown[1], calloc(SIZE_MAX / 2, 4) == NULL);
    free(grown);
    free(NULL);
    for (int i = 0; i < 3; i++) {
        void *p;
        printf("%d", posix_memalign(&p, 256, 40));
        printf(" %d ", (int)((uintptr_t)p % 256));
        if (i > 0) free(p);
    }
    div_t d = div(-7, 2);
    setenv("SWSIM_TEST_VARIABLE", "set", 1);
    printf("%d %d %ld %s\n", d.quot, d.rem, labs(-5000000000), getenv("SWSIM_TEST_VARIABLE"));
    exit(3);
}
// status: 3
