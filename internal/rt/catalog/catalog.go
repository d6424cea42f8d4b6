// Package catalog says what each function of the runtime libraries takes, does and concerns.
// The analyses, the code generator and the scheduler all ask here, and none goes by a name.
//
// A function needs no row in table.go. Without one it is taken at its worst: it may do
// anything to what it is passed, and runs in its core's turn.
package catalog

import (
	"strings"

	"swsim/internal/ir"
)

// A Function describes a function of the runtime libraries.
type Function struct {
	Kind  Kind
	Scope Scope
	// Params is its signature, if its Kind is known. Rest stands for any further arguments.
	Params []Param
	Rest   Param
	Traits Traits
}

// A Kind says what a function of the runtime does besides using its arguments.
type Kind uint8

const (
	// Unknown functions have state, and may do anything to what they are passed.
	Unknown Kind = iota
	// Pure functions keep no state, so their calls may be reordered and repeated.
	Pure
	Allocates
	Frees
	// Ordered functions keep state, such as a clock or a generator, so their calls have an order.
	Ordered
	// Prints is output alone. Transfers is any other part of input or output.
	Prints
	Transfers
	// Stops ends the program. Fails does so for a check that the compiler has added.
	Stops
	Fails
)

// A Scope is what a function concerns.
type Scope uint8

const (
	Shared Scope = iota // anything
	// Private is its own core, and the memory that it is given, so cores may be in such functions at
	// the same time. Every Pure function is. See Core.Serialize, Core.Exclusive and Library.Checkpoint in cpe.
	Private
	// Meeting is other cores, but only by waiting for them and by Group.Meet.
	Meeting
)

// A Param is the type of a parameter and, for a pointer, what becomes of the memory there.
type Param uint8

const (
	Read    Param = iota // a pointer to memory that is only read
	Written              // or only written
	Updated              // or both
	Address              // or not touched
	Item                 // a READ statement writes it, and a WRITE reads it
	Unit                 // an internal unit, so the reverse
	Integer
	Real
	Number // an Integer or a Real
)

// Takes reports whether an argument may have a type.
func (p Param) Takes(s ir.Scalar) bool {
	switch p {
	case Integer:
		return s != ir.Ptr && !s.IsFloat()
	case Real:
		return s.IsFloat()
	case Address:
		return s == ir.Ptr || s == ir.I64 // a Cray pointer is an integer
	case Number:
		return s != ir.Ptr
	}
	return s == ir.Ptr
}

// Traits is a set of facts that matter to one part of swsim each.
type Traits uint32

const (
	// CountsElements says that the size which it Allocates is the product of two arguments.
	CountsElements Traits = 1 << iota
	// CopiesBlock and FillsBlock say that it is memmove or memset, as far as a correct call can tell.
	CopiesBlock
	FillsBlock
	// BeginsInput says that the calls of its Fortran statement are those of a READ.
	BeginsInput
	// ReceivesData says that what it stores may come from outside the process.
	ReceivesData
	// HidesAddresses says that addresses may travel to it as integers.
	HidesAddresses
	// TakesUnset says that an argument may be unset, as the scratch operand of an instruction is.
	TakesUnset
	// StartsCPEs says that it spawns the function that it is passed.
	StartsCPEs
	// JoinsCPEs says that it returns only when all the CPEs of its caller's group have.
	JoinsCPEs
	// StartsThreads says that it runs a function on a new thread of the MPE. StartsHandlers says
	// that it does so for a signal, which needs no core group.
	StartsThreads
	StartsHandlers
	// UsesGroups says that it concerns several core groups.
	UsesGroups
	// ReachesOtherLDM says that it is part of a transfer to or from the LDM of another CPE.
	ReachesOtherLDM
	// PassesMessages says that it belongs to MPI.
	PassesMessages
	// TakesCallback says that it is given a function, which later calls of MPI may call. See NextCallback.
	TakesCallback
	// ReceivesRegister says that its results are a register message.
	ReceivesRegister
	// Reduces says that it stands for a reduction clause, so that the user never wrote its name.
	Reduces
	// AsksOpenMP says that its result depends on the thread, team or device that calls it.
	AsksOpenMP
	// AddsCode says that it compiles functions for the CPEs while the program runs.
	AddsCode
	// AwaitsReply says that it only waits until the word in its first argument has reached the count in its second.
	AwaitsReply
)

// Has reports whether f has any of some traits.
func (f Function) Has(traits Traits) bool { return f.Traits&traits != 0 }

// Ends reports whether the function never returns.
func (f Function) Ends() bool { return f.Kind == Stops || f.Kind == Fails }

// Param returns what an argument is for.
func (f Function) Param(number int) Param {
	if number < len(f.Params) {
		return f.Params[number]
	}
	return f.Rest
}

var functions, families = index()

// A family is the functions whose names start alike.
type family struct {
	prefix string
	Function
}

func index() (functions map[string]Function, families []family) {
	functions = map[string]Function{}
	for _, row := range table {
		if row.Kind == Pure {
			row.Scope = Private
		}
		for name := range strings.FieldsSeq(row.names) {
			if prefix, isFamily := strings.CutSuffix(name, "*"); isFamily {
				families = append(families, family{prefix, row.Function})
			} else {
				functions[name] = row.Function
			}
		}
	}
	return functions, families
}

// Lookup describes the runtime function with a link name.
func Lookup(name string) Function {
	if f, isListed := functions[name]; isListed {
		return f
	}
	for _, family := range families {
		if strings.HasPrefix(name, family.prefix) {
			return family.Function
		}
	}
	return Function{}
}

// FortranNames returns the names that Fortran compilers for Sunway make of a vendor's entry.
// They append one underscore or two.
func FortranNames(name string) []string {
	name = strings.ToLower(strings.TrimPrefix(name, "__real_"))
	return []string{name + "_", name + "__"}
}

// The vendor's library defines these ints, and athread_task_info sets them.
const (
	GroupVariable      = "__cgid"
	GroupCountVariable = "__cgnum"
)

// IsVariable reports whether the runtime defines a variable, which starts as zero.
func IsVariable(name string) bool { return name == GroupVariable || name == GroupCountVariable }
