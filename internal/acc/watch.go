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
	return v.isLost && !v.isAggregate() && inIterations && v.is(assigns)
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
