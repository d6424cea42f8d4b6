package effects

import (
	"slices"

	"swsim/internal/ir"
	"swsim/internal/rt/catalog"
)

// maxTargets bounds the Places that one expression is followed to.
const maxTargets = 64

// pointers says where the pointers of one function may lead, at any time.
type pointers struct {
	*function
	stored map[*Place][]edge // by the start of the holder
	edges  []edge            // the same, in order
	// escaped are the Places whose address goes where it is not followed, by their start.
	escaped map[*Place][]*Place
	kept    []*Place // the same, in order
	// addressed are the local variables that a callee or a pointer may set.
	addressed map[*ir.Var]bool
	changed   bool
}

// An edge says that holder may point to target.
type edge struct{ holder, target *Place }

func followPointers(f *function) *pointers {
	p := &pointers{function: f, stored: map[*Place][]edge{}, escaped: map[*Place][]*Place{}, addressed: map[*ir.Var]bool{}}
	var movers []ir.Stmt
	ir.Walk(f.Body, func(s ir.Stmt) bool {
		if movesPointers(s) {
			movers = append(movers, s)
		}
		return true
	})
	ir.BodyRefs(movers, func(_ ir.Stmt, r *ir.Ref, use ir.Use) {
		if use == ir.Address {
			p.addressed[r.Var] = true
		}
	})
	for p.changed = true; p.changed; {
		p.changed = false
		for _, s := range movers {
			p.follow(s)
		}
		p.spreadEscapes()
	}
	return p
}

func movesPointers(s ir.Stmt) bool {
	switch s := s.(type) {
	case *ir.Assign:
		return s.Dst.Scalar == ir.Ptr || s.Dst.Scalar == ir.I64 // as a Cray pointer is
	case *ir.Call, *ir.Copy, *ir.Alloca, *ir.Return:
		return true
	}
	return false
}

func (p *pointers) follow(s ir.Stmt) {
	switch s := s.(type) {
	case *ir.Assign:
		if targets := p.targetsOf(s.Value); len(targets) > 0 {
			p.store(p.placesOf(s.Dst, s.Dst.Scalar.Size()), targets)
		}
	case *ir.Copy:
		if t := componentOf(s.Src, 0).kind; t == nil || holdsPointers(t) {
			p.store(p.placesOf(s.Dst, 0), p.contentsOf(p.placesOf(s.Src, 0), shared))
		}
	case *ir.Alloca:
		p.storeNew(s.Result, owned)
	case *ir.Return:
		for _, e := range s.Values {
			p.escape(p.targetsOf(e))
		}
	case *ir.Call:
		p.followCall(s)
	}
}

func holdsPointers(t *ir.Type) bool {
	t = t.Element()
	return t.Kind == ir.Pointer || t.Kind == ir.Descriptor || t.Kind == ir.Opaque ||
		slices.ContainsFunc(t.Fields, func(f ir.Field) bool { return holdsPointers(f.Type) })
}

func (p *pointers) followCall(call *ir.Call) {
	callee := p.analysis.callee(p.Func, call)
	kind, resultKind := catalog.Unknown, shared
	if callee == nil {
		kind = catalog.Lookup(call.Func).Kind
	}
	if kind == catalog.Allocates {
		resultKind = owned
	}
	returnsPointer := false
	for _, v := range call.Results {
		if v.Type.Scalar() == ir.Ptr {
			p.storeNew(v, resultKind)
			returnsPointer = true
		}
	}
	if known := p.summaryOf(callee); known != nil {
		for _, kept := range known.keeps {
			p.escape(p.actualsOf(call, callee, kept))
		}
		inCaller := func(place *Place) []*Place {
			if place.root.isStatic() {
				return []*Place{place}
			}
			return p.actualsOf(call, callee, place)
		}
		for _, link := range known.links {
			p.store(inCaller(link.holder), inCaller(link.target))
		}
		return
	}
	// A Fortran procedure may not keep the address of its argument.
	if p.Language == ir.C && (kind == catalog.Unknown || returnsPointer) {
		for _, arg := range call.Args {
			p.escape(p.targetsOf(arg))
		}
	}
}

