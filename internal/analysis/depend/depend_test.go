package depend_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"swsim/internal/analysis/depend"
	"swsim/internal/analysis/effects"
	"swsim/internal/analysis/poly"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/front/c"
	"swsim/internal/front/fortran"
	"swsim/internal/ir"
	"swsim/internal/rt/catalog"
)

const declarations = `subroutine s(n, m, k, lda, a, b, x, idx, r)
integer n, m, k, lda, i, j, l, ip, idx(n)
real(8) a(n), b(n,m), x(*), r, t, w(4), e1(9), e2(9)
equivalence (e1(2), e2(1))
`

const callees = `end
subroutine twice(v)
real(8) v
v = 2*v
end
subroutine column(n, v)
real(8) v(n)
v = 0
end`

func analyzeUnit(t *testing.T, unit *ir.Unit, diags *diag.List) *depend.Analysis {
	t.Helper()
	if diags.HasErrors() {
		t.Fatal(diags.Findings[0].Pos, diags.Findings[0].Message)
	}
	code := effects.Linked(&ir.Program{Funcs: unit.Funcs, Globals: unit.Globals}, func(name string) bool { return catalog.Lookup(name).Kind != catalog.Unknown })
	return depend.Analyze(unit.Funcs[0], depend.Options{Effects: effects.Analyze(code)})
}

func analyze(t *testing.T, body string) *depend.Analysis {
	t.Helper()
	var diags diag.List
	file := source.NewFile("s.f90", []byte(declarations+body+"\n"+callees))
	return analyzeUnit(t, fortran.Compile([]*source.File{file}, fortran.Options{}, &diags)[0], &diags)
}

func noClause(*ir.Var) bool { return false }

