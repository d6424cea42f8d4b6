union cells { double all[130]; struct { double first, rest[129]; } split; } u;

void overlapping_members(void) {
#pragma acc parallel loop // findings
  for (int i = 0; i < 129; i++) u.split.rest[i] = u.all[i] + 1; // want: error race
}

void swapping(int n, int steps, double *old, double *new) {
  for (int step = 0; step < steps; step++) {
#pragma acc parallel loop // clean "pointers lead to separate arrays"
    for (int i = 1; i < n - 1; i++) new[i] = old[i - 1] + old[i + 1];
    double *other = old;
    old = new;
    new = other;
  }
}

void static_in_the_body(int n, double a[n]) {
#pragma acc parallel loop // findings
  for (int i = 0; i < n; i++) {
    static double t;
    t = a[i]; // want: error race
    a[i] = t * t;
  }
}

void misspelt(int n, double a[n]) {
#pragma acc parallel loop copyim(a) // unchecked "copyim" want: error compile
  for (int i = 0; i < n; i++) a[i] = 0;
}

char *strcpy(char *, const char *);

void terminator_in_the_next_field(int n, char *names) {
#pragma acc parallel loop // findings
  for (int i = 0; i < n; i++) strcpy(names + 4 * i, "ATOM"); // want: error race
}

void terminator_in_its_own_field(int n, char *names) {
#pragma acc parallel loop // clean "no two iterations meet in names"
  for (int i = 0; i < n; i++) strcpy(names + 5 * i, "ATOM");
}

void unsigned_guard(int n, double a[n], double b[n]) {
#pragma acc parallel loop // findings
  for (unsigned i = 0; i < n; i++)
    if (i - 1 >= 0) a[i] = b[i - 1]; // want: error out-of-bounds
}

void *calloc(unsigned long, unsigned long);
void free(void *);

void freed_for_large_sizes(int n, int m, double a[n]) {
  double *w = calloc(n, sizeof *w);
  if (m > 5000) free(w);
#pragma acc parallel loop // clean "w has memory"
  for (int i = 0; i < n; i++) a[i] = w[i];
}
