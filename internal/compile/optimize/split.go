package optimize

import (
	"maps"
	"slices"

	"swsim/internal/compile/lir"
	"swsim/internal/ir"
)

// Small structures and arrays are split into scalars, as a compiler would, if every use
// names a fixed part of one. They then need no object on the stack, which is slow to make
// and to check, and which keeps their function from being inlined.

// maxLeaves is the most parts that a variable is split into.
const maxLeaves = 32

// maxPosition keeps offsets from overflowing.
const maxPosition = 1 << 29

// A leaf is a part of a variable: a scalar, a complex number, a vector, or padding.
type leaf struct {
	offset    int64
	typ       *ir.Type
	isPadding bool
	stands    *ir.Var // for it, once the variable is split
}

// A splitting is one variable that may be split.
type splitting struct {
	leaves []leaf
	// loose counts the mentions of it, and of pointers to it, that splitting would not remove.
	loose int
}

// A spot is a fixed place in such a variable.
type spot struct {
	*splitting
	offset int64
}

type splitter struct {
	*function
	splits map[*ir.Var]*splitting
	values map[*ir.Var]ir.Expr // of the pointers that are set once, before any use
}

// scalarOf returns the scalars that a leaf of a type consists of, or Void.
func scalarOf(t *ir.Type) ir.Scalar {
	switch t.Kind {
	case ir.Complex:
		return (&ir.Type{Kind: ir.Real, Size: t.Size / 2}).Scalar()
	case ir.Vector:
		return t.Elem.Scalar()
	}
	return t.Scalar()
}

// leavesOf returns the parts of a variable, or nil if it cannot be split.
func leavesOf(v *ir.Var) (leaves []leaf) {
	end := int64(0)
	var add func(t *ir.Type, offset, size int64) bool
	pad := func(to int64) {
		for end < to && len(leaves) <= maxLeaves {
			filler := ir.TypeOf(ir.U8)
			if to-end >= 4 {
				filler = ir.TypeOf(ir.I32)
			}
			leaves = append(leaves, leaf{offset: end, typ: filler, isPadding: true})
			end = end + filler.Size
		}
	}
	add = func(t *ir.Type, offset, size int64) (ok bool) {
		for ok = t.Size > 0; ok && size > 0; offset, size = offset+t.Size, size-t.Size {
			switch t.Kind {
			case ir.Array:
				ok = add(t.Elem, offset, t.Size)
			case ir.Struct:
				ok = !slices.ContainsFunc(t.Fields, func(f ir.Field) bool { return f.Bits != 0 || !add(f.Type, offset+f.Offset, f.Type.Size) })
				pad(offset + t.Size)
			case ir.Descriptor:
				ok = v.Role == ir.Temporary && v.Name == ""
				for word := int64(0); ok && word < t.Size; word += 8 {
					ok = add(typeOfDescriptorWord(word), offset+word, 8)
				}
			default:
				pad(offset)
				ok = end == offset && scalarOf(t) != ir.Void && t.Size%scalarOf(t).Size() == 0
				leaves = append(leaves, leaf{offset: offset, typ: t})
				end = offset + t.Size
			}
			ok = ok && len(leaves) <= maxLeaves
		}
		return ok
	}
	if size, isConst := v.ConstSize(); !isConst || v.Volatile || !add(v.Type, 0, size) {
		return nil
	}
	return leaves
}

func typeOfDescriptorWord(offset int64) *ir.Type {
	if offset == ir.DescriptorBase || offset == ir.DescriptorTypeTag {
		return ir.TypeOf(ir.Ptr)
	}
	return ir.TypeOf(ir.I64)
}

// split splits those of some variables in memory that it can, and reports whether there were any.
func (f *function) split(vars []*ir.Var) (some bool) {
	s := &splitter{function: f, splits: map[*ir.Var]*splitting{}, values: map[*ir.Var]ir.Expr{}}
	for _, v := range vars {
		if f.InMemory[v] {
			if leaves := leavesOf(v); leaves != nil {
				s.splits[v] = &splitting{leaves: leaves}
			}
		}
	}
	if len(s.splits) == 0 {
		return false
	}
	s.findPointers()
	ir.BodyRefs(f.Body, s.count)
	for v, split := range s.splits {
		if split.loose == 0 {
			some = true
			split.declare(v)
			delete(f.InMemory, v)
		}
	}
	if some {
		f.Body = ir.Rewrite(f.Body, s.expand)
		ir.BodyRefs(f.Body, s.rename)
	}
	return some
}

