package instrument

import (
	"swsim/cpe"
	"swsim/internal/compile/lir"
	"swsim/internal/ir"
)

// Time is charged by the loop. Operations take a cycle, but for those below, and
// loads and stores in main memory on a CPE, which has no cache.
const (
	divideCycles = 30
	mathCycles   = 100
	// loopCycles is the least time of one turn of a loop that is not counted.
	loopCycles = 8
)

// A timer prices the statements of one function.
type timer struct {
	*function
	// The innermost loop and the outermost one without calls, which may become one
	// nest. Each is nil if there is none, or it has calls.
	inner, nest *loopFacts
	// prelude goes before the nest, and tests the pointers that it starts from.
	prelude []ir.Stmt
}

// loopFacts holds the last value that a loop gives each variable, or nil if that
// is no expression.
type loopFacts struct{ assigned map[*ir.Var]ir.Expr }

func factsOf(loop ir.Stmt) *loopFacts {
	body := []ir.Stmt{loop}
	if ir.Contains[*ir.Call](body) {
		return nil
	}
	facts := &loopFacts{map[*ir.Var]ir.Expr{}}
	ir.BodyRefs(body, func(s ir.Stmt, r *ir.Ref, use ir.Use) {
		if use != ir.Write || r.Var == nil {
			return
		}
		facts.assigned[r.Var] = nil
		if r.Scalar == ir.Ptr {
			if assign, ok := s.(*ir.Assign); ok {
				facts.assigned[r.Var] = assign.Value
			}
		}
	})
	return facts
}

func (l *loopFacts) changes(v *ir.Var) bool {
	_, assigned := l.assigned[v]
	return assigned
}

// enter prices the body of a loop with the facts of that loop.
func (t *timer) enter(loop ir.Stmt, price func()) {
	inner := t.inner
	if t.Side == ir.CPE {
		t.inner = factsOf(loop)
	}
	price()
	t.inner = inner
}

// isHeld reports whether a compiler would keep r in a register through the loop.
func (t *timer) isHeld(r *ir.Ref) bool {
	held := t.inner != nil && !r.Volatile && !r.Atomic
	ir.ExprRefs(&ir.Addr{Ref: r}, func(part *ir.Ref, use ir.Use) {
		held = held && (use == ir.Address || !t.inner.changes(part.Var))
	})
	return held
}

// laterLanes finds the statements of a list that only repeat a vector operation
// for another lane, and so take no time.
func laterLanes(body []ir.Stmt) map[ir.Stmt]bool {
	var lanes map[ir.Stmt]bool
	var access *ir.Ref // lane 0 of the latest vector in memory
	for _, s := range body {
		if _, ok := s.(*ir.Assign); !ok {
			continue
		}
		ir.StmtRefs(s, func(r *ir.Ref, _ ir.Use) {
			if r.Align > 0 || r.Packed && (access == nil || access.Pos != r.Pos) {
				access = r
			}
			if r.Var != nil && r.Var.Type.Kind == ir.Vector && r.Offset > 0 ||
				access != nil && r.Pos == access.Pos && r.Var == access.Var && r.Text == access.Text && r.Offset > access.Offset {
				if lanes == nil {
					lanes = map[ir.Stmt]bool{}
				}
				lanes[s] = true
			}
		})
	}
	return lanes
}

// price returns the cycles of s without its blocks, and calls access with each
// use of memory that would be slow if that were main memory.
func (t *timer) price(s ir.Stmt, access func(*ir.Ref)) (cycles int64) {
	switch s.(type) {
	case *ir.Touch, *ir.Iteration: // which only the checks need
		return 0
	}
	for _, e := range ir.Operands(s) {
		ir.Inspect(e, func(e ir.Expr) bool {
			switch e := e.(type) {
			case *ir.Math:
				cycles += mathCycles
			case *ir.Binary:
				cycles++
				if e.Op == ir.Div && e.Type().IsFloat() {
					cycles += divideCycles
				}
			case *ir.Unary:
				cycles++
				if e.Op == ir.Sqrt {
					cycles += divideCycles
				}
			}
			return true
		})
	}
	ir.StmtRefs(s, func(r *ir.Ref, use ir.Use) {
		if use == ir.Address || t.InRegister(r) {
			return
		}
		cycles++
		if t.Side == ir.CPE && !r.Staged && !r.Clause.IsValid() && !t.isHeld(r) {
			access(r)
		}
	})
	return cycles
}

