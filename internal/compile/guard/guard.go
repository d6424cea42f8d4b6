package guard

import (
	"cmp"
	"slices"

	"swsim/cpe"
	"swsim/internal/analysis/poly"
	"swsim/internal/compile/exe"
	"swsim/internal/compile/lir"
	"swsim/internal/compile/vectorize"
	"swsim/internal/ir"
)

// assemble completes the guard, and returns it with both versions of the nest.
func (n *nest) assemble(fast []ir.Stmt, aliasTests []aliasTest) []ir.Stmt {
	n.guardSubscripts()
	n.requireSetInputs(fast)
	check := &lir.CheckRanges{At: n.at, OK: n.NewTemp(ir.I32)}
	var starts []ir.Stmt
	for _, g := range n.groups {
		starts = append(starts, n.guardGroup(g, check))
	}
	probes, placed := n.probes()
	for _, test := range aliasTests {
		n.requireApart(test)
	}
	if n.Options.Debug {
		n.requireUnwatched(fast)
	}
	n.testRequired()
	n.guard = append(n.guard, probes...)
	if rangeArgs(check) >= cpe.MaxArgs || n.isStraight && (n.Side == ir.MPE || len(check.Ranges) > maxStraightRanges) || n.Options.LeastCode && n.Side == ir.MPE {
		n.require(lir.AllOf(placed))
	} else if len(n.groups) > 0 {
		ask := []ir.Stmt{check, lir.JumpIf(n.at, &ir.Unary{Op: ir.Not, X: ir.Get(check.OK)}, n.slow)}
		n.guard = append(n.guard, &ir.If{At: n.at, Cond: &ir.Unary{Op: ir.Not, X: lir.AllOf(placed)}, Then: ask})
	}
	n.testRequired()
	n.requireSetIntegers()
	var writeBacks []ir.Stmt
	for _, p := range n.fixedSeq {
		if p.home != nil {
			starts = append(starts, ir.Set(n.at.Pos, p.value, &ir.Load{Ref: p.home}))
			writeBacks = append(writeBacks, &ir.Assign{At: n.at, Dst: p.home, Value: ir.Get(p.value)})
		}
	}
	fast = slices.Concat(starts, n.finishLoops(fast), writeBacks)
	if n.Options.Debug {
		fast = n.bracket(fast)
	}
	done := &ir.Label{At: n.at}
	skip := n.skipIfEmpty(done)
	// The guard often fails for no fault when it spans iterations of a spread
	// loop, or when one of several inner loops has no iterations.
	slow := []ir.Stmt{n.top}
	if n.isStraight {
		slow = n.top.Body
	} else if n.hasGuessed {
		slow = n.hoist(slow, attempt{isSecond: true})
	} else if n.spread || slices.ContainsFunc(n.loops, func(l *boxLoop) bool { return l.parent != nil && len(l.parent.source.Body) > 1 }) {
		n.top.Body = n.hoist(n.top.Body, attempt{mayGuess: n.mayGuess, isSecond: true})
	} else {
		n.Fallbacks[n.top] = true
	}
	n.SlowVersions[n.slow] = done
	return slices.Concat(skip, n.guard, fast, []ir.Stmt{&ir.Goto{At: n.at, To: done}, n.slow}, slow, []ir.Stmt{done})
}

// skipIfEmpty keeps a loop without iterations from its slow version, which then needs no machine code.
func (n *nest) skipIfEmpty(done *ir.Label) []ir.Stmt {
	s := n.top
	step, _ := ir.IntValue(s.Step)
	index := ir.VarRef(s.Var, s.Pos)
	isPlain := n.InRegister(index) && s.Var.Type.Kind == ir.Int && index.Scalar >= ir.I32 && n.IsHarmless(s.Lo) && n.IsHarmless(s.Hi)
	if !isPlain || step == 0 || s.Retest && s.Down != (step < 0) || n.Options.Debug || !n.isPlainInvariant(s.Hi) {
		return nil
	}
	lo, beyond := s.Lo, ir.Gt
	if s.Retest {
		lo = ir.Conv(ir.I64, ir.Conv(index.Scalar, lo))
	}
	if step < 0 {
		beyond = ir.Lt
	}
	isEmpty := ir.Bin(beyond, lo, s.Hi)
	if lir.IsZero(isEmpty) {
		return nil
	}
	leave := []ir.Stmt{ir.Set(s.Pos, s.Var, ir.Conv(index.Scalar, s.Lo)), &ir.Goto{At: n.at, To: done}}
	return []ir.Stmt{&ir.If{At: n.at, Cond: &lir.Holds{Cond: isEmpty}, Then: leave}}
}

