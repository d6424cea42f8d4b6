package accrt

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"

	"swsim/internal/acc/abi"
	"swsim/internal/diag"
	"swsim/internal/machine"
	"swsim/internal/source"
)

// A region is a kernel's record, and the state of its latest run.
type region struct {
	abi.Region
	pos     source.Pos
	cpes    uint64
	loops   [machine.CPEs]dealt
	scalars []scalarHistory // by variable

	arrived uint64
	passed  int64                // barriers, in this run
	passage [machine.CPEs]uint64 // each CPE's logical time at the last of them
	// ordered is set once code has been seen to rely on a barrier. Until then the
	// barriers hold the CPEs back, but do not count as ordering their accesses.
	ordered bool
}

// dealt is the spread loop that a CPE is in.
type dealt struct {
	indices []string
	axes    []axis
}

type axis struct{ lo, step, tiles, tile int64 }

// launchCycles is the time that the MPE takes to start and join the CPEs.
const launchCycles = 20_000

func launch(c *machine.Core) {
	s := stateOf(c.Machine)
	if c.Stage == 0 {
		r := recordOf(c, s.regions)
		entry, isFunc := c.Image.FuncAt(c.Ptr(1))
		switch {
		case !c.IsMPE() || !isFunc:
			refuse(c, "only the MPE can start a region")
		case c.Started() != 0:
			refuse(c, "this region starts while CPEs that athread has started are not yet joined")
		}
		args := make([]uint64, 0, c.NumArgs())
		for i := 3; i < c.NumArgs(); i++ {
			args = append(args, c.Bits(i))
		}
		r.pos, r.cpes = c.Pos(), math.MaxUint64>>(machine.CPEs-min(max(c.Int(2), 1), machine.CPEs))
		r.passed, r.scalars = 0, append(r.scalars[:0], make([]scalarHistory, len(r.Variables))...)
		s.running, c.Region, c.NameIteration, c.Stage = r, r.pos, r, 1
		c.Spend(launchCycles)
		c.Spawn(r.cpes, entry, args...)
	}
	if c.Join(s.running.cpes) {
		reportOverflow(c.Machine)
		s.running, c.Region, c.NameIteration = nil, source.Pos{}, nil
	}
}

func deal(c *machine.Core) {
	r := stateOf(c.Machine).running
	number := c.Int(0)
	if number < 0 || number >= int64(len(r.Loops)) {
		refuse(c, "the region has no loop %d", number)
	}
	loop := &r.loops[c.ID]
	loop.indices, loop.axes = r.Loops[number], loop.axes[:0]
	iterations := 1.0
	for i := range loop.indices {
		x := axis{c.Int(1 + 4*i), c.Int(2 + 4*i), c.Int(3 + 4*i), c.Int(4 + 4*i)}
		loop.axes, iterations = append(loop.axes, x), iterations*float64(x.tiles)*float64(x.tile)
	}
	if iterations > math.MaxInt32 {
		c.Trap(diag.Finding{Code: diag.Limit, Message: fmt.Sprintf("this loop has %.0f iterations, and swsim spreads at most %d", iterations, math.MaxInt32),
			Fix: "run a smaller case"}, machine.Fault{Kind: machine.Halted})
	}
}

func badTile(c *machine.Core) {
	refuse(c, "the tile size of this loop is %d, and must be positive", c.Int(0))
}

// Name describes an iteration by the values of its indices.
func (r *region) Name(core int, iteration int64) string {
	if core >= machine.CPEs || len(r.loops[core].axes) == 0 {
		return machine.CoreName(core)
	}
	loop := r.loops[core]
	counts := make([]int64, len(loop.axes))
	for i, x := range slices.Backward(loop.axes) {
		counts[i], iteration = iteration%max(x.tile, 1), iteration/max(x.tile, 1)
	}
	values := make([]string, len(loop.axes))
	for i, x := range slices.Backward(loop.axes) {
		values[i] = fmt.Sprintf("%s=%d", loop.indices[i], x.lo+(iteration%max(x.tiles, 1)*x.tile+counts[i])*x.step)
		iteration /= max(x.tiles, 1)
	}
	return fmt.Sprintf("iteration %s (%s)", strings.Join(values, ", "), machine.CoreName(core))
}

func barrier(c *machine.Core) {
	r := stateOf(c.Machine).running
	r.await(c, func() {
		var latest int64
		for rest := r.cpes; rest != 0; rest &= rest - 1 {
			cpe := c.Cores[bits.TrailingZeros64(rest)]
			r.passage[cpe.ID], latest = cpe.Thread.Now(), max(latest, cpe.Cycles())
			cpe.Thread.Release()
		}
		for rest := r.cpes; rest != 0; rest &= rest - 1 {
			c.Cores[bits.TrailingZeros64(rest)].AdvanceTo(latest)
		}
		if r.ordered {
			c.Meet(r.cpes)
		}
	})
}

// await blocks until all of the region's CPEs have come, and has the last run
// action. It reports whether the wait is over.
func (r *region) await(c *machine.Core, action func()) bool {
	if c.Stage == 0 {
		c.Stage, c.Saved[0] = 1, r.passed
		if r.arrived |= c.Mask(); r.arrived == r.cpes {
			r.arrived = 0
			r.passed++
			action()
			c.Progress()
		}
	}
	if r.passed == c.Saved[0] {
		c.Block(machine.Wait{What: "at the end of a spread loop", For: r.cpes &^ r.arrived})
	}
	return r.passed != c.Saved[0]
}

// crossesBarrier reports whether a barrier lies between the two accesses of a race.
func (r *region) crossesBarrier(a *machine.Access) bool {
	other := a.Conflict
	return r.passed > 0 && other.Actor < machine.CPEs && other.Time <= r.passage[other.Actor]
}
