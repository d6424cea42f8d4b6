package debug

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"swsim/cpe"
	"swsim/internal/debug/expr"
	"swsim/internal/ir"
	"swsim/internal/memory"
)

// Machine implements expr.Scope.
func (f *Frame) Machine() *cpe.Core { return f.Core }

// Type implements expr.Scope.
func (f *Frame) Type(name string) *ir.Type {
	seen := map[*ir.Type]bool{nil: true}
	var find func(t *ir.Type) *ir.Type
	find = func(t *ir.Type) *ir.Type {
		if seen[t] {
			return nil
		}
		if seen[t] = true; t.Name == name {
			return t
		}
		found := find(t.Elem)
		for _, field := range t.Fields {
			found = cmp.Or(found, find(field.Type))
		}
		return found
	}
	vars := slices.Clone(f.session.symbols.globals)
	for _, layout := range f.session.symbols.layouts {
		vars = append(vars, layout.Vars...)
	}
	for _, v := range vars {
		if t := find(v.Type); t != nil {
			return t
		}
	}
	return nil
}

// Lookup implements expr.Scope. A region also sees the variables of the routine
// around it.
func (f *Frame) Lookup(name string) (expr.Value, error) {
	c, t := f.Core, f.session.symbols
	if i := slices.Index(pseudoVariables, name); i >= 0 {
		if c.IsMPE() && name != "$rank" && name != "$group" {
			return expr.Integer(-1), nil
		}
		return expr.Integer(int64([]int{c.ID, c.ID / cpe.Side, c.ID % cpe.Side, c.Process.Rank, c.Group.Number}[i])), nil
	}
	if f.layout != nil {
		if v := f.choose(t.named(f.layout, f.Language(), name)); v != nil {
			f.usedPiece = f.usedPiece || isPiece(v)
			return f.valueOf(v)
		}
	}
	if f.IsRegion() {
		if host := f.session.Top(c.Group.Cores[cpe.MPE]); host.choose(t.named(host.layout, f.Language(), name)) != nil {
			return host.Lookup(name)
		}
	}
	if v := f.choose(t.named(nil, f.Language(), name)); v != nil {
		return f.valueOf(v)
	}
	switch {
	case f.Func == nil && !f.session.Started():
		return expr.Value{}, fmt.Errorf("there is no global variable %s, and the program has not started", name)
	case f.Func == nil:
		return expr.Value{}, fmt.Errorf("there is no global variable %s, and %s is in no function", name, f.session.Name(c))
	case len(t.named(f.layout, f.Language(), name)) > 0:
		return expr.Value{}, fmt.Errorf("%s is not in scope at line %d", name, f.Pos.Line)
	}
	return expr.Value{}, unknownName(name, f.Func.Display, f.Language(), f.Names())
}

// choose returns the one of several variables of a name that the code at hand uses.
func (f *Frame) choose(vars []*ir.Var) (best *ir.Var) {
	bestRank := 0
	for _, v := range vars {
		rank := 2
		switch {
		case !f.inScope(v), isPiece(v) && (f.original || !f.isHeld(v)):
			continue
		case isPiece(v):
			rank = 6
		case v.Type.Kind == ir.Descriptor:
			rank = 1
		case v.Storage == ir.Auto:
			rank = 5
		case v.Storage == ir.Based:
			rank = 4
		case v.Pos.File == f.Pos.File:
			rank = 3
		}
		if rank > bestRank || rank == bestRank && (isPiece(v) || v.EndLine != 0 && v.Pos.Line > best.Pos.Line) {
			best, bestRank = v, rank
		}
	}
	return best
}

// isHeld reports whether a piece has its buffer now.
func (f *Frame) isHeld(piece *ir.Var) bool {
	address, err := f.compute(piece.Addr)
	return err == nil && f.Core.Room(memory.Pointer(address)) > 0
}

var errUnused = errors.New("the program does not use it, so it has no storage")

