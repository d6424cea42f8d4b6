package depend

import (
	"maps"
	"slices"

	"swsim/internal/analysis/loops"
	"swsim/internal/analysis/poly"
	"swsim/internal/diag/source"
	"swsim/internal/front/directive"
	"swsim/internal/ir"
)

const (
	maxCallDepth = 6
	// Past maxInlined statements, calls are no longer followed; past maxSymbols, nothing is.
	maxInlined = 200_000
	maxSymbols = twinOffset / 2
)

// A binding is what is known of a Node. For an array, value only tells one
// version of its contents from another.
type binding struct {
	value    poly.Poly
	assigned int // the deepest loop whose current iteration has certainly set it
}

// A state is what holds at one point of the code. nil is a point that is not reached.
type state struct {
	bindings *bindings
	facts    []poly.Poly
	freed    []*Node // the blocks that may have been
}

func (s *state) with(facts ...poly.Poly) *state {
	if s == nil {
		return nil
	}
	return &state{s.bindings.clone(), slices.Concat(s.facts, facts), slices.Clip(s.freed)}
}

// A frame is one call.
type frame struct {
	fn       *ir.Func
	depth    int // of loops, at the call
	locals   map[*ir.Var]*Node
	waiting  map[*ir.Label][]*state // jumps to labels that are still ahead
	passed   map[*ir.Label]bool
	heads    loops.Heads
	cycles   map[*ir.Label]bool // the labels whose backward jumps are being allowed for
	returns  []*state
	results  []*Node
	sections map[*ir.Var][]ir.Range
	moving   []ir.Item // the sections that follow the index of a loop
	caller   *frame
}

type walker struct {
	*Analysis
	Options
	*state
	frame   *frame
	stmt    ir.Stmt
	origin  ir.Stmt // see Access.Origin
	loop    *Loop
	depth   int
	steps   int
	statics map[staticKey]*Node
	memo    map[memoKey]poly.Poly
	read    map[memoKey]bool // the Tables, outside rehearsals
	world   *Node            // stands for everything that a pointer may lead to
	lost    *Node            // what an unknown pointer leads to
	// written is set during a rehearsal, which only finds what a loop may change.
	written   map[*Node]bool
	order     []*Node // the keys of written
	reduction map[*ir.Ref]string
	atomic    bool // under an atomic directive
	quiet     bool // reads are not accesses: they serve a declaration or a clause
}

// Analyze runs f symbolically.
func Analyze(f *ir.Func, opts Options) *Analysis {
	a := &Analysis{function: f, around: opts.Effects, language: f.Language, loops: map[*ir.For]*Loop{}, reached: map[ir.Stmt][]poly.Poly{}, skipped: map[ir.Stmt][]poly.Poly{},
		spans: map[*ir.Directive]span{}, bounds: map[boundsKey][]*Hazard{}, shapes: map[source.Pos][]poly.Poly{}}
	w := &walker{Analysis: a, Options: opts, state: &state{bindings: newBindings()}, statics: map[staticKey]*Node{},
		memo: map[memoKey]poly.Poly{}, read: map[memoKey]bool{}, world: &Node{Type: ir.TypeOf(ir.Void)}, lost: &Node{Type: ir.TypeOf(ir.Void), aliased: true}, reduction: map[*ir.Ref]string{}}
	w.enter(f)
	w.bindArguments(f)
	w.block(f.Body)
	w.dropRehearsed()
	return a
}

func (w *walker) enter(f *ir.Func) {
	w.frame = &frame{fn: f, depth: w.depth, locals: map[*ir.Var]*Node{}, waiting: map[*ir.Label][]*state{},
		passed: map[*ir.Label]bool{}, cycles: map[*ir.Label]bool{}, heads: loops.HeadsOf(f.Body), caller: w.frame}
}

func (w *walker) rehearsing() bool { return w.written != nil }
func (w *walker) isOwn() bool      { return w.frame.caller == nil && !w.rehearsing() }

func (w *walker) block(body []ir.Stmt) {
	for s, cycle := range w.frame.heads.Steps(body) {
		label, isLabel := s.(*ir.Label)
		switch {
		case isLabel:
			w.arrive(label)
			if len(cycle) > 0 {
				w.cycle(label, cycle)
			}
		case len(w.symbols) > maxSymbols:
			w.tangled = s
		case w.state != nil:
			w.statement(s)
		default:
			w.checkUnentered([]ir.Stmt{s})
		}
	}
}

// cycle walks statements that jump back to the label before them. A jump into
// their middle leads there too, a trip later.
func (w *walker) cycle(head *ir.Label, body []ir.Stmt) {
	for _, s := range body {
		if label, ok := s.(*ir.Label); ok {
			for _, from := range w.frame.waiting[label] {
				w.state = w.merge(w.state, from.with())
			}
		}
	}
	w.frame.cycles[head] = true
	if w.state == nil {
		w.block(body)
	} else {
		w.repeat(body)
	}
	delete(w.frame.cycles, head)
}

