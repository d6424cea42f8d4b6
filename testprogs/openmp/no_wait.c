int a[100], b[100];

int main(void) {
#pragma omp target parallel
  {
#pragma omp for nowait
    for (int i = 0; i < 100; i++) a[i] = i + 1; // want: error race
#pragma omp for
    for (int i = 0; i < 100; i++) b[i] = a[99 - i];
  }
}
