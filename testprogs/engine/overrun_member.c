// Each overrun stays inside the real object, so the values are those of gcc -O0.
#include <stdio.h>
#include <string.h>
struct rec { int a[2]; int b; int c; };
struct old { int n; int data[1]; int more[3]; };
static int f(int n, int m[n][2]) { m[0][3] = 8; return m[0][2]; } // want: error out-of-bounds
static int local(void) { struct rec r = {{1,2},3,4}; r.a[2] = 7; return r.b * 10 + r.a[3]; } // want: error out-of-bounds
static int looped(void) { struct rec r = {{1,2},3,4}; int s = 0; for (int i = 0; i < 4; i++) s += r.a[i]; return s; } // want: error out-of-bounds
int out[64];
int main(void) {
  int m[2][2] = {{1,2},{3,4}};
  int x = f(2, m);
  printf("%d %d\n", x, m[1][1]);
  printf("%d %d\n", local(), looped());
#pragma acc parallel loop
  for (int i = 0; i < 64; i++) { struct rec r = {{1,2},i,4}; r.a[3] = 100; out[i] = r.a[2] + r.c; } // want: error out-of-bounds
  printf("%d\n", out[63]);
}
