package lir

import (
	"swsim/internal/analysis/poly"
	"swsim/internal/ir"
)

// RegisterBytes is the size of a WebAssembly vector.
const RegisterBytes = 16

// A Vector runs the first iterations of a fast loop Width at a time, while that
// many are Left beside those that it must Spare. It computes all the values of a
// turn before it stores any, and stops short of a turn in which a Tested one is
// not finite, or a checked load needs more than its inline check. The plain loop
// runs the rest, and reports that. So one test serves a whole turn, and the
// results are those of the plain loop to the last bit.
type Vector struct {
	ir.At
	LaneCount int // 1, 2 or 4; the values need not fill their registers
	Width     int64
	Left      *ir.Var
	// Spare is 1 if the plain loop must give a register its final value, or else 0.
	Spare int64
	// Inputs are the integer registers that it reads. It does not run if one is unset.
	Inputs []*ir.Ref
	// Values are those of a turn, in the order in which to compute them.
	Values  []*Lanes
	Stores  []VectorStore
	Carries []Carry
	// Moving are the pointers and registers that each iteration advances.
	Moving []Moving
	// Cycles, if not nil, is the time that each iteration must Charge.
	Cycles ir.Expr
}

// A Moving is a variable with its step.
type Moving struct {
	Var    *ir.Var
	Stride ir.Expr
}

// A VectorStore stores each lane in a Linear place.
type VectorStore struct {
	Places []*ir.Ref
	Value  *Lanes
}

// A Carry keeps Places in the first lanes of a vector for the whole loop. Each
// turn finds them in Start, and leaves them in End.
type Carry struct {
	Places     []*ir.Ref
	Start, End *Lanes
	// IsStored says that the turn before has stored them, so they need not be put back.
	IsStored bool
}

// Lanes is a vector of values. Equal pointers are computed once.
type Lanes struct {
	Shape
	Args      []*Lanes
	Each      []ir.Expr // of Scalars
	Invariant bool
	Tested    bool
}

// A Shape says how a value comes from its operands.
type Shape struct {
	Kind   LanesKind
	Scalar ir.Scalar
	Op     ir.Op
	Count  int64
	// Of a MathCall.
	Name     string
	Exponent *ir.Const // see ExponentOf
}

// A LanesKind is one way to make a vector.
type LanesKind uint8

const (
	// Scalars evaluates an expression for each lane.
	Scalars LanesKind = iota
	// Operation applies Op, and shifts by Count. A comparison gives a mask: an
	// integer as wide as its operands, with all bits set or none.
	Operation
	// Conversion converts signed numbers.
	Conversion
	// Selection takes its second operand where the first, a mask, is set, and else its third.
	Selection
	// MathCall calls a function of libm on pairs of doubles.
	MathCall
	// Fronting copies lane Count into lane 0.
	Fronting
	// Carried is the Start of a Carry.
	Carried
)

// LoadedPlaces returns what some expressions load, or nil unless all are loads.
func LoadedPlaces(each []ir.Expr) (places []*ir.Ref) {
	for _, e := range each {
		load, isLoad := e.(*ir.Load)
		if !isLoad {
			return nil
		}
		places = append(places, load.Ref)
	}
	return places
}

func sharePointer(a, b *ir.Ref) bool {
	p, q := a.Ptr.(*Linear), b.Ptr.(*Linear)
	return p.Var == q.Var && (p.Ahead == q.Ahead || p.Ahead != nil && q.Ahead != nil && poly.Key(p.Ahead) == poly.Key(q.Ahead))
}

// IsDense reports whether some places are Linear, and lie in a row.
func IsDense(places []*ir.Ref) bool {
	for i, r := range places {
		if first := places[0]; !IsLinear(r) || !sharePointer(r, first) || r.Scalar != first.Scalar.Value() || r.Offset != first.Offset+int64(i)*r.Scalar.Size() {
			return false
		}
	}
	return len(places) > 0
}

// ExponentOf returns the exponent of a power if that is a constant, and otherwise nil.
func ExponentOf(e *ir.Math) *ir.Const {
	if exponent, isConst := e.Args[len(e.Args)-1].(*ir.Const); isConst && e.Name == "pow" {
		return exponent
	}
	return nil
}

// IsSquare reports whether e is a power that a product gives exactly.
func IsSquare(e *ir.Math) bool {
	exponent := ExponentOf(e)
	return exponent != nil && exponent.Float() == 2
}
