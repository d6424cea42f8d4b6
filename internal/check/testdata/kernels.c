struct grid { int nx, ny; double *u, *v; };
struct padded { double x; char tag; };

void scale(int n, double *a, const double *b, double factor) {
#pragma acc parallel loop copyin(b[0:n]) copyout(a[0:n]) // clean
	for (int i = 0; i < n; i++)
		a[i] = factor * b[i];
}

void smooth(struct grid *g) {
#pragma acc parallel loop // clean
	for (int j = 1; j < g->ny - 1; j++)
		for (int i = 1; i < g->nx - 1; i++)
			g->v[j * g->nx + i] = g->u[(j - 1) * g->nx + i] + g->u[(j + 1) * g->nx + i];
}

void rows(int n, int m, double a[n][m], double **b) {
#pragma acc parallel loop // findings
	for (int i = 1; i < n; i++)
		for (int j = 0; j < m; j++)
			a[i][j] = a[i - 1][j] + b[i][j]; // want: error race
}

double table[100];
struct padded records[100];

void tabulate(void) {
#pragma acc parallel loop copyout(records) // findings
	for (int i = 0; i < 100; i++) {
		records[i].x = table[i + 1]; // want: error out-of-bounds
		records[i].tag = 'a';
	}
}

void tag(void) {
#pragma acc parallel loop copyout(records) // clean
	for (int i = 0; i < 100; i++) {
		records[i].x = i;
		records[i].tag = 'a';
	}
}

void walk(int cells, const int *head, const int *next, const double *mass, double *total) {
#pragma acc parallel loop // clean
	for (int c = 0; c < cells; c++)
		for (int p = head[c]; p >= 0; p = next[p])
			total[c] += mass[p];
}

void overrun(int n, double x[n]) {
#pragma acc parallel loop // findings
	for (int i = 0; i <= n; i++)
		x[i] = 0; // want: error out-of-bounds
}

void overrun_rows(int n, int m, double a[n][m]) {
#pragma acc parallel loop copy(a[0:n]) // clean
	for (int i = 0; i < n; i++)
		for (int j = 0; j < m; j++)
			a[i][j] = 0;
#pragma acc parallel loop // findings
	for (int i = 0; i < n; i++)
		a[i + 1][0] = 1; // want: error out-of-bounds
}

void within(int n, double x[n + 1], const double weights[3], double open[1]) {
	n++;
#pragma acc parallel loop copyout(x[0:n]) // clean
	for (int i = 0; i < n; i++)
		x[i] = weights[i % 3] * open[i];
}

void moved(int n, double x[n]) {
	x++;
#pragma acc parallel loop // clean
	for (int i = 0; i < n; i++)
		x[i - 1] = 0;
}
