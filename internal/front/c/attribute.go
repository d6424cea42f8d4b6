package c

import (
	"slices"
	"strconv"
	"strings"

	"swsim/internal/front/c/syntax"
	"swsim/internal/front/c/types"
)

func findAttribute(attributes []syntax.Attribute, name string) *syntax.Attribute {
	for i := range attributes {
		if attributes[i].Name == name {
			return &attributes[i]
		}
	}
	return nil
}

// alignment returns the largest alignment that attributes ask for, or 0.
func (c *compiler) alignment(attributes []syntax.Attribute) (align int64) {
	for _, a := range attributes {
		if a.Name == "aligned" && len(a.Args) == 0 {
			align = max(align, 16)
		} else if a.Name == "aligned" {
			align = max(align, c.powerOfTwo(a.Args[0], 1<<24, "an alignment"))
		}
	}
	return align
}

func (c *compiler) powerOfTwo(e syntax.Expr, limit int64, what string) int64 {
	n := c.constant(e)
	if n < 1 || n > limit || n&(n-1) != 0 {
		panic(c.errorf(e.Position(), "%s must be a power of 2, at most %d", what, limit))
	}
	return n
}

func (c *compiler) alignedType(t *types.Type, attributes []syntax.Attribute) *types.Type {
	if align := c.alignment(attributes); align != 0 {
		return t.With(func(t *types.Type) { t.Aligned = align })
	}
	return t
}

var machineModes = map[string]int64{"QI": 1, "byte": 1, "HI": 2, "SI": 4, "DI": 8, "word": 8, "pointer": 8, "SF": 4, "DF": 8}

// resizedType applies the attributes vector_size and mode.
func (c *compiler) resizedType(t *types.Type, attributes []syntax.Attribute) *types.Type {
	const maxVectorSize = 1024
	for _, a := range attributes {
		if a.Name != "vector_size" && a.Name != "mode" {
			continue
		}
		if len(a.Args) != 1 || t.Kind != types.Integer && t.Kind != types.Real && t.Kind != types.Half && t.Kind != types.Refused {
			panic(c.errorf(a.Pos, "the attribute %s needs one argument, and an integer or floating type", a.Name))
		}
		var size int64
		if a.Name == "mode" {
			t, size = c.modeType(t, a)
		} else if size = c.powerOfTwo(a.Args[0], maxVectorSize, "the size of a vector"); size < t.Size() {
			panic(c.errorf(a.Pos, "a vector cannot be smaller than its element"))
		}
		if size != 0 && t.Kind == types.Refused {
			t = types.Refuse("vector of "+t.String(), size)
		} else if size != 0 {
			vector := types.VectorOf(t, size)
			vector.IsTriple = findAttribute(attributes, "swsim_triple") != nil
			vector.Wide = findAttribute(attributes, "swsim_wide") != nil
			vector.Sunway = vector.Wide || findAttribute(attributes, "swsim_simd") != nil
			t = vector.Qualified(t.Const, t.Volatile)
		}
	}
	return t
}

// modeType returns the element type of a mode such as DI or V4DF, and the size of its vector or 0.
func (c *compiler) modeType(t *types.Type, a syntax.Attribute) (elem *types.Type, size int64) {
	mode := strings.Trim(syntax.Spell(a.Args[0]), "_")
	name := strings.TrimLeft(mode, "V0123456789")
	lanes, _ := strconv.ParseUint(strings.TrimPrefix(strings.TrimSuffix(mode, name), "V"), 10, 7)
	switch {
	case machineModes[name] == 0 || lanes&(lanes-1) != 0:
		return types.Refuse("mode("+mode+")", 16), 0
	case name == "SF":
		elem = types.Float
	case name == "DF":
		elem = types.Double
	default:
		elem = types.IntOfSize(machineModes[name], t.Unsigned)
	}
	return elem, int64(lanes) * elem.Size()
}

// refusedAttributes change what a program does. The others that swsim does not
// know are hints to the optimiser.
var refusedAttributes = []string{
	"constructor", "destructor", "cleanup", "alias", "weakref", "ifunc", "transparent_union",
	"scalar_storage_order", "ms_struct", "bitwidth", "ext_vector_type", "matrix_type",
}

func (c *compiler) refuseAttributes(attributes []syntax.Attribute) {
	for _, a := range attributes {
		if slices.Contains(refusedAttributes, a.Name) {
			panic(c.unsupported(a.Pos, "the attribute %s", a.Name))
		}
	}
}
