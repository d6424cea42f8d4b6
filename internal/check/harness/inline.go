package harness

import (
	"cmp"
	"slices"
	"strings"

	"swsim/internal/analysis/depend"
	"swsim/internal/analysis/effects"
	"swsim/internal/analysis/poly"
	"swsim/internal/ir"
	"swsim/internal/ir/link"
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

// maxSizedCalls bounds the calls with constant sizes that one routine is tried under.
const maxSizedCalls = 3

// sizedCalls returns calls that pass the routine a constant for an integer that matters.
// A main program's are left out, since it runs.
func (r *Routine) sizedCalls(matters func(arg *ir.Var) bool) (chains []effects.Chain) {
	for _, site := range r.index.effects.CallsOf(r.fn) {
		if site.Caller.Name == link.Main || !canInline(effects.Chain{site}, r) {
			continue
		}
		passesSize := slices.ContainsFunc(r.fn.Args, func(arg *ir.Var) bool {
			number := slices.Index(r.fn.Params, cmp.Or(ir.VarOf(arg.Addr), arg))
			return arg.Type.Kind == ir.Int && number >= 0 && matters(arg) && isConstant(site.Caller, site.Call.Args[number])
		})
		if passesSize {
			chains = append(chains, effects.Chain{site})
		}
	}
	return chains
}

// isConstant reports whether an argument is an integer constant, or the address of a temporary that holds one.
func isConstant(caller *ir.Func, arg ir.Expr) bool {
	_, isConst := ir.IntValue(arg)
	address, isAddress := arg.(*ir.Addr)
	if !isAddress || address.Ref.Var == nil || address.Ref.Var.Role != ir.Temporary {
		return isConst
	}
	ir.Walk(caller.Body, func(s ir.Stmt) bool {
		if assign, ok := s.(*ir.Assign); ok && assign.Dst.Var == address.Ref.Var {
			_, isConst = ir.IntValue(assign.Value)
		}
		return !isConst
	})
	return isConst
}

// isSize reports whether an argument has a say in a hazard, or in the extent of an array.
func (s *Subject) isSize(arg *ir.Var) bool {
	isArg := func(x poly.Atom) bool { return s.analysis.Symbol(x).Name == arg.Name }
	mentions := func(p poly.Poly) bool { return p.Has(isArg) }
	return slices.ContainsFunc(s.extents, mentions) ||
		slices.ContainsFunc(slices.Concat(s.boundsHazards, s.raceHazards), func(h *depend.Hazard) bool { return slices.ContainsFunc(h.Escapes(), mentions) })
}

// CallFrom returns the first call that a routine with some name makes, of those that are checked; or nil.
func (r *Routine) CallFrom(caller string) effects.Chain {
	anyArgument := func(*ir.Var) bool { return true }
	for _, chain := range slices.Concat(r.overlappingCalls(Options{}), r.sizedCalls(anyArgument)) {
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
		if !effects.Fits(site.Call, callee) || callee == site.Caller || callee.Language != site.Caller.Language {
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

// isUnaffected reports whether provisos alone keep the arguments of an inlined call apart
// and in bounds on some inputs. A run of the caller would then show nothing new.
func (s *Subject) isUnaffected(r *region, values depend.Values) bool {
	if s.options.Through == nil || len(r.loops) == 0 || r.writesBackOverAlias() {
		return false
	}
	for _, o := range r.conflicts {
		if slices.ContainsFunc(o.Hazards, func(h *depend.Hazard) bool { return s.provisoOn(h, values) == nil }) {
			return false
		}
	}
	for _, access := range r.accesses {
		if slices.ContainsFunc(s.analysis.Bounds(access), func(h *depend.Hazard) bool { return h.Exact && len(h.Escapes()) == 0 }) {
			return false
		}
	}
	for _, loop := range r.loops {
		for _, o := range loop.Renamings() {
			if slices.ContainsFunc(o.Hazards, func(h *depend.Hazard) bool { return len(h.Escapes()) == 0 || values.Satisfy(h.When) }) {
				return false
			}
		}
	}
	return true
}
