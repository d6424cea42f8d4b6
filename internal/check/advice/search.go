package advice

import (
	"fmt"
	"math"
	"slices"

	"swsim/cpe"
	"swsim/internal/front/directive"
	"swsim/internal/ir"
)

// LeastGain is how many times as fast a change must make a nest, since the model is rough.
const LeastGain = 1.1

// A choice that is simpler, or holds at more sizes, wins where the times are close. These are the handicaps.
const (
	featureHandicap = 1.01 // of each collapsed or tiled loop
	sectionHandicap = 1.02
	literalHandicap = 1.5 // of a section that goes wrong if a named constant is changed
	// growthHandicap is that of a buffer which stops fitting at some size, and madeUpHandicap the same if the size is not measured.
	growthHandicap = 1.03
	madeUpHandicap = 1.25
)

// gridPoints bounds the combinations of tiles that are tried before the best one is refined.
const gridPoints = 700

// Search chooses the Plans for some samples, of which the first must be the most telling.
func (n *Nest) Search(samples []Sample) {
	var all []*sizes
	for _, sample := range samples {
		all = append(all, n.sizesOf(sample))
	}
	n.Plans, _ = n.best(n.Root, all)
	if len(n.Plans) > 0 || !n.NeedsPlan {
		return
	}
	leastScore := math.Inf(1)
	for _, l := range n.layouts(n.Root, all[0]) {
		t := newTuner(l, all)
		if choice := t.tune(); choice.score < leastScore {
			leastScore = choice.score
			n.Plans = []*Plan{t.planOf(choice, n.SerialCycles(samples))}
		}
	}
}

// Gains reports whether the plan is clearly faster than the MPE alone.
func (p *Plan) Gains() bool { return p.Cycles*LeastGain < p.Serial }

// WhyNoGain says why a loop that takes some cycles in all its entries is best left on the MPE.
func WhyNoGain(cycles, entries float64) string {
	if entries > 0 && cycles > 4*entries*cpe.LaunchCycles {
		return "the CPEs would wait longer for its data than they save"
	}
	return "starting the CPEs would cost more than it saves"
}

// SerialCycles returns the time of the nest on the MPE, over all entries of the samples.
func (n *Nest) SerialCycles(samples []Sample) (cycles float64) {
	for _, sample := range samples {
		cycles += sample.Entries * n.sizesOf(sample).serial(n.Root)
	}
	return cycles
}

// Saving returns the cycles that the Plans are estimated to save.
func (n *Nest) Saving() (cycles float64) {
	for _, p := range n.Plans {
		cycles += p.Serial - p.Cycles
	}
	return cycles
}

// best returns the regions in and at a loop that save most, and a measure of that.
func (n *Nest) best(f *ir.For, all []*sizes) (plans []*Plan, saving float64) {
	serial := 0.0
	for _, s := range all {
		serial += s.Entries * s.serial(f)
	}
	launches := 0.0
	for _, s := range all {
		launches += s.Entries * s.runs(f)
	}
	if serial <= launches*cpe.LaunchCycles {
		return nil, 0
	}
	for _, inner := range n.children(f) {
		innerPlans, innerSaving := n.best(inner, all)
		plans = append(plans, innerPlans...)
		saving += innerSaving
	}
	for _, l := range n.layouts(f, all[0]) {
		t := newTuner(l, all)
		choice := t.tune()
		if choice.cycles*LeastGain < serial && serial-choice.score > saving {
			plans, saving = []*Plan{t.planOf(choice, serial)}, serial-choice.score
		}
	}
	return plans, saving
}

// A tuner chooses the tiles and moves of one layout.
type tuner struct {
	*layout
	costings []*costing
	options  [][]option // by array; the first leaves it in main memory
	scores   [][]float64
}

// A choice is the tiles, and the move of each array or -1.
type choice struct {
	tiles         []int64
	moves         []int
	cycles, score float64 // without and with the handicaps
}

func newTuner(l *layout, all []*sizes) *tuner {
	t := &tuner{layout: l}
	for _, a := range l.arrays {
		if a.isScratch && len(a.v.Dims) > 0 {
			a.moves = []move{{kind: directive.Local, item: ir.Item{Var: a.v, Text: a.v.Name}}}
		}
		t.options = append(t.options, make([]option, 1+len(a.moves)))
		t.scores = append(t.scores, make([]float64, 1+len(a.moves)))
	}
	for _, s := range all {
		t.costings = append(t.costings, l.costing(s))
	}
	return t
}

