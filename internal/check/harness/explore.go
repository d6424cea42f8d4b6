package harness

import (
	"slices"

	"swsim/internal/analysis/depend"
	"swsim/internal/check/compare"
	"swsim/internal/diag"
	"swsim/internal/ir"
)

// An aim is what a trial is for.
type aim struct {
	shape
	goal []depend.System // the inputs meet one of these, starting at turn
	turn int
	data int
	// hazard, if set, chooses the iteration of the loops around the region.
	hazard *depend.Hazard
}

// try runs a trial for the sake of one region, or for nil of all.
func (c *checker) try(r *region, a aim) {
	// Odd data is what keeps a loop from ending.
	isHopeless := c.lateTrials > 0 && (c.options.Through != nil || a.data >= firstUniform)
	if c.err != nil || c.ctx.Err() != nil || isHopeless || len(c.trials) >= maxTrials*len(c.regions) {
		return
	}
	in := &Inputs{solution: c.solve(a.shape, a.goal, a.turn), subject: c.Subject, Data: a.data, from: map[*ir.For]int64{}}
	if a.hazard != nil {
		for _, f := range r.Around {
			if loop := c.analysis.Loop(f); loop != nil {
				if index, matters := a.hazard.Index(loop, in.values); matters {
					in.from[f] = index
				}
			}
		}
	}
	c.err = c.run(in, r)
}

// explore tries the standard shapes, and then whatever may reach more of the code or
// show a fault that the analysis expects.
func (c *checker) explore(first *Inputs) {
	c.err = c.run(first, nil)
	if !c.isSettled() {
		c.try(nil, aim{shape: uneven, data: 1})
	}
	for _, r := range c.regions {
		for turn, want := range []shape{large, uneven, smallest} {
			if !c.hasPassed(r) && (len(c.regions) > 1 || want == smallest) {
				c.try(r, aim{shape: want, goal: r.reaching, turn: turn, data: turn % 2})
			}
		}
		if !r.fillsCopyouts() {
			c.try(r, aim{shape: padded, goal: r.reaching})
		}
		c.cover(r)
		c.pursue(r)
		c.confirmOverruns(r)
		c.confirmRaces(r)
	}
}

// isSettled reports whether the first trial has left nothing for others to find.
func (c *checker) isSettled() bool {
	return len(c.trials) > 0 && len(c.trials[0].findings) == 0 && !slices.ContainsFunc(c.regions, func(r *region) bool {
		return !c.hasPassed(r) || !r.isProved() || len(c.missed(r)) > 0
	})
}

func (c *checker) waysTo(segment compare.Segment) []depend.System {
	if segment.Skips {
		return c.analysis.Skipping(segment.First)
	}
	return c.analysis.Reaching(segment.First)
}

// missed returns the segments of r that can run, that matter, and that no trial has run.
func (c *checker) missed(r *region) (segments []compare.Segment) {
	mayLeaveUnset := len(r.misused) > 0 || !r.fillsCopyouts()
	for i, segment := range r.Segments {
		matters := !segment.Skips || segment.TestsReals || mayLeaveUnset
		if matters && !c.isCovered(r, i) && !isCompilerMade(segment) && len(c.waysTo(segment)) > 0 {
			segments = append(segments, segment)
		}
	}
	return segments
}

func (c *checker) isCovered(r *region, segment int) bool {
	return c.covered[r] != nil && c.covered[r][segment]
}

// hasRun reports whether some trial has run one of r's own statements, as far as can be told.
func (c *checker) hasRun(r *region, s ir.Stmt) bool {
	i := slices.IndexFunc(r.Segments, func(segment compare.Segment) bool { return slices.Contains(segment.Stmts, s) })
	return i < 0 || c.isCovered(r, i)
}

