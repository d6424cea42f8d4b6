package syntax

import "swsim/internal/diag/source"

// A Label is a statement label, or 0 for none.
type Label int32

// A Stmt is a declaration, an executable statement or a whole construct.
type Stmt interface {
	Position() source.Pos
	Header() *Head
}

// Head is what every statement has.
type Head struct {
	At
	Label Label
}

// Header returns the statement's position and label.
func (h *Head) Header() *Head { return h }

// Construct is the Head of a statement that holds others.
type Construct struct {
	Head
	Name string     // the construct name, or ""
	End  source.Pos // of its last statement
}

// Bad stands for a statement that did not parse. It has been reported.
type Bad struct {
	Head
	// MissingInclude is the name of a file that could not be included here, and
	// that may have declared any name.
	MissingInclude string
}

// Directive is an OpenACC or OpenMP directive, with its continuation lines joined and
// its macros expanded. It does not hold the statements that it governs.
type Directive struct {
	Head
	Text      string // what follows the sentinel, in its own letter case, without comments
	OpenMP    bool
	positions []source.Pos
}

// PosAt returns the place of a byte of Text. The offset may be len(Text).
func (d *Directive) PosAt(offset int) source.Pos {
	return d.positions[max(0, min(offset, len(d.positions)-1))]
}

// Assign is Target = Value, or Target => Value if Pointer is set. Among the
// declarations it may define a statement function.
type Assign struct {
	Head
	Target, Value Expr
	Pointer       bool
}

// Call is a CALL statement. Proc is a *Name or a *Component.
type Call struct {
	Head
	Proc Expr
	Args []Arg
}

// If is a block IF or a logical IF.
type If struct {
	Construct
	Branches []Branch
}

// A Branch is one arm of an If or Where. Cond is nil for the last ELSE.
type Branch struct {
	At
	Cond Expr
	Body []Stmt
}

// ArithmeticIf jumps by the sign of Value.
type ArithmeticIf struct {
	Head
	Value                    Expr
	Negative, Zero, Positive *LabelRef
}

// Do is a counted loop if Var is set, a DO WHILE if While is, and else endless.
type Do struct {
	Construct
	Var          *Name
	Lo, Hi, Step Expr // Step may be nil
	While        Expr
	Body         []Stmt
}

// Forall is a FORALL statement or construct, or a DO CONCURRENT.
type Forall struct {
	Construct
	Concurrent bool
	Type       *TypeSpec // of the indices, or nil
	Indices    []ForallIndex
	Mask       Expr    // or nil
	Locals     []*Name // of local(...)
	LocalInits []*Name // of local_init(...)
	Body       []Stmt
}

// A ForallIndex is Var = Lo:Hi:Step. Step may be nil.
type ForallIndex struct {
	Var          *Name
	Lo, Hi, Step Expr
}

// Where is a WHERE statement or construct.
type Where struct {
	Construct
	Branches []Branch
}

// SelectCase is a SELECT CASE construct.
type SelectCase struct {
	Construct
	Value Expr
	Cases []Case
}

// A Case holds expressions and *Ranges, or none for CASE DEFAULT.
type Case struct {
	At
	Values []Expr
	Body   []Stmt
}

// SelectType is select type (Alias => Value). Alias may be nil.
type SelectType struct {
	Construct
	Alias  *Name
	Value  Expr
	Guards []Guard
}

// A Guard is TYPE IS, or CLASS IS if Type.Base is Class. Type is nil for CLASS DEFAULT.
type Guard struct {
	At
	Type *TypeSpec
	Body []Stmt
}

// SelectRank is select rank (Alias => Value). Alias may be nil.
type SelectRank struct {
	Construct
	Alias *Name
	Value Expr
	Cases []Case // each has one value, which may be a *Star, or none for RANK DEFAULT
}

// Associate is an ASSOCIATE construct. Each Keyword names its Value.
type Associate struct {
	Construct
	Names []Arg
	Body  []Stmt
}

// Block is a BLOCK construct.
type Block struct {
	Construct
	Body []Stmt
}

// Continue does nothing.
type Continue struct{ Head }

// Cycle is CYCLE. Name may be nil.
type Cycle struct {
	Head
	Name *Name
}

// Exit is EXIT. Name may be nil.
type Exit struct {
	Head
	Name *Name
}

// Goto is an unconditional GO TO.
type Goto struct {
	Head
	To *LabelRef
}

// ComputedGoto is go to (Targets) Index.
type ComputedGoto struct {
	Head
	Targets []*LabelRef
	Index   Expr
}

// AssignedGoto is go to Var (Targets). Targets may be empty.
type AssignedGoto struct {
	Head
	Var     *Name
	Targets []*LabelRef
}

// AssignLabel is assign Target to Var.
type AssignLabel struct {
	Head
	Target *LabelRef
	Var    *Name
}

// Return is RETURN. Alternate may be nil.
type Return struct {
	Head
	Alternate Expr
}

// Stop is STOP, ERROR STOP or PAUSE. Code and Quiet may be nil.
type Stop struct {
	Head
	Error, Pause bool
	Code, Quiet  Expr
}

// Allocate is ALLOCATE. The bounds of an object are the Args of its outermost Apply.
type Allocate struct {
	Head
	Type    *TypeSpec // or nil
	Objects []Expr
	Specs   Specs // stat, errmsg, source, mold
}

// Deallocate is DEALLOCATE.
type Deallocate struct {
	Head
	Objects []Expr
	Specs   Specs // stat, errmsg
}

// Nullify is NULLIFY.
type Nullify struct {
	Head
	Objects []Expr
}

// IO is an input or output statement. PRINT is a "write" to the unit *.
//
// Every specifier has its Keyword: positional ones get "unit" and "fmt", so a
// namelist group may be the value of "fmt" as well as of "nml". The values of
// err, end and eor are *LabelRef, and so is the label of a FORMAT.
type IO struct {
	Head
	Verb  string // read, write, open, close, inquire, rewind, backspace, endfile, flush, wait
	Specs Specs
	Items []Expr
}

// Specs are the specifiers of a statement. Each is valid there, and occurs once.
type Specs []Arg

// Get returns the value of a specifier, or nil.
func (s Specs) Get(keyword string) Expr {
	for _, spec := range s {
		if spec.Keyword.Name == keyword {
			return spec.Value
		}
	}
	return nil
}
