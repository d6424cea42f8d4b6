package exe

import "swsim/internal/diag/source"

// A CounterKind says what a counter counts.
type CounterKind uint8

const (
	CountsCycles CounterKind = iota // of computing
	CountsLoads                     // by CPEs, from main memory
	CountsStores
)

// A Counter counts the work of CPEs at one line of a profile build.
type Counter struct {
	Kind     CounterKind
	Line     source.Pos
	Variable string // of loads and stores
}
