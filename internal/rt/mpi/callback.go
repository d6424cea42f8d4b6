package mpi

import (
	"swsim/cpe"
	"swsim/internal/memory"
	"swsim/internal/rt/catalog"
)

// A runtime function cannot call the program. So a routine that must, such as a reduction with
// the program's own operator, leaves an errand. The linker follows each call of MPI with a loop that
// asks catalog.NextCallback for a function and its arguments, and calls it, until there is none.
type errand interface {
	// next returns the call to make, or nil when the errand is done.
	next(k *call) *invocation
}

type invocation struct {
	function memory.Pointer
	args     []memory.Pointer // or integers
}

// A callback is a function of the program, and the language whose conventions it has.
type callback struct {
	function  memory.Pointer
	isFortran bool
}

func (k *call) callback(i int) callback { return callback{k.Ptr(i), k.fortran} }

// A batch is the errands of one call. A callback may make calls of its own.
type batch struct {
	name    string
	fortran bool
	errands []errand
	cells   *memory.Object // for the arguments that go by address
}

// finally does an errand that calls nothing, after those that the call has so far.
func (k *call) finally(e errand) {
	if len(k.errands) == 0 {
		e.next(k)
	} else {
		k.errands = append(k.errands, e)
	}
}

// scratch allocates memory that the library hands to the program.
func (k *call) scratch(size int64, name string) *memory.Object {
	block := k.Malloc(size, name)
	if block == nil {
		k.fail("has no room for %d bytes of its own", size)
	}
	return block
}

// cell stores a number in one of the 8-byte cells of the current batch, and returns its address.
func (k *call) cell(i, value int64) memory.Pointer {
	p := k.cellAt(i)
	k.StoreInt(p, 8, value)
	return p
}

func (k *call) cellAt(i int64) memory.Pointer {
	b := k.batches[len(k.batches)-1]
	if b.cells == nil {
		b.cells = k.scratch(8*catalog.CallbackArguments, "an argument from "+k.name)
	}
	return b.cells.Start.Add(8 * i)
}

// nextCallback serves catalog.NextCallback, whose argument is 1 the first time after a call.
func nextCallback(c *cpe.Core) {
	p := processOf(c.Process)
	if c.Int(0) != 0 {
		if len(p.errands) == 0 {
			c.NoProgress() // the call may have been a poll
			return
		}
		p.batches = append(p.batches, &batch{name: p.lastName, fortran: p.lastWasFortran, errands: p.errands})
		p.errands = nil
	}
	if len(p.batches) == 0 {
		return
	}
	b := p.batches[len(p.batches)-1]
	k := &call{Core: c, process: p, name: b.name, fortran: b.fortran}
	for ; len(b.errands) > 0; b.errands = b.errands[1:] {
		if next := b.errands[0].next(k); next != nil {
			results := make([]int64, 1+catalog.CallbackArguments)
			for i, value := range append([]memory.Pointer{next.function}, next.args...) {
				results[i] = int64(value)
			}
			c.ReturnInt(results...)
			return
		}
	}
	if b.cells != nil {
		c.Free(b.cells)
	}
	p.batches = p.batches[:len(p.batches)-1]
}
