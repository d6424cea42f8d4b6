#include <omp.h>
#include <stdio.h>

#define N 100
#pragma omp declare target
static int square(int x) { return x * x; }
#pragma omp end declare target

int main(void) {
  int a[N], b[N], seen[4] = {0}, sum = 0, ticket = 0;

#pragma omp target parallel map(from : a, b)
  {
#pragma omp for
    for (int i = 0; i < N; i++) a[i] = square(i);
#pragma omp for
    for (int i = 0; i < N; i++) b[i] = a[N - 1 - i];
  }

#pragma omp target teams distribute parallel for reduction(+ : sum) map(tofrom : ticket)
  for (int i = 0; i < N; i++) {
    sum += b[i];
#pragma omp atomic
    ticket++;
  }

#pragma omp target teams num_teams(4) map(tofrom : seen)
  {
    int own[3];
#pragma omp loop bind(thread)
    for (int i = 0; i < 3; i++) own[i] = i + omp_get_team_num();
    seen[omp_get_team_num()] = own[0] + own[1] + own[2];
  }

#pragma omp target teams distribute num_teams(4) dist_schedule(static)
  for (int i = 0; i < N; i++) a[i] = omp_get_team_num();
  printf("%d %d %d\n", a[24], a[25], a[99]);

#pragma omp parallel for // want: note directive "one thread"
  for (int i = 1; i < 4; i++) seen[i] *= 2;
  printf("%d %d %d %d %d\n", b[0], sum, ticket, seen[0], seen[3]);
}
