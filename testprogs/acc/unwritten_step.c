double a[80][6];

int main(void) {
#pragma acc parallel loop copyout(a) // want: error copy-unwritten "a\[0\]\[1\]"
    for (int i = 0; i < 80; i++)
        for (int j = 0; j < 6; j += 2) a[i][j] = 1;
    return 0;
}
