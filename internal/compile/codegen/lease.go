package codegen

import (
	"cmp"
	"slices"

	"swsim/cpe"
	"swsim/internal/compile/lir"
	"swsim/internal/compile/wasm"
	"swsim/internal/ir"
)

// A loop with calls has views too, since most calls change nothing that those rely on: the refill of
// a software cache, a routine that computes, the report of an error that never happens. They are
// made at the top of the body, and again whenever the core has counted a change.

// A lease is the validity of such views.
type lease struct {
	seen   wasm.Local // the count of changes when they were made
	values []*local   // that must be 0 from the next change until they are made again
}

// A loop needs so many checked accesses of its own for a lease to pay, and so few calls.
const (
	leastLeasedAccesses = 4
	maxLeasedCalls      = 8
)

// withLease generates a loop with calls. generate writes the loop around the body that it is given.
func (f *function) withLease(loop ir.Stmt, generate func(body func())) {
	body := *ir.Blocks(loop)[0]
	if !f.mayHaveViews() || f.lessCode || f.NoHoist || !f.paysLease(body) {
		generate(func() { f.block(body) })
		return
	}
	f.loadCore(wasm.I32Load, cpe.CoreChanges)
	f.with32(wasm.I32Sub, 1)
	l := &lease{seen: f.spill(wasm.I32)}
	generate(func() {
		outer := f.views
		f.views = views{lease: l}.inner()
		f.areLeased = true
		f.ifChanged(func() {
			f.loadCore(wasm.I32Load, cpe.CoreChanges)
			f.Set(l.seen)
			f.makeViews([]ir.Stmt{loop}, placesIn([]ir.Stmt{loop}), f.ownPlaces(body), f.mayProbe() && !f.unsetsMemory(body), false)
		})
		l.values = f.views.limits()
		f.block(body)
		f.views = outer
	})
}

func (f *function) ifChanged(generate func()) {
	f.loadCore(wasm.I32Load, cpe.CoreChanges)
	f.Get(f.lease.seen)
	f.Op(wasm.I32Ne)
	f.rarely(generate)
}

// checkLease follows a call, a block operation or a wait.
func (f *function) checkLease() {
	if f.lease != nil {
		f.ifChanged(func() { f.zero(f.lease.values) })
	}
}

// paysLease reports whether a body's calls are few, and none is in an inner loop or starts a
// transfer each time. Those would end the views before they are of use.
func (f *function) paysLease(body []ir.Stmt) bool {
	calls, accesses := 0, 0
	isPossible := !ir.Contains[*ir.Alloca](body)
	ir.Walk(body, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Call:
			calls++
			isPossible = isPossible && (f.ownFunc(s.Func) != nil || f.Awaits[s].Word != nil || !slices.Contains(body, ir.Stmt(s)))
		case *ir.For, *ir.Loop:
			isPossible = isPossible && !hasCalls([]ir.Stmt{s})
			return false
		}
		return isPossible && calls <= maxLeasedCalls
	})
	f.ownPlaces(body)(func(r *ir.Ref, use ir.Use) {
		if use != ir.Address && !f.InRegister(r) && !lir.IsLinear(r) {
			accesses++
		}
	})
	return isPossible && calls <= maxLeasedCalls && accesses >= leastLeasedAccesses
}

// ownPlaces visits those of a body that are in no inner loop, and that no other core is expected to change.
func (f *function) ownPlaces(body []ir.Stmt) placeVisitor {
	return func(visit func(*ir.Ref, ir.Use)) {
		ir.Walk(body, func(s ir.Stmt) bool {
			switch s.(type) {
			case *ir.For, *ir.Loop:
				return false
			}
			ir.StmtRefs(s, func(r *ir.Ref, use ir.Use) {
				if !r.Volatile && !f.Polls[r] {
					visit(r, use)
				}
			})
			return true
		})
	}
}

// unsetsMemory reports whether body declares a variable that is in memory, and so sets flags itself.
func (f *function) unsetsMemory(body []ir.Stmt) (unsets bool) {
	ir.Walk(body, func(s ir.Stmt) bool {
		unset, isUnset := s.(*ir.Unset)
		unsets = unsets || isUnset && f.InMemory[unset.Var]
		return !unsets
	})
	return unsets
}

// limits returns the values without which no access passes by one of the views, in a fixed order.
func (v views) limits() (values []*local) {
	add := func(limits ...ir.Expr) {
		for _, limit := range limits {
			if value, isVariable := limit.(*local); isVariable {
				values = append(values, value)
			}
		}
	}
	for _, view := range v.objects {
		add(view.isPlain, view.plainSize)
	}
	for _, w := range v.windows {
		add(w.plain, w.local, w.logged)
	}
	slices.SortFunc(values, func(a, b *local) int { return cmp.Compare(a.Local, b.Local) })
	return values
}
