package acc

import (
	"fmt"
	"slices"

	"swsim/internal/acc/abi"
	"swsim/internal/analysis/effects"
	"swsim/internal/diag"
	"swsim/internal/front/directive"
	"swsim/internal/ir"
	"swsim/internal/rt/catalog"
)

// Package directive has put OpenMP's constructs into the terms of OpenACC. This file has
// the rules that still differ, and those that need to see the whole program.

// splitTarget has the MPE run the sequential code of a target construct, between its regions.
func (h *host) splitTarget(d *ir.Directive) []ir.Stmt {
	onHost := hostCondition(d)
	serial := WithoutDirectives(new(ir.Cloner).Body(d.Body))
	asks := h.asksOpenMP(d.Body)
	code := h.isolateRegions(d.Body)
	if asks {
		code = slices.Concat([]ir.Stmt{call(d.Pos, abi.InTarget, one)}, code, []ir.Stmt{call(d.Pos, abi.InTarget, ir.Int64(-1))})
	}
	if onHost == nil {
		return code
	}
	return []ir.Stmt{&ir.If{At: d.At, Cond: onHost, Then: serial, Else: code}}
}

// asksOpenMP reports whether body, or anything that it calls, asks where or as which thread it runs.
func (l *lowerer) asksOpenMP(body []ir.Stmt) (asks bool) {
	search := func(s ir.Stmt) bool {
		call, isCall := s.(*ir.Call)
		asks = asks || isCall && catalog.Lookup(call.Func).Has(catalog.AsksOpenMP)
		return !asks
	}
	ir.Walk(body, search)
	for _, callee := range l.calleesOf(body) {
		ir.Walk(callee.Body, search)
	}
	return asks
}

// planThreads decides whether the threads of an OpenMP region can be told apart.
func (r *Region) planThreads() {
	r.IsOpenMP = directive.IsOpenMP(r.Directive)
	if !r.IsOpenMP || r.isSerial() {
		return
	}
	skipsBarrier := slices.ContainsFunc(r.directives()[1:], func(d *ir.Directive) bool {
		return hasClause(d, directive.NoWait) && !slices.Contains(d.Body, ir.Stmt(lastLoop(r.body())))
	})
	r.ByThread = skipsBarrier || r.asksOpenMP(r.body())
	for _, callee := range r.callees {
		for _, d := range ir.Directives(callee.Body) {
			if d.Kind == directive.Orphan && r.OneCPE == "" {
				r.OneCPE = callee.Display + " has OpenMP directives of its own"
				f := r.note(r.Pos(), "", "because %s, this region runs on one CPE, and its races are not looked for", r.OneCPE)
				f.Related = []diag.Related{{Pos: d.Pos, Message: "the first of them"}}
			}
		}
	}
}

func (r *Region) hasDirective(kind ir.DirectiveKind) bool {
	return slices.ContainsFunc(r.directives(), func(d *ir.Directive) bool { return d.Kind == kind })
}

// formTeams returns the host code that tells the runtime how to number the threads.
func (r *Region) formTeams() []ir.Stmt {
	if !r.ByThread || r.OneCPE != "" {
		return nil
	}
	return []ir.Stmt{call(r.Pos(), abi.Teams, valueOf(r.Directive, directive.Teams))}
}

// shareWritten classes a scalar that an OpenMP region assigns, and that no clause names.
func (c *classifier) shareWritten(v *Variable) {
	x := v.Var
	isRegister := x.Type.Scalar() != ir.Void && x.Storage == ir.Auto && !v.is(isVague) && !c.calleeUses(x) && !c.mayBePointedAt(x)
	if c.OneCPE != "" && len(c.iterations) == 0 && isRegister {
		v.set(Returned, "one CPE runs the region")
	} else {
		v.set(Shared, "no clause makes it private")
	}
}

// warnOfUnmapped reports the scalars that a target construct assigns for the host, in vain.
func (h *host) warnOfUnmapped() {
	for _, d := range ir.Directives(h.fn.Body) {
		for _, clause := range d.Clauses {
			if clause.Kind == directive.Unmapped {
				h.warnIfLost(d, clause.Items[0], clause.Items[1].Var)
			}
		}
	}
}

func (h *host) warnIfLost(d *ir.Directive, original ir.Item, own *ir.Var) {
	uses := h.accessesIn(d.Body)
	store := slices.IndexFunc(uses, func(a *access) bool { return a.writes && a.ref.Var == own })
	if store < 0 {
		return
	}
	// Another start of the construct copies the variable in, and that is no use of the result.
	reader := h.effects.After(h.fn, d, original).Reader()
	if reader.Liveness != effects.Read || reader.Pos == d.Pos {
		return
	}
	h.diags.Add(diag.Finding{Code: diag.Directive, Severity: diag.Warning, Pos: uses[store].stmt.Position(), Variable: own.Name, Routine: h.fn.Display, Region: d.Pos,
		Message: fmt.Sprintf("%s is read after the target construct, which assigns only its own copy: a scalar that is not mapped is firstprivate", own.Name),
		Related: []diag.Related{{Pos: reader.Pos, Message: "this gets the value from before the construct"}},
		Fix:     fmt.Sprintf("add map(tofrom: %s) to the target directive, or a reduction", own.Name)})
}

// adviseForOpenMP rewords the advice on a race for OpenMP's clauses and rules.
func (r *Region) adviseForOpenMP(v *Variable, uses []*access, advice *abi.Variable) {
	name := v.Var.Name
	isScratch := advice.To == directive.Local || advice.Scalar && v.Class == Shared && advice.Scratch && advice.To == "" && !r.calleeTouches(v.Var)
	inIterations := slices.ContainsFunc(uses, func(a *access) bool { return a.mayWrite() && r.iterationOf[a] != nil })
	switch {
	case isScratch:
		advice.Detail = "in OpenMP, all threads share a variable that no clause makes private"
		advice.Fix = fmt.Sprintf("add private(%s), so that each thread has its own", name)
		advice.To = directive.Private
	case !inIterations && v.Class <= ReadOnly:
		advice.Detail = "every team or thread runs the statements that are outside the loops which they share"
		advice.Fix = "put the statement under single or atomic, or give each thread its own data; a barrier orders it with later uses"
	}
	if !directive.TakesSharing(r.Directive) {
		advice.To = ""
	}
}
