package instrument_test

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"swsim/internal/compile/instrument"
	"swsim/internal/compile/lir"
	"swsim/internal/diag"
	"swsim/internal/driver/build"
	"swsim/internal/ir"
	"swsim/sim"
)

var batches = flag.Int("batches", 2, "of generated loops, in each language")

const loopsInBatch = 60

// A writer makes random source text. Each $x in a template is replaced by one of
// the choices for x, of which the first must not lead to more.
type writer struct {
	*rand.Rand
	choices map[byte][]string
}

func (w writer) expand(template string, depth int) string {
	before, after, found := strings.Cut(template, "$")
	if !found {
		return template
	}
	choices := w.choices[after[0]]
	choice := choices[w.IntN(len(choices))]
	if depth <= 0 {
		choice = choices[0]
	}
	if !strings.HasPrefix(choices[0], "$") {
		depth = 4 // a leaf may still have a subscript
	}
	return before + w.expand(choice, depth-1) + w.expand(after[1:], depth)
}

var fortranChoices = map[byte][]string{
	'S': {"$A", "$A", "$A", "$A", "$A", "if ($C) then\n$S\nelse\n$S\nend if", "if ($C) then\n$S\nend if", "if ($C) cycle",
		"if ($C) then\na(i) = $D\nelse\na(i) = $D\nend if", "if (a(i) > $d) a(i) = $D", "t = $D\n$S\nb(i) = t * $D", "k = k + 1\nc(k) = $D",
		"a(i) = a(i - 1) * $d + $D", "f(i) = $F - f(i + 1)", "t = t * 0.5d0 + $D", "call update(b($x), $D)"},
	'A': {"a($x) = $D", "b($x) = $D", "f($x) = $F", "m($x) = $I", "s = s + $D", "s = s - $D + $D", "s = max(s, $D)", "r = r + $F",
		"r = min($F, r)", "n = n + $I", "n = max(n, $I)", "n = ieor(n, $I)", "c(3) = c(3) + $D", "t = $D"},
	'D': {"$d", "$d", "$d", "($D + $D)", "($D - $D)", "($D * $D)", "($D / $D)", "sqrt(abs($D))", "sqrt($D)", "max($D, $D)", "min($D, $D)",
		"sign($D, $D)", "merge($D, $D, $C)", "(-$D)", "dble($F)", "dble($I)", "aint($D)", "$M"},
	'M': {"exp($d)", "log($D)", "sin($D)", "erfc($D)", "tanh($D)", "atan2($D, $D)", "acos($D)", "$D ** 2d0", "$D ** 3d0", "$D ** $D"},
	'd': {"a($x)", "b($x)", "b(i)", "c($x)", "c(m(i) * 0 + p(i))", "c(5)", "0.5d0", "0d0", "h", "w"},
	'F': {"$f", "$f", "($F + $F)", "($F * $F)", "($F / $F)", "max($F, $F)", "merge($F, $F, $C)", "abs($F)", "real($D)", "real($I)", "exp($F)"},
	'f': {"f($x)", "g($x)", "g(i)", "1.5"},
	'I': {"$i", "$i", "($I + $I)", "($I - $I)", "($I * $I)", "iand($I, $I)", "min($I, $I)", "abs($I)", "mod($I, 5)", "($I + 700 / last + mod(u, last))", "ishft($I, 3)", "merge($I, $I, $C)"},
	'i': {"m($x)", "p($x)", "i", "3", "last", "u"},
	'C': {"$c", "$c", "$c", "($C .and. $C)", "($C .or. $C)", "(.not. $C)", "($D <= $D)", "($F > $F)", "($I == $I)"},
	'c': {"(b(i) > 0)", "(g(i) /= 0)", "(p(i) < 20)", "(i > 2)", "(h >= a(i))"},
	'x': {"i", "i", "i", "i", "i", "i", "i", "i + 1", "i - 1", "2 * i", "i + 4"},
}

