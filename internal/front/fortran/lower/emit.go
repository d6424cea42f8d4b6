package lower

import (
	"cmp"
	"slices"

	"swsim/internal/analysis/poly"
	"swsim/internal/diag/source"
	"swsim/internal/front/fortran/arith"
	"swsim/internal/front/fortran/sema"
	"swsim/internal/ir"
)

var (
	zero, one ir.Expr = ir.Int64(0), ir.Int64(1)
	no, yes   ir.Expr = ir.Int32(0), ir.Int32(1)
	null      ir.Expr = ir.Zero(ir.Ptr)
)

func add(x, y ir.Expr) ir.Expr    { return ir.Bin(ir.Add, x, y) }
func sub(x, y ir.Expr) ir.Expr    { return ir.Bin(ir.Sub, x, y) }
func equal(x, y ir.Expr) ir.Expr  { return ir.Bin(ir.Eq, x, y) }
func differ(x, y ir.Expr) ir.Expr { return ir.Bin(ir.Ne, x, y) }
func less(x, y ir.Expr) ir.Expr   { return ir.Bin(ir.Lt, x, y) }
func either(x, y ir.Expr) ir.Expr { return ir.Bin(ir.Or, x, y) }
func load(r *ir.Ref) ir.Expr      { return &ir.Load{Ref: r} }

func mul(x, y ir.Expr) ir.Expr {
	if isConst(x, 0) {
		return x
	}
	return ir.Bin(ir.Mul, x, y)
}

// both evaluates y only if x holds.
func both(x, y ir.Expr) ir.Expr {
	if isConst(y, 1) {
		return x
	}
	return arith.Choose(x, y, no)
}

func isConst(e ir.Expr, n int64) bool {
	value, ok := ir.IntValue(e)
	return ok && value == n
}

func addressOf(r *ir.Ref) ir.Expr { return &ir.Addr{Ref: r.Part(0, ir.Void)} }

// extentOf returns the number of values from lo to hi.
func extentOf(lo, hi ir.Expr) ir.Expr {
	if isConst(lo, 1) {
		return ir.Bin(ir.Max, hi, zero)
	}
	return ir.Bin(ir.Max, add(cmp.Or(cancelled(lo, hi), sub(hi, lo)), one), zero)
}

// cancelled returns hi - lo without the terms that both have, as in a(i-2:i+2), or nil if they have none.
func cancelled(lo, hi ir.Expr) ir.Expr {
	if _, isConst := lo.(*ir.Const); isConst {
		return nil
	}
	var table poly.Table
	_, from := table.Of(lo, nil).SplitConst()
	_, to := table.Of(hi, nil).SplitConst()
	if len(to.Sub(from)) == len(to)+len(from) {
		return nil
	}
	return table.Expr(table.Of(sub(hi, lo), nil))
}

func trips(lo, hi, step ir.Expr) ir.Expr {
	if isConst(step, 1) {
		return extentOf(lo, hi)
	}
	if distance := cancelled(lo, hi); distance != nil {
		return ir.Trips(zero, distance, step)
	}
	return ir.Trips(lo, hi, step)
}

func product(factors []ir.Expr) ir.Expr {
	result := one
	for _, factor := range factors {
		result = mul(result, factor)
	}
	return result
}

// An emitter appends statements to a function.
type emitter struct {
	fn       *ir.Func
	pos      source.Pos // of the source statement
	out      []ir.Stmt
	cleanups []func() // to run when the values of the current block are no longer needed
}

func (e *emitter) at() ir.At                { return ir.At{Pos: e.pos} }
func (e *emitter) emit(stmts ...ir.Stmt)    { e.out = append(e.out, stmts...) }
func (e *emitter) afterwards(work func())   { e.cleanups = append(e.cleanups, work) }
func (e *emitter) jump(to *ir.Label)        { e.emit(&ir.Goto{At: e.at(), To: to}) }
func (e *emitter) set(v *ir.Var, x ir.Expr) { e.emit(ir.Set(e.pos, v, x)) }

func (e *emitter) write(dst *ir.Ref, x ir.Expr) { e.emit(&ir.Assign{At: e.at(), Dst: dst, Value: x}) }

func (e *emitter) copyBytes(dst, src *ir.Ref, size ir.Expr) {
	if !isConst(size, 0) {
		e.emit(&ir.Copy{At: e.at(), Dst: dst.Part(0, ir.Void), Src: src.Part(0, ir.Void), Size: size})
	}
}

func (e *emitter) newLabel(name string) *ir.Label { return &ir.Label{At: e.at(), Name: name} }

// capture returns the statements that work emits, and the cleanups that it asks for.
func (e *emitter) capture(work func()) ([]ir.Stmt, []func()) {
	out, cleanups, pos := e.out, e.cleanups, e.pos
	defer func() { e.out, e.cleanups, e.pos = out, cleanups, pos }()
	e.out, e.cleanups = nil, nil
	work()
	return e.out, e.cleanups
}

