package acc

import (
	"slices"

	"swsim/internal/acc/abi"
	"swsim/internal/front/directive"
	"swsim/internal/ir"
)

// shortcuts are the ways in which a region can be simulated faster than as the
// compiler lowers it, with the same results and findings.
type shortcuts struct {
	reach    abi.Reach
	args     []ir.Expr // of Inspect, which reach numbers
	isolated bool      // see isIsolated
	elision  *elision  // nil if the pieces must be transferred
	order    abi.Order // that the direct kernel can use
}

func (p *piecePlanner) planShortcuts() {
	s := &shortcuts{order: abi.Cyclic}
	s.reach, s.args = p.findReach().Record()
	if p.opts.Timed {
		p.shortcuts = s
		return
	}
	s.isolated = p.isIsolated()
	if len(p.Pieces) > 0 && !s.reach.UnknownWrites {
		s.elision = p.proveElision()
	}
	p.shortcuts = s
	s.order = p.freestOrder()
}

// freestOrder returns the order of iterations that is best for the host's caches,
// among those that the program cannot tell from the real one.
func (r *Region) freestOrder() abi.Order {
	loop := r.onlyLoop()
	if loop == nil || !r.shortcuts.isolated || r.cpeCountVaries() || r.ByThread {
		return abi.Cyclic
	}
	untiled := !slices.ContainsFunc(loop.Tiles, func(size ir.Expr) bool { return !isOne(size) })
	order := abi.Blocks
	for _, v := range r.Variables {
		switch {
		case r.isWatched(v) || v.persists || v.Renewed != nil && !untiled:
			return abi.Cyclic
		case v.Class != Reduced:
		case !v.roundsByOrder():
			if operator, onlyUpdates := r.updateOperator(r.usesOfReduced(v)); !onlyUpdates || operator != v.Operator {
				return abi.Cyclic // the code may look at partial results
			}
		case untiled && len(loop.Nest) == 1 && nextLoop(loop.Nest[0].Body) == nil && !r.needsBuffer(v) && len(v.Var.Dims) == 0 && v.Var.Type.Kind == ir.Real:
			order = abi.Rounds
		default:
			return abi.Cyclic
		}
	}
	return order
}

func (r *Region) cpeCountVaries() bool {
	n, _ := ir.IntValue(r.cpeCount())
	return n != cpes
}

// roundsByOrder reports whether v is a reduction whose result depends on how its
// terms are grouped.
func (v *Variable) roundsByOrder() bool {
	if v.Class != Reduced || v.Operator != "+" && v.Operator != "*" {
		return false
	}
	kind := elementType(v.Item).Kind
	return kind == ir.Real || kind == ir.Complex
}

// emitKernels makes the region's kernels, and the host code that runs one of them.
func (r *Region) emitKernels() {
	r.record = r.constant(r.describe())
	s := r.shortcuts
	if s == nil {
		r.Kernel, r.launch = r.outline(true, abi.Cyclic)
		return
	}
	pos, elides := r.Pos(), r.Host.NewTemp(ir.I32)
	ldm := zero
	if s.elision != nil {
		ldm = s.elision.ldm
	}
	inspect := callInto(elides, pos, abi.Inspect, append([]ir.Expr{r.record, ldm}, s.args...)...)
	var condition ir.Expr // under which the transfers can be left out
	if s.elision != nil {
		condition = ir.Get(elides)
		for _, holds := range s.elision.conditions {
			condition = ir.Bin(ir.And, condition, holds)
		}
	}
	var launch []ir.Stmt
	switch {
	case r.opts.Debugged:
		launch = r.emitForDebugger(condition)
	case len(r.Pieces) == 0:
		r.Kernel, launch = r.outline(false, s.order)
	default:
		r.Kernel, launch = r.outline(true, abi.Cyclic)
		if condition != nil {
			_, direct := r.outline(false, s.order)
			launch = []ir.Stmt{&ir.If{At: r.Directive.At, Cond: condition, Then: direct, Else: launch}}
		}
	}
	r.launch = append([]ir.Stmt{inspect}, launch...)
}

// emitForDebugger makes the faithful kernel and, if there is one, the direct
// kernel, and returns host code that lets the debugger choose.
func (r *Region) emitForDebugger(elides ir.Expr) (launch []ir.Stmt) {
	s, pos, isolated := r.shortcuts, r.Pos(), r.shortcuts.isolated
	s.isolated = false // so that every CPE is started
	r.Kernel, launch = r.outline(true, abi.Cyclic)
	if len(r.Pieces) > 0 && elides == nil {
		return launch
	}
	s.isolated, r.kernelTag = isolated, abi.QuickTag
	_, direct := r.outline(false, s.order)
	quick := r.Host.NewTemp(ir.I32)
	if elides == nil {
		elides = ir.Int32(1)
	}
	combines := zero
	if slices.ContainsFunc(r.Variables, func(v *Variable) bool { return v.Class == Reduced }) {
		combines = ir.Int64(1)
	}
	return []ir.Stmt{callInto(quick, pos, abi.ChooseKernel, elides, combines), &ir.If{At: r.Directive.At, Cond: ir.Get(quick), Then: direct, Else: launch}, call(pos, abi.Rejoin)}
}

