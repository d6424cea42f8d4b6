package vectorize

import (
	"maps"
	"math"
	"slices"

	"swsim/internal/analysis/loops"
	"swsim/internal/compile/lir"
	"swsim/internal/ir"
)

// A trace is one iteration of an innermost fast loop, as terms: what it stores and
// what it hands to the next, in terms of what it finds. Branches become selections.
type trace struct {
	Loop
	layout layout
	failed bool

	moving    []*ir.Var           // the pointers and registers that advance evenly
	strides   map[*ir.Var]ir.Expr // of those
	changed   map[lir.Place]bool  // anywhere in the body
	starts    map[lir.Place]*term // what the iteration finds
	values    map[lir.Place]*term // what it has assigned so far, or nil if that depends on the path
	handedOn  map[lir.Place]*term // what the next iteration finds in the carried places
	guard     *term               // the mask of the iterations that reach the statement at hand, or nil
	terms     []*term
	constants map[ir.Const]*term

	assigned []*ir.Ref // each place once, but for sums
	stored   []*ir.Ref // those of them that move
	carried  []*ir.Ref // read first and then assigned, unless byIterations
	sums     []*sum    // the same, byIterations
	needed   []need
	inputs   []*ir.Ref
	uses     []use
	gathers  []*ir.Ref
	spare    int64
	cycles   ir.Expr // that it charges, or nil
}

// A sum is a place that the loop only accumulates in.
type sum struct {
	place *ir.Ref
	steps []sumStep
}

type sumStep struct {
	op      ir.Op
	operand *term
}

// isOrderless reports whether the order of the steps cannot change the result.
func (s *sum) isOrderless() bool {
	op := s.steps[0].op
	return (op == ir.Min || op == ir.Max || op != ir.Sub && !s.place.Scalar.IsFloat()) &&
		!slices.ContainsFunc(s.steps, func(step sumStep) bool { return step.op != op })
}

// A need is a term that must be computed even if nothing uses it, for its checks.
type need struct {
	*term
	tested bool
}

// trace returns the trace of a loop, which has failed if vectors cannot do all that it does.
func (loop Loop) trace(l layout) *trace {
	body := loop.Fast.Body
	t := &trace{Loop: loop, layout: l, strides: map[*ir.Var]ir.Expr{}, constants: map[ir.Const]*term{},
		changed: map[lir.Place]bool{}, starts: map[lir.Place]*term{}, values: map[lir.Place]*term{}, handedOn: map[lir.Place]*term{}}
	if l != oneLane {
		t.Recurrences = nil
	}
	t.failed = l == byStatements && len(body) < 2
	if t.failed {
		return t
	}
	t.findMoving()
	t.run(body)
	for _, r := range t.assigned {
		switch place := lir.PlaceOf(r); {
		case t.strides[place.Var] != nil && !lir.IsLinear(r):
			continue
		case t.strides[place.Var] != nil:
			t.stored = append(t.stored, r)
		case t.starts[place] != nil:
		case lir.IsLinear(r) || t.IsUsedOutside(r.Var):
			t.spare = 1
		default:
			continue
		}
		t.failed = t.failed || t.values[lir.PlaceOf(r)] == nil
	}
	for _, r := range t.carried {
		from, isStored := t.Recurrences[lir.PlaceOf(r)]
		if !isStored {
			from = lir.PlaceOf(r)
		}
		x := t.values[from]
		t.handedOn[lir.PlaceOf(r)] = x
		t.failed = t.failed || x == nil || x.Scalar != r.Scalar
	}
	for _, x := range t.terms {
		if x.mayFault && !x.isCovered {
			t.test(x, x.guard)
		}
	}
	return t
}

// findMoving finds what the body changes, and what advances evenly.
func (t *trace) findMoving() {
	advance := func(v *ir.Var, stride ir.Expr) { t.moving, t.strides[v] = append(t.moving, v), stride }
	for _, m := range t.Moves {
		if m.Unit != 0 {
			m.Stride = ir.Int32(m.Unit)
		}
		advance(m.Pointer, m.Stride)
	}
	body := t.Fast.Body
	index := t.Fast.Var
	writes := loops.Writes(body)
	if loops.Mentions(body)[index] > 0 {
		advance(index, ir.Conv(index.Type.Scalar(), t.Fast.Step))
	}
	ir.BodyRefs(body, func(_ ir.Stmt, r *ir.Ref, use ir.Use) {
		if use == ir.Write {
			t.changed[lir.PlaceOf(r)] = true
		}
	})
	for v, step := range loops.Inductions(body) {
		if writes[v] == 1 && t.InRegister(ir.VarRef(v, t.Fast.Pos)) && t.IsInvariant(step) && t.IsHarmless(step) {
			advance(v, step)
		}
	}
}

