// Package exe describes a compiled program to the machine: its functions, its static
// variables, and each site at which generated code may call the host.
package exe

import (
	"swsim/internal/diag/source"
	"swsim/internal/ir"
	"swsim/internal/memory"
	"swsim/ldm"
)

// An Image is what the machine needs to know of a compiled program. All ranks share it. Where
// code is generated during a run, Sites, Decls and Origins grow while no CPE is running.
type Image struct {
	Funcs      []*ir.Func // by index; FuncAddress gives each one's address
	Main       int
	Sites      []*Site       // site 0 is no site
	Decls      []memory.Decl // of stack objects; decl 0 is none
	Counters   []Counter     // of a profile build
	Subobjects []Subobject
	Origins    []memory.Origin
	OriginRoom int             // the most Origins. The run numbers its own from there
	Statics    []Static        // Statics[i] is object FirstStaticObject+i
	Runtime    map[string]bool // the runtime functions that the program names

	Native *Native // nil unless the program has native code

	// The addresses at which the static variables end: in main memory, in LDM, and in the private segment.
	StaticEnd, LDMEnd, PrivateEnd int64
}

// Native is the layout of a program's native code, which comes first in main memory.
// Such code cannot use a pointer that has an identity, so none is stored where it could look.
type Native struct {
	End       int64
	IsWatched bool             // some objects have a watcher from the start
	Variables map[string]int64 // the addresses of the globals that lie in it, by link name
	// StartsThreads says that it has threads, each of which may drive a core group.
	StartsThreads bool
}

// FuncAddress returns the address of function i.
func FuncAddress(i int) int64 { return memory.TextBase + int64(i)*memory.TextStride }

// FuncAt returns the index of the function that p points to.
func (image *Image) FuncAt(p memory.Pointer) (int, bool) {
	i := (p.Addr() - memory.TextBase) / memory.TextStride
	return int(i), i >= 0 && i < int64(len(image.Funcs)) && FuncAddress(int(i)) == p.Addr()
}

// A SiteKind says why generated code calls the host.
type SiteKind uint8

// Each kind lists what it finds in the core's arguments.
const (
	// SiteCall calls a runtime function with the program's arguments.
	SiteCall SiteKind = iota
	// SiteAccess checks one access, and returns its place in linear memory:
	// base, the bits to be stored or Access.Awaited, the size, then subscript, lower bound, extent
	// (-1 if unknown) and stride for each index.
	SiteAccess
	// SiteRanges checks the accesses of a loop nest at once, and returns whether
	// they need no further check. It gets a bit for each range that it may leave out, and for each
	// of Site.Ranges the lowest address, then a stride and a count for each loop. It replaces the
	// addresses of the others with their places in linear memory.
	SiteRanges
	// SiteGather returns whether the loop that follows may read all over the object of a
	// pointer with no further check: the pointer, and the site of such a read.
	SiteGather
	// SiteCopy moves bytes that SiteAccess has placed: to, from, size.
	SiteCopy
	// SiteFlush empties the access log.
	SiteFlush
	// SiteTick follows the passing of CoreDeadline.
	SiteTick
	// SiteSpin ends a turn of a polling loop: the number of turns so far.
	SiteSpin
	// SiteStack finds that a stack has no room: the bytes wanted, and whether it is the private one.
	SiteStack
	// SiteUnset uses an unset integer: its Origin.
	SiteUnset
	// SiteStoreUnset stored an unset integer: its place, size and Origin.
	// What is set unless it is a plain copy from memory, and Integer if it is a
	// sum or a difference, so that none of its bits has a meaning.
	SiteStoreUnset
	// SiteNaN uses a NaN, which may be an unset value: two F64 operands.
	SiteNaN
	// SiteFloat reports the exception in CoreFault.
	SiteFloat
	// SiteSubnormal is arithmetic of the MPE on a subnormal number: that F64.
	SiteSubnormal
	// SiteDivide divides an integer by zero.
	SiteDivide
	// SiteZeroStep starts a DO loop whose step is zero.
	SiteZeroStep
	// SiteIndirect calls through CoreTarget, which is a runtime function or else
	// no function for this core.
	SiteIndirect
	// SiteIdentify returns a pointer that has been loaded, with the identity of its object if it has one.
	SiteIdentify
	// SiteGuess returns an address as a pointer with a guess at its object, if it lies in one.
	SiteGuess
	// SitePoint is a stop point of a debug build. It goes to the debugger, not to Host.
	SitePoint
)

// A Site is a place in the generated code that may call the host.
type Site struct {
	ID   uint32
	Kind SiteKind
	Pos  source.Pos
	Func *ir.Func
	// Owner is the function whose code holds the site. It may be an outlined one, and Func may have been inlined into it.
	Owner int

	// IsNative marks a line of native code, whose Func has only a name.
	IsNative bool

	// Of SiteCall.
	Callee        string
	Args, Results []ir.Scalar
	Receipt       Receipt // if it receives a register message
	// Awaits says that the program goes straight on to wait for a word: see cpe.Core.Awaited. It
	// first looks at that after Lead cycles.
	Awaits bool
	Lead   int64

	// Of SiteAccess.
	Ref     *ir.Ref
	Size    int64 // 0 for a block, whose size is known only at run time
	Align   int64 // 1 where any address will do
	Write   bool
	Integer bool // the value is an integer or a pointer, so the Unset flag matters
	// TestsValue says that the load is of an integer whose bits may show it to be unset in main memory.
	TestsValue bool
	Polls      bool // the load waits for another core's store, and is ordered after it
	// Cached says that a load which Polls is not volatile, and that its loop has no call.
	Cached bool
	// Until, if it is a comparison, is the one with the awaited count that ends the loop.
	Until ir.Op
	Touch bool // the access is checked but not made

	// Of SiteRanges.
	Ranges []Range

	// Hoisted says that a SiteStoreUnset stands in a nest with hoisted stores.
	Hoisted bool
	// Bitwise says that it stores the result of an And or an Or.
	Bitwise bool

	// Of SiteFloat: the loops whose indices are in CoreFaultValues, and how many operands the operation has.
	Indices  []string
	Operands int
	// Of SitePoint.
	Point *Point

	// What is the use ("a branch") of an unset value, or the kind of an exception.
	What string
}

// A Receipt says what a program first does with a register message. Two messages that meet
// the same fate may come in either order.
type Receipt struct {
	Fate Fate
	// Place tells apart fates of one kind: the operator, the variable or the statement.
	Place string
}

// A Fate is a kind of use.
type Fate uint8

const (
	UnknownFate Fate = iota
	Combined         // by an operator that commutes
	Stored
	Listed // stored at a subscript that the message does not choose
	Computed
)

// A Range is one strided set of accesses in a loop nest.
type Range struct {
	Site  *Site
	Size  int64 // of each piece: adjacent accesses are merged
	Loops int
	// Bounds marks a range that spans iterations of a spread loop, or accesses that
	// may not happen. It cannot be recorded for races, so its object must be untracked.
	Bounds bool
	// Maybe marks stores that may not happen, so that no flag can be cleared for them.
	Maybe bool
	// Defined says that the nest itself stores to these bytes before it reads them.
	Defined bool
}

// Traps returns the flags of local memory with which the accesses must be made one by one.
func (r *Range) Traps(write, integer bool) ldm.Flags {
	switch {
	case write && r.Maybe:
		return ldm.StoreTraps | ldm.StoreClears
	case write:
		return ldm.StoreTraps
	case r.Defined:
		return ldm.LoadTraps &^ ldm.Unfetched
	case integer:
		return ldm.IntLoadTraps
	}
	return ldm.LoadTraps
}
