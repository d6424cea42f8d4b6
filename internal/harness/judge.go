package harness

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"swsim/internal/compare"
	"swsim/internal/depend"
	"swsim/internal/diag"
	"swsim/internal/ir"
	"swsim/internal/report"
	"swsim/internal/source"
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
	// The array holds the element, and the piece that the lowering has cut does not.
	return f.Code == diag.CopyRange && len(suspects) > 0 && !explained
}

// isSometimesSafe reports whether some trial has made an access without the finding f.
func (c *checker) isSometimesSafe(r *region, access *depend.Access, f *diag.Finding) bool {
	ways := c.analysis.Reaching(access.Stmt)
	return slices.ContainsFunc(c.trials, func(t *trial) bool {
		ran := slices.ContainsFunc(ways, t.values.Satisfy) && t.tallies[r.number].Left > 0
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
func (c *checker) judge(r *region, findings *diag.List) report.Region {
	var kept diag.List
	for _, t := range c.trials {
		misfit := c.misfit(r, t)
		for _, f := range t.findings {
			if believed := c.believe(r, t, *f, misfit); r.owns(f) && believed != nil {
				// A section in made-up numbers would only mislead.
				believed.Fix, _, _ = strings.Cut(believed.Fix, ", which here is")
				believed.Witness = t.Witness()
				kept.Add(*believed)
			}
		}
	}
	faulty := slices.ContainsFunc(kept.Findings, func(f *diag.Finding) bool { return f.Severity != diag.Note })
	verdict := report.Region{Pos: r.Directive.Pos, Routine: c.fn.Display, Verdict: report.Clean}
	ran := c.hasPassed(r) || slices.ContainsFunc(c.trials, func(t *trial) bool {
		misfit := c.misfit(r, t)
		return t.tallies[r.number].Left > 0 && misfit != nil && isAddressing(misfit) && misfit.Code != diag.SDLB
	})
	if !faulty && ran {
		c.noteMisfit(r, &kept)
	}
	conditions := c.noteConditions(r, &kept)
	c.noteCapacity(r, &kept)
	findings.Merge(&kept)
	missed := c.missedLines(r)
	switch {
	case faulty:
		verdict.Verdict = report.HasFindings
	case !ran:
		verdict.Verdict, verdict.Reason = report.Unchecked, c.whyNot(r)
		return verdict
	case r.isProved():
		verdict.Verdict = report.Proved
	case c.hasUnseenDependence(r):
		verdict.Reason = strings.TrimPrefix(conditions+"; independence is not proved", "; ")
	default:
		verdict.Reason = conditions
	}
	if len(missed) > 0 && ran {
		lines := strings.Trim(strings.ReplaceAll(fmt.Sprint(missed), " ", ", "), "[]")
		message := "no input that was tried runs line " + lines
		if len(missed) > 1 {
			message = "no input that was tried runs lines " + lines
		}
		verdict.Reason = strings.TrimPrefix(verdict.Reason+"; "+message, "; ")
		if verdict.Verdict != report.Proved {
			pos := r.Directive.Pos.File.Pos(int(missed[0]), 1)
			findings.Add(diag.Finding{Code: diag.Directive, Severity: diag.Note, Pos: pos, Message: message, Routine: c.fn.Display,
				Region: r.Directive.Pos, Fix: "choose the values that lead there with --set"})
		}
	}
	return verdict
}

// judgeUnrun gives the verdict on a region that needs no run.
func (c *checker) judgeUnrun(r *region, inputs *Inputs, findings *diag.List) report.Region {
	c.trials = []*trial{{Inputs: inputs}}
	var notes diag.List
	verdict := report.Region{Pos: r.Directive.Pos, Routine: c.fn.Display, Verdict: report.Proved}
	if conditions := c.noteConditions(r, &notes); !r.isProved() {
		verdict.Verdict, verdict.Reason = report.Clean, conditions
	}
	c.noteCapacity(r, &notes)
	findings.Merge(&notes)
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
	var unsure *diag.Finding
	explained := false
	for _, o := range r.obstacles {
		if o.Write == nil || !slices.Contains(suspects, o.Write) && !slices.Contains(suspects, o.Other) {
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
	ir.Walk([]ir.Stmt{segment.First}, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Call:
			made = made && (strings.HasPrefix(s.Func, "_f_error") || s.Func == "_f_deallocate")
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
