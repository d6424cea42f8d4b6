/* Iteration 0 is still running when the others read what it will write. */
double table[4], sums[64], data[40000];

int main(void)
{
#pragma acc parallel loop
    for (int i = 0; i < 2; i++) {
        double s = table[1];
        for (int turn = 0; turn < 200; turn++)
            for (int j = 0; j < (i == 0 ? 40000 : 1); j++)
                s += data[j];
        table[1 + i] = s + 1; // want: error race
    }
    return 0;
}