// fortranProgram runs each loop on the MPE or on one CPE, on data that may hold an
// infinity, a NaN or an unset value. It prints every bit of the results, and the time.
func fortranProgram(r *rand.Rand) string {
	const declarations = "real(8) :: a(0:99), b(0:99), c(0:99), s, h, t, w\nreal :: f(0:99), g(0:99), r\ninteger :: m(0:99), p(0:99), n, i, k, u, last\n"
	w, text, calls := writer{r, fortranChoices}, "", ""
	for number := range loopsInBatch {
		loop := "k = 0\nt = 0\nif (last > 9) then\nu = 2\nw = 3\nend if\ndo i = " + []string{"1, last", "1, last", "1, last", "last, 1, -1", "1, last, p(11)"}[r.IntN(5)] + "\n" + w.expand(strings.Repeat("$S\n", 1+r.IntN(2)), 2+r.IntN(3)) + "end do\nc(0) = t + k + i\n"
		if r.IntN(3) > 0 {
			loop = "!$acc parallel num_gangs(1) copy(s, r, n" + []string{"", ", f, m"}[r.IntN(2)] + ")\n" + loop + "!$acc end parallel\n"
		}
		text += fmt.Sprintf("subroutine loop%d(a, b, c, f, g, m, p, s, r, n, h, last)\n%s%send\n", number, declarations, loop)
		calls += fmt.Sprintf("call reset(%d)\ncall loop%d(a, %c, c, f, g, m, p, s, r, n, 0.25d0, %d)\ncall show\n", r.IntN(8), number, "bbbbba"[r.IntN(6)], 1+r.IntN(48))
	}
	return text + "subroutine update(x, y)\n!$acc routine\nreal(8) :: x, y, z\nz = y * y\nif (z > 4) return\nx = z\nend\nprogram loops\n" + declarations + calls + `contains
subroutine reset(odd)
integer :: odd
do i = 0, 99
  a(i) = mod(7 * i, 11) - 5.25d0; b(i) = -(mod(5 * i, 7) - 3) / 3d0; c(i) = mod(i, 13) * 0.1d0
  f(i) = mod(3 * i, 17) - 8.5; g(i) = mod(i, 5) - 1; m(i) = i * i - 500; p(i) = mod(11 * i, 40)
end do
s = 1; r = 2; n = 3
if (odd == 0) b(13) = 1 / c(0)
if (odd == 1) a(9) = c(0) / c(0)
if (odd == 2) p(17) = 100
end subroutine
subroutine show
call cpu_time(t)
print '(1000z17)', transfer(t, 0_8), transfer(a, 0_8, 100), transfer(b, 0_8, 100), transfer(c, 0_8, 100), transfer(f, 0, 100), m, transfer(s, 0_8), transfer(r, 0), n
end subroutine
end
`
}

var cChoices = map[byte][]string{
	'S': {"$A", "$A", "$A", "$A", "$A", "w = $V; $S *(V *)(q + $x) = w;", "athread_get_id(-1); $S"},
	'A': {"*(V *)(p + $x) = $V;", "*(V *)(q + $x) = $V;", "sum += $V;", "sum = sum * k + $V;", "w = $V;", "*(V *)z += $V;",
		"*(V *)walk = $V; walk += L;", "{ V old = sum; sum = w; w = old + $V; }"},
	'V': {"$v", "$v", "($V + $V)", "($V - $V)", "($V * $V)", "(-$V)", "($V OP $V)"},
	'v': {"*(V *)(p + $x)", "*(V *)(q + $x)", "*(V *)(r + $x)", "*(V *)(r + i)", "k", "(k + r[i / L])", "(k * r[i])"},
	'x': {"i", "i", "i", "i", "i", "i", "i", "i", "i + L", "2 * i", "i * step", "i - 8"},
}

