void scale(int n, float *a, float *b) {
#pragma acc data copyin(a[0:n]) copyout(b[0:n])
#pragma acc parallel loop
    for (int i = 0; i < n; i++) b[i] = 2 * a[i] + 1;
}
