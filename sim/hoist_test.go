package sim_test

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"swsim/internal/diag"
	"swsim/internal/driver/build"
	"swsim/sim"
)

var batches = flag.Int("batches", 4, "of 100 generated loop nests")

// The generated kernels use arrays of rows x columns doubles. Array 2 is a
// parameter, which may be another name for array 0.
const (
	rows, columns = 12, 24
	arrays        = 3
)

// A linear is a constant plus a multiple of each loop index.
type linear struct {
	constant int
	coefs    [3]int
}

func (l linear) at(index [3]int) int {
	return l.constant + l.coefs[0]*index[0] + l.coefs[1]*index[1] + l.coefs[2]*index[2]
}

func (l linear) String() string {
	text := fmt.Sprint(l.constant)
	for i, coef := range l.coefs {
		if coef != 0 {
			text += fmt.Sprintf(" + %d*%c", coef, "ijk"[i])
		}
	}
	return text
}

type element struct {
	array       int
	row, column linear
}

func (e element) String() string {
	return fmt.Sprintf("%c[%s][%s]", "abp"[e.array], e.row, e.column)
}

// A statement is dst = x*0.5 + y, perhaps only where guard is positive.
type statement struct {
	dst, x, y element
	guard     *linear
}

// A loopNest has its outermost loop spread.
type loopNest struct {
	lo, hi  []linear
	step    []int
	body    []statement
	aliased bool
}

func randomNest(r *rand.Rand) (n loopNest) {
	depth := 1 + r.IntN(3)
	for level := range depth {
		lo, hi, step := linear{constant: 1 + r.IntN(2)}, linear{constant: []int{10, 21, 1}[level] - r.IntN(2)}, 1+r.IntN(4)/3
		if depth == 1 {
			hi.constant += 10 * r.IntN(2)
		}
		switch choice := r.IntN(12); {
		case choice == 0 && level > 0:
			hi.coefs[0], hi.constant = 1, 0 // a triangle
		case choice == 1:
			lo, hi, step = hi, lo, -step
		case choice == 2 && level > 0:
			hi.constant = 0 // no iterations
		}
		n.lo, n.hi, n.step = append(n.lo, lo), append(n.hi, hi), append(n.step, step)
	}
	// Most subscripts are the plain ones, so that many nests are free of faults.
	subscript := func(level, oddness int) (l linear) {
		if level < depth {
			l.coefs[level] = 1
		}
		switch r.IntN(oddness) {
		case 0, 1:
			l.constant += r.IntN(5) - 2
		case 2:
			l.coefs[r.IntN(depth)] += r.IntN(3) - 1
		case 3:
			l = linear{constant: 11}
			l.coefs[r.IntN(depth)] = -1
		}
		return l
	}
	place := func(array int) element {
		if depth == 1 {
			return element{array, linear{constant: r.IntN(2)}, subscript(0, 16)}
		}
		return element{array, subscript(0, 24), subscript(1, 10)}
	}
	for range 1 + r.IntN(3) {
		s := statement{dst: place(r.IntN(2) * r.IntN(arrays)), x: place(r.IntN(arrays)), y: place(1 + r.IntN(2))}
		if r.IntN(6) == 0 {
			s.guard = &linear{constant: -r.IntN(8)}
			s.guard.coefs[r.IntN(depth)] = 1
		}
		n.body = append(n.body, s)
	}
	n.aliased = r.IntN(4) == 0
	return n
}

// source returns a kernel, each of whose statements is on a line of its own.
func (n loopNest) source(name string, directive string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "void %s(double (*p)[%d], int one) {\n%s\n", name, columns, directive)
	for level, step := range n.step {
		index := "ijk"[level]
		fmt.Fprintf(&text, "for (int %c = %s; %c %s one * (%s); %c += %d) ", index, n.lo[level], index, map[bool]string{true: "<=", false: ">="}[step > 0], n.hi[level], index, step)
	}
	text.WriteString("{\n")
	for _, s := range n.body {
		if s.guard != nil {
			fmt.Fprintf(&text, "if (%s > 0) ", s.guard)
		}
		fmt.Fprintf(&text, "%s = %s * 0.5 + %s;\n", s.dst, s.x, s.y)
	}
	return text.String() + "}}\n"
}

// A verdict is what the oracle expects of a nest.
type verdict struct {
	outOfBounds map[int]bool // by statement
	races       bool
	sum         float64 // of the serial run
}