// summaryOf returns nil for no function, and for one that is being summarised.
func (f *function) summaryOf(callee *ir.Func) *summary {
	if callee == nil {
		return nil
	}
	return f.analysis.function(callee).summary
}

func (p *pointers) storeNew(v *ir.Var, kind stepKind) {
	holder := p.analysis.storageOf(v)
	p.store([]*Place{holder}, []*Place{holder.target(kind)})
}

func (p *pointers) store(holders, targets []*Place) {
	for _, holder := range holders {
		if !p.isLocal(holder) || holder.isShared() {
			p.escape(targets)
		}
		for _, target := range targets {
			if e := (edge{holder, target}); !slices.Contains(p.stored[holder.start], e) {
				p.stored[holder.start] = append(p.stored[holder.start], e)
				p.edges = append(p.edges, e)
				p.changed = true
			}
		}
	}
}

func (p *pointers) escape(places []*Place) {
	for _, place := range places {
		if !slices.Contains(p.escaped[place.start], place) {
			p.escaped[place.start] = append(p.escaped[place.start], place)
			p.kept = append(p.kept, place)
			p.changed = true
		}
	}
}

// spreadEscapes lets escape whatever an escaped Place points to.
func (p *pointers) spreadEscapes() {
	for i := 0; i < len(p.kept); i++ {
		for _, e := range p.stored[p.kept[i].start] {
			if p.kept[i].leadsTo(e.holder) {
				p.escape([]*Place{e.target})
			}
		}
	}
}

// isLocal reports whether a Place ends with the call of the function, unless it escapes.
func (f *function) isLocal(place *Place) bool {
	return place.root.variable != nil && !f.isCallers(place)
}

// isCallers reports whether a Place is reached through a parameter.
func (f *function) isCallers(place *Place) bool {
	return place.isIndirect() && slices.Contains(f.Params, place.root.variable)
}

// placesOf returns the Places that an access of size bytes may go to. 0 is an address,
// or a size that is not known.
func (p *pointers) placesOf(r *ir.Ref, size int64) []*Place {
	var places []*Place
	if base := r.Base(); base == nil {
		places = []*Place{p.analysis.storageOf(r.Var)}
	} else {
		places = p.targetsOf(base)
	}
	if len(places) == 0 {
		return []*Place{p.analysis.anywhere}
	}
	for _, s := range componentOf(r, size).steps {
		for i := range places {
			places[i] = places[i].then(s)
		}
	}
	return places
}

// targetsOf returns the Places that e may point to, as a pointer or as an integer.
func (p *pointers) targetsOf(e ir.Expr) []*Place {
	if e.Type() != ir.Ptr && e.Type() != ir.I64 {
		return nil
	}
	switch e := e.(type) {
	case *ir.Addr:
		return p.placesOf(e.Ref, 0)
	case *ir.Load:
		holders := p.placesOf(e.Ref, e.Ref.Scalar.Size())
		if e.Type() == ir.I64 {
			return p.storedIn(holders)
		}
		return p.contentsOf(holders, targetKind(e.Ref, componentOf(e.Ref, ir.Ptr.Size())))
	case *ir.Binary:
		if e.Type() == ir.Ptr {
			return p.targetsOf(e.X)
		}
		return p.union(p.targetsOf(e.X), p.targetsOf(e.Y))
	case *ir.Cond:
		return p.union(p.targetsOf(e.Then), p.targetsOf(e.Else))
	case *ir.Convert:
		return p.converted(e.X, e.To)
	case *ir.Bitcast:
		return p.converted(e.X, e.To)
	}
	return nil
}

