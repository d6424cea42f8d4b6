// Package instrument prepares a function for code generation. It decides what
// lives in registers, structures its jumps, counts virtual time, finds the loops
// that poll, and hoists checks out of loop nests.
//
// Every Ref that is not to a register, and is not Linear, is checked by the code
// generator each time that it is used. Hoisting gives a nest two versions: a
// guard checks its affine accesses as strided ranges, and if all is well a fast
// version makes them through Linear pointers. Otherwise the original runs, and
// finds the culprit. So no finding ever comes from a hoisted check.
//
// An innermost fast loop is traced into terms (trace.go), which are packed into the
// lanes of a Vector (pack.go) that runs as many of its iterations as it can.
package instrument

import (
	"swsim/internal/exe"
	"swsim/internal/ir"
	"swsim/internal/source"
)

// Options say how functions are prepared.
type Options struct {
	// NoHoist leaves a check on every access.
	NoHoist bool
	// Thrifty makes less code for the kind of core that a function is for: no guesses, and one
	// narrower Vector for a loop.
	Thrifty bool
	// Lean makes still less for the MPE: no vectors, and two versions only of nested loops.
	Lean bool
	// NoInline keeps every call, and every short loop.
	NoInline bool
	// Subnormals tests each operand of the MPE's arithmetic, so its loops get no vectors.
	Subnormals bool
	// Debug adds stop points. It needs NoInline.
	Debug bool
	// Profile counts the time of CPE code by the line.
	Profile bool
}

// A Func is a function that is ready for code generation.
type Func struct {
	*ir.Func // a copy, which may hold the statements below
	// InMemory holds the Auto variables that need an address.
	InMemory map[*ir.Var]bool
	// Polls holds the loads that wait for another core's store.
	Polls map[*ir.Ref]bool
	// Awaited holds, for some of those, an I64 below which the load is only made again.
	Awaited map[*ir.Ref]ir.Expr
	// Inlined holds the function that a statement comes from, if that is another.
	Inlined map[source.Pos]*ir.Func
	// Fallbacks holds the slow versions that seldom run unless there is a fault.
	Fallbacks map[*ir.For]bool
	// Direct holds the accesses of a profile build that are slow in main memory.
	Direct map[*ir.Ref]bool
	// Guarded holds the registers whose values a guard has found not to be unset.
	Guarded map[*ir.Var]bool
	// Cycles is the virtual time of one call, without its loops.
	Cycles int64
	// Debugging is nil unless this is a debug build.
	Debugging *Debugging

	options   Options
	stalls    map[loopKey]stalls
	mentions  map[*ir.Var]int     // before hoisting
	passed    map[*ir.Var]bool    // the parameters of inlined functions
	inTransit map[*ir.Var]bool    // the integers of split structures, on their way to a copy
	spins     map[*ir.Loop]string // the polling loops, with what each reads
}

// Prepare returns the prepared copy of f. callee finds the program's own
// functions, and returns nil for those of the runtime.
func Prepare(f *ir.Func, callee func(name string) *ir.Func, options Options) *Func {
	if options.Debug && isQuick(f) {
		options.Debug, options.NoInline = false, false
	}
	p := &Func{Func: f.Clone(), passed: map[*ir.Var]bool{}, inTransit: map[*ir.Var]bool{}, Polls: map[*ir.Ref]bool{}, Awaited: map[*ir.Ref]ir.Expr{}, Inlined: map[source.Pos]*ir.Func{},
		Fallbacks: map[*ir.For]bool{}, Guarded: map[*ir.Var]bool{}, options: options, spins: map[*ir.Loop]string{}}
	if !options.NoInline {
		p.Body = (&inliner{p, callee, maxInlinedTotal, map[*ir.Func]bool{}}).inline(p.Body, false, 0)
	}
	if p.placeVariables(); !options.Debug {
		p.Body = p.countWhiles(p.Body)
	}
	p.structure()
	if !options.NoInline && !options.Lean {
		p.Body = p.unroll(p.Body, 0)
		if p.split(p.Vars) {
			p.placeVariables()
		}
	}
	if !p.IsProfiled() {
		p.Cycles = p.priceLoops() // before hoisting, so that both versions take the same time
	}
	p.findPolling(func(name string) bool { return name != "" && callee(name) == nil })
	if options.Debug {
		p.addPoints()
	}
	if p.IsProfiled() {
		p.Direct = map[*ir.Ref]bool{}
		p.Body = (&timer{Func: p}).addTallies(p.Body)
	} else if !options.NoHoist && !(options.Subnormals && f.Side == ir.MPE) {
		if !options.Debug { // the debugger may read any variable
			p.mentions = countMentions(p.Body)
		}
		p.Body = p.hoist(p.Body, attempt{mayGuess: !options.Thrifty && !options.Debug})
	}
	p.Body = p.chargeTime(p.Body)
	if !options.Debug {
		p.Body = p.chooseValues(p.Body)
	}
	return p
}

