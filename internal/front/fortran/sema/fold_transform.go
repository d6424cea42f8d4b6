package sema

import (
	"cmp"
	"slices"
	"strings"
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
		if data := args[0].Bytes(); !e.typ.holdsAddresses() && !args[0].typ.holdsAddresses() && e.shape.Count() != Unknown {
			return build(e.node, func(i int) *Const {
				start := min(int64(i)*e.typ.Size(), int64(len(data)))
				return fromBytes(data[start:min(start+e.typ.Size(), int64(len(data)))], node{typ: e.typ})
			})
		}
	case "sum", "product", "maxval", "minval", "iall", "iany", "iparity", "norm2", "all", "any", "parity", "count":
		return foldReduction(e, args)
	case "maxloc", "minloc", "findloc":
		return foldLocation(e, args)
	case "matmul":
		return foldMatmul(e, args[0], args[1])
	case "pack":
		return foldPack(e, args[0], args[1], args[2])
	case "unpack":
		return foldUnpack(e, args[0], args[1], args[2])
	case "cshift", "eoshift":
		return foldShift(e, args)
	case "transpose", "reshape", "spread":
		return foldRearrangement(e, args)
	}
	return nil
}

func foldRearrangement(e *Intrinsic, args []*Const) *Const {
	elems := args[0].elements()
	var position func(i int64) int64
	switch e.Name {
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
		order := e.reshapeOrder()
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

func foldPack(e *Intrinsic, array, mask, vector *Const) *Const {
	var kept []*Const
	for i, elem := range array.Elems {
		if mask.element(i).Int != 0 {
			kept = append(kept, elem)
		}
	}
	if vector != nil {
		if len(vector.Elems) < len(kept) {
			Fail(vector.pos, "the vector of pack has %d elements, but the mask selects %d", len(vector.Elems), len(kept))
		}
		kept = append(kept, vector.Elems[len(kept):]...)
	}
	return &Const{node: node{e.pos, e.typ, Shape{int64(len(kept))}}, Elems: kept}
}

func foldUnpack(e *Intrinsic, vector, mask, field *Const) *Const {
	taken := 0
	return build(e.node, func(i int) *Const {
		if mask.Elems[i].Int == 0 {
			return field.element(i).at(e.pos, nil)
		}
		if taken == len(vector.Elems) {
			Fail(vector.pos, "the vector of unpack has fewer elements than the mask selects")
		}
		taken++
		return vector.Elems[taken-1].at(e.pos, nil)
	})
}

// foldShift folds cshift and eoshift.
func foldShift(e *Intrinsic, args []*Const) *Const {
	array, shifts := args[0], args[1]
	var boundary *Const
	if e.Name == "eoshift" {
		boundary = args[2]
	}
	allLines := lines(array.shape, cmp.Or(args[len(args)-1], IntConst(1, e.pos)))
	for _, each := range []*Const{shifts, boundary} {
		if each != nil && each.Rank() > 0 && len(each.Elems) != len(allLines) {
			Fail(each.pos, "this argument of %s must have an element for each line of the array", e.Name)
		}
	}
	shifted := make([]*Const, len(array.Elems))
	for n, line := range allLines {
		extent := int64(len(line))
		for i, position := range line {
			from := int64(i) + shifts.element(n).Int
			switch {
			case e.Name == "cshift" || from >= 0 && from < extent:
				shifted[position] = array.Elems[line[(from%extent+extent)%extent]]
			case boundary != nil:
				shifted[position] = convertConst(boundary.element(n), e.typ)
			default:
				shifted[position] = &Const{Text: padded("", e.typ.Len)}
			}
		}
	}
	return build(e.node, func(i int) *Const { return shifted[i].at(e.pos, nil) })
}