func TestIndependence(t *testing.T) {
	for body, want := range map[string]string{
		"do i=1,n; a(i) = a(i)+1; enddo":                                                           "",
		"do i=2,n; a(i) = a(i-1); enddo":                                                           "another reads",
		"do i=2,n,2; a(i) = a(i-1); enddo":                                                         "",
		"do i=n,1,-2; a(i) = a(i-2); enddo":                                                        "another reads",
		"do i=1,n/2; a(i) = a(n+1-i); enddo":                                                       "",
		"do i=1,n; a(i) = a(n+1-i); enddo":                                                         "another reads",
		"do i=1,n; x(i) = x(i+n); enddo":                                                           "",
		"do i=1,n; x(i) = x(i+k); enddo":                                                           "another reads",
		"do i=1,n; x(2*i) = x(2*i+1); enddo":                                                       "",
		"do i=1,n; x(i/2) = 1; enddo":                                                              "two iterations may write",
		"do j=1,m; do i=1,n; x(i+(j-1)*n) = 1; enddo; enddo":                                       "",
		"do j=1,m; do i=0,n; x(i+(j-1)*n) = 1; enddo; enddo":                                       "two iterations may write",
		"do j=1,m; do i=1,n; x(i+(j-1)*lda) = 1; enddo; enddo":                                     "two iterations may write",
		"do l=1,k; do j=1,m; do i=1,n; x(i+n*(j-1+m*l)) = 1; enddo;enddo;enddo":                    "",
		"do i=1,n; x(1+(i-1)*k) = 1; enddo":                                                        "two iterations may write",
		"do j=1,n,k; do i=j,min(j+k-1,n); a(i) = 1; enddo; enddo":                                  "",
		"do j=1,n,k; do i=j,min(j+k,n); a(i) = 1; enddo; enddo":                                    "two iterations may write",
		"do i=1,n; t = a(i); a(i) = t*t; enddo":                                                    "",
		"do i=1,n; t = a(i); enddo; r = t":                                                         "last iteration",
		"do i=1,n; if (a(i) > 0) t = a(i); a(i) = t; enddo":                                        "earlier iteration",
		"do i=1,n; if (a(i) > 0) cycle; t = 1; a(i) = t; enddo":                                    "",
		"do i=1,n; if (a(i) > 0) exit; a(i) = 1; enddo":                                            "leave it early",
		"do i=1,n; if (a(i) > 0) return; a(i) = 1; enddo":                                          "leave it early",
		"do j=1,m; do i=1,n; if (b(i,j) > 0) exit; b(i,j) = 1; enddo; enddo":                       "",
		"do i=1,n; r = r + a(i); enddo":                                                            "no reduction clause",
		"do i=1,n; if (a(i) > r) r = a(i); enddo":                                                  "no reduction clause",
		"do i=1,n; r = r + a(i); a(i) = r; enddo":                                                  "earlier iteration",
		"do i=1,n; r = a(i) - r; enddo":                                                            "earlier iteration",
		"do i=1,n; w = a(i); a(i) = w(1)+w(4); enddo":                                              "scratch",
		"do i=1,n; w(1:3) = a(i); a(i) = w(1)+w(4); enddo":                                         "two iterations may write",
		"do i=1,n; a(idx(i)) = 1; enddo":                                                           "two iterations may write",
		"do i=1,n; a(i) = x(idx(i)); enddo":                                                        "",
		"l = 0; do i=1,n; l = l+1; a(l) = 1; enddo":                                                "earlier iteration",
		"do i=1,n; ip = i+1; if (ip > n) ip = 1; a(ip) = 1; enddo":                                 "",
		"do i=1,n; ip = i+1; if (ip > n) ip = n; a(ip) = 1; enddo":                                 "two iterations may write",
		"do i=1,n; call twice(a(i)); enddo":                                                        "",
		"do i=1,n; call twice(a(1)); enddo":                                                        "element of a",
		"do j=1,m; call column(n, b(1,j)); enddo":                                                  "",
		"do j=1,m; call column(n+1, b(1,j)); enddo":                                                "two iterations may write",
		"do i=1,n; call missing(a(i)); enddo":                                                      "calls missing",
		"do i=1,n; print *, i; enddo":                                                              "output",
		"do i=1,8; e1(i) = e2(i); enddo":                                                           "another reads",
		"do i=1,n; l = i; do while (l > 3); l = l-3; enddo; a(l) = 1; enddo":                       "two iterations may write",
		"do i=1,n; l = i\n10 x(l) = 1; l = l+1; if (l < i+2) goto 10; enddo":                       "two iterations may write",
		"l = 0; if (k > 0) l = 1; do i=2,n; a(i) = a(i-l); enddo":                                  "another reads",
		"l = n; call missing(l); do i=1,n; x(i) = x(i+l); enddo":                                   "another reads",
		"do i=1,n; l = 1; if (k == 1 .or. m == 1) l = 0; if (l == 1) a(1) = i; enddo":              "two iterations may write",
		"do i=1,n; if (i == k) r = 1; enddo":                                                       "last iteration",
		"do i=1,n; select case (i); case (1); a(1) = 0; case default; a(i) = 1; end select; enddo": "",
	} {
		got := analyze(t, body).Loops[0].Test().Objection(noClause)
		if (got == "") != (want == "") || !strings.Contains(got, want) {
			t.Errorf("%s\n\tgot %q, want %q", body, got, want)
		}
	}
}

