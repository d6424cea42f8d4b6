// Package reach finds all the main memory that a region can touch, in a form that
// the runtime can test for races when the region starts.
//
// Trace runs the region symbolically, once, following its calls. A pointer becomes
// an Area and an offset; an integer, a polynomial over loop counters and values
// that are fixed on entry. Each access leaves a footprint: a box of strided
// ranges that holds every byte it can touch. Conditions are ignored, and what is
// not understood is widened, so a footprint may be too large but never too small.
//
// Package depend asks whether a loop is independent for all inputs, and assumes
// that subscripts are in bounds and that arguments do not overlap. This package
// assumes neither: it relies only on the bounds that the run checks, and leaves
// sizes and addresses to the runtime, which knows them.
package reach

import (
	"swsim/internal/acc/abi"
	"swsim/internal/analysis/poly"
	"swsim/internal/ir"
)

// A Region is the code to trace, and the treatment of its variables.
type Region struct {
	Body  []ir.Stmt
	Host  *ir.Func // that holds it
	Funcs map[string]*ir.Func
	// Nests holds the nests that are spread, by their outermost loop.
	Nests map[*ir.For][]*ir.For
	// IsDealt reports whether a CPE may run only some of a loop's iterations.
	IsDealt    func(*ir.For) bool
	Privates   []Private
	IsReadOnly func(*ir.Var) bool
	// IsPassed reports whether the host makes a read on the kernel's behalf.
	IsPassed func(*ir.Ref) bool
	// OnEntry returns what the host can compute for e before the launch, if that is
	// its value throughout the region; or else nil.
	OnEntry func(e ir.Expr) ir.Expr
}

// A Private is a variable that each CPE has its own of.
type Private struct {
	Var     *ir.Var
	Start   ir.Expr // the host's value that a scalar starts with, or nil
	Buffer  bool    // it is a pointer to private storage
	Reduced bool    // the runtime changes it
	// Original is the host's storage, if the kernel copies from it; or else nil.
	Original ir.Expr
	Returned bool // it is copied back too
}

// A Reach is the result of Trace.
type Reach struct {
	Areas                       []*Area
	UnknownReads, UnknownWrites bool

	algebra
}

// An Area is what the region reaches from one pointer that the host knows, or
// from the pointers that are stored in another Area.
type Area struct {
	Base ir.Expr // the pointer that the host knows, or nil
	// Uses are all the accesses, unless Roams is set. They are the region's own, and
	// start at Base; if Array is set, they all name it.
	Uses    []Use
	Array   *ir.Var
	Roams   bool
	Written bool

	// The rest are for the caller to fill in.
	Offset, Size ir.Expr // of the bytes that confine it, or 0 and -1
	Copied       bool
	Verdict      abi.Verdict

	number     int
	holder     *Area
	manyRows   bool
	readOnly   bool // it is a variable whose value the kernel captures, or a constant
	footprints []*footprint
}

// A Use is a place in a statement.
type Use struct {
	Stmt ir.Stmt
	Ref  *ir.Ref
}

// Trace returns the reach of a region.
func Trace(r *Region) *Reach {
	w := trace(r, nil)
	if len(w.toHalve) > 0 && len(w.toHalve) <= maxHalved {
		w = trace(r, w.toHalve)
	}
	return w.Reach
}

// maxHalved limits the loops that are walked twice, since they may be nested.
const maxHalved = 6

func trace(r *Region, halved map[*ir.For]bool) *walker {
	w := newWalker(r, halved)
	for _, p := range r.Privates {
		w.declare(p)
	}
	w.run(r.Body)
	for _, a := range w.Areas {
		if a.readOnly && a.Written {
			w.lose()
		}
	}
	return w
}

// lose gives up: the region may touch anything.
func (r *Reach) lose() { r.UnknownReads, r.UnknownWrites = true, true }

// Record returns the description for the runtime, and the arguments of Inspect that it numbers.
func (r *Reach) Record() (abi.Reach, []ir.Expr) {
	e := &encoder{algebra: &r.algebra, numbers: map[poly.Atom]int{}}
	e.UnknownReads, e.UnknownWrites = r.UnknownReads, r.UnknownWrites
	if r.UnknownWrites {
		return e.Reach, nil
	}
	for _, a := range r.Areas {
		area := abi.Area{Stored: a.holder != nil, From: len(e.args), Written: a.Written, Copied: a.Copied, Verdict: a.Verdict}
		if area.Stored {
			area.From = a.holder.number
		} else {
			e.args = append(e.args, a.Base, a.Offset, a.Size)
		}
		for _, f := range a.footprints {
			area.Footprints = append(area.Footprints, *e.footprint(f))
		}
		e.Areas = append(e.Areas, area)
	}
	if len(e.args) > maxArguments {
		return abi.Reach{UnknownReads: true, UnknownWrites: true}, nil
	}
	return e.Reach, e.args
}

// maxArguments keeps Inspect within what one call can pass.
const maxArguments = 1900

// An encoder numbers the values that footprints use.
type encoder struct {
	*algebra
	abi.Reach
	args    []ir.Expr
	numbers map[poly.Atom]int
}

func (e *encoder) footprint(f *footprint) *abi.Footprint {
	if f == nil {
		return nil
	}
	return &abi.Footprint{Write: f.write, Anywhere: f.anywhere, Loop: f.loop, Start: e.formula(f.start), Size: e.formula(f.size),
		Axes: e.sweeps(f.axes), Sweeps: e.sweeps(f.sweeps), Slot: e.footprint(f.slot)}
}

func (e *encoder) sweeps(list []sweep) (encoded []abi.Sweep) {
	for _, s := range list {
		encoded = append(encoded, abi.Sweep{Step: e.formula(s.step), Count: e.formula(s.count)})
	}
	return encoded
}

func (e *encoder) formula(p poly.Poly) (f abi.Formula) {
	for _, t := range p {
		term := abi.Term{N: t.Coef}
		for _, x := range t.Atoms() {
			term.Of = append(term.Of, e.value(x))
		}
		f = append(f, term)
	}
	return f
}

func (e *encoder) value(x poly.Atom) int {
	if n, known := e.numbers[x]; known {
		return n
	}
	s := e.symbol(x)
	v := s.operation
	if v.Op == abi.Argument {
		v.From, e.args = len(e.args), append(e.args, s.argument)
	}
	for _, p := range s.operands {
		v.Of = append(v.Of, e.formula(p))
	}
	e.numbers[x], e.Values = len(e.Values), append(e.Values, v)
	return e.numbers[x]
}
