package accrt

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"

	"swsim/cpe"
	"swsim/internal/acc/abi"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
)

// A region is a kernel's record, and the state of its latest run.
type region struct {
	abi.Region
	pos     source.Pos
	cpes    uint64
	loops   [cpe.CPEs]dealt
	scalars []scalarHistory // by variable

	order       abi.Order
	args        []uint64
	begun, work int64 // the MPE's time at the launch; the cycles of all CPEs in the last run
	busy        int64 // the most CPEs that a loop of this run has had work for

	inspector inspector

	arrived uint64
	passed  int64            // barriers, in this run
	passage [cpe.CPEs]uint64 // each CPE's logical time at the last of them
	// ordered is set once code has been seen to rely on a barrier. Until then the
	// barriers hold the CPEs back, but do not count as ordering their accesses.
	ordered bool
}

// dealt is the spread loop that a CPE is in.
type dealt struct {
	indices []string
	axes    []axis
}

type axis struct{ lo, step, trips, tile int64 }

func (x axis) tiles() int64 { return (x.trips + x.tile - 1) / x.tile }

func launch(c *cpe.Core) {
	s := stateOf(c.Group)
	if c.Stage == 0 {
		s.running, c.Stage = recordOf(c, s.regions), 1
		s.running.start(c)
	}
	if r := s.running; c.Group.Join(r.cpes) {
		reportOverflow(c.Group)
		r.work = 1 + (c.Cycles()-r.begun)*cmp.Or(r.busy, cpe.CPEs)
		s.running, c.Group.Region, c.Group.NameIteration = nil, source.Pos{}, nil
		s.teams = 0
	}
}

func (r *region) start(c *cpe.Core) {
	entry, isFunc := c.Job.Image.FuncAt(c.Ptr(1))
	switch {
	case !c.IsMPE() || !isFunc:
		refuse(c, "only the MPE can start a region")
	case c.Group.Started() != 0:
		refuse(c, "this region starts while CPEs that athread has started are not yet joined")
	}
	r.args = r.args[:0]
	for i := 5; i < c.NumArgs(); i++ {
		r.args = append(r.args, c.Bits(i))
	}
	schedule := cpe.Serial
	switch contact := abi.Contact(c.Int(4)); {
	case contact == abi.InMemory && r.inspector.independent:
		schedule = cpe.Independent
	case contact != abi.Anyhow:
		schedule = cpe.Speculative
	}
	r.order = abi.Order(c.Int(3))
	r.ordered = r.ordered || r.OpenMP
	cores := r.coresFor(min(max(c.Int(2), 1), cpe.CPEs), schedule)
	r.pos, r.cpes = c.Pos(), math.MaxUint64>>(cpe.CPEs-cores)
	r.passed, r.scalars = 0, append(r.scalars[:0], make([]scalarHistory, len(r.Variables))...)
	c.Group.Region, c.Group.NameIteration = r.pos, r
	c.Spend(cpe.LaunchCycles)
	r.begun, r.busy = c.Cycles(), 0
	c.Group.Spawn(r.cpes, entry, r.args...)
	c.Group.Schedule = cpe.Serial
	if cores > 1 && (r.work == 0 || r.work >= smallRegion) {
		c.Group.Schedule = schedule
	}
	if r.inspector.isFresh {
		r.inspector.untrack(c.Group, r.work)
	}
	r.inspector.isFresh = false
}

// Regions below smallRegion cycles are not worth sharing among the host's cores,
// and those above largeRegion are worth balancing finely.
const smallRegion, largeRegion = 300_000, 50_000_000

// coresFor returns how many cores stand for the region's CPEs. It never depends
// on the host, so that a run is the same everywhere.
func (r *region) coresFor(cpes int64, schedule cpe.Schedule) int64 {
	switch {
	case r.order == abi.Cyclic:
		return cpes
	case schedule == cpe.Serial, schedule == cpe.Speculative && (r.order == abi.Rounds || r.work > 0 && r.work < smallRegion):
		return 2 // so that what every CPE reads before the loop can race with its iterations
	case r.order == abi.Rounds || r.work > 0 && r.work < smallRegion:
		return 1
	case r.work < largeRegion:
		return 16
	}
	return cpe.CPEs
}

