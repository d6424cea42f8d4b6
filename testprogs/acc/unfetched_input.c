int a[100], b[100];

int main(void) {
#pragma acc parallel loop copyout(a, b)
    for (int i = 0; i < 100; i++)
        b[i] = a[i]; // want: error copy-unfetched "reads a\[0\]"
    return 0;
}
