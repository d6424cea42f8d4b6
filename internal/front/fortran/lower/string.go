package lower

import (
	"slices"

	"swsim/internal/front/fortran/arith"
	"swsim/internal/front/fortran/sema"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/ir"
)

// pieces lowers the operands of a chain of concatenations.
func (f *function) pieces(e sema.Expr) []value {
	var pieces []sema.Expr
	for b, ok := e.(*sema.Binary); ok && b.Op == syntax.Concat; b, ok = e.(*sema.Binary) {
		pieces, e = append(pieces, b.Y), b.X
	}
	var values []value
	for _, piece := range slices.Backward(append(pieces, e)) {
		values = append(values, f.scalar(piece))
	}
	return values
}

func (f *function) concatenate(pieces []value) value {
	starts := []ir.Expr{zero}
	for i, piece := range pieces {
		starts = append(starts, f.cheapen(add(starts[i], piece.size)))
	}
	result := f.newString(starts[len(pieces)])
	for i, piece := range pieces {
		f.copyBytes(advance(result.ref, starts[i]), piece.ref, piece.size)
	}
	return result
}

func (f *function) newString(length ir.Expr) value {
	return f.temporary(sema.CharacterType(sema.Unknown), length, nil).element(nil)
}

func (f *function) compareStrings(op syntax.Op, x, y value) ir.Expr {
	if isConst(x.size, 1) && isConst(y.size, 1) {
		return f.numbers().Binary(op, arith.Of(x.firstByte()), arith.Of(y.firstByte())).Re
	}
	order := f.result(ir.I32, "_f_compare", slices.Concat(x.span(), y.span())...)
	return f.numbers().Binary(op, arith.Of(order), arith.Of(no)).Re
}

func (f *function) storeString(dst *ir.Ref, length ir.Expr, x value) {
	if isConst(length, 1) && isConst(x.size, 1) {
		f.write(dst.Part(0, ir.U8), x.firstByte())
		return
	}
	if length == x.size {
		f.copyBytes(dst, x.ref, length)
		return
	}
	kept := f.cheapen(ir.Bin(ir.Min, length, x.size))
	f.copyBytes(dst, x.ref, kept)
	if padding := sub(length, kept); !isConst(padding, 0) {
		f.emit(&ir.Fill{At: f.at(), Dst: advance(dst, kept), Byte: ir.Int32(' '), Size: padding})
	}
}
