// Package syntax preprocesses and parses C into a small untyped tree.
//
// modernc.org/cc preprocesses, and nothing outside preprocess.go knows it. Its
// parser is not used, since some syntax errors send it into an endless loop, nor
// is its type checker, which mistypes vectors and rejects what old compilers accept.
//
// cc drops pragmas. So each file is rewritten as it is read, with every token left
// in its place, and a pragma that matters becomes tokens between two markers.
package syntax

import "swsim/internal/diag/source"

// A Unit is a preprocessed and parsed source file.
type Unit struct {
	Items   []Stmt          // *Decl, *FuncDef, *StaticAssert, *Pragma and *Asm
	Headers map[string]bool // the library headers that it includes: "slave.h"
}

// At is the position of a node: its operator if it is infix, or else its start.
type At struct{ Pos source.Pos }

// Position returns the position of the node.
func (a At) Position() source.Pos { return a.Pos }

// An Expr is an expression, without parentheses, or an *InitList.
type Expr interface{ Position() source.Pos }

// A Stmt is a statement or a declaration.
type Stmt interface{ Position() source.Pos }

type (
	// Ident is a name.
	Ident struct {
		At
		Name string
	}
	// Literal is a constant as it is spelt, with its quotes, prefix and suffix.
	Literal struct {
		At
		Kind LiteralKind
		Text string
	}
	// Unary is a prefix operator, sizeof or _Alignof of an expression, __real__
	// or __imag__; or, with Postfix, ++ or -- after its operand.
	Unary struct {
		At
		Op      string
		X       Expr
		Postfix bool
	}
	// Binary is an infix operator other than an assignment; the comma is one.
	Binary struct {
		At
		Op   string
		X, Y Expr
	}
	// Assign is X Op= Y, where Op is empty in a plain assignment.
	Assign struct {
		At
		Op   string
		X, Y Expr
	}
	// Cond is If ? Then : Else. GNU C may leave Then out.
	Cond struct {
		At
		If, Then, Else Expr
	}
	// Cast is (Type)X, or a compound literal if X is an *InitList.
	Cast struct {
		At
		Type *TypeName
		X    Expr
	}
	// TypeQuery is sizeof or _Alignof of a type.
	TypeQuery struct {
		At
		Op   string
		Type *TypeName
	}
	// Index is X[Sub].
	Index struct {
		At
		X, Sub Expr
	}
	// Member is X.Name or X->Name.
	Member struct {
		At
		X     Expr
		Name  Ident
		Arrow bool
	}
	// Call is a function call.
	Call struct {
		At
		Func Expr
		Args []Expr
	}
	// StmtExpr is ({ ... }).
	StmtExpr struct{ *Block }
	// LabelAddr is &&Name.
	LabelAddr struct{ Ident }
	// Generic is a _Generic selection.
	Generic struct {
		At
		X       Expr
		Choices []Choice
	}
	// InitList is an initializer in braces.
	InitList struct {
		At
		Items []InitItem
	}
)

// LiteralKind tells constants apart.
type LiteralKind uint8

const (
	NumberLiteral LiteralKind = iota
	CharLiteral
	StringLiteral
)

// A Choice is one association of a Generic. The default has no Type.
type Choice struct {
	Type  *TypeName
	Value Expr
}

// An InitItem is one entry of an InitList.
type InitItem struct {
	Designators []Designator
	Value       Expr
}

// A Designator is .Field, [First] or [First ... Last].
type Designator struct {
	At
	Field       string
	First, Last Expr
}

// An Attribute is a GNU attribute, named without surrounding underscores.
type Attribute struct {
	Ident
	Args []Expr
}

// Specs are the specifiers that start a declaration.
type Specs struct {
	At
	Storage                         string   // "typedef", "extern", "static" or ""
	Words                           []string // the keywords of a basic type
	Const, Volatile, Inline, Thread bool
	Attributes                      []Attribute

	// At most one of these is set.
	Typedef  *Ident
	Record   *Record
	Enum     *Enum
	TypeOf   Expr
	TypeName *TypeName
}

// A Record is a struct or union specifier.
type Record struct {
	At
	Tag            string
	Union, Defined bool
	Members        []Stmt // *Decl, *StaticAssert and *Pragma
	Attributes     []Attribute
}

// An Enum is an enum specifier. Each of its Constants has a Name, and may have an Init.
type Enum struct {
	At
	Tag       string
	Constants []*Declarator
}

// A Declarator declares one name, or none in a type name.
type Declarator struct {
	Ident
	Derived    []Derived // applied in order to the type of the specifiers
	Attributes []Attribute
	LinkName   *Literal // asm("name")
	Init       Expr
	Width      Expr // of a bit-field
}

// DerivedKind says what a Derived makes of a type.
type DerivedKind uint8

const (
	PointerTo DerivedKind = iota
	ArrayOf
	FuncReturning
)

// A Derived is one step of a Declarator.
type Derived struct {
	Kind            DerivedKind
	Const, Volatile bool
	Len             Expr
	Params          []*TypeName // of a prototype
	Names           []Ident     // of an old-style definition
	Variadic        bool
}

// A TypeName is a type as in a cast, or a parameter, which may have a name.
type TypeName struct {
	*Specs
	Declarator *Declarator
}

type (
	// Decl is a declaration.
	Decl struct {
		*Specs
		Declarators []*Declarator
	}
	// FuncDef is a function with its body.
	FuncDef struct {
		TypeName
		OldParams []*Decl
		Body      *Block
	}
	// StaticAssert is _Static_assert.
	StaticAssert struct {
		At
		Cond    Expr
		Message string
	}
	// Block is a compound statement.
	Block struct {
		At
		Items []Stmt
		End   source.Pos
	}
	// LocalLabels is a __label__ declaration.
	LocalLabels struct {
		At
		Names []Ident
	}
	// ExprStmt is an expression statement, or an empty one if X is nil.
	ExprStmt struct {
		At
		X Expr
	}
	// If is an if statement.
	If struct {
		At
		Cond       Expr
		Then, Else Stmt
	}
	// Loop is a for, while or do loop. Any part but Body may be nil.
	Loop struct {
		At
		Init       Stmt
		Cond, Step Expr
		Body       Stmt
		TestLast   bool
	}
	// Switch is a switch statement.
	Switch struct {
		At
		Value Expr
		Body  Stmt
	}
	// Case is case First, case First ... Last, or default if First is nil.
	Case struct {
		At
		First, Last Expr
		Body        Stmt
	}
	// Labeled is a statement with a label.
	Labeled struct {
		Ident
		Body Stmt
	}
	// Goto goes to Label, or else to the address Target.
	Goto struct {
		At
		Label  string
		Target Expr
	}
	// Break is break, or continue.
	Break struct {
		At
		Continue bool
	}
	// Return is a return statement.
	Return struct {
		At
		Value Expr
	}
	// Asm is inline assembly.
	Asm struct {
		At
		Template        *Literal
		Outputs, Inputs []AsmOperand
		ClobbersMemory  bool
	}
	// Pragma is a #pragma acc, omp or pack, with the statement that it governs.
	Pragma struct {
		At
		Name string // "acc" or "pack"
		Text string // what follows Name, with macros expanded
		Body Stmt

		tokens  []token
		offsets []int // of each token in Text
	}
)

// An AsmOperand is [Name] "Constraint" (Value).
type AsmOperand struct {
	Name, Constraint string
	Value            Expr
}
