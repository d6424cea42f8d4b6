package effects

import (
	"slices"

	"swsim/internal/diag/source"
	"swsim/internal/ir"
	"swsim/internal/ir/link"
	"swsim/internal/rt/catalog"
)

// Liveness says whether a value may be read.
type Liveness uint8

const (
	// Dead: nothing reads it.
	Dead Liveness = iota
	// Unseen: no code of the Program reads it, and other code could.
	Unseen
	// Perhaps: a statement may read it. It goes through a pointer or unknown code, or
	// follows stores that may have covered what it reads, or a loop that has no iterations.
	Perhaps
	// Read: some path leads to a statement that reads it, with no store on the way.
	Read
)

// A Reader is the most certain use of a value.
type Reader struct {
	Liveness Liveness
	Pos      source.Pos // of the statement, unless the value is Dead or Unseen
	// IsPassed says that the statement hands it to code that is not known.
	IsPassed bool
}

func (r Reader) or(other Reader) Reader {
	if other.Liveness > r.Liveness || other.Liveness == r.Liveness && other.IsPassed && !r.IsPassed {
		return other
	}
	return r
}

func (r Reader) atMost(l Liveness) Reader {
	r.IsPassed = r.IsPassed && l == Read
	r.Liveness = min(r.Liveness, l)
	return r
}

// A Fate is what may become of the value that a variable has after some statement.
type Fate struct {
	// Within is its use before the function returns, and Beyond its use afterwards.
	Within, Beyond Reader
	// Readers are all the statements of the function that may read it.
	Readers []ir.Stmt
	// Outlives says that it may still be there when the function has returned.
	Outlives bool
}

// Reader returns the most certain use.
func (f Fate) Reader() Reader { return f.Within.or(f.Beyond) }

// After returns the Fate of what an item holds when a loop or a directive of f ends.
// The directives count for nothing, as when the program runs serially. Only a
// variable that one of them makes private is not read there.
func (a *Analysis) After(f *ir.Func, s ir.Stmt, item ir.Item) (fate Fate) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	fn := a.function(f)
	next := fn.controlFlow().After(s)
	if next == nil {
		return Fate{Within: Reader{Liveness: Perhaps, Pos: s.Position()}, Outlives: true}
	}
	for _, place := range fn.valuePlaces(item) {
		t := fn.trace(next, place)
		fate.Within = fate.Within.or(t.use)
		fate.Readers = append(fate.Readers, t.readers...)
		if t.atExit != Dead && fn.outlives(place) {
			fate.Outlives = true
			fate.Beyond = fate.Beyond.or(fn.afterReturn(place, map[returnKey]bool{}).atMost(t.atExit))
		}
	}
	return fate
}

// valuePlaces returns the Places of an item, a scalar by its parts. The section of
// a C pointer is what it points to.
func (f *function) valuePlaces(item ir.Item) (places []*Place) {
	v := item.Var
	if item.IsPointerSection() {
		return f.pointers.targetsOf(ir.Get(v))
	}
	for _, place := range f.pointers.placesOf(&ir.Ref{Var: v}, 0) {
		if len(v.Dims) > 0 {
			places = append(places, place)
		} else {
			places = append(places, partsOf(place, v.Type)...)
		}
	}
	return places
}

func (f *function) outlives(place *Place) bool {
	return f.Name != link.Main && (!f.isLocal(place) || place.isIndirect() && f.hasEscaped(place))
}

// A trace follows the value in one Place from some point of a function.
type trace struct {
	use     Reader
	readers []ir.Stmt
	// atExit is Read if the value may reach the end of the function untouched,
	// Perhaps if only past stores, and Dead if it cannot.
	atExit Liveness
}

type traceKey struct {
	start *Node
	place *Place
}

func (f *function) traceFromEntry(place *Place) *trace { return f.trace(f.controlFlow().Entry, place) }

