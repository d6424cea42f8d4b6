package harness

import (
	"context"
	"fmt"
	"strings"
	"time"

	"swsim/internal/analysis/depend"
	"swsim/internal/check/advice"
	"swsim/internal/diag"
	"swsim/internal/diag/report"
	"swsim/internal/diag/source"
	"swsim/internal/front/directive"
	"swsim/internal/host/lazy"
	"swsim/internal/ir"
)

// A Candidate is a loop that is in no other that can be spread.
type Candidate struct {
	ID advice.LoopID
	// Nest is nil if the loop cannot be spread. Verdict then says why.
	Nest    *advice.Nest
	Verdict Verdict
	// Obstacle is what is in the way, and Remedy the change that would remove it.
	Obstacle source.Pos
	Remedy   string
	// IsInner says that it is inside another Candidate, and has no directive of OpenMP either.
	IsInner bool

	// Samples are the sizes for which the plans are chosen. Try needs them.
	Samples []advice.Sample
	// Failure is the last error or warning that a plan has had.
	Failure *diag.Finding

	hint    *hint
	checked map[string]*Checked // by the text of a plan
}

// A finder walks a routine for its Candidates.
type finder struct {
	*Routine
	adviser     *advice.Adviser
	openMP      []openMP
	withRegions bool
	found       []*Candidate
}

// Survey returns the routine's Candidates, in order. withRegions adds the regions that are one loop.
func (r *Routine) Survey(opts Options, withRegions bool) []*Candidate {
	r.analyze()
	f := &finder{Routine: r, adviser: advice.New(r.linked, r.copied, r.effects, opts.Build.Chip()), openMP: openMPOf(r.copied), withRegions: withRegions}
	f.visit(r.copied.Body, false)
	return f.found
}

func (f *finder) visit(body []ir.Stmt, isInner bool) {
	ir.Walk(body, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Directive:
			if directive.IsCompute(s.Kind) && f.withRegions {
				f.addRegion(s)
			}
			return !directive.IsCompute(s.Kind)
		case *ir.For:
			if ir.Contains[*ir.Directive](s.Body) {
				return len(Regions(&ir.Func{Body: s.Body})) > 0
			}
			if isWritten(s) {
				f.addLoop(s, isInner)
			}
			return false
		}
		return true
	})
}

func (f *finder) addRegion(region *ir.Directive) {
	loop, h := hintFromRegion(region)
	if loop != nil && f.firstObstacle(f.analysis.Loop(loop), h) == nil {
		f.found = append(f.found, &Candidate{ID: advice.IDOf(loop), Nest: f.nestAt(loop, region, h), hint: h})
	}
}

func (f *finder) addLoop(s *ir.For, isInner bool) {
	loop, h := f.analysis.Loop(s), hintFromOpenMP(f.copied, f.openMP, s)
	c := &Candidate{ID: advice.IDOf(s), Verdict: Unchecked(s.Pos, f.fn.Display, ""), IsInner: isInner && h == nil, hint: h}
	f.found = append(f.found, c)
	obstacle := f.firstObstacle(loop, h)
	switch {
	case loop == nil && f.analysis.IsComplete():
		c.Verdict.Verdict, c.Verdict.Reason = report.Clean, "never runs, since a condition around it is always false"
	case obstacle == nil:
		c.Nest = f.nestAt(s, nil, h)
	default:
		f.explain(c, loop, obstacle)
		f.visit(s.Body, true)
	}
}

func (f *finder) explain(c *Candidate, loop *depend.Loop, obstacle *depend.Obstacle) {
	c.Obstacle = obstacle.Pos
	if obstacle.Pos.IsValid() {
		c.Remedy = f.remedy(obstacle)
	}
	if obstacle.Kind == depend.Gap {
		c.Verdict.Reason = obstacle.Reason
		return
	}
	brief, isCertain := f.summarize(loop, obstacle)
	c.Verdict.Brief, c.Verdict.Reason = brief, brief
	if !followsData(f.analysis, obstacle) {
		c.Verdict.Reason += ": " + obstacle.Reason
	}
	if isCertain {
		c.Verdict.Verdict = report.HasFindings
	}
}

