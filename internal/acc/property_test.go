package acc_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"swsim/internal/acc"
	"swsim/internal/diag"
)

const rows, columns = 90, 14

type loop struct{ first, last, step int }

func randomLoop(random *rand.Rand, extent int) loop {
	l := loop{2 + random.IntN(3), extent - 3 - random.IntN(3), 1 + random.IntN(3)/2*random.IntN(3)}
	switch random.IntN(12) {
	case 0:
		l.last = l.first - 1
	case 1, 2, 3:
		l = loop{l.last, l.first, -l.step}
	}
	return l
}

func (l loop) values() (values []int) {
	for i := l.first; (l.last-i)*l.step >= 0; i += l.step {
		values = append(values, i)
	}
	return values
}

func (l loop) header(index string) string {
	test := "<="
	if l.step < 0 {
		test = ">="
	}
	return fmt.Sprintf("for (%s = %d; %[1]s %[3]s %[4]d; %[1]s += %[5]d)", index, l.first, test, l.last, l.step)
}

// A nest computes b[j][i] = a[j+dj][i+di] + b[j+ej][i+ei] under random clauses
// that are all right if its iterations are independent.
type nest struct {
	outer, inner   loop
	dj, di, ej, ei int
	collapsed      bool
	text           string
}

func randomNest(random *rand.Rand) nest {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	offset := func() int { return random.IntN(5) - 2 }
	n := nest{outer: randomLoop(random, rows), inner: randomLoop(random, columns), dj: offset(), di: offset(), collapsed: random.IntN(3) == 0}
	if random.IntN(2) == 0 {
		n.ej, n.ei = offset()/2*(1+random.IntN(2)), offset()
	}
	clauses := pick("", "copyin(a)", "copyin(a) annotate(entire(a))", "copyin(a[j-2:5][*])", "copyin(a[0:90])", "swapin(a(dimension order:1,2))", "cache(a)") +
		" " + pick("", "copy(b)", "copy(b)", "copyin(b) copyout(b)")
	inner := "\n"
	if n.collapsed {
		clauses += " collapse(2) " + pick("", "tile(j:3)", "tile(i:4)", "tile(2, 5)", "tile(i:size, j:size)")
	} else {
		clauses += " " + pick("", "tile(4)", "tile(size)", "tile(200)", "tile(i:3)", "tile(3, 2)")
		inner = pick("\n", "\n", "\n#pragma acc loop tile(2)\n", "\n#pragma acc loop tile(5) annotate(tilemask(b))\n", "\n#pragma acc data copyin(a) copy(b)\n")
	}
	n.text = fmt.Sprintf("#pragma acc parallel loop %s\n%s%s%s { t = a[j + %d][i + %d]; b[j][i] = t + a[j][i] + b[j + %d][i + %d]; }",
		clauses, n.outer.header("j"), inner, n.inner.header("i"), n.dj, n.di, n.ej, n.ei)
	return n
}

// oracle runs the nest in order, and reports whether two of its iterations conflict.
func (n nest) oracle() (checksum uint32, races bool) {
	var a, b [rows][columns]uint32
	for j := range rows {
		for i := range columns {
			a[j][i], b[j][i] = uint32(j*31+i), uint32(j+i*17)
		}
	}
	outer, inner := n.outer.values(), n.inner.values()
	for _, j := range outer {
		for _, i := range inner {
			b[j][i] = a[j+n.dj][i+n.di] + a[j][i] + b[j+n.ej][i+n.ei]
			otherIteration := n.ej != 0 || n.collapsed && n.ei != 0
			races = races || otherIteration && slices.Contains(outer, j+n.ej) && slices.Contains(inner, i+n.ei)
		}
	}
	for j := range rows {
		for i := range columns {
			checksum = checksum*3 + b[j][i]
		}
	}
	return checksum, races
}

const nestPrelude = `#include <stdio.h>
unsigned a[90][14], b[90][14];
void start(void) { for (int j = 0; j < 90; j++) for (int i = 0; i < 14; i++) a[j][i] = j*31 + i, b[j][i] = j + i*17; }
void show(void) { unsigned s = 0; for (int j = 0; j < 90; j++) for (int i = 0; i < 14; i++) s = s*3 + b[j][i]; printf("%u\n", s); }
`

// TestRandomNests checks that tiles, halos and sections never change a result,
// and that a race is reported exactly where there is one.
func TestRandomNests(t *testing.T) {
	t.Run("faithful", func(t *testing.T) { checkNests(t, 1, acc.Options{Faithful: true}) })
	t.Run("direct", func(t *testing.T) { checkNests(t, 2, acc.Options{}) })
}

func checkNests(t *testing.T, seed uint64, opts acc.Options) {
	random := rand.New(rand.NewPCG(seed, 2))
	var nests []nest
	program, calls := nestPrelude, ""
	for k := range 100 {
		nests = append(nests, randomNest(random))
		program += fmt.Sprintf("void nest%d(int size) { int i, j; unsigned t;\n%s\n}\n", k, nests[k].text)
		calls += fmt.Sprintf("start(); nest%d(7); show();\n", k)
	}
	stdout, findings := runFile(t, save(t, "nests.c", program+"int main(void) {\n"+calls+"return 0; }\n"), opts)
	checksums := strings.Fields(stdout)
	if len(checksums) != len(nests) {
		t.Fatalf("printed %d checksums; findings:\n%s", len(checksums), describe(findings))
	}
	for k, n := range nests {
		want, races := n.oracle()
		reported := false
		for _, f := range findings {
			if f.Routine != fmt.Sprint("nest", k) || f.Severity == diag.Note {
				continue
			}
			reported = true
			if f.Code != diag.Race || !races {
				t.Errorf("false alarm: %s [%s] in\n%s", f.Message, f.Code, n.text)
			}
		}
		if races && !reported {
			t.Errorf("missed the race in\n%s", n.text)
		}
		if !races && checksums[k] != fmt.Sprint(want) {
			t.Errorf("checksum %s, want %d in\n%s", checksums[k], want, n.text)
		}
	}
}
