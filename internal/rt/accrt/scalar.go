package accrt

import (
	"fmt"

	"swsim/cpe"
	"swsim/internal/acc/abi"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
)

// A scalarHistory is what the iterations have done with a private scalar. Two of
// each kind of event are enough to find a pair in different iterations.
type scalarHistory struct {
	reads, writes []event
	writers       uint64 // their CPEs
	value         uint64
	varies        bool       // iterations have left different values in it
	raceAt        source.Pos // of the first race on it, if it is shared
	carried       bool       // it has been reported
	parts         []bool     // of an aggregate: the bytes that some CPE has assigned
}

type event struct {
	cpe       int
	iteration int64
	pos       source.Pos
}

func remember(events []event, c *cpe.Core) []event {
	now := event{c.ID, c.Iteration(), c.Pos()}
	if len(events) == 0 || len(events) == 1 && events[0].iteration != now.iteration {
		return append(events, now)
	}
	return events
}

func (r *region) scalar(c *cpe.Core, arg int) (*abi.Variable, *scalarHistory) {
	number := c.Int(arg)
	if number < 0 || number >= int64(len(r.scalars)) {
		refuse(c, "the region has no variable %d", number)
	}
	return &r.Variables[number], &r.scalars[number]
}

func scalarRead(c *cpe.Core) {
	r := stateOf(c.Group).running
	v, h := r.scalar(c, 0)
	h.reads = remember(h.reads, c)
	r.checkCarried(c, v, h)
}

func scalarAssigned(c *cpe.Core) {
	r := stateOf(c.Group).running
	v, h := r.scalar(c, 0)
	h.varies = h.varies || len(h.writes) > 0 && h.value != c.Bits(1)
	h.writes, h.writers, h.value = remember(h.writes, c), h.writers|c.Mask(), c.Bits(1)
	r.checkCarried(c, v, h)
}

func (r *region) checkCarried(c *cpe.Core, v *abi.Variable, h *scalarHistory) {
	for _, read := range h.reads {
		for _, write := range h.writes {
			if read.iteration == write.iteration || h.carried {
				continue
			}
			h.carried = true
			reader, writer := r.Name(read.cpe, read.iteration), r.Name(write.cpe, write.iteration)
			c.Report(diag.Finding{Code: diag.Race, Pos: v.Assigned.In(r.pos), Variable: v.Name, CPEs: 1<<read.cpe | 1<<write.cpe,
				Message: fmt.Sprintf("%s assigns %s, and %s reads it without assigning it first", writer, v.Name, reader),
				Details: []string{"a value cannot pass from one iteration of a spread loop to another"},
				Related: []diag.Related{{Pos: read.pos, Message: reader + " reads it here"}},
				Fix:     v.Fix, Repair: r.repair(v)})
		}
	}
}

func (r *region) repair(v *abi.Variable) *diag.Repair {
	if v.To == "" {
		return nil
	}
	return &diag.Repair{Directive: r.pos, Variable: v.Name, From: string(v.Clause), To: string(v.To), Operator: v.Operator}
}