// block returns the statements that work emits, followed by its cleanups.
func (e *emitter) block(work func()) []ir.Stmt {
	body, _ := e.capture(func() {
		work()
		for len(e.cleanups) > 0 {
			last := e.cleanups[len(e.cleanups)-1]
			e.cleanups = e.cleanups[:len(e.cleanups)-1]
			last()
		}
	})
	return body
}

// settle lowers a value and cleans up at once, as a branch on it needs.
func (e *emitter) settle(work func() ir.Expr) (result ir.Expr) {
	e.emit(e.block(func() {
		if result = work(); len(e.cleanups) > 0 {
			result = e.freeze(result)
		}
	})...)
	return result
}

func (e *emitter) when(cond ir.Expr, then func()) { e.branch(cond, then, func() {}) }

func (e *emitter) branch(cond ir.Expr, then, otherwise func()) {
	switch n, known := ir.IntValue(cond); {
	case !known:
		stmt := &ir.If{At: e.at(), Cond: cond, Then: e.block(then), Else: e.block(otherwise)}
		if len(stmt.Then)+len(stmt.Else) > 0 {
			e.emit(stmt)
		}
	case n != 0:
		e.emit(e.block(then)...)
	default:
		e.emit(e.block(otherwise)...)
	}
}

// prepareIf is like when, but what then makes lasts as long as the current block.
func (e *emitter) prepareIf(cond ir.Expr, then func()) {
	cond = e.freeze(cond)
	body, cleanups := e.capture(then)
	e.when(cond, func() { e.emit(body...) })
	e.afterwards(func() { e.when(cond, func() { e.cleanups = cleanups }) })
}

// each emits a loop nest over the positions of an array, counted from 0.
func (e *emitter) each(extents []ir.Expr, body func(at []ir.Expr)) {
	at := make([]ir.Expr, len(extents))
	var nest func(dim int)
	nest = func(dim int) {
		if dim < 0 {
			body(slices.Clone(at))
			return
		}
		counter := e.fn.NewTemp(ir.I64)
		at[dim] = ir.Get(counter)
		e.emit(&ir.For{At: e.at(), Var: counter, Lo: zero, Hi: sub(extents[dim], one), Step: one, Body: e.block(func() { nest(dim - 1) })})
	}
	nest(len(extents) - 1)
}

// newTemp returns a temporary that starts as x.
func (e *emitter) newTemp(x ir.Expr) *ir.Var {
	v := e.fn.NewTemp(x.Type())
	e.set(v, x)
	return v
}

// freeze returns an expression that keeps the value that x has now. x may be nil.
func (e *emitter) freeze(x ir.Expr) ir.Expr {
	if _, isConst := x.(*ir.Const); isConst || x == nil {
		return x
	}
	return ir.Get(e.newTemp(x))
}

// cheapen returns x in a form that can be used several times.
func (e *emitter) cheapen(x ir.Expr) ir.Expr {
	if v := ir.VarOf(x); v != nil && !v.Volatile {
		return x
	}
	return e.freeze(x)
}

// steady freezes x if it reads an array, which an array statement may change.
// Other subscripts stay as written, so that later stages can see how they vary.
func (e *emitter) steady(x ir.Expr) ir.Expr {
	if readsElement(x) {
		return e.freeze(x)
	}
	return x
}

func readsElement(x ir.Expr) (found bool) {
	ir.ExprRefs(x, func(r *ir.Ref, _ ir.Use) { found = found || len(r.Index) > 0 })
	return found
}

func (e *emitter) numbers() arith.Builder { return arith.Builder{Save: e.cheapen} }

// invoke calls a runtime function that has no result.
func (e *emitter) invoke(name string, args ...ir.Expr) { e.results(nil, name, args...) }

// result calls a runtime function that has one result.
func (e *emitter) result(s ir.Scalar, name string, args ...ir.Expr) ir.Expr {
	return e.results([]ir.Scalar{s}, name, args...)[0]
}

func (e *emitter) results(types []ir.Scalar, name string, args ...ir.Expr) []ir.Expr {
	return e.emitCall(&ir.Call{Func: name, Args: args}, types)
}

func (e *emitter) emitCall(call *ir.Call, types []ir.Scalar) []ir.Expr {
	var values []ir.Expr
	for _, s := range types {
		v := e.fn.NewTemp(s)
		call.Results, values = append(call.Results, v), append(values, ir.Get(v))
	}
	call.At = e.at()
	e.emit(call)
	return values
}

// text returns the address and length of a constant string.
func (f *function) text(s string) []ir.Expr { return f.scalar(sema.StringConst(s, f.pos)).span() }

// runtimeError ends the program. Each %d in the message takes one of the values.
func (f *function) runtimeError(message string, values ...ir.Expr) {
	f.invoke("_f_error", append(f.text(message), values...)...)
}

// unsupported ends the program, which has reached something that swsim cannot do.
func (f *function) unsupported(what string) { f.invoke("_f_unsupported", f.text(what)...) }
