package accrt_test

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/rt/accrt"
	"swsim/sim"
)

// inspector runs a program, and returns whether each launch was proved free of races, and the findings.
func inspector(t *testing.T, name, text string) (proved []bool, findings []*diag.Finding) {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	result, err := sim.RunFiles(t.Context(), []string{path}, sim.Config{Stdout: io.Discard, Stderr: io.Discard,
		Libraries: []cpe.Library{accrt.Inspecting(func(p bool) { proved = append(proved, p) })}})
	if err != nil {
		t.Fatal(err)
	}
	return proved, slices.DeleteFunc(result.Findings.Sorted(), func(f *diag.Finding) bool { return f.Severity == diag.Note })
}

// A twin is a loop that is independent with one text for each @, and races with another.
type twin struct{ code, right, racy string }

func checkTwins(t *testing.T, name, frame string, twins []twin) {
	for _, k := range twins {
		for _, text := range []string{k.right, k.racy} {
			code := strings.ReplaceAll(k.code, "@", text)
			proved, findings := inspector(t, name, strings.Replace(frame, "KERNEL", code, 1))
			var codes []diag.Code
			for _, f := range findings {
				codes = append(codes, f.Code)
				if f.Code != diag.Race {
					t.Errorf("%s [%s] in\n%s", f.Message, f.Code, code)
				}
			}
			if isRight := text == k.right; !slices.Equal(proved, []bool{isRight}) || slices.Contains(codes, diag.Race) == isRight {
				t.Errorf("proved: %v, findings: %v, in\n%s", proved, codes, code)
			}
		}
	}
}

const cFrame = `#include <stdlib.h>
#include <string.h>
#define MIN(x, y) ((x) < (y) ? (x) : (y))
#define LOOP _Pragma("acc parallel loop")
#define ROWS LOOP for (int i = 1; i < n - 1; i++)
#define NEST _Pragma("acc parallel loop collapse(2)") for (int i = 1; i < n - 1; i++) for (int j = 1; j < m - 1; j++)
#define EACH(j) for (int j = 0; j < m; j++)
struct body { double x, v[3]; int id; } bodies[20];
struct grid { int width; double *cells, *old; };
double table[20][12];
int start[21], width = 12;
static void scale(double *x, int count) { for (int k = 0; k < count; k++) x[k] = 2 * x[k] + 1; }
static void push(struct body *b, const struct body *by) { for (int d = 0; d < 3; d++) b->v[d] += by->x; }
static int at(int i, int j) { return i * width + j; }
static void clear(struct grid *g, int i, int more) { if (i < 0) return; scale(g->cells + i * g->width, g->width + more); }
static double total(const double *x, int count) { return count ? x[0] + total(x + 1, count - 1) : 0; }
static void advance(int *k, int by) { *k += by; }
void kernel(int n, int m, double *a, double *b, double **rows, double ***cube, struct grid *g) {
KERNEL
}
int main(void) {
    int n = 20, m = 12;
    double *a = calloc(2 * n * m, 8), *b = calloc(n * m, 8), **rows = malloc(n * 8), ***cube = malloc(n * 8);
    struct grid g = {m, a, b};
    for (int i = 0; i < n; i++) {
        rows[i] = calloc(m, 8), cube[i] = malloc(m * 8), start[i + 1] = start[i] + i % 4;
        EACH(j) cube[i][j] = calloc(3, 8);
    }
    kernel(n, m, a, b, rows, cube, &g);
}`

