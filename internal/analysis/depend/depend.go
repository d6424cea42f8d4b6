// Package depend decides, for every size at once, whether the iterations of a
// loop are independent and whether its subscripts stay in bounds.
//
// Analyze runs a function symbolically, once, following its calls. Each integer
// becomes a polynomial over Symbols: inputs, loop counters and unknowns. Memory
// is a tree of Nodes, one for each variable and component. Each access is kept
// with its subscripts and with the facts that hold where it runs.
//
// A question is a set of inequalities that describes a fault. Fourier-Motzkin
// elimination either shows that it has no solution, which is a proof, or leaves
// a Hazard: the inputs for which the fault may happen. Whatever is not understood
// is left out of the inequalities, so a Hazard may be too wide but a proof is
// never wrong. It assumes what compilers do: integers do not overflow, Fortran
// arguments do not overlap, and, for independence, subscripts are in bounds.
package depend

import (
	"slices"

	"swsim/internal/analysis/effects"
	"swsim/internal/analysis/poly"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

// Options say what surrounds a function.
type Options struct {
	// Effects knows the code that it calls, and what reads the values that its loops leave.
	Effects *effects.Analysis
	// Distinct says that the pointers among the inputs lead to separate objects.
	// Loops still report where they rely on that, as an Alias.
	Distinct bool
}

// An Analysis is what is known about one function.
type Analysis struct {
	// Roots are the arguments and static variables that the function uses.
	Roots []*Node
	// Inputs are the integers that come from outside, in order of first use.
	Inputs []*Symbol
	// Loops are the counted loops of the function and its callees, outer ones first.
	Loops []*Loop
	// Accesses are in source order, with those of a callee at its call.
	Accesses     []*Access
	Conformances []Conformance

	function  *ir.Func
	around    *effects.Analysis
	language  ir.Language
	symbols   []*Symbol
	nodes     int
	loops     map[*ir.For]*Loop
	reached   map[ir.Stmt][]poly.Poly
	skipped   map[ir.Stmt][]poly.Poly // where the condition of an If fails
	spans     map[*ir.Directive]span
	shapes    map[source.Pos][]poly.Poly
	events    []event
	hasCycles bool    // the function has loops that are not counted
	tangled   ir.Stmt // a jump that the analysis cannot follow
	bounds    map[boundsKey][]*Hazard
}

// A span is the part of Accesses and events that a statement accounts for.
type span struct{ firstAccess, endAccess, firstEvent, endEvent int }

// An event is a statement that does more than its accesses show.
type event struct {
	stmt, origin ir.Stmt
	what         string
	kind         ObstacleKind
}

// An Access is one read or write of memory or of a variable.
type Access struct {
	Ref    *ir.Ref
	Stmt   ir.Stmt
	Node   *Node
	Write  bool
	Atomic bool
	// MayLackMemory says that the function may have freed what it uses, or left the pointer null.
	MayLackMemory bool
	// Origin is the function's own statement that makes the access, or calls what does.
	Origin ir.Stmt
	// Callee is the procedure that makes it under a name of its own for a static variable, or nil.
	Callee *ir.Func

	bytes     bytes
	partial   bool // it is not all of an element of Node
	subs      []subscript
	blurred   bool // subs do not say which element it is
	limits    []limit
	facts     []poly.Poly
	loop      *Loop // the innermost around it
	assigned  int   // the deepest loop whose current iteration has certainly set the scalar
	reduction string
	foreign   bool // it is a callee's, to an array that was passed
	cachedKey string
}

// Loop returns what is known of one of the function's own loops, or nil if it
// can never run.
func (a *Analysis) Loop(f *ir.For) *Loop { return a.loops[f] }

// AccessesIn returns the accesses under one of the function's own directives.
func (a *Analysis) AccessesIn(d *ir.Directive) []*Access {
	s := a.spans[d]
	return a.Accesses[s.firstAccess:s.endAccess]
}

// Reaching returns conditions on the inputs that must hold for one of the
// function's own statements to run: one System for each way to get there.
func (a *Analysis) Reaching(s ir.Stmt) []System { return a.ways(a.reached, s) }

// Skipping is like Reaching, for an If whose condition fails.
func (a *Analysis) Skipping(s ir.Stmt) []System { return a.ways(a.skipped, s) }

func (a *Analysis) ways(table map[ir.Stmt][]poly.Poly, s ir.Stmt) (ways []System) {
	facts, reached := table[s]
	if !reached {
		return nil
	}
	for _, h := range a.hazards(nil, facts) {
		ways = append(ways, h.When)
	}
	return ways
}

// Running returns conditions on the inputs under which the loop may run with at
// least the given Reach: one System for each way to get there.
func (l *Loop) Running(reach int64) (ways []System) {
	enough := l.Distance.Sub(poly.Const(reach))
	for _, h := range l.analysis.hazards(nil, append(slices.Clip(l.facts), enough)) {
		ways = append(ways, h.When)
	}
	return ways
}

// Shape returns how many subscripts the section of a clause's item has in each
// dimension, in terms of the inputs. It is nil where that is not known.
func (a *Analysis) Shape(item ir.Item) []poly.Poly { return a.shapes[item.Pos] }

// OfInputs reports whether p has no other symbols than inputs.
func (a *Analysis) OfInputs(p poly.Poly) bool {
	return !a.has(p, func(s *Symbol) bool { return !s.IsInput() })
}

// IsComplete reports whether the analysis has followed all of the function's jumps.
func (a *Analysis) IsComplete() bool { return a.tangled == nil }
