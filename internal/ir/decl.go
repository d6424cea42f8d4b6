package ir

import "swsim/internal/diag/source"

// Language is the source language of a function.
type Language uint8

const (
	Fortran Language = iota
	C
)

// Side is the kind of core that code is compiled for.
type Side uint8

const (
	MPE Side = iota
	CPE
)

// CPEPrefix starts the link name of every function compiled for a CPE. The
// linker adds it: front ends use the names that the source uses.
const CPEPrefix = "slave_"

// A Unit is the IR of one source file.
type Unit struct {
	Name    string
	Side    Side
	Globals []*Global
	Funcs   []*Func
}

// A Program is linked units: names are unique, each Global is defined, and each
// call matches its callee or names a runtime function.
type Program struct {
	Globals []*Global
	Funcs   []*Func
}

// Linkage says how a name joins with the same name in other units.
type Linkage uint8

const (
	Exported Linkage = iota // defined here
	Internal                // defined here, and invisible elsewhere
	Common                  // a COMMON block or tentative definition: all merge into the largest
	Weak                    // defined here unless defined elsewhere; duplicates are equal
	Imported                // a Global that another unit defines
)

// Space is the memory that a variable lives in.
type Space uint8

const (
	// Default is shared main memory for a Global, and the stack for an Auto variable.
	Default Space = iota
	LDM           // each CPE has its own copy in LDM
	Private       // each core has its own copy in main memory
)

// A Global is a block of static storage, and one object for bounds checks.
type Global struct {
	Name     string // link name
	Display  string // as findings name it: "a", "COMMON /grid/"; "" for a literal
	Pos      source.Pos
	Linkage  Linkage
	Space    Space
	Overlay  string // LDM blocks with different non-empty overlay names share addresses
	Size     int64
	Align    int64
	ReadOnly bool
	// SharedLDM marks a variable of which the CPEs that pool their LDM have one copy. The
	// linker leaves only its initial value in this block. Uncached marks one that a CPE never caches.
	SharedLDM, Uncached bool
	Init                []Chunk // the rest is zero
	Relocs              []Reloc
	Members             []*Var // the named variables in the block, all Static
}

// A Chunk is initial data: Data, Repeat times in a row (once if Repeat is 0).
type Chunk struct {
	Offset int64
	Data   []byte
	Repeat int64
}

// A Reloc initialises a pointer with the address of Global, or else of Func.
type Reloc struct {
	Offset int64
	Global *Global
	Func   string
	Addend int64
}

// Storage says where a variable's address comes from.
type Storage uint8

const (
	// Auto belongs to one call of its function, and starts unset. It has a
	// constant size, or else is Based on the result of an Alloca. It is kept in
	// registers unless it is Volatile, is an array, or has its address taken or
	// is copied as a block: so split a complex or vector with Ref.Offset freely.
	Auto Storage = iota
	// Static lives at Offset in Global.
	Static
	// Based lives at Addr, evaluated at each access: a dummy argument, an
	// allocatable, a Cray pointee, a variable of the host procedure.
	Based
)

// Role is what a variable is to the user.
type Role uint8

const (
	Temporary Role = iota // made by the compiler: never shown, always private to a core
	Local
	Argument // a dummy argument or C parameter
	Shared   // at file scope, in COMMON or in a module, or SAVEd
	Constant // a named constant that has storage
)

// Intent is the declared use of a dummy argument.
type Intent uint8

const (
	Unspecified Intent = iota
	In
	Out
	InOut
)

// A Var is a named variable or a temporary.
type Var struct {
	Name     string
	Pos      source.Pos
	Role     Role
	Type     *Type // of one element
	Dims     []Dim // in source order; none for a scalar
	Storage  Storage
	Space    Space   // Auto: Private keeps it off the stack in LDM
	Global   *Global // Static
	Offset   int64   // Static
	Addr     Expr    // Based
	Length   Expr    // I64 bytes of one element, where Type.Size is not known until run time
	Volatile bool
	Optional bool // an OPTIONAL dummy, whose Addr is null when it is absent
	Intent   Intent

	// Descriptor is the variable of Kind Descriptor that Addr and Dims read.
	Descriptor *Var
	// EndLine is the last line of a C block's variable, which is in scope from Pos.
	EndLine int32
	// Loop is the place of the C loop whose body declares it with no initial value.
	Loop source.Pos
}

// A Dim is one dimension of an array. All three are I64 expressions. Bounds that
// are fixed on entry are saved in temporaries, and read from there.
type Dim struct {
	Lower  Expr
	Extent Expr // not negative; nil when unknown, as for * and behind a C pointer
	Stride Expr // in bytes
}

// A Func is a function with a body.
type Func struct {
	Name     string // link name
	Display  string // the user's spelling
	Pos, End source.Pos
	Language Language
	Side     Side // set by the linker
	Linkage  Linkage

	// Params are scalar Auto variables. A Fortran dummy is a Based variable on a
	// Temporary parameter. A C structure is passed as a pointer to a copy.
	Params []*Var
	// ByValue describes those that stand for a structure or a complex number.
	ByValue []ByValue
	// Variadic says that the last parameter points to the remaining arguments.
	Variadic bool
	// Results holds one value, or several for a complex or vector result.
	Results []Scalar
	// Args are the dummy arguments as the user declared them, in order. A dummy
	// procedure is its Ptr parameter.
	Args []*Var
	// ArgExtents holds, for each of the Args of a C function, the I64 first bound
	// that it is declared with, as in double x[n], or nil. C gives that no meaning,
	// so it only tells what a caller is expected to pass. Without any, it is empty.
	ArgExtents []Expr
	// Vars are all the variables of the function other than Params: every Auto and
	// Based one, and the Static ones that it declares or uses.
	Vars []*Var
	Body []Stmt

	// Routine is the position of an OpenACC routine directive for the function.
	Routine source.Pos
	// Library marks code from swsim's own headers. Findings in it are reported at
	// the call, and it takes no room on the stack in LDM.
	Library bool
	// Clobbers says that it has assembly which makes a compiler load every variable again, and leaves no call to show where.
	Clobbers bool
	// Assembly marks a function of an assembly file, whose values have no types. Its Params,
	// and the Args of its calls, are I64 bits: the first lane of each of the ArgumentRegisters,
	// any words on the stack, and then the other lanes of each register. Its Results, and
	// those of its calls, are the lanes of one register.
	Assembly bool
}

// ArgumentRegisters is the number of arguments that the Sunway passes in registers.
const ArgumentRegisters = 6

// A ByValue is a structure or complex number that C passes or returns whole. The IR passes a pointer to
// the first, and the two parts of the second. Only a call to or from native code needs to know more.
type ByValue struct {
	Index    int // of the first argument that stands for it
	Type     *Type
	IsResult bool
}

// NewTemp adds a scalar temporary to f.
func (f *Func) NewTemp(s Scalar) *Var {
	v := &Var{Type: TypeOf(s)}
	f.Vars = append(f.Vars, v)
	return v
}

// ConstSize returns the bytes that v spans, if that is known before the run.
func (v *Var) ConstSize() (size int64, ok bool) {
	size = v.Type.Size
	for _, d := range v.Dims {
		extent, isConst := IntValue(d.Extent)
		if !isConst {
			return 0, false
		}
		size *= extent
	}
	return size, v.Length == nil
}