func TestTwinsInC(t *testing.T) {
	checkTwins(t, "a.c", cFrame, []twin{
		{`ROWS { struct body *p = &bodies[i]; p->x += p[@].x; }`, "0", "1"},
		{`ROWS { struct body *p = bodies + i; p->v[1] = p[-1].@; }`, "v[2]", "v[1]"},
		{`ROWS push(&bodies[i], &bodies[i - 1]), bodies[i].@ = i;`, "id", "x"},
		{`ROWS bodies[i] = bodies[@];`, "0", "1"},
		{`ROWS { double *row = a + i * @; EACH(j) row[j] += b[j]; }`, "m", "(m - 1)"},
		{`ROWS for (int j = 0; j @ m; j++) a[i * m + j] += 1;`, "<", "<="},
		{`ROWS for (int j = m - 1; j > @; j--) a[i * m + j - 1] += a[i * m + j];`, "0", "-1"},
		{`ROWS EACH(j) a[j * @ + i] += 1;`, "n", "(n - 3)"},
		{`ROWS for (size_t j = 0; j < m; j++) *(a + (size_t)i * m + @) += 1;`, "j", "2 * j"},
		{`ROWS for (unsigned j = 0; j < m; j++) a[(unsigned)i * m + j] += a[i * m + @];`, "0", "m"},
		{`ROWS EACH(j) a[i * m + j] += a[i * m + (j + 1) % @];`, "m", "(m + 1)"},
		{`ROWS for (int j = 0; j <= i / @; j++) a[i * m + j] += 1;`, "2", "1"},
		{`ROWS EACH(j) a[at(i, j)] += a[at(@, j)];`, "n - 1", "n - 2"},
		{`ROWS scale(&a[i * m], @);`, "m", "m + 1"},
		{`ROWS scale(table[i], @);`, "m", "m + 1"},
		{`ROWS clear(g, i, @);`, "0", "1"},
		{`g->old = @; ROWS g->cells[i] = g->old[i + 1] + 1;`, "a + n", "a"},
		{`ROWS memcpy(a + i * m, b, @ * sizeof *a), a[i * m] += i;`, "m", "(m + 1)"},
		{`ROWS a[i] = total(@, n) + 1;`, "b", "a"},
		{`ROWS { int k = i; for (int j = 0; j < 2; j++) a[@] += 1, advance(&k, 1); }`, "i", "k"},
		{`ROWS { int k = i * m; if (i == 5) goto skip; k += @; skip: a[k] += 1; }`, "0", "m"},
		{`ROWS { int k = i, again = 1; top: a[k] += 1; @; if (again--) goto top; }`, "b[k] = 1", "k++"},
		{`ROWS { int k = i * m; for (int p = 0; p < 3; p++) for (int q = 0; q < 4; q++) a[k++] += 1; a[k - @] += 1; }`, "1", "0"},
		{`ROWS { int k = i * m + m; EACH(j) { @; k--; } a[k] += 1; }`, "b[k] = 1", "if (i == 2) break"},
		{`ROWS { int k = i * m; EACH(j) { a[k] += 1; @ k++; } }`, "", "if (j == 0) k++;"},
		{`ROWS { double *p = a + i; switch (i % 3) { case 0: *p += 1; break; default: p[@] += 2; } }`, "0", "1"},
		{`ROWS { double *p = b, *out = a + i; double s = 1; while (p < b + m) s += *p++; out[@] += s; }`, "0", "-i % 2"},
		{`ROWS { int end = 5 * i + @; if (end > 83) end = 83; for (int j = 5 * i; j < end; j++) a[j] += 1; }`, "5", "6"},
		{`ROWS for (int j = 5 * i; j < MIN(83, 5 * i + @); j++) a[j] += 1;`, "5", "6"},
		{`LOOP for (int i = 1; i < n - 1; i += @) EACH(j) a[i * m + j] += a[(i - 1) * m + j] + a[(i + 1) * m + j] + 1;`, "2", "1"},
		{`int s = 2; LOOP for (int i = 0; i < n * m; i += 2 * s) for (int j = 0; j < s; j++) a[i + j] += a[i + j + @] + 1;`, "s", "s + 1"},
		{`ROWS for (int j = 1 + i % 2; j < m - 1; j += 2) a[i * m + j] += a[i * m + j + 1] + a[(i + 1) * m + j@] + 1;`, "", " + 1"},
		{`ROWS for (int j = 1 + ((i + n) & 1); j < m - 1; j += @) table[i][j] += table[i - 1][j] + table[i][j - 1] + 1;`, "2", "1"},
		{`ROWS for (int j = 1; j < m - 1; j++) if ((i + j) % 2 == 0) table[i][j] += table[i - @][j] + table[i][j - 1] + 1;`, "1", "1 - (i > 1)"},
		{`NEST a[i * m + j] += a[i * m + @] + 1;`, "0", "1"},
		{`LOOP for (int k = 0; k < n * m; k++) { int i = k / m, j = k % @; a[i * m + j] += 1; }`, "m", "(m - 1)"},
		{`ROWS { int k = i * m; EACH(j) a[k++] += 1, k += @; }`, "0", "1"},
		{`ROWS { double *p = a + i * m; for (int j = 0; j < @; j++) *p++ += 1; }`, "m", "m + 1"},
		{`b = a + @; ROWS a[i] = b[i] + 1;`, "0", "1"},
		{`b = a + @; ROWS EACH(j) a[i * m + j] = b[(i - 1) * m + j] + 1;`, "n * m", "0"},
		{`ROWS EACH(j) rows[i][j] += rows[@][j] + 1;`, "0", "i - 1"},
		{`rows[4] = rows[@]; ROWS EACH(j) rows[i][j] += 1;`, "0", "3"},
		{`for (int i = 0; i < n; i++) rows[i] = a + i * @; NEST rows[i][j] += 1;`, "m", "(m - 3)"},
		{`ROWS EACH(j) a[i * m + j] = rows[i - 1][j] + rows[i + 1][j] + a[@] + 1;`, "0", "m"},
		{`cube[2][3] = cube[@][3]; ROWS EACH(j) scale(cube[i][j], 3);`, "0", "1"},
		{`ROWS { rows[i][0] += 1; @; }`, "a[i] = 1", "rows[i] = b; rows[i][0] += i"},
		{`start[9] = @; ROWS for (int k = start[i]; k < start[i + 1]; k++) a[k] += b[i] + 1;`, "start[8]", "0"},
		{`ROWS for (int k = start[i]; k @ start[i + 1]; k++) a[k] += 1;`, "<", "<="},
		{`ROWS for (int k = start[i]; k < start[i + 1]; k++) a[2 * k] += a[2 * k + @] + 1;`, "1", "2"},
		{`ROWS { int *p = &start[0]; a[i * (1 - *p)] += 1; @; }`, "b[i] = 1", "if (i == 1) *p = 1"},
		{`ROWS a[(unsigned)i * @] += 1;`, "2u", "0x80000000u * 2"},
		{`_Pragma("acc parallel loop copy(table) @") for (int i = 0; i < n; i++) table[i][0] += 1;`, "", "annotate(entire(table))"},
	})
}

