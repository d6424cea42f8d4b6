package ir

// Blocks returns the statement lists nested directly in s.
func Blocks(s Stmt) []*[]Stmt {
	switch s := s.(type) {
	case *If:
		return []*[]Stmt{&s.Then, &s.Else}
	case *For:
		return []*[]Stmt{&s.Body}
	case *Loop:
		return []*[]Stmt{&s.Body}
	case *Directive:
		return []*[]Stmt{&s.Body}
	}
	return nil
}

// Walk visits statements in source order, and enters one if visit returns true.
func Walk(body []Stmt, visit func(Stmt) bool) {
	for _, s := range body {
		if visit(s) {
			for _, block := range Blocks(s) {
				Walk(*block, visit)
			}
		}
	}
}

// Contains reports whether any statement of body, at any depth, is a T.
func Contains[T Stmt](body []Stmt) (found bool) {
	Walk(body, func(s Stmt) bool {
		_, is := s.(T)
		found = found || is
		return !found
	})
	return found
}

// Rewrite replaces each statement, inner ones first, by what replace returns.
func Rewrite(body []Stmt, replace func(Stmt) []Stmt) []Stmt {
	result := make([]Stmt, 0, len(body))
	for _, s := range body {
		for _, block := range Blocks(s) {
			*block = Rewrite(*block, replace)
		}
		result = append(result, replace(s)...)
	}
	return result
}

// Targets returns the labels that s itself may jump to.
func Targets(s Stmt) []*Label {
	switch s := s.(type) {
	case *Goto:
		return []*Label{s.To}
	case *Switch:
		labels := []*Label{s.Default}
		for _, c := range s.Cases {
			labels = append(labels, c.To)
		}
		return labels
	}
	return nil
}

// Use is what a statement does with a place.
type Use uint8

const (
	Read Use = iota
	Write
	Address
)

// Operands returns the expressions of s itself, not those inside its places or
// its nested statements.
func Operands(s Stmt) []Expr {
	switch s := s.(type) {
	case *Assign:
		return []Expr{s.Value}
	case *Call:
		if s.Target != nil {
			return append([]Expr{s.Target}, s.Args...)
		}
		return s.Args
	case *Copy:
		return []Expr{s.Size}
	case *Fill:
		return []Expr{s.Byte, s.Size}
	case *Alloca:
		return []Expr{s.Size}
	case *If:
		return []Expr{s.Cond}
	case *For:
		return []Expr{s.Lo, s.Hi, s.Step}
	case *Switch:
		return []Expr{s.Value}
	case *Return:
		return s.Values
	case *Iteration:
		return []Expr{s.Number}
	}
	return nil
}

// A Guard is the conditions within a statement under which a place is used, the innermost
// first. In "x = p != 0 ? *p : 0", that of *p is that "p != 0" Holds. nil stands for always.
type Guard struct {
	Cond  Expr
	Holds bool
	Outer *Guard
}

// Accesses visits every place that s itself uses, reads before writes. That
// includes the index of a For, the results of a Call, and the places read by
// subscripts, bounds and the Addr of Based variables.
func Accesses(s Stmt, visit func(*Ref, Use, *Guard)) {
	w := accessWalker(visit)
	if assign, ok := s.(*Assign); ok { // the common case, without making a list
		w.expr(assign.Value, nil)
		w.place(assign.Dst, Write, nil)
		return
	}
	for _, e := range Operands(s) {
		w.expr(e, nil)
	}
	set := func(v *Var) { w.place(VarRef(v, s.Position()), Write, nil) }
	switch s := s.(type) {
	case *Call:
		for _, v := range s.Results {
			set(v)
		}
	case *Copy:
		w.place(s.Src, Read, nil)
		w.place(s.Dst, Write, nil)
	case *Fill:
		w.place(s.Dst, Write, nil)
	case *Alloca:
		set(s.Result)
	case *For:
		set(s.Var)
	case *Unset:
		set(s.Var)
	case *Touch:
		if s.Write {
			w.place(s.Ref, Write, nil)
		} else {
			w.place(s.Ref, Read, nil)
		}
	}
}

type accessWalker func(*Ref, Use, *Guard)

