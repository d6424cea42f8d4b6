package acc

import (
	"slices"

	"swsim/internal/acc/abi"
	"swsim/internal/ir"
)

// A watch follows a private scalar whose value may pass between iterations or
// out of the region. Only the run can tell whether it does.
type watch struct {
	*Variable
	assigned *ir.Var // whether this iteration has assigned it
}

func (r *Region) isWatched(v *Variable) bool {
	if len(v.Carried) > 0 {
		return true
	}
	inIterations := !v.is(func(a *access) bool { return a.writes && r.iterationOf[a] == nil })
	return v.isLost && inIterations && v.is(assigns)
}

func (e *emitter) startWatches(b *builder) {
	for _, v := range e.Variables {
		if e.isWatched(v) {
			e.watches[v.Var] = &watch{v, e.temp(ir.I32)}
		}
	}
	e.beginWatching(b)
}

func (e *emitter) eachWatch(visit func(*watch)) {
	for _, v := range e.Variables {
		if w := e.watches[v.Var]; w != nil {
			visit(w)
		}
	}
}

func (e *emitter) beginWatching(b *builder) {
	e.eachWatch(func(w *watch) { b.emit(ir.Set(b.pos, w.assigned, ir.Int32(0))) })
}

func (e *emitter) endWatching(b *builder) {
	e.eachWatch(func(w *watch) {
		value := zero
		if ref := ir.VarRef(w.Var, b.pos); ref.Scalar != ir.Void {
			value = &ir.Load{Ref: ref}
		}
		b.emit(when(b.pos, ir.Get(w.assigned), call(b.pos, abi.ScalarAssigned, e.numberOf(w.Variable), value))...)
	})
}

func (e *emitter) noteRead(w *watch, s ir.Stmt, r *ir.Ref) []ir.Stmt {
	isRead := slices.ContainsFunc(e.accessesOf(s), func(a *access) bool { return a.ref == r && a.reads })
	if e.iteration == nil || !isRead || !slices.Contains(w.Carried, s) {
		return nil
	}
	return when(s.Position(), not(ir.Get(w.assigned)), call(s.Position(), abi.ScalarRead, e.numberOf(w.Variable)))
}

func (e *emitter) noteWrites(s ir.Stmt) (code []ir.Stmt) {
	for _, a := range e.accessesOf(s) {
		if w := e.watches[a.ref.Var]; w != nil && a.mayWrite() {
			code = append(code, ir.Set(s.Position(), w.assigned, ir.Int32(1)))
		}
	}
	return code
}

// lostChecks are the host statements that catch the use of a scalar whose last
// value stayed on a CPE.
type lostChecks struct {
	entry         []ir.Stmt
	before, after map[ir.Stmt][]ir.Stmt
}

func (h *host) watchLostValues() *lostChecks {
	checks := &lostChecks{before: map[ir.Stmt][]ir.Stmt{}, after: map[ir.Stmt][]ir.Stmt{}}
	var lost []*ir.Var
	losers := map[*ir.Var][]*Region{}
	for _, d := range directivesIn(h.fn.Body) {
		if r := h.regions[d]; r != nil {
			for _, v := range r.Variables {
				if v.isLost && losers[v.Var] == nil {
					lost = append(lost, v.Var)
				}
				if v.isLost {
					losers[v.Var] = append(losers[v.Var], r)
				}
			}
		}
	}
	stores := map[*ir.Var][]ir.Stmt{}
	for _, a := range h.accessesIn(h.fn.Body) {
		if losers[a.ref.Var] != nil && a.mayWrite() {
			stores[a.ref.Var] = append(stores[a.ref.Var], a.stmt)
		}
	}
	for _, v := range lost {
		h.watchLostValue(v, losers[v], stores[v], checks)
	}
	return checks
}

// watchLostValue has the host keep which of losers has assigned v last, if any.
func (h *host) watchLostValue(v *ir.Var, losers []*Region, stores []ir.Stmt, checks *lostChecks) {
	record, number, none := h.fn.NewTemp(ir.Ptr), h.fn.NewTemp(ir.I64), ir.Zero(ir.Ptr)
	checks.entry = append(checks.entry, ir.Set(h.fn.Pos, record, none), ir.Set(h.fn.Pos, number, zero))
	var ends []*flowNode
	for _, r := range losers {
		ends = append(ends, h.flow.after[r.Directive])
		checks.after[r.Directive] = append(checks.after[r.Directive], ir.Set(r.Pos(), record, r.record), ir.Set(r.Pos(), number, r.numberOf(r.variables[v])))
	}
	report := func(before, reader ir.Stmt, guard ir.Expr) {
		pos := reader.Position()
		check := when(pos, ir.Bin(ir.Ne, ir.Get(record), none), when(pos, guard, call(pos, abi.ScalarUsed, ir.Get(record), ir.Get(number)))...)
		checks.before[before] = append(checks.before[before], check...)
	}
	for a := range h.flow.exposed(&flowNode{next: ends}, refsTo(v), 0, false) {
		if a == nil {
			continue
		}
		if other := h.regionOf[a.stmt]; other != nil {
			if other.variables[v].Class == ReadOnly {
				report(other.Directive, a.stmt, nil)
			}
		} else if a.reads {
			guardedRefs(a.stmt, func(ref *ir.Ref, _ ir.Use, guard ir.Expr) {
				if ref == a.ref {
					report(a.stmt, a.stmt, guard)
				}
			})
		}
	}
	for _, store := range slices.Compact(stores) {
		before := store
		if r := h.regionOf[store]; r != nil {
			before = r.Directive
		}
		checks.before[before] = append(checks.before[before], ir.Set(store.Position(), record, none))
	}
}
