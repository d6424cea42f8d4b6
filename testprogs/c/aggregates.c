/* Layout, bit-fields, initializers, and structures as values. */
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

struct flags { char tag; int small : 3; unsigned wide : 20, : 0; unsigned long across : 41; };
struct __attribute__((packed)) tight { char c; double d; unsigned odd : 13; };
#pragma pack(push, 2)
struct even { char c; long l; };
#pragma pack(pop)
struct point { int x, y; };
struct shape { struct point corner[2]; union { float area; unsigned bits; }; char name[6]; };
struct row { int n; double cell[1]; };

static struct flags preset = {'p', -2, 77777, -5};
static struct shape shapes[] = {{1, 2, 3, 4, {1.5f}, "box"}, [2] = {.corner[1].y = 9, .bits = 7, "ab"}};
static int ramp[8] = {[1 ... 3] = 4, 5};
static int *third = &ramp[2] + 1;
static const char *names[] = {"one", "three" + 2};
static struct point *origin = &(struct point){-1, -2};

static struct point moved(struct point p, int by)
{
    p.x += by;
    return p;
}

int main(void)
{
    struct flags f = {0};
    struct tight t = {'t', 2.5, 8191};
    struct point a = {1, 2}, b = moved(a, 10), pair[] = {b, {.y = 3}};
    union { double d; unsigned long l; unsigned half[2]; } pun = {1.0};
    struct row *r = malloc(sizeof *r + 3 * sizeof(double));
    char text[8] = "hi";

    printf("%zu %zu %zu %zu\n", sizeof f, sizeof t, sizeof(struct even), offsetof(struct shape, name[1]));
    printf("%d ", f.small = 5);
    f.wide--, f.across = -1L << 39, f.small++;
    printf("%d %u %ld %d\n", f.small, f.wide, (long)f.across, f.wide - 2000000 < 0);
    printf("%ld\n", (long)(f.across * 3));
    printf("%c %d %u %ld %g %d\n", preset.tag, preset.small, preset.wide, (long)preset.across, t.d, t.odd);
    printf("%zu %d %g %s %d %s\n", sizeof shapes / sizeof *shapes, shapes->corner[1].x, shapes->area, shapes->name,
           shapes[2].corner[1].y, shapes[2].name);
    printf("%d %d %d %s %d\n", *third, third[1], ramp[5], names[1], origin->y);
    a = a.x > 5 ? a : moved(moved(b, 1), 1);
    printf("%d %d %d %d %d\n", a.x, b.x, pair[0].x, pair[1].x, moved((struct point){4, 5}, 0).y);
    printf("%lx %x %d\n", pun.l, pun.half[1], text[7]);
    r->cell[3] = 4;
    printf("%g\n", r->cell[3]);
    free(r);
    return 0;
}
