package harness

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"swsim/internal/analysis/depend"
	"swsim/internal/analysis/poly"
	"swsim/internal/check/compare"
	"swsim/internal/diag"
	"swsim/internal/diag/report"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
	"swsim/internal/rt/catalog"
)

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

func sameLine(a, b source.Pos) bool { return a.Line == b.Line && a.Filename() == b.Filename() }

// owns reports whether a finding is about r.
func (r *region) owns(f *diag.Finding) bool { return r.holds(f.Region) }

// isAt reports whether an access is one that a finding may be about.
func isAt(access *depend.Access, pos source.Pos) bool {
	return sameLine(access.Pos(), pos) || sameLine(access.Stmt.Position(), pos)
}

// suspects returns the accesses of r that a finding may be about.
func (r *region) suspects(f *diag.Finding) (list []*depend.Access) {
	for _, byName := range []bool{true, false} {
		for _, access := range r.accesses {
			here := isAt(access, f.Pos) || slices.ContainsFunc(f.Related, func(other diag.Related) bool { return isAt(access, other.Pos) })
			named := strings.EqualFold(access.Ref.Name(), f.Variable) || strings.EqualFold(access.Node.Root().Name, f.Variable)
			if byName && named && (here || f.Code != diag.OutOfBounds && f.Code != diag.CopyRange) || !byName && here {
				list = append(list, access)
			}
		}
		if len(list) > 0 {
			break
		}
	}
	return list
}

// isAddressing reports whether a finding says that an access went astray.
func isAddressing(f *diag.Finding) bool {
	return slices.Contains([]diag.Code{diag.OutOfBounds, diag.CopyRange, diag.SDLB, diag.LDMAccess, diag.Unaligned, diag.UseAfterFree, diag.DMADescriptor}, f.Code)
}

// isCertainFault reports whether no sensible input avoids a finding about an address.
func (c *checker) isCertainFault(r *region, t *trial, f *diag.Finding) bool {
	suspects := r.suspects(f)
	explained := false
	for _, access := range suspects {
		for _, h := range c.analysis.Bounds(access) {
			if h.Exact && t.unavoidable[h] && !c.isSometimesSafe(r, access, f) {
				return true
			}
			explained = explained || t.values.Satisfy(h.When)
		}
		explained = explained || c.analysis.FollowsData(access) || !c.analysis.Measurable(access)
	}
	if c.followsOneSize(r, f) && c.happensAlways(r, f) && c.sizesTried(r, suspects[0]) >= minSizes {
		return true
	}
	// The array holds the element, and the piece that the lowering has cut does not.
	return f.Code == diag.CopyRange && len(suspects) > 0 && !explained
}

// minSizes is how many sizes must all overrun, where the analysis cannot say that every size does.
const minSizes = 3

// followsOneSize reports whether the accesses of a finding about an address depend on one
// input at most. No relation between inputs can then be wrong, however odd the subscript.
func (c *checker) followsOneSize(r *region, f *diag.Finding) bool {
	suspects := r.suspects(f)
	if len(suspects) > 0 && c.hasOneSize(r) {
		return !slices.ContainsFunc(suspects, func(a *depend.Access) bool {
			return c.analysis.SubscriptsFollowData(a) || c.analysis.IsGuardedByData(a)
		})
	}
	return len(suspects) > 0 && !slices.ContainsFunc(suspects, func(access *depend.Access) bool {
		inputs, complete := c.analysis.InputsOf(access)
		return len(c.analysis.Bounds(access)) > 0 && (!complete || len(inputs) > 1) || access.Node.IsAliased()
	}) && slices.ContainsFunc(suspects, func(access *depend.Access) bool {
		return slices.ContainsFunc(c.analysis.Bounds(access), func(h *depend.Hazard) bool { return c.provisoOf(h) == nil })
	})
}

// hasOneSize reports whether the whole routine takes one integer at most, which no proviso
// limits, and declares the extents of all the arrays that it is given.
func (c *checker) hasOneSize(r *region) bool {
	sizes := c.freeSizes()
	isMadeUp := func(a *depend.Access) bool { return a.Node.IsInput && a.Node.IsAliased() && !a.HasDeclaredBounds() }
	isLimited := func(h *depend.Hazard) bool { return len(c.provisos[h]) > 0 && !c.isAboutPointee(h) }
	return len(sizes) <= 1 && len(c.missing) == 0 && !slices.ContainsFunc(r.accesses, isMadeUp) &&
		!slices.ContainsFunc(sizes, func(input *depend.Symbol) bool { return input.Kind != depend.Scalar }) &&
		!slices.ContainsFunc(c.boundsHazards, isLimited)
}

