package cpe

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"swsim/internal/compile/exe"
	"swsim/internal/diag"
	"swsim/internal/ir"
	"swsim/internal/memory"
	"swsim/internal/memory/race"
)

// A flag is a word that one core stores to and another polls. The poll orders the store, and all
// that came before it, before what the poller does next. This file finds where a program relies on
// more than that.

// flagState is what a process knows of the flags of the running phase.
type flagState struct {
	histories map[flagKey]*flagHistory
	isUsed    bool      // a poll has ordered something
	staleWait *exe.Site // the last poll that an old value would have satisfied
	// unfenced holds, for each core, the ticks between its last fence and its last store to a flag.
	unfenced    [MaxCores]unfenced
	hasUnfenced []int
	yields      map[flagUser]int // how often a store has ended its core's turn
}

type flagUser struct {
	core int
	site *exe.Site
}

type unfenced struct {
	from, to uint64
	flag     *exe.Site
}

// A flagKey is an address in main memory, or in the LDM of a CPE.
type flagKey struct {
	owner int
	addr  int64
}

// A flagHistory holds the last few stores to a flag, oldest first.
type flagHistory struct {
	size   int64
	stores []flagStore
	// lastWait is the poll that has seen the latest of them, if one has.
	lastWait flagUser
}

type flagStore struct {
	actor    int
	time     uint64
	replaced int64
}

const maxFlagStores = 4

func (s *flagState) reset() {
	if len(s.histories) > 0 {
		clear(s.histories)
		clear(s.yields)
	}
	s.isUsed = false
	s.staleWait = nil
	s.hasUnfenced = s.hasUnfenced[:0]
}

func keyOfFlag(owner *Core, p memory.Pointer) flagKey {
	if p.IsLocal() {
		return flagKey{owner.Number, p.Addr()}
	}
	return flagKey{MPE, p.Addr()}
}

func valueOfFlag(owner *Core, p memory.Pointer, size int64) int64 {
	var bits [8]byte
	copy(bits[8-size:], owner.Raw(p, size))
	return int64(binary.LittleEndian.Uint64(bits[:])) >> (64 - 8*size)
}

// isFlagStore reports whether a is the store of a volatile integer that other cores may be polling.
func (a *Access) isFlagStore() bool {
	ref := a.Site.Ref
	return a.Write && ref != nil && ref.Volatile && a.Site.Integer && !(a.Ptr.IsLocal() && a.Object.Kind == memory.StackObject)
}

// NoteFlagStore precedes c's store to a flag in main memory or in owner's LDM.
func (c *Core) NoteFlagStore(owner *Core, p memory.Pointer, size int64) {
	s := &c.Group.flags
	if c.parallel.schedule != Serial || size > 8 {
		return
	}
	if s.histories == nil {
		s.histories = map[flagKey]*flagHistory{}
		s.yields = map[flagUser]int{}
	}
	if owner != c || !p.IsLocal() {
		c.letOthersSeeFlag()
	}
	key := keyOfFlag(owner, p)
	h := s.histories[key]
	if h == nil || h.size != size {
		h = &flagHistory{size: size}
		s.histories[key] = h
	}
	if len(h.stores) == maxFlagStores {
		h.stores = slices.Delete(h.stores, 0, 1)
	}
	h.stores = append(h.stores, flagStore{c.Number, c.Thread.Now(), valueOfFlag(owner, p, size)})
	h.lastWait = flagUser{}
}

// letOthersSeeFlag ends c's turn soon after the first few stores that it makes at one site. A core that fails to
// wait for an answer would otherwise run on to its last flag, and the others would never touch the data.
func (c *Core) letOthersSeeFlag() {
	yields, writer := c.Group.flags.yields, flagUser{c.Number, c.Site}
	if yields[writer] < maxFlagStores && !c.Group.Region.IsValid() {
		yields[writer]++
		c.SetDeadline(c.Cycles())
		c.hasSetFlag = true
	}
}

// poll orders the store that a load waits for before what c does next. offset is that of the flag in shadow.
//
// If the value from before that store would have ended the wait too, the load orders nothing: on
// another run it comes first. The accesses that rely on the wait then show as a race.
func (c *Core) poll(a *Access, owner *Core, shadow *race.Shadow, offset int64) {
	detector, s := &c.Group.Race, &c.Group.flags
	last, found := detector.LastWrite(shadow, offset)
	if !found {
		return
	}
	if detector.Knows(c.Thread, last.Actor, last.Time) {
		c.noteRepeatedWait(a, owner)
		return
	}
	s.isUsed = true
	if a.Site.Cached {
		c.reportCachedFlag(a, last)
	}
	needed := flagStore{actor: last.Actor, time: last.Time}
	h := s.histories[keyOfFlag(owner, a.Ptr)]
	if h != nil && h.size == a.Size && h.stores[len(h.stores)-1].time == last.Time && h.stores[len(h.stores)-1].actor == last.Actor {
		h.lastWait = flagUser{c.Number, a.Site}
		now := valueOfFlag(owner, a.Ptr, a.Size)
		i := len(h.stores) - 1
		for i >= 0 && !detector.Knows(c.Thread, h.stores[i].actor, h.stores[i].time) && a.cannotTell(h.stores[i].replaced, now) {
			s.staleWait = a.Site
			i--
		}
		if i < 0 {
			return
		}
		needed = h.stores[i]
	}
	detector.Observe(c.Thread, needed.actor, needed.time)
}

