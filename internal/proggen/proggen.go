// Package proggen makes random C and Fortran programs, whose output under swsim
// must equal that from gcc and gfortran.
//
// A seed gives one program: a few routines that compute on variables of every
// kind and then print one line "SEED NAME HASH" for each variable. Many programs
// share a file, so that the compilers start less often.
//
// No program has undefined behaviour. Each value carries a bound on its
// magnitude, which rules out overflow, and each loop index a range, which keeps
// subscripts inside their arrays. Floating arithmetic is fully parenthesised and
// uses only operations that IEEE 754 rounds exactly.
package proggen

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A kind is an arithmetic type.
type kind struct {
	name     string
	tag      string // part of the names of its fill and show routines
	bits     int
	unsigned bool
	real     bool
	limit    float64 // no variable of the kind holds more
}

// A value is an expression whose magnitude is at most bound.
type value struct {
	text  string
	kind  *kind
	bound float64
}

// A span is the integers from low to high.
type span struct{ low, high int }

func (s span) count() int { return s.high - s.low + 1 }

// A variable is written as its name, its subscripts and then its component.
type variable struct {
	name      string
	kind      *kind
	dims      []span
	component string
}

func (v variable) size() int {
	size := 1
	for _, d := range v.dims {
		size *= d.count()
	}
	return size
}

// An index is an integer that statements read but never assign.
type index struct {
	name string
	span
}

// A language supplies what differs between C and Fortran.
type language interface {
	condition(depth int) string
	// wrapped returns an irregular integer expression within s.
	wrapped(s span) string
	// assignment writes a statement that assigns to a scalar or an element.
	assignment()
	// special writes a statement that only this language has.
	special(depth int)
}

// A generator writes one program.
type generator struct {
	*rand.Rand
	language
	syntax *syntax
	seed   int
	out    *strings.Builder
	indent int
	labels int

	variables []variable
	indices   []index
	loops     int   // that enclose the next statement
	exitable  bool  // whether one of them is a loop statement
	ahead     []int // labels that a goto may jump forward to
}

func newGenerator(seed int, syntax *syntax, out *strings.Builder) *generator {
	return &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), syntax: syntax, seed: seed, out: out}
}

func (g *generator) line(format string, args ...any) {
	fmt.Fprintf(g.out, "%*s%s\n", 2*g.indent, "", fmt.Sprintf(format, args...))
}

func (g *generator) between(low, high int) int { return low + g.IntN(high-low+1) }
func (g *generator) oneIn(n int) bool          { return g.IntN(n) == 0 }

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// pickVariable returns a variable that satisfies wanted, if there is one.
func (g *generator) pickVariable(wanted func(variable) bool) (variable, bool) {
	for _, i := range g.Perm(len(g.variables)) {
		if wanted(g.variables[i]) {
			return g.variables[i], true
		}
	}
	return variable{}, false
}

// affine returns a constant or a linear function of an index that stays within s.
// It favours the innermost index, and reaching the very ends of s.
func (g *generator) affine(s span) string {
	for i := len(g.indices) - 1; i >= 0; i-- {
		x, scale := g.indices[i], pick(g, 1, 1, 1, 1, -1, 2)
		least, most := s.low-min(scale*x.low, scale*x.high), s.high-max(scale*x.low, scale*x.high)
		if least > most || g.oneIn(4) {
			continue
		}
		term := map[int]string{1: "", -1: "-", 2: "2*"}[scale] + x.name
		if offset := pick(g, least, most, g.between(least, most)); offset != 0 {
			return fmt.Sprintf("%s%+d", term, offset)
		}
		return term
	}
	return fmt.Sprint(g.between(s.low, s.high))
}

func (g *generator) subscript(s span) string {
	if g.oneIn(12) {
		return g.wrapped(s)
	}
	return g.affine(s)
}

// element returns one element of v, or v itself if it is a scalar.
func (g *generator) element(v variable) value {
	subscripts := make([]string, len(v.dims))
	for i, d := range v.dims {
		subscripts[i] = g.subscript(d)
	}
	return value{g.syntax.designator(v, subscripts), v.kind, v.kind.limit}
}

// shape returns the dimensions of a new array.
func (g *generator) shape(lower func() int) []span {
	rank := pick(g, 1, 1, 1, 2, 2, 3)
	dims := make([]span, rank)
	for i := range dims {
		low := lower()
		dims[i] = span{low, low + g.between(12/rank, 30/rank)}
	}
	return dims
}

// fraction returns the digits of a real constant below 10.
func (g *generator) fraction() string { return fmt.Sprintf("%.2f", float64(g.between(1, 999))/100) }