// converted allows for an integer that has been an address elsewhere.
func (p *pointers) converted(x ir.Expr, to ir.Scalar) []*Place {
	targets := p.targetsOf(x)
	if to == ir.Ptr {
		return p.union(targets, []*Place{p.analysis.anywhere})
	}
	p.escape(targets)
	return targets
}

func (p *pointers) union(places, more []*Place) []*Place {
	for _, place := range more {
		if len(places) >= maxTargets {
			p.escape([]*Place{place})
			place = p.analysis.anywhere
		}
		if !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	return places
}

// storedIn returns the targets that this function puts in some holders.
func (p *pointers) storedIn(holders []*Place) (targets []*Place) {
	for _, holder := range holders {
		for _, e := range p.stored[holder.start] {
			if e.holder.overlaps(holder) {
				targets = p.union(targets, []*Place{e.target})
			}
		}
	}
	return targets
}

// contentsOf adds to storedIn the targets that other code may have put there.
func (p *pointers) contentsOf(holders []*Place, kind stepKind) []*Place {
	targets := p.storedIn(holders)
	for _, holder := range holders {
		v := holder.root.variable
		onlyHere := v != nil && !holder.isIndirect() && !p.addressed[v] && !slices.Contains(p.Params, v)
		if !onlyHere {
			targets = p.union(targets, []*Place{holder.target(kind)})
		}
	}
	return targets
}

// actualsOf returns the Places of the caller that a Place behind a parameter of callee stands for.
func (p *pointers) actualsOf(call *ir.Call, callee *ir.Func, formal *Place) []*Place {
	number := slices.Index(callee.Params, formal.root.variable)
	if number < 0 || number >= len(call.Args) {
		return nil
	}
	first := slices.IndexFunc(formal.steps, step.isTarget)
	places := p.targetsOf(call.Args[number])
	for _, s := range formal.steps[first+1:] {
		if s.kind == owned || s.kind == shared {
			places = p.contentsOf(places, s.kind)
			continue
		}
		for i := range places {
			places[i] = places[i].then(s)
		}
	}
	return places
}

// hasEscaped reports whether a pointer that the analysis does not follow may lead to a Place.
func (f *function) hasEscaped(place *Place) bool {
	leadsThere := func(kept *Place) bool { return kept.leadsTo(place) }
	if place.isShared() || slices.ContainsFunc(f.pointers.escaped[place.start], leadsThere) {
		return true
	}
	return place.root.isStatic() && slices.ContainsFunc(f.analysis.staticsEscaped(place.start), leadsThere)
}

// staticsEscaped returns the Places in a static block whose address the Program keeps.
func (a *Analysis) staticsEscaped(block *Place) []*Place {
	if a.escapedStatics == nil {
		a.escapedStatics = map[*Place][]*Place{}
	}
	escaped, known := a.escapedStatics[block]
	if known {
		return escaped
	}
	for _, f := range a.callGraph().users[block.root] {
		escaped = append(escaped, a.function(f).pointers.escaped[block]...)
	}
	for _, g := range a.Globals {
		if slices.ContainsFunc(g.Relocs, func(r ir.Reloc) bool { return r.Global != nil && staticRoot(r.Global) == block.root }) {
			escaped = append(escaped, block)
		}
	}
	a.escapedStatics[block] = escaped
	return escaped
}

// IsPointedAt reports whether a pointer may lead to a variable of f.
func (a *Analysis) IsPointedAt(f *ir.Func, v *ir.Var) bool {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	fn := a.function(f)
	return slices.ContainsFunc(fn.pointers.placesOf(ir.VarRef(v, v.Pos), 0), func(place *Place) bool {
		return fn.hasEscaped(place) || fn.isPointedAtLocally(place)
	})
}

func (f *function) isPointedAtLocally(place *Place) bool {
	for start, edges := range f.pointers.stored {
		isUsers := start.root.variable == nil || start.root.variable.Role != ir.Temporary
		if isUsers && slices.ContainsFunc(edges, func(e edge) bool { return e.target.overlaps(place) }) {
			return true
		}
	}
	return false
}
