static void interior(int n, int m, double a[n][m], double b[n][m]) {
#pragma acc parallel loop copyin(a) copyout(b[0:n][0:m]) // want: warning copy-unwritten "b\[0\]\[0\]"
    for (int i = 0; i < n; i++)
        for (int j = 1; j < m - 1; j++) b[i][j] = a[i][j + 1] - a[i][j - 1];
}

double x[70][9], y[70][9];

int main(void) {
    interior(70, 9, x, y);
    return 0;
}
