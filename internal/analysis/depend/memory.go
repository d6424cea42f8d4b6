package depend

import (
	"slices"

	"swsim/internal/analysis/effects"
	"swsim/internal/analysis/poly"
	"swsim/internal/ir"
)

type staticKey struct {
	global       *ir.Global
	offset, size int64
	kind         ir.Kind
	elementSize  int64
}

func keyOfStatic(v *ir.Var) staticKey {
	size, _ := v.ConstSize()
	return staticKey{v.Global, v.Offset, size, v.Type.Kind, v.Type.Size}
}

type memoKey struct {
	node *Node
	text string
}

// A limit is one thing that must hold of an access for it to be in bounds.
type limit struct {
	margin poly.Poly // must be >= 0
	extent poly.Poly // of the dimension, for an upper limit
	// dimension is that extent for a lower limit too.
	dimension poly.Poly
	// declared says that the limit is the program's own, and exact.
	declared bool
}

func (a *Analysis) newNode(n *Node) *Node {
	a.nodes++
	n.serial = a.nodes
	return n
}

func (n *Node) isInteger() bool { s := n.Type.Scalar(); return s != ir.Void && !s.IsFloat() }

// nameIn returns the user's name for v, which may be a descriptor without one.
func nameIn(f *ir.Func, v *ir.Var) string {
	if v.Name == "" && v.Type.Kind == ir.Descriptor {
		if i := slices.IndexFunc(f.Vars, func(other *ir.Var) bool { return other.Descriptor == v }); i >= 0 {
			return f.Vars[i].Name
		}
	}
	return v.Name
}

// nodeOf returns the Node of an Auto or Static variable.
func (w *walker) nodeOf(v *ir.Var) *Node {
	if v.Storage == ir.Auto {
		if w.frame.locals[v] == nil {
			w.frame.locals[v] = w.newNode(&Node{Name: nameIn(w.frame.fn, v), Type: v.Type.Element(), Var: v, frame: w.frame.depth})
		}
		return w.frame.locals[v]
	}
	key := keyOfStatic(v)
	if w.statics[key] == nil {
		n := w.newNode(&Node{Name: nameIn(w.frame.fn, v), Type: v.Type.Element(), Var: v, exposed: true, overlaid: sharesStorage(v), IsInput: !v.Global.ReadOnly})
		w.statics[key] = n
		if n.IsInput {
			w.Roots = append(w.Roots, n)
		}
	}
	return w.statics[key]
}

// An Argument is a parameter of a function, and the variable that it gives.
type Argument struct {
	// Held is Param itself for a value. Otherwise Param points to it: a dummy
	// argument, its descriptor, or a variable of the host procedure.
	Param, Held *ir.Var
	Name        string
}

// ArgumentsOf returns one Argument for each parameter.
func ArgumentsOf(f *ir.Func) []Argument {
	list := make([]Argument, len(f.Params))
	for i, param := range f.Params {
		list[i] = Argument{param, param, param.Name}
		for _, v := range f.Vars {
			if v.Storage == ir.Based && param.Role == ir.Temporary && ir.VarOf(v.Addr) == param && list[i].Held == param {
				list[i].Held, list[i].Name = v, nameIn(f, v)
			}
		}
	}
	return list
}

func (w *walker) bindArguments(f *ir.Func) {
	for _, arg := range ArgumentsOf(f) {
		n := w.nodeOf(arg.Param)
		if arg.Param != arg.Held {
			pointer := n
			n = w.newNode(&Node{Name: arg.Name, Type: arg.Held.Type.Element(), Var: arg.Held})
			p := place{node: n}
			if dims := arg.Held.Dims; len(dims) > 0 && dims[len(dims)-1].Extent == nil {
				p = w.sized(n)
			}
			w.bindings.set(pointer, binding{value: w.pointerTo(p)})
		}
		n.IsInput, w.Roots = true, append(w.Roots, n)
	}
}

// sized returns the start of an array whose size only the caller knows.
func (w *walker) sized(n *Node) place {
	if n.Size == nil {
		n.Size = w.newInput(Size, "size("+n.Name+")", n)
	}
	return place{node: n, room: n.Size.poly().Scale(max(n.Type.Size, 1)), measured: true}
}

func (w *walker) pointerTo(p place) poly.Poly {
	var operands []poly.Poly
	for _, sub := range p.subs {
		operands = append(operands, sub.value)
	}
	s := w.newSymbol(address, operands...)
	s.place = &p
	return s.poly()
}

// newBlock returns a pointer to new memory, which holds v if that is not nil.
func (w *walker) newBlock(v *ir.Var, size poly.Poly) poly.Poly {
	n := w.newNode(&Node{Type: ir.TypeOf(ir.Void), frame: w.depth, isBlock: true})
	if v != nil {
		n.Name, n.Type, n.Var = v.Name, v.Type.Element(), v
	}
	return w.pointerTo(place{node: n, room: w.plain(size), measured: true})
}

