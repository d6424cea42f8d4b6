package harness

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"swsim/internal/acc/directive"
	"swsim/internal/depend"
	"swsim/internal/diag"
	"swsim/internal/ir"
	"swsim/internal/lazy"
	"swsim/internal/report"
)

// Candidates gives a verdict on each outermost loop of f that is in no region, and
// on each loop inside a dependent one that could be spread instead.
func (x *Index) Candidates(ctx context.Context, f *ir.Func, opts Options, limit time.Duration) (*Result, error) {
	if len(OuterLoops(f.Body)) == 0 {
		return &Result{}, nil
	}
	extract := x.Extract(f, nil)
	prog := extract.link()
	a := depend.Analyze(extract.Copies[f], depend.Options{Distinct: true, Callee: calleesIn(prog)})
	result := &Result{}
	var proposals []*proposal
	for _, outer := range OuterLoops(extract.Copies[f].Body) {
		if len(Regions(&ir.Func{Body: outer.Body})) > 0 {
			continue
		}
		verdict := report.Region{Pos: outer.Pos, Routine: f.Display, Verdict: report.HasFindings}
		switch obstacle := firstObstacle(a, a.Loop(outer)); {
		case a.Loop(outer) == nil:
			verdict.Verdict, verdict.Reason = report.Clean, "never runs, since a condition around it is always false"
		case obstacle == nil:
			proposals = append(proposals, propose(a, a.Loop(outer)))
			continue
		case obstacle.Kind == depend.Gap:
			verdict.Verdict, verdict.Reason = report.Unchecked, obstacle.Reason
		default:
			verdict.Reason = describe(a, obstacle)
			note := diag.Finding{Code: diag.Directive, Severity: diag.Note, Pos: outer.Pos, Routine: f.Display, Message: "this loop " + verdict.Reason}
			if obstacle.Pos != outer.Pos {
				note.Related = []diag.Related{{Pos: obstacle.Pos, Message: "this is in the way"}}
			}
			result.Findings.Add(note)
			proposals = append(proposals, proposeInside(a, outer)...)
		}
		result.Regions = append(result.Regions, verdict)
	}
	if len(proposals) == 0 {
		return result, nil
	}
	return result, x.try(ctx, f, opts, limit, proposals, result)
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

// isAvoidable reports whether sensible inputs rule out an obstacle.
func isAvoidable(a *depend.Analysis, loop *depend.Loop, o *depend.Obstacle) bool {
	if o.Kind != depend.Conflict || a.FollowsData(o.Write) || a.FollowsData(o.Other) {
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
func firstObstacle(a *depend.Analysis, loop *depend.Loop) *depend.Obstacle {
	if loop == nil {
		return &depend.Obstacle{Kind: depend.Gap, Reason: "it can never run"}
	}
	obstacles := slices.DeleteFunc(slices.Clone(loop.Test().Obstacles), func(o *depend.Obstacle) bool { return isAvoidable(a, loop, o) })
	if len(obstacles) == 0 {
		return nil
	}
	rank := func(o *depend.Obstacle) int {
		if o.Kind == depend.Conflict && (a.FollowsData(o.Write) || a.FollowsData(o.Other)) {
			return 4
		}
		return [...]int{depend.Carried: 0, depend.Effect: 1, depend.Gap: 2, depend.Conflict: 3, depend.LastValue: 5}[o.Kind]
	}
	return slices.MinFunc(obstacles, func(x, y *depend.Obstacle) int { return cmp.Compare(rank(x), rank(y)) })
}

func describe(a *depend.Analysis, o *depend.Obstacle) string {
	if o.Kind == depend.Conflict && (a.FollowsData(o.Write) || a.FollowsData(o.Other)) {
		return "can be spread only if " + dataCondition(a, o)
	}
	if o.Kind == depend.Conflict && !slices.ContainsFunc(o.Hazards, func(h *depend.Hazard) bool { return h.Regular }) {
		return "is not proved independent: " + o.Reason
	}
	return "cannot be spread as it stands: " + o.Reason
}

func proposeInside(a *depend.Analysis, outer *ir.For) (list []*proposal) {
	for _, inner := range OuterLoops(outer.Body) {
		loop := a.Loop(inner)
		if firstObstacle(a, loop) != nil {
			list = append(list, proposeInside(a, inner)...)
		} else if reach, isConst := loop.Reach.Value(); !isConst || reach >= large.spread/2 {
			list = append(list, propose(a, loop))
		}
	}
	return list
}