func deal(c *cpe.Core) {
	r := stateOf(c.Group).running
	number := c.Int(0)
	if number < 0 || number >= int64(len(r.Loops)) || len(r.Loops[number]) == 0 {
		refuse(c, "the region has no loop %d", number)
	}
	loop := &r.loops[c.ID]
	loop.indices, loop.axes = r.Loops[number], loop.axes[:0]
	iterations, tiles := 1.0, 1.0
	for i := range loop.indices {
		x := axis{c.Int(1 + 4*i), c.Int(2 + 4*i), c.Int(3 + 4*i), max(c.Int(4+4*i), 1)}
		loop.axes, iterations, tiles = append(loop.axes, x), iterations*float64(x.tiles())*float64(x.tile), tiles*float64(x.tiles())
	}
	if iterations > math.MaxInt32 {
		c.Trap(diag.Finding{Code: diag.Limit, Message: fmt.Sprintf("this loop has %.0f iterations, and swsim spreads at most %d", iterations, math.MaxInt32),
			Fix: "run a smaller case"}, cpe.Fault{Kind: cpe.Halted})
	}
	r.busy = max(r.busy, min(cpe.CPEs, int64(tiles)))
	if r.order != abi.Cyclic {
		busy := min(int64(bits.OnesCount64(r.cpes)), loop.axes[0].trips)
		if r.order == abi.Rounds {
			busy = 1
		}
		c.Group.Merged = min(cpe.CPEs, int64(tiles)) / max(busy, 1)
	}
}

func badTile(c *cpe.Core) {
	refuse(c, "the tile size of this loop is %d, and must be positive", c.Int(0))
}

// counts returns how far each loop of the nest has come in an iteration.
func (r *region) counts(core int, iteration int64) []int64 {
	axes := r.loops[core].axes
	counts := make([]int64, len(axes))
	if r.order != abi.Cyclic {
		for i, x := range slices.Backward(axes) {
			counts[i], iteration = iteration%max(x.trips, 1), iteration/max(x.trips, 1)
		}
		return counts
	}
	for i, x := range slices.Backward(axes) {
		counts[i], iteration = iteration%x.tile, iteration/x.tile
	}
	for i, x := range slices.Backward(axes) {
		counts[i] += iteration % max(x.tiles(), 1) * x.tile
		iteration /= max(x.tiles(), 1)
	}
	return counts
}

// CPE returns the one that the real dealing gives an iteration to.
func (r *region) CPE(core int, iteration int64) int {
	if r.order == abi.Cyclic || core >= cpe.CPEs {
		return core
	}
	var tile, weight int64 = 0, 1
	for _, x := range slices.Backward(r.loops[core].axes) {
		tile += iteration % max(x.trips, 1) / x.tile * weight
		iteration, weight = iteration/max(x.trips, 1), weight*x.tiles()
	}
	return int(uint64(tile) % cpe.CPEs)
}

// Name describes an iteration by the values of its indices.
func (r *region) Name(core int, iteration int64) string {
	if core >= cpe.CPEs || len(r.loops[core].axes) == 0 {
		return cpe.CoreName(core)
	}
	var values []string
	for i, count := range r.counts(core, iteration) {
		x := r.loops[core].axes[i]
		values = append(values, fmt.Sprintf("%s=%d", r.loops[core].indices[i], x.lo+count*x.step))
	}
	return fmt.Sprintf("iteration %s (%s)", strings.Join(values, ", "), cpe.CoreName(r.CPE(core, iteration)))
}

func barrier(c *cpe.Core) {
	r := stateOf(c.Group).running
	r.await(c, func() {
		var latest int64
		for rest := r.cpes; rest != 0; rest &= rest - 1 {
			cpe := c.Group.Cores[bits.TrailingZeros64(rest)]
			r.passage[cpe.ID], latest = cpe.Thread.Now(), max(latest, cpe.Cycles())
			cpe.Thread.Release()
		}
		for rest := r.cpes; rest != 0; rest &= rest - 1 {
			c.Group.Cores[bits.TrailingZeros64(rest)].AdvanceTo(latest)
		}
		if r.ordered {
			c.Group.Meet(r.cpes)
		}
	})
}

// await blocks until all of the region's CPEs have come, and has the last run
// action. It reports whether the wait is over.
func (r *region) await(c *cpe.Core, action func()) bool {
	if c.Stage == 0 {
		c.Stage, c.Saved[0] = 1, r.passed
		r.arrived |= c.Mask()
		if r.arrived == r.cpes {
			r.arrived = 0
			r.passed++
			action()
			c.Progress()
		}
	}
	if r.passed == c.Saved[0] {
		c.Block(cpe.Wait{What: "at a barrier of its region", For: r.cpes &^ r.arrived})
	}
	return r.passed != c.Saved[0]
}

// crossesBarrier reports whether a barrier lies between the two accesses of a race.
func (r *region) crossesBarrier(a *cpe.Access) bool {
	other := a.Conflict
	return !r.OpenMP && r.passed > 0 && other.Actor < cpe.CPEs && other.Time <= r.passage[other.Actor]
}