func (s *splitter) findPointers() {
	writes := map[*ir.Var]int{}
	ir.BodyRefs(s.Body, func(stmt ir.Stmt, r *ir.Ref, use ir.Use) {
		if use == ir.Write && r.Scalar == ir.Ptr && s.InRegister(r) && (r.Var.Role == ir.Temporary || s.passed[r.Var]) {
			assign, isAssign := stmt.(*ir.Assign)
			writes[r.Var]++
			if isAssign && writes[r.Var] == 1 && r.WholeScalar() != nil && !slices.Contains(s.Params, r.Var) {
				s.values[r.Var] = assign.Value
			} else {
				delete(s.values, r.Var)
			}
		}
	})
	for _, v := range slices.Collect(maps.Keys(s.values)) { // pointee takes entries out and puts them back
		if s.pointee(ir.Get(v)).splitting == nil {
			delete(s.values, v)
		}
	}
}

// pointee returns the spot that e points to, or the zero spot.
func (s *splitter) pointee(e ir.Expr) spot {
	switch e := e.(type) {
	case *ir.Addr:
		return s.spotOf(e.Ref)
	case *ir.Binary:
		if n, isConst := ir.IntValue(e.Y); isConst && e.Op == ir.Add {
			at := s.pointee(e.X)
			return spot{at.splitting, at.offset + n}
		}
	case *ir.Load:
		if value := s.values[ir.VarOf(e)]; value != nil {
			v := ir.VarOf(e)
			delete(s.values, v) // pointers may lead to each other
			defer func() { s.values[v] = value }()
			return s.pointee(value)
		}
	}
	return spot{}
}

func (s *splitter) spotOf(r *ir.Ref) spot {
	at := spot{s.splits[r.Var], 0}
	if base := r.Base(); base != nil {
		at = s.pointee(base)
	}
	if at.splitting == nil {
		return spot{}
	}
	for _, x := range r.Index {
		position, isConst := ir.IntValue(ir.Bin(ir.Sub, x.Sub, x.Lower))
		stride, hasStride := ir.IntValue(x.Stride)
		if extent, hasExtent := ir.IntValue(x.Extent); !isConst || !hasStride || max(position, -position) > maxPosition ||
			x.Extent != nil && (!hasExtent || position < 0 || position >= extent) {
			return spot{}
		}
		at.offset += position * stride
	}
	return spot{at.splitting, at.offset + r.Offset}
}

// leaf returns the one that holds a scalar at the spot, or nil.
func (at spot) leaf(s ir.Scalar) *leaf {
	for i := range at.leaves {
		if l := &at.leaves[i]; scalarOf(l.typ) == s && at.offset >= l.offset && at.offset < l.offset+l.typ.Size && (at.offset-l.offset)%s.Size() == 0 {
			return l
		}
	}
	return nil
}

// A part is one scalar of a block.
type part struct {
	offset int64
	scalar ir.Scalar
}

// parts returns those of a block at the spot, or nil unless it is whole scalars.
func (at spot) parts(size ir.Expr) (parts []part) {
	n, isConst := ir.IntValue(size)
	if !isConst || at.splitting == nil {
		return nil
	}
	next := int64(0)
	for _, l := range at.leaves {
		for offset, s := l.offset, scalarOf(l.typ); offset < l.offset+l.typ.Size && next < n; offset += s.Size() {
			if offset == at.offset+next {
				parts = append(parts, part{next, s})
				next = next + s.Size()
			}
		}
	}
	if next != n {
		return nil
	}
	return parts
}

// count keeps the tally of loose mentions for a place that a statement uses.
func (s *splitter) count(stmt ir.Stmt, r *ir.Ref, use ir.Use) {
	s.mention(r, 1)
	at, goes := s.spotOf(r), false
	switch stmt := stmt.(type) {
	case *ir.Assign:
		if r == stmt.Dst && s.values[r.Var] != nil {
			s.mention(r, -1)
			ir.ExprRefs(stmt.Value, func(r *ir.Ref, _ ir.Use) { s.mention(r, -1) })
			return
		}
	case *ir.Copy:
		from, to := s.spotOf(stmt.Src).parts(stmt.Size), s.spotOf(stmt.Dst).parts(stmt.Size)
		goes = (r == stmt.Src || r == stmt.Dst) && at.parts(stmt.Size) != nil && (from == nil || to == nil || slices.Equal(from, to))
	case *ir.Fill:
		goes = r == stmt.Dst && lir.IsZero(stmt.Byte) && at.parts(stmt.Size) != nil
	case *ir.Unset:
		goes = r.Var == stmt.Var
	case *ir.Touch:
		if r == stmt.Ref {
			return
		}
	}
	if at.splitting != nil && use != ir.Address && (goes || at.leaf(r.Scalar) != nil) && !r.Volatile && !r.Atomic && !r.Clause.IsValid() && r.Align <= 32 && at.offset%max(r.Align, 1) == 0 {
		ir.ExprRefs(&ir.Addr{Ref: r}, func(r *ir.Ref, _ ir.Use) { s.mention(r, -1) })
	}
}

