package machine

import (
	"context"

	"swsim/internal/race"
)

// A tracing is what a worker keeps for the cores that it runs on trial.
type tracing struct {
	trail  race.Trail
	traced []*Object     // that have a footprint of its
	recent [64]footprint // by the last bits of the identity
}

type footprint struct {
	*race.Footprint
	object *Object
}

// runOnTrial runs Isolated CPEs to their end, with footprints in place of the race detector.
func (m *Machine) runOnTrial(ctx context.Context, executor Executor) {
	m.runToEnd(ctx, executor, onTrial)
	for i := range m.crew.workers {
		w := &m.crew.workers[i]
		clashed := w.trail.Clashed()
		for _, o := range w.traced {
			clashed = race.Clash(o.footprints) || clashed
		}
		if clashed && ctx.Err() == nil {
			m.spoiled.Store(true)
		}
		w.tracing = tracing{}
	}
}

// footprint returns that of the core's worker on an object, for an access at a site.
func (c *Core) footprint(o *Object, site *Site) *race.Footprint {
	w := c.worker
	recent := &w.recent[o.Start.object()%uint32(len(w.recent))]
	if recent.object == o {
		return recent.Footprint
	}
	if !c.locked {
		c.Exclusive()
		defer c.release()
	}
	if o.footprints == nil {
		o.footprints = race.NewFootprints(len(c.crew.workers), o.Size, site.Size)
	}
	if *recent = (footprint{&o.footprints[w.index], o}); recent.IsEmpty() {
		w.traced = append(w.traced, o)
	}
	return recent.Footprint
}

// trace adds a span to the footprints of a core that is on trial.
func (c *Core) trace(o *Object, span race.Span, site *Site, write bool) {
	f, trail := c.footprint(o, site), &c.worker.trail
	for i := range span.Count {
		trail.Access(f, span.Offset+i*span.Stride, span.Size, write)
	}
	if trail.Clashed() {
		c.spoil()
	}
}
