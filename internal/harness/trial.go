package harness

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"swsim/internal/compare"
	"swsim/internal/depend"
	"swsim/internal/diag"
	"swsim/internal/machine"
	"swsim/internal/report"
	"swsim/sim"
)

const (
	// maxTrials bounds the runs of one routine, for each of its regions.
	maxTrials = 24
	// maxEntries is how often one trial runs a region that is in a loop. After
	// maxVisits the trial ends, since made-up data may never converge.
	maxEntries = 4
	maxVisits  = 64
	// dataSets is how many sets of real numbers and strings are tried to cover a line.
	dataSets = 12
)

// A Result is the outcome of checking a routine.
type Result struct {
	Findings diag.List
	Regions  []report.Region
}

// A trial is one run.
type trial struct {
	*Inputs
	tallies  []compare.Tally
	covered  [][]bool // by construct and segment
	findings []*diag.Finding
	stopped  string // why it ended early, or ""
}

// A checker runs the trials of one Subject.
type checker struct {
	*Subject
	ctx     context.Context
	limit   time.Duration
	program *sim.Program
	trials  []*trial
	covered map[*region][]bool
}

// Inputs returns the inputs of the first trial.
func (s *Subject) Inputs() *Inputs {
	return &Inputs{s.solve(s.largeShape(), nil, 0), s, s.options.Data}
}

// largeShape makes the spread loops long enough for two tiles on a CPE, and a short last one.
func (s *Subject) largeShape() shape {
	want := large
	for _, r := range s.regions {
		for _, tile := range r.tiles() {
			want.spread = max(want.spread, min(tile, maxFill)*(machine.CPEs+1)+1)
			want.inner[0] = max(want.inner[0], min(tile, maxFill)+1)
		}
	}
	return want
}

// Config returns the machine that runs the Subject's program on some inputs.
func (in *Inputs) Config(run *compare.Run) sim.Config {
	return sim.Config{Chip: in.subject.options.Build.Chip(), Brief: true, Libraries: []machine.Library{in.Library(), run.Library()}}
}

// NewRun returns the comparison for one run of the Subject's program.
func (s *Subject) NewRun() *compare.Run { return s.plan.NewRun() }

// Check runs the trials, for at most limit for each region, and judges them.
func (s *Subject) Check(ctx context.Context, limit time.Duration) (*Result, error) {
	result := &Result{}
	result.Findings.Merge(&s.Findings)
	defer func() {
		for pos, reason := range s.Refused {
			result.Regions = append(result.Regions, report.Region{Pos: pos, Routine: s.routine, Verdict: report.Unchecked, Reason: reason})
		}
	}()
	if s.lowered == nil {
		return result, nil
	}
	ctx, cancel := context.WithTimeout(ctx, limit*time.Duration(len(s.regions)))
	defer cancel()
	c := &checker{Subject: s, ctx: ctx, limit: limit, covered: map[*region][]bool{}}
	first := s.Inputs()
	// A later region may read what a copyin has lost, so then all must run.
	losesValues := slices.ContainsFunc(s.regions, (*region).assignsCopyin)
	unsettled := slices.DeleteFunc(slices.Clone(s.regions), func(r *region) bool { return s.needsNoRun(r, first.values) })
	s.regions = slices.DeleteFunc(slices.Clone(s.regions), func(r *region) bool {
		switch {
		case len(unsettled) == 0 || !slices.Contains(unsettled, r) && !losesValues && !r.setsIntegers():
			r.Most = compare.Skip
			result.Regions = append(result.Regions, (&checker{Subject: s}).judgeUnrun(r, first, &result.Findings))
		case r.isIndependent() && !r.hasBranches():
			r.Most = compare.Lowered // a serial copy would tell nothing new
		}
		return r.Most == compare.Skip
	})
	if len(s.regions) == 0 {
		return result, nil
	}
	var refusals diag.List
	driven := s.Program()
	program, err := sim.Compile(driven, first.Config(s.plan.NewRun()), &refusals)
	if program == nil {
		for _, r := range s.regions {
			s.Refused[r.Directive.Pos] = "it could not be compiled"
			if len(refusals.Findings) > 0 {
				s.Refused[r.Directive.Pos] = refusals.Findings[0].Message
			}
		}
		return result, err
	}
	defer program.Close()
	c.program = program
	if err := c.explore(first); err != nil {
		return nil, err
	}
	for _, t := range c.trials {
		if i := slices.IndexFunc(t.findings, isHostLimit); i >= 0 {
			result.Findings.Add(*t.findings[i])
		}
	}
	for _, r := range s.regions {
		result.Regions = append(result.Regions, c.judge(r, &result.Findings))
	}
	return result, nil
}

