package types

import (
	"cmp"
	"fmt"
	"strings"

	"swsim/internal/ir"
	"swsim/internal/ir/clabi"
)

// String writes t as in a cast.
func (t *Type) String() string { return strings.TrimSpace(t.around("")) }

// around writes the declaration of inner as a t.
func (t *Type) around(inner string) string {
	var qualifiers string
	if t.Const {
		qualifiers = "const "
	}
	if t.Volatile {
		qualifiers += "volatile "
	}
	if t.Space != clabi.Private {
		qualifiers = t.Space.String() + " " + qualifiers
	}
	name := t.name
	switch {
	case t.Typedef != "":
		name = t.Typedef
	case t.Kind == Pointer:
		if inner = "*" + qualifiers + inner; t.Elem.Typedef == "" && (t.Elem.Kind == Array || t.Elem.Kind == Func) {
			inner = "(" + inner + ")"
		}
		return t.Elem.around(inner)
	case t.Kind == Array:
		if n, isConst := ir.IntValue(t.Len); isConst {
			return t.Elem.around(fmt.Sprintf("%s[%d]", inner, n))
		}
		return t.Elem.around(inner + "[]")
	case t.Kind == Func:
		return t.Elem.around(inner + "(" + t.paramList() + ")")
	case t.Kind == Complex:
		name = t.Elem.String() + " _Complex"
	case t.Kind == Vector:
		name = fmt.Sprintf("vector of %d %s", t.Lanes(), t.Elem)
	case t.Kind == Struct && t.Record.Union:
		name = "union " + cmp.Or(t.Record.Tag, "(unnamed)")
	case t.Kind == Struct:
		name = "struct " + cmp.Or(t.Record.Tag, "(unnamed)")
	}
	return qualifiers + name + " " + inner
}

func (t *Type) paramList() string {
	var list []string
	for _, param := range t.Params {
		list = append(list, param.String())
	}
	if t.Variadic {
		list = append(list, "...")
	} else if t.Prototype && list == nil {
		return "void"
	}
	return strings.Join(list, ", ")
}

func (t *Type) irKind() ir.Kind {
	switch {
	case t.Is(Bool):
		return ir.Logical
	case t.Kind == Integer && t.Unsigned:
		return ir.Uint
	case t.Kind == Complex && t.Elem.Kind != Real:
		return ir.Vector
	case t.Kind == Struct && !t.Record.Complete:
		return ir.Opaque
	}
	return [...]ir.Kind{
		Integer: ir.Int, Real: ir.Real, Half: ir.Uint, Complex: ir.Complex, Vector: ir.Vector,
		Pointer: ir.Pointer, Array: ir.Array, Struct: ir.Struct, Refused: ir.Opaque,
	}[t.Kind]
}

// A Describer turns types into those of the IR. The zero Describer is ready to use.
type Describer struct {
	known   map[*Type]*ir.Type
	records map[recordName]*ir.Type
}

type recordName struct {
	record   *Record
	typedef  string
	align    int64
	complete bool
}

// Describe returns the IR's form of t.
func (d *Describer) Describe(t *Type) *ir.Type {
	if d.known == nil {
		d.known, d.records = map[*Type]*ir.Type{}, map[recordName]*ir.Type{}
	}
	if t.Kind == Struct {
		return d.record(t)
	}
	if known := d.known[t]; known != nil {
		return known
	}
	result := &ir.Type{Kind: t.irKind(), Name: t.Unqualified().String(), Size: t.Size(), Align: t.Align()}
	d.known[t] = result
	elem := t.Elem
	switch t.Kind {
	case Void, Func:
		result.Size = 0
		return result
	case Array:
		for elem = t; elem.Kind == Array; elem = elem.Elem {
			extent, _ := ir.IntValue(elem.Len)
			result.Bounds = append(result.Bounds, ir.Bound{Extent: extent, Stride: elem.Elem.Size()})
		}
	}
	if elem != nil {
		result.Elem = d.Describe(elem)
	}
	return result
}

func (d *Describer) record(t *Type) *ir.Type {
	key := recordName{t.Record, t.Typedef, t.Align(), t.Record.Complete}
	if known := d.records[key]; known != nil {
		return known
	}
	result := &ir.Type{Kind: t.irKind(), Name: t.Unqualified().String(), Size: t.Size(), Align: t.Align()}
	d.records[key] = result
	for _, f := range t.Record.Fields {
		result.Fields = append(result.Fields, ir.Field{
			Name: f.Name, Pos: f.Pos, Type: d.Describe(f.Type), Offset: f.Offset, BitOffset: uint8(f.BitOffset), Bits: uint8(f.Bits),
		})
	}
	return result
}
