/* The field of N bodies, from a walk of a tree with a stack of its own for each. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

struct node {
    double x, y, mass, size;
    struct node *children[4];
};

static struct node *build(double x, double y, double size, int depth)
{
    struct node *n = calloc(1, sizeof *n);
    *n = (struct node){x, y, size * size, size};
    for (int c = 0; c < 4 && depth > 0; c++)
        n->children[c] = build(x + (c % 2 - 0.5) * size / 2, y + (c / 2 - 0.5) * size / 2, size / 2, depth - 1);
    return n;
}

#pragma acc routine seq
static double potential(const struct node *root, double x, double y)
{
    const struct node *stack[32];
    int top = 0;
    double sum = 0;
    stack[top++] = root;
    while (top > 0) {
        const struct node *n = stack[--top];
        double square = (n->x - x) * (n->x - x) + (n->y - y) * (n->y - y) + 1e-6;
        if (!n->children[0] || n->size * n->size < 0.3 * square) {
            sum += n->mass / sqrt(square);
            continue;
        }
        for (int c = 0; c < 4; c++)
            stack[top++] = n->children[c];
    }
    return sum;
}

int main(void)
{
    struct node *root = build(0.5, 0.5, 1, 7);
    double *field = malloc(N * sizeof *field), sum = 0;
#pragma omp parallel for
#pragma acc parallel loop copyout(field[0:N])
    for (int i = 0; i < N; i++)
        field[i] = potential(root, i % 317 / 317.0, i / (double)N);
    for (int i = 0; i < N; i++)
        sum += field[i];
    printf("%.10e\n", sum);
    return 0;
}
