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

// An actor is a core. The first ones are the CPEs of a core group, and then its MPE.
// A process with several groups or threads has more.
const (
	firstActors = 65
	MaxActors   = 1 << actorBits
)

// A Clock holds, for each actor, the last of its ticks that is known to be past.
type Clock struct {
	first [firstActors]uint64
	more  []uint64
}

// Join raises c to other.
func (c *Clock) Join(other *Clock) {
	for i, t := range &other.first {
		c.first[i] = max(c.first[i], t)
	}
	if len(c.more) < len(other.more) {
		c.more = make([]uint64, len(other.more)) // all clocks that have more have as many
	}
	for i, t := range other.more {
		c.more[i] = max(c.more[i], t)
	}
}

func (c *Clock) of(actor uint16) *uint64 {
	if actor < firstActors {
		return &c.first[actor]
	}
	return &c.more[actor-firstActors]
}

// A Stamp is what a message carries: everything that its sender had done.
// The zero Stamp orders nothing.
type Stamp struct {
	seen  *Clock // shared between stamps, and never changed
	actor uint16
	// isWhole says that whoever knows the tick knows the rest too.
	isWhole bool
	time    uint64
}

// A Thread is the logical time of one core.
type Thread struct {
	clock    Clock
	snapshot *Clock  // the clock as of the last change to another actor's tick
	acquired *Clock  // the snapshot that was joined last
	signals  []Stamp // the last tick of each snapshot that has been signalled, oldest first
	actor    uint16
	inLoop   bool
	loopBase uint64 // the tick before iteration 0 of the latest spread loop
	loopEnd  uint64
	team     team
}

// A Detector holds the clocks of one process.
type Detector struct {
	Threads []Thread
	floor   uint64 // records up to this time are dead
	readers []readerSet
	// eager holds the shadows of this phase that may refer to readers. Those are collected when they pass the limit.
	eager       []*Shadow
	readerLimit int
	mostReaders int    // that there have been in this phase
	active      uint64 // those of the first CPEs that take part in this phase; the other actors always do
	// racyReads has the sites of the reads that a write has conflicted with.
	racyReads map[uint32]bool
}

// Init starts the first phase, with at least the actors of one core group. Called again, it
// restarts time, and the threads stay where they are.
func (d *Detector) Init(actors int) {
	threads := d.Threads
	if threads == nil {
		threads = make([]Thread, max(actors, firstActors))
	}
	*d = Detector{Threads: threads}
	for i := range threads {
		threads[i] = Thread{actor: uint16(i), clock: Clock{more: make([]uint64, len(threads)-firstActors)}}
	}
	d.active = 1<<(firstActors-1) - 1
	d.NewPhase(d.active)
}

// NewPhase orders everything so far before everything to come. The MPE takes
// part in it, and so does a set of CPEs.
func (d *Detector) NewPhase(cpes uint64) {
	always := d.Threads[firstActors-1:]
	d.floor += uint64(max(len(d.readers), d.mostReaders))
	for i := range always {
		d.floor = max(d.floor, always[i].Now())
	}
	d.readers = d.readers[:0]
	clear(d.eager)
	d.eager = d.eager[:0]
	d.readerLimit, d.mostReaders = 0, 0
	for rest := d.active; rest != 0; rest &= rest - 1 {
		d.floor = max(d.floor, d.Threads[bits.TrailingZeros64(rest)].Now())
	}
	d.active = 0
	for i := range always {
		d.admit(&always[i])
	}
	d.Admit(cpes)
}

// Admit lets more CPEs take part in the current phase.
func (d *Detector) Admit(cpes uint64) {
	for rest := cpes &^ d.active; rest != 0; rest &= rest - 1 {
		d.admit(&d.Threads[bits.TrailingZeros64(rest)])
	}
	d.active |= cpes
}

func (d *Detector) admit(t *Thread) {
	*t.clock.of(t.actor) = d.floor + 1
	t.inLoop = false
	t.team = team{}
}

// Phase identifies the current phase, and is never 0.
func (d *Detector) Phase() uint64 { return d.floor + 1 }

// Knows reports whether a tick of an actor's, as Now gave it, is ordered before
// what t does next.
func (d *Detector) Knows(t *Thread, actor int, time uint64) bool {
	return time <= d.floor || time <= *t.clock.of(uint16(actor))
}

// Now returns the thread's own tick. It changes with each Release.
func (t *Thread) Now() uint64 { return *t.clock.of(t.actor) }

// Tick starts a new tick, outside a spread loop.
func (t *Thread) Tick() { *t.clock.of(t.actor)++ }

// Release returns a stamp of all that t has done, and starts a new tick.
func (t *Thread) Release() Stamp {
	stamp := t.stampAt(t.Now())
	if !t.inLoop {
		*t.clock.of(t.actor)++
	}
	return stamp
}

// ReleaseAll is Release for a stamp that many may acquire. It takes a tick in which nothing
// else happens, so that those who know that tick already have no clocks to join.
func (t *Thread) ReleaseAll() Stamp {
	if t.inLoop {
		return t.Release()
	}
	t.Tick()
	stamp := t.Release()
	stamp.isWhole = true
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
	return Stamp{seen: t.signals[i].seen, actor: t.actor, time: time}
}

func (t *Thread) stampAt(time uint64) Stamp {
	if t.snapshot == nil {
		snapshot := t.clock
		snapshot.more = slices.Clone(snapshot.more)
		*snapshot.of(t.actor) = 0
		t.snapshot = &snapshot
	}
	return Stamp{seen: t.snapshot, actor: t.actor, time: time}
}

// Acquire orders all that the stamp stands for before what t does next.
func (t *Thread) Acquire(s Stamp) {
	if s.seen == nil || s.actor == t.actor || s.time <= *t.clock.of(s.actor) && (s.isWhole || s.seen == t.acquired) {
		return
	}
	if s.seen != t.acquired {
		t.clock.Join(s.seen)
		t.acquired = s.seen
	}
	*t.clock.of(s.actor) = max(*t.clock.of(s.actor), s.time)
	t.snapshot = nil
}

// ReleaseInto adds all that t has done to a meeting point, such as a barrier or a lock.
func (t *Thread) ReleaseInto(point *Clock) {
	point.Join(&t.clock)
	if !t.inLoop {
		*t.clock.of(t.actor)++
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
		*t.clock.of(t.actor) = t.loopBase + 1 + uint64(n)
		t.loopEnd = max(t.loopEnd, t.Now())
	case t.inLoop:
		t.inLoop = false
		t.team = team{}
		*t.clock.of(t.actor) = t.loopEnd + 1
	}
}

// unordered reports whether the access in c may happen at the same time as t's next one.
func (d *Detector) unordered(t *Thread, c cell) bool {
	time := c.time()
	if c.actor() == t.actor {
		return t.inLoop && time > t.loopBase && time != t.Now() && !t.team.orders(time, t.Now())
	}
	return time > d.floor && time > *t.clock.of(c.actor())
}
