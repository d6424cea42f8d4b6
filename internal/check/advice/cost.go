package advice

import (
	"math"
	"slices"

	"swsim/cpe"
	"swsim/dma"
	"swsim/internal/acc"
	"swsim/internal/analysis/loops"
	"swsim/internal/front/directive"
	"swsim/internal/ir"
	"swsim/ldm"
)

const (
	// transferCycles is the work of a CPE around one transfer, and tileCycles around one tile.
	transferCycles = cpe.CallCycles + 12
	tileCycles     = 12
	// transposeCycles is what the MPE spends on an element of a swapin array. A run does not count it.
	transposeCycles = 4
	// ldmMargin is left free, for what the runtime keeps in LDM and for a compiler's larger frames.
	ldmMargin = 1536
)

// A costing is a layout at the sizes of one Sample, reduced to numbers.
type costing struct {
	*layout
	*sizes
	launches float64
	trips    []int64   // by tile
	compute  float64   // of all CPEs in one launch
	direct   []float64 // the same, for each array if it stays in main memory
	buffers  [][]buffer
}

// A buffer is the piece of a move, or a local array.
type buffer struct {
	element   int64
	dims      []extent // the fastest first
	site      int      // the tile around which it moves, or one of those below
	visits    float64  // how often all CPEs reach an inner site in one launch
	siteTrips int64
	fetches   bool
	stores    bool
	isSwapped bool
}

const (
	siteOfRegion    = -1
	siteOfIteration = -2
)

// An extent is one dimension of a buffer.
type extent struct {
	tile        int // that cuts it, or -1
	trips       int64
	scale, halo int64
	count       int64 // if no tile cuts it
	declared    int64
	grows       bool // the count is a size of the problem, even if this program has a constant for it
}

func (l *layout) costing(s *sizes) *costing {
	root := l.spread[0]
	c := &costing{layout: l, sizes: s, launches: s.runs(root)}
	for _, f := range l.spread {
		c.trips = append(c.trips, max(s.trips[f], 1))
	}
	if len(l.inner) > 0 {
		c.trips = append(c.trips, 1)
	}
	for _, f := range l.inner {
		c.trips[len(l.spread)] = max(c.trips[len(l.spread)], s.trips[f])
	}
	perLaunch := 1 / max(c.launches, 1e-9)
	c.compute = s.serial(root) * perLaunch
	for _, a := range l.arrays {
		c.direct = append(c.direct, c.directAccesses(a)*cpe.GlobalCycles*perLaunch)
		var buffers []buffer
		for _, m := range a.moves {
			b := c.bufferOf(m)
			b.visits *= perLaunch
			buffers = append(buffers, b)
		}
		if a.isScratch && len(a.moves) > 0 {
			buffers[0] = c.localBuffer(a.v)
		}
		c.buffers = append(c.buffers, buffers)
	}
	return c
}

func (c *costing) directAccesses(a *array) (count float64) {
	for _, u := range a.uses {
		if a.isScratch || !c.isHeld(u) { // a compiler need not keep a scratch array in registers
			count += c.runs(u.stmt)
		}
	}
	if c.isVague {
		return count * c.scale
	}
	return count
}

// isHeld reports whether an element can stay in a register through the loop around its use.
func (n *Nest) isHeld(u use) bool {
	loop := n.parent[u.stmt]
	if ir.Contains[*ir.Call](loop.Body) {
		return false
	}
	writes := loops.Writes([]ir.Stmt{loop})
	held := true
	ir.ExprRefs(&ir.Addr{Ref: u.ref}, func(part *ir.Ref, kind ir.Use) {
		held = held && (kind == ir.Address || writes[part.Var] == 0)
	})
	return held
}

func (c *costing) localBuffer(v *ir.Var) buffer {
	b := buffer{element: v.Type.Size, site: siteOfRegion}
	for _, d := range v.Dims {
		b.dims = append(b.dims, c.uncut(d.Extent))
	}
	return b
}

// uncut returns an extent of some length. One that is not known fits nowhere.
func (c *costing) uncut(length ir.Expr) extent {
	count, isKnown := c.value(length)
	if !isKnown {
		return extent{tile: -1, count: c.chip.LDMSize}
	}
	_, isConst := c.table.Of(length, nil).Value()
	return extent{tile: -1, count: max(count, 1), grows: !isConst || count > largestOffset}
}

func (c *costing) bufferOf(m move) buffer {
	piece := m.piece
	if piece == nil {
		return buffer{}
	}
	b := buffer{element: piece.Elem.Size, site: siteOfRegion, fetches: m.kind != directive.CopyOut, isSwapped: m.item.Order != nil}
	b.stores = piece.Stores && piece.Assigned != nil
	switch site := piece.Site.(type) {
	case *ir.For:
		own := c.byID[IDOf(site)]
		b.site, b.visits, b.siteTrips = c.tileOf(site), c.runs(own), c.sizes.trips[own]
		if piece.EachIteration || b.site < 0 {
			b.site = siteOfIteration
			b.visits *= float64(b.siteTrips)
		}
	case *ir.Directive:
		if first := firstLoop(site.Body); site.Kind == directive.Data && first != nil {
			b.site, b.visits = siteOfIteration, c.runs(c.byID[IDOf(first)])
		}
	}
	for i, d := range c.fastestFirst(piece.Dims) {
		b.dims = append(b.dims, c.extentOf(d))
		b.dims[i].declared, _ = c.value(d.Extent)
	}
	return b
}

