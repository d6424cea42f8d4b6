#define BLOCK 32
#define SIZE (8 * BLOCK)
extern double a[SIZE][SIZE], b[SIZE][SIZE], c[SIZE][SIZE];