func TestCPointersMayAlias(t *testing.T) {
	for text, want := range map[string]string{
		"void f(int n, double *a) { for (int i = 0; i < n; i++) a[i] *= 2; }":                                                             "",
		"void f(int n, double *a, double *b) { for (int i = 0; i < n; i++) a[i] = b[i]; }":                                                "same memory",
		"void f(int n, double *a) { double *b = a + 1; for (int i = 0; i < n; i++) a[i] = b[i]; }":                                        "another reads",
		"double a[9], b[9]; void f(int n) { for (int i = 0; i < n; i++) a[i] = b[i+1]; }":                                                 "",
		"void f(int n, double **a) { for (int i = 0; i < n; i++) a[i][0] = 1; }":                                                          "same memory",
		"void f(int n, double *a) { for (int i = 0; i < n; i++) if (a[i] < 0) n--; }":                                                     "limit or step",
		"void *malloc(unsigned long); void f(int n) { int *a = malloc(4*n), *b = malloc(4*n); for (int i = 0; i < n; i++) a[i] = b[0]; }": "",
	} {
		var diags diag.List
		a := analyzeUnit(t, c.Compile(source.NewFile("f.c", []byte(text)), c.Options{}, &diags), &diags)
		if len(a.Loops) == 0 && want != "" {
			continue // the front end has not made it a counted loop
		}
		if got := a.Loops[0].Test().Objection(noClause); (got == "") != (want == "") || !strings.Contains(got, want) {
			t.Errorf("%s\n\tgot %q, want %q", text, got, want)
		}
	}
}

// boundsOf spells the conditions under which all accesses are in bounds.
func boundsOf(a *depend.Analysis) string {
	var conditions []string
	for _, access := range a.Accesses {
		for _, h := range a.Bounds(access) {
			var escapes []string
			for _, p := range h.Escapes() {
				escapes = append(escapes, a.Spell(p))
			}
			conditions = append(conditions, "("+strings.Join(escapes, " or ")+")")
		}
	}
	slices.Sort(conditions)
	return strings.Join(slices.Compact(conditions), "")
}

func TestBounds(t *testing.T) {
	for body, want := range map[string]string{
		"do i=1,n; a(i) = 0; enddo":                          "",
		"do i=1,k; a(i) = 0; enddo":                          "(n >= k)",
		"do i=1,n; if (i > 1) a(i-1) = 0; enddo":             "",
		"do i=1,n; if (i /= n) a(i+1) = 0; enddo":            "",
		"do i=1,n; a(min(i+1,n)) = a(max(i-1,1)); enddo":     "",
		"do i=1,n; a(i+1) = 0; enddo":                        "()",
		"do i=1,n; a(mod(i,n)+1) = 0; enddo":                 "",
		"do j=1,m; do i=1,n; x(i+(j-1)*n) = 1; enddo; enddo": "(size(x) >= n*m)",
	} {
		if got := boundsOf(analyze(t, body)); got != want {
			t.Errorf("%s\n\tgot %q, want %q", body, got, want)
		}
	}
}

// A proof must agree with trying every pair of iterations, at every small size.
func TestProofsHoldOnRandomNests(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 0))
	type form [5]int // the factors of i, j, j*n, n and 1
	draw := func() form {
		return form{random.IntN(3), random.IntN(5) - 2, random.IntN(2), random.IntN(2), random.IntN(5) - 2}
	}
	spell := func(f form) string {
		return fmt.Sprintf("(%d)*i+(%d)*j+(%d)*j*n+(%d)*n+(%d)", f[0], f[1], f[2], f[3], f[4])
	}
	proved := 0
	for range 600 {
		write, read, step, extra := draw(), draw(), 1+random.IntN(2), random.IntN(3)-1
		if random.IntN(2) == 0 {
			copy(read[:3], write[:3])
		}
		body := fmt.Sprintf("do j=1,m,%d; do i=1,n+(%d); x(%s) = x(%s); enddo; enddo", step, extra, spell(write), spell(read))
		if analyze(t, body).Loops[0].Test().Objection(noClause) != "" {
			continue
		}
		proved++
		for n := -1; n < 7; n++ {
			at := func(f form, i, j int) int { return f[0]*i + f[1]*j + f[2]*j*n + f[3]*n + f[4] }
			writer := map[int]int{}
			for _, f := range []form{write, read} {
				for j := 1; j <= 7; j += step {
					for i := 1; i <= n+extra; i++ {
						if other, written := writer[at(f, i, j)]; written && other != j {
							t.Fatalf("%s is proved, but j = %d and %d meet when n = %d", body, j, other, n)
						} else if f == write {
							writer[at(f, i, j)] = j
						}
					}
				}
			}
		}
	}
	if proved < 20 {
		t.Errorf("only %d nests were proved", proved)
	}
}