// noteRepeatedWait remembers a wait that the same store ends for a second time.
func (c *Core) noteRepeatedWait(a *Access, owner *Core) {
	if a.Size > 8 || !a.Site.Until.IsComparison() || !a.ends(valueOfFlag(owner, a.Ptr, a.Size)) {
		return
	}
	s := &c.Group.flags
	if h := s.histories[keyOfFlag(owner, a.Ptr)]; h != nil && h.lastWait == (flagUser{c.Number, a.Site}) {
		s.staleWait = a.Site
	}
}

// ends reports whether a value ends a poll that compares it with a count.
func (a *Access) ends(value int64) bool {
	holds, _ := ir.IntValue(ir.Bin(a.Site.Until, ir.Int64(value), ir.Int64(a.count)))
	return holds != 0
}

// cannotTell reports whether a poll does the same with either of two values.
func (a *Access) cannotTell(old, now int64) bool {
	return old == now || a.Site.Until.IsComparison() && a.ends(old) && a.ends(now)
}

func (c *Core) reportCachedFlag(a *Access, store race.Conflict) {
	c.once(repeat{site: a.Site.ID, other: a.Site.ID}, c.blame(), func() {
		c.Report(diag.Finding{Code: diag.Race, Severity: diag.Warning, Pos: a.Site.Pos, Variable: a.Name(),
			Message: fmt.Sprintf("%s waits for %s to change, which is not volatile", c, a.Element(0)),
			Related: []diag.Related{{Pos: c.Job.Image.Sites[store.Site].Pos, Message: c.Process.Cores[store.Actor].String() + " changes it here"}},
			Details: []string{"an optimising compiler reads it only once, and the loop then never ends"},
			Fix:     fmt.Sprintf("declare %s volatile, in every file", a.Name())})
	})
}

// Fence keeps c's stores so far ahead of its later ones, as memb does.
func (c *Core) Fence() {
	if c.parallel.schedule == Serial && !c.Process.isQuiet() {
		c.Thread.Release()
	}
}

// signal follows a store to main memory that another core may poll.
func (c *Core) signal(flag *exe.Site) {
	s, now := &c.Group.flags, c.Thread.Now()
	u := &s.unfenced[c.Number]
	if !slices.Contains(s.hasUnfenced, c.Number) {
		s.hasUnfenced = append(s.hasUnfenced, c.Number)
		u.to = 0
	}
	// Whatever else has started a tick since the last flag is a fence: a barrier, a lock, a message.
	if now != u.to+1 {
		u.from = now
	}
	u.to, u.flag = now, flag
	c.Thread.Signal()
}

// checkFenced reports a read of data that only a flag orders, with no fence between the two stores.
func (c *Core) checkFenced(o *memory.Object, offset int64, site *exe.Site) {
	detector, s := &c.Group.Race, &c.Group.flags
	if o.Shadow == nil {
		return
	}
	store, found := detector.LastWrite(o.Shadow, offset)
	if !found || store.Actor == c.Number || store.Iteration >= 0 || !slices.Contains(s.hasUnfenced, store.Actor) {
		return
	}
	u, data := s.unfenced[store.Actor], c.Job.Image.Sites[store.Site]
	onlyFlagOrders := detector.Knows(c.Thread, store.Actor, store.Time) && !detector.Knows(c.Thread, store.Actor, u.to+1)
	if store.Time < u.from || !onlyFlagOrders || data.Kind != exe.SiteAccess || data.Ref.Volatile {
		return
	}
	c.once(repeat{site: u.flag.ID, other: u.flag.ID, same: true}, c.blame(), func() {
		name := cmp.Or(data.Ref.Name(), "the data")
		c.Report(diag.Finding{Code: diag.Race, Severity: diag.Warning, Pos: u.flag.Pos, Routine: u.flag.Func.Display, Variable: u.flag.Ref.Name(),
			Message: fmt.Sprintf("%s sets the flag %s with no memb after its store to %s", c.Process.Cores[store.Actor], u.flag.Ref.Name(), name),
			Related: []diag.Related{{Pos: data.Pos, Message: "it stores " + name + " here"}, {Pos: site.Pos, Message: fmt.Sprintf("%s reads that here, once it has seen the flag", c)}},
			Details: []string{"this assumes that the compiler or the memory may let the flag overtake the data"},
			Fix:     `put asm volatile("memb" ::: "memory") between the data and the flag`})
	})
}

// adviseOnFlags fits the fix of a race to a kernel that is driven by flags.
func (s *flagState) adviseOnFlags(f *diag.Finding) {
	switch {
	case s.staleWait != nil:
		f.Reason = diag.StaleWait
		f.Related = append(f.Related, diag.Related{Pos: s.staleWait.Pos, Message: "an old value of the flag satisfies this wait, so it orders nothing"})
		f.Fix = "lower the flag after each use and before it is raised again, or wait for a new count each time"
	case s.isUsed:
		f.Fix = "store the data before the flag, use it only after the wait, and wait for an answer before storing it again; each wait needs a new value of the flag"
	}
}