// isPointeeSize reports whether an input is the size of what a pointer leads to, which is
// made as large as the other inputs need.
func isPointeeSize(input *depend.Symbol) bool {
	return input.Node.Size == input && input.Node.IsAliased()
}

func (c *checker) freeSizes() []*depend.Symbol {
	return slices.DeleteFunc(slices.Clone(c.analysis.Inputs), isPointeeSize)
}

func (c *checker) isAboutPointee(h *depend.Hazard) bool {
	return slices.ContainsFunc(c.analysis.Inputs, func(input *depend.Symbol) bool {
		return isPointeeSize(input) && slices.ContainsFunc(h.When, func(row depend.Row) bool {
			return row.P.Has(func(x poly.Atom) bool { return x == input.Atom })
		})
	})
}

// sizesTried returns how many values that input has had in r, or minSizes if there is none.
func (c *checker) sizesTried(r *region, access *depend.Access) int {
	inputs, _ := c.analysis.InputsOf(access)
	if c.hasOneSize(r) {
		inputs = c.freeSizes()
	}
	if len(inputs) == 0 {
		return minSizes
	}
	if _, isPinned := c.pinned[inputs[0]]; isPinned {
		return minSizes
	}
	sizes := map[int64]bool{}
	for _, t := range c.trials {
		if t.tallies[r.number].Entered > 0 {
			sizes[t.values[inputs[0].Atom]] = true
		}
	}
	return len(sizes)
}

// isSometimesSafe reports whether some trial has made an access without the finding f.
func (c *checker) isSometimesSafe(r *region, access *depend.Access, f *diag.Finding) bool {
	bounds := c.analysis.Bounds(access)
	return slices.ContainsFunc(c.trials, func(t *trial) bool {
		ran := slices.ContainsFunc(bounds, func(h *depend.Hazard) bool { return t.values.Satisfy(h.When) && len(t.from) == 0 }) && t.tallies[r.number].Left > 0
		for i, segment := range r.Segments {
			ran = ran && (t.covered[r.number][i] || !slices.Contains(segment.Lines, access.Stmt.Position().Line))
		}
		return ran && !slices.ContainsFunc(t.findings, func(other *diag.Finding) bool { return isAddressing(other) && sameLine(other.Pos, f.Pos) })
	})
}

// misfit returns a finding which shows that a trial's inputs do not suit r, or nil.
func (c *checker) misfit(r *region, t *trial) *diag.Finding {
	for _, f := range t.findings {
		switch {
		case !r.owns(f) && (f.Region.IsValid() || t.tallies[r.number].Left > 0) || f.Severity == diag.Note:
		case isAddressing(f) && !(r.owns(f) && c.isCertainFault(r, t, f)), f.Code.Unusable(), f.Code == diag.Runtime, f.Code == diag.Deadlock,
			f.Code == diag.LDMOverflow, f.Code == diag.FPException && t.tallies[r.number].Left == 0:
			return f
		}
	}
	return nil
}

// judge adds what can be believed of the trials to findings, and gives the verdict on r.
func (c *checker) judge(r *region, findings *diag.List) Verdict {
	var kept diag.List
	for _, t := range c.trials {
		misfit := c.misfit(r, t)
		for _, f := range t.findings {
			if believed := c.believe(r, t, *f, misfit); r.owns(f) && believed != nil && !r.repeatsOverrun(believed, &kept) {
				believed.Fix = cmp.Or(believed.GeneralFix, believed.Fix) // made-up numbers would only mislead
				believed.Witness = t.Witness()
				kept.Add(*believed)
			}
		}
	}
	ran := c.hasPassed(r) || slices.ContainsFunc(c.trials, func(t *trial) bool {
		return t.tallies[r.number].Left > 0 && c.strayedWithData(r, c.misfit(r, t))
	})
	isFaulty := hasFaults(&kept)
	if !isFaulty && ran {
		c.noteMisfit(r, &kept)
	}
	c.judgeSuspicions(r, &kept)
	verdict := c.conclude(r, &kept)
	findings.Merge(&kept)
	switch {
	case ran || isFaulty:
	case c.options.Through != nil: // the routine has run by itself, and the analysis has seen this call
		return verdict
	default:
		verdict = Unchecked(verdict.Pos, verdict.Routine, c.whyNot(r))
		verdict.strays = slices.ContainsFunc(c.trials, func(t *trial) bool {
			f := c.misfit(r, t)
			return f != nil && isAddressing(f) && r.owns(f)
		})
		return verdict
	}
	if missed := c.missedLines(r); len(missed) > 0 && ran {
		c.noteMissed(r, missed, &verdict, findings)
	}
	return verdict
}

