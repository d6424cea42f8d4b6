package dma

import (
	"swsim/cpe"
	"swsim/internal/memory/prefetch"
	"swsim/ldm"
)

// A kernel that mostly moves data would mostly wait for the host's memory. So the
// host fetches the data of a transfer while the kernel computes, as the real engine does.

// maxPrefetch is the bytes after which the host sees a stream by itself.
const maxPrefetch = 16 << 10

// A forecast is where the transfers from one site have been going.
type forecast struct{ place, step uint32 }

// prefetch starts on the main memory of a checked transfer, or of the site's next
// one if they come in even steps.
func (l *lane) prefetch(c *cpe.Core, t *Transfer, async bool) {
	f, place := &l.forecasts[t.Site.ID%uint32(len(l.forecasts))], c.Place(t.Memory)
	step := place - f.place
	f.place = place
	isEven := step == f.step
	f.step = step
	if isEven {
		place += step
	} else if !async {
		return // its data is about to be moved
	}
	if place == l.prefetched {
		return // it goes back where the last one came from
	}
	l.prefetched = place
	rows := prefetch.Rows{Start: int64(place), Size: min(t.block(), maxPrefetch), Step: t.block() + t.Stride, Count: 1}
	if t.block() < t.Size {
		rows.Count = max(1, min(t.Size/rows.Size, maxPrefetch/max(rows.Size, ldm.LineSize)))
	}
	c.Ahead.Add(rows)
}