// tileSizes returns those worth trying for a loop: round ones, and those that cut it into equal parts.
func tileSizes(trips int64) (list []int64) {
	const largest = 8192
	for n := int64(1); n <= trips; n *= 2 {
		list = append(list, n, n*3/2, ceilDiv(trips, n), ceilDiv(trips, n*3))
	}
	for parts := int64(5); parts < 16; parts++ {
		list = append(list, ceilDiv(trips, parts), ceilDiv(trips, 64*parts))
	}
	slices.Sort(list)
	return slices.DeleteFunc(slices.Compact(list), func(size int64) bool { return size > min(trips, largest) })
}

// thinned returns at most count of some sizes, with the first and the last.
func thinned(list []int64, count int) (kept []int64) {
	if len(list) <= count {
		return list
	}
	for i := range count {
		kept = append(kept, list[i*(len(list)-1)/(count-1)])
	}
	return kept
}

func (t *tuner) tune() choice {
	var candidates [][]int64
	for _, trips := range t.costings[0].trips {
		candidates = append(candidates, tileSizes(trips))
	}
	best := choice{cycles: math.Inf(1), score: math.Inf(1)}
	try := func(tiles []int64) {
		if c := t.choose(tiles); c.score < best.score {
			best = c
			best.tiles = slices.Clone(tiles)
		}
	}
	perLoop := int(math.Pow(gridPoints, 1/float64(len(candidates))))
	var sweep func(tiles []int64)
	sweep = func(tiles []int64) {
		if len(tiles) == len(candidates) {
			try(tiles)
			return
		}
		for _, size := range thinned(candidates[len(tiles)], perLoop) {
			sweep(append(tiles, size))
		}
	}
	sweep(nil)
	for before := math.Inf(1); best.score < before; {
		before = best.score
		for i, list := range candidates {
			tiles := slices.Clone(best.tiles)
			for _, tiles[i] = range list {
				try(tiles)
			}
		}
	}
	return best
}

// choose gives each array its fastest option, and then gives up those that gain least for their room until all fit.
func (t *tuner) choose(tiles []int64) choice {
	fixed := t.priceAll(tiles)
	c := choice{moves: make([]int, len(t.arrays)), cycles: fixed, score: fixed}
	var bytes int64
	for i, scores := range t.scores {
		c.moves[i] = slices.Index(scores, slices.Min(scores))
		bytes += t.options[i][c.moves[i]].bytes
	}
	for bytes > max(t.room(), 0) {
		array, to := t.cheapestRetreat(c.moves)
		bytes += t.options[array][to].bytes - t.options[array][c.moves[array]].bytes
		c.moves[array] = to
	}
	for i, chosen := range c.moves {
		c.cycles += t.options[i][chosen].cycles
		c.score += t.scores[i][chosen]
		c.moves[i]--
	}
	features := len(t.spread) - 1 + min(len(t.inner), 1)
	for _, size := range tiles[:len(t.spread)] {
		features += min(int(size)-1, 1)
	}
	c.score *= math.Pow(featureHandicap, float64(features))
	return c
}

// priceAll fills in the options, summed over all launches, and returns the time that does not depend on them.
func (t *tuner) priceAll(tiles []int64) (fixed float64) {
	for _, options := range t.options {
		clear(options)
	}
	for _, c := range t.costings {
		d := c.deal(tiles)
		launches := c.Entries * c.launches
		fixed += launches * c.fixed(d)
		for i, options := range t.options {
			for j := range options {
				o := c.price(i, j-1, d)
				options[j] = option{options[j].cycles + launches*o.cycles, max(options[j].bytes, o.bytes)}
			}
		}
	}
	for i, options := range t.options {
		for j, o := range options {
			t.scores[i][j] = o.cycles * t.handicap(i, j-1)
			if o.bytes > t.room() {
				t.scores[i][j] = math.Inf(1)
			}
		}
	}
	return fixed
}

func (t *tuner) handicap(array, move int) float64 {
	handicap := 1.0
	if move >= 0 && t.arrays[array].moves[move].item.Section != nil {
		handicap = sectionHandicap
	}
	if move >= 0 && hasLiteralSize(t.arrays[array].moves[move].item) {
		handicap = literalHandicap
	}
	switch first := t.costings[0]; {
	case move < 0 || !first.buffers[array][move].grows():
		return handicap
	case first.Cycles == 0:
		return handicap * madeUpHandicap
	}
	return handicap * growthHandicap
}

