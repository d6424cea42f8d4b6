package sema

import (
	"fmt"
	"slices"
	"strings"

	"swsim/internal/diag/source"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/rt/fortranrt/quad"
)

// A Shape holds the extent of each dimension, or Unknown. A scalar has none.
type Shape []int64

// Count returns the number of elements, or Unknown.
func (s Shape) Count() int64 {
	count := int64(1)
	for _, extent := range s {
		if extent == Unknown || extent > 0 && count > MaxObjectSize/extent {
			return Unknown
		}
		count *= extent
	}
	return count
}

func (s Shape) String() string {
	var extents []string
	for _, extent := range s {
		extents = append(extents, strings.Replace(fmt.Sprint(extent), "-1", ":", 1))
	}
	return "(" + strings.Join(extents, ",") + ")"
}

func unknownShape(rank int) Shape { return slices.Repeat(Shape{Unknown}, rank) }

// An Expr is a typed expression. Conversions are explicit, defined operators
// are calls, and whatever is constant has been folded.
type Expr interface {
	Pos() source.Pos
	Type() Type
	Shape() Shape
	Rank() int
}

type node struct {
	pos   source.Pos
	typ   Type
	shape Shape
}

func (n *node) Pos() source.Pos { return n.pos }
func (n *node) Type() Type      { return n.typ }
func (n *node) Shape() Shape    { return n.shape }
func (n *node) Rank() int       { return len(n.shape) }

func nodeOf(e Expr) node { return node{e.Pos(), e.Type(), e.Shape()} }

// Const is a constant. An array has its Elems in element order; a structure has
// one for each component, which is nil for a null pointer.
type Const struct {
	node
	Int        int64 // also a logical
	Real, Imag float64
	Quad       quad.Number
	Text       string
	Elems      []*Const
	Named      *Symbol // the named array or structure that this is all of

	typeless bool // a BOZ or Hollerith constant, whose bits suit any type
}

// Variable is a whole variable.
type Variable struct {
	node
	Symbol *Symbol
}

// Component is Base%Field.
type Component struct {
	node
	Base  Expr
	Field *Symbol
}

// Index is an element or section of Base, which is a whole array or component.
type Index struct {
	node
	Base Expr
	Subs []Subscript
}

// A Subscript is a scalar or vector Value, or else a triplet, whose parts may be nil.
type Subscript struct {
	Value        Expr
	Lo, Hi, Step Expr
	Text         string // as written
}

// Substring is Base(Lo:Hi). Hi may be nil.
type Substring struct {
	node
	Base   Expr
	Lo, Hi Expr
}

// ComplexPart is Base%re or Base%im.
type ComplexPart struct {
	node
	Base      Expr
	Imaginary bool
}

// Unary applies Sub or Not. Add stands for parentheses, which make a value of a variable.
type Unary struct {
	node
	Op syntax.Op
	X  Expr
}

// Binary applies an intrinsic operator. The operands have one type, except that
// an exponent may be an integer.
type Binary struct {
	node
	Op   syntax.Op
	X, Y Expr
}

// Convert changes the type or kind of a number or logical.
type Convert struct {
	node
	X        Expr
	Implicit bool // so an array keeps its bounds
}

// Call calls a function or subroutine. If Interface is known, Args match its
// dummies, with nil for those that are absent.
type Call struct {
	node
	Callee    Expr // a *Procedure name, or a Component that is a procedure pointer
	Interface *Procedure
	Args      []Expr
	Length    Expr     // of a character result without an interface, if it is not constant
	Binding   *Binding // set if the callee depends on the dynamic type of Object
	Object    Expr
}

// IsElemental reports whether the call applies to each element of its arguments.
func (c *Call) IsElemental() bool { return c.Interface != nil && c.Interface.Scope.Unit.Elemental }

// ProcedureRef names a procedure.
type ProcedureRef struct {
	node
	Symbol *Symbol
}

// Intrinsic calls an intrinsic procedure by its generic name. Args are in the
// standard's order without kind, and nil where absent.
type Intrinsic struct {
	node
	Name      string
	Args      []Expr
	Elemental bool
}

// ArrayValue is an array constructor that is not constant.
type ArrayValue struct {
	node
	Items  []Expr
	Length Expr // of a character type that is written and is not constant
}

// ImpliedDo is a loop among the Items of an ArrayValue.
type ImpliedDo struct {
	node
	Index        *Symbol
	Lo, Hi, Step Expr // Step may be nil
	Items        []Expr
}

// Structure is a structure constructor, with a value for each component. A
// null pointer or unallocated component has nil.
type Structure struct {
	node
	Values []Expr
}

// Let is a use of a statement function: Body, with Names standing for Values.
type Let struct {
	node
	Names  []*Symbol
	Values []Expr
	Body   Expr
}

// Null is null().
type Null struct{ node }

// ByValue is the argument %val(X).
type ByValue struct {
	node
	X Expr
}

