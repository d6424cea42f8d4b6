package depend

import (
	"maps"

	"swsim/internal/analysis/loops"
	"swsim/internal/analysis/poly"
	"swsim/internal/ir"
)

// rehearse returns the Nodes that body may change.
func (w *walker) rehearse(body []ir.Stmt) []*Node {
	if w.rehearsing() {
		return nil
	}
	before, frame, stmt := w.state, *w.frame, w.stmt
	w.state, w.written, w.order = before.with(), map[*Node]bool{}, nil
	w.frame.waiting, w.frame.passed, w.frame.returns = map[*ir.Label][]*state{}, maps.Clone(frame.passed), nil
	w.block(body)
	w.state, *w.frame, w.stmt, w.written = before, frame, stmt, nil
	return w.order
}

// forget makes the values of nodes unknown.
func (w *walker) forget(nodes []*Node) {
	for _, n := range nodes {
		b := w.bindings.get(n)
		b.value = w.anything(n.data)
		w.bind(n, b)
	}
}

// repeat walks a body that may run any number of times.
func (w *walker) repeat(body []ir.Stmt) {
	w.hasCycles = w.hasCycles || w.isOwn()
	changed := w.rehearse(body)
	swaps := w.forgetForLoop(changed)
	w.block(body)
	w.findSwaps(swaps)
}

func (w *walker) count(f *ir.For) {
	w.checkUnentered(f.Body)
	header := loops.HeaderOf(f, w.value)
	index := ir.VarRef(f.Var, f.Pos)
	w.store(index, index.Scalar.Size(), w.anything(false))
	changed := append(w.rehearse(f.Body), w.resolve(index, index.Scalar.Size()).node)
	before := w.state
	loop := &Loop{Header: header, analysis: w.Analysis, Outer: w.loop, depth: w.depth + 1, facts: before.facts,
		index: changed[len(changed)-1]}
	w.state, w.loop, w.depth = before.with(), loop, w.depth+1
	swaps := w.forgetForLoop(changed)
	loop.span = w.openSpan()
	steady := !f.Retest || w.value(f.Hi).Equal(header.Hi) && w.value(f.Step).Equal(header.Step)
	if !steady {
		w.noteEffect("its limit or step changes while it runs")
	}
	w.store(index, index.Scalar.Size(), w.startCounter(loop, steady))
	loop.inside = len(w.facts)
	if !w.rehearsing() {
		w.Loops = append(w.Loops, loop)
	}
	if w.isOwn() {
		w.loops[f] = loop
	}
	w.coverMovingSections(f)
	w.block(f.Body)
	w.findSwaps(swaps)
	loop.span = w.closeSpan(loop.span)
	end := w.state
	w.state, w.loop, w.depth = before, loop.Outer, w.depth-1
	if w.rehearsing() {
		return
	}
	w.forget(changed)
	if n, isConst := loop.Distance.Value(); isConst && n >= 0 && loop.Stride != 0 && end != nil {
		for _, n := range changed {
			if b := w.bindings.get(n); end.bindings.get(n).assigned > w.depth {
				w.bindings.set(n, binding{b.value, w.depth})
			}
		}
	}
	for _, states := range w.frame.waiting {
		w.leave(loop, states, changed)
	}
	w.leave(loop, w.frame.returns, changed)
}

// leave turns the states that jump out of a loop into states of the code around it.
func (w *walker) leave(loop *Loop, states []*state, changed []*Node) {
	for _, s := range states {
		if s.bindings.get(loop.index).assigned < loop.depth {
			continue
		}
		loop.leaves = true
		*s = *w.with(w.anything(true))
		for _, n := range changed {
			b := s.bindings.get(n)
			b.value = w.anything(true)
			b.assigned = min(b.assigned, w.depth)
			s.bindings.set(n, b)
		}
	}
}

// startCounter adds the facts of an iteration, and returns the value of its index.
func (w *walker) startCounter(loop *Loop, steady bool) poly.Poly {
	s := w.newSymbol(counter)
	s.Name, s.depth, loop.counter = loop.For.Var.Name, w.depth, s
	index := s.poly()
	if !steady || loop.IsRunaway() {
		s.Kind = unknown
		return index
	}
	step, isConst := loop.ConstStep()
	if !isConst {
		s.Kind = unknown
		loop.Distance = loop.Hi.Sub(loop.Lo)
		w.facts = append(w.facts, w.either(
			[]poly.Poly{above(loop.Step, nil), atLeast(index, loop.Lo), atLeast(loop.Hi, index)},
			[]poly.Poly{above(nil, loop.Step), atLeast(loop.Lo, index), atLeast(index, loop.Hi)})...)
		return index
	}
	lo, hi := loop.Limits()
	loop.Distance = hi.Sub(lo)
	loop.Stride = max(step, -step)
	if loop.Stride == 1 {
		s.first = lo
		s.last = hi
	} else { // the symbol counts iterations
		index = loop.Index(index)
		w.facts = append(w.facts, s.poly())
	}
	w.facts = append(w.facts, atLeast(index, lo), atLeast(hi, index))
	return index
}
