package c

import (
	"math"
	"strconv"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/front/c/syntax"
	"swsim/internal/front/c/types"
	"swsim/internal/ir"
)

func (c *compiler) recordType(n *syntax.Record) *types.Type {
	t := c.scope.tags[n.Tag]
	if !n.Defined {
		t = c.scope.lookUpTag(n.Tag)
	}
	switch {
	case t == nil:
		t = types.NewRecord(n.Tag, n.Union)
	case t.Kind != types.Struct || t.Record.Union != n.Union:
		panic(c.errorf(n.Pos, "'%s' was declared as another kind of tag", n.Tag))
	case !n.Defined:
		return t
	case t.Record.Complete && syntax.InLibrary(n.Pos):
		return t
	case t.Record.Complete && !t.Record.FromLibrary:
		panic(c.errorf(n.Pos, "redefinition of '%s'", t))
	case t.Record.Complete:
		t = types.NewRecord(n.Tag, n.Union)
	}
	if home := c.scope; n.Tag != "" {
		for c.fn.inPrototype && !n.Defined && home.parent != nil { // so that a later definition completes it
			home = home.parent
		}
		home.setTag(n.Tag, t)
	}
	if !n.Defined {
		return t
	}
	if failed := c.attempt(func() { c.defineRecord(t.Record, n) }); failed != nil {
		t.Record.Fault = failed.reason
		panic(failed)
	}
	return t
}

func (c *compiler) defineRecord(record *types.Record, n *syntax.Record) {
	c.refuseAttributes(n.Attributes)
	var fields []*types.Field
	seen := map[string]bool{}
	packed := findAttribute(n.Attributes, "packed") != nil
	for _, member := range n.Members {
		decl, ok := member.(*syntax.Decl)
		if !ok {
			c.stmt(member)
			continue
		}
		base := c.specType(decl.Specs)
		if len(decl.Declarators) == 0 && decl.Record != nil && decl.Record.Tag == "" {
			fields = append(fields, &types.Field{Type: base, Packed: packed})
		}
		for _, d := range decl.Declarators {
			if seen[d.Name] {
				panic(c.errorf(d.Pos, "duplicate member '%s'", d.Name))
			}
			seen[d.Name] = d.Name != ""
			f := c.field(base, decl.Specs, d)
			f.Packed = f.Packed || packed
			fields = append(fields, f)
		}
	}
	if record.Complete {
		panic(c.errorf(n.Pos, "nested redefinition of '%s'", n.Tag))
	}
	c.checkRecordSize(n.Union, fields, n.Pos)
	record.FromLibrary = syntax.InLibrary(n.Pos)
	record.Define(fields, c.alignment(n.Attributes), c.pack)
}

func (c *compiler) checkRecordSize(union bool, fields []*types.Field, pos source.Pos) {
	members, size := 0, int64(0)
	for _, f := range fields {
		if members += 1 + f.Type.Members(); members > MaxMembers {
			panic(c.report(diag.Limit, pos, "", "a structure has more than the limit of %d members, with those of its members", MaxMembers))
		}
		if size += f.Type.Size(); size > MaxObjectSize && !union {
			panic(c.report(diag.Limit, pos, "", "a structure is larger than the limit of %d GB", MaxObjectSize>>30))
		}
	}
}

func (c *compiler) field(base *types.Type, specs *syntax.Specs, d *syntax.Declarator) *types.Field {
	t, attributes := c.declaredType(base, specs, d)
	f := &types.Field{Name: d.Name, Pos: d.Pos, Type: t, Aligned: c.alignment(attributes), Packed: findAttribute(attributes, "packed") != nil}
	switch {
	case t.IsVariable():
		panic(c.unsupported(d.Pos, "a member whose size is not a constant"))
	case t.Kind == types.Func || t.Kind != types.Array && !c.isComplete(t):
		panic(c.errorf(d.Pos, "member '%s' has incomplete type '%s'", d.Name, t))
	case d.Width == nil && d.Name == "":
		panic(c.errorf(specs.Pos, "expected the name of a member"))
	case d.Width == nil:
		return f
	case t.Kind == types.Refused:
		panic(c.unsupported(d.Pos, "the type '%s'", t))
	case t.Kind != types.Integer:
		panic(c.errorf(d.Pos, "bit-field has non-integral type '%s'", t))
	}
	f.IsBitField, f.Bits = true, c.constant(d.Width)
	if f.Bits < 0 || f.Bits > 8*t.Size() || f.Bits == 0 && d.Name != "" {
		panic(c.errorf(d.Width.Position(), "a bit-field of type '%s' cannot have %d bits", t, f.Bits))
	}
	return f
}

// enumType returns the integer type that gcc gives an enumeration.
func (c *compiler) enumType(n *syntax.Enum, packed bool) *types.Type {
	if n.Constants == nil {
		if t := c.scope.lookUpTag(n.Tag); t != nil && t.Kind == types.Integer {
			return t
		}
		return types.UInt
	}
	var next, lowest, highest int64
	for _, d := range n.Constants {
		if d.Init != nil {
			next = c.constant(d.Init)
		}
		t := types.Int
		if next > math.MaxUint32 || next < math.MinInt32 {
			t = types.Long
		} else if next > math.MaxInt32 {
			t = types.UInt
		}
		c.declare(d.Ident, &symbol{kind: constantSymbol, typ: t, value: ir.IntOf(t.Scalar(), next)})
		lowest, highest, next = min(lowest, next), max(highest, next), next+1
	}
	size := int64(4)
	if packed {
		size = 1
	}
	if lowest < 0 {
		highest = 2 * min(max(highest, ^lowest), math.MaxUint32)
	}
	for size < 8 && highest>>(8*size) != 0 {
		size *= 2
	}
	t := types.IntOfSize(size, lowest == 0)
	if n.Tag != "" {
		t = t.With(func(t *types.Type) { t.Typedef = "enum " + n.Tag })
		c.scope.setTag(n.Tag, t)
	}
	return t
}

// packPragma obeys pack(n), pack(), pack(push), pack(push, n) and pack(pop).
func (c *compiler) packPragma(p *syntax.Pragma) {
	args := strings.FieldsFunc(p.Text, func(r rune) bool { return strings.ContainsRune("(), \t", r) })
	if len(args) == 0 {
		c.pack = 0
	}
	for _, arg := range args {
		switch n, err := strconv.ParseUint(arg, 0, 8); {
		case arg == "push":
			c.packStack = append(c.packStack, c.pack)
		case arg == "pop":
			if last := len(c.packStack) - 1; last >= 0 {
				c.pack, c.packStack = c.packStack[last], c.packStack[:last]
			}
		case err == nil && n&(n-1) == 0:
			c.pack = int64(n)
		default:
			panic(c.unsupported(p.Pos, "'%s' in #pragma pack", arg))
		}
	}
}
