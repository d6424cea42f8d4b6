package exe

import (
	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

// A CounterKind says what a counter counts.
type CounterKind uint8

const (
	CountsCycles CounterKind = iota // of computing
	CountsLoads                     // by CPEs, from main memory
	CountsStores
	CountsMPECycles
)

// A Counter counts the work of CPEs at one line of a profile build, or that of the MPE in the nest
// that starts there. The MPE's work outside loops has no line.
type Counter struct {
	Kind     CounterKind
	Line     source.Pos
	Variable string   // of loads and stores
	Routine  *ir.Func // of the MPE
}
