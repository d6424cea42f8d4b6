/* Findings name elements as the program does. */
#include <stdlib.h>

struct grid { double row[4]; int n; };
double field[3][4];

int main(void)
{
    struct grid *g = calloc(1, sizeof *g);
    double *p = calloc(4, sizeof *p);
    int four = 4;

    field[0][four] = 1; // want: error out-of-bounds "field\[0\]\[4\]"
    g->row[four] = 1;   // want: error out-of-bounds "g->row\[4\]"
    *(p + four) = 1;    // want: error out-of-bounds "p\[4\]"
    (&field[0][0])[four] = 1;
    free(g);
    free(p);
    return 0;
}
