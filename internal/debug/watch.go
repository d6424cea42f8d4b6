package debug

import (
	"bytes"
	"fmt"
	"slices"

	"swsim/cpe"
	"swsim/internal/acc/abi"
	"swsim/internal/compile/exe"
	"swsim/internal/debug/expr"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
	"swsim/internal/memory"
	"swsim/ldm"
)

// maxCompared is the size up to which a watched value is compared whole. Of a
// larger one, only the bytes that were announced as stores are.
const maxCompared = 64 << 10

// A WatchEvent is an access that a watchpoint has seen.
type WatchEvent struct {
	Element  string // the watched expression, or the part of it that was touched
	Old, New string // New is "" for a read
	Core     *cpe.Core
	Pos      source.Pos
	Transfer bool // by DMA or RMA
	// Assigned is where the core gave the value to the copy in LDM that it now writes back.
	Assigned source.Pos
}

// A watch observes some bytes for as long as they belong to the same variable.
//
// A change is found by comparing, since a transfer's data arrives long after it
// is announced. The machine's traps only say when to compare.
type watch struct {
	session    *Session
	breakpoint *Breakpoint // nil for a search
	value      expr.Value
	language   ir.Language
	core       *cpe.Core
	start      memory.Pointer // unless the value is in a debug frame
	place      uint32
	size       int64
	// wants, if set, says which accesses are events. Otherwise changes are.
	wants func(*cpe.Core, *cpe.Access) bool

	object *memory.Object   // a copy, which identifies it; nil for a debug frame
	layout *exe.FrameLayout // of the function that it is local to, if any
	frame  uint32
	points []*exe.Point // where it may come to life, change or be read

	armed   *memory.Object
	last    []byte
	lo, hi  int64 // the bytes that may have changed
	storing bool  // a store is about to be made
	pending bool  // data may still arrive in lo to hi
	touch   touch
}

// A touch is a store whose data arrives later: the start of a transfer, or a store
// to the LDM copy of some watched bytes.
type touch struct {
	toCopy bool
	core   *cpe.Core
	pos    source.Pos
	lo, hi int64
	moment int64
}

// Watch sets a watchpoint, of kind Watch or ReadWatch, on the place that an
// expression names now.
func (s *Session) Watch(f *Frame, text string, kind Kind, filter Filter) (*Breakpoint, error) {
	result, err := f.Evaluate(text)
	if err != nil {
		return nil, err
	}
	if result.Copied {
		result.Value = result.Original
	}
	return s.WatchValue(text, f.Language(), result.Value, kind, filter)
}

// WatchValue is Watch for a place that is called text.
func (s *Session) WatchValue(text string, language ir.Language, value expr.Value, kind Kind, filter Filter) (*Breakpoint, error) {
	b, err := s.newWatchpoint(text, language, value, kind, filter)
	if err != nil {
		return nil, err
	}
	return s.add(b), nil
}

func (s *Session) newWatchpoint(text string, language ir.Language, value expr.Value, kind Kind, filter Filter) (*Breakpoint, error) {
	b := &Breakpoint{Kind: kind, What: text, Filter: filter}
	if err := b.parseCondition(language); err != nil {
		return nil, err
	}
	w := &watch{session: s, breakpoint: b, value: value, language: language, core: value.Core}
	var ok bool
	if w.start, w.place, w.size, ok = value.Span(); !ok {
		return nil, fmt.Errorf("%s is not a place in memory: watch a variable, an element or a section, and add `if` for a condition", text)
	}
	if kind == ReadWatch {
		w.wants = func(_ *cpe.Core, a *cpe.Access) bool { return !a.Write }
	}
	if value.IsInFrame() {
		if !w.inFrame() {
			return nil, fmt.Errorf("the function that has %s has returned", text)
		}
	} else if o := w.core.ObjectOf(w.start); o != nil && o.Contains(w.start, w.size) {
		w.inObject(o)
	} else {
		return nil, fmt.Errorf("%s does not lie inside one variable or block", text)
	}
	b.watch = w
	return b, nil
}

// Owner returns the CPE whose own variable a watchpoint is on, or nil.
func (b *Breakpoint) Owner() *cpe.Core {
	if w := b.watch; w != nil && !w.core.IsMPE() && (w.object == nil || w.start.IsLocal()) {
		return w.core
	}
	return nil
}

func (s *Session) accessWatch(c *cpe.Core, o *memory.Object, at memory.Pointer, wants func(*cpe.Core, *cpe.Access) bool) *watch {
	w := &watch{session: s, core: c, start: at, place: c.Place(at), size: 1, wants: wants}
	w.inObject(o)
	return w
}

