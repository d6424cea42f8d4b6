package effects

import (
	"slices"

	"swsim/internal/ir"
	"swsim/internal/rt/catalog"
)

// An effect is what a statement may do to one Place.
type effect struct {
	place  *Place
	reads  bool
	writes bool
	kills  bool  // it overwrites size bytes, whatever the path
	size   int64 // 0 if it is not known
	vague  bool  // code that is not known gets the address
	roams  bool  // it may go past the one element that a parameter points to
	// formal is the Place as a callee knows it. Only a trace of the callee tells
	// whether it reads before it writes, and whether it kills.
	formal *Place
}

// A summary is what a function may do to the memory that its caller hands it. What
// it does to static variables is found for one at a time, by a trace.
type summary struct {
	effects []effect // on Places behind its parameters, and on anywhere
	keeps   []*Place // whose address may outlive the call
	links   []edge   // the pointers that it sets, between Places that its caller knows
}

func (f *function) summarize() *summary {
	s := &summary{}
	numbers := map[*Place]int{}
	add := func(place *Place, e effect) {
		if _, known := numbers[place]; !known {
			numbers[place] = len(s.effects)
			s.effects = append(s.effects, effect{place: place})
		}
		sum := &s.effects[numbers[place]]
		sum.reads = sum.reads || e.reads
		sum.writes = sum.writes || e.writes
		sum.vague = sum.vague || e.vague
		sum.roams = sum.roams || e.roams
	}
	ir.Walk(f.Body, func(stmt ir.Stmt) bool {
		for _, e := range f.findEffects(stmt) {
			if f.isCallers(e.place) {
				add(e.place, e)
			} else if e.place.isShared() {
				add(f.analysis.anywhere, e)
			}
		}
		return true
	})
	for _, place := range f.pointers.kept {
		if f.isCallers(place) {
			s.keeps = append(s.keeps, place)
		}
	}
	isKnown := func(p *Place) bool { return f.isCallers(p) || p.root.isStatic() }
	for _, e := range f.pointers.edges {
		if isKnown(e.holder) && isKnown(e.target) && len(s.links) < maxTargets {
			s.links = append(s.links, e)
		}
	}
	return s
}

// effectsOf returns the effects of s itself, reads first.
func (f *function) effectsOf(s ir.Stmt) []effect {
	list, known := f.effects[s]
	if !known {
		list = f.findEffects(s)
		f.effects[s] = list
	}
	return list
}

func (f *function) findEffects(s ir.Stmt) []effect {
	var reads, writes []effect
	visit := func(r *ir.Ref, use ir.Use) {
		isRegister := r.Var != nil && r.Var.Role == ir.Temporary && r.Var.Storage == ir.Auto
		switch {
		case isRegister || use == ir.Address || r.Incidental:
		case use == ir.Read:
			reads = f.appendAccess(reads, s, r, effect{reads: true})
		default:
			writes = f.appendAccess(writes, s, r, effect{writes: true})
		}
	}
	ir.StmtRefs(s, visit)
	switch s := s.(type) {
	case *ir.Directive:
		for _, e := range s.Arguments() {
			ir.ExprRefs(e, visit)
		}
	case *ir.Call:
		reads = append(reads, f.callEffects(s)...)
	case *ir.Invalid:
		for _, v := range Named(f.Func, s) {
			reads = appendVague(reads, f.pointers.placesOf(ir.VarRef(v, s.Pos), 0))
		}
	}
	return append(reads, writes...)
}

func (f *function) appendAccess(list []effect, s ir.Stmt, r *ir.Ref, e effect) []effect {
	e.size = ir.AccessSize(s, r)
	places := f.pointers.placesOf(r, e.size)
	e.roams = f.roams(r) || r.Var == nil && e.size == 0
	if v := r.Var; v != nil && v.Type.Kind == ir.Character && len(v.Dims) == 0 {
		e.size = v.Type.Size // a string is assigned in pieces, which together cover it
	}
	isWhole := len(r.Index) == 0 && (!e.roams || r.Var != nil && e.size > 0 && e.size == sizeOf(r.Var))
	e.kills = e.writes && isWhole && len(places) == 1 && e.size >= places[0].size && !f.analysis.MayKeepOldValue(s)
	for _, e.place = range places {
		list = append(list, e)
	}
	return list
}

// roams reports whether r may lie in another element than the first of a variable,
// or than the one that a parameter points to.
func (f *function) roams(r *ir.Ref) bool {
	if r.Var != nil && r.Var.Storage != ir.Based {
		return len(r.Var.Dims) > 0
	}
	if !slices.Contains(f.Params, ir.VarOf(r.Base())) {
		return true
	}
	if r.Var != nil {
		return len(r.Var.Dims) > 0
	}
	return len(r.Index) > 0
}

// argumentRoams is roams for the address that a call passes.
func (f *function) argumentRoams(arg ir.Expr) bool {
	if address, ok := arg.(*ir.Addr); ok {
		return f.roams(address.Ref) || len(address.Ref.Index) > 0
	}
	return !slices.Contains(f.Params, ir.VarOf(arg))
}

