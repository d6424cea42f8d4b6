package abi

// A Reach describes the main memory that a region can touch.
type Reach struct {
	Areas  []Area  `json:",omitempty"`
	Values []Value `json:",omitempty"`
	// The region may also use pointers that are not known on entry.
	UnknownReads, UnknownWrites bool `json:",omitempty"`
}

// An Area is what a region reaches from one pointer that the host knows, or from
// the pointers that are stored in another Area. Each pointer leads to one row.
type Area struct {
	// Stored says that the pointers are in Areas[From], at the Slots of the
	// Footprints. Otherwise From numbers three arguments of Inspect: the pointer,
	// and the offset and size (or -1) of the array that confines the accesses.
	Stored     bool    `json:",omitempty"`
	From       int     `json:",omitempty"`
	Written    bool    `json:",omitempty"`
	Copied     bool    `json:",omitempty"` // it has a Piece
	Verdict    Verdict `json:",omitempty"`
	Footprints []Footprint
}

// A Verdict is what is known before the run of races within one Area.
type Verdict uint8

const (
	Open    Verdict = iota // the Footprints decide
	Apart                  // there are none
	Tracked                // transfers touch more than the Footprints
)

// A Footprint holds every byte that one access can touch: Size bytes at Start
// from the pointer, plus any number of each step of Axes and Sweeps.
type Footprint struct {
	Write    bool `json:",omitempty"`
	Anywhere bool `json:",omitempty"` // in the pointer's object
	// Loop, unless it is 0, numbers the spread loop that makes the access. Two of
	// its iterations differ in the number of steps along some of the Axes.
	Loop         int        `json:",omitempty"`
	Start, Size  Formula    `json:",omitempty"`
	Axes, Sweeps []Sweep    `json:",omitempty"`
	Slot         *Footprint `json:",omitempty"` // of the load of the pointer
}

// A Sweep is fewer than Count steps of some bytes.
type Sweep struct {
	Step, Count Formula `json:",omitempty"`
}

// A Formula is an integer that is known when the region starts: a sum of Terms.
type Formula []Term

// A Term is N times the Values with the given numbers.
type Term struct {
	N  int64
	Of []int `json:",omitempty"`
}

// A Value is an operation on Formulas that use only earlier Values.
type Value struct {
	Op       Op
	Of       []Formula `json:",omitempty"`
	From     int       `json:",omitempty"`
	ItemSize int64     `json:",omitempty"`
}

// An Op is the operation of a Value. One that fails voids the Footprints that use it.
type Op uint8

const (
	Argument  Op = iota // number From of Inspect
	Load                // (offset): the integer of ItemSize bytes in Areas[From]
	Ascending           // (offset, stride, count): the last of such integers; it fails if they ever fall
	Natural             // (x): x; it fails if that is negative
	Min                 // (x, y), as are the rest
	Max
	Div // 0 if y is
	And
)
