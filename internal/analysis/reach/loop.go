package reach

import (
	"slices"

	"swsim/internal/acc/abi"
	"swsim/internal/analysis/loops"
	"swsim/internal/analysis/poly"
	"swsim/internal/ir"
)

// A spread is a spread nest that is being walked, as far as its headers have come.
type spread struct {
	number int
	nest   []*ir.For
	axes   []poly.Atom
}

// A header is the values of a loop's bounds.
type header struct {
	loops.Header
	isSpread bool
	// trips is the number of iterations, or not positive, if isCounted.
	trips     poly.Poly
	isCounted bool
}

// repeat walks a body that may run any number of times, from a state that holds
// before each. What the body assigns by name is allowed for in advance, so that
// one walk is nearly always enough.
func (w *walker) repeat(body []ir.Stmt, walk func()) {
	for _, c := range w.assignedIn(body) {
		w.set(c, w.blur(c.held))
	}
	w.repeats++
	for isStable := false; !isStable && !w.UnknownWrites; {
		mark := len(w.changes)
		walk()
		isStable = w.allowFor(mark)
	}
	w.repeats--
}

// assignedIn returns the cells with known values that body assigns by name.
func (w *walker) assignedIn(body []ir.Stmt) (cells []*cell) {
	seen := map[*cell]bool{}
	ir.BodyRefs(body, func(_ ir.Stmt, r *ir.Ref, use ir.Use) {
		if o := w.frame.objects[r.Var]; o != nil && use == ir.Write && len(r.Index) == 0 {
			for _, c := range o.cells {
				if c.offset == r.Offset && c.held != nil && !seen[c] {
					seen[c], cells = true, append(cells, c)
				}
			}
		}
	})
	return cells
}

func (w *walker) count(f *ir.For) {
	outer, iterating := w.entering, w.iterating
	if nest := w.Nests[f]; nest != nil && w.repeats == 0 {
		w.loops++
		w.entering = &spread{number: w.loops, nest: nest}
	}
	s := w.entering
	h := &header{Header: loops.HeaderOf(f, func(e ir.Expr) poly.Poly { return w.value(e).number })}
	h.isSpread = s != nil && len(s.axes) < len(s.nest) && s.nest[len(s.axes)] == f && w.isFixed(h.Lo, h.Hi, h.Step)
	w.assign(f.Var, nil)
	inductions := w.inductionsOf(h)
	w.repeat(f.Body, func() {
		w.readHeader(h)
		for half, round := range w.roundsOf(h) {
			mark := len(w.changes)
			if h.isSpread {
				w.enterAxis(s, half, round)
			}
			for _, x := range inductions {
				w.set(x.cell, x.after(w, round))
			}
			w.iterate(h, round)
			w.allowFor(mark)
			w.entering, w.iterating = s, iterating
		}
	})
	w.entering = outer
	if h.isCounted {
		for _, x := range inductions {
			w.set(x.cell, x.after(w, w.extremum(upper, h.trips, nil)))
		}
	}
}

// readHeader counts the iterations, in the state at the start of any of them.
func (w *walker) readHeader(h *header) {
	w.stmt = h.For
	if h.For.Retest && !h.isSpread {
		h.Hi = w.value(h.For.Hi).number
		h.Step = w.value(h.For.Step).number
	}
	n, isConst := h.Step.Value()
	h.isCounted = w.isFixed(h.Step, h.Hi.Sub(h.Lo))
	switch {
	case h.isSpread:
	case !w.isFixed(h.Step) || h.IsRunaway():
		h.Step, h.isCounted = w.unknown(), false
	case h.GoesDown():
		h.Step = w.positive(h.Step.Scale(-1)).Scale(-1)
	default:
		h.Step = w.positive(h.Step)
	}
	if h.isCounted {
		dividend, divisor := h.Trips()
		if isConst && n < 0 {
			dividend = dividend.Scale(-1)
			divisor = divisor.Scale(-1)
		}
		h.trips = w.quotient(dividend, divisor)
	}
	if isConst && (n == 2 || n == -2) {
		w.halveLoopsOf(h.Lo)
	}
}

// halveLoopsOf has the next trace take even and odd iterations apart in the loops
// whose parity decides p. The start of a red-black sweep is then fixed in each.
func (w *walker) halveLoopsOf(p poly.Poly) {
	p.Has(func(x poly.Atom) bool {
		w.symbol(x).parity.Has(func(y poly.Atom) bool {
			if f := w.symbol(y).of; f != nil {
				w.toHalve[f] = true
			}
			return false
		})
		return false
	})
}

