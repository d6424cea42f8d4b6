package lower

import (
	"slices"

	"swsim/internal/front/fortran/arith"
	"swsim/internal/front/fortran/sema"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/ir"
)

// operateOnQuads lowers an elemental operation with a real(16) in it. It returns
// false for those that only move the value.
func (f *function) operateOnQuads(e sema.Expr, args []value) (result value, ok bool) {
	x, y := args[0], args[len(args)-1]
	if name := sema.QuadOperation(e); name != "" {
		if y.Re != nil { // an integer exponent
			y = f.toQuad(y.Re)
		}
		dst := f.scalarTemporary(sema.QuadReal)
		f.setQuad(dst, name, x, y)
		return dst.element(nil), true
	}
	switch e := e.(type) {
	case *sema.Binary:
		if e.X.Type() == sema.QuadReal {
			return number(f.compareQuads(e.Op, x, y)), true
		}
	case *sema.Convert:
		switch from, to := e.X.Type(), e.Type(); {
		case from == sema.QuadReal && to == sema.QuadReal:
			x.fresh = false
			return x, true
		case from == sema.QuadReal:
			return f.fromQuad(x, to), true
		case to == sema.QuadReal:
			return f.toQuad(x.Re), true
		}
	}
	return value{}, false
}

// setQuad stores the result of one of quad.Operations in dst.
func (f *function) setQuad(dst *view, operation string, x, y value) {
	f.invoke("_f_quad", slices.Concat([]ir.Expr{dst.address()}, f.text(operation), []ir.Expr{f.quadOperand(x), f.quadOperand(y)})...)
}

// quadOperand returns the address of a copy of x, so that the checks see the variable as plainly read.
func (f *function) quadOperand(x value) ir.Expr { return f.spill(x, sema.QuadReal).address() }

func (f *function) toQuad(n ir.Expr) value {
	dst := f.scalarTemporary(sema.QuadReal)
	f.invoke("_f_quad_from", dst.address(), n)
	return dst.element(nil)
}

func (f *function) fromQuad(x value, to sema.Type) value {
	if to.Category == sema.Integer {
		return number(ir.Conv(to.Scalar(), f.result(ir.I64, "_f_quad_to_int", f.quadOperand(x))))
	}
	rounded := f.result(ir.F64, "_f_quad_to_real", f.quadOperand(x), ir.Int32(int64(to.Kind)))
	return value{Num: arith.Convert(arith.Of(rounded), to.Scalar(), to.Category == sema.Complex)}
}

func (f *function) compareQuads(op syntax.Op, x, y value) ir.Expr {
	order := f.result(ir.I32, "_f_quad_compare", f.quadOperand(x), f.quadOperand(y))
	holds := no
	for _, satisfying := range sema.QuadOrders[op] {
		holds = either(holds, equal(order, ir.Int32(int64(satisfying))))
	}
	return holds
}

var quadReductions = map[string]string{"sum": "+", "product": "*", "maxval": "max", "minval": "min"}

// reduceQuads lowers a reduction. Its identity counts only if there are no elements, which may all be infinite.
func (f *function) reduceQuads(name string, elements scan) value {
	total := f.spill(f.scalar(sema.Identity(name, sema.QuadReal)), sema.QuadReal)
	isFirst := f.newTemp(yes)
	elements(func(x value, _ []ir.Expr) {
		f.branch(ir.Get(isFirst),
			func() { f.store(total, x, initially) },
			func() { f.setQuad(total, quadReductions[name], total.element(nil), x) })
		f.set(isFirst, no)
	})
	return total.element(nil)
}

// quadProducts returns the sum of the products of count pairs.
func (f *function) quadProducts(count ir.Expr, pair func(k []ir.Expr) (x, y value)) value {
	return f.reduceQuads("sum", func(visit func(value, []ir.Expr)) {
		f.each([]ir.Expr{count}, func(k []ir.Expr) {
			term := f.scalarTemporary(sema.QuadReal)
			x, y := pair(k)
			f.setQuad(term, "*", x, y)
			visit(term.element(nil), k)
		})
	})
}
