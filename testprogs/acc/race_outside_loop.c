int a[100], calls[1];

int main(void) {
#pragma acc parallel
    {
        calls[0] += 1; // want: error race "calls\[0\]"
#pragma acc loop
        for (int i = 0; i < 100; i++) a[i] = i;
    }
    return 0;
}