// contact returns how the CPEs of a kernel can meet.
func (r *Region) contact(withPieces bool) abi.Contact {
	switch {
	case r.shortcuts == nil || r.hasDirective(directive.Barrier) || len(r.atomic) > 0 || withPieces && slices.ContainsFunc(r.Pieces, (*Piece).hidesUses) || slices.ContainsFunc(r.Variables, r.isWatched) ||
		slices.ContainsFunc(r.Loops, func(loop *Loop) bool { return loop.Barrier || len(loop.Reductions) > 0 }) || r.callsDirectives():
		return abi.Anyhow
	case r.shortcuts.isolated && !(withPieces && len(r.Pieces) > 0):
		return abi.InMemory
	}
	return abi.InMemoryAndCalls
}

// hidesUses reports whether the transfers of a piece may depend on memory in ways that no check for races sees.
func (p *Piece) hidesUses() bool { return !p.SizeOnly && (p.Escapes || p.Assigned != nil && !p.Stores) }

// dealBlocks gives each core a block of the outermost loop, and numbers the
// iterations in their serial order.
func (e *emitter) dealBlocks(loop *Loop) []ir.Stmt {
	b := e.at(loop.Nest[0].Pos)
	axes := b.startDealing(loop)
	number := zero
	for i, x := range axes {
		from, to := zero, x.trips
		if i == 0 {
			from = ir.Bin(ir.Div, multiply(x.trips, e.cpe), e.cpeCount)
			to = ir.Bin(ir.Div, multiply(x.trips, add(e.cpe, one)), e.cpeCount)
		}
		x.first, x.last = b.keep(x.valueAt(from)), b.keep(x.valueAt(subtract(to, one)))
		number = add(multiply(number, x.trips), x.offset(x.lo))
	}
	code := append(e.renew(loop), e.iterate(loop, number)...)
	for _, x := range slices.Backward(axes) {
		code = x.over(code)
	}
	b.emit(code...)
	b.emit(&ir.Iteration{At: loop.Nest[0].At, Number: ir.Int64(-1)})
	return b.code
}

// dealRounds runs a single loop in order on one core, and keeps the partial sums
// of all the CPEs, so that they round as on the real machine.
func (e *emitter) dealRounds(loop *Loop) []ir.Stmt {
	at := loop.Nest[0].At
	b := e.at(at.Pos)
	x := b.startDealing(loop)[0]
	header := b.code
	b = e.at(at.Pos)
	round, lane := e.temp(ir.I64), e.temp(ir.I64)
	var resume, suspend, finish []ir.Stmt
	for _, v := range e.Variables {
		if !v.roundsByOrder() {
			continue
		}
		size := v.Var.Type.Size
		partials := e.declare(&ir.Var{Type: v.Var.Type, Space: ir.Private, Dims: []ir.Dim{{Lower: zero, Extent: ir.Int64(cpes), Stride: ir.Int64(size)}}})
		partial := func(n ir.Expr) *ir.Ref { return ir.Element(partials, []ir.Expr{n}, at.Pos) }
		step := func(name string) ir.Stmt {
			return call(v.Item.Pos, name, e.reductionRecord(v), addressOf(partials), ir.Int64(cpes*size))
		}
		b.emit(step(abi.Identity))
		resume = append(resume, ir.Set(at.Pos, v.Var, &ir.Load{Ref: partial(ir.Get(lane))}))
		suspend = append(suspend, &ir.Assign{At: at, Dst: partial(ir.Get(lane)), Value: ir.Get(v.Var)})
		finish = append(finish, step(abi.ContributeAll), ir.Set(at.Pos, v.Var, &ir.Load{Ref: partial(zero)}))
	}
	lanes := func(round, count ir.Expr) ir.Stmt {
		number := add(multiply(round, ir.Int64(cpes)), ir.Get(lane))
		body := slices.Concat([]ir.Stmt{x.setIndex(x.valueAt(number))}, e.renew(loop), resume, e.iterate(loop, number), suspend)
		return &ir.For{At: at, Var: lane, Lo: zero, Hi: subtract(count, one), Step: one, Body: new(ir.Cloner).Body(body)}
	}
	rounds := b.keep(ir.Bin(ir.Div, x.trips, ir.Int64(cpes)))
	b.emit(&ir.For{At: at, Var: round, Lo: zero, Hi: subtract(rounds, one), Step: one, Body: []ir.Stmt{lanes(ir.Get(round), ir.Int64(cpes))}},
		lanes(rounds, ir.Bin(ir.Rem, x.trips, ir.Int64(cpes))), &ir.Iteration{At: at, Number: ir.Int64(-1)})
	b.emit(finish...)
	return append(header, when(at.Pos, ir.Bin(ir.Eq, e.cpe, zero), b.code...)...)
}