func rangeArgs(check *lir.CheckRanges) (count int) {
	for _, r := range check.Ranges {
		count += 1 + 2*r.Loops
	}
	return count
}

// guardSubscripts tests the least and the greatest value of each subscript.
func (n *nest) guardSubscripts() {
	type limit struct {
		subscript
		least, most int64
	}
	var limits []*limit
	byKey := map[string]*limit{}
	subscripts := n.touched
	for _, a := range n.accesses {
		subscripts = append(subscripts, a.subscripts...)
	}
	for _, s := range subscripts {
		constant, rest := s.value.SplitConst()
		key := rest.Key() + poly.Key(s.extent)
		if byKey[key] == nil {
			byKey[key] = &limit{subscript{rest, s.extent}, constant, constant}
			limits = append(limits, byKey[key])
		}
		l := byKey[key]
		l.least = min(l.least, constant)
		l.most = max(l.most, constant)
	}
	for _, l := range limits {
		n.require(ir.Bin(ir.Ge, n.least(l.value.Add(poly.Const(l.least))), ir.Int64(0)))
		n.require(ir.Bin(ir.Lt, n.extreme(l.value.Add(poly.Const(l.most)), ir.Max), l.extent))
	}
}

// guardGroup adds a group's ranges to check, and returns the statement that starts its pointer.
func (n *nest) guardGroup(g *group, check *lir.CheckRanges) (start ir.Stmt) {
	slices.SortStableFunc(g.accesses, func(a, b *access) int { return cmp.Compare(a.offset, b.offset) })
	low := g.accesses[0].offset
	high := g.accesses[0].offset
	align := int64(1)
	for _, a := range g.accesses {
		high = max(high, a.offset+a.size)
		align = max(align, n.Alignment(a.ref))
		a.fast.Offset = a.offset - low
	}
	first, place := g.origin.Add(poly.Const(low)), n.NewTemp(ir.I32)
	var below, span, anyStride ir.Expr = ir.Int64(0), ir.Int64(high - low), ir.Int64(0)
	var strides, counts []ir.Expr
	pointer := n.guardedTemp(ir.I32)
	outermost := pointer
	for _, loop := range g.box {
		var coef poly.Poly
		coef, first = first.Split(loop.counter)
		if len(coef) == 0 {
			continue
		}
		stride := n.keep(n.table.Expr(coef))
		n.require(ir.Bin(ir.LtU, ir.Bin(ir.Add, stride, ir.Int64(maxStride)), ir.Int64(2*maxStride)))
		turns, length := n.keep(ir.Bin(ir.Sub, loop.trips, ir.Int64(1))), stride
		if !n.isNatural(coef) {
			below = ir.Bin(ir.Add, below, ir.Bin(ir.Mul, ir.Bin(ir.Min, stride, ir.Int64(0)), turns))
			length = ir.Bin(ir.Max, stride, ir.Bin(ir.Sub, ir.Int64(0), stride))
		}
		span = ir.Bin(ir.Add, span, ir.Bin(ir.Mul, length, turns))
		strides = append(strides, stride)
		counts = append(counts, loop.trips)
		anyStride = ir.Bin(ir.Or, anyStride, stride)
		if slices.ContainsFunc(g.accesses, func(a *access) bool { return !a.touch }) {
			inner := n.guardedTemp(ir.I32)
			m := vectorize.Move{Pointer: inner, From: pointer, Stride: ir.Conv(ir.I32, stride)}
			if len(coef) == 1 && coef[0].Coef == 1 && len(coef[0].Atoms()) == 1 {
				m.Unit = g.accesses[0].size
			}
			loop.moves = append(loop.moves, m)
			pointer = inner
		}
	}
	g.pointer.Var, below = pointer, n.keep(below)
	g.below, g.width = below, high-low
	g.lowest, g.span = n.keep(ir.Bin(ir.Add, g.base, ir.Bin(ir.Add, n.table.Expr(first), below))), n.keep(span)

	aligned := map[[2]int64]bool{}
	var ranges []lir.Range
	var ends []int64
	for _, a := range g.accesses {
		offset, need := a.offset-low, n.Alignment(a.ref)
		if key := [2]int64{need, offset % need}; need > 1 && !a.touch && !aligned[key] {
			aligned[key] = true
			address := ir.Bin(ir.Add, &ir.Bitcast{To: ir.I64, X: g.lowest}, ir.Int64(offset%need))
			if bits, isConst := ir.IntValue(anyStride); !isConst || bits%need != 0 {
				address = ir.Bin(ir.Or, address, anyStride)
			}
			n.requireAligned(address, need)
		}
		r := lir.Range{Ref: a.ref, Write: a.write, Touch: a.touch, Lowest: ir.Bin(ir.Add, g.lowest, ir.Int64(offset)), Strides: strides, Counts: counts, Place: place,
			Range: exe.Range{Size: a.size, Loops: len(strides), Bounds: n.spread || a.maybe, Maybe: a.maybe && !a.inEveryArm, Defined: a.defined}}
		// Neighbouring accesses on one line are one range, since a finding names the line.
		i := slices.IndexFunc(ranges, func(other lir.Range) bool {
			return other.Write == r.Write && other.Touch == r.Touch && other.Defined == r.Defined && other.Ref.Scalar == r.Ref.Scalar &&
				other.Ref.Pos.Line == r.Ref.Pos.Line && other.Ref.Pos.File == r.Ref.Pos.File && other.Bounds == r.Bounds && !other.Maybe && !r.Maybe
		})
		if i >= 0 && ends[i] >= offset {
			ranges[i].Size += max(0, offset+a.size-ends[i])
			ends[i] = max(ends[i], offset+a.size)
		} else {
			ranges = slices.Insert(ranges, 0, r)
			ends = slices.Insert(ends, 0, offset+a.size)
		}
	}
	slices.Reverse(ranges)
	check.Ranges = append(check.Ranges, ranges...)
	g.place = place
	g.ranges = ranges
	return ir.Set(n.at.Pos, outermost, ir.Bin(ir.Sub, ir.Get(place), ir.Conv(ir.I32, below)))
}

