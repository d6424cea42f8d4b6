package harness

import (
	"slices"
	"strings"

	"swsim/internal/depend"
	"swsim/internal/effects"
	"swsim/internal/ir"
)

// maxChains bounds the calls with overlapping arguments that one routine is tried under.
const maxChains = 24

// callsPerLimit is how many of them share the time limit of a region.
const callsPerLimit = 5

// overlappingCalls returns the calls that give the wanted regions one array under two names.
func (r *Routine) overlappingCalls(opts Options) []effects.Chain {
	var body []ir.Stmt
	ir.Walk(r.fn.Body, func(s ir.Stmt) bool {
		_, isLoop := s.(*ir.For)
		d, isDirective := s.(*ir.Directive)
		isWanted := isDirective && slices.Contains(Regions(r.fn), d) && opts.Edit == nil || isLoop && opts.Edit != nil
		if isWanted && (opts.Wanted == nil || opts.Wanted(s.Position())) {
			body = append(body, s)
			return false
		}
		return true
	})
	return r.index.effects.OverlappingCalls(r.fn, body)
}

// CallFrom returns the first call that passes one array twice, from a routine with some name, or nil.
func (r *Routine) CallFrom(caller string) effects.Chain {
	for _, chain := range r.overlappingCalls(Options{}) {
		if strings.EqualFold(chain[0].Caller.Display, caller) && canInline(chain, r) {
			return chain
		}
	}
	return nil
}

// calleeAt returns the function that call number i of a chain goes to.
func (r *Routine) calleeAt(chain effects.Chain, i int) *ir.Func {
	if i+1 < len(chain) {
		return chain[i+1].Caller
	}
	return r.fn
}

func canInline(chain effects.Chain, r *Routine) bool {
	for i, site := range chain {
		callee := r.calleeAt(chain, i)
		fits := slices.EqualFunc(site.Call.Args, callee.Params, func(arg ir.Expr, param *ir.Var) bool { return arg.Type() == param.Type.Scalar().Value() })
		if !fits || callee == site.Caller || callee.Language != site.Caller.Language {
			return false
		}
	}
	return true
}

// inline puts the code that a chain leads to in place of its first call, in a copy of
// that caller. edit changes the routine's own code first.
func (r *Routine) inline(caller *ir.Func, chain effects.Chain, edit func(*ir.Func)) {
	if len(chain) == 0 {
		edit(caller)
		return
	}
	callee := r.calleeAt(chain, 0).Clone()
	r.inline(callee, chain[1:], edit)
	caller.Vars = slices.Concat(caller.Vars, callee.Params, slices.DeleteFunc(callee.Vars, func(v *ir.Var) bool { return slices.Contains(caller.Vars, v) }))
	done := false
	caller.Body = ir.Rewrite(caller.Body, func(s ir.Stmt) []ir.Stmt {
		call, ok := s.(*ir.Call)
		if !ok || done || call.At != chain[0].Call.At || call.Func != chain[0].Call.Func {
			return []ir.Stmt{s}
		}
		done = true
		return expand(call, callee)
	})
}

func expand(call *ir.Call, callee *ir.Func) (code []ir.Stmt) {
	for i, param := range callee.Params {
		code = append(code, ir.Set(call.Pos, param, call.Args[i]))
	}
	end := &ir.Label{At: call.At, Name: "returned"}
	body := ir.Rewrite(callee.Body, func(s ir.Stmt) (replacement []ir.Stmt) {
		ret, ok := s.(*ir.Return)
		if !ok {
			return []ir.Stmt{s}
		}
		for i := range min(len(ret.Values), len(call.Results)) {
			result := call.Results[i]
			replacement = append(replacement, ir.Set(ret.Pos, result, ir.Conv(result.Type.Scalar().Value(), ret.Values[i])))
		}
		return append(replacement, &ir.Goto{At: ret.At, To: end})
	})
	return slices.Concat(code, body, []ir.Stmt{end})
}

// isUnaffected reports whether the arguments of an inlined call keep apart on some
// inputs, by provisos alone. A run of the caller would then show nothing new.
func (s *Subject) isUnaffected(r *region, values depend.Values) bool {
	if s.options.Through == nil || len(r.loops) == 0 {
		return false
	}
	for _, o := range r.conflicts {
		if slices.ContainsFunc(o.Hazards, func(h *depend.Hazard) bool { return s.provisoOn(h, values) == nil }) {
			return false
		}
	}
	for _, loop := range r.loops {
		if slices.ContainsFunc(loop.Renamings(), func(h *depend.Hazard) bool { return len(h.Escapes()) == 0 || values.Satisfy(h.When) }) {
			return false
		}
	}
	return true
}