// Guards, jumps and merged values must not lead to a wrong proof either.
func TestProofsHoldUnderRandomGuards(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 0))
	type state struct{ i, k, l int }
	type piece[T any] struct {
		text string
		eval func(state) T
	}
	term := func() piece[int] {
		c := random.IntN(3)
		return []piece[int]{
			{fmt.Sprint("i+", c), func(s state) int { return s.i + c }}, {"l", func(s state) int { return s.l }}, {"k", func(s state) int { return s.k }},
			{fmt.Sprint(c), func(state) int { return c }}, {"min(i,k)", func(s state) int { return min(s.i, s.k) }}, {"mod(i,2)", func(s state) int { return s.i % 2 }},
		}[random.IntN(6)]
	}
	var test func(depth int) piece[bool]
	test = func(depth int) piece[bool] {
		if depth > 0 {
			a, b := test(depth-1), test(random.IntN(depth))
			return []piece[bool]{
				{"(" + a.text + " .or. " + b.text + ")", func(s state) bool { return a.eval(s) || b.eval(s) }},
				{"(" + a.text + " .and. " + b.text + ")", func(s state) bool { return a.eval(s) && b.eval(s) }},
			}[random.IntN(2)]
		}
		a, b := term(), term()
		return []piece[bool]{
			{a.text + " == " + b.text, func(s state) bool { return a.eval(s) == b.eval(s) }},
			{a.text + " /= " + b.text, func(s state) bool { return a.eval(s) != b.eval(s) }},
			{a.text + " < " + b.text, func(s state) bool { return a.eval(s) < b.eval(s) }},
		}[random.IntN(3)]
	}
	proved := 0
	for range 1000 {
		outer, skip, inner, last, value, sub := test(1), test(1), test(1), test(2), term(), term()
		body := fmt.Sprintf("do i=1,n\nl = i\nif (%s) then\nif (%s) cycle\nif (%s) l = %s\nendif\nif (%s) x(l) = x(%s)\nenddo",
			outer.text, skip.text, inner.text, value.text, last.text, sub.text)
		if analyze(t, body).Loops[0].Test().Objection(noClause) != "" {
			continue
		}
		proved++
		for k := -2; k < 9; k++ {
			var writes, reads [][2]int // an element, and the iteration
			for i := 1; i < 9; i++ {
				s := state{i, k, i}
				if outer.eval(s) && skip.eval(s) {
					continue
				} else if outer.eval(s) && inner.eval(s) {
					s.l = value.eval(s)
				}
				if last.eval(s) {
					writes, reads = append(writes, [2]int{s.l, i}), append(reads, [2]int{sub.eval(s), i})
				}
			}
			for _, w := range writes {
				if slices.ContainsFunc(slices.Concat(writes, reads), func(other [2]int) bool { return other[0] == w[0] && other[1] != w[1] }) {
					t.Fatalf("%s\nis proved, but two iterations meet at x(%d) when k = %d", body, w[0], k)
				}
			}
		}
	}
	if proved < 50 {
		t.Errorf("only %d loops were proved", proved)
	}
}

func TestSpelling(t *testing.T) {
	a := analyze(t, "r = n + m")
	n, m, one := a.Inputs[0].Atom.Poly(), a.Inputs[1].Atom.Poly(), poly.Const(1)
	x, y := a.Inputs[0].Name, a.Inputs[1].Name
	for got, want := range map[string]string{
		a.Spell(n.Sub(m).Sub(one)):      x + " > " + y,
		a.Spell(one.Sub(n)):             x + " <= 1",
		a.Spell(n.Sub(one)):             x + " >= 1",
		a.SpellUnequal(one.Sub(m)):      y + " /= 1",
		a.SpellEqual(n.Sub(m).Sub(one)): x + " = " + y + "+1",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