// AlternateReturn is the argument *Label.
type AlternateReturn struct {
	node
	Label *syntax.LabelRef
}

// IntConst returns a default integer constant.
func IntConst(n int64, pos source.Pos) *Const {
	return &Const{node: node{pos: pos, typ: DefaultInteger}, Int: n}
}

// StringConst returns a character constant.
func StringConst(text string, pos source.Pos) *Const {
	return &Const{node: node{pos: pos, typ: CharacterType(int64(len(text)))}, Text: text}
}

// IntValue returns the value of e if it is a scalar integer or logical constant.
func IntValue(e Expr) (int64, bool) {
	c, ok := e.(*Const)
	if !ok || c.Rank() > 0 || c.typ.Category != Integer && c.typ.Category != Logical {
		return 0, false
	}
	return c.Int, true
}

// Ref returns the whole of a variable.
func Ref(sym *Symbol, pos source.Pos) *Variable {
	shape := sym.Shape()
	if sym.Selector != nil {
		shape = sym.Selector.Shape()
	}
	return &Variable{node{pos, sym.Type, shape}, sym}
}

// Parent returns the designator that e selects from, or nil.
func Parent(e Expr) Expr {
	switch e := e.(type) {
	case *Component:
		return e.Base
	case *Index:
		return e.Base
	case *Substring:
		return e.Base
	case *ComplexPart:
		return e.Base
	}
	return nil
}

// Root returns the variable that e is all or part of, or nil.
func Root(e Expr) *Symbol {
	for Parent(e) != nil {
		e = Parent(e)
	}
	if v, ok := e.(*Variable); ok {
		return v.Symbol
	}
	return nil
}

// Entity returns the variable, constant or component that e is all of, or nil.
func Entity(e Expr) *Symbol {
	switch e := e.(type) {
	case *Variable:
		return e.Symbol
	case *ProcedureRef:
		return e.Symbol
	case *Const:
		return e.Named
	case *Component:
		if e.Base.Rank() == 0 {
			return e.Field
		}
	}
	return nil
}

// EntityHas reports whether e is all of an entity with one of the attributes.
func EntityHas(e Expr, attrs syntax.Attr) bool { return Entity(e) != nil && Entity(e).Has(attrs) }

// ThroughPointer reports whether a designator follows a pointer.
func ThroughPointer(e Expr) bool {
	for ; e != nil; e = Parent(e) {
		if EntityHas(e, syntax.Pointer) {
			return true
		}
		if call, ok := e.(*Call); ok {
			return call.ReturnsPointer()
		}
	}
	return false
}

// ReturnsPointer reports whether the result of the call is a pointer.
func (c *Call) ReturnsPointer() bool {
	return c.Interface != nil && c.Interface.Result != nil && c.Interface.Result.Has(syntax.Pointer)
}

// IsVariable reports whether e stands for storage that can be changed.
func IsVariable(e Expr) bool { return Root(e) != nil || ThroughPointer(e) }

// Operands returns the expressions directly within e. Some may be nil.
func Operands(e Expr) []Expr {
	switch e := e.(type) {
	case *Index:
		operands := []Expr{e.Base}
		for _, sub := range e.Subs {
			operands = append(operands, sub.Value, sub.Lo, sub.Hi, sub.Step)
		}
		return operands
	case *Substring:
		return []Expr{e.Base, e.Lo, e.Hi}
	case *Component, *ComplexPart:
		return []Expr{Parent(e)}
	case *Unary:
		return []Expr{e.X}
	case *Convert:
		return []Expr{e.X}
	case *ByValue:
		return []Expr{e.X}
	case *Binary:
		return []Expr{e.X, e.Y}
	case *Call:
		return e.Args
	case *Intrinsic:
		return e.Args
	case *ArrayValue:
		return e.Items
	case *ImpliedDo:
		return append([]Expr{e.Lo, e.Hi, e.Step}, e.Items...)
	case *Structure:
		return e.Values
	case *Let:
		return append([]Expr{e.Body}, e.Values...)
	}
	return nil
}

// Contains reports whether test holds for e, which may be nil, or anything within it.
func Contains(e Expr, test func(Expr) bool) bool {
	if e == nil {
		return false
	}
	for _, operand := range Operands(e) {
		if Contains(operand, test) {
			return true
		}
	}
	return test(e)
}

// Describe names an expression in a message.
func Describe(e Expr) string {
	switch e := e.(type) {
	case *Variable, *ProcedureRef:
		return Entity(e).Name
	case *Component:
		return Describe(e.Base) + "%" + e.Field.Name
	case *Index:
		var subs []string
		for _, sub := range e.Subs {
			subs = append(subs, sub.Text)
		}
		return Describe(e.Base) + "(" + strings.Join(subs, ",") + ")"
	}
	if sym := Entity(e); sym != nil {
		return sym.Name
	}
	return "this expression"
}