// Cycles returns the time of s without its blocks, where no access is slow.
func Cycles(s ir.Stmt) int64 {
	t := &timer{function: &function{&lir.Func{Func: new(ir.Func)}}}
	return t.price(s, nil)
}

// A cost is the time of one pass through some statements, taking every branch
// half of the time.
type cost struct {
	cycles  int64
	through []surcharge
}

// A surcharge is the cycles that are due if a pointer leads to main memory.
type surcharge struct {
	pointer *ir.Var
	cycles  int64
}

func (b *cost) addSurcharge(pointer *ir.Var, cycles int64) {
	for i := range b.through {
		if b.through[i].pointer == pointer {
			b.through[i].cycles += cycles
			return
		}
	}
	b.through = append(b.through, surcharge{pointer, cycles})
}

// charge returns body with the time of each For set, and adds its own to b, with
// branches nested to a depth.
func (t *timer) charge(body []ir.Stmt, b *cost, depth int) (result []ir.Stmt) {
	lanes := laterLanes(body)
	for _, s := range body {
		if !lanes[s] {
			cycles := t.price(s, func(r *ir.Ref) {
				if root := t.rootOfRef(r, 0); root.inMain {
					b.cycles += cpe.GlobalCycles >> depth
				} else if root.pointer != nil {
					b.addSurcharge(root.pointer, cpe.GlobalCycles>>depth)
				}
			})
			b.cycles += (cycles + 1<<depth - 1) >> depth
		}
		switch s := s.(type) {
		case *ir.If:
			s.Then, s.Else = t.charge(s.Then, b, min(depth+1, 16)), t.charge(s.Else, b, min(depth+1, 16))
		case *ir.For, *ir.Loop:
			result = append(result, t.chargeLoop(s)...)
		}
		result = append(result, s)
	}
	return result
}

// chargeLoop prices a loop, and returns what must run before it. That is outside
// any nest, so both versions of a nest take the same time.
func (t *timer) chargeLoop(loop ir.Stmt) (prelude []ir.Stmt) {
	t.enter(loop, func() {
		startsNest := t.nest == nil
		if startsNest {
			t.nest = t.inner
		}
		var b cost
		block := ir.Blocks(loop)[0]
		*block = t.charge(*block, &b, 0)
		if s, ok := loop.(*ir.For); ok {
			s.Cycles = b.cycles + 1
			t.sumSurcharges(s, b.through)
		}
		if startsNest {
			prelude, t.prelude, t.nest = t.prelude, nil, nil
		}
	})
	return prelude
}

// sumSurcharges adds to the prelude what works out the surcharges that are due in a loop.
func (t *timer) sumSurcharges(loop *ir.For, surcharges []surcharge) {
	if len(surcharges) == 0 {
		return
	}
	s, sum := t.Surcharges[lir.KeyOf(loop)], ir.Expr(ir.Int64(0))
	if s.Due == nil {
		s.Due = t.NewTemp(ir.I64)
	}
	for _, surcharge := range surcharges {
		segment := ir.Bin(ir.And, &ir.Bitcast{To: ir.I64, X: ir.Get(surcharge.pointer)}, ir.Int64(cpe.SegmentBits))
		sum = ir.Bin(ir.Add, sum, ir.Bin(ir.Mul, ir.Conv(ir.I64, ir.Bin(ir.Ne, segment, ir.Int64(0))), ir.Int64(surcharge.cycles)))
		s.Most += surcharge.cycles
	}
	t.Surcharges[lir.KeyOf(loop)], t.prelude = s, append(t.prelude, ir.Set(loop.Pos, s.Due, sum))
}

