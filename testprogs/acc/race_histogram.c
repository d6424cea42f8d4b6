int counts[10], keys[500];

int main(void) {
    for (int i = 0; i < 500; i++) keys[i] = i * 7 % 10;
#pragma acc parallel loop copyin(keys)
    for (int i = 0; i < 500; i++)
        counts[keys[i]]++; // want: error race "counts\[\d\]"
    return 0;
}