// oracle runs the nest in order, and looks at each access by itself.
func (n loopNest) oracle() verdict {
	v := verdict{outOfBounds: map[int]bool{}}
	var memory [arrays][rows * columns]float64
	for array := range memory {
		for i := range memory[array] {
			memory[array][i] = float64((i*7 + array*3) % 31)
		}
	}
	readers, writers := map[*float64][]int{}, map[*float64][]int{}
	var run func(level int, index [3]int)
	run = func(level int, index [3]int) {
		if level < len(n.step) {
			for index[level] = n.lo[level].at(index); (n.hi[level].at(index)-index[level])*n.step[level] >= 0; index[level] += n.step[level] {
				run(level+1, index)
			}
			return
		}
		for number, s := range n.body {
			locate := func(e element, log map[*float64][]int) *float64 {
				row, column := e.row.at(index), e.column.at(index)
				if row < 0 || row >= rows || column < 0 || column >= columns {
					v.outOfBounds[number] = true
					return new(float64)
				}
				if n.aliased && e.array == 2 {
					e.array = 0
				}
				cell := &memory[e.array][row*columns+column]
				log[cell] = append(log[cell], index[0])
				return cell
			}
			if s.guard == nil || s.guard.at(index) > 0 {
				value := float64(*locate(s.x, readers)*0.5) + *locate(s.y, readers)
				*locate(s.dst, writers) = value
			}
		}
	}
	run(0, [3]int{})
	for cell, wrote := range writers {
		v.races = v.races || slices.ContainsFunc(slices.Concat(wrote, readers[cell]), func(iteration int) bool { return iteration != wrote[0] })
	}
	for array := range memory {
		for i, value := range memory[array] {
			v.sum += float64(value * float64(i%5+array+1))
		}
	}
	return v
}

const prelude = `#include <stdio.h>
double a[12][24], b[12][24], c[12][24];
double (*all[])[24] = {a, b, c};
void reset(void) { for (int m = 0; m < 3; m++) for (int i = 0; i < 288; i++) all[m][i/24][i%24] = (i*7 + m*3) % 31; }
void show(void) { double s = 0; for (int m = 0; m < 3; m++) for (int i = 0; i < 288; i++) s += all[m][i/24][i%24] * (i%5 + m + 1); printf("%.17g\n", s); }
`

// run builds and runs one C file.
func run(t *testing.T, text string, config sim.Config) (stdout string, findings []*diag.Finding) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "test.c")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	var diags diag.List
	built, err := build.Build([]string{path}, &build.Options{}, &diags)
	if built == nil {
		t.Fatalf("the program does not build: %v, %+v", err, diags.Findings[:min(1, len(diags.Findings))])
	}
	var output bytes.Buffer
	config.Stdout = &output
	result, err := sim.Run(context.Background(), built.Program, config)
	if err != nil {
		t.Fatal(err)
	}
	return output.String(), result.Findings.Sorted()
}

func TestHoistedChecksAgreeWithOracle(t *testing.T) {
	const batch = 100
	seen := map[string]int{}
	for seed := range uint64(*batches) {
		r := rand.New(rand.NewPCG(seed, 1))
		spread := seed%4 != 3 // the rest run on the MPE, in order
		directive := map[bool]string{true: "#pragma acc parallel loop"}[spread]
		text, calls := prelude, ""
		var nests []loopNest
		var firstLines []int
		for i := range batch {
			n := randomNest(r)
			nests, firstLines = append(nests, n), append(firstLines, strings.Count(text, "\n")+4)
			text += n.source(fmt.Sprint("kernel", i), directive)
			calls += fmt.Sprintf("reset(); kernel%d(%s, 1); show();\n", i, map[bool]string{true: "a", false: "c"}[n.aliased])
		}
		text += "int main(void) {\n" + calls + "}\n"
		stdout, findings := run(t, text, sim.Config{Order: []sim.Order{sim.InOrder, sim.OutOfOrder, sim.Fastest}[seed%3]})
		sums := strings.Fields(stdout)
		if len(sums) != batch {
			t.Fatalf("seed %d: the run ended after %d nests", seed, len(sums))
		}
		for i, n := range nests {
			want, got := n.oracle(), verdict{outOfBounds: map[int]bool{}}
			for _, f := range findings {
				if number := int(f.Pos.Line) - firstLines[i]; number >= 0 && number < len(n.body) {
					if f.Code == diag.OutOfBounds {
						got.outOfBounds[number] = true
					}
					got.races = got.races || f.Code == diag.Race
				}
			}
			fmt.Sscan(sums[i], &got.sum)
			want.races = want.races && spread
			// An access that spills into the next row may or may not race, and changes the result.
			inBounds := len(want.outOfBounds) == 0
			if !maps.Equal(got.outOfBounds, want.outOfBounds) || inBounds && (got.races != want.races || !want.races && got.sum != want.sum) {
				t.Errorf("seed %d, aliased %v: got %+v, want %+v, for\n%s", seed, n.aliased, got, want, n.source("kernel", directive))
			}
			seen[fmt.Sprintf("in bounds %v, races %v", inBounds, want.races)]++
		}
	}
	for kind, count := range seen {
		if len(seen) < 4 || count < 10 {
			t.Errorf("only %d nests are %s, of %d kinds", count, kind, len(seen))
		}
	}
}