// pointee returns where a pointer leads. through, which may be nil, is the
// access that goes there.
func (w *walker) pointee(pointer poly.Poly, through *ir.Ref) place {
	var base *Symbol
	w.each(pointer, func(s *Symbol) {
		if c, _ := coefficient(pointer, s.Atom); c == 1 && (base == nil || base.place == nil) && (s.place != nil || s.origin != nil && s.origin.node.Type.Size == 8) {
			base = s
		}
	})
	if base == nil {
		return place{node: w.lost, blurred: true, mayBeNull: w.mayBeNull(pointer), bytes: bytes{adrift: true}}
	}
	if base.place == nil {
		base.place = w.targetOf(*base.origin, through)
	}
	p, moved := *base.place, pointer.Sub(base.poly())
	if n := p.node; n.Type.Kind == ir.Opaque && n.Type.Size == 0 && through != nil && n != w.lost {
		n.Type = typeThrough(through)
		if n.Name == "" {
			n.Name, n.Var = through.Name(), through.Var
		}
	}
	if len(moved) > 0 {
		p.before, p.room = p.before.Add(moved), p.room.Sub(moved)
		p.bytes.offset = p.bytes.offset.Add(moved)
		size := p.node.Type.Size
		whole := size > 0 && !slices.ContainsFunc(moved, func(t poly.Term) bool { return t.Coef%size != 0 })
		switch last := len(p.subs) - 1; {
		case whole && p.open == 0 && p.node.Parent == nil:
			p.subs, p.open = append(slices.Clip(p.subs), subscript{value: divided(moved, size), stride: poly.Const(size)}), 1
		case whole && p.open == 1 && p.subs[last].stride.Equal(poly.Const(size)):
			p.subs = slices.Clone(p.subs)
			p.subs[last].value = p.subs[last].value.Add(divided(moved, size))
		default:
			p.node, p.blurred = p.node.Root(), true
		}
	}
	return p
}

func typeThrough(r *ir.Ref) *ir.Type {
	if r == nil {
		return ir.TypeOf(ir.Void)
	} else if r.Var != nil {
		return r.Var.Type.Element()
	} else if r.Offset != 0 || r.Scalar == ir.Void {
		return ir.Bytes(1, 1)
	}
	return ir.TypeOf(r.Scalar)
}

// targetOf returns where an input leads that is used as an address.
func (w *walker) targetOf(holder place, through *ir.Ref) *place {
	n, t := holder.node, w.tableAt(holder)
	if t.Target == nil {
		target := w.newNode(&Node{Name: t.Name, Type: typeThrough(through), Var: n.Var, holder: n, IsInput: true, aliased: true})
		switch {
		case n.InDescriptor():
			target.Name, target.Type, target.aliased = n.Name, n.Parent.Type.Elem.Element(), n.Parent.mayPoint()
			target.exposed = true
		case n.Type.Kind == ir.Pointer && n.Type.Elem.Size > 0:
			target.Name, target.Type = n.Name, n.Type.Elem.Element()
		}
		t.Target = target
	}
	p := place{node: t.Target}
	if !n.InDescriptor() {
		p = w.sized(t.Target)
	}
	p.subs, p.blurred = holder.subs, holder.blurred
	p.bytes.adrift = len(holder.subs) > 0 || holder.blurred
	return &p
}

// mayPoint reports whether a descriptor may be that of a pointer, rather than of
// an allocatable or an assumed-shape array.
func (n *Node) mayPoint() bool {
	if n.Parent == nil {
		return n.Type.DescribesPointer()
	}
	return !slices.ContainsFunc(n.Parent.Type.Fields, func(f ir.Field) bool { return f.Offset == n.Offset && f.IsAllocatable })
}

// resolve returns the place of size bytes at r. A size of 0 is not known.
func (w *walker) resolve(r *ir.Ref, size int64) place {
	p, _ := w.locate(r, size, false)
	return p
}