// placeOf returns a variable as one element at its start.
func (f *Frame) placeOf(v *ir.Var) (expr.Value, error) {
	c := f.Core
	switch v.Storage {
	case ir.Static:
		static, placed := f.session.symbols.statics[v.Global]
		switch {
		case !placed:
			return expr.Value{}, errUnused
		case !c.IsMPE():
			return expr.InMemory(c, static.Start.Add(v.Offset), v.Type), nil
		case static.ForMPE.IsLocal():
			return expr.Value{}, errors.New("each CPE has its own, in LDM: choose one with `cpe N`, or use `print all`")
		}
		return expr.InMemory(c, static.ForMPE.Add(v.Offset), v.Type), nil
	case ir.Based:
		address, err := f.compute(v.Addr)
		return expr.InMemory(c, memory.Pointer(address), v.Type), err
	}
	if f.layout != nil {
		if offset, isHomed := f.layout.Homes[v]; isHomed {
			return expr.InFrame(c, f.place+offset, v.Type), nil
		}
		if offset, hasSlot := f.layout.Slots[v]; hasSlot {
			return expr.InMemory(c, memory.Pointer(binary.LittleEndian.Uint64(c.Memory.Bytes[f.place+offset:])), v.Type), nil
		}
	}
	return expr.Value{}, errUnused
}

func (f *Frame) valueOf(v *ir.Var) (expr.Value, error) {
	value, err := f.placeOf(v)
	number := func(e ir.Expr) (n int64) {
		if err == nil {
			n, err = f.compute(e)
		}
		return n
	}
	if v.Length != nil {
		sized := *v.Type
		sized.Size, value.Type = max(number(v.Length), 0), &sized
	}
	for _, d := range v.Dims {
		bound := ir.Bound{Lower: number(d.Lower), Extent: expr.Unknown, Stride: number(d.Stride)}
		if d.Extent != nil {
			bound.Extent = max(number(d.Extent), 0)
		}
		value.Dims = append(value.Dims, bound)
	}
	if err != nil {
		return value, fmt.Errorf("cannot show %s: %w", v.Name, err)
	}
	if v.Optional {
		value.IfNull = expr.Absent
	}
	return value.Opened()
}

// compute evaluates an integer or pointer expression of the IR: an address or a bound.
func (f *Frame) compute(e ir.Expr) (n int64, err error) {
	operand := func(e ir.Expr) (n int64) {
		if err == nil {
			n, err = f.compute(e)
		}
		return n
	}
	switch e := e.(type) {
	case *ir.Const:
		return int64(e.Bits), nil
	case *ir.Convert:
		n = operand(e.X)
	case *ir.Bitcast:
		n = operand(e.X)
	case *ir.Cond:
		if operand(e.If) != 0 {
			return operand(e.Then), err
		}
		n = operand(e.Else)
	case *ir.Binary:
		folded, isConst := ir.IntValue(ir.Bin(e.Op, ir.Int64(operand(e.X)), ir.Int64(operand(e.Y))))
		if n = folded; !isConst && err == nil {
			err = errors.New("its bounds cannot be worked out yet")
		}
	case *ir.Addr:
		place, err := f.placeOfRef(e.Ref, ir.Void)
		start, _, _, _ := place.Span()
		return int64(start), err
	case *ir.Load:
		place, err := f.placeOfRef(e.Ref, e.Ref.Scalar)
		if err != nil {
			return 0, err
		}
		return place.Int()
	default:
		err = errors.New("its address or bounds are too involved to work out")
	}
	return n, err
}

func (f *Frame) placeOfRef(r *ir.Ref, scalar ir.Scalar) (place expr.Value, err error) {
	if r.Var != nil {
		place, err = f.placeOf(r.Var)
	} else {
		var address int64
		address, err = f.compute(r.Ptr)
		place = expr.InMemory(f.Core, memory.Pointer(address), nil)
	}
	offset := r.Offset
	for _, x := range r.Index {
		if err == nil {
			var bytes int64
			bytes, err = f.compute(&ir.Binary{Op: ir.Mul, X: &ir.Binary{Op: ir.Sub, X: x.Sub, Y: x.Lower}, Y: x.Stride})
			offset += bytes
		}
	}
	return place.Part(offset, ir.TypeOf(scalar)), err
}
