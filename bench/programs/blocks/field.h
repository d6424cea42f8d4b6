#define SIDE 40
extern float field[2][N + 2][N + 2];
