package syntax

import "swsim/internal/diag/source"

// At is where a node starts. For a Binary it is the place of the operator.
type At struct{ Pos source.Pos }

// Position returns the place of the node.
func (a At) Position() source.Pos { return a.Pos }

// An Expr is an expression, or a part of an argument list.
type Expr interface {
	Position() source.Pos
	expr()
}

// A Name is an identifier. In a generic interface, a USE or an access statement
// it may also be "operator(+)", "operator(.dot.)", "assignment(=)" or
// "write(formatted)", with a relational operator always in its symbolic form.
// In an attribute statement "/grid/" names a COMMON block.
type Name struct {
	At
	Name     string // in lower case
	Spelling string // as written
}

// IntLit is an integer without a sign.
type IntLit struct {
	At
	Digits string
	Kind   Expr // the *IntLit or *Name after an underscore, or nil
}

// RealLit is a real number without a sign.
type RealLit struct {
	At
	Text     string // as strconv.ParseFloat takes it
	Exponent byte   // 'e', 'd', 'q', or 0 if there is none
	Kind     Expr
}

// BOZLit is a binary, octal or hexadecimal constant.
type BOZLit struct {
	At
	Base   int
	Digits string
}

// LogicalLit is .true. or .false.
type LogicalLit struct {
	At
	Value bool
	Kind  Expr
}

// StringLit is a character or Hollerith constant.
type StringLit struct {
	At
	Value     string
	Kind      Expr
	Hollerith bool
}

// ComplexLit is (Re, Im).
type ComplexLit struct {
	At
	Re, Im Expr
}

// Unary applies Add, Sub, Not or Defined.
type Unary struct {
	At
	Op   Op
	Name string // of a Defined operator, with its dots
	X    Expr
}

// Binary applies any operator but Not.
type Binary struct {
	At
	Op   Op
	Name string // of a Defined operator, with its dots
	X, Y Expr
}

// Paren is an expression in parentheses.
type Paren struct {
	At
	X Expr
}

// Apply is X(Args): an element, section, substring, function call or structure
// constructor. %val(x) and its kin are an Apply of the Name "%val".
type Apply struct {
	At
	X    Expr
	Args []Arg
}

// An Arg is an argument, subscript or specifier.
type Arg struct {
	Keyword *Name // nil if it is positional
	Value   Expr
}

// Component is X%Name.
type Component struct {
	At
	X    Expr
	Name *Name
}

// Range is Lo:Hi:Step in a subscript, substring, bound or CASE. Any may be nil.
type Range struct {
	At
	Lo, Hi, Step Expr
}

// Star is an asterisk that stands for a unit, format, length or upper bound.
type Star struct{ At }

// LabelRef is a use of a statement label. As an argument it is *10.
type LabelRef struct {
	At
	Label Label
}

// ArrayLit is (/ Items /) or [Type :: Items].
type ArrayLit struct {
	At
	Type  *TypeSpec // or nil
	Items []Expr
}

// ImpliedDo is (Items, Var = Lo, Hi, Step) in an I/O list, ArrayLit or Data.
type ImpliedDo struct {
	At
	Items        []Expr
	Var          *Name
	Lo, Hi, Step Expr // Step may be nil
}

// BadExpr stands for an expression that did not parse. It has been reported.
type BadExpr struct{ At }

// An Op is an operator.
type Op uint8

const (
	Defined Op = iota
	Pow
	Mul
	Div
	Add
	Sub
	Concat
	Eq
	Ne
	Lt
	Le
	Gt
	Ge
	Not
	And
	Or
	Eqv
	Neqv // also .xor.
)

var opNames = [...]string{
	"", "**", "*", "/", "+", "-", "//", "==", "/=", "<", "<=", ">", ">=", ".not.", ".and.", ".or.", ".eqv.", ".neqv.",
}

// String returns the operator as it stands in "operator(...)".
func (op Op) String() string { return opNames[op] }

func (*Name) expr()       {}
func (*IntLit) expr()     {}
func (*RealLit) expr()    {}
func (*BOZLit) expr()     {}
func (*LogicalLit) expr() {}
func (*StringLit) expr()  {}
func (*ComplexLit) expr() {}
func (*Unary) expr()      {}
func (*Binary) expr()     {}
func (*Paren) expr()      {}
func (*Apply) expr()      {}
func (*Component) expr()  {}
func (*Range) expr()      {}
func (*Star) expr()       {}
func (*LabelRef) expr()   {}
func (*ArrayLit) expr()   {}
func (*ImpliedDo) expr()  {}
func (*BadExpr) expr()    {}