// missedLines returns the lines of r with a statement that no trial has run.
func (c *checker) missedLines(r *region) (lines []int32) {
	for _, segment := range c.missed(r) {
		lines = append(lines, segment.Lines...)
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// cover seeks inputs for the segments that have not run.
func (c *checker) cover(r *region) {
	for i, segment := range c.missed(r) {
		ways := c.waysTo(segment)
		isMissed := slices.ContainsFunc(c.missed(r), func(other compare.Segment) bool { return other.First == segment.First && other.Skips == segment.Skips })
		wasTried := len(ways) == 1 && slices.ContainsFunc(c.trials, func(t *trial) bool { return t.values.Satisfy(ways[0]) })
		if isMissed && !wasTried {
			c.try(r, aim{shape: uneven, goal: ways, turn: i, data: (i + 1) % 2})
		}
	}
	for data := 2; data < firstUniform+len(extremes); data++ {
		var goal []depend.System
		if missed := c.missed(r); len(missed) > 0 {
			goal = c.waysTo(missed[(1-data%2)*(len(missed)-1)]) // the last and the first in turn
		}
		if goal != nil || len(r.reaching) > 0 && !c.hasEntered(r) {
			c.try(r, aim{shape: uneven, goal: slices.Concat(goal, r.reaching), data: data})
		}
	}
}

// pursue steers the inputs into each fault that no proviso avoids and no trial has shown.
func (c *checker) pursue(r *region) {
	pursued := map[string]bool{}
	for _, d := range c.suspicions(r) {
		key := d.access.Name() + string(d.code) + d.hazard.When.Key()
		if pursued[key] || !d.hazard.Regular && d.code == diag.Race {
			continue
		}
		pursued[key] = true
		aims := []aim{{shape: uneven, goal: []depend.System{d.hazard.Running()}}}
		// It may need a size with another remainder.
		for _, want := range remainders {
			aims = append(aims, aim{shape: want, goal: []depend.System{d.hazard.When}})
		}
		if c.isGuarded(d) {
			for set := range min(c.uniformSets(), maxUniformSets) {
				aims = append(aims, aim{shape: uneven, goal: []depend.System{d.hazard.When}, data: firstUniform + set})
			}
		}
		for i, a := range aims {
			if !c.isOpen(r, d) || i > 0 && !d.hazard.Regular {
				break
			}
			a.hazard = d.hazard
			c.try(r, a)
		}
	}
	// Whether a variable is set may turn on a branch in a callee, of which nothing is known.
	for set := range min(c.uniformSets(), maxUniformSets) {
		if c.mayMisuseUnseen(r) {
			c.try(r, aim{shape: uneven, goal: r.reaching, data: firstUniform + set})
		}
	}
}

func (c *checker) mayMisuseUnseen(r *region) bool {
	isShown := slices.ContainsFunc(c.trials, func(t *trial) bool {
		return slices.ContainsFunc(t.findings, func(f *diag.Finding) bool { return r.owns(f) && f.Severity == diag.Error && !isAddressing(f) })
	})
	return !isShown && slices.ContainsFunc(r.misused, func(m misuse) bool {
		return slices.ContainsFunc(r.accesses, func(a *depend.Access) bool { return a.Node == m.access.Node && c.analysis.IsGuardedByData(a) })
	})
}

// confirmOverruns tries other sizes, since an access is blamed only if those do not help.
func (c *checker) confirmOverruns(r *region) {
	for _, t := range c.trials {
		for _, f := range t.findings {
			if r.owns(f) && isAddressing(f) && (c.isCertainFault(r, t, f) || c.followsOneSize(r, f)) {
				goal := c.analysis.Reaching(r.suspects(f)[0].Origin)
				c.try(r, aim{shape: even, goal: goal, data: t.Data})
				c.try(r, aim{shape: odd, goal: goal, data: t.Data})
				if c.sizesTried(r, r.suspects(f)[0]) < minSizes { // the size counts no loop that the analysis knows
					other := odd
					other.free = 9
					c.try(r, aim{shape: other, goal: goal, data: t.Data})
				}
				return
			}
		}
	}
}

// confirmRaces tries long strides, where the analysis cannot tell whether some inputs avoid a race.
func (c *checker) confirmRaces(r *region) {
	for _, o := range r.conflicts {
		isUnsure := !c.followsData(o) && slices.ContainsFunc(o.Hazards, func(h *depend.Hazard) bool { return !h.Regular })
		if isUnsure && c.isShown(r, suspicion{code: diag.Race, access: o.Write, other: o.Other}) {
			for turn := range min(len(r.reaching), maxWays) {
				c.try(r, aim{shape: spacious, goal: r.reaching, turn: turn})
			}
			return
		}
	}
}
