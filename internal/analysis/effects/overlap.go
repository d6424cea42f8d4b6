package effects

import (
	"fmt"
	"slices"

	"swsim/internal/ir"
)

// maxChain bounds the calls that an argument is followed up through.
const maxChain = 6

// A Chain is calls that lead to a function, outermost first.
type Chain []Site

// A usage is a Place that some code uses, as one function on a Chain knows it.
type usage struct {
	places []*Place // it is one of these
	writes bool
	origin *Place // as the code itself knows it
}

// OverlappingCalls returns the Chains by which some statements of f get the same
// memory under two names, and write it: call s(u, u), or call s(g) where s uses the
// module's g too. Pointers that may each lead to several arrays do not count.
func (a *Analysis) OverlappingCalls(f *ir.Func, body []ir.Stmt) (chains []Chain) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if len(a.callGraph().mayCall(f)) == 0 {
		return nil
	}
	fn := a.function(f)
	statics, seen := fn.staticEffects(body, map[*ir.Func]bool{}), map[string]bool{}
	var climb func(callee *function, usages []usage, inner Chain)
	climb = func(callee *function, usages []usage, inner Chain) {
		for _, site := range a.calls.mayCall(callee.Func) {
			caller := a.function(site.Caller)
			chain := append(Chain{site}, inner...)
			actuals := caller.passed(site.Call, callee, usages)
			if clashes(actuals) || meetsByName(actuals, statics) {
				chains = append(chains, chain)
				continue
			}
			actuals = slices.DeleteFunc(actuals, func(u usage) bool { return !slices.ContainsFunc(u.places, caller.outlivesCall) })
			key := fmt.Sprintf("%p %v", caller, actuals)
			if len(chain) < maxChain && !seen[key] {
				seen[key] = true
				climb(caller, actuals, chain)
			}
		}
	}
	climb(fn, fn.usagesIn(body), nil)
	return chains
}

func (f *function) outlivesCall(p *Place) bool { return !f.isLocal(p) }

func (f *function) usagesIn(body []ir.Stmt) (usages []usage) {
	numbers := map[*Place]int{}
	ir.Walk(body, func(s ir.Stmt) bool {
		for _, e := range f.effectsOf(s) {
			if !f.isCallers(e.place) {
				continue
			}
			if _, known := numbers[e.place]; !known {
				numbers[e.place] = len(usages)
				usages = append(usages, usage{places: []*Place{e.place}, origin: e.place})
			}
			u := &usages[numbers[e.place]]
			u.writes = u.writes || e.writes
		}
		return true
	})
	return usages
}

// passed returns usages in the terms of the caller.
func (f *function) passed(call *ir.Call, callee *function, usages []usage) (actuals []usage) {
	for _, u := range usages {
		actual := usage{writes: u.writes, origin: u.origin}
		for _, place := range u.places {
			if callee.isCallers(place) {
				actual.places = f.pointers.union(actual.places, f.pointers.actualsOf(call, callee.Func, place))
			} else if place.root.isStatic() {
				actual.places = append(actual.places, place)
			}
		}
		actual.places = slices.DeleteFunc(actual.places, func(p *Place) bool { return p == f.analysis.anywhere })
		actuals = append(actuals, actual)
	}
	return actuals
}

func clashes(usages []usage) bool {
	for _, written := range usages {
		for _, other := range usages {
			isCertain := len(written.places) == 1 || len(other.places) == 1
			if !written.writes || !isCertain || written.origin.overlaps(other.origin) {
				continue
			}
			if slices.ContainsFunc(written.places, func(p *Place) bool { return slices.ContainsFunc(other.places, p.overlaps) }) {
				return true
			}
		}
	}
	return false
}

// staticEffects returns those of body, and of all that it calls, on static Places.
func (f *function) staticEffects(body []ir.Stmt, seen map[*ir.Func]bool) (list []effect) {
	ir.Walk(body, func(s ir.Stmt) bool {
		for _, e := range f.effectsOf(s) {
			if e.place.root.isStatic() {
				list = append(list, e)
			}
		}
		if call, ok := s.(*ir.Call); ok {
			if callee := f.analysis.callee(f.Func, call); callee != nil && !seen[callee] {
				seen[callee] = true
				list = append(list, f.analysis.function(callee).staticEffects(callee.Body, seen)...)
			}
		}
		return true
	})
	return list
}

// meetsByName reports whether a static argument is also used under the variable's own name.
func meetsByName(actuals []usage, statics []effect) bool {
	return slices.ContainsFunc(actuals, func(u usage) bool {
		return len(u.places) == 1 && u.places[0].root.isStatic() &&
			slices.ContainsFunc(statics, func(e effect) bool { return (e.writes || u.writes) && e.place.overlaps(u.places[0]) })
	})
}
