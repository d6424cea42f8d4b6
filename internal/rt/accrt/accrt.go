// Package accrt is the runtime of lowered OpenACC code: it launches kernels,
// moves the pieces of copied arrays, combines reductions, and words findings in
// terms of clauses. Package abi lists its calls.
//
// A transfer is blocking, and is not itself checked for races: each use of an
// element in LDM comes with a Touch of the original, so races and bad subscripts
// are reported at the user's line. What is left for a write-back is the bytes
// that the CPE did not store, which the flags of LDM tell.
package accrt

import (
	"encoding/json"
	"fmt"
	"math/bits"

	"swsim/cpe"
	"swsim/internal/acc/abi"
	"swsim/internal/diag"
	"swsim/internal/memory"
)

// state is the library's part of one core group.
type state struct {
	regions    map[memory.Pointer]*region // each by the address of its record
	pieces     map[memory.Pointer]*piece
	reductions map[memory.Pointer]*reduction

	inspected *inspector // last
	running   *region
	teams     int64 // of the running region, if its CPEs have OpenMP's numbers
	targets   int64 // the target constructs whose sequential code the MPE is in
	holds     [cpe.CPEs][]*buffer
	// overflow is the largest demand for LDM that has failed since the last report.
	overflow     *diag.Finding
	overflowSize int64
}

var slot = cpe.NewSlot[state]()

func stateOf(m *cpe.Group) *state { return slot.Of(&m.Slots) }

// Library returns the runtime.
func Library() cpe.Library {
	functions := map[string]cpe.Function{abi.Inspect: inspectRegion, abi.Launch: launch, abi.Combine: combine, abi.Lose: lose, abi.ScalarUsed: scalarUsed,
		abi.OnCPE: func(c *cpe.Core) { c.ReturnInt(truth[int64](!c.IsMPE())) }}
	for name, f := range map[string]cpe.Function{
		abi.Fetch: fetch, abi.Store: store, abi.Local: local, abi.Release: release, abi.BadTile: badTile,
		abi.CPE: func(c *cpe.Core) { c.ReturnInt(int64(c.ID), int64(bits.OnesCount64(c.Group.Started()))) },
	} {
		functions[name] = requiring(f, "on a CPE", func(c *cpe.Core) bool { return !c.IsMPE() })
	}
	for name, f := range map[string]cpe.Function{
		abi.Deal: deal, abi.Barrier: barrier, abi.Identity: identity, abi.Contribute: contribute, abi.ContributeAll: contributeAll,
		abi.AllReduce:  allReduce,
		abi.ScalarRead: scalarRead, abi.ScalarAssigned: scalarAssigned, abi.PartsAssigned: partsAssigned,
	} {
		functions[name] = requiring(f, "in a region", func(c *cpe.Core) bool { return !c.IsMPE() && stateOf(c.Group).running != nil })
	}
	// The order of these does not matter, though they share the library's state.
	commuting := []string{abi.OnCPE, abi.CPE, abi.Deal, abi.Identity, abi.Contribute, abi.ContributeAll, abi.PartsAssigned}
	for _, name := range commuting {
		f := functions[name]
		functions[name] = func(c *cpe.Core) {
			c.Exclusive()
			f(c)
		}
	}
	addOpenMP(functions)
	return cpe.Library{
		Functions: functions,
		Start: func(m *cpe.Group) {
			*stateOf(m) = state{regions: map[memory.Pointer]*region{}, pieces: map[memory.Pointer]*piece{}, reductions: map[memory.Pointer]*reduction{}}
		},
		Checkpoint: checkpoint,
		PerGroup:   true,
		Finish:     finish,
		Returned:   releaseAll,
		Flagged:    readUnfetched,
		Finding:    amend,
	}
}

// checkpoint relies on no CPE holding a buffer at a spawn. The rest of what a region's
// CPEs leave in the state, they overwrite when they run again.
func checkpoint(m *cpe.Group) (restore func()) {
	s := stateOf(m)
	return func() {
		for id := range s.holds {
			for _, b := range s.holds[id] {
				b.forget()
			}
			s.holds[id] = nil
		}
		if s.running != nil {
			s.running.busy = 0
			clear(s.running.scalars)
		}
	}
}

func requiring(f cpe.Function, where string, holds func(*cpe.Core) bool) cpe.Function {
	return func(c *cpe.Core) {
		if !holds(c) {
			refuse(c, "%s can only be called %s", c.Site.Callee, where)
		}
		f(c)
	}
}

// refuse ends the job with a finding.
func refuse(c *cpe.Core, format string, args ...any) {
	c.Trap(diag.Finding{Code: diag.Runtime, Message: fmt.Sprintf(format, args...)}, cpe.Fault{Kind: cpe.Halted})
}

// recordOf returns the state that goes with the record in the first argument.
// T embeds the record's type.
func recordOf[T any](c *cpe.Core, known map[memory.Pointer]*T) *T {
	p := c.Ptr(0)
	if record := known[p]; record != nil {
		return record
	}
	record := new(T)
	if size := c.Room(p); size == 0 || json.Unmarshal(c.Raw(p, size-1), record) != nil {
		refuse(c, "the first argument of %s is not a record that swsim has made", c.Site.Callee)
	}
	known[p] = record
	return record
}

func finish(g *cpe.Group) {
	reportOverflow(g)
	reportLeftToNativeCode(g)
}
