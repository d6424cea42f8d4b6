/* A C section is start:length, so this one stops at a[98]. */
int a[100], b[100];

int main(void) {
#pragma acc parallel loop copyin(a[0:99])
    for (int i = 0; i < 100; i++)
        b[i] = a[i]; // want: error copy-range "a\[99\]"
    return 0;
}
