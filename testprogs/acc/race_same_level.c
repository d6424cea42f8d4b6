/* The two levels, and the two halves, are apart in the first call only. */
int u[2][102], flat[400];

static void smooth(int old, int new) {
#pragma acc parallel loop
    for (int i = 1; i <= 100; i++)
        u[new][i] = u[old][i - 1] + u[old][i + 1] + 1; // want: error race "u\[1\]"
}

static void shift(int by) {
#pragma acc parallel loop
    for (int i = 0; i < 200; i++)
        flat[i + by] = flat[i] + 1; // want: error race "flat\[199\]"
}

int main(void) {
    smooth(1, 0);
    smooth(1, 1);
    shift(200);
    shift(199);
    return 0;
}