func (f *function) trace(start *Node, place *Place) *trace {
	key := traceKey{start, place}
	if known := f.traces[key]; known != nil {
		return known
	}
	// A recursive call finds this first guess.
	f.traces[key] = &trace{use: Reader{Liveness: Perhaps, Pos: f.Pos}, atExit: Perhaps}
	t := &trace{}
	starts := []*Node{start}
	// A store and a read that each have a condition often have the same one.
	var guardedUse Reader
	hasGuardedStore := false
	for _, certainty := range []Liveness{Read, Perhaps} {
		var pastStores []*Node
		Search(starts, func(n *Node) []*Node {
			if n == f.flow.Exit {
				t.atExit = max(t.atExit, certainty)
			}
			use, left := f.step(n, place)
			if use.Liveness != Dead {
				t.readers = append(t.readers, n.Stmt)
			}
			if n.inIf {
				guardedUse = guardedUse.or(use.atMost(certainty))
				hasGuardedStore = hasGuardedStore || left == Dead && use.Liveness == Dead && !f.ends(n.Stmt)
			} else {
				t.use = t.use.or(use.atMost(certainty))
			}
			if _, isLoop := n.Stmt.(*ir.For); isLoop && left == Read && certainty == Read {
				pastStores = append(pastStores, n.Next[1:]...) // a loop is there to run
				return n.Next[:1]
			}
			if left >= certainty {
				return n.Next
			}
			if left != Dead {
				pastStores = append(pastStores, n.Next...)
			}
			return nil
		})
		starts = pastStores
	}
	if hasGuardedStore {
		guardedUse = guardedUse.atMost(Perhaps)
	}
	t.use = t.use.or(guardedUse)
	f.traces[key] = t
	return t
}

// ends reports whether s ends the program.
func (f *function) ends(s ir.Stmt) bool {
	call, ok := s.(*ir.Call)
	return ok && f.analysis.callee(f.Func, call) == nil && catalog.Lookup(call.Func).Ends()
}

// step returns what one Node does with the value in a Place, and what is left of the
// value afterwards, in the terms of trace.atExit.
func (f *function) step(n *Node, place *Place) (use Reader, left Liveness) {
	if n.Stmt == nil {
		return Reader{}, Read
	}
	pos := n.Stmt.Position()
	use, left = f.staticStep(n.Stmt, place)
	for _, e := range f.effectsOf(n.Stmt) {
		isNamed := e.place.overlaps(place) || e.vague && e.place.leadsTo(place)
		if !isNamed {
			mayAlias := e.place.isShared() && f.hasEscaped(place)
			if mayAlias && (e.reads || e.vague) {
				use = use.or(Reader{Liveness: Perhaps, Pos: pos})
			}
			if mayAlias && (e.writes || e.vague) {
				left = min(left, Perhaps)
			}
			continue
		}
		reader, kept := f.useBy(n.Stmt, e)
		if !f.isPrivate(n, place) {
			use = use.or(reader)
		}
		if kept == Dead && !e.place.holds(place) {
			kept = Perhaps
		}
		left = min(left, kept)
	}
	if f.ends(n.Stmt) {
		left = Dead
	}
	return use, left
}

// useBy is step for one effect and its own Place.
func (f *function) useBy(s ir.Stmt, e effect) (use Reader, left Liveness) {
	if e.formal != nil {
		callee := f.analysis.function(f.analysis.callee(f.Func, s.(*ir.Call)))
		t := callee.traceFromEntry(e.formal)
		dummy := callee.dummyOn(e.formal.root.variable)
		isUndefined := dummy != nil && dummy.Intent == ir.Out && len(dummy.Dims) == 0 && dummy.Type.Kind != ir.Struct
		if e.kills && (t.atExit == Dead || isUndefined) && (dummy == nil || dummy.Type.Size >= e.place.size) {
			return t.use, Dead
		}
		return t.use, max(t.atExit, Perhaps)
	}
	switch {
	case e.vague:
		return Reader{Liveness: Perhaps, Pos: s.Position(), IsPassed: true}, Perhaps
	case e.reads && e.writes:
		return Reader{Liveness: Read, Pos: s.Position()}, Perhaps
	case e.reads:
		return Reader{Liveness: Read, Pos: s.Position()}, Read
	case e.kills:
		return Reader{}, Dead
	case e.writes:
		return Reader{}, Perhaps
	}
	return Reader{}, Read
}

