/* The plain read is not protected by the other iterations' atomic updates. */
int counts[4], seen[100];

int main(void) {
#pragma acc parallel loop
    for (int i = 0; i < 100; i++) {
#pragma acc atomic
        counts[i % 4]++; // want: error race "counts"
        seen[i] = counts[0];
    }
    return 0;
}