func (w accessWalker) expr(e Expr, guard *Guard) {
	Inspect(e, func(e Expr) bool {
		switch e := e.(type) {
		case *Load:
			w.place(e.Ref, Read, guard)
		case *Addr:
			w.place(e.Ref, Address, guard)
		case *Cond:
			w.expr(e.If, guard)
			w.expr(e.Then, &Guard{e.If, true, guard})
			w.expr(e.Else, &Guard{e.If, false, guard})
		default:
			return true
		}
		return false
	})
}

func (w accessWalker) place(r *Ref, use Use, guard *Guard) {
	r.Exprs(func(e Expr) { w.expr(e, guard) })
	w(r, use, guard)
}

// StmtRefs is Accesses without the guards.
func StmtRefs(s Stmt, visit func(*Ref, Use)) {
	Accesses(s, func(r *Ref, use Use, _ *Guard) { visit(r, use) })
}

// BodyRefs visits every place that body uses, with the statement that uses it.
func BodyRefs(body []Stmt, visit func(Stmt, *Ref, Use)) {
	Walk(body, func(s Stmt) bool {
		StmtRefs(s, func(r *Ref, use Use) { visit(s, r, use) })
		return true
	})
}

// ExprRefs visits every place that e uses.
func ExprRefs(e Expr, visit func(*Ref, Use)) {
	accessWalker(func(r *Ref, use Use, _ *Guard) { visit(r, use) }).expr(e, nil)
}

// Base returns the pointer that r is reached through, or nil for an Auto or
// Static variable.
func (r *Ref) Base() Expr {
	if r.Var != nil {
		return r.Var.Addr
	}
	return r.Ptr
}

// Exprs visits the expressions that r's address and bounds are computed from.
func (r *Ref) Exprs(visit func(Expr)) {
	if base := r.Base(); base != nil {
		visit(base)
	}
	for _, x := range r.Index {
		visit(x.Sub)
		visit(x.Lower)
		if x.Extent != nil {
			visit(x.Extent)
		}
		visit(x.Stride)
	}
}

// Inspect visits e and, while visit returns true, the expressions within it.
func Inspect(e Expr, visit func(Expr) bool) {
	if !visit(e) {
		return
	}
	switch e := e.(type) {
	case *Load:
		e.Ref.Exprs(func(e Expr) { Inspect(e, visit) })
	case *Addr:
		e.Ref.Exprs(func(e Expr) { Inspect(e, visit) })
	case *Unary:
		Inspect(e.X, visit)
	case *Binary:
		Inspect(e.X, visit)
		Inspect(e.Y, visit)
	case *Convert:
		Inspect(e.X, visit)
	case *Bitcast:
		Inspect(e.X, visit)
	case *Cond:
		Inspect(e.If, visit)
		Inspect(e.Then, visit)
		Inspect(e.Else, visit)
	case *Math:
		for _, arg := range e.Args {
			Inspect(arg, visit)
		}
	}
}

// MapOperands returns e with f applied to its direct operands. The expressions
// inside the place of a Load or Addr are not operands.
func MapOperands(e Expr, f func(Expr) Expr) Expr {
	switch e := e.(type) {
	case *Unary:
		return &Unary{e.Op, f(e.X)}
	case *Binary:
		return Bin(e.Op, f(e.X), f(e.Y))
	case *Convert:
		return &Convert{e.To, f(e.X), e.Unsigned}
	case *Bitcast:
		return &Bitcast{e.To, f(e.X)}
	case *Cond:
		return &Cond{f(e.If), f(e.Then), f(e.Else)}
	case *Math:
		return &Math{e.Name, mapSlice(e.Args, f)}
	}
	return e
}

func mapSlice[T any](items []T, f func(T) T) []T {
	if items == nil {
		return nil
	}
	result := make([]T, len(items))
	for i, item := range items {
		result[i] = f(item)
	}
	return result
}

// AccessSize returns the bytes that s loads or stores at r, or 0 if that is not a constant.
func AccessSize(s Stmt, r *Ref) int64 {
	if r.Scalar != Void {
		return r.Scalar.Size()
	}
	var size int64
	switch s := s.(type) {
	case *Copy:
		size, _ = IntValue(s.Size)
	case *Fill:
		size, _ = IntValue(s.Size)
	}
	return size
}