func (f *finder) nestAt(root *ir.For, region *ir.Directive, own *hint) *advice.Nest {
	loops := map[advice.LoopID]*ir.For{}
	ir.Walk([]ir.Stmt{root}, func(s ir.Stmt) bool {
		if loop, ok := s.(*ir.For); ok && isWritten(loop) && loops[advice.IDOf(loop)] == nil {
			loops[advice.IDOf(loop)] = loop
		}
		return true
	})
	sharings := map[advice.LoopID]*advice.Sharing{}
	return f.adviser.Nest(root, region, func(id advice.LoopID) *advice.Sharing {
		if sharing, isKnown := sharings[id]; isKnown || loops[id] == nil {
			return sharing
		}
		h := own
		if loops[id] != root {
			h = hintFromOpenMP(f.copied, f.openMP, loops[id])
		}
		sharings[id] = nil
		if loop := f.analysis.Loop(loops[id]); f.firstObstacle(loop, h) == nil {
			sharings[id] = f.sharingOf(loop, h)
		}
		return sharings[id]
	})
}

// OuterLoops returns the outermost loops of body that the user wrote and that are in no region.
func OuterLoops(body []ir.Stmt) (loops []*ir.For) {
	ir.Walk(body, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Directive:
			return !directive.IsCompute(s.Kind)
		case *ir.For:
			if isWritten(s) {
				loops = append(loops, s)
			}
			return false
		}
		return true
	})
	return loops
}

var ioStatementPattern = lazy.Regexp(`\b((write|read)\s*[(*]|print(\b|\d))`)

// isWritten reports whether a loop is a statement of the user's, and no part of another, such as a WRITE.
func isWritten(f *ir.For) bool {
	if f.Var.Name == "" || !f.Pos.IsValid() {
		return false
	}
	code, _, _ := strings.Cut(strings.ToLower(f.Pos.File.Line(int(f.Pos.Line))), "!")
	return (strings.Contains(code, "do") || strings.Contains(code, "for")) && !ioStatementPattern().MatchString(code)
}

// Candidates gives a verdict on each outermost loop of the routine that is in no region, and
// on each loop inside one that is better spread instead.
func (r *Routine) Candidates(ctx context.Context, opts Options, limit time.Duration) (*Result, error) {
	result := new(Result)
	if len(OuterLoops(r.fn.Body)) == 0 {
		return result, nil
	}
	candidates := r.Survey(opts, false)
	for _, c := range candidates {
		if c.Nest != nil {
			sample, _ := c.Nest.Assume(opts.Settings)
			c.Samples = []advice.Sample{sample}
			c.Nest.NeedsPlan = true // for a verdict, since the sizes may be made up
			c.Nest.Search(c.Samples)
		}
	}
	if err := r.Try(ctx, opts, limit, candidates); err != nil {
		return nil, err
	}
	result.Names = r.Names()
	for _, c := range candidates {
		c.addTo(result, r.fn.Display)
	}
	return result, nil
}

func (c *Candidate) addTo(result *Result, routine string) {
	note := diag.Finding{Code: diag.Directive, Severity: diag.Note, Pos: c.ID.Pos, Routine: routine}
	verdict := c.Verdict
	switch {
	case c.Nest != nil && len(c.Nest.Plans) > 0:
		for _, plan := range c.Nest.Plans {
			c.Checked(plan).addTo(result, plan)
		}
		return
	case c.IsInner:
		return
	case c.Nest != nil && c.Failure == nil:
		verdict.Reason = "no directive can be written for it"
	case c.Nest != nil:
		verdict.Verdict, verdict.Brief = report.HasFindings, cannotBeSpread
		verdict.Reason = cannotBeSpread + ": " + c.Failure.Message
		note.Witness = c.Failure.Witness
		note.Related = []diag.Related{{Pos: c.Failure.Pos, Message: "this is in the way"}}
	case c.Obstacle != c.ID.Pos:
		note.Related = []diag.Related{{Pos: c.Obstacle, Message: "this is in the way"}}
	}
	if verdict.Brief != "" {
		note.Message = "this loop " + verdict.Reason
		if c.Remedy != "" {
			note.Details = []string{fmt.Sprint("to spread it, ", c.Remedy)}
		}
		result.Findings.Add(note)
	}
	result.Regions = append(result.Regions, verdict)
}
