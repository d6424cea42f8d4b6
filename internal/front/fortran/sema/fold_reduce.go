package sema

import (
	"bytes"
	"math"
	"slices"

	"swsim/internal/front/fortran/syntax"
	"swsim/internal/rt/fortranrt/quad"
)

// ReductionOperators holds the operator of each reduction that has one.
var ReductionOperators = map[string]syntax.Op{
	"sum": syntax.Add, "count": syntax.Add, "product": syntax.Mul, "all": syntax.And, "any": syntax.Or,
	"parity": syntax.Neqv, "iall": syntax.And, "iany": syntax.Or,
}

// lines returns the positions of the elements of an array, in one list for each
// line along dim. If dim is nil, they are all one line.
func lines(shape Shape, dim *Const) [][]int64 {
	extent, step, count := shape.Count(), int64(1), int64(1)
	if dim != nil {
		d := int(dim.Int - 1)
		extent = shape[d]
		step = shape[:d].Count()
		count = step * shape[d+1:].Count()
		checkElements(count, dim.pos)
	}
	all := make([][]int64, count)
	for n := range count {
		first := n%step + n/step*step*extent
		for i := range extent {
			all[n] = append(all[n], first+i*step)
		}
	}
	return all
}

// selects reports whether a mask, which may be nil, holds at a position.
func (mask *Const) selects(position int64) bool {
	return mask == nil || mask.element(int(position)).Int != 0
}

func foldReduction(e *Intrinsic, args []*Const) *Const {
	array, mask := args[0], args[2]
	allLines := lines(array.shape, args[1])
	return build(e.node, func(n int) *Const {
		var elems []*Const
		for _, position := range allLines[n] {
			if mask.selects(position) {
				elems = append(elems, array.Elems[position])
			}
		}
		return reduceConstants(e.Name, e.typ, elems).at(e.pos, nil)
	})
}

var reductionIntrinsics = map[string]string{"maxval": "max", "minval": "min", "iall": "iand", "iany": "ior", "iparity": "ieor"}

func reduceConstants(name string, t Type, elems []*Const) *Const {
	if len(elems) == 0 {
		return Identity(name, t)
	}
	if name == "norm2" {
		norm := 0.0
		for _, elem := range elems {
			norm = math.Hypot(norm, elem.Real)
		}
		return convertConst(&Const{node: node{typ: DoubleReal}, Real: norm}, t)
	}
	total := Converted(elems[0], t)
	for _, elem := range elems[1:] {
		combiner, isIntrinsic := reductionIntrinsics[name]
		switch {
		case t.Category == Character:
			total = (&Intrinsic{node: total.(*Const).node, Name: combiner, Args: []Expr{total, elem}}).extremeString()
		case isIntrinsic:
			total = Elemental(combiner, total, elem)
		default:
			total = Operate(ReductionOperators[name], total, Converted(elem, t))
		}
	}
	return total.(*Const)
}

// EmptyExtreme holds the character that fills the maxval or minval of no strings.
var EmptyExtreme = map[string]byte{"maxval": 0, "minval": 255}

// Identity returns the result of a reduction of no elements.
func Identity(name string, t Type) *Const {
	if t.Category == Character {
		return &Const{node: node{typ: t}, Text: string(bytes.Repeat([]byte{EmptyExtreme[name]}, int(t.Len)))}
	}
	switch name {
	case "minval":
		return Huge(t)
	case "maxval":
		return &Const{node: node{typ: t}, Int: -Huge(t).Int - 1, Real: -Huge(t).Real, Quad: Huge(t).Quad.Neg()}
	}
	start := map[string]int64{"product": 1, "all": 1, "iall": -1}[name]
	return &Const{node: node{typ: t}, Int: start, Real: float64(start), Quad: quad.FromInt(start)}
}

// foldLocation folds maxloc, minloc and findloc, whose array holds the matches.
func foldLocation(e *Intrinsic, args []*Const) *Const {
	array, dim, mask := args[0], args[1], args[2]
	back := args[3] != nil && args[3].Int != 0
	beats := map[string]syntax.Op{"maxloc": syntax.Gt, "minloc": syntax.Lt}[e.Name]
	// find returns the place in a line of the element that is sought, from 1, or else 0.
	find := func(line []int64) int64 {
		candidates := slices.DeleteFunc(slices.Clone(line), func(position int64) bool {
			return !mask.selects(position) || e.Name == "findloc" && array.Elems[position].Int == 0
		})
		if len(candidates) == 0 {
			return 0
		}
		if back {
			slices.Reverse(candidates)
		}
		best := candidates[0]
		for _, position := range candidates {
			if e.Name != "findloc" && Operate(beats, array.Elems[position], array.Elems[best]).(*Const).Int != 0 {
				best = position
			}
		}
		return int64(slices.Index(line, best) + 1)
	}
	allLines := lines(array.shape, dim)
	if dim != nil {
		return build(e.node, func(n int) *Const { return &Const{Int: find(allLines[n])} })
	}
	found := find(allLines[0])
	return build(e.node, func(d int) *Const {
		if found == 0 {
			return &Const{}
		}
		return &Const{Int: (found-1)/array.shape[:d].Count()%array.shape[d] + 1}
	})
}

func foldMatmul(e *Intrinsic, a, b *Const) *Const {
	rows := lines(a.shape, IntConst(int64(a.Rank()), e.pos))
	columns := lines(b.shape, IntConst(1, e.pos))
	times, reduction := syntax.Mul, "sum"
	if e.typ.Category == Logical {
		times, reduction = syntax.And, "any"
	}
	if e.shape.Count()*b.shape[0] > MaxConstantElements {
		return nil
	}
	return build(e.node, func(i int) *Const {
		row, column := rows[i%len(rows)], columns[i/len(rows)]
		var terms []*Const
		for k := range row {
			terms = append(terms, Operate(times, a.Elems[row[k]], b.Elems[column[k]]).(*Const))
		}
		return reduceConstants(reduction, e.typ, terms).at(e.pos, nil)
	})
}
