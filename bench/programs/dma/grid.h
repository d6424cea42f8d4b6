#define WIDTH 512
extern double grids[2][N + 2][WIDTH];
