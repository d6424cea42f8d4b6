package machine

import (
	"context"
	"unsafe"

	"swsim/internal/race"
)

// The log of a core that is on trial holds a race.Point for each access.
const (
	PointPlace     = int64(unsafe.Offsetof(race.Point{}.Place))
	PointIteration = int64(unsafe.Offsetof(race.Point{}.Iteration))
	PointKind      = int64(unsafe.Offsetof(race.Point{}.Kind))
	PointSize      = int64(unsafe.Sizeof(race.Point{}))
)

// KindOfPoint returns the Kind of a race.Point.
func KindOfPoint(size int64, write bool) int64 { return 2*size + int64(useOf(write)) }

func useOf(write bool) race.Use {
	if write {
		return race.Write
	}
	return race.Read
}

// runOnTrial runs Isolated CPEs to their end, with footprints in place of the race detector.
func (m *Machine) runOnTrial(ctx context.Context, executor Executor) {
	m.makeFootprints()
	if m.runToEnd(ctx, executor, onTrial); race.Clash(m.crew.footprints) && ctx.Err() == nil {
		m.spoiled.Store(m.kernel())
	}
}

func (m *Machine) makeFootprints() {
	for len(m.crew.footprints) < m.crew.size {
		m.crew.footprints = append(m.crew.footprints, new(race.Footprint))
	}
}

func (c *Core) footprint() *race.Footprint { return c.crew.footprints[c.worker] }

// traceLog adds the log of a core that is on trial to its footprint.
func (c *Core) traceLog(log []byte) {
	c.footprint().AddPoints(unsafe.Slice((*race.Point)(unsafe.Pointer(unsafe.SliceData(log))), int64(len(log))/PointSize))
	if c.footprint().Clashed() {
		c.spoil()
	}
}

// trace adds a span of an object to it.
func (c *Core) trace(o *Object, span race.Span, write bool) {
	f := c.footprint()
	f.Enter(int32(c.iteration))
	f.Add(uint32(o.Start), span, useOf(write), race.Step)
	if f.Clashed() {
		c.spoil()
	}
}
