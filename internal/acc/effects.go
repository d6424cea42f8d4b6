package acc

import (
	"slices"

	"swsim/internal/ir"
)

// An effect is what a function does through one of its pointer parameters.
type effect struct {
	reads  bool // before it writes
	writes bool
	kills  bool
	vague  bool
	roams  bool
}

var unknownEffect = effect{vague: true, roams: true}

type parameter struct {
	callee *ir.Func
	number int
}

// describeAddress completes an access that takes an address.
func (l *lowerer) describeAddress(a *access) {
	e := unknownEffect
	if call, ok := a.stmt.(*ir.Call); ok {
		number := argumentNumber(call, a.ref)
		a.passed = number >= 0
		if a.passed {
			e = l.argumentEffect(call, number)
		}
	}
	a.size, a.reads, a.writes, a.kills, a.vague, a.roams = 0, e.reads, e.writes, e.kills, e.vague, e.roams
	a.kills = a.kills && len(a.ref.Index) == 0 && a.ref.Offset == 0
}

func (l *lowerer) argumentEffect(call *ir.Call, number int) effect {
	if callee := l.funcs[call.Func]; callee != nil && number < len(callee.Params) {
		return l.effectOf(parameter{callee, number})
	}
	return unknownEffect
}

// effectOf summarises a parameter. Recursion gets the unknown effect.
func (l *lowerer) effectOf(p parameter) effect {
	if known, ok := l.effects[p]; ok {
		return known
	}
	l.effects[p] = unknownEffect
	pointer := p.callee.Params[p.number]
	through := func(r *ir.Ref) bool { return r.Base() != nil && ir.VarOf(r.Base()) == pointer }
	var e effect
	var intent ir.Intent
	for _, arg := range p.callee.Args {
		if arg.Addr != nil && ir.VarOf(arg.Addr) == pointer {
			intent = arg.Intent
			e.roams = len(arg.Dims) > 0
		}
	}
	otherUses := 0 // of the pointer's value, beyond dereferencing it
	for _, a := range l.accessesIn(p.callee.Body) {
		switch {
		case a.ref.Var == pointer:
			otherUses++
		case through(a.ref):
			otherUses--
			e.writes, e.vague = e.writes || a.writes, e.vague || a.vague
			e.roams = e.roams || a.ref.Var == nil && (a.roams || len(a.ref.Index) > 0)
		}
	}
	if otherUses > 0 {
		e.vague, e.roams = true, e.roams || p.callee.Language == ir.C
	}
	flow := l.flowOfFunc(p.callee)
	first := flow.expose(flow.entry, through, 0, false)
	e.reads, e.kills = len(first.reads) > 0, !first.escapes && e.writes
	switch intent {
	case ir.In:
		e.reads, e.vague = e.reads || e.vague, false
	case ir.Out:
		e.reads, e.writes, e.vague, e.kills = false, true, false, true
	}
	l.effects[p] = e
	return e
}

// calleesOf returns the functions of the program that body may run, at any depth.
func (l *lowerer) calleesOf(body []ir.Stmt) []*ir.Func {
	var found []*ir.Func
	seen := map[*ir.Func]bool{nil: true}
	scan := func(body []ir.Stmt) {
		ir.Walk(body, func(s ir.Stmt) bool {
			if call, ok := s.(*ir.Call); ok && !seen[l.funcs[call.Func]] {
				seen[l.funcs[call.Func]] = true
				found = append(found, l.funcs[call.Func])
			}
			return true
		})
	}
	scan(body)
	for i := 0; i < len(found); i++ {
		scan(found[i].Body)
	}
	return found
}

// overlap reports whether two Static variables share storage.
func overlap(a, b *ir.Var) bool {
	if a.Storage != ir.Static || b.Storage != ir.Static || a.Global != b.Global {
		return false
	}
	aSize, _ := a.ConstSize()
	bSize, _ := b.ConstSize()
	return a.Offset < b.Offset+bSize && b.Offset < a.Offset+aSize
}

// describesResult reports whether a puts an address in a descriptor that the region
// passes to an assumed-shape dummy which the callee assigns.
func (r *Region) describesResult(a *access) bool {
	assign, ok := a.stmt.(*ir.Assign)
	if !ok || !a.roams || assign.Dst.Var == nil || assign.Dst.Var.Type.Kind != ir.Descriptor {
		return false
	}
	return slices.ContainsFunc(r.uses, func(use *access) bool {
		if !use.passed || use.ref.Var != assign.Dst.Var {
			return false
		}
		call := use.stmt.(*ir.Call)
		callee, number := r.funcs[call.Func], argumentNumber(call, use.ref)
		return callee != nil && number < len(callee.Params) && slices.ContainsFunc(r.accessesIn(callee.Body), func(store *access) bool {
			v := store.ref.Var
			return store.writes && v != nil && v.Descriptor != nil && ir.VarOf(v.Descriptor.Addr) == callee.Params[number]
		})
	})
}

// argumentNumber returns which argument of call is the address of r, or -1.
func argumentNumber(call *ir.Call, r *ir.Ref) int {
	return slices.IndexFunc(call.Args, func(arg ir.Expr) bool {
		addr, ok := arg.(*ir.Addr)
		return ok && addr.Ref == r
	})
}

// pointedAt returns the Static variables whose address the program keeps or
// hands to code that may keep it.
func (l *lowerer) pointedAt() map[*ir.Global][]*ir.Var {
	if l.exposed != nil {
		return l.exposed
	}
	l.exposed = map[*ir.Global][]*ir.Var{}
	for _, f := range l.prog.Funcs {
		for v := range addressesKept(f) {
			if v.Storage == ir.Static {
				l.exposed[v.Global] = append(l.exposed[v.Global], v)
			}
		}
	}
	for _, g := range l.prog.Globals {
		for _, r := range g.Relocs {
			if r.Global != nil {
				l.exposed[r.Global] = append(l.exposed[r.Global], r.Global.Members...)
			}
		}
	}
	return l.exposed
}

// usersOf returns the functions that name a part of g.
func (l *lowerer) usersOf(g *ir.Global) []*ir.Func {
	if l.users == nil {
		l.users = map[*ir.Global][]*ir.Func{}
		for _, f := range l.prog.Funcs {
			for _, v := range f.Vars {
				if users := l.users[v.Global]; v.Storage == ir.Static && (len(users) == 0 || users[len(users)-1] != f) {
					l.users[v.Global] = append(users, f)
				}
			}
		}
	}
	return l.users[g]
}

// addressesKept returns the variables that a pointer made in f may lead to.
// A Fortran callee may not keep the address of its argument.
func addressesKept(f *ir.Func) map[*ir.Var]bool {
	kept := map[*ir.Var]bool{}
	ir.BodyRefs(f.Body, func(s ir.Stmt, r *ir.Ref, use ir.Use) {
		if _, isCall := s.(*ir.Call); use == ir.Address && r.Var != nil && (!isCall || f.Language == ir.C) {
			kept[r.Var] = true
		}
	})
	return kept
}