// maxRootDepth bounds the search for where a pointer comes from.
const maxRootDepth = 8

// A root says which memory an access is to, or names the register that will tell.
// The zero root is not known.
type root struct {
	inMain, inLDM bool
	pointer       *ir.Var
}

func (t *timer) rootOfRef(r *ir.Ref, depth int) root {
	if base := r.Base(); base != nil {
		return t.rootOf(base, depth+1)
	}
	inMain := r.Var.Storage == ir.Static && r.Var.Global.Space != ir.LDM
	return root{inMain: inMain, inLDM: !inMain}
}

// rootOf is rootOfRef for a pointer. One that a nest loads from memory cannot be
// tested beforehand, and is taken to lead to the memory that it lies in.
func (t *timer) rootOf(e ir.Expr, depth int) root {
	if depth > maxRootDepth {
		return root{}
	}
	switch e := e.(type) {
	case *ir.Binary:
		return t.rootOf(e.X, depth)
	case *ir.Addr:
		return t.rootOfRef(e.Ref, depth)
	case *ir.Load:
		v := ir.VarOf(e)
		if !t.InRegister(e.Ref) {
			return t.rootOfRef(e.Ref, depth)
		}
		if v == nil || e.Type() != ir.Ptr {
			return root{}
		}
		if t.nest != nil && t.nest.assigned[v] != nil {
			if from := t.rootOf(t.nest.assigned[v], depth+1); from != (root{}) {
				return from
			}
		}
		return root{pointer: v} // one that only advances stays in its memory
	}
	return root{}
}

// priceLoops sets the time of each For, and returns that of the rest of the function.
func (f *function) priceLoops() int64 {
	var b cost
	f.Body = (&timer{function: f}).charge(f.Body, &b, 0)
	return b.cycles
}

// turnCycles returns the time of one turn of a loop that is not counted.
func turnCycles(loop *ir.Loop) int64 { return loopCycles + int64(len(loop.Body)) }

// chargeTime makes every loop advance virtual time. That is also what lets the
// host interrupt generated code, which Go cannot do.
func (f *function) chargeTime(body []ir.Stmt) []ir.Stmt {
	passed := map[*ir.Label]bool{}
	turn := func(at ir.At, cycles int64) ir.Stmt {
		if f.IsProfiled() {
			return &lir.Tally{At: at, Cycles: 1}
		}
		return &lir.Charge{At: at, Cycles: ir.Int64(cycles)}
	}
	return ir.Rewrite(body, func(s ir.Stmt) []ir.Stmt {
		at := ir.At{Pos: s.Position()}
		switch s := s.(type) {
		case *ir.Label:
			passed[s] = true
		case *ir.For:
			if s.Cycles > 0 {
				s.Body = append([]ir.Stmt{&lir.Charge{At: at, Cycles: f.TurnCycles(s)}}, s.Body...)
			}
		case *ir.Loop:
			if !f.IsProfiled() {
				s.Body = append([]ir.Stmt{turn(at, turnCycles(s))}, s.Body...)
			}
			if what, polls := f.Spins[s]; polls {
				turns := f.IdleTurns[s]
				if turns == nil {
					turns = f.NewTemp(ir.I64)
				}
				s.Body = append(s.Body, &lir.Spin{At: at, Turns: turns, What: what})
				return []ir.Stmt{ir.Set(s.Pos, turns, ir.Int64(0)), s}
			}
		}
		for _, label := range ir.Targets(s) {
			if passed[label] {
				return []ir.Stmt{turn(at, loopCycles), s}
			}
		}
		return []ir.Stmt{s}
	})
}
