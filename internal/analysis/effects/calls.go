package effects

import (
	"slices"

	"swsim/internal/ir"
)

// A Site is a call, and the function that makes it.
type Site struct {
	Caller *ir.Func
	Call   *ir.Call
}

// A callGraph says who calls and who uses what, in the whole Program.
type callGraph struct {
	sites        map[*ir.Func][]Site // by callee
	addressTaken map[*ir.Func]bool
	users        map[root][]*ir.Func // that name a static block
	opaque       []*ir.Func          // that call unknown code, or did not compile in full
	reaching     map[root]map[*ir.Func]bool
	assigning    map[*Place]map[*ir.Func]bool // see AssignsStatic
	indirect     []Site                       // the calls through pointers
}

func (a *Analysis) callGraph() *callGraph {
	if a.calls != nil {
		return a.calls
	}
	a.calls = &callGraph{sites: map[*ir.Func][]Site{}, addressTaken: map[*ir.Func]bool{}, users: map[root][]*ir.Func{},
		reaching: map[root]map[*ir.Func]bool{}, assigning: map[*Place]map[*ir.Func]bool{}}
	for _, f := range a.Funcs {
		a.addToCallGraph(f)
	}
	for _, g := range a.Globals {
		for _, r := range g.Relocs {
			a.calls.addressTaken[a.Callee(nil, r.Func)] = true
		}
	}
	return a.calls
}

func (a *Analysis) addToCallGraph(f *ir.Func) {
	g := a.calls
	for _, v := range f.Vars {
		if v.Storage != ir.Static || v.Global.ReadOnly {
			continue
		}
		block := staticRoot(v.Global)
		users := g.users[block]
		if len(users) == 0 || users[len(users)-1] != f {
			g.users[block] = append(users, f)
		}
	}
	noteAddress := func(e ir.Expr) bool {
		if address, ok := e.(*ir.FuncAddr); ok {
			g.addressTaken[a.Callee(f, address.Name)] = true
		}
		return e.Type() == ir.Ptr
	}
	isOpaque := false
	ir.Walk(f.Body, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Invalid:
			isOpaque = true
		case *ir.Call:
			isOpaque = isOpaque || a.IsUnknown(f, s)
			if callee := a.callee(f, s); callee != nil {
				g.sites[callee] = append(g.sites[callee], Site{f, s})
			} else if s.Target != nil {
				g.indirect = append(g.indirect, Site{f, s})
			}
		}
		for _, e := range ir.Operands(s) {
			ir.Inspect(e, noteAddress)
		}
		return true
	})
	if isOpaque {
		g.opaque = append(g.opaque, f)
	}
}

// mayReach returns the functions that may use a static block, themselves or in their calls.
func (g *callGraph) mayReach(block root) map[*ir.Func]bool {
	if g.reaching[block] == nil {
		g.reaching[block] = g.withCallers(slices.Concat(g.users[block], g.opaque))
	}
	return g.reaching[block]
}

func (g *callGraph) withCallers(work []*ir.Func) map[*ir.Func]bool {
	all := map[*ir.Func]bool{}
	for i := 0; i < len(work); i++ {
		if all[work[i]] {
			continue
		}
		all[work[i]] = true
		for _, site := range g.sites[work[i]] {
			work = append(work, site.Caller)
		}
	}
	return all
}

// AssignsStatic reports whether a call leads to a statement that assigns a Static variable.
func (a *Analysis) AssignsStatic(from *ir.Func, call *ir.Call, v *ir.Var) bool {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	g := a.callGraph()
	place := a.storageOf(v)
	if g.assigning[place] == nil {
		assigners := slices.DeleteFunc(slices.Clone(g.users[place.root]), func(user *ir.Func) bool { return !a.function(user).assigns(place) })
		g.assigning[place] = g.withCallers(assigners)
	}
	return g.assigning[place][a.callee(from, call)]
}

func (f *function) assigns(place *Place) (found bool) {
	ir.Walk(f.Body, func(s ir.Stmt) bool {
		found = found || slices.ContainsFunc(f.effectsOf(s), func(e effect) bool { return e.writes && e.place.overlaps(place) })
		return !found
	})
	return found
}

// mayCall returns the calls that may go to f: those by name, and those through pointers that fit it.
func (g *callGraph) mayCall(f *ir.Func) []Site {
	sites := slices.Clip(g.sites[f])
	if !g.addressTaken[f] {
		return sites
	}
	for _, site := range g.indirect {
		if Fits(site.Call, f) {
			sites = append(sites, site)
		}
	}
	return sites
}

// Fits reports whether a call has the arguments that f takes.
func Fits(call *ir.Call, f *ir.Func) bool {
	return slices.EqualFunc(call.Args, f.Params, func(arg ir.Expr, param *ir.Var) bool { return arg.Type() == param.Type.Scalar().Value() })
}

// HasOneTarget reports whether the Program has only one function that a call may go to.
func (a *Analysis) HasOneTarget(call *ir.Call) bool {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	targets := 0
	for f := range a.callGraph().addressTaken {
		if f != nil && Fits(call, f) {
			targets++
		}
	}
	return call.Target == nil || targets == 1
}

// CallsOf returns the calls that certainly go to f.
func (a *Analysis) CallsOf(f *ir.Func) []Site {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	return a.callGraph().sites[f]
}
