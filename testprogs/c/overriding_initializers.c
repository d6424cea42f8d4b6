// Braces, a string or another member of a union take the place of all that a part had.
#include <stdio.h>

struct pair { int a, b; };
struct holder { int n; struct pair p; char name[6]; const char *words[2]; };
union either { int i; char c[8]; struct pair p; };

static int calls;
static int next(void) { return ++calls; }

#define SHOW(storage) { \
    storage struct pair table[4] = {[0 ... 3] = {1, 2}, [1] = {9}, {.b = 8}, [3].a = 7}; \
    storage int grid[3][2] = {{1, 2}, {3, 4}, {5, 6}, [0 ... 1] = {9}}; \
    storage struct holder h = {1, {2, 3}, "abcde", {"x", "y"}, .p = {.b = 5}, .name = "z", .words = {"w"}}; \
    storage union either changed = {.c = "abcdefg", .i = 1}, same = {.p.a = 1, .p.b = 2}; \
    for (int i = 0; i < 4; i++) printf("%d,%d ", table[i].a, table[i].b); \
    for (int i = 0; i < 3; i++) printf("%d,%d ", grid[i][0], grid[i][1]); \
    printf("%d %d %d %d %s %d ", h.n, h.p.a, h.p.b, h.name[3], h.words[0], h.words[1] == 0); \
    printf("%d %d %d\n", changed.c[5], same.p.a, same.p.b); \
}

int main(void) {
    SHOW(static)
    SHOW(auto)
    struct pair computed[3] = {[0 ... 2] = {next(), 4}, [2] = {5}};
    printf("%d %d %d %d\n", computed[0].a, computed[1].a, computed[2].a, computed[2].b);
    return 0;
}
