package depend

import (
	"slices"

	"swsim/internal/analysis/effects"
	"swsim/internal/ir"
)

// Freeze takes in the function's control flow as it is now. Loops can then be tested
// after the lowering of its directives has changed it.
func (a *Analysis) Freeze() { a.around.Flow(a.function) }

// FateAfter returns what may become of the value of an item after one of the function's
// own loops or directives. It sharpens the answer of package effects, which looks at
// neither conditions nor subscripts: a reader may never run together with the statement,
// or take only elements that have been set again.
func (a *Analysis) FateAfter(s ir.Stmt, item ir.Item) effects.Fate {
	fate := a.around.After(a.function, s, item)
	if fate.Within.Liveness == effects.Dead || a.tangled != nil {
		return fate
	}
	var inside span
	switch s := s.(type) {
	case *ir.For:
		if loop := a.loops[s]; loop != nil {
			inside = loop.span
		}
	case *ir.Directive:
		inside = a.spans[s]
	}
	mayRead := func(reader ir.Stmt) bool {
		return !a.excludeEachOther(s, reader) && (fate.Within.Liveness == effects.Read || !a.readsNewValues(reader, item.Var, inside))
	}
	if !slices.ContainsFunc(fate.Readers, mayRead) {
		fate.Within, fate.Readers = effects.Reader{}, nil
	}
	return fate
}

// excludeEachOther reports whether no inputs lead to both of two statements.
func (a *Analysis) excludeEachOther(s, t ir.Stmt) bool {
	if _, known := a.reached[s]; !known {
		return false
	}
	for _, first := range a.Reaching(s) {
		for _, second := range a.Reaching(t) {
			if slices.Concat(first, second).Feasible() {
				return false
			}
		}
	}
	return true
}

// readsNewValues reports whether all that a statement reads of v has been stored since the span last ran.
func (a *Analysis) readsNewValues(reader ir.Stmt, v *ir.Var, since span) bool {
	if slices.ContainsFunc(a.events, func(e event) bool { return e.kind == Gap && e.origin == reader }) {
		return false
	}
	reads := 0
	for i, read := range a.Accesses {
		root := read.Node.Root()
		if read.Origin != reader || read.Write || root.Var != v && !root.aliased && !root.overlaid {
			continue
		}
		if read.Node.Type == ir.TypeOf(ir.Void) || read.Node.InDescriptor() {
			continue
		}
		reads++
		if !slices.ContainsFunc(a.storesSince(i, since), func(write *Access) bool {
			return write.Write && write.Node == read.Node && a.covers(write, read) && !a.around.MayKeepOldValue(write.Stmt)
		}) {
			return false
		}
	}
	return reads > 0
}

// storesSince returns the accesses before number read that a span cannot run after.
// Inside the span those are the ones of the same iteration.
func (a *Analysis) storesSince(read int, since span) []*Access {
	if read >= since.endAccess {
		return a.Accesses[since.endAccess:read]
	}
	if read >= since.firstAccess {
		return a.Accesses[since.firstAccess:read]
	}
	// Only a loop leads back here, so the store must be in the innermost one around both.
	for loop := a.Accesses[read].loop; loop != nil && !a.hasCycles; loop = loop.Outer {
		if loop.span.endAccess >= since.endAccess {
			return a.Accesses[loop.span.firstAccess:read]
		}
	}
	return nil
}