// repeatsOverrun reports whether f is a further line on which a callee passes the end of one argument.
func (r *region) repeatsOverrun(f *diag.Finding, known *diag.List) bool {
	return f.Code == diag.OutOfBounds && !r.holds(f.Pos) && slices.ContainsFunc(known.Findings, func(other *diag.Finding) bool {
		return other.Code == f.Code && other.Severity == f.Severity && other.Routine == f.Routine && other.Variable == f.Variable
	})
}

func hasFaults(findings *diag.List) bool {
	return slices.ContainsFunc(findings.Findings, func(f *diag.Finding) bool { return f.Severity != diag.Note })
}

// strayedWithData reports whether a misfit is an address that only real data or real
// pointers could keep in bounds. The rest of such a trial still counts.
func (c *checker) strayedWithData(r *region, misfit *diag.Finding) bool {
	if misfit == nil || !isAddressing(misfit) || misfit.Code == diag.SDLB {
		return false
	}
	suspects := r.suspects(misfit)
	return len(suspects) == 0 || slices.ContainsFunc(suspects, func(a *depend.Access) bool {
		return c.analysis.FollowsData(a) || c.analysis.IsGuardedByData(a) || !c.analysis.Measurable(a)
	})
}

// conclude adds to the findings on r what the analysis has to say, and gives the verdict.
func (c *checker) conclude(r *region, findings *diag.List) Verdict {
	verdict := Verdict{Region: report.Region{Pos: r.Directive.Pos, Routine: c.routine.fn.Display, Verdict: report.Clean}}
	for _, f := range c.Findings.Findings {
		if r.owns(f) && f.Severity != diag.Note {
			findings.Add(*f) // of the lowering
		}
	}
	c.judgeMisuses(r, &verdict, findings)
	c.judgeLosses(r, &verdict, findings)
	c.judgeShapes(r, &verdict, findings)
	c.judgeOptionals(r, &verdict, findings)
	c.assumeConditions(r, &verdict, findings)
	c.noteCapacity(r, findings)
	switch {
	case hasFaults(findings):
		verdict.Verdict, verdict.Conditions = report.HasFindings, nil
	case r.isProved():
		verdict.Verdict = report.Proved
	}
	verdict.word()
	return verdict
}

func (c *checker) noteMissed(r *region, missed []int32, verdict *Verdict, findings *diag.List) {
	lines := strings.Trim(strings.ReplaceAll(fmt.Sprint(missed), " ", ", "), "[]")
	verdict.remark = "no input that was tried runs line " + lines
	if len(missed) > 1 {
		verdict.remark = "no input that was tried runs lines " + lines
	}
	verdict.word()
	if verdict.Verdict != report.Proved {
		findings.Add(diag.Finding{Code: diag.Directive, Severity: diag.Note, Pos: r.Directive.Pos.File.Pos(int(missed[0]), 1), Message: verdict.remark,
			Routine: verdict.Routine, Region: r.Directive.Pos, Fix: "choose the values that lead there with --set"})
	}
}

// judgeUnrun gives the verdict on a region that needs no run.
func (c *checker) judgeUnrun(r *region, inputs *Inputs, findings *diag.List) Verdict {
	c.trials = []*trial{{Inputs: inputs}}
	var own diag.List
	verdict := c.conclude(r, &own)
	findings.Merge(&own)
	return verdict
}