func (w *watch) inObject(o *memory.Object) {
	identity := *o
	w.object = &identity
	if o.Kind != memory.StackObject {
		return
	}
	for _, decl := range w.core.Job.Image.Decls {
		if layout := w.session.symbols.layoutOf[decl.Func]; decl.Var == o.Var && decl.Pos == o.Pos && layout != nil {
			w.layout = layout
			w.points = layout.Points[:slices.IndexFunc(layout.Points, func(p *exe.Point) bool { return !p.Quiet || p.Index < 0 && p != layout.Points[0] })+1]
		}
	}
}

// inFrame sets up a watch on a scalar that has no address, and so causes no traps.
// It reports whether the scalar still exists.
func (w *watch) inFrame() bool {
	var watched *ir.Var
	for _, f := range w.session.ownStack(w.core) {
		for v, offset := range f.layout.Homes {
			if at := int64(w.place) - int64(f.place+offset); at >= 0 && at < v.Type.Size {
				watched, w.layout, w.frame, w.points = v, f.layout, f.place, f.layout.Points
			}
		}
	}
	if watched == nil || w.wants == nil {
		return watched != nil
	}
	statements := statementsOf(w.layout)
	w.points = slices.DeleteFunc(slices.Clone(w.points), func(p *exe.Point) (unread bool) {
		if unread = true; p.Index >= 0 {
			ir.StmtRefs(statements[p.Index], func(r *ir.Ref, use ir.Use) {
				unread = unread && (use != ir.Read || r.Var == nil || r.Var.Name != watched.Name || r.Var.Pos != watched.Pos)
			})
		}
		return unread
	})
	return true
}

func (s *Session) watches() (watches []*watch) {
	for _, b := range s.enabled() {
		if b.watch != nil {
			watches = append(watches, b.watch)
		}
	}
	return watches
}

func (w *watch) bytes() []byte { return w.core.Memory.Bytes[w.place:][:w.size] }

// liveObject returns the object at the watched address, if it is the watched variable.
func (w *watch) liveObject() *memory.Object {
	if o := w.core.ObjectAt(w.start.Addr()); o != nil && o.Pos == w.object.Pos && o.Name == w.object.Name && o.Contains(w.start, w.size) {
		return o
	}
	return nil
}

func (w *watch) isLive() bool {
	if w.object != nil {
		return w.liveObject() != nil
	}
	return slices.ContainsFunc(w.session.ownStack(w.core), func(f *Frame) bool { return f.place == w.frame && f.layout == w.layout })
}

func (s *Session) armWatches() {
	for _, w := range s.pursuit.watches {
		w.armed, w.storing = nil, false
		w.last, w.lo, w.hi, w.pending = append(w.last[:0], w.bytes()...), 0, w.size, true
	}
	s.rearmWatches()
}

func (s *Session) rearmWatches() {
	for _, w := range s.pursuit.watches {
		w.arm()
		s.Job.OnTransfer = s.transferred
	}
}

// arm makes accesses trap, and reports whether they did not before.
func (w *watch) arm() bool {
	if w.object == nil {
		return false
	}
	o := w.liveObject()
	switch w.armed = o; {
	case o == nil:
		return false
	case w.start.IsLocal():
		was := w.core.Pad.FlagsIn(w.start, 1)&ldm.Watched != 0
		w.core.Pad.ChangeFlags(w.start, w.size, 0, ldm.Watched)
		return !was
	case slices.Contains(w.core.Process.Watchers(o), cpe.Watcher(w)):
		return false
	}
	w.core.Process.Watch(o, w)
	return true
}

func (s *Session) disarmWatches() {
	s.Job.OnTransfer = nil
	for _, w := range s.pursuit.watches {
		if w.object != nil && w.start.IsLocal() {
			w.core.Pad.ChangeFlags(w.start, w.size, ldm.Watched, 0)
		} else if o := w.armed; o != nil {
			w.core.ObjectOf(o.Start) // which brings Freed up to date
			w.core.Process.Unwatch(o, w)
		}
		w.armed = nil
	}
}

func (s *Session) flagged(c *cpe.Core, a *cpe.Access, flags ldm.Flags) {
	if flags&ldm.Watched != 0 {
		s.transferred(c, c, a)
	}
}

// transferred handles an access by c to the local memory of owner.
func (s *Session) transferred(c, owner *cpe.Core, a *cpe.Access) {
	for _, w := range s.pursuit.watches {
		if w.object != nil && w.start.IsLocal() && w.core == owner {
			w.Accessed(c, a)
		}
	}
}