// roundsOf returns how many iterations may have gone before one: a polynomial for
// them all, or one for the even and one for the odd.
func (w *walker) roundsOf(h *header) []poly.Poly {
	upTo := func(count poly.Poly) poly.Poly {
		return w.add(&symbol{kind: counter, count: count, of: h.For, isAxis: h.isSpread})
	}
	switch two := poly.Const(2); {
	case !h.isCounted:
		return []poly.Poly{w.unknown()}
	case w.halved[h.For]:
		return []poly.Poly{upTo(w.quotient(h.trips.Add(one), two)).Scale(2), upTo(w.quotient(h.trips, two)).Scale(2).Add(one)}
	}
	return []poly.Poly{upTo(h.trips)}
}

// enterAxis goes into the next loop of a spread nest. Its odd iterations stand as a loop of their own.
func (w *walker) enterAxis(s *spread, half int, round poly.Poly) {
	inner := &spread{s.number, s.nest, append(slices.Clip(s.axes), w.first(round, counter))}
	if half > 0 {
		inner.number = w.numberOf(loopKey{s.number, len(s.axes), ""})
	}
	w.entering = inner
	if len(inner.axes) == len(inner.nest) {
		w.iterating = inner
	}
}

// A loopKey is a part of a spread loop, or another way to count its iterations.
type loopKey struct {
	loop, halvedAxis int
	segments         string
}

func (w *walker) numberOf(key loopKey) int {
	if w.derived[key] == 0 {
		w.loops++
		w.derived[key] = w.loops
	}
	return w.derived[key]
}

func (w *walker) iterate(h *header, round poly.Poly) {
	index := &value{number: h.Lo.Add(w.multiply(h.Step, round))}
	if !h.isCounted {
		index.number = w.uncountedIndex(h)
	}
	w.assign(h.For.Var, index)
	w.block(h.For.Body)
	if o := w.frame.objects[h.For.Var]; h.For.Retest && o != nil && len(o.cells) > 0 && o.read(nil, h.For.Var.Type.Scalar()) != index {
		w.lose() // the body changes the index through a pointer
	}
}

// uncountedIndex returns the index of a loop whose length varies.
func (w *walker) uncountedIndex(h *header) poly.Poly {
	if !w.isFixed(h.Step) {
		return w.unknown()
	}
	lo, hi := h.Limits()
	if _, isConst := h.Step.Value(); !isConst {
		// This adds 0, but only once the runtime has tested the sign of the step.
		lo = lo.Add(w.compute(abi.Value{Op: abi.And}, h.Step, nil))
	}
	if index, isSegment := w.segmentIndex(lo, hi); isSegment {
		return index
	}
	lows, highs := w.boundsOf(lo, lower), w.boundsOf(hi, upper)
	if index, ok := w.between(lows, highs); ok {
		return index
	}
	return w.within(lows, highs)
}

// An induction is an integer or pointer that each iteration moves by a fixed step.
type induction struct {
	cell  *cell
	start value
	step  poly.Poly
}

func (x induction) after(w *walker, rounds poly.Poly) *value {
	x.start.number = x.start.number.Add(w.multiply(x.step, rounds))
	return &x.start
}

// inductionsOf rehearses an iteration, with each candidate at an unknown distance from its start.
func (w *walker) inductionsOf(h *header) (found []induction) {
	var candidates []induction
	for _, c := range w.assignedIn(h.For.Body) {
		candidates = append(candidates, induction{c, *c.held, one})
	}
	if len(candidates) == 0 || w.IsDealt(h.For) || w.steps > exactSteps {
		return nil
	}
	defer func(rehearsing bool) { w.rehearsing = rehearsing }(w.rehearsing)
	w.rehearsing = true
	w.repeat(h.For.Body, func() {
		w.readHeader(h)
		before := make([]*value, len(candidates))
		for i, x := range candidates {
			before[i] = x.after(w, w.unknown())
			w.set(x.cell, before[i])
		}
		w.iterate(h, w.unknown())
		found = nil
		for i, x := range candidates {
			if now := x.cell.held; now != nil && now.hasTargetOf(before[i]) {
				x.step = now.number.Sub(before[i].number)
				if w.isFixed(x.step) {
					found = append(found, x)
				}
			}
		}
	})
	return found
}
