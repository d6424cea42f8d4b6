package depend

import (
	"fmt"
	"slices"
	"strings"

	"swsim/internal/analysis/effects"
	"swsim/internal/analysis/poly"
	"swsim/internal/ir"
)

// A Node is a variable, one of its components, or what a pointer leads to. It
// stands for all the elements of the arrays on the way there.
type Node struct {
	Name   string   // "grid%nx"
	Type   *ir.Type // of one element
	Var    *ir.Var  // that the way starts from, or nil
	Parent *Node    // that it is a part of
	Offset int64    // in an element of Parent

	// Parts are the components, or the words of a descriptor, that are used.
	Parts []*Node
	// Tables hold the integers that are read before the function sets them.
	Tables []*Table
	// Size is the number of elements, where only the caller knows it.
	Size *Symbol
	// Allocated says that the function itself gives this pointer a target.
	Allocated bool
	// IsInput says that the caller provides the contents.
	IsInput bool
	Written bool

	holder      *Node   // the pointer that leads here
	pointer     *Symbol // the value that leads here, if a loop changes it
	swapped     bool    // that loop only exchanges it with others
	aliased     bool    // another Node may be the same memory
	overlaid    bool    // another variable certainly shares its storage
	exposed     bool    // a pointer may lead to it
	frame       int     // the loop depth of the call that it is a local variable of
	isBlock     bool    // the function has allocated it
	versioned   bool    // it is written by parts, as an array is
	data        bool    // something that depends on data has been stored in it
	accumulates bool    // it is the s of some s = s + x
	serial      int
}

// Any is the subscript of a Table that stands for all.
const Any = -1 << 62

// A Table is the elements of an integer or pointer Node that match some subscripts.
type Table struct {
	Name string
	// Subscripts has one for each dimension on the way to the Node.
	Subscripts []int64
	// Least and Greatest bound the values. They are one Symbol for one element.
	Least, Greatest *Symbol
	// Target is what the values point to, if they are used as addresses.
	Target *Node
}

// Root returns the variable's Node, or the pointer's target, that n is a part of.
func (n *Node) Root() *Node {
	for n.Parent != nil {
		n = n.Parent
	}
	return n
}

func (n *Node) within(ancestor *Node) bool {
	for ; n != nil; n = n.Parent {
		if n == ancestor {
			return true
		}
	}
	return false
}

// Overlaps reports whether one of two Nodes is the other, or a part of it.
func (n *Node) Overlaps(other *Node) bool { return n.within(other) || other.within(n) }

// Part returns the part at an offset, or nil if it is not used.
func (n *Node) Part(offset int64) *Node {
	if i := slices.IndexFunc(n.Parts, func(p *Node) bool { return p.Offset == offset }); i >= 0 {
		return n.Parts[i]
	}
	return nil
}

func (a *Analysis) part(n *Node, offset int64, name string, t *ir.Type) *Node {
	p := n.Part(offset)
	if p == nil {
		p = a.newNode(&Node{Name: name, Type: t.Element(), Var: n.Var, Parent: n, Offset: offset, IsInput: n.IsInput, frame: n.frame})
		n.Parts = append(n.Parts, p)
	}
	return p
}

func (a *Analysis) field(n *Node, f ir.Field) *Node {
	separator := "%"
	if a.language == ir.C {
		separator = "."
	}
	return a.part(n, f.Offset, n.Name+separator+f.Name, f.Type)
}

// descend returns the smallest Node that holds size bytes at offset, and whether
// they are all of it. A size of 0 is not known.
func (a *Analysis) descend(n *Node, offset, size int64) (_ *Node, exact bool) {
	t := n.Type
	switch {
	case size == 0 || offset < 0 || offset+size > t.Size:
		return n, false
	case t.Kind == ir.Struct:
		for _, f := range t.Fields {
			if f.Offset <= offset && offset+size <= f.Offset+f.Type.Size && !effects.SharesBytes(t.Fields, f) {
				return a.descend(a.field(n, f), offset-f.Offset, size)
			}
		}
	case t.Kind == ir.Descriptor && size == 8 && offset%8 == 0:
		name, word := n.Name, ir.TypeOf(ir.I64)
		switch dim, field := DescriptorWord(offset); {
		case offset == ir.DescriptorBase:
			word = ir.TypeOf(ir.Ptr)
		case field == ir.DescriptorLower:
			name = fmt.Sprintf("lbound(%s,%d)", n.Name, dim+1)
		case field == ir.DescriptorExtent:
			name = fmt.Sprintf("size(%s,%d)", n.Name, dim+1)
		}
		return a.part(n, offset, name, word), true
	case t.Kind == ir.Complex && size*2 == t.Size && offset%size == 0:
		return a.part(n, offset, n.Name, &ir.Type{Kind: ir.Real, Size: size}), true
	}
	return n, offset == 0 && size == t.Size && !isUnion(t)
}

