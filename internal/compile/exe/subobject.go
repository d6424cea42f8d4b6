package exe

import "swsim/internal/diag/source"

// A Subobject is a part of an object, or a way to use one, that a pointer must keep to. The
// limit of a Confined access has its number, from 1, as the lower bound: negated if it is ReadOnly.
type Subobject struct {
	Kind SubobjectKind
	Name string     // as the user wrote it, or ""
	Pos  source.Pos // where the pointer is made, or the clause
}

// A SubobjectKind says why a pointer is confined.
type SubobjectKind uint8

const (
	MemberOfC       SubobjectKind = iota // an array in a C structure
	MemberOfFortran                      // an array in a derived type or a COMMON block
	Piece                                // what a clause copies to LDM
	Constant
	Promised // to be read-only
)

// IsReadOnly reports whether the kind forbids stores, rather than confining addresses.
func (k SubobjectKind) IsReadOnly() bool { return k >= Constant }