// believe returns a finding as it should be reported, or nil if the inputs may be its cause.
func (c *checker) believe(r *region, t *trial, f diag.Finding, misfit *diag.Finding) *diag.Finding {
	conditional := func(format string, args ...any) *diag.Finding {
		f.Severity, f.Repair = diag.Note, nil
		f.Message = fmt.Sprintf(format, args...) + ", " + f.Message
		return &f
	}
	suspects := r.suspects(&f)
	followsData := slices.ContainsFunc(suspects, c.analysis.FollowsData)
	switch {
	case f.Code == diag.LDMOverflow:
		if c.happensAlways(r, &f) && (len(c.trials) > 2 || c.isPinned(r)) {
			return &f
		}
	case isAddressing(&f):
		if c.isCertainFault(r, t, &f) {
			return &f
		}
	case f.Code == diag.Race:
		return c.believeRace(r, t, &f, suspects, conditional)
	case misfit != nil || f.Code == diag.FPException || f.Code.Unusable():
	case f.Code == diag.CopyDiscarded && len(suspects) > 0 && c.results[suspects[0].Node.Root()] == perhapsOutput && f.Related[len(f.Related)-1].Pos == c.fn.End:
		f.Severity, f.Repair = diag.Warning, nil
		f.Details = append(f.Details, "this assumes that the caller reads "+f.Variable+", which may be only scratch space")
		return &f
	case f.Code == diag.SerialMismatch:
		if !slices.ContainsFunc(r.obstacles, func(o *depend.Obstacle) bool { return o.Kind == depend.Conflict && c.followsData(o) }) {
			return &f
		}
	case f.Code == diag.CopyUnwritten || f.Code == diag.CopyUnfetched || f.Code == diag.Uninitialized:
		if followsData && f.Code != diag.CopyUnfetched {
			return conditional("if the subscripts that come from data leave an element out, as the made-up ones do")
		}
		if table := c.selector(suspects); table != nil {
			return conditional(unhandled, table.Name)
		}
		if t.isPadded && f.Severity == diag.Warning {
			if slices.ContainsFunc(c.trials, func(other *trial) bool { return !other.isPadded && other.has(r, &f) }) {
				return nil
			}
			return conditional("if a dimension is longer than the loops need")
		}
		if f.Code == diag.CopyUnfetched || c.happensAlways(r, &f) || !c.hasAlternatives(t, r, suspects) {
			return &f
		}
	default:
		return &f
	}
	return nil
}

// selector returns the integer array that chooses among several stores, or nil.
func (c *checker) selector(accesses []*depend.Access) (table *depend.Table) {
	lines := map[int32]bool{}
	for _, access := range accesses {
		if _, guard := c.analysis.Guard(access); guard != nil && access.Write {
			table, lines[access.Pos().Line] = guard, true
		}
	}
	if len(lines) < 2 {
		return nil
	}
	return table
}

// hasAlternatives reports whether a trial has run none of several stores, as when a
// mode has a value that no caller passes.
func (c *checker) hasAlternatives(t *trial, r *region, accesses []*depend.Access) bool {
	lines := map[int32]bool{}
	for _, access := range accesses {
		if !access.Write {
			continue
		}
		lines[access.Pos().Line] = true
		if slices.ContainsFunc(c.analysis.Reaching(access.Stmt), t.values.Satisfy) {
			return false
		}
	}
	return len(lines) > 1
}

// happensAlways reports whether every trial that has entered r has a finding like f.
func (c *checker) happensAlways(r *region, f *diag.Finding) bool {
	return !slices.ContainsFunc(c.trials, func(t *trial) bool {
		return t.tallies[r.number].Entered > 0 && !t.has(r, f)
	})
}

func (t *trial) has(r *region, f *diag.Finding) bool {
	return slices.ContainsFunc(t.findings, func(other *diag.Finding) bool {
		return other.Code == f.Code && (other.Variable == f.Variable || f.Code == diag.LDMOverflow) && r.owns(other)
	})
}

const unhandled = "if %s holds a value that no branch handles, as the made-up one does"

func (c *checker) believeRace(r *region, t *trial, f *diag.Finding, suspects []*depend.Access, conditional func(string, ...any) *diag.Finding) *diag.Finding {
	isCrossing := func(x crossing) bool {
		return slices.Contains(suspects, x.store) && !c.analysis.FollowsData(x.store) && !c.analysis.FollowsData(x.outside) &&
			slices.ContainsFunc(f.Related, func(other diag.Related) bool { return isAt(x.outside, other.Pos) })
	}
	if slices.ContainsFunc(r.crossings, isCrossing) && !slices.ContainsFunc(t.findings, isAddressing) {
		return f // a deadlock at the loop's barrier may follow from it
	}
	var unsure *diag.Finding
	explained := false
	for _, o := range r.obstacles {
		if o.Write == nil || o.Kind == depend.Conflict && o.Write.Atomic && o.Other.Atomic || !slices.Contains(suspects, o.Write) && !slices.Contains(suspects, o.Other) {
			continue
		}
		byData, mask := c.analysis.Guard(o.Write)
		if o.Kind != depend.Conflict {
			if table := c.selector(suspects); o.Kind == depend.Carried && table != nil && !slices.ContainsFunc(suspects, (*depend.Access).Accumulates) {
				return conditional(unhandled, table.Name)
			}
			if o.Kind == depend.LastValue && byData && !slices.ContainsFunc(suspects, func(a *depend.Access) bool { return !a.Write }) {
				return conditional("if the condition holds in more than one iteration, as it does for the made-up data")
			}
			continue
		}
		explained = true
		switch {
		case c.meetsByOwnPointers(r, t, o):
			return f
		case c.followsData(o) || !isAt(o.Write, f.Pos) && !isAt(o.Other, f.Pos) && !slices.ContainsFunc(f.Related, func(other diag.Related) bool { return isAt(o.Write, other.Pos) }):
		case mask != nil && o.Write.IsElement() && !(o.Write.Accumulates() && o.Other.Accumulates()), byData && !o.Write.IsElement() && o.Other == o.Write && !o.Write.Accumulates():
			if unsure == nil {
				copied := *f
				unsure = &copied
			}
		case slices.ContainsFunc(o.Hazards, func(h *depend.Hazard) bool {
			return t.values.Satisfy(h.When) && (t.unavoidable[h] && h.Regular || c.happensAlways(r, f) && c.misfit(r, t) == nil)
		}):
			return f
		}
	}
	switch {
	case unsure != nil:
		return conditional("if the condition holds in both iterations, as it does for the made-up data")
	case explained || slices.ContainsFunc(suspects, c.analysis.FollowsData):
		// Overlapping write-backs do not depend on the subscripts.
		if f.Repair != nil && f.Repair.From != "" && f.Repair.To == "" && c.misfit(r, t) == nil && !slices.ContainsFunc(suspects, func(a *depend.Access) bool { return a.Node.Root().Name != f.Variable }) {
			return f
		}
		return nil
	case (c.misfit(r, t) != nil || slices.ContainsFunc(t.findings, isAddressing)) && slices.ContainsFunc(suspects, (*depend.Access).IsElement):
		return nil // it comes of a subscript that is out of bounds
	}
	return f
}

