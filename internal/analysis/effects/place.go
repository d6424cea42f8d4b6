package effects

import (
	"slices"

	"swsim/internal/ir"
)

// maxSteps bounds the way to a Place, which a linked list would make endless.
const maxSteps = 8

// A Place is some memory: a variable or a static block, and the components and
// pointers on the way from there. It stands for all the elements of the arrays on
// that way. For the dummy argument grid, grid%u(i) is
//
//	the parameter, its target, the part that describes u, its target.
//
// Equal Places are the same pointer.
type Place struct {
	root     root
	start    *Place // of the way
	steps    []step
	size     int64 // in bytes, or 0 if that is not known
	children map[step]*Place
}

// A root is an Auto variable, or a static block. Blocks of one name are one block.
type root struct {
	variable *ir.Var
	internal *ir.Global
	name     string
}

func staticRoot(g *ir.Global) root {
	if g.Linkage == ir.Internal {
		return root{internal: g}
	}
	return root{name: g.Name}
}

func (r root) isStatic() bool { return r.internal != nil || r.name != "" }

type stepKind uint8

const (
	part stepKind = iota
	// owned is a target with no other name: that of a Fortran dummy or allocatable, or new memory.
	owned
	// shared is the target of a pointer, which may be any memory whose address has escaped.
	shared
	// rest is all that lies beyond maxSteps.
	rest
)

type step struct {
	kind         stepKind
	offset, size int64 // of a part
}

func (s step) isTarget() bool { return s.kind != part }

func (a *Analysis) rootPlace(r root) *Place {
	if a.roots[r] == nil {
		p := &Place{root: r}
		p.start = p
		if r.variable != nil {
			p.size = sizeOf(r.variable)
		}
		a.roots[r] = p
	}
	return a.roots[r]
}

func sizeOf(v *ir.Var) int64 {
	if size, isConst := v.ConstSize(); isConst {
		return size
	}
	return 0
}

// storageOf returns the Place of an Auto or Static variable.
func (a *Analysis) storageOf(v *ir.Var) *Place {
	if v.Storage == ir.Static {
		return a.rootPlace(staticRoot(v.Global)).part(v.Offset, max(sizeOf(v), 1))
	}
	return a.rootPlace(root{variable: v})
}

func (p *Place) then(s step) *Place {
	if len(p.steps) > maxSteps {
		return p
	}
	if len(p.steps) == maxSteps {
		s = step{kind: rest}
	}
	if p.children[s] == nil {
		if p.children == nil {
			p.children = map[step]*Place{}
		}
		p.children[s] = &Place{root: p.root, start: p.start, steps: append(slices.Clip(p.steps), s), size: s.size}
	}
	return p.children[s]
}

func (p *Place) part(offset, size int64) *Place { return p.then(step{part, offset, size}) }

func (p *Place) target(kind stepKind) *Place { return p.then(step{kind: kind}) }

// isIndirect reports whether a pointer lies on the way to p.
func (p *Place) isIndirect() bool { return countTargets(p.steps) > 0 }

// isShared reports whether p may have names that the analysis does not know.
func (p *Place) isShared() bool {
	return slices.ContainsFunc(p.steps, func(s step) bool { return s.kind >= shared })
}

func countTargets(steps []step) (n int) {
	for _, s := range steps {
		if s.isTarget() {
			n++
		}
	}
	return n
}

// diverge returns what is left of the ways to p and q where they stop being the
// same. isApart says that they lead to different bytes there.
func diverge(p, q *Place) (left, right []step, isApart bool) {
	if p.start != q.start {
		return nil, nil, true
	}
	left, right = p.steps, q.steps
	for len(left) > 0 && len(right) > 0 {
		x, y := left[0], right[0]
		bothParts := !x.isTarget() && !y.isTarget()
		switch {
		case x.kind == rest || y.kind == rest:
			return nil, nil, false
		case bothParts && (x.offset >= y.offset+y.size || y.offset >= x.offset+x.size):
			return nil, nil, true
		case x != y && !(x.isTarget() && y.isTarget()):
			return left, right, false
		}
		left, right = left[1:], right[1:]
	}
	return left, right, false
}

// overlaps reports whether p and q share bytes by the ways that lead to them, as do
// a structure and its component, the members of a union, or equivalenced variables.
func (p *Place) overlaps(q *Place) bool {
	left, right, isApart := diverge(p, q)
	return !isApart && countTargets(left) == countTargets(right)
}