// DescriptorWord returns the dimension that a descriptor's word describes and the
// word's offset in it, or -1 twice.
func DescriptorWord(offset int64) (dim, field int64) {
	offset -= ir.DescriptorDims
	if offset < 0 {
		return -1, -1
	}
	return offset / ir.DescriptorDimSize, offset % ir.DescriptorDimSize
}

// InDescriptor reports whether n is a word of a descriptor.
func (n *Node) InDescriptor() bool { return n.Parent != nil && n.Parent.Type.Kind == ir.Descriptor }

// A subscript selects in one dimension.
type subscript struct {
	value, lower, stride poly.Poly
	extent               poly.Poly
	bounded              bool // extent is known
}

func (s subscript) offset() poly.Poly { return s.value.Sub(s.lower) }

// A place is where an access or a pointer leads.
type place struct {
	node      *Node
	subs      []subscript
	open      int  // how many of the last subs a pointer may move along
	blurred   bool // subs do not say which element it is
	partial   bool // it is not all of an element of node
	mayBeNull bool // the pointer that leads there
	// before and room are the bytes of the object before the place and from it on.
	before, room poly.Poly
	measured     bool // they are known
	bytes        bytes
}

func patternOf(p place) []int64 {
	pattern := make([]int64, len(p.subs))
	for i, sub := range p.subs {
		n, isConst := sub.value.Value()
		pattern[i] = n
		if !isConst || p.blurred {
			pattern[i] = Any
		}
	}
	return pattern
}

// tableAt returns the Table of a place whose contents are an input.
func (a *Analysis) tableAt(p place) *Table {
	n, pattern := p.node, patternOf(p)
	if i := slices.IndexFunc(n.Tables, func(t *Table) bool { return slices.Equal(t.Subscripts, pattern) }); i >= 0 {
		return n.Tables[i]
	}
	t := &Table{Name: n.Name, Subscripts: pattern}
	n.Tables = append(n.Tables, t)
	if slices.ContainsFunc(pattern, func(sub int64) bool { return sub != Any }) {
		var subs []string
		for _, sub := range pattern {
			subs = append(subs, strings.Replace(fmt.Sprint(sub), fmt.Sprint(Any), ":", 1))
		}
		t.Name = (&ir.Ref{Var: &ir.Var{Name: n.Name}}).Spell(a.language, subs)
	}
	switch {
	case n.Type.Kind == ir.Pointer:
	case slices.Contains(pattern, Any) || p.blurred:
		t.Least, t.Greatest = a.newInput(Least, "minval("+t.Name+")", n), a.newInput(Greatest, "maxval("+t.Name+")", n)
	default:
		t.Least = a.newInput(Scalar, t.Name, n)
		t.Greatest = t.Least
	}
	return t
}

// mayOverlap reports whether two Nodes that are not part of one another may
// still be the same memory, and whether that is certain.
func mayOverlap(a, b *Node) (may, certain bool) {
	x, y := a.Root(), b.Root()
	if x == y {
		return false, false
	}
	if x.overlaid && y.overlaid {
		shared := effects.Overlap(x.Var, y.Var)
		return shared, shared
	}
	// As in C, types must match, except for characters and whole structures.
	if s, t := a.Type.Scalar(), b.Type.Scalar(); s.Size() > 1 && t.Size() > 1 && s != t {
		return false, false
	}
	reachable := func(n *Node) bool { return n.aliased || n.exposed || n.IsInput && n.Var.Storage != ir.Auto }
	return x.aliased && reachable(y) || y.aliased && reachable(x), false
}

// sharesStorage reports whether EQUIVALENCE, or another layout of a COMMON block,
// gives a part of v a second name.
func sharesStorage(v *ir.Var) bool {
	return slices.ContainsFunc(v.Global.Members, func(other *ir.Var) bool { return keyOfStatic(other) != keyOfStatic(v) && effects.Overlap(v, other) })
}

// IsAliased reports whether n is reached through a pointer, which may lead anywhere.
func (n *Node) IsAliased() bool { return n.Root().aliased }

func isUnion(t *ir.Type) bool {
	return slices.ContainsFunc(t.Fields, func(f ir.Field) bool { return effects.SharesBytes(t.Fields, f) })
}
