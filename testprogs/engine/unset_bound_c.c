double a[100][10];

int main(void)
{
    int n = 10;
#pragma acc parallel loop private(n)
    for (int j = 0; j < 100; j++)
        for (int i = 0; i < n; i++) // want: error uninitialized "from n"
            a[j][i] = 1;
    return 0;
}
