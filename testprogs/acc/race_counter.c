int list[100];

int main(void) {
    int n = 0;
#pragma acc parallel loop
    for (int i = 0; i < 100; i++)
        if (i % 2) {
            n++; // want: error race "writes n"
            list[i] = n;
        }
    return 0;
}