// isHostLimit reports whether f is a limit that no place in the program is the cause of, such as a lack of address space.
func isHostLimit(f *diag.Finding) bool { return f.Code == diag.Limit && !f.Pos.IsValid() }

// explore tries the standard shapes, and then whatever may reach more of the code.
func (c *checker) explore(first *Inputs) (err error) {
	try := func(want shape, goal []depend.System, turn, data int, only *region) {
		if err == nil && c.ctx.Err() == nil && len(c.trials) < maxTrials*len(c.regions) {
			err = c.run(&Inputs{c.solve(want, goal, turn), c.Subject, data}, only)
		}
	}
	err = c.run(first, nil)
	if !c.isSettled() {
		try(uneven, nil, 0, 1, nil)
	}
	for _, r := range c.regions {
		for turn, want := range []shape{large, uneven, smallest} {
			if !c.hasPassed(r) && (len(c.regions) > 1 || want == smallest) {
				try(want, r.reaching, turn, turn%2, r)
			}
		}
		if !r.fillsCopyouts() {
			try(padded, r.reaching, 0, 0, r)
		}
		for i, segment := range r.Segments {
			if ways := c.analysis.Reaching(segment.First); c.isMissed(r, i) && !slices.ContainsFunc(c.trials, func(t *trial) bool { return len(ways) == 1 && t.values.Satisfy(ways[0]) }) && len(ways) > 0 {
				try(uneven, ways, i, i%2, r)
			}
		}
		for data := 2; data < dataSets; data++ {
			var goal []depend.System
			for i, segment := range r.Segments {
				if c.isMissed(r, i) && (goal == nil || data%2 == 0) {
					goal = c.analysis.Reaching(segment.First)
				}
			}
			if goal != nil || len(r.reaching) > 0 && !c.hasEntered(r) {
				try(uneven, slices.Concat(goal, r.reaching), 0, data, r)
			}
		}
		// A dependence that no trial has shown may need a size with another remainder.
		for _, want := range remainders {
			if c.hasUnseenDependence(r) {
				try(want, r.reaching, 0, 0, r)
			}
		}
		// An access is blamed only if other sizes do not help either.
		for _, t := range c.trials {
			if i := slices.IndexFunc(t.findings, func(f *diag.Finding) bool { return r.owns(f) && isAddressing(f) && c.isCertainFault(r, t, f) }); i >= 0 {
				goal := c.analysis.Reaching(r.suspects(t.findings[i])[0].Stmt)
				try(even, goal, 0, t.Data, r)
				try(odd, goal, 0, t.Data, r)
				break
			}
		}
	}
	return err
}

// isSettled reports whether the first trial has left nothing for others to find.
func (c *checker) isSettled() bool {
	return len(c.trials) > 0 && len(c.trials[0].findings) == 0 && !slices.ContainsFunc(c.regions, func(r *region) bool {
		return !c.hasPassed(r) || !r.isProved() || len(c.missedLines(r)) > 0
	})
}

// hasUnseenDependence reports whether the analysis expects a race in r that no trial has had.
func (c *checker) hasUnseenDependence(r *region) bool {
	expected := false
	for _, t := range c.trials {
		if slices.ContainsFunc(t.findings, func(f *diag.Finding) bool { return f.Code == diag.Race && r.owns(f) }) {
			return false
		}
		for _, o := range r.obstacles {
			expected = expected || slices.ContainsFunc(o.Hazards, func(h *depend.Hazard) bool { return h.Regular && t.unavoidable[h] })
		}
	}
	return expected
}