// later returns a plain expression as it is some iterations on.
func (t *trace) later(e ir.Expr, iterations int64) ir.Expr {
	if iterations == 0 {
		return e
	}
	cloner := ir.Cloner{MapExpr: func(e ir.Expr) ir.Expr {
		load, isLoad := e.(*ir.Load)
		if !isLoad || t.strides[lir.PlaceOf(load.Ref).Var] == nil {
			return nil
		}
		moved := *load.Ref
		distance := times(t.strides[lir.PlaceOf(&moved).Var], iterations)
		if bytes, isConst := ir.IntValue(distance); !lir.IsLinear(&moved) {
			return ir.Bin(ir.Add, e, distance)
		} else if isConst {
			moved.Offset += bytes
		} else {
			moved.Ptr = &lir.Linear{Var: lir.PlaceOf(&moved).Var, Ahead: distance}
		}
		return &ir.Load{Ref: &moved}
	}}
	return cloner.Expr(e)
}

func (t *trace) run(body []ir.Stmt) {
	for i := 0; i < len(body) && !t.failed; i++ {
		switch s := body[i].(type) {
		case *ir.Assign:
			t.assign(s.Dst, s.Value)
		case *ir.If:
			then, otherwise := s.Then, s.Else
			// An arm that ends by jumping ahead makes what it skips part of the other.
			if last := len(then) - 1; last >= 0 {
				if jump, ok := then[last].(*ir.Goto); ok {
					if end := slices.Index(body, ir.Stmt(jump.To)); end > i {
						then = then[:last]
						otherwise = slices.Concat(otherwise, body[i+1:end+1])
						i = end
					}
				}
			}
			t.branch(t.mask(s.Cond), then, otherwise)
		case *ir.Unset:
			r := ir.VarRef(s.Var, s.Pos)
			t.failed = r.Scalar == ir.Void || t.sumOf(r) != nil
			t.set(r, nil)
		case *ir.Iteration:
			t.failed = !t.IsHarmless(s.Number)
		case *lir.Charge:
			t.failed = t.cycles != nil || t.guard != nil
			t.cycles = s.Cycles
		case *ir.Label:
		default:
			t.failed = true
		}
	}
}

func (t *trace) branch(mask *term, then, otherwise []ir.Stmt) {
	before := maps.Clone(t.values)
	thenGuard := t.where(mask, func() { t.run(then) })
	thenValues := t.values
	t.values = before
	elseGuard := t.where(t.not(mask), func() { t.run(otherwise) })
	for _, r := range t.assigned {
		place := lir.PlaceOf(r)
		x, inThen := thenValues[place]
		y, inElse := t.values[place]
		// What the iteration is sure to read, it may as well store back unchanged.
		if old := t.starts[place]; old != nil && old.guard == nil && inThen != inElse {
			if inThen {
				y = old
			} else {
				x = old
			}
		}
		if x != nil && y != nil && x != y && x.Scalar == y.Scalar {
			t.values[place] = t.join(mask, x, y, thenGuard, elseGuard)
		} else if x != y || inThen != inElse {
			t.values[place] = nil
		}
	}
}

// where traces what happens only in the iterations of a mask, and returns its guard.
func (t *trace) where(mask *term, run func()) (guard *term) {
	outer := t.guard
	guard = mask
	if outer != nil {
		guard = t.operation(ir.And, outer, t.convert(mask, outer.Scalar))
	}
	t.guard = guard
	run()
	t.guard = outer
	return guard
}

func (t *trace) assign(dst *ir.Ref, value ir.Expr) {
	place := lir.PlaceOf(dst)
	t.failed = !t.InRegister(dst) && !lir.IsLinear(dst) || dst.Scalar != dst.Scalar.Value()
	if t.failed {
		return
	}
	_, isAssigned := t.values[place]
	if steps := accumulation(dst, value); steps != nil && t.layout == byIterations && !isAssigned && t.strides[place.Var] == nil {
		t.accumulate(dst, steps)
		return
	}
	x := t.value(value)
	t.failed = t.failed || t.sumOf(dst) != nil
	t.note(dst, true)
	t.set(dst, x)
}

func (t *trace) set(dst *ir.Ref, x *term) {
	place := lir.PlaceOf(dst)
	if !slices.ContainsFunc(t.assigned, func(r *ir.Ref) bool { return lir.PlaceOf(r) == place }) {
		t.assigned = append(t.assigned, dst)
	}
	t.values[place] = x
}

