package acc

import (
	"slices"

	"swsim/internal/analysis/depend"
	"swsim/internal/analysis/loops"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/front/directive"
	"swsim/internal/ir"
)

// A host is a function with directives, as the MPE runs it.
type host struct {
	*lowerer
	fn *ir.Func

	analysis    *depend.Analysis // see dependences
	useCount    map[*ir.Var]int
	holdsOthers map[*ir.Var]bool // storage that Based variables lie in
	mapped      map[*ir.Var]bool // named by a standard data directive
	jumpsTo     map[*ir.Label][]ir.Stmt
	regions     map[*ir.Directive]*Region
}

// isolateAll leaves the function with one directive for each region.
func (h *host) isolateAll() {
	h.mapped, h.jumpsTo = map[*ir.Var]bool{}, map[*ir.Label][]ir.Stmt{}
	ir.Walk(h.fn.Body, func(s ir.Stmt) bool {
		for _, label := range ir.Targets(s) {
			h.jumpsTo[label] = append(h.jumpsTo[label], s)
		}
		return true
	})
	if slices.ContainsFunc(ir.Directives(h.fn.Body), func(d *ir.Directive) bool {
		return directive.Closes(directive.Kernels, d.Kind) && !directive.IsOpenMP(d)
	}) {
		h.dependences().Freeze() // before splitting takes the function apart
	}
	h.fn.Body = h.isolateRegions(h.fn.Body)
}

// plan plans the regions of the function.
func (h *host) plan() []*Region {
	h.collectUses()
	var regions []*Region
	ir.Walk(h.fn.Body, func(s ir.Stmt) bool {
		d, ok := s.(*ir.Directive)
		if ok {
			r := h.planRegion(d)
			h.regions[d], regions = r, append(regions, r)
		}
		return !ok
	})
	return regions
}

func (h *host) collectUses() {
	h.useCount, h.holdsOthers = loops.Mentions(h.fn.Body), map[*ir.Var]bool{}
	h.regions = map[*ir.Directive]*Region{}
	for _, v := range h.fn.Vars {
		if v.Storage == ir.Based {
			ir.ExprRefs(v.Addr, func(r *ir.Ref, use ir.Use) { h.holdsOthers[r.Var] = h.holdsOthers[r.Var] || use == ir.Address })
		}
	}
}

// isolateRegions removes the directives that mean nothing on the MPE, and
// splits kernels constructs, so that each directive left is one region.
func (h *host) isolateRegions(body []ir.Stmt) []ir.Stmt {
	var result []ir.Stmt
	for _, s := range body {
		d, ok := s.(*ir.Directive)
		switch {
		case !ok:
			for _, block := range ir.Blocks(s) {
				*block = h.isolateRegions(*block)
			}
			result = append(result, s)
		case d.Kind == directive.Kernels && directive.IsOpenMP(d):
			result = append(result, h.splitTarget(d)...)
		case directive.IsCompute(d.Kind):
			result = append(result, h.isolate(d)...)
		default:
			h.passOver(d)
			result = append(result, h.isolateRegions(d.Body)...)
		}
	}
	return result
}

// passOver takes notice of a directive outside any region.
func (h *host) passOver(d *ir.Directive) {
	if d.Kind == directive.Loop {
		h.noteOrphan(d, h.fn)
	}
	for _, item := range itemsOf(d, directive.Copy, directive.CopyOut, "create", "present", "host") {
		h.mapped[item.Var] = true
	}
}

func (l *lowerer) noteOrphan(d *ir.Directive, f *ir.Func) {
	note := l.diags.Reportf(diag.Note, diag.Directive, d.Pos, "this loop directive is outside any region, so its loop runs serially")
	note.Routine, note.Fix = f.Display, "write parallel loop to spread it over the CPEs"
}

// isolate returns the statements that stand for one compute construct.
func (h *host) isolate(d *ir.Directive) []ir.Stmt {
	var after []ir.Stmt // the labels that EXITs go to
	if loop := loops.First(d.Body); governsLoop(d) && loop != nil {
		end := slices.Index(d.Body, ir.Stmt(loop)) + 1
		if len(ir.Targets(loops.JumpOut(d.Body[:end]))) == 0 {
			d.Body, after = d.Body[:end:end], d.Body[end:]
		}
	}
	if !h.isWellFormed(d) {
		return append(WithoutDirectives(d.Body), after...)
	}
	onHost := hostCondition(d)
	var serial []ir.Stmt
	if onHost != nil {
		serial = WithoutDirectives(new(ir.Cloner).Body(d.Body))
	}
	result := []ir.Stmt{d}
	if d.Kind == directive.Kernels || d.Kind == directive.KernelsLoop {
		result = h.splitKernels(d)
	}
	if onHost != nil {
		result = []ir.Stmt{&ir.If{At: d.At, Cond: onHost, Then: serial, Else: result}}
	}
	return append(result, after...)
}

