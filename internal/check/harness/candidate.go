package harness

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"swsim/internal/analysis/depend"
	"swsim/internal/analysis/effects"
	"swsim/internal/diag"
	"swsim/internal/diag/report"
	"swsim/internal/front/directive"
	"swsim/internal/host/lazy"
	"swsim/internal/ir"
)

// Candidates gives a verdict on each outermost loop of the routine that is in no region, and
// on each loop inside a dependent one that could be spread instead.
func (r *Routine) Candidates(ctx context.Context, opts Options, limit time.Duration) (*Result, error) {
	f := r.fn
	if len(OuterLoops(f.Body)) == 0 {
		return &Result{}, nil
	}
	a, result := r.analyze(), &Result{}
	var proposals []*proposal
	for _, outer := range OuterLoops(r.copied.Body) {
		if len(Regions(&ir.Func{Body: outer.Body})) > 0 {
			continue
		}
		verdict := Unchecked(outer.Pos, f.Display, "")
		switch obstacle := r.firstObstacle(a.Loop(outer)); {
		case a.Loop(outer) == nil && a.IsComplete():
			verdict.Verdict, verdict.Reason = report.Clean, "never runs, since a condition around it is always false"
		case obstacle == nil:
			proposals = append(proposals, propose(a, a.Loop(outer)))
			continue
		case obstacle.Kind == depend.Gap:
			verdict.Reason = obstacle.Reason
		default:
			var isCertain bool
			verdict.Brief, isCertain = r.summarize(a.Loop(outer), obstacle)
			verdict.Reason = verdict.Brief
			if !followsData(a, obstacle) {
				verdict.Reason += ": " + obstacle.Reason
			}
			if isCertain {
				verdict.Verdict = report.HasFindings
			}
			note := diag.Finding{Code: diag.Directive, Severity: diag.Note, Pos: outer.Pos, Routine: f.Display, Message: "this loop " + verdict.Reason}
			if obstacle.Pos != outer.Pos {
				note.Related = []diag.Related{{Pos: obstacle.Pos, Message: "this is in the way"}}
			}
			result.Findings.Add(note)
			proposals = append(proposals, r.proposeInside(outer)...)
		}
		result.Regions = append(result.Regions, verdict)
	}
	if len(proposals) == 0 {
		return result, nil
	}
	return result, r.try(ctx, opts, limit, proposals, result)
}

// OuterLoops returns the outermost loops of body that the user wrote and that are in no region.
func OuterLoops(body []ir.Stmt) (loops []*ir.For) {
	ir.Walk(body, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Directive:
			return !directive.IsCompute(s.Kind)
		case *ir.For:
			if s.Var.Name != "" && !isImplied(s) {
				loops = append(loops, s)
			}
			return false
		}
		return true
	})
	return loops
}

var ioStatementPattern = lazy.Regexp(`\b((write|read)\s*[(*]|print(\b|\d))`)

// isImplied reports whether a loop is a part of another statement, such as a WRITE.
func isImplied(f *ir.For) bool {
	if !f.Pos.IsValid() {
		return true
	}
	code, _, _ := strings.Cut(strings.ToLower(f.Pos.File.Line(int(f.Pos.Line))), "!")
	return !strings.Contains(code, "do") && !strings.Contains(code, "for") || ioStatementPattern().MatchString(code)
}

func followsData(a *depend.Analysis, o *depend.Obstacle) bool {
	return o.Kind == depend.Conflict && (a.FollowsData(o.Write) || a.FollowsData(o.Other))
}

// fateOf returns the fate of the variable of a LastValue.
func (r *Routine) fateOf(loop *depend.Loop, o *depend.Obstacle) effects.Fate {
	return r.fate(loop.For.Pos, ir.Item{Var: o.Write.Node.Root().Var})
}

// isAvoidable reports whether sensible inputs, or what is known of the callers, may rule
// out an obstacle. The check of the proposed directive then decides.
func (r *Routine) isAvoidable(loop *depend.Loop, o *depend.Obstacle) bool {
	switch {
	case o.Kind == depend.LastValue:
		l := loss{variable: o.Write.Node.Root().Var, store: o.Write, fate: r.fateOf(loop, o)}
		reader := l.fate.Reader().Liveness
		return reader == effects.Dead || reader == effects.Unseen && !l.isLikely()
	case o.Kind != depend.Conflict || followsData(r.analysis, o):
		return o.Kind == depend.Alias
	}
	ways := loop.Running(huge)
	if len(ways) == 0 {
		ways = loop.Running(max(loop.Stride, 1))
	}
	return len(ways) > 0 && !slices.ContainsFunc(o.Hazards, func(h *depend.Hazard) bool {
		return !slices.ContainsFunc(h.Escapes(), ways[0].Allows)
	})
}

// firstObstacle returns the most telling reason why a loop cannot be spread, or nil.
func (r *Routine) firstObstacle(loop *depend.Loop) *depend.Obstacle {
	if loop == nil {
		return &depend.Obstacle{Kind: depend.Gap, Reason: "the analysis does not reach it"}
	}
	obstacles := slices.DeleteFunc(slices.Clone(loop.Test().Obstacles), func(o *depend.Obstacle) bool { return r.isAvoidable(loop, o) })
	if len(obstacles) == 0 {
		return nil
	}
	rank := func(o *depend.Obstacle) int {
		if followsData(r.analysis, o) {
			return 4
		}
		// What follows from a Gap is a guess, so that comes first.
		return [...]int{depend.Effect: 0, depend.Gap: 1, depend.Carried: 2, depend.InCallee: 2, depend.Conflict: 3, depend.LastValue: 5}[o.Kind]
	}
	return slices.MinFunc(obstacles, func(x, y *depend.Obstacle) int { return cmp.Compare(rank(x), rank(y)) })
}

// summarize says what an obstacle means for its loop, and whether the analysis is sure of it.
func (r *Routine) summarize(loop *depend.Loop, o *depend.Obstacle) (_ string, isCertain bool) {
	const unproved = "is not proved independent"
	switch {
	case followsData(r.analysis, o):
		return "can be spread only if " + dataCondition(r.analysis, o), true
	case o.Kind == depend.Conflict && !slices.ContainsFunc(o.Hazards, func(h *depend.Hazard) bool { return h.Regular }):
		return unproved, false
	case o.Kind == depend.LastValue && r.fateOf(loop, o).Reader().Liveness == effects.Perhaps:
		return unproved, false
	}
	return cannotBeSpread, true
}

const cannotBeSpread = "cannot be spread as it stands"

func (r *Routine) proposeInside(outer *ir.For) (list []*proposal) {
	for _, inner := range OuterLoops(outer.Body) {
		loop := r.analysis.Loop(inner)
		if r.firstObstacle(loop) != nil {
			list = append(list, r.proposeInside(inner)...)
		} else if reach, isConst := loop.Distance.Value(); !isConst || reach >= large.spread/2 {
			list = append(list, propose(r.analysis, loop))
		}
	}
	return list
}
