#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int n = 200, *a = calloc(n * n, sizeof *a), *b = calloc(n * n, sizeof *b);
#pragma acc parallel loop copyout(a) // want: note directive "copyout\(a\) is dropped, because its shape is not known"
    for (int i = 0; i < n; i++) a[i * n + i] = i;
#pragma acc parallel loop copy(b[0:n * n]) // want: note directive "mixes the spread index"
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) b[i * n + j] = a[j * n + i] + 1;
    printf("%d %d\n", b[1], b[n * n - 1]);
    return 0;
}