// checkUnentered gives up on proofs if a jump leads into the middle of body.
func (w *walker) checkUnentered(body []ir.Stmt) {
	if len(w.frame.waiting) == 0 {
		return
	}
	ir.Walk(body, func(s ir.Stmt) bool {
		if label, ok := s.(*ir.Label); ok && w.frame.waiting[label] != nil {
			w.tangled = s
		}
		return true
	})
}

func (w *walker) arrive(label *ir.Label) {
	for _, from := range w.frame.waiting[label] {
		w.state = w.merge(w.state, from)
	}
	delete(w.frame.waiting, label)
	w.frame.passed[label] = true
}

func (w *walker) jump(to *ir.Label, from *state) {
	switch {
	case from == nil || w.frame.cycles[to]:
	case w.frame.passed[to]:
		w.tangled = w.stmt
	default:
		w.frame.waiting[to] = append(w.frame.waiting[to], from)
	}
}

func (w *walker) statement(s ir.Stmt) {
	w.stmt = s
	w.steps++
	if w.isOwn() {
		w.origin = s
		w.reached[s] = w.facts
	}
	switch s := s.(type) {
	case *ir.Assign:
		if w.rehearsing() && s.Dst.Scalar.IsFloat() {
			w.store(s.Dst, s.Dst.Scalar.Size(), w.anything(true))
			break
		}
		markReduction(s, w.reduction)
		w.store(s.Dst, s.Dst.Scalar.Size(), w.value(s.Value))
	case *ir.Copy:
		size := w.value(s.Size)
		w.touchBlock(s.Src, size, false)
		w.touchBlock(s.Dst, size, true)
	case *ir.Fill:
		w.value(s.Byte)
		w.touchBlock(s.Dst, w.value(s.Size), true)
	case *ir.Alloca:
		w.store(ir.VarRef(s.Result, s.Pos), 8, w.newBlock(s.For, w.value(s.Size)))
	case *ir.Call:
		w.call(s)
	case *ir.If:
		w.branch(s)
	case *ir.For:
		w.count(s)
	case *ir.Loop:
		w.checkUnentered(s.Body)
		w.repeat(s.Body)
		w.state = nil
	case *ir.Goto:
		w.jump(s.To, w.state)
		w.state = nil
	case *ir.Switch:
		value := w.value(s.Value)
		var others []poly.Poly
		for _, c := range s.Cases {
			lo, hi := poly.Const(max(c.Lo, -maxCoefficient-1)), poly.Const(min(c.Hi, maxCoefficient+1))
			w.jump(c.To, w.with(atLeast(value, lo), atLeast(hi, value)))
			others = append(others, w.either([]poly.Poly{above(lo, value)}, []poly.Poly{above(value, hi)})...)
		}
		w.jump(s.Default, w.with(others...))
		w.state = nil
	case *ir.Return:
		for i, e := range s.Values {
			if value := w.value(e); i < len(w.frame.results) {
				w.bindings.set(w.frame.results[i], binding{value: value})
			}
		}
		w.frame.returns, w.state = append(w.frame.returns, w.state), nil
	case *ir.Directive:
		w.directive(s)
	case *ir.Invalid:
		w.noteGap(s.Reason)
		named := slices.DeleteFunc(slices.Collect(maps.Keys(maps.Collect(w.bindings.all()))), func(n *Node) bool { return n.Name == "" })
		slices.SortFunc(named, func(x, y *Node) int { return x.serial - y.serial })
		w.forget(named)
		w.clobberWorld()
	default:
		w.tangled = s
	}
}

func (w *walker) noteEffect(what string) {
	if !w.rehearsing() {
		w.events = append(w.events, event{w.stmt, w.origin, what, Effect})
	}
}

func (w *walker) noteGap(what string) {
	if !w.rehearsing() {
		w.events = append(w.events, event{w.stmt, w.origin, what, Gap})
	}
}

func (w *walker) directive(d *ir.Directive) {
	outer, moving := w.frame.sections, w.frame.moving
	w.frame.sections = map[*ir.Var][]ir.Range{}
	maps.Copy(w.frame.sections, outer)
	for _, clause := range d.Clauses {
		for _, item := range clause.Items {
			if item.Value != nil {
				w.peek(item.Value)
			}
			if item.Var != nil && w.isOwn() {
				w.shapes[item.Pos] = w.shapeOf(item)
			}
			if item.Var != nil && item.Section != nil && directive.MovesData(clause.Kind) {
				w.frame.sections[item.Var] = item.Section
				if followsIndexIn(d.Body, item) {
					w.frame.moving = append(slices.Clip(w.frame.moving), item)
				} else {
					w.coverSection(item)
				}
			}
		}
	}
	extent := w.openSpan()
	atomic := w.atomic
	w.atomic = atomic || directive.IsAtomic(d.Kind)
	w.block(d.Body)
	w.atomic = atomic
	w.frame.sections, w.frame.moving = outer, moving
	if w.isOwn() {
		w.spans[d] = w.closeSpan(extent)
	}
}