// appendVague adds effects that may do anything to some Places, and to what lies behind them.
func appendVague(list []effect, places []*Place) []effect {
	for _, place := range places {
		list = append(list, effect{place: place, vague: true, roams: true})
	}
	return list
}

// behind returns some Places, and all that this function makes them point to.
func (p *pointers) behind(places []*Place) []*Place {
	for i := 0; i < len(places); i++ {
		places = p.union(places, p.storedIn(places[i:i+1]))
	}
	return places
}

func (f *function) callEffects(call *ir.Call) (list []effect) {
	callee := f.analysis.callee(f.Func, call)
	known := f.summaryOf(callee)
	if known == nil {
		return f.opaqueEffects(call, callee != nil || f.analysis.IsUnknown(f.Func, call))
	}
	for _, e := range known.effects {
		if e.place == f.analysis.anywhere {
			list = append(list, e)
			continue
		}
		e.formal = e.place
		actuals := f.pointers.actualsOf(call, callee, e.formal)
		if len(actuals) == 0 {
			continue
		}
		arg := call.Args[slices.Index(callee.Params, e.formal.root.variable)]
		e.roams = e.roams || f.argumentRoams(arg)
		e.kills = e.writes && !e.roams && len(actuals) == 1
		if e.vague {
			actuals = f.pointers.behind(actuals)
		}
		for _, e.place = range actuals {
			list = append(list, e)
		}
	}
	if callee.Variadic {
		for _, arg := range call.Args[min(len(callee.Params)-1, len(call.Args)):] {
			list = appendVague(list, f.pointers.behind(f.pointers.targetsOf(arg)))
		}
	}
	return list
}

// opaqueEffects returns those of a call of the runtime, of unknown code, or of a recursive function.
func (f *function) opaqueEffects(call *ir.Call, isUnknown bool) (list []effect) {
	for i, arg := range call.Args {
		targets := f.pointers.targetsOf(arg)
		use := RuntimeUse(catalog.Lookup(call.Func), i, f.analysis.IsInput(call))
		if isUnknown || use.Vague {
			list = appendVague(list, f.pointers.behind(targets))
			continue
		}
		for _, place := range targets {
			list = append(list, effect{place: place, reads: use.Reads, writes: use.Writes, roams: true})
		}
	}
	if isUnknown {
		list = appendVague(list, []*Place{f.analysis.anywhere})
	}
	return list
}

// A Use is what a call does with the memory that one argument points to.
type Use struct {
	Reads  bool // before it writes
	Writes bool
	Kills  bool // it overwrites it, whatever the path
	Vague  bool // it may read and may write, for all that is known
	Roams  bool // it may go past one element
	// WritesBehind says that it may write through a pointer there, such as that of a descriptor.
	WritesBehind bool
}

var unknownUse = Use{Vague: true, Roams: true}

// ArgumentUse returns what a call does with its argument number. from is the caller.
func (a *Analysis) ArgumentUse(from *ir.Func, call *ir.Call, number int) Use {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	callee := a.callee(from, call)
	switch {
	case callee == nil && !a.IsUnknown(from, call):
		return RuntimeUse(catalog.Lookup(call.Func), number, a.IsInput(call))
	case callee == nil || number >= len(callee.Params):
		return unknownUse
	}
	return a.function(callee).parameterUse(callee.Params[number])
}

func (f *function) parameterUse(param *ir.Var) (use Use) {
	dummy := f.dummyOn(param)
	for _, e := range f.summary.effects {
		if e.place.root.variable != param {
			continue
		}
		if countTargets(e.place.steps) > 1 {
			use.WritesBehind = use.WritesBehind || e.writes
			continue
		}
		t := f.traceFromEntry(e.place)
		isFirst := !slices.ContainsFunc(e.place.steps, func(s step) bool { return s.offset != 0 })
		use.Reads = use.Reads || t.use.Liveness == Read || e.reads && e.roams && t.use.Liveness == Perhaps
		use.Writes = use.Writes || e.writes
		use.Kills = use.Kills || isFirst && e.writes && t.atExit == Dead
		use.Vague = use.Vague || e.vague
		use.Roams = use.Roams || e.roams
	}
	if slices.ContainsFunc(f.summary.keeps, func(p *Place) bool { return p.root.variable == param && countTargets(p.steps) == 1 }) {
		use.Vague = true
		use.Roams = use.Roams || f.Language == ir.C
	}
	if dummy == nil {
		return use
	}
	use.Roams = len(dummy.Dims) > 0 // a scalar dummy confines its callees too
	switch dummy.Intent {
	case ir.In:
		use.Reads = use.Reads || use.Vague
		use.Vague = false
	case ir.Out:
		use = Use{Writes: true, Kills: true, Roams: use.Roams, WritesBehind: use.WritesBehind}
	}
	return use
}

// dummyOn returns the dummy argument that a parameter points to, or nil.
func (f *function) dummyOn(param *ir.Var) *ir.Var {
	for _, arg := range f.Args {
		if arg.Addr != nil && ir.VarOf(arg.Addr) == param {
			return arg
		}
	}
	return nil
}