// Accessed implements cpe.Watcher.
func (w *watch) Accessed(c *cpe.Core, a *cpe.Access) bool {
	lo := a.Ptr.Addr() - w.start.Addr()
	lo, hi := max(lo, 0), min(lo+a.Size, w.size)
	wanted := lo < hi && (w.wants == nil && a.Write || w.wants != nil && w.wants(c, a))
	switch {
	case w.session.isHidden(c):
		return false
	case !wanted || a.IsRange:
	case w.wants == nil:
		w.storing, w.pending = true, w.pending || a.Transfer || a.Site.Touch
		w.lo, w.hi = min(w.lo, lo), max(w.hi, hi)
		starts := a.Transfer && a.Site == c.UserSite() && a.Site.Callee != abi.Store
		if (a.Site.Touch || starts) && (w.touch.core != c || lo <= w.touch.lo) {
			w.touch = touch{a.Site.Touch, c, a.Site.Pos, lo, hi, w.session.stateOf(c).arrival}
		}
	case w.breakpoint == nil:
		w.session.reach(Stop{Core: c, moment: w.session.stateOf(c).arrival})
	case !w.start.IsLocal() || w.isLive():
		w.read(c, lo, hi, a.Transfer)
	}
	return wanted
}

func (w *watch) read(c *cpe.Core, lo, hi int64, transfer bool) {
	name, part, found := w.value.FirstPart(w.breakpoint.What, w.language, func(from, to int64) bool { return from < hi && lo < to })
	if found {
		w.report(w.stopFor(c, &WatchEvent{Element: name, Old: part.Format(w.language, 0), Transfer: transfer}))
	}
}

// arrive is told of the points at which a core calls the host.
func (w *watch) arrive(c *cpe.Core, point *exe.Point) {
	here := w.layout == point.Frame && (c == w.core || w.object != nil && !w.start.IsLocal())
	switch {
	case here && w.object == nil && w.wants != nil:
		if c.Debug().Frame == w.frame && slices.Contains(w.points, point) {
			w.read(c, 0, w.size, false)
		}
	case here && (w.object == nil && point == w.layout.Points[1] && c.Debug().Frame == w.frame || w.arm()):
		copy(w.last, w.bytes()) // the variable has just been made
	default:
		w.compare(c, true)
	}
	if w.storing = false; !w.pending || c.Group.Running() == 0 {
		w.lo, w.hi, w.pending = w.size, 0, false
	}
}

// afterHostCall follows all that the machine does for a core.
func (w *watch) afterHostCall(c *cpe.Core) {
	if w.object != nil && w.object.Kind >= memory.HeapObject && !w.session.state.launch.quick && (w.armed == nil || w.armed.Freed) && w.arm() {
		copy(w.last, w.bytes())
	}
	if w.object != nil {
		w.compare(c, false)
	}
}

// compare reports a change. atPoint says that c has just begun another statement.
func (w *watch) compare(c *cpe.Core, atPoint bool) {
	lo, hi, now := w.lo, w.hi, w.bytes()
	if w.size <= maxCompared {
		lo, hi = 0, w.size
	}
	if w.wants != nil || lo >= hi || w.session.isHidden(c) || bytes.Equal(now[lo:hi], w.last[lo:hi]) {
		return
	}
	defer copy(w.last[lo:hi], now[lo:hi])
	name, part, found := w.value.FirstPart(w.breakpoint.What, w.language, func(from, to int64) bool { return !bytes.Equal(now[from:to], w.last[from:to]) })
	if !found || !w.isLive() {
		return
	}
	_, place, size, _ := part.Span()
	old := part.Holding(w.last[place-w.place:][:size])
	event := &WatchEvent{Element: name, Old: old.Format(w.language, 0), New: part.Format(w.language, 0)}
	stop := w.stopFor(c, event)
	switch t, offset := w.touch, int64(place-w.place); {
	case t.core != nil && t.lo < offset+size && offset < t.hi && (!atPoint || !w.storing):
		if event.Core, event.Transfer, stop.moment, w.touch = t.core, true, t.moment, (touch{}); t.toCopy {
			event.Assigned = t.pos
		} else {
			event.Pos = t.pos
		}
	case atPoint:
		stop.moment-- // the statement before this one made the store, and c has run ever since
	default:
		if event.Transfer = !w.storing || w.pending && c.Site.Callee == abi.Store; event.Transfer {
			stop.since = w.session.stateOf(c).spawned
		}
	}
	w.report(stop)
}

// stopFor returns the stop for an event that the present statement of c causes.
func (w *watch) stopFor(c *cpe.Core, event *WatchEvent) Stop {
	event.Core, event.Pos = c, c.Pos()
	if w.object == nil {
		if event.Pos = (source.Pos{}); event.New != "" {
			event.Pos = w.session.pointIn(c, w.frame).Site.Pos
		}
	}
	return Stop{Reason: Hit, Core: c, Breakpoint: w.breakpoint, Event: event, moment: w.session.stateOf(c).arrival}
}

func (w *watch) report(stop Stop) {
	s, holds := w.session, false
	if holds, stop.Problem = s.holds(w.breakpoint, stop.Core, nil); !holds || !w.breakpoint.Cores.Has(stop.Event.Core) {
		return
	}
	if p := s.pursuit; p.record != nil {
		stop.Core = stop.Event.Core
		p.record(stop)
	} else if p.pending == nil {
		p.pending = &stop
	}
}