func (t *trace) sumOf(r *ir.Ref) *sum {
	if i := slices.IndexFunc(t.sums, func(s *sum) bool { return lir.PlaceOf(s.place) == lir.PlaceOf(r) }); i >= 0 {
		return t.sums[i]
	}
	return nil
}

// accumulation returns the steps of dst = dst op x op y ..., each with its operand in Y, or nil.
func accumulation(dst *ir.Ref, e ir.Expr) []*ir.Binary {
	isDst := func(e ir.Expr) bool {
		load, ok := e.(*ir.Load)
		return ok && lir.PlaceOf(load.Ref) == lir.PlaceOf(dst) && load.Ref.Scalar == dst.Scalar && len(load.Ref.Index) == 0
	}
	b, ok := e.(*ir.Binary)
	switch {
	case !ok || identity(b.Op, dst.Scalar) == nil || !hasLanes(b.Op, dst.Scalar):
		return nil
	case isDst(b.X):
		return []*ir.Binary{b}
	case isDst(b.Y) && b.Op != ir.Sub:
		return []*ir.Binary{{Op: b.Op, X: b.Y, Y: b.X}}
	}
	if before := accumulation(dst, b.X); before != nil {
		return append(before, b)
	}
	return nil
}

// identity returns the y for which x op y is always x, or nil.
func identity(op ir.Op, s ir.Scalar) ir.Expr {
	if s.IsFloat() {
		y, ok := map[ir.Op]float64{ir.Add: math.Copysign(0, -1), ir.Sub: 0, ir.Mul: 1, ir.Min: math.Inf(1), ir.Max: math.Inf(-1)}[op]
		if ok {
			return ir.Float(s, y)
		}
	} else if y, ok := map[ir.Op]int64{ir.Add: 0, ir.Sub: 0, ir.Or: 0, ir.Xor: 0, ir.Min: math.MaxInt32, ir.Max: math.MinInt32}[op]; ok {
		return ir.IntOf(s, y)
	}
	return nil
}

func (t *trace) accumulate(dst *ir.Ref, steps []*ir.Binary) {
	s := t.sumOf(dst)
	if s == nil {
		s = &sum{place: dst}
		t.sums = append(t.sums, s)
		t.note(dst, false)
	}
	t.note(dst, true)
	for _, step := range steps {
		operand := t.value(step.Y)
		isExtreme := step.Op == ir.Min || step.Op == ir.Max
		if dst.Scalar.IsFloat() && isExtreme {
			t.watch(operand)
			t.watchStart(dst)
		} else if operand.guard == t.guard {
			operand.isCovered = true // by the test of the sum
		}
		if t.guard != nil {
			operand = t.selection(t.guard, operand, t.value(identity(step.Op, dst.Scalar)))
		}
		s.steps = append(s.steps, sumStep{step.Op, operand})
		// An extreme would hide a fault in a step of another kind.
		t.failed = t.failed || s.place.Scalar != dst.Scalar || step.Op != s.steps[0].op && (isExtreme || s.steps[0].op >= ir.Min)
	}
}

// watchStart tests the value that a sum has before the loop. An extreme may well
// start from an infinity, so only a NaN, which is unequal to itself, fails.
func (t *trace) watchStart(r *ir.Ref) {
	start := t.leaf(&ir.Load{Ref: r}, true)
	t.test(start, t.operation(ir.Ne, start, start))
}

// read returns the value of a register or a Linear place.
func (t *trace) read(r *ir.Ref) *term {
	place := lir.PlaceOf(r)
	x, isAssigned := t.values[place]
	if !isAssigned {
		t.note(r, false)
		x = t.starts[place]
	}
	switch moves := t.strides[place.Var] != nil; {
	case isAssigned || x != nil:
	case t.Recurrences[place].Var == nil && (moves || !t.changed[place]):
		x = t.leaf(&ir.Load{Ref: r}, !moves)
		t.starts[place] = x
	case t.layout != byIterations && r.Scalar == r.Scalar.Value():
		x = t.add(&term{Shape: lir.Shape{Kind: lir.Carried, Scalar: r.Scalar}})
		t.starts[place] = x
		t.carried = append(t.carried, r)
	}
	if x == nil || x.Scalar != r.Scalar.Value() {
		return t.fail(r.Scalar.Value())
	}
	return x
}

// note records a use of the place itself, rather than of a value that is at hand.
func (t *trace) note(r *ir.Ref, write bool) {
	if lir.IsLinear(r) {
		t.uses = append(t.uses, use{r, write})
	} else if !write && !r.Scalar.IsFloat() && t.starts[lir.PlaceOf(r)] == nil {
		t.inputs = append(t.inputs, r)
	}
}
