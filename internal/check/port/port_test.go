package port

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"swsim/internal/check"
	"swsim/internal/diag"
	"swsim/sim"
)

var programs = flag.Int("programs", 6, "the number of programs to generate and port")

// A generator writes a program in Fortran or C. All its numbers are small and whole, so the order of a sum cannot matter.
type generator struct {
	*rand.Rand
	isC  bool
	text strings.Builder
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) choose(fortran, c string) string {
	if g.isC {
		return c
	}
	return fortran
}

func (g *generator) line(format string, args ...any) { fmt.Fprintf(&g.text, format+"\n", args...) }

func (g *generator) element(array, i, j string) string {
	return g.choose(array+"("+i+", "+j+")", array+"["+j+"]["+i+"]")
}

func (g *generator) scratch(i string) string { return g.choose("w("+i+")", "w["+i+"]") }

func (g *generator) operand() string {
	return g.element(g.pick("a", "b", "c"), "i"+g.pick("", "", "-1", "+1"), "j"+g.pick("", "", "-1", "+1"))
}

func (g *generator) assign(target, value string) {
	g.line("%s = %s%s", target, value, g.choose("", ";"))
}

func (g *generator) loop(index, last string, body func()) {
	first := g.pick("1", "1", "2")
	g.line(g.choose("do %[1]s = %[2]s, %[3]s", "for (%[1]s = %[2]s; %[1]s <= %[3]s; %[1]s++) {"), index, first, last)
	body()
	g.line(g.choose("end do", "}"))
}

func (g *generator) statement() {
	target, value := g.element(g.pick("a", "b", "c"), "i", "j"), g.operand()+g.pick(" + ", " - ")+g.operand()
	bounded := fmt.Sprintf(g.choose("min(%s, 999d0)", "fmin(%s, 999)"), fmt.Sprintf(g.choose("abs(%s)", "fabs(%s)"), value))
	switch g.IntN(8) {
	case 0:
		g.assign("total", "total + "+value)
	case 1:
		g.assign("t", bounded)
		g.assign(target, "t + 1")
	case 2:
		g.assign(g.scratch("1"), bounded)
		g.assign(g.scratch("2"), g.operand())
		g.assign(target, g.scratch("1")+" - "+g.scratch("2"))
	case 3:
		g.line(g.choose("if (%s > 40) %s = %s", "if (%s > 40) %s = %s;"), g.operand(), target, bounded)
	case 4:
		g.assign(g.element("d", "i", "j"), bounded)
	case 5:
		g.assign(g.element("d", "i", "j"), g.element("d", "i-1", "j")+" + "+g.operand())
	default:
		g.assign(target, bounded)
	}
}

func (g *generator) nest() {
	g.loop("j", g.pick("m", "m - 1"), func() {
		for range 1 + g.IntN(2) {
			g.loop("i", g.pick("n", "n - 3"), g.statement)
		}
	})
	if g.IntN(4) == 0 {
		g.assign("total", "total + "+g.pick("t", g.scratch("1")))
	}
}

const fortranStart = `integer, parameter :: n = %d, m = %d
real(8), dimension(0:n+1, 0:m+1) :: a, b, c, d
real(8) :: total = 0, t = 0, w(2) = 0
do j = 0, m + 1
do i = 0, n + 1
a(i, j) = mod(i * 7 + j * 3, 97); b(i, j) = mod(i + j * j, 89); c(i, j) = mod(i * j, 83); d(i, j) = 5
end do
end do`

const fortranEnd = `do j = 0, m + 1
print *, total, (sum(a(i::7, j) + 2 * b(i::7, j) + 3 * c(i::7, j) + 5 * d(i::7, j)), i = 0, 6)
end do
end`

const cStart = `#include <math.h>
#include <stdio.h>
enum { n = %d, m = %d };
double a[m + 2][n + 2], b[m + 2][n + 2], c[m + 2][n + 2], d[m + 2][n + 2];
int main(void) {
double total = 0, t = 0, w[3] = {0};
int i, j, step;
for (j = 0; j < m + 2; j++)
for (i = 0; i < n + 2; i++)
a[j][i] = (i * 7 + j * 3) %% 97, b[j][i] = (i + j * j) %% 89, c[j][i] = i * j %% 83, d[j][i] = 5;`

const cEnd = `for (j = 0; j < m + 2; j++) {
for (i = 0; i < n + 2; i++) total = fmod(3 * total + a[j][i] + 2 * b[j][i] + 3 * c[j][i] + 5 * d[j][i], 1000003);
printf("%%.0f\n", total);
}
}`

// generate returns the name and text of a program.
func generate(seed int) (name, text string) {
	g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), isC: seed%3 == 2}
	g.line(g.choose(fortranStart, cStart), 150+g.IntN(600), 70+g.IntN(130))
	g.loop("step", "2", func() {
		for range 3 {
			g.nest()
		}
	})
	g.line(g.choose(fortranEnd, cEnd))
	return g.choose("a.f90", "a.c"), g.text.String()
}

// outputOf runs a program, which must have no error or warning.
func outputOf(t *testing.T, path string) string {
	var out strings.Builder
	result, err := sim.RunFiles(context.Background(), []string{path}, sim.Config{Stdout: &out})
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range result.Findings.Findings {
		if f.Severity != diag.Note {
			t.Errorf("%s\n%s", describe(f), f.Pos.File.Text)
		}
	}
	return out.String()
}

func TestPortingKeepsTheResultsOfGeneratedPrograms(t *testing.T) {
	ported := 0
	for seed := range *programs {
		name, text := generate(seed)
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		before := outputOf(t, path)
		result, err := Run(context.Background(), []string{path}, &Options{RunTimeout: DefaultTimeout, Ranks: 1})
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if err := check.Save(result.Edits); err != nil {
			t.Fatal(err)
		}
		if outputOf(t, path) != before {
			t.Errorf("seed %d: the result has changed\n%s", seed, result.Edits[0].New)
		}
		ported += len(slices.DeleteFunc(result.Rows, func(row Row) bool { return !row.IsWritten() }))
	}
	t.Log(ported, "loops are ported")
	if ported < *programs {
		t.Errorf("only %d loops of %d programs are ported", ported, *programs)
	}
}
