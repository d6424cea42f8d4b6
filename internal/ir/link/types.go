package link

import (
	"fmt"

	"swsim/internal/ir"
)

// A family groups the types whose values differ at most in width.
type family uint8

const (
	otherFamily family = iota // structures, text and raw storage, which are never compared
	integers
	reals
	pointers
)

// numberOf returns the family of t and the width of one number in it.
func numberOf(t *ir.Type) (family, int64) {
	switch t.Kind {
	case ir.Int, ir.Uint, ir.Logical:
		return integers, t.Size
	case ir.Real:
		return reals, t.Size
	case ir.Complex:
		return reals, t.Size / 2
	case ir.Pointer:
		return pointers, t.Size
	}
	return otherFamily, 0
}

// clash reports whether bytes written as one type mean something else as the other.
func clash(a, b *ir.Type) bool {
	familyA, widthA := numberOf(a)
	familyB, widthB := numberOf(b)
	return familyA != otherFamily && familyB != otherFamily && (familyA != familyB || widthA != widthB)
}

func describeType(t *ir.Type) string {
	if s := t.Scalar(); t.Name == "" || t.Name == s.String() {
		return describeScalar(s)
	}
	return t.Name
}

func describeScalar(s ir.Scalar) string {
	switch {
	case s == ir.Ptr:
		return "an address"
	case s.IsFloat():
		return fmt.Sprintf("a real of %d bytes", s.Size())
	}
	return fmt.Sprintf("an integer of %d bytes", s.Size())
}