// leadsTo reports whether q overlaps p, or lies behind a pointer in p.
func (p *Place) leadsTo(q *Place) bool {
	left, right, isApart := diverge(p, q)
	return !isApart && countTargets(left) <= countTargets(right)
}

// holds reports whether all of q lies in p.
func (p *Place) holds(q *Place) bool {
	left, right, isApart := diverge(p, q)
	return !isApart && len(left) == 0 && countTargets(right) == 0 && len(p.steps) <= maxSteps
}

// Overlap reports whether two Static variables, of any procedures, share storage.
func Overlap(x, y *ir.Var) bool {
	if x.Storage != ir.Static || y.Storage != ir.Static || staticRoot(x.Global) != staticRoot(y.Global) {
		return false
	}
	return x.Offset < y.Offset+sizeOf(y) && y.Offset < x.Offset+sizeOf(x)
}

// SharesBytes reports whether a field has bytes in common with another, as in a union.
func SharesBytes(fields []ir.Field, f ir.Field) bool {
	return f.Bits != 0 || slices.ContainsFunc(fields, func(g ir.Field) bool {
		return g != f && g.Offset < f.Offset+f.Type.Size && f.Offset < g.Offset+g.Type.Size
	})
}

// A component is the part of a variable that an access selects.
type component struct {
	steps       []step
	kind        *ir.Type // nil if it is not known
	allocatable bool     // it is a descriptor that owns its target
}

// componentOf follows the offset of r into the type that it starts from. size is that
// of the access, or 0 for an address.
func componentOf(r *ir.Ref, size int64) component {
	c := component{kind: typeAt(r)}
	offset, named := r.Offset, r.Components()
	for c.kind != nil {
		t := c.kind.Element()
		c.kind = t
		if t.Kind == ir.Complex && 2*size == t.Size && offset%size == 0 {
			c.steps = append(c.steps, step{part, offset, size})
			c.kind = &ir.Type{Kind: ir.Real, Size: size}
		}
		// The address of a structure is also that of its first component.
		isWhole := offset == 0 && (size == 0 && named <= 0 || size >= t.Size)
		if t.Kind != ir.Struct || isWhole {
			break
		}
		i := slices.IndexFunc(t.Fields, func(f ir.Field) bool { return f.Offset <= offset && offset+max(size, 1) <= f.Offset+f.Type.Size })
		if i < 0 || SharesBytes(t.Fields, t.Fields[i]) {
			break
		}
		f := t.Fields[i]
		c = component{append(c.steps, step{part, f.Offset, f.Type.Size}), f.Type, f.IsAllocatable}
		offset -= f.Offset
		named--
	}
	return c
}

// typeAt returns the type of what r starts from, or nil.
func typeAt(r *ir.Ref) *ir.Type {
	if r.Var != nil {
		return r.Var.Type
	}
	load, ok := r.Ptr.(*ir.Load)
	if !ok {
		return nil
	}
	pointer := componentOf(load.Ref, ir.Ptr.Size()).kind
	if pointer == nil || pointer.Kind != ir.Pointer && pointer.Kind != ir.Descriptor {
		return nil
	}
	return pointer.Elem
}

// targetKind says whether the pointer at r owns what it leads to.
func targetKind(r *ir.Ref, c component) stepKind {
	isParameter := r.Var != nil && r.Var.Role == ir.Temporary && r.Var.Type.Kind == ir.Pointer
	ownsTarget := c.kind != nil && c.kind.Kind == ir.Descriptor && (c.allocatable || len(c.steps) == 0 && !c.kind.DescribesPointer())
	if isParameter || ownsTarget {
		return owned
	}
	return shared
}

// partsOf divides a scalar of a type into the Places that are assigned one by one.
func partsOf(p *Place, t *ir.Type) (parts []*Place) {
	const maxFields = 32
	switch {
	case t.Kind == ir.Complex:
		return []*Place{p.part(0, t.Size/2), p.part(t.Size/2, t.Size/2)}
	case t.Kind != ir.Struct || len(t.Fields) == 0 || len(t.Fields) > maxFields:
		return []*Place{p}
	}
	for _, f := range t.Fields {
		if SharesBytes(t.Fields, f) {
			return []*Place{p}
		}
		parts = append(parts, partsOf(p.part(f.Offset, f.Type.Size), f.Type)...)
	}
	return parts
}