func (w *walker) openSpan() span {
	return span{firstAccess: len(w.Accesses), firstEvent: len(w.events)}
}

func (w *walker) closeSpan(s span) span {
	s.endAccess, s.endEvent = len(w.Accesses), len(w.events)
	return s
}

func (w *walker) branch(s *ir.If) {
	markExtremum(s, w.reduction)
	holds, fails := w.condition(s.Cond)
	if w.isOwn() {
		w.skipped[s] = slices.Concat(w.facts, fails)
	}
	before := w.state
	var after [2]*state
	untouched := true
	for i, arm := range [2]struct {
		facts []poly.Poly
		body  []ir.Stmt
	}{{holds, s.Then}, {fails, s.Else}} {
		w.state = before.with(arm.facts...)
		if isFalse(arm.facts) && !w.rehearsing() {
			w.state = nil
		}
		w.block(arm.body)
		after[i] = w.state
		untouched = untouched && w.state != nil && len(w.facts) == len(before.facts)+len(arm.facts)
	}
	w.state = w.merge(after[0], after[1])
	if untouched {
		w.facts = before.facts
	}
}

func isFalse(facts []poly.Poly) bool {
	return slices.ContainsFunc(facts, func(p poly.Poly) bool { n, isConst := p.Value(); return isConst && n < 0 })
}

// merge returns what holds where two paths meet. It may reuse a.
func (w *walker) merge(a, b *state) *state {
	if a == nil {
		return b
	} else if b == nil {
		return a
	}
	shared := commonPrefix(a.facts, b.facts)
	onlyA, onlyB := a.facts[shared:], b.facts[shared:]
	var differing []*Node
	for n, x := range a.bindings.unsharedWith(b.bindings) {
		if y, bound := b.bindings.lookup(n); !bound || !x.value.Equal(y.value) {
			differing = append(differing, n)
		} else if x.assigned != y.assigned {
			a.bindings.set(n, binding{x.value, min(x.assigned, y.assigned)})
		}
	}
	for n := range b.bindings.unsharedWith(a.bindings) {
		if _, bound := a.bindings.lookup(n); !bound {
			differing = append(differing, n)
		}
	}
	// Symbols are numbered in a fixed order, so that results never vary.
	slices.SortFunc(differing, func(x, y *Node) int { return x.serial - y.serial })
	for _, n := range differing {
		x, inA := a.bindings.lookup(n)
		y, inB := b.bindings.lookup(n)
		if initial, known := w.initialScalar(n, a, b); known && !inA {
			x.value, inA = initial, true
		} else if known && !inB {
			y.value, inB = initial, true
		}
		s := w.newSymbol(unknown, slices.Concat(onlyA, onlyB, []poly.Poly{x.value, y.value})...)
		if inA && inB && n.isInteger() && !n.versioned {
			s.Kind = defined
			s.cases = [][]poly.Poly{slices.Concat(equal(s.poly(), x.value), onlyA), slices.Concat(equal(s.poly(), y.value), onlyB)}
		} else {
			s.depth = w.depth
		}
		s.mayBeNull = inA && inB && (w.mayBeNull(x.value) || w.mayBeNull(y.value) || w.isAddress(x.value) && len(y.value) == 0 || w.isAddress(y.value) && len(x.value) == 0)
		a.bindings.set(n, binding{s.poly(), min(x.assigned, y.assigned)})
	}
	a.facts = slices.Concat(a.facts[:shared], w.either(onlyA, onlyB))
	for _, block := range b.freed {
		a.free(block)
	}
	return a
}

func (s *state) free(block *Node) {
	if !slices.Contains(s.freed, block) {
		s.freed = append(s.freed, block)
	}
}

// mayBeNull reports whether the routine itself may have made a pointer null.
func (w *walker) mayBeNull(pointer poly.Poly) bool {
	return w.has(pointer, func(s *Symbol) bool { return s.mayBeNull })
}

func (w *walker) isAddress(p poly.Poly) bool {
	return w.has(p, func(s *Symbol) bool { return s.place != nil })
}

func (w *walker) anything(data bool) poly.Poly {
	s := w.newSymbol(unknown)
	s.depth, s.data = w.depth, data
	return s.poly()
}
