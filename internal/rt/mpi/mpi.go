// Package mpi is the MPI library of simulated programs, for C and Fortran.
//
// Each rank is a Process, and all take turns on one scheduler, so a call that
// must wait blocks and is tried again. Each routine is written once against a
// call, which hides how the two languages pass arguments. mpi.h and mpif.h are
// made from this package's tables; see headers_test.go.
//
// A send copies its data at once, and a receive stores it as late as is legal:
// when the program learns that it is complete. Until then its buffer is watched.
// Every collective waits for all members. Every error is a finding that ends the
// job, whatever the error handler, but for those of the file system.
package mpi

import (
	"slices"
	"strings"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/memory"
	"swsim/internal/rt/catalog"
)

// A routine is one function of MPI.
type routine struct {
	name       string // without MPI_
	parameters string // as C declares them
	run        func(k *call)
}

func routines() []routine {
	return slices.Concat(environmentRoutines, messageRoutines, requestRoutines, collectiveRoutines(),
		communicatorRoutines, groupRoutines, topologyRoutines, datatypeRoutines, datatypeQueries, operatorRoutines,
		attributeRoutines(), infoRoutines, errorRoutines, fileRoutines, viewRoutines, accessRoutines())
}

// Library returns the MPI library.
func Library() cpe.Library {
	functions := map[string]cpe.Function{catalog.NextCallback: nextCallback}
	define := func(name string, c, fortran cpe.Function) {
		for _, prefix := range []string{"MPI_", "PMPI_"} {
			functions[prefix+name] = c
			functions[strings.ToLower(prefix+name)+"_"] = fortran
		}
	}
	for _, r := range routines() {
		define(r.name, r.function(false), r.function(true))
	}
	wtime := func(c *cpe.Core) {
		c.Spend(latency(c))
		c.ReturnFloat(c.Seconds())
	}
	wtick := func(c *cpe.Core) { c.ReturnFloat(1 / c.Job.Config.Chip.Hz) }
	define("Wtime", wtime, wtime)
	define("Wtick", wtick, wtick)
	define("Pcontrol", func(*cpe.Core) {}, func(*cpe.Core) {}) // it is only for a profiler to replace
	for name := range strings.FieldsSeq(refused) {
		refuse := func(c *cpe.Core) {
			c.Trap(diag.Finding{Code: diag.Unsupported, Message: "MPI_" + name + " is not supported"}, cpe.Fault{})
		}
		define(name, refuse, refuse)
	}
	return cpe.Library{Functions: functions, Idle: bufferStuckSend, Finish: reportLeftovers}
}

// A process is the library's data in one rank.
type process struct {
	initialized, finalized bool

	members   table[member]
	groups    table[group]
	datatypes table[datatype]
	requests  table[request]
	operators table[userOperator]
	keyvals   table[keyval]
	infos     table[info]
	files     table[file]

	threadLevel   int64
	predefined    *memory.Object // the values of the predefined attributes
	filesAreFatal bool
	failedOpen    string // why the last MPI_File_open failed

	// The last call, the errands that it has left, and those in progress.
	lastName       string
	lastWasFortran bool
	errands        []errand
	batches        []*batch

	posted     []*request // receives that have no message yet, oldest first
	unexpected []*message // messages that have no receive yet, oldest first
	// watchedSends holds the pending sends whose buffers are watched.
	watchedSends map[sendKey]*request
	attached     [2]int64 // the pointer and the size that MPI_Buffer_attach was given
}

var processes = cpe.NewSlot[process]()

func processOf(p *cpe.Process) *process { return processes.Of(&p.Slots) }

// A table holds the objects of one kind by their numbers.
type table[T any] struct {
	items []*T
	free  []int64
}

func (t *table[T]) add(item *T) int64 {
	if len(t.free) == 0 {
		t.items = append(t.items, item)
		return int64(len(t.items) - 1)
	}
	i := t.free[0]
	t.items[i], t.free = item, t.free[1:]
	return i
}

// at returns object i, or nil.
func (t *table[T]) at(i int64) *T {
	if i < 0 || i >= int64(len(t.items)) {
		return nil
	}
	return t.items[i]
}

func (t *table[T]) remove(i int64) { t.items[i], t.free = nil, append(t.free, i) }

// latency is the cycles that the shortest message takes: a microsecond.
func latency(c *cpe.Core) int64 { return int64(c.Job.Config.Chip.Hz / 1e6) }

// transferCycles is the time for a message to arrive.
func (k *call) transferCycles(size int) int64 {
	const bytesPerSecond = 6e9
	return latency(k.Core) + int64(float64(size)*k.Job.Config.Chip.Hz/bytesPerSecond)
}

// Barrier is MPI_Barrier on the communicator that is the first argument of another library's
// function. It blocks and returns false until all the members have called it.
func Barrier(c *cpe.Core, fortran bool) bool {
	k := &call{Core: c, process: processOf(c.Process), name: c.Site.Callee, fortran: fortran}
	return k.meet(k.member(0), noRoot, noParts) != nil
}