// IsThrifty reports whether little code matters more than speed.
func (f *Func) IsThrifty() bool { return f.options.Thrifty }

// InRegister reports whether r is (part of) a variable that needs no address.
func (f *Func) InRegister(r *ir.Ref) bool {
	return r.Var != nil && r.Var.Storage == ir.Auto && !f.InMemory[r.Var]
}

// placeVariables finds the Auto variables that cannot be split into registers.
func (f *Func) placeVariables() {
	f.InMemory = map[*ir.Var]bool{}
	parts := map[*ir.Var]map[int64]ir.Scalar{}
	ir.BodyRefs(f.Body, func(s ir.Stmt, r *ir.Ref, use ir.Use) {
		v := r.Var
		if _, isUnset := s.(*ir.Unset); v == nil || v.Storage != ir.Auto || isUnset && len(v.Dims) == 0 {
			return
		}
		size := r.Scalar.Size()
		if use == ir.Address || size == 0 || v.Volatile || len(v.Dims)+len(r.Index) > 0 || r.Offset < 0 || r.Offset+size > v.Type.Size {
			f.InMemory[v] = true
			return
		}
		if r.WholeScalar() != nil && parts[v] == nil {
			return
		}
		if parts[v] == nil {
			parts[v] = map[int64]ir.Scalar{}
			if whole := v.Type.Scalar(); whole != ir.Void {
				parts[v][0] = whole
			}
		}
		for offset, scalar := range parts[v] {
			if offset < r.Offset+size && r.Offset < offset+scalar.Size() && (offset != r.Offset || scalar != r.Scalar) {
				f.InMemory[v] = true
			}
		}
		parts[v][r.Offset] = r.Scalar
	})
}

// Linear is the Ptr of an access that has been checked already. Var is an I32
// that holds a place in linear memory, to which the Ref's Offset is added.
type Linear struct {
	Var   *ir.Var
	Ahead ir.Expr // more I32 bytes to add, or nil
}

// Type returns ir.Ptr.
func (*Linear) Type() ir.Scalar { return ir.Ptr }

// IsLinear reports whether r has been checked already.
func IsLinear(r *ir.Ref) bool {
	_, ok := r.Ptr.(*Linear)
	return ok
}

// Probe is the I32 place of Size bytes at Ptr, if they are valid and no check
// has any interest in them, or else 0.
type Probe struct {
	Ptr, Size ir.Expr
	Base      ir.Expr // what Ptr is computed from, or nil
	// Tolerates is nil, or an I32 with those of machine.StoreClears that a short range may have, and Claims or Reads.
	Tolerates ir.Expr
}

const (
	// Claims makes a Probe clear the flags that it tolerates, since its bytes are about to be stored to.
	Claims = 1 << 8
	// Reads makes it accept main memory whose read the core has listed already.
	Reads = 1 << 9
)

// Type returns ir.I32.
func (*Probe) Type() ir.Scalar { return ir.I32 }

// Holds is true if Cond is, and neither an unset value went into it nor is any of
// the registers in Inputs unset.
type Holds struct {
	Cond   ir.Expr
	Inputs []*ir.Ref
}

// Type returns ir.I32.
func (*Holds) Type() ir.Scalar { return ir.I32 }

// CheckRanges asks the machine about the accesses of a nest, and sets OK.
type CheckRanges struct {
	ir.At
	Ranges []Range
	OK     *ir.Var
}

// A Range is one strided set of accesses.
type Range struct {
	exe.Range       // without its Site, which stands for Ref
	Ref             *ir.Ref
	Write, Touch    bool
	Lowest          ir.Expr
	Strides, Counts []ir.Expr
	// Place holds the result of the Probe of its group. If that is 0 and the range is the
	// first of the group, it receives the place of Lowest.
	Place *ir.Var
}

// Charge advances virtual time, and lets other cores run if the turn is over.
type Charge struct {
	ir.At
	Cycles ir.Expr
}

// Spin ends a turn of a polling loop. Turns is an I64 that counts them.
type Spin struct {
	ir.At
	Turns *ir.Var
	What  string
}

// Alignment returns what the address of an access must be a multiple of.
func (f *Func) Alignment(r *ir.Ref) int64 {
	if f.Side == ir.MPE || r.Packed {
		return max(r.Align, 1)
	}
	return max(r.Align, r.Scalar.Size(), 1)
}
