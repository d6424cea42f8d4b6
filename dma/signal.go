package dma

import (
	"bytes"
	"fmt"

	"swsim/cpe"
	"swsim/internal/compile/exe"
	"swsim/internal/ir"
	"swsim/internal/memory"
)

// Cores also signal through words in main memory, which CPEs set and poll by DMA.
// Such a get is no race with the store that it waits for: it comes after it.

const (
	// maxSignalSize is the largest transfer that can be a signal.
	maxSignalSize = 128
	// maxPollGap is the most cycles between two gets of a loop that does nothing else.
	maxPollGap = 300
	// maxIdlePolls is how often such loops are repeated while nothing else can run,
	// in case they count their turns. After that they are a deadlock.
	maxIdlePolls = 10_000
)

// A watch is a CPE's latest get of a signal.
type watch struct {
	site    *exe.Site
	memory  memory.Pointer
	value   []byte
	ready   int64
	stalled bool
	retry   bool
}

// isSignal reports whether t moves a little data that is volatile in main memory,
// or integers that are volatile in LDM.
func (t *Transfer) isSignal(c *cpe.Core) bool {
	if t.Size > maxSignalSize || len(t.Ends) > 1 || t.block() < t.Size || !t.inside {
		return false
	}
	if v := t.object.Member(t.object.Offset(t.Memory)); v != nil && v.Volatile {
		return true
	}
	buffer := t.Ends[0].Buffer
	o := c.ObjectOf(buffer)
	if o == nil {
		return false
	}
	v := o.Member(o.Offset(buffer))
	return v != nil && v.Volatile && (v.Type.Kind == ir.Int || v.Type.Kind == ir.Uint)
}

// readSignal makes a get come after the stores that it sees.
func (g *engine) readSignal(c *cpe.Core, t *Transfer) {
	step := int64(Alignment)
	if v := t.object.Member(t.object.Offset(t.Memory)); v != nil && v.Type.Scalar() == ir.I64 && t.Size%8 == 0 {
		step = 8
	}
	for at := int64(0); at < t.Size; at += step {
		c.Observe(g.accessTo(c, t.Site, t.Memory.Add(at), step, false, t.object))
	}
	g.move(c.Group, t)
	w := &g.lanes[c.ID].watch
	*w = watch{site: t.Site, memory: t.Memory, value: append(w.value[:0], c.Raw(t.Memory, t.Size)...), ready: t.Ready}
	c.Yield()
}

// stalls blocks a CPE that is about to fetch a signal again which has not changed.
func (g *engine) stalls(c *cpe.Core, d *Descriptor) bool {
	w := &g.lanes[c.ID].watch
	repeats := w.site == c.UserSite() && w.memory == d.Memory && w.ready == g.lanes[c.ID].busyUntil && c.Cycles()-w.ready <= maxPollGap
	if g.idlePolls > 0 {
		c.Serialize()
	}
	w.stalled = repeats && !w.retry && bytes.Equal(w.value, c.Raw(w.memory, int64(len(w.value))))
	if !w.stalled {
		if !w.retry && g.idlePolls > 0 {
			g.idlePolls = 0
		}
		return false
	}
	wait := cpe.Wait{What: "for a flag"}
	if c.Diagnosing() {
		wait.What = fmt.Sprintf("in a loop of gets for %s to change", nameAt(c, w.memory))
	}
	c.Block(wait)
	return true
}

// retryStalled lets each stalled CPE make one more get, and reports whether any will.
func (g *engine) retryStalled() (some bool) {
	g.idlePolls++
	if g.idlePolls > maxIdlePolls {
		return false
	}
	for i := range g.lanes {
		w := &g.lanes[i].watch
		w.retry = w.stalled
		some = some || w.stalled
	}
	return some
}