// staticStep is step for what a callee does to a static Place under its own name for it.
func (f *function) staticStep(s ir.Stmt, place *Place) (use Reader, left Liveness) {
	if !place.root.isStatic() {
		return Reader{}, Read
	}
	a := f.analysis
	call, isCall := s.(*ir.Call)
	_, isInvalid := s.(*ir.Invalid)
	if isInvalid || isCall && a.IsUnknown(f.Func, call) {
		if place.root.internal != nil && (isInvalid || call.Target == nil) {
			return Reader{}, Read // no other file can name it
		}
		return Reader{Liveness: Perhaps, Pos: s.Position()}, Perhaps
	}
	if !isCall {
		return Reader{}, Read
	}
	callee := a.callee(f.Func, call)
	if callee == nil || !a.callGraph().mayReach(place.root)[callee] {
		return Reader{}, Read
	}
	t := a.function(callee).traceFromEntry(place)
	return t.use, t.atExit
}

func (f *function) isPrivate(n *Node, place *Place) bool {
	return slices.ContainsFunc(n.private, func(item ir.Item) bool { return slices.ContainsFunc(f.valuePlaces(item), place.overlaps) })
}

type returnKey struct {
	function *function
	place    *Place
}

// afterReturn returns the use of what a Place holds when the function returns.
func (f *function) afterReturn(place *Place, seen map[returnKey]bool) (use Reader) {
	if seen[returnKey{f, place}] || !f.outlives(place) {
		return Reader{}
	}
	seen[returnKey{f, place}] = true
	if !place.root.isStatic() && !f.isCallers(place) {
		return Reader{Liveness: Perhaps, Pos: f.End}
	}
	calls := f.analysis.callGraph()
	for _, site := range calls.sites[f.Func] {
		caller := f.analysis.function(site.Caller)
		actuals := []*Place{place}
		if f.isCallers(place) {
			actuals = caller.pointers.actualsOf(site.Call, f.Func, place)
		}
		for _, actual := range actuals {
			t := caller.trace(caller.controlFlow().After(site.Call), actual)
			use = use.or(t.use)
			if t.atExit != Dead {
				use = use.or(caller.afterReturn(actual, seen).atMost(t.atExit))
			}
		}
	}
	switch {
	case calls.addressTaken[f.Func]:
		return use.or(Reader{Liveness: Perhaps, Pos: f.End})
	case f.analysis.IsWhole || len(calls.sites[f.Func]) > 0:
		return use
	case !place.root.isStatic():
		return Reader{Liveness: Unseen}
	}
	return f.analysis.useByAnyCaller(place)
}

// useByAnyCaller returns the use of a static Place by code that is not in the
// Program, and that may call whatever nothing else calls.
func (a *Analysis) useByAnyCaller(place *Place) (use Reader) {
	calls := a.callGraph()
	if place.root.internal == nil {
		use.Liveness = Unseen
	}
	for _, f := range a.Funcs {
		isEntry := len(calls.sites[f]) == 0 && f.Name != link.Main
		if !isEntry || !calls.mayReach(place.root)[f] {
			continue
		}
		first := a.function(f).traceFromEntry(place).use
		if first.Liveness == Read || place.root.internal != nil {
			use = use.or(first)
		}
	}
	return use
}

// IsReadOnEntry reports whether some function may read a Static variable before it sets it.
func (a *Analysis) IsReadOnEntry(v *ir.Var) bool {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	place := a.storageOf(v)
	return slices.ContainsFunc(a.callGraph().users[place.root], func(f *ir.Func) bool {
		fn := a.function(f)
		return slices.ContainsFunc(partsOf(place, v.Type), func(part *Place) bool {
			return slices.ContainsFunc(fn.traceFromEntry(part).readers, func(s ir.Stmt) bool { return fn.names(s, part) })
		})
	})
}

// names reports whether s uses a Place by a name in its own function.
func (f *function) names(s ir.Stmt, place *Place) bool {
	return slices.ContainsFunc(f.effectsOf(s), func(e effect) bool { return e.place.overlaps(place) })
}
