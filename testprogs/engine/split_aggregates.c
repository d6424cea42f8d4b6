// Small structures and arrays live in registers, and still behave as memory does.
#include <stdio.h>
#include <string.h>

typedef struct { double x, y; int tag; char mark; } Point;
typedef struct { Point low, high; } Box;
typedef union { double value; unsigned long bits; unsigned halves[2]; } Word;

static Point shifted(Point p, double by) { p.x += by; p.y -= by; p.tag++; return p; }
static void grow(Box *box, const Point *p) {
    if (p->x < box->low.x) box->low = *p;
    if (p->x > box->high.x) box->high = *p;
}

Point points[40];

int main(void) {
    Box box = {{1e9}, {-1e9}};
    double moments[3] = {0};
    unsigned long mix = 0;
    for (int i = 0; i < 40; i++) {
        Point p = {i * 7 % 11, i, i, 'a' + i % 26}, old = p;
        p = shifted(p, 0.5);
        p = (Point){p.y, p.x, old.tag + p.tag, p.mark};
        points[i] = p;
        grow(&box, &p);
        for (int k = 0; k < 3; k++)
            moments[k] += k * p.x + old.y;
        Word w = {.value = p.y};
        mix = mix * 31 + w.halves[1] + (w.bits >> 52);
        Point zeroed;
        memset(&zeroed, 0, sizeof zeroed);
        zeroed.y = i;
        mix += zeroed.tag + (long)zeroed.y;
    }
    printf("%g %g %d %c\n", box.low.x, box.high.y, box.high.tag, box.high.mark);
    printf("%g %g %g %lu %d\n", moments[0], moments[1], moments[2], mix, points[17].tag);
    return 0;
}
