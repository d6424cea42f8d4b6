package harness

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"swsim/cpe"
	"swsim/internal/analysis/depend"
	"swsim/internal/check/compare"
	"swsim/internal/diag"
	"swsim/internal/rt/catalog"
	"swsim/sim"
)

const (
	// maxTrials bounds the runs of one routine, for each of its regions.
	maxTrials = 64
	// maxEntries is how often one trial runs a region that is in a loop. After
	// maxVisits the trial ends, since made-up data may never converge.
	maxEntries = 4
	maxVisits  = 64
	// maxWays bounds the ways into a region that are tried in turn.
	maxWays = 4
	// maxUniformSets bounds the sets of data that are tried to take a rare branch.
	maxUniformSets = 22
)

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
	ctx        context.Context
	limit      time.Duration
	program    *sim.Program
	trials     []*trial
	covered    map[*region][]bool
	lateTrials int
	err        error // of the first trial that swsim could not run
}

// Inputs returns the inputs of the first trial.
func (s *Subject) Inputs() *Inputs {
	return &Inputs{solution: s.solve(s.largeShape(), nil, 0), subject: s, Data: s.options.Data}
}

// largeShape makes the spread loops long enough for two tiles on a CPE, and a short last one.
func (s *Subject) largeShape() shape {
	want := large
	for _, r := range s.regions {
		for _, tile := range r.tiles() {
			want.spread = max(want.spread, min(tile, maxFill)*(cpe.CPEs+1)+1)
			want.inner[0] = max(want.inner[0], min(tile, maxFill)+1)
		}
	}
	return want
}

// Config returns the machine that runs the Subject's program on some inputs.
func (in *Inputs) Config(run *compare.Run) sim.Config {
	return sim.Config{Chip: in.subject.options.Build.Chip(), Brief: true, Libraries: []cpe.Library{in.Library(), run.Library()}}
}

// NewRun returns the comparison for one run of the Subject's program.
func (s *Subject) NewRun() *compare.Run { return s.plan.NewRun() }

// Check runs the trials, for at most limit for each region, and judges them.
func (s *Subject) Check(ctx context.Context, limit time.Duration) (*Result, error) {
	result := &Result{Names: s.Names()}
	result.Findings.Merge(&s.Findings)
	defer func() {
		for pos, refusal := range s.Refused {
			verdict := Unchecked(pos, s.routine.fn.Display, refusal.Reason)
			verdict.Cause = refusal.Cause
			result.Regions = append(result.Regions, verdict)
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
	unsettled := slices.DeleteFunc(slices.Clone(s.regions), func(r *region) bool { return s.needsNoRun(r, first.values) || s.isUnaffected(r, first.values) })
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
			s.Refused[r.Directive.Pos] = Refusal{Reason: "it could not be compiled"}
			if len(refusals.Findings) > 0 {
				s.Refused[r.Directive.Pos] = Refusal{Reason: refusals.Findings[0].Message}
			}
		}
		return result, err
	}
	defer program.Close()
	c.program = program
	c.explore(first)
	if c.err != nil {
		return nil, c.err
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

func (c *checker) hasEntered(r *region) bool {
	return slices.ContainsFunc(c.trials, func(t *trial) bool { return t.tallies[r.number].Entered > 0 })
}

// hasPassed reports whether a trial has run r to its end, on inputs that suit it.
func (c *checker) hasPassed(r *region) bool {
	return slices.ContainsFunc(c.trials, func(t *trial) bool { return t.tallies[r.number].Left > 0 && c.misfit(r, t) == nil })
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
		run.Choose = func(core *cpe.Core, number int, indices []int64) compare.Mode {
			for i, loop := range c.plan.Constructs[number].Around {
				if from, waits := in.from[loop]; waits && indices[i] < from {
					return compare.Skip
				}
			}
			switch visits[number]++; {
			case visits[number] > maxVisits:
				core.Exit(0)
			case visits[number] > maxEntries || skipped[number]:
				return compare.Skip
			}
			return mode
		}
		result, err := c.runInTime(in.Config(run))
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
			c.lateTrials++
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
		if !run.SerialFindings || result.Interrupted {
			break
		}
	}
	c.trials = append(c.trials, t)
	return nil
}

// strayShare is how much sooner a trial ends once an access has gone astray. A search
// that has run off its array on made-up data may never end.
const strayShare = 4

func (c *checker) runInTime(config sim.Config) (*sim.Result, error) {
	ctx, cancel := context.WithTimeout(c.ctx, c.limit)
	defer cancel()
	hurry := sync.OnceFunc(func() { time.AfterFunc(c.limit/strayShare, cancel) })
	// Made-up arrays need not conform: the verdict says what their sizes must be.
	config.Libraries = append(config.Libraries, cpe.Library{Functions: map[string]cpe.Function{catalog.ShapeCheck: func(*cpe.Core) {}}})
	config.Libraries = append(config.Libraries, cpe.Library{Finding: func(_ *cpe.Core, f *diag.Finding, _ *cpe.Access) bool {
		if isAddressing(f) {
			hurry()
		}
		return true
	}})
	return c.program.Run(ctx, config)
}

// Witness returns the flags that lead to these inputs.
func (in *Inputs) Witness() []string {
	flags := []string{"--routine", in.subject.routine.fn.Display}
	if in.subject.options.Through != nil {
		flags = append(flags, "--caller", in.subject.fn.Display)
	}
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

// isHostLimit reports whether f is a limit that no place in the program is the cause of, such as a lack of address space.
func isHostLimit(f *diag.Finding) bool { return f.Code == diag.Limit && !f.Pos.IsValid() }
