/* Marches N x N rays through a volume, with trilinear samples, a table of colours and an early end. */
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 64 };
typedef struct { float x, y, z; } Point;
typedef struct { unsigned char *voxels; int side; float opacity[256], glow[256]; } Volume;

#pragma acc routine seq
static float sample(const Volume *v, Point p)
{
    int i = p.x, j = p.y, k = p.z;
    float sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        int di = corner & 1, dj = corner >> 1 & 1, dk = corner >> 2;
        float weight = (di ? p.x - i : i + 1 - p.x) * (dj ? p.y - j : j + 1 - p.y) * (dk ? p.z - k : k + 1 - p.z);
        sum += weight * v->voxels[((k + dk) * v->side + j + dj) * v->side + i + di];
    }
    return sum;
}

int main(void)
{
    static Volume volume;
    float (*image)[N] = malloc(N * sizeof *image);
    double sum = 0;
    volume.voxels = malloc(SIDE * SIDE * SIDE);
    volume.side = SIDE;
    for (int i = 0; i < SIDE * SIDE * SIDE; i++)
        volume.voxels[i] = (i % 61) * (i / 4096 % 5);
    for (int i = 0; i < 256; i++) {
        volume.opacity[i] = i / 4000.f;
        volume.glow[i] = i % 16;
    }
#pragma omp parallel for
#pragma acc parallel loop copyout(image[0:N][0:N])
    for (int row = 0; row < N; row++)
        for (int column = 0; column < N; column++) {
            Point p = {50.f * column / N, 50.f * row / N, 0};
            float light = 0, clear = 1;
            while (p.z < SIDE - 1 && clear > 0.05f) {
                int value = sample(&volume, p);
                light += clear * volume.opacity[value] * volume.glow[value];
                clear *= 1 - volume.opacity[value];
                p = (Point){p.x + 0.125f, p.y + 0.0625f, p.z + 0.75f};
            }
            image[row][column] = light;
        }
    for (int i = 0; i < N * N; i++)
        sum += image[i / N][i % N];
    printf("%.6e\n", sum);
    return 0;
}
