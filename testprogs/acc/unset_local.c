double weights[4] = {1, 2, 3, 4}, r[100];

int main(void) {
#pragma acc parallel loop local(weights)
    for (int i = 0; i < 100; i++)
        if (weights[i % 4] > 2) // want: error uninitialized "weights"
            r[i] = 1;
    return 0;
}