const fortranFrame = `module m
  type cell
    real(8) :: u(4) = 0, w = 0
    real(8), allocatable :: p(:)
  end type
  real(8), allocatable :: field(:,:)
  integer :: levels = 12
contains
  subroutine smooth(x, y)
    real(8) :: x(:), y(:)
    x = x + y + 1
  end subroutine
  subroutine spread_out(c, from)
    type(cell) :: c, from
    c%u = from%w + 1
  end subroutine
  subroutine column(j, kother)
    do k = 2, levels
      field(k,j) = field(k-1,j) + field(k,j+kother) + 1
    end do
  end subroutine
end module
subroutine scale(n, x, inc)
  real(8) :: x(*)
  do k = 1, n
    x(1 + (k-1)*inc) = x(1 + (k-1)*inc) + 1
  end do
end
subroutine bump(x)
  real(8) :: x
  x = x + 1
end
subroutine shared_column(j, kother)
  common /block/ u(12,20), v(12,20), last
  do k = 1, last
    u(k,j) = v(k,j) + u(k,j+kother) + 1
  end do
end
subroutine kernel(m1, n, a, b, flat, shaped, c, first)
  use m
  real(8) :: a(m1,n), b(m1,n), flat(*), shaped(:,:)
  type(cell) :: c(n)
  integer :: first(n+1)
  !$acc parallel loop KERNEL
  end do
end
program twins
  use m
  real(8) :: a(12,20) = 0, b(12,20) = 0, flat(400) = 0, shaped(12,20) = 0
  type(cell) :: c(20)
  integer :: first(21)
  common /block/ u(12,20), v(12,20), last
  interface
    subroutine kernel(m1, n, a, b, flat, shaped, c, first)
      use m
      real(8) :: a(m1,n), b(m1,n), flat(*), shaped(:,:)
      type(cell) :: c(n)
      integer :: first(n+1)
    end
  end interface
  allocate(field(12,20), source=0d0)
  last = 12
  first = [(1 + 3*j/2, j = 0, 20)]
  do j = 1, 20
    allocate(c(j)%p(4), source=0d0)
  end do
  call kernel(12, 20, a, b, flat, shaped, c, first)
end`

