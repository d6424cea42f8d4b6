package instrument

import (
	"maps"
	"math"
	"slices"

	"swsim/internal/ir"
	"swsim/internal/poly"
)

// A trace is one iteration of an innermost fast loop, as terms: what it stores and
// what it hands to the next, in terms of what it finds. Branches become selections.
type trace struct {
	*nest
	loop   *boxLoop
	layout layout
	recurs map[Place]Place // see recurrences
	failed bool

	moving    []*ir.Var           // the pointers and registers that advance evenly
	strides   map[*ir.Var]ir.Expr // of those
	changed   map[Place]bool      // anywhere in the body
	starts    map[Place]*term     // what the iteration finds
	values    map[Place]*term     // what it has assigned so far, or nil if that depends on the path
	handedOn  map[Place]*term     // what the next iteration finds in the carried places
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

// A Place identifies a register, or a Linear access by its pointer.
type Place struct {
	Var    *ir.Var
	Offset int64
}

// PlaceOf returns the Place of a register or a Linear access.
func PlaceOf(r *ir.Ref) Place {
	if linear, ok := r.Ptr.(*Linear); ok {
		return Place{linear.Var, r.Offset}
	}
	return Place{r.Var, r.Offset}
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

// recurrences finds the Linear loads of a loop that read what the iteration before
// has stored, and returns the place of that store for each.
func (n *nest) recurrences(loop *boxLoop) (stores map[Place]Place) {
	inLoop := slices.DeleteFunc(slices.Clone(n.accesses), func(a *access) bool {
		return a.group == nil || a.touch || len(a.group.box) == 0 || a.group.box[len(a.group.box)-1] != loop
	})
	for _, store := range inLoop {
		if !store.write || !store.ref.Scalar.IsFloat() {
			continue
		}
		step, _ := store.group.origin.Split(loop.counter)
		before := store.group.origin.Add(poly.Const(store.offset)).Sub(step)
		for _, load := range inLoop {
			if len(step) > 0 && !load.write && load.ref.Scalar == store.ref.Scalar && load.group.origin.Add(poly.Const(load.offset)).Equal(before) &&
				poly.Key(load.base) == poly.Key(store.base) {
				if stores == nil {
					stores = map[Place]Place{}
				}
				stores[PlaceOf(load.fast)] = PlaceOf(store.fast)
			}
		}
	}
	return stores
}

// trace returns the trace of a loop, which has failed if vectors cannot do all that it does.
func (n *nest) trace(loop *boxLoop, l layout, recurs map[Place]Place) *trace {
	body := loop.fast.Body
	t := &trace{nest: n, loop: loop, layout: l, recurs: recurs, strides: map[*ir.Var]ir.Expr{}, constants: map[ir.Const]*term{},
		changed: map[Place]bool{}, starts: map[Place]*term{}, values: map[Place]*term{}, handedOn: map[Place]*term{}}
	if l != oneLane {
		t.recurs = nil
	}
	if t.failed = l == byStatements && len(body) < 2; t.failed {
		return t
	}
	t.findMoving()
	t.run(body)
	inLoop := countMentions(loop.source.Body)
	for _, r := range t.assigned {
		switch place := PlaceOf(r); {
		case t.strides[place.Var] != nil && !IsLinear(r):
			continue
		case t.strides[place.Var] != nil:
			t.stored = append(t.stored, r)
		case t.starts[place] != nil:
		case IsLinear(r) || t.mentions[r.Var] != inLoop[r.Var] || t.mentions[r.Var] == 0:
			t.spare = 1 // it is used outside the loop
		default:
			continue
		}
		t.failed = t.failed || t.values[PlaceOf(r)] == nil
	}
	for _, r := range t.carried {
		from, isStored := t.recurs[PlaceOf(r)]
		if !isStored {
			from = PlaceOf(r)
		}
		x := t.values[from]
		t.handedOn[PlaceOf(r)], t.failed = x, t.failed || x == nil || x.Scalar != r.Scalar
	}
	for _, x := range t.terms {
		if x.mayFault && !x.isCovered {
			t.test(x, x.guard)
		}
	}
	return t
}

func countMentions(body []ir.Stmt) map[*ir.Var]int {
	counts := map[*ir.Var]int{}
	ir.BodyRefs(body, func(_ ir.Stmt, r *ir.Ref, _ ir.Use) { counts[r.Var]++ })
	return counts
}

// findMoving finds what the body changes, and what advances evenly.
func (t *trace) findMoving() {
	advance := func(v *ir.Var, stride ir.Expr) { t.moving, t.strides[v] = append(t.moving, v), stride }
	for _, m := range t.loop.moves {
		if m.unit != 0 {
			m.stride = ir.Int32(m.unit)
		}
		advance(m.pointer, m.stride)
	}
	body, index, writes := t.loop.fast.Body, t.loop.index, map[*ir.Var]int{}
	if reads(body, index) {
		advance(index, ir.Conv(index.Type.Scalar(), t.loop.fast.Step))
	}
	ir.BodyRefs(body, func(_ ir.Stmt, r *ir.Ref, use ir.Use) {
		if use == ir.Write {
			t.changed[PlaceOf(r)] = true
			writes[r.Var]++
		}
	})
	for v, step := range inductions(body) {
		if writes[v] == 1 && t.InRegister(ir.VarRef(v, t.at.Pos)) && t.isPlainInvariant(step) && t.isHarmless(step) {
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
		if !isLoad || t.strides[PlaceOf(load.Ref).Var] == nil {
			return nil
		}
		moved := *load.Ref
		distance := times(t.strides[PlaceOf(&moved).Var], iterations)
		if bytes, isConst := ir.IntValue(distance); !IsLinear(&moved) {
			return ir.Bin(ir.Add, e, distance)
		} else if isConst {
			moved.Offset += bytes
		} else {
			moved.Ptr = &Linear{PlaceOf(&moved).Var, distance}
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
						then, otherwise, i = then[:last], slices.Concat(otherwise, body[i+1:end+1]), end
					}
				}
			}
			t.branch(t.mask(s.Cond), then, otherwise)
		case *ir.Unset:
			r := ir.VarRef(s.Var, s.Pos)
			t.failed = r.Scalar == ir.Void || t.sumOf(r) != nil
			t.set(r, nil)
		case *ir.Iteration:
			t.failed = !t.isHarmless(s.Number)
		case *Charge:
			t.failed, t.cycles = t.cycles != nil || t.guard != nil, s.Cycles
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
		place := PlaceOf(r)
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
	if guard = mask; outer != nil {
		guard = t.operation(ir.And, outer, t.convert(mask, outer.Scalar))
	}
	t.guard = guard
	run()
	t.guard = outer
	return guard
}

func (t *trace) assign(dst *ir.Ref, value ir.Expr) {
	place := PlaceOf(dst)
	if t.failed = !t.InRegister(dst) && !IsLinear(dst) || dst.Scalar != dst.Scalar.Value(); t.failed {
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
	place := PlaceOf(dst)
	if !slices.ContainsFunc(t.assigned, func(r *ir.Ref) bool { return PlaceOf(r) == place }) {
		t.assigned = append(t.assigned, dst)
	}
	t.values[place] = x
}

func (t *trace) sumOf(r *ir.Ref) *sum {
	if i := slices.IndexFunc(t.sums, func(s *sum) bool { return PlaceOf(s.place) == PlaceOf(r) }); i >= 0 {
		return t.sums[i]
	}
	return nil
}

// accumulation returns the steps of dst = dst op x op y ..., each with its operand in Y, or nil.
func accumulation(dst *ir.Ref, e ir.Expr) []*ir.Binary {
	isDst := func(e ir.Expr) bool {
		load, ok := e.(*ir.Load)
		return ok && PlaceOf(load.Ref) == PlaceOf(dst) && load.Ref.Scalar == dst.Scalar && len(load.Ref.Index) == 0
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
	place := PlaceOf(r)
	x, isAssigned := t.values[place]
	if !isAssigned {
		t.note(r, false)
		x = t.starts[place]
	}
	switch moves := t.strides[place.Var] != nil; {
	case isAssigned || x != nil:
	case t.recurs[place].Var == nil && (moves || !t.changed[place]):
		x = t.leaf(&ir.Load{Ref: r}, !moves)
		t.starts[place] = x
	case t.layout != byIterations && r.Scalar == r.Scalar.Value():
		x = t.add(&term{Shape: Shape{Kind: Carried, Scalar: r.Scalar}})
		t.starts[place], t.carried = x, append(t.carried, r)
	}
	if x == nil || x.Scalar != r.Scalar.Value() {
		return t.fail(r.Scalar.Value())
	}
	return x
}

// note records a use of the place itself, rather than of a value that is at hand.
func (t *trace) note(r *ir.Ref, write bool) {
	if IsLinear(r) {
		t.uses = append(t.uses, use{r, write})
	} else if !write && !r.Scalar.IsFloat() && t.starts[PlaceOf(r)] == nil {
		t.inputs = append(t.inputs, r)
	}
}