// cProgram runs loops of the Sunway's vector types on one CPE.
func cProgram(r *rand.Rand) (host, slave string) {
	w, calls := writer{r, cChoices}, ""
	slave = "#include <slave.h>\n#include <simd.h>\nextern unsigned long hash;\n"
	for number := range loopsInBatch {
		kind := [][]string{{"doublev4", "double", "4", "/"}, {"floatv4", "float", "4", "/"}, {"intv8", "int", "8", "^"}}[r.IntN(3)]
		slave += strings.NewReplacer("V", kind[0], "T", kind[1], "L", kind[2], "OP", kind[3]).Replace(fmt.Sprintf(`void slave_loop%d(void *unused) {
if (athread_get_id(-1)) return;
T data[1024] __attribute__((aligned(32))), *p = data, *q = data + %d, *r = data + 512, *z = data + %d, *walk = data + 768;
for (int i = 0; i < 1024; i++) data[i] = (i * 7 %% 23 - 11) / (T)2 + (T)%s;
int step = 2 + athread_get_id(-1); V sum = *(V *)r, k = *(V *)(r + 8), w = k;
for (int i = 0; i < %d * L; i += L) { %s }
*(V *)r = sum; *(V *)(r + 8) = w;
unsigned long h = walk - data;
for (int i = 0; i < sizeof data; i++) h = h * 31 + ((unsigned char *)data)[i];
hash = h;
}
`, number, []int{256, 256, 256, 0, 8}[r.IntN(5)], []int{1000, 1000, 16}[r.IntN(3)], []string{"0", "0.25", "0.25"}[r.IntN(3)], 1+r.IntN(14),
			w.expand(strings.Repeat("$S ", 1+r.IntN(2)), 2+r.IntN(3))))
		calls += fmt.Sprintf("{ extern void slave_loop%d(); athread_spawn(loop%[1]d, 0); athread_join(); printf(\"%%lx\\n\", hash); }\n", number)
	}
	return "#include <stdio.h>\n#include <athread.h>\nunsigned long hash;\nint main(void) { athread_init();\n" + calls + "}\n", slave
}

func compile(t *testing.T, files map[string]string) *ir.Program {
	t.Helper()
	var paths []string
	for name, text := range files {
		paths = append(paths, filepath.Join(t.TempDir(), name))
		if err := os.WriteFile(paths[len(paths)-1], []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	slices.Sort(paths)
	var diags diag.List
	built, err := build.Build(paths, &build.Options{}, &diags)
	if built == nil {
		t.Fatalf("the program does not build: %v, %+v", err, diags.Sorted()[0])
	}
	return built.Program
}

// outcome returns the lines that a program prints, and those of its findings.
func outcome(t *testing.T, prog *ir.Program, noHoist bool) (lines, findings []string) {
	t.Helper()
	var output bytes.Buffer
	result, err := sim.Run(context.Background(), prog, sim.Config{Stdout: &output, NoHoist: noHoist})
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range result.Findings.Sorted() {
		findings = append(findings, fmt.Sprintln(f.Pos.Line, f.Code, f.Message))
	}
	return strings.Split(strings.TrimSpace(output.String()), "\n"), findings
}

// vectorised returns the number of generated loops that have a Vector with a store or a sum.
func vectorised(prog *ir.Program) (count int) {
	for _, f := range prog.Funcs {
		prepared := instrument.Prepare(f, func(string) *ir.Func { return nil }, lir.Options{})
		found := false
		ir.Walk(prepared.Body, func(s ir.Stmt) bool {
			// In C, the loop that fills the data comes first.
			v, isVector := s.(*lir.Vector)
			found = found || isVector && (f.Language == ir.Fortran || v.Pos.Line-f.Pos.Line == 5)
			return true
		})
		if found {
			count++
		}
	}
	return count
}

func TestVectorsAgreeWithPlainLoops(t *testing.T) {
	for seed := range uint64(2 * *batches) {
		r := rand.New(rand.NewPCG(seed, 2))
		files := map[string]string{}
		if seed%2 == 0 {
			files["loops.f90"] = fortranProgram(r)
		} else {
			files["host.c"], files["slave.c"] = cProgram(r)
		}
		prog := compile(t, files)
		got, gotFindings := outcome(t, prog, false)
		want, wantFindings := outcome(t, prog, true)
		if len(got) != loopsInBatch || len(want) != loopsInBatch {
			t.Fatalf("seed %d: the runs ended after %d and %d loops: %s", seed, len(got), len(want), gotFindings)
		}
		for i := range want {
			if got[i] != want[i] {
				t.Errorf("seed %d: loop%d gives another result", seed, i)
			}
		}
		if !slices.Equal(gotFindings, wantFindings) {
			t.Errorf("seed %d: the findings are\n%s\nand with a check on each access\n%s", seed, gotFindings, wantFindings)
		}
		if count := vectorised(prog); count < loopsInBatch/4 {
			t.Errorf("seed %d: only %d of %d loops have vectors", seed, count, loopsInBatch)
		}
	}
}