func firstLoop(body []ir.Stmt) (first *ir.For) {
	ir.Walk(body, func(s ir.Stmt) bool {
		if f, ok := s.(*ir.For); ok && first == nil {
			first = f
		}
		return first == nil
	})
	return first
}

func (c *costing) extentOf(d acc.PieceDim) extent {
	if d.Cut != nil {
		step, _ := c.value(d.Cut.Step)
		return extent{tile: c.tileOf(d.Cut), count: 1, trips: max(c.sizes.trips[c.byID[IDOf(d.Cut)]], 1), scale: d.Scale * max(step, -step, 1), halo: d.Halo}
	}
	length := ir.Bin(ir.Add, ir.Bin(ir.Sub, d.Held.Hi, d.Held.Lo), ir.Int64(1))
	if d.Extent != nil && !isClamped(d.Limits) && c.variesInNest(length) {
		length = d.Extent // as for a(i, 3) beside a(i, m)
	}
	x := c.uncut(length)
	if d.Whole && d.Walker != nil && x.grows {
		x.count = max(x.count, c.sizes.trips[c.byID[IDOf(d.Walker)]]) // sizes that are made up need not agree
	}
	// A section such as k-1:min(k+1,n) is no longer for a larger n.
	x.grows = x.grows && !isClamped(d.Limits)
	return x
}

func (n *Nest) variesInNest(e ir.Expr) (varies bool) {
	ir.ExprRefs(n.table.Expr(n.table.Of(e, nil)), func(r *ir.Ref, _ ir.Use) { varies = varies || n.values[r.Var] != nil })
	return varies
}

func isClamped(limits ir.Range) bool {
	isExtreme := func(e ir.Expr) bool {
		binary, ok := e.(*ir.Binary)
		return ok && (binary.Op == ir.Min || binary.Op == ir.Max)
	}
	return isExtreme(limits.Lo) || isExtreme(limits.Hi)
}

// shape returns one transfer of a buffer.
func (b *buffer) shape(tiles []int64, withHalo bool) dma.Shape {
	s := dma.Shape{Size: b.element, Block: b.element, Stride: dma.Alignment}
	isContiguous := true
	for _, d := range b.dims {
		count := d.count
		if d.tile >= 0 {
			count = (min(tiles[d.tile], d.trips)-1)*d.scale + 1
		}
		if withHalo {
			count += d.halo
		}
		s.Size = min(s.Size*count, math.MaxInt32)
		if isContiguous || b.isSwapped {
			s.Block = s.Size
		}
		isContiguous = isContiguous && count == d.declared
	}
	return s
}

func (b *buffer) grows() bool {
	return slices.ContainsFunc(b.dims, func(d extent) bool { return d.grows })
}

func ceilDiv(a, b int64) int64 { return (a + b - 1) / b }

// A dealing is the work of the busiest CPE.
type dealing struct {
	tiles  []int64
	rounds float64 // the tiles that it gets
	share  float64 // of all iterations
}

func (c *costing) deal(tiles []int64) dealing {
	count, share := 1.0, 1.0
	for i, trips := range c.trips[:len(c.spread)] {
		count *= float64(ceilDiv(trips, tiles[i]))
		share *= float64(min(tiles[i], trips)) / float64(trips)
	}
	rounds := math.Ceil(count / cpe.CPEs)
	return dealing{tiles, rounds, min(rounds*share, 1)}
}

// An option is the time that the busiest CPE spends on an array in one launch, and the LDM that it takes.
type option struct {
	cycles float64
	bytes  int64
}

// price returns the option of one of an array's moves, or for -1 of leaving it in main memory.
func (c *costing) price(array, move int, d dealing) option {
	if move < 0 {
		return option{cycles: c.direct[array] * d.share}
	}
	b := &c.buffers[array][move]
	held := b.shape(d.tiles, true)
	var each float64
	if b.fetches {
		each += float64(dma.Cycles(c.chip, held, cpe.CPEs) + transferCycles)
	}
	if b.stores {
		each += float64(dma.Cycles(c.chip, b.shape(d.tiles, false), cpe.CPEs) + transferCycles)
	}
	o := option{bytes: ldm.RoundUp(held.Size, ldm.Granule)}
	switch {
	case b.site == siteOfRegion:
		o.cycles = each
	case b.site == siteOfIteration:
		o.cycles = each * b.visits * d.share
	case b.site < len(c.spread):
		o.cycles = each * d.rounds
	default:
		o.cycles = each * b.visits * d.share * float64(ceilDiv(b.siteTrips, d.tiles[b.site]))
	}
	if b.isSwapped {
		o.cycles += transposeCycles * float64(b.dims[0].declared) * float64(b.dims[1].declared)
	}
	return o
}

// fixed returns the time of one launch that no clause changes.
func (c *costing) fixed(d dealing) float64 {
	return cpe.LaunchCycles + c.compute*d.share + d.rounds*tileCycles
}

func (l *layout) room() int64 { return l.chip.LDMSize - l.stack - ldmMargin }