// locate is resolve with the limits of the access. Under isAddress, r may be the
// start of anything up to the end of its array.
func (w *walker) locate(r *ir.Ref, size int64, isAddress bool) (place, []limit) {
	var p place
	if base := r.Base(); base != nil {
		p = w.pointee(w.value(base), r)
	} else {
		p.node = w.nodeOf(r.Var)
		p.bytes.offset = poly.Const(r.Var.Offset)
	}
	own := min(len(r.Index), 1) // the subscripts of the array itself, rather than of components
	if r.Var != nil {
		own = min(len(r.Index), len(r.Var.Dims))
		if r.Var.Type.Size != p.node.Type.Size && r.Var.Type.Kind != ir.Array && p.node != w.lost {
			p.node, p.blurred = p.node.Root(), true
		}
	}
	var limits []limit
	moved := poly.Const(r.Offset)
	p.bytes.offset, p.bytes.size = p.bytes.offset.Add(moved), size
	open := p.open
	p.subs = slices.Clone(p.subs)
	for i, x := range r.Index {
		sub := subscript{value: w.value(x.Sub), lower: w.value(x.Lower), stride: w.plain(w.value(x.Stride)), bounded: x.Extent != nil}
		if sub.bounded {
			sub.extent = w.plain(w.value(x.Extent))
			limits = append(limits, limit{above(sub.extent, sub.offset()), sub.extent, sub.extent, true})
		}
		if sub.bounded || w.language == ir.Fortran {
			limits = append(limits, limit{margin: sub.offset(), dimension: sub.extent, declared: true})
		}
		limits = append(limits, w.sectionLimits(r, i, sub.value)...)
		p.bytes.terms = append(slices.Clip(p.bytes.terms), sub)
		if p.measured || isAddress {
			moved = moved.Add(sub.offset().Mul(sub.stride))
		}
		if i < own && open > 0 {
			p.advance(sub, open)
		} else {
			p.subs = append(p.subs, sub)
		}
	}
	if len(r.Index) > own || open == 0 && own > 0 {
		p.open = own
	}
	switch {
	case p.measured:
		p.before, p.room = p.before.Add(moved), p.room.Sub(moved)
		// The bounds of an automatic or allocatable array say all there is to say.
		isOwnBlock := p.node.isBlock && w.language == ir.Fortran && (r.Var == nil || r.Var.Descriptor != nil || r.Var == p.node.Var)
		if !isOwnBlock && (len(r.Index) > 0 || p.node.Size != nil || r.Var == nil) {
			root := p.node.Root()
			isDeclared := root.Size == nil && !root.aliased && size > 0
			limits = append(limits, limit{margin: p.room.Sub(poly.Const(max(size, 1))), extent: p.before.Add(p.room), declared: isDeclared})
			if w.language == ir.C {
				limits = append(limits, limit{margin: p.before, declared: isDeclared})
			}
		}
	case isAddress && r.Var != nil && len(r.Var.Dims) > 0:
		p.room, p.measured = w.bytesOf(r.Var)
		p.before, p.room = moved, p.room.Sub(moved)
	}
	if isAddress {
		return w.addressed(p, r, own), limits
	}
	n, exact := w.descend(p.node, r.Offset, size)
	p.node, p.partial = n, !exact
	p.blurred = p.blurred || size == 0 || r.Offset+size > p.node.Root().Type.Size && r.Offset+size > n.Type.Size && n.Type.Kind != ir.Character
	return p, limits
}

// advance moves a pointer into an array by one subscript of its own.
func (p *place) advance(by subscript, open int) {
	for i := len(p.subs) - open; i < len(p.subs); i++ {
		sub := &p.subs[i]
		sameDimension := by.bounded && sub.bounded && by.extent.Equal(sub.extent) && len(sub.offset()) == 0
		if sub.stride.Equal(by.stride) && (open == 1 || sameDimension) {
			sub.value = sub.value.Add(by.offset())
			return
		}
	}
	p.blurred = true
}

// addressed finds the component whose address r takes. At offset 0 that may be
// the structure or its first component, so the number of subscripts and the text decide.
func (w *walker) addressed(p place, r *ir.Ref, own int) place {
	components := r.Components()
	offset := r.Offset
	for ; p.node.Type.Kind == ir.Struct && (offset > 0 || components > 0); components-- {
		fields := p.node.Type.Fields
		i := slices.IndexFunc(fields, func(f ir.Field) bool { return offset >= f.Offset && offset < f.Offset+f.Type.Size })
		if i < 0 || effects.SharesBytes(fields, fields[i]) {
			break
		}
		p.node, offset = w.field(p.node, fields[i]), offset-fields[i].Offset
		p.open = min(len(fields[i].Type.Bounds), len(r.Index)-own)
	}
	if offset != 0 || len(r.Index) > own && p.node.Parent == nil && p.node.Type.Kind == ir.Struct {
		p.blurred = true
	}
	return p
}

func (w *walker) bytesOf(v *ir.Var) (size poly.Poly, known bool) {
	size = poly.Const(v.Type.Size)
	for _, d := range v.Dims {
		if d.Extent == nil || v.Length != nil || v.Descriptor != nil {
			return nil, false
		}
		size = size.Mul(w.plain(w.peek(d.Extent)))
	}
	return size, true
}