// cheapestRetreat returns the change of one option that frees LDM at the least cost for each byte.
func (t *tuner) cheapestRetreat(chosen []int) (array, to int) {
	least := math.Inf(1)
	for i, options := range t.options {
		for j, o := range options {
			freed := options[chosen[i]].bytes - o.bytes
			if cost := (t.scores[i][j] - t.scores[i][chosen[i]]) / float64(freed); freed > 0 && cost < least {
				least, array, to = cost, i, j
			}
		}
	}
	return array, to
}

func (t *tuner) planOf(c choice, serial float64) *Plan {
	moves := make([]*move, len(t.arrays))
	for i, chosen := range c.moves {
		if chosen >= 0 {
			moves[i] = &t.arrays[i].moves[chosen]
		}
	}
	p := t.plan(c.tiles, moves)
	p.Serial, p.Cycles = serial, c.cycles
	p.Bytes, p.Buffers, p.Limit = t.capacity(c)
	return p
}

// capacity returns the LDM that a choice takes, and up to which size it fits, or "" if it always does.
func (t *tuner) capacity(c choice) (bytes int64, buffers []Buffer, limit string) {
	first := t.costings[0]
	var largest *buffer
	var name string
	var largestBytes int64
	bytesWith := func(growth int64) (total int64) {
		for i, chosen := range c.moves {
			if chosen < 0 {
				continue
			}
			b := first.buffers[i][chosen]
			b.dims = slices.Clone(b.dims)
			for j, d := range b.dims {
				b.dims[j].trips = math.MaxInt32 // a tile is full at larger sizes
				if d.grows {
					b.dims[j].count += growth
				}
			}
			size := b.shape(c.tiles, true).Size
			if growth == 0 {
				buffers = append(buffers, Buffer{t.arrays[i].v.Name, size})
			}
			if growth == 0 && b.grows() && size > largestBytes {
				largest, largestBytes, name = &b, size, t.arrays[i].v.Name
			}
			total += size
		}
		return total
	}
	bytes = bytesWith(0) + t.stack
	if largest == nil {
		return bytes, buffers, ""
	}
	var growth int64
	for step := t.chip.LDMSize; step > 0; step /= 2 {
		if bytesWith(growth+step) <= t.room() {
			growth += step
		}
	}
	i := slices.IndexFunc(largest.dims, func(d extent) bool { return d.grows })
	d := largest.dims[i]
	if t.fn.Language == ir.C || d.count != d.declared && largest.fetches {
		return bytes, buffers, fmt.Sprintf("a row of %s has at most %d elements (now %d)", name, d.count+growth, d.count)
	}
	return bytes, buffers, fmt.Sprintf("size(%s,%d) <= %d (now %d)", name, i+1, d.count+growth, d.count)
}

// ExistingCycles estimates the time of the region that the nest already is, or returns false.
func (n *Nest) ExistingCycles(sample Sample) (float64, bool) {
	region := n.planner.Plan(new(ir.Cloner).Body([]ir.Stmt{n.Existing})[0].(*ir.Directive))
	if region == nil || len(region.Loops) == 0 {
		return 0, false
	}
	s := n.sizesOf(sample)
	l := &layout{Nest: n, Sharing: new(Sharing), stack: region.StackBytes()}
	var tiles []int64
	for number, loop := range region.Loops {
		for i, f := range loop.Nest {
			size, _ := s.value(loop.Tiles[i])
			if number == 0 {
				l.spread = append(l.spread, n.byID[IDOf(f)])
			} else {
				l.inner = append(l.inner, n.byID[IDOf(f)])
			}
			tiles = append(tiles, max(size, 1))
		}
	}
	l.collectArrays()
	for _, a := range l.arrays {
		for _, piece := range piecesOf(region, a.v) {
			a.moves = []move{{kind: piece.Clause, item: piece.Item, piece: piece}}
		}
	}
	c := l.costing(s)
	d := c.deal(tiles)
	cycles := c.fixed(d)
	for i, a := range l.arrays {
		if !isLocal(region.Directive, a.v) {
			cycles += c.price(i, len(a.moves)-1, d).cycles
		}
	}
	return cycles, true
}

func isLocal(d *ir.Directive, v *ir.Var) bool {
	return slices.ContainsFunc(d.Clauses, func(c ir.Clause) bool {
		return c.Kind == directive.Local && slices.ContainsFunc(c.Items, func(item ir.Item) bool { return item.Var == v })
	})
}