// hostCondition returns the condition under which the MPE runs d's code, or nil.
func hostCondition(d *ir.Directive) ir.Expr {
	var onHost ir.Expr
	if condition := valueOf(d, directive.If); condition != nil {
		onHost = ir.Bin(ir.Eq, condition, zero)
	}
	if hasClause(d, directive.Self) {
		self := ir.Expr(ir.Int32(1))
		if condition := valueOf(d, directive.Self); condition != nil {
			self = ir.Bin(ir.Ne, condition, zero)
		}
		if onHost == nil {
			return self
		}
		onHost = ir.Bin(ir.Or, onHost, self)
	}
	return onHost
}

const leavesData = "this jump leaves a data construct, and would skip its transfers"

// isWellFormed reports what makes a construct impossible to outline.
func (h *host) isWellFormed(d *ir.Directive) bool {
	errors := 0
	fail := func(s ir.Stmt, message, fix string) {
		errors++
		f := h.diags.Errorf(diag.Compile, s.Position(), "%s", message)
		f.Related, f.Fix = []diag.Related{{Pos: d.Pos, Message: "the region starts here"}}, fix
	}
	if jump := loops.JumpOut(d.Body); jump != nil {
		fail(jump, "this jump leaves the region", "let the region run to its end")
	}
	inside := map[ir.Stmt]bool{}
	ir.Walk(d.Body, func(s ir.Stmt) bool { inside[s] = true; return true })
	ir.Walk(d.Body, func(s ir.Stmt) bool {
		label, _ := s.(*ir.Label)
		for _, jump := range h.jumpsTo[label] {
			if !inside[jump] {
				fail(jump, "this jump enters a region", "move the label out of the region")
			}
		}
		return true
	})
	for _, inner := range ir.Directives(d.Body) {
		switch {
		case directive.IsCompute(inner.Kind):
			fail(inner, "a region cannot start inside another", "write loop alone for an inner loop")
		case slices.Contains([]ir.DirectiveKind{directive.EnterData, directive.ExitData, directive.Update, directive.HostData}, inner.Kind):
			fail(inner, string(inner.Kind)+" cannot stand inside a region", "move it out of the region")
		case inner.Kind == directive.Data && loops.Leaves(inner.Body):
			fail(loops.JumpOut(inner.Body), leavesData, "let the construct run to its end")
		}
	}
	return errors == 0
}

func (h *host) planRegion(d *ir.Directive) *Region {
	r := h.newRegion(d, h.fn)
	r.hostFacts, r.callees = h, h.calleesOf(d.Body)
	r.noteIdleClauses()
	r.planThreads()
	r.planLoops()
	r.classify()
	r.planPieces()
	return r
}

// noteIdleClauses names the clauses that might matter on the real machine, and do not here.
func (r *Region) noteIdleClauses() {
	for _, d := range r.directives() {
		for _, c := range d.Clauses {
			switch c.Kind {
			case directive.Async:
				r.note(c.Pos, "", "async has no effect: the MPE waits for the region, so a missing wait goes unnoticed")
			case directive.Index, directive.CoCompute, directive.Slice:
				r.note(c.Pos, "", "%s has no effect: what Sunway's compilers do with it is not known", c.Kind)
			}
		}
	}
}

func (l *lowerer) newRegion(d *ir.Directive, f *ir.Func) *Region {
	r := &Region{Directive: d, Host: f, lowerer: l, uses: l.accessesIn(d.Body), atomic: l.atomicTargets(d.Body),
		loopAt: map[*ir.For]*Loop{}, variables: map[*ir.Var]*Variable{}, piecesAt: map[ir.Stmt][]*Piece{}, isSpreadIndex: map[*ir.Var]bool{},
		iterationOf: map[*access]*Loop{}, reductions: map[source.Pos]ir.Expr{}, underAtomic: map[ir.Stmt]bool{}, extrema: map[ir.Stmt]string{}}
	ir.Walk(d.Body, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Directive:
			if directive.IsAtomic(s.Kind) {
				ir.Walk(s.Body, func(s ir.Stmt) bool { r.underAtomic[s] = true; return true })
			}
		case *ir.If:
			if operator, _ := depend.Extremum(s); operator != "" {
				r.extrema[s.Then[0]] = operator
			}
		}
		return true
	})
	return r
}

// emit replaces the regions of the function by their launches.
func (h *host) emit() {
	h.fn.Body = ir.Rewrite(h.fn.Body, func(s ir.Stmt) []ir.Stmt {
		if d, ok := s.(*ir.Directive); ok && h.regions[d] != nil {
			return append(h.regions[d].launch, h.regions[d].reportLosses()...)
		}
		return []ir.Stmt{s}
	})
	declareStatics(h.fn)
}
