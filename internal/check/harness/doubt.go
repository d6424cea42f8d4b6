package harness

import (
	"fmt"
	"slices"
	"strings"

	"swsim/internal/analysis/depend"
	"swsim/internal/diag"
	"swsim/internal/ir"
)

// A suspicion is a fault that the analysis cannot rule out, at subscripts that it follows.
type suspicion struct {
	code          diag.Code // Race or OutOfBounds
	hazard        *depend.Hazard
	access, other *depend.Access // the same for an overrun
	reason        string
}

// suspicions returns those of r that no proviso has settled, and no trial has shown.
func (c *checker) suspicions(r *region) (list []suspicion) {
	for _, o := range r.conflicts {
		for _, h := range o.Hazards {
			if !c.followsData(o) {
				list = append(list, suspicion{diag.Race, h, o.Write, o.Other, o.Reason})
			}
		}
	}
	for _, access := range r.accesses {
		for _, h := range c.analysis.Bounds(access) {
			if !c.analysis.FollowsData(access) {
				list = append(list, suspicion{diag.OutOfBounds, h, access, access, "a subscript of " + access.Name() + " may leave its bounds"})
			}
		}
	}
	return slices.DeleteFunc(list, func(d suspicion) bool { return !c.isOpen(r, d) })
}

func (c *checker) isOpen(r *region, d suspicion) bool {
	return c.provisoOf(d.hazard) == nil && !c.isShown(r, d)
}

func (c *checker) isShown(r *region, d suspicion) bool {
	return slices.ContainsFunc(c.trials, func(t *trial) bool {
		return slices.ContainsFunc(t.findings, func(f *diag.Finding) bool { return r.owns(f) && d.isShownBy(f) })
	})
}

func (d suspicion) isShownBy(f *diag.Finding) bool {
	isHere := isAt(d.access, f.Pos) || isAt(d.other, f.Pos)
	if d.code == diag.OutOfBounds {
		return isAddressing(f) && isHere
	}
	return f.Code == diag.Race && (isHere || strings.EqualFold(f.Variable, d.access.Node.Root().Name))
}

func (c *checker) isGuarded(d suspicion) bool {
	return c.analysis.IsGuardedByData(d.access) || c.analysis.IsGuardedByData(d.other)
}

// isUntried reports whether the trials may have missed a fault by not running its
// statements. Of those in a callee, only the guards tell.
func (c *checker) isUntried(r *region, d suspicion) bool {
	inCallee := d.access.Stmt != d.access.Origin || d.other.Stmt != d.other.Origin
	return !c.hasRun(r, d.access.Origin) || !c.hasRun(r, d.other.Origin) || inCallee && c.isGuarded(d)
}

// judgeSuspicions warns of each fault that is certain once a branch is taken which no trial took.
func (c *checker) judgeSuspicions(r *region, findings *diag.List) {
	for _, d := range c.suspicions(r) {
		// A mask may keep a subscript from the edge, or let only one iteration store a scalar.
		mayBeMasked := c.isGuarded(d) && (d.code == diag.OutOfBounds || d.access == d.other && !d.access.IsElement() && !d.access.Accumulates())
		isCertain := d.hazard.Regular && !mayBeMasked && (d.code == diag.Race || d.hazard.Exact) &&
			slices.ContainsFunc(c.trials, func(t *trial) bool { return t.unavoidable[d.hazard] })
		if !isCertain || !c.isUntried(r, d) || c.isExcluded(r, d.hazard) {
			continue
		}
		f := c.finding(r, d.code, diag.Warning, d.access)
		f.Message = d.reason
		f.Details = []string{"this assumes that the code here can run; no input that was tried has led to it"}
		f.Fix = "choose the values that lead there with --set"
		findings.Add(f)
	}
}

// judgeMisuses warns of a private variable that is unset on a way which no trial took.
func (c *checker) judgeMisuses(r *region, verdict *Verdict, findings *diag.List) {
	for _, m := range r.misused {
		verdict.doubt(m.access.Node.Root().Name, m.condition)
		isReported := slices.ContainsFunc(findings.Findings, func(f *diag.Finding) bool { return f.Severity != diag.Note })
		if !isReported && !m.access.Node.IsArray() && c.mayTurnOnMissedBranch(r, m) {
			f := c.finding(r, diag.Race, diag.Warning, m.access)
			f.Message = m.fault
			f.Details = []string{"this assumes that each branch can go either way; no input that was tried has done so"}
			f.Fix = "choose the values that lead there with --set"
			findings.Add(f)
		}
	}
}

// mayTurnOnMissedBranch reports whether a way that no trial took uses or skips a misused variable.
func (c *checker) mayTurnOnMissedBranch(r *region, m misuse) bool {
	var users []*depend.Access
	for _, a := range r.accesses {
		if a.Node == m.access.Node {
			users = append(users, a)
		}
	}
	for _, segment := range c.missed(r) {
		holdsUser := false
		for _, a := range users {
			isSkipped := segment.Skips && a.Write && encloses(segment.First, a.Origin)
			holdsUser = holdsUser || isSkipped || slices.Contains(segment.Stmts, a.Origin)
		}
		if holdsUser {
			return true
		}
	}
	return false
}

// finding starts one about an access of r.
func (c *checker) finding(r *region, code diag.Code, severity diag.Severity, access *depend.Access) diag.Finding {
	return diag.Finding{Code: code, Severity: severity, Pos: access.Pos(), Variable: access.Ref.Name(), Routine: c.routine.fn.Display, Region: r.Directive.Pos}
}

func linesOf(a, b *depend.Access) string {
	if first, second := a.Pos().Line, b.Pos().Line; first != second {
		return fmt.Sprintf("lines %d and %d", min(first, second), max(first, second))
	}
	return fmt.Sprint("line ", a.Pos().Line)
}

func encloses(outer, inner ir.Stmt) (found bool) {
	ir.Walk([]ir.Stmt{outer}, func(s ir.Stmt) bool {
		found = found || s == inner
		return !found
	})
	return found
}
