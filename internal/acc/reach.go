package acc

import (
	"cmp"
	"slices"

	"swsim/internal/analysis/poly"
	"swsim/internal/analysis/reach"
	"swsim/internal/ir"
	"swsim/internal/rt/catalog"
)

// findReach returns all the main memory that the region can touch. The runtime
// turns off race tracking for the objects on which it shows that no race is possible.
func (p *piecePlanner) findReach() *reach.Reach {
	region := &reach.Region{Body: p.body(), Host: p.Host, Funcs: p.funcs, Nests: map[*ir.For][]*ir.For{}, Privates: p.privates(),
		IsDealt:    func(f *ir.For) bool { return p.loopAt[f] != nil && p.loopAt[f].Dealing != Tiled },
		IsReadOnly: func(v *ir.Var) bool { return p.classOf(v) == ReadOnly },
		IsPassed:   func(r *ir.Ref) bool { return p.isCaptured(r) && !readOnCPE(r) },
		OnEntry: func(e ir.Expr) ir.Expr {
			if !p.onEntry(e) {
				return nil
			}
			return early(e)
		}}
	for _, loop := range p.spreadLoops {
		region.Nests[loop.Nest[0]] = loop.Nest
	}
	found := reach.Trace(region)
	for _, a := range found.Areas {
		pieces := slices.DeleteFunc(slices.Clone(p.Pieces), func(piece *Piece) bool { return !p.mayLieIn(piece, a) })
		a.Offset, a.Size = p.confines(a)
		a.Copied = len(pieces) > 0
		if a.Written && !found.UnknownWrites {
			a.Verdict = p.verdict(a, pieces)
		}
	}
	return found
}

func (r *Region) privates() (list []reach.Private) {
	reduced := map[*ir.Var]bool{}
	for _, loop := range r.Loops {
		for _, v := range loop.Reductions {
			reduced[v.Var] = true
		}
	}
	for _, v := range r.Variables {
		if v.Class <= ReadOnly {
			continue
		}
		private := reach.Private{Var: v.Var, Buffer: v.Named().IsPointerSection(), Reduced: reduced[v.Var], Returned: v.Class == Returned}
		if v.Class == FirstPrivate && r.startsByValue(v) {
			private.Start = ifPresent(ir.Peek(v.Var, r.Pos()))
		} else if v.Class == FirstPrivate || v.Class == Returned {
			private.Original = early(startOf(v.Named(), v.Var))
		}
		list = append(list, private)
	}
	return list
}

// mayLieIn reports whether the original of a piece may be reached as a part of an area.
func (p *piecePlanner) mayLieIn(piece *Piece, a *reach.Area) bool {
	v := piece.Item.Var
	base := baseOf(v)
	if _, isAddress := base.(*ir.Addr); isAddress && v.Storage == ir.Based {
		base = v.Addr
	}
	if _, isLoad := base.(*ir.Load); !p.onEntry(base) || !isLoad && v.Storage == ir.Based {
		return true
	}
	return a.Base != nil && poly.Key(a.Base) == poly.Key(early(base))
}

// confines returns the offset and size of the bytes that a declaration keeps an area in, or 0 and -1.
func (p *piecePlanner) confines(a *reach.Area) (offset, size ir.Expr) {
	if a.Array != nil && p.usesIn(a) != nil {
		if offset, size, known := byteRange(ir.Item{Var: a.Array}); known && p.onEntry(offset) && p.onEntry(size) {
			return early(offset), early(size)
		}
	}
	return zero, ir.Int64(-1)
}

// usesIn returns the accesses to an area, if they are all the region's own and stay in their elements.
func (r *Region) usesIn(a *reach.Area) (uses []*access) {
	if a.Roams {
		return nil
	}
	for _, use := range a.Uses {
		before := len(uses)
		for _, found := range r.accessesOf(use.Stmt) {
			if found.ref == use.Ref && !found.roams {
				uses = append(uses, found)
			}
		}
		if len(uses) == before {
			return nil
		}
	}
	return uses
}

// isIsolated reports whether the region uses nothing whose effect depends on the
// core or on the order of the iterations.
func (r *Region) isIsolated() bool {
	isolated, bodies := r.atomicsCommute() && !r.callsDirectives(), slices.Clone(r.body())
	for _, callee := range r.callees {
		bodies = append(bodies, callee.Body...)
	}
	ir.Walk(bodies, func(s ir.Stmt) bool {
		if call, ok := s.(*ir.Call); ok {
			isolated = isolated && call.Target == nil && r.funcs[ir.CPEPrefix+call.Func] == nil &&
				(r.funcs[call.Func] != nil || catalog.Lookup(call.Func).Kind == catalog.Pure || catalog.Lookup(call.Func).Ends())
		}
		isolated = isolated && !slices.ContainsFunc(r.accessesOf(s), func(a *access) bool {
			return a.ref.Var != nil && a.ref.Var.Storage == ir.Static && a.ref.Var.Global.Space != ir.Default
		})
		return isolated
	})
	return isolated
}

// onEntry reports whether the host can compute e before the launch, and the
// kernel would get the same value.
func (p *piecePlanner) onEntry(e ir.Expr) bool {
	known := p.siteOf(p.Directive, false).knows(e)
	ir.ExprRefs(e, func(r *ir.Ref, use ir.Use) {
		known = known && r.Var != nil && (p.classOf(r.Var) == ReadOnly || use == ir.Address && p.classOf(r.Var) == Shared)
	})
	return known
}

// early makes an expression safe to compute where an argument may be absent.
func early(e ir.Expr) ir.Expr {
	guard := ir.Cloner{MapExpr: func(e ir.Expr) ir.Expr {
		if load, ok := e.(*ir.Load); ok && load.Ref.Var != nil {
			return ifPresent(load)
		}
		return nil
	}}
	return guard.Expr(e)
}

func (r *Region) callsDirectives() bool {
	return slices.ContainsFunc(r.callees, func(callee *ir.Func) bool {
		return ir.Contains[*ir.Directive](cmp.Or(r.unlowered[callee], callee).Body)
	})
}
