package sema

import (
	"slices"
	"strings"

	"swsim/internal/fortran/syntax"
)

// foldTransform returns nil for the cases that are left to the run.
func foldTransform(e *Intrinsic, args []*Const) *Const {
	switch e.Name {
	case "selected_int_kind", "selected_real_kind", "selected_char_kind":
		return &Const{node: e.node, Int: selectKind(e.Name, args)}
	case "trim":
		return StringConst(strings.TrimRight(args[0].Text, " "), e.pos)
	case "repeat":
		if args[1].Int < 0 {
			Fail(args[1].pos, "the number of copies cannot be negative")
		}
		checkElements(checkSize(args[1].Int, args[0].typ.Len+1, e.pos), e.pos)
		return StringConst(strings.Repeat(args[0].Text, int(args[1].Int)), e.pos)
	case "transfer":
		if data := args[0].Bytes(); e.typ.Category != Derived && e.shape.Count() != Unknown {
			return build(e.node, func(i int) *Const {
				start := min(int64(i)*e.typ.Size(), int64(len(data)))
				return fromBytes(data[start:min(start+e.typ.Size(), int64(len(data)))], node{typ: e.typ})
			})
		}
	case "sum", "product", "maxval", "minval", "all", "any", "count":
		if e.Rank() == 0 && args[2] == nil && len(args[0].Elems) > 0 {
			return foldReduction(e, args[0].Elems)
		}
	case "transpose", "reshape", "spread", "pack":
		return foldRearrangement(e, args)
	}
	return nil
}

// ReductionOperators holds the operator of each reduction that has one.
var ReductionOperators = map[string]syntax.Op{
	"sum": syntax.Add, "count": syntax.Add, "product": syntax.Mul, "all": syntax.And, "any": syntax.Or,
	"parity": syntax.Neqv, "iall": syntax.And, "iany": syntax.Or,
}

func foldReduction(e *Intrinsic, elems []*Const) *Const {
	total := Converted(elems[0], e.typ)
	for _, elem := range elems[1:] {
		if e.Name == "maxval" || e.Name == "minval" {
			total = Elemental(e.Name[:3], total, elem)
			continue
		}
		total = Operate(ReductionOperators[e.Name], total, Converted(elem, e.typ))
	}
	return total.(*Const).at(e.pos, nil)
}

func foldRearrangement(e *Intrinsic, args []*Const) *Const {
	elems := args[0].elements()
	var position func(i int64) int64
	switch e.Name {
	case "pack":
		if args[2] != nil {
			return nil
		}
		var kept []*Const
		for i, elem := range elems {
			if args[1].element(i).Int != 0 {
				kept = append(kept, elem)
			}
		}
		return &Const{node: node{e.pos, e.typ, Shape{int64(len(kept))}}, Elems: kept}
	case "transpose":
		position = func(i int64) int64 { return i/e.shape[0] + i%e.shape[0]*e.shape[1] }
	case "spread":
		dim := args[1].Int - 1
		inner := e.shape[:dim].Count()
		position = func(i int64) int64 { return i%inner + i/(inner*e.shape[dim])*inner }
	default:
		if int64(len(elems)) < e.shape.Count() && len(args[2].Elems) == 0 {
			return nil
		}
		order := e.ReshapeOrder()
		position = func(i int64) int64 {
			n := int64(0)
			for _, d := range slices.Backward(order) {
				n = n*e.shape[d] + i/e.shape[:d].Count()%e.shape[d]
			}
			return n
		}
	}
	if e.shape.Count() == Unknown {
		return nil
	}
	return build(e.node, func(i int) *Const {
		n := int(position(int64(i)))
		if n >= len(elems) {
			return args[2].Elems[(n-len(elems))%len(args[2].Elems)].at(e.pos, nil)
		}
		return elems[n].at(e.pos, nil)
	})
}
