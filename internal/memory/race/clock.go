// Package race judges accesses by happens-before.
//
// Each core has a vector clock. Each iteration of a spread loop takes one tick
// of its core's clock, and counts as unordered with the loop's other iterations
// even on that core. A Shadow remembers, for each piece of an object, the last
// write and the reads since, and is updated a range at a time.
//
// Time never restarts. A phase begins whenever everything so far is ordered
// before everything to come, and makes all older records dead without visiting
// them.
package race

import (
	"cmp"
	"math/bits"
	"slices"
)

// Actors is the number of cores: the CPEs, then the MPE.
const Actors = 65

// A Clock holds, for each actor, the last of its ticks that is known to be past.
type Clock [Actors]uint64

// Join raises c to other.
func (c *Clock) Join(other *Clock) {
	for i, t := range other {
		c[i] = max(c[i], t)
	}
}

// A Stamp is what a message carries: everything that its sender had done.
// The zero Stamp orders nothing.
type Stamp struct {
	seen  *Clock // shared between stamps, and never changed
	actor uint8
	time  uint64
}

// A Thread is the logical time of one core.
type Thread struct {
	clock    Clock
	snapshot *Clock  // the clock as of the last change to another actor's tick
	acquired *Clock  // the snapshot that was joined last
	signals  []Stamp // the last tick of each snapshot that has been signalled, oldest first
	actor    uint8
	inLoop   bool
	loopBase uint64 // the tick before iteration 0 of the latest spread loop
	loopEnd  uint64
}

// A Detector holds the clocks of one core group.
type Detector struct {
	Threads [Actors]Thread
	floor   uint64 // records up to this time are dead
	readers []readerSet
	// eager holds the shadows of this phase that may refer to readers. Those are collected when they pass the limit.
	eager       []*Shadow
	readerLimit int
	mostReaders int    // that there have been in this phase
	active      uint64 // the CPEs of this phase
	// racyReads has the sites of the reads that a write has conflicted with.
	racyReads map[uint32]bool
}

// Init gives each thread its identity and starts the first phase, with them all.
func (d *Detector) Init() {
	for i := range d.Threads {
		d.Threads[i].actor = uint8(i)
	}
	d.active = 1<<(Actors-1) - 1
	d.NewPhase(d.active)
}

// NewPhase orders everything so far before everything to come. The MPE takes
// part in it, and so does a set of CPEs.
func (d *Detector) NewPhase(cpes uint64) {
	mpe := &d.Threads[Actors-1]
	d.floor = max(d.floor+uint64(max(len(d.readers), d.mostReaders)), mpe.Now())
	d.readers = d.readers[:0]
	clear(d.eager)
	d.eager = d.eager[:0]
	d.readerLimit, d.mostReaders = 0, 0
	for rest := d.active; rest != 0; rest &= rest - 1 {
		d.floor = max(d.floor, d.Threads[bits.TrailingZeros64(rest)].Now())
	}
	d.active = 0
	mpe.clock[mpe.actor] = d.floor + 1
	mpe.inLoop = false
	d.Admit(cpes)
}

// Admit lets more CPEs take part in the current phase.
func (d *Detector) Admit(cpes uint64) {
	for rest := cpes &^ d.active; rest != 0; rest &= rest - 1 {
		t := &d.Threads[bits.TrailingZeros64(rest)]
		t.clock[t.actor] = d.floor + 1
		t.inLoop = false
	}
	d.active |= cpes
}

// Phase identifies the current phase, and is never 0.
func (d *Detector) Phase() uint64 { return d.floor + 1 }

// Knows reports whether a tick of an actor's, as Now gave it, is ordered before
// what t does next.
func (d *Detector) Knows(t *Thread, actor int, time uint64) bool {
	return time <= d.floor || time <= t.clock[actor]
}

// Now returns the thread's own tick. It changes with each Release.
func (t *Thread) Now() uint64 { return t.clock[t.actor] }

// Tick starts a new tick, outside a spread loop.
func (t *Thread) Tick() { t.clock[t.actor]++ }

// Release returns a stamp of all that t has done, and starts a new tick.
func (t *Thread) Release() Stamp {
	stamp := t.stampAt(t.Now())
	if !t.inLoop {
		t.clock[t.actor]++
	}
	return stamp
}

// maxSignals is how far back a thread remembers what it knew when it set a flag.
const maxSignals = 1024

// Signal follows a store that another thread may poll: see Detector.Observe.
func (t *Thread) Signal() {
	stamp := t.Release()
	if n := len(t.signals); n > 0 && t.signals[n-1].seen == stamp.seen {
		t.signals = t.signals[:n-1]
	} else if n == maxSignals {
		t.signals = slices.Delete(t.signals, 0, n/2)
	}
	t.signals = append(t.signals, stamp)
}

// knownAt returns a stamp of what t had done by one of its ticks. It leaves out
// what t has acquired since, if that tick was signalled.
func (t *Thread) knownAt(time uint64) Stamp {
	i, _ := slices.BinarySearchFunc(t.signals, time, func(s Stamp, time uint64) int { return cmp.Compare(s.time, time) })
	if i == len(t.signals) {
		return t.stampAt(time)
	}
	return Stamp{t.signals[i].seen, t.actor, time}
}

func (t *Thread) stampAt(time uint64) Stamp {
	if t.snapshot == nil {
		snapshot := t.clock
		snapshot[t.actor] = 0
		t.snapshot = &snapshot
	}
	return Stamp{t.snapshot, t.actor, time}
}

// Acquire orders all that the stamp stands for before what t does next.
func (t *Thread) Acquire(s Stamp) {
	if s.seen == nil || s.actor == t.actor || s.time <= t.clock[s.actor] && s.seen == t.acquired {
		return
	}
	if s.seen != t.acquired {
		t.clock.Join(s.seen)
		t.acquired = s.seen
	}
	t.clock[s.actor] = max(t.clock[s.actor], s.time)
	t.snapshot = nil
}

// ReleaseInto adds all that t has done to a meeting point, such as a barrier or a lock.
func (t *Thread) ReleaseInto(point *Clock) {
	point.Join(&t.clock)
	if !t.inLoop {
		t.clock[t.actor]++
	}
}

// AcquireFrom orders all that was released into point before what t does next.
func (t *Thread) AcquireFrom(point *Clock) {
	t.clock.Join(point)
	t.snapshot = nil
}

// SetIteration enters iteration n of a spread loop, or leaves the loop if n is negative.
func (t *Thread) SetIteration(n int64) {
	switch {
	case n >= 0:
		if !t.inLoop {
			t.inLoop, t.loopBase = true, t.Now()
			t.loopEnd = t.loopBase
		}
		t.clock[t.actor] = t.loopBase + 1 + uint64(n)
		t.loopEnd = max(t.loopEnd, t.Now())
	case t.inLoop:
		t.inLoop = false
		t.clock[t.actor] = t.loopEnd + 1
	}
}

// unordered reports whether the access in c may happen at the same time as t's next one.
func (d *Detector) unordered(t *Thread, c cell) bool {
	time := c.time()
	if c.actor() == t.actor {
		return t.inLoop && time > t.loopBase && time != t.Now()
	}
	return time > d.floor && time > t.clock[c.actor()]
}