func (s *splitter) mention(r *ir.Ref, n int) {
	if split := s.splits[r.Var]; split != nil {
		split.loose += n
	} else if value := s.values[r.Var]; value != nil {
		s.pointee(value).loose += n
	}
}

// declare makes the variables that stand for the leaves of v. Padding holds zeros.
func (split *splitting) declare(v *ir.Var) {
	for i := range split.leaves {
		l := &split.leaves[i]
		l.stands = v
		if l.typ != v.Type || len(v.Dims) > 0 {
			l.stands = &ir.Var{Name: v.Name, Pos: v.Pos, Role: v.Role, Type: l.typ}
		}
		if l.isPadding {
			l.stands.Role = ir.Temporary
		}
	}
}

func (at spot) isSplit() bool { return at.splitting != nil && at.loose == 0 }

// expand returns what stands for a statement that concerns all of a split variable.
func (s *splitter) expand(stmt ir.Stmt) (result []ir.Stmt) {
	partOf := func(block *ir.Ref, p part) *ir.Ref {
		r := block.Part(p.offset, p.scalar)
		r.Align = 0
		r.Packed = true
		return r
	}
	switch stmt := stmt.(type) {
	case *ir.Assign:
		if value := s.values[stmt.Dst.Var]; value != nil && s.pointee(value).isSplit() {
			return nil
		}
	case *ir.Copy:
		at := s.spotOf(stmt.Src)
		if !at.isSplit() {
			at = s.spotOf(stmt.Dst)
		}
		if !at.isSplit() {
			break
		}
		var stores []ir.Stmt
		dst := s.withFixedOperands(stmt.Dst, &result)
		for _, p := range at.parts(stmt.Size) {
			temp := s.NewTemp(p.scalar.Value())
			s.InTransit[temp] = !p.scalar.IsFloat()
			result = append(result, ir.Set(stmt.Pos, temp, &ir.Load{Ref: partOf(stmt.Src, p)}))
			stores = append(stores, &ir.Assign{At: stmt.At, Dst: partOf(dst, p), Value: ir.Get(temp)})
		}
		return append(result, stores...)
	case *ir.Fill:
		if at := s.spotOf(stmt.Dst); at.isSplit() {
			for _, p := range at.parts(stmt.Size) {
				result = append(result, &ir.Assign{At: stmt.At, Dst: partOf(stmt.Dst, p), Value: ir.Zero(p.scalar.Value())})
			}
			return result
		}
	case *ir.Unset:
		if at := (spot{splitting: s.splits[stmt.Var]}); at.isSplit() {
			for _, l := range at.leaves {
				result = append(result, &ir.Unset{At: stmt.At, Var: l.stands})
			}
			return result
		}
	}
	return []ir.Stmt{stmt}
}

// withFixedOperands returns a place whose operands no store can change, and adds the loads of those to code.
func (s *splitter) withFixedOperands(r *ir.Ref, code *[]ir.Stmt) *ir.Ref {
	once := ir.Cloner{MapExpr: func(e ir.Expr) ir.Expr {
		if load, isLoad := e.(*ir.Load); !isLoad || s.InRegister(load.Ref) && s.splits[load.Ref.Var] == nil {
			return nil
		}
		temp := s.NewTemp(e.Type())
		*code = append(*code, ir.Set(r.Pos, temp, e))
		return ir.Get(temp)
	}}
	return once.Ref(r, ir.Write)
}

// rename turns a use of a split variable into that of its leaf.
func (s *splitter) rename(stmt ir.Stmt, r *ir.Ref, use ir.Use) {
	if _, isUnset := stmt.(*ir.Unset); isUnset {
		return // it names a whole leaf already
	}
	if at := s.spotOf(r); use != ir.Address && at.isSplit() {
		l := at.leaf(r.Scalar)
		*r = ir.Ref{Var: l.stands, Offset: at.offset - l.offset, Scalar: r.Scalar, Pos: r.Pos}
	}
}
