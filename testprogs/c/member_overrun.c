// A pointer into an array of a structure must stay inside that array.
#include <stdio.h>
#include <stdlib.h>

struct state { double speed[8], step; char name[4]; int count; };
static const int limits[2] = {1, 2};

static void clear(double *p, int n) {
    for (int i = 0; i < n; i++)
        p[i] = 0; // want: error out-of-bounds "at byte 64 of s.speed, which has 64"
}

static void walk(double *p, int n) {
    while (n--)
        *p++ = 1; // want: error out-of-bounds "of heap->speed"
}

static void copy(void *to, const void *from, int n) {
    for (int i = 0; i < n; i++)
        ((char *)to)[i] = ((const char *)from)[i];
}

static void shorten(char *text) { text[1] = 0; } // want: error runtime "which is a constant"

int main(void) {
    struct state s = {{0}, 0.5}, *heap = calloc(1, sizeof *heap);
    double plain[20];
    clear(plain, 20);
    clear(s.speed + 2, 6);
    walk(heap->speed, 8);
    copy(heap->speed, s.speed, sizeof s);
    printf("%g %g\n", s.step, heap->step);
    clear(s.speed, 9);
    walk(&heap->speed[1], 8);
    printf("%g %g\n", s.step, heap->step);
    shorten(s.name);
    shorten("text");
    int *limit = (int *)limits;
    limit[1] = 3; // want: error runtime "the constant limits"
    return 0;
}