func (c *checker) hasEntered(r *region) bool {
	return slices.ContainsFunc(c.trials, func(t *trial) bool { return t.tallies[r.number].Entered > 0 })
}

// hasPassed reports whether a trial has run r to its end, on inputs that suit it.
func (c *checker) hasPassed(r *region) bool {
	return slices.ContainsFunc(c.trials, func(t *trial) bool { return t.tallies[r.number].Left > 0 && c.misfit(r, t) == nil })
}

func (c *checker) isMissed(r *region, segment int) bool {
	return c.covered[r] == nil || !c.covered[r][segment]
}

// missedLines returns the lines of r with a statement that no trial has run.
func (c *checker) missedLines(r *region) (lines []int32) {
	for i, segment := range r.Segments {
		if c.isMissed(r, i) && len(c.analysis.Reaching(segment.First)) > 0 && !isCompilerMade(segment) {
			lines = append(lines, segment.Lines...)
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// run runs one trial. If only is set, the other regions that have failed are skipped.
func (c *checker) run(in *Inputs, only *region) error {
	skipped := map[int]bool{}
	for _, r := range c.regions {
		skipped[r.number] = only != nil && r != only && (r.number > only.number || !c.hasPassed(r))
	}
	t := &trial{Inputs: in}
	for _, mode := range []compare.Mode{compare.Both, compare.Lowered} {
		run, visits := c.plan.NewRun(), make([]int, len(c.plan.Constructs))
		run.Choose = func(core *machine.Core, number int) compare.Mode {
			switch visits[number]++; {
			case visits[number] > maxVisits:
				core.Exit(0)
			case visits[number] > maxEntries || skipped[number]:
				return compare.Skip
			}
			return mode
		}
		ctx, cancel := context.WithTimeout(c.ctx, c.limit)
		result, err := c.program.Run(ctx, in.Config(run))
		cancel()
		if err != nil {
			return err
		}
		t.tallies, t.findings, t.stopped = run.Tallies, result.Findings.Findings, ""
		for _, tally := range run.Tallies {
			if mode == compare.Both {
				t.covered = append(t.covered, tally.Covered)
			}
		}
		if result.Interrupted {
			t.stopped = fmt.Sprintf("it did not finish in %s; --timeout allows more time, and --set chooses smaller inputs", c.limit)
		}
		for _, r := range c.regions {
			if c.covered[r] == nil {
				c.covered[r] = make([]bool, len(r.Segments))
			}
			for i, reached := range run.Tallies[r.number].Covered {
				c.covered[r][i] = c.covered[r][i] || reached
			}
		}
		// Findings read better when they come from the CPEs.
		if !run.SerialFindings {
			break
		}
	}
	c.trials = append(c.trials, t)
	return nil
}

// Witness returns the flags that lead to these inputs.
func (in *Inputs) Witness() []string {
	flags := []string{"--routine", in.subject.fn.Display}
	set := func(name string, value any) {
		setting := fmt.Sprint(name, "=", value)
		if !slices.Contains(flags, setting) {
			flags = append(flags, "--set", setting)
		}
	}
	for _, input := range in.subject.analysis.Inputs {
		if input.Kind == depend.Scalar && input.Node.Name != "" && !slices.ContainsFunc(input.Node.Tables, func(t *depend.Table) bool { return t.Target != nil }) {
			set(input.Name, in.values[input.Atom])
		}
	}
	names := in.subject.Names()
	for _, name := range sortedKeys(in.subject.settings) {
		if _, known := names[name]; known && !slices.ContainsFunc(flags, func(flag string) bool { return strings.HasPrefix(strings.ToLower(flag), name+"=") }) {
			set(name, in.subject.settings[name])
		}
	}
	if in.subject.options.Build.SharedScalars {
		flags = append(flags, "--assume", "shared-scalars")
	}
	if chip := in.subject.options.Build.FixedChip(); chip != "" {
		flags = append(flags, "--chip", chip)
	}
	if in.Data != 0 {
		flags = append(flags, "--data", fmt.Sprint(in.Data))
	}
	return flags
}