// isNatural reports whether p is sure not to be negative, as the stride of an array
// with explicit extents is.
func (n *nest) isNatural(p poly.Poly) bool {
	return !slices.ContainsFunc(p, func(t poly.Term) bool { return t.Coef < 0 }) && !p.Has(func(a poly.Atom) bool { return !n.extents[a] })
}

func (n *nest) requireAligned(bits ir.Expr, align int64) {
	n.require(ir.Bin(ir.Eq, ir.Bin(ir.And, bits, ir.Int64(align-1)), ir.Int64(0)))
}

// keep evaluates e in the guard, and returns what reads the result.
func (n *nest) keep(e ir.Expr) ir.Expr {
	if _, isConst := e.(*ir.Const); isConst {
		return e
	}
	if v := ir.VarOf(e); v != nil && n.isPlainInvariant(e) {
		return e
	}
	key := poly.Key(e)
	if n.kept[key] == nil {
		n.kept[key] = n.copyOf(e)
	}
	return n.kept[key]
}

func (n *nest) copyOf(e ir.Expr) ir.Expr {
	isPlain := n.isPlainInvariant(e)
	if !isPlain || !lir.IsSafe(e) {
		n.testRequired()
	}
	temp := n.NewTemp(e.Type())
	n.Guarded[temp] = isPlain
	if n.Guarded[temp] {
		ir.ExprRefs(e, func(r *ir.Ref, use ir.Use) {
			if use == ir.Read {
				n.requireSet(r)
			}
		})
	}
	n.guard = append(n.guard, ir.Set(n.at.Pos, temp, e))
	return ir.Get(temp)
}

// require sends the nest to its slow version unless cond holds. Conditions in a
// row share one jump, since wazero's compile time grows with the number of blocks.
func (n *nest) require(cond ir.Expr) {
	if holds, _ := ir.IntValue(cond); holds != 0 {
		return
	}
	if key := poly.Key(cond); !n.tested[key] {
		n.required = append(n.required, cond)
		n.tested[key] = true
	}
}

// testRequired tests the conditions so far, before code that relies on them.
func (n *nest) testRequired() {
	if len(n.required)+len(n.unproven) == 0 {
		return
	}
	all := lir.AllOf(n.required)
	n.guard = append(n.guard, lir.JumpIf(n.at, &ir.Unary{Op: ir.Not, X: &lir.Holds{Cond: all, Inputs: n.unproven}}, n.slow))
	n.required = nil
	n.unproven = nil
}