func TestTwinsInFortran(t *testing.T) {
	const columns = "\ndo j = 2, n-1\n"
	checkTwins(t, "a.f90", fortranFrame, []twin{
		{columns + "call scale(@, a(1,j), 1)", "m1", "m1+1"},
		{columns + "call scale(m1, a(:,@), 1)", "j", "j/2"},
		{columns + "call scale(m1, shaped(:,@), 1)", "j", "j/2"},
		{"\ndo i = 1, m1\ncall scale(n, a(i,1), @)", "m1", "m1-1"},
		{columns + "call smooth(a(:,j), @)", "b(:,j-1)", "a(:,j-1)"},
		{"\ndo i = 2, m1\ncall smooth(a(i,:), a(@,:))", "1", "2"},
		{columns + "call bump(a(3,j)); a(@,j+1) = j", "4", "3"},
		{columns + "call spread_out(c(j), c(j-1)); c(@)%u(1) = j", "j", "j+1"},
		{columns + "call column(j, @)", "0", "1"},
		{columns + "call shared_column(j, @)", "0", "1"},
		{columns + "do i = 1, @\nflat(i + (j-1)*m1) = i\nend do", "m1", "m1+1"},
		{columns + "do i = 2, m1\na(i,j) = a(i-1,@) + 1\nend do", "j", "j-1"},
		{columns + "do i = 2 + mod(j,2), m1-1, @\na(i,j) = a(i-1,j) + a(i,j-1) + a(i,j+1) + 1\nend do", "2", "1"},
		{columns + "do k = first(j), first(j+1)@\nflat(k) = flat(k) + 1\nend do", "-1", "+0"},
		{columns + "associate(x => a(:,@))\nx(2) = x(1) + j\nend associate", "j", "j/2"},
		{columns + "select case (mod(j,3))\ncase (0)\ncall bump(a(1,j))\ncase default\ncall bump(a(2,@))\nend select", "j", "1"},
		{columns + "k = 1\ndo while (a(k,j) < 2)\ncall bump(a(1,j)); call bump(b(1,@))\nend do", "j", "1"},
		{columns + "c(j)%p(1) = c(@)%p(2) + c(j)%p(1) + 1; c(j)%p(2) = j", "j", "j-1"},
		{"collapse(2)\ndo j = 2, n-1\ndo i = 1, m1\ncall bump(a(@,j))\nend do", "i", "1"},
		{"private(flat(1:12))" + columns + "flat(1:12) = j; call smooth(a(:,@), flat(1:12))", "j", "1"},
		{"copy(a)" + columns + "call scale(m1, a(1,j), 1); b(1,@) = j", "j", "1"},
	})
}

func TestEachLaunchIsProvedAnew(t *testing.T) {
	proved, _ := inspector(t, "a.c", `int a[100], stored = 1;
static int step(void) { return stored; }
void given(int *x, int *y, int n) {
#pragma acc parallel loop
    for (int i = 0; i < 8; i++) x[i * n] += y[i];
}
void loaded(void) {
#pragma acc parallel loop
    for (int i = 0; i < 8; i++) a[i * step()] += i;
}
int main(void) {
    given(a, a + 50, 1), given(a, a + 50, 1), given(a, a + 50, 0), given(a, a + 50, 1), given(a, a + 1, 1);
    loaded(), stored = 0, loaded();
}`)
	if want := []bool{true, true, false, true, false, true, false}; !slices.Equal(proved, want) {
		t.Errorf("proved %v, want %v", proved, want)
	}
}