// meetsByOwnPointers reports whether only pointers can have led two iterations together in
// a trial. Made-up pointers lead to separate arrays, so the routine has set these itself.
func (c *checker) meetsByOwnPointers(r *region, t *trial, o *depend.Obstacle) bool {
	isSteered := func(a *depend.Access) bool {
		return c.analysis.SubscriptsFollowData(a) || c.analysis.IsGuardedByData(a)
	}
	isAlways := !slices.ContainsFunc(c.trials, func(other *trial) bool { return other.tallies[r.number].MostTrips > 1 && len(other.findings) == 0 })
	return c.followsData(o) && isAlways && c.misfit(r, t) == nil && !slices.ContainsFunc(r.accesses, isSteered)
}

// isExact reports whether sizes alone, and no data, have led to a finding about an address.
func (c *checker) isExact(r *region, t *trial, f *diag.Finding) bool {
	return slices.ContainsFunc(r.suspects(f), func(access *depend.Access) bool {
		return slices.ContainsFunc(c.analysis.Bounds(access), func(h *depend.Hazard) bool { return h.Exact && t.unavoidable[h] })
	})
}

// noteMisfit reports an address that went astray on all the data that was tried, or at some of the sizes.
func (c *checker) noteMisfit(r *region, findings *diag.List) {
	for _, t := range c.trials {
		if misfit := c.misfit(r, t); misfit != nil && isAddressing(misfit) && r.owns(misfit) && (!c.hasPassed(r) || c.isExact(r, t, misfit)) {
			f := *misfit
			f.Severity, f.Witness, f.Repair = diag.Note, t.Witness(), nil
			f.Message = "for the made-up inputs, which may be to blame, " + f.Message
			f.Fix = "give real values with --set"
			findings.Add(f)
			return
		}
	}
}

func (c *checker) whyNot(r *region) string {
	for _, t := range slices.Backward(c.trials) {
		switch f := c.misfit(r, t); {
		case f != nil && f.Code.Unusable():
			return f.Message
		case f != nil:
			return fmt.Sprintf("no made-up input gets past %s: %s; give real values with --set", f.Pos.FileLine(), f.Message)
		case t.stopped != "":
			return t.stopped
		}
	}
	if c.hasEntered(r) {
		return "the program stops in it on every input that was tried; give real values with --set"
	}
	return "no input that was tried reaches it; give the values that do with --set"
}

// isCompilerMade reports whether a segment only reports a run-time error, or only
// packs an argument, so that the user has not written it.
func isCompilerMade(segment compare.Segment) bool {
	made := true
	if segment.Skips {
		return false
	}
	ir.Walk([]ir.Stmt{segment.First}, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Call:
			kind := catalog.Lookup(s.Func).Kind
			made = made && (kind == catalog.Fails || kind == catalog.Frees)
		case *ir.Assign:
			made = made && (s.Dst.Var != nil && s.Dst.Var.Role == ir.Temporary || s.Dst.Pos.Col == 0)
		case *ir.For:
			made = made && s.Var.Role == ir.Temporary
			return false
		case *ir.Alloca:
		default:
			made = false
		}
		return made
	})
	return made && len(segment.Lines) == 1
}
