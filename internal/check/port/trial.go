package port

import (
	"fmt"
	"slices"

	"swsim/cpe"
	"swsim/internal/check/advice"
	"swsim/internal/check/compare"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

// unprovedEntries is how many more entries of a loop are compared if the analysis has not proved it independent.
const unprovedEntries = 32

// A trial is one run, in which some loops have their directives at some of their entries, and are serial otherwise.
type trial struct {
	*porter
	subjects []*subject
	left     int // of the wanted entries
	hooks    int64
	stop     func()
	isLate   bool
	findings []*diag.Finding // the errors and warnings that the survey has not had
}

// A subject is a loop in a trial.
type subject struct {
	*loop
	wanted map[entry]bool
	cycles map[entry]int64
	counts map[int]int64 // of entries, by rank
	starts map[int]int64
}

func newSubject(l *loop) *subject {
	s := &subject{loop: l, wanted: map[entry]bool{}, cycles: map[entry]int64{}, counts: map[int]int64{}, starts: map[int]int64{}}
	for _, g := range slices.Concat(l.groups, l.extremes) {
		s.wanted[g.entry] = true
	}
	return s
}

// timeExisting measures the regions that the program has.
func (p *porter) timeExisting() error {
	var subjects []*subject
	for _, l := range p.loops {
		if l.Nest != nil && l.Nest.Existing != nil && l.groups != nil {
			subjects = append(subjects, newSubject(l))
		}
	}
	if len(subjects) == 0 {
		return nil
	}
	p.report("measuring the regions")
	t, err := p.runTrial(subjects, false, func(_ *loop, _ *ir.Func, nest ir.Stmt) []ir.Stmt { return []ir.Stmt{nest} })
	if err != nil {
		return err
	}
	for _, s := range subjects {
		faults := t.faultsIn(s.Nest.Existing.Pos)
		cycles, isTimed := s.estimate(max(p.opts.Ranks, 1))
		switch {
		case len(faults) > 0:
			s.fault = faults[0] // so its time means nothing, and the serial one stands
		case !isTimed:
			s.refusal = t.whyUnfinished()
		default:
			s.before = cycles
		}
	}
	return nil
}

// try runs the plans of some loops, and compares their results with the serial ones. It replaces those that fail.
func (p *porter) try(loops []*loop) error {
	if p.program == nil {
		for _, l := range loops {
			l.after = l.estimate()
			l.tried = l.planText()
		}
		return nil
	}
	var subjects []*subject
	for _, l := range loops {
		s := newSubject(l)
		if slices.ContainsFunc(l.Nest.Plans, func(plan *advice.Plan) bool {
			return !l.Checked(plan).IsProved || len(l.Checked(plan).Provisos(p.evidence())) > 0
		}) {
			for number := range min(l.entries/int64(max(p.opts.Ranks, 1)), unprovedEntries) {
				s.wanted[entry{0, number + 1}] = true
			}
		}
		subjects = append(subjects, s)
	}
	t, err := p.runTrial(subjects, true, func(l *loop, f *ir.Func, nest ir.Stmt) []ir.Stmt { return l.Nest.Ported(f, nest) })
	if err != nil {
		return err
	}
	t.judge()
	return nil
}

func (t *trial) judge() {
	unclaimed := slices.Clone(t.findings)
	var passed []*subject
	for _, s := range t.subjects {
		hasFailed := false
		for _, plan := range s.Nest.Plans {
			if faults := t.faultsIn(plan.Loop.Pos); len(faults) > 0 {
				hasFailed = true
				unclaimed = slices.DeleteFunc(unclaimed, func(f *diag.Finding) bool { return slices.Contains(faults, f) })
				s.Reject(plan, faults)
			}
		}
		if !hasFailed {
			passed = append(passed, s)
		}
	}
	if len(unclaimed) > 0 && len(passed) < len(t.subjects) {
		return // they may follow from the failures, and the next round will tell
	}
	for _, s := range passed {
		cycles, isTimed := s.estimate(max(t.opts.Ranks, 1))
		switch {
		case len(unclaimed) > 0:
			s.refusal = "with the new directives the program has a new finding: " + describe(unclaimed[0])
		case isTimed:
			s.after, s.tried = cycles, s.planText()
		case len(passed) == len(t.subjects):
			s.refusal = t.whyUnfinished()
		}
	}
}

func (t *trial) whyUnfinished() string {
	if t.isLate {
		return fmt.Sprintf("the run with its directive did not finish in %s; --timeout allows more", t.opts.RunTimeout)
	}
	return "the program took another way when it was run again, so the directive is not tried"
}

// faultsIn returns the findings of the region that starts on a line.
func (t *trial) faultsIn(region source.Pos) []*diag.Finding {
	return slices.DeleteFunc(slices.Clone(t.findings), func(f *diag.Finding) bool {
		return f.Region.WholeLine() != region.WholeLine() && (f.Region.IsValid() || f.Pos.WholeLine() != region.WholeLine())
	})
}

// runTrial runs the program with the code that version gives each subject.
func (p *porter) runTrial(subjects []*subject, isCompared bool, version func(*loop, *ir.Func, ir.Stmt) []ir.Stmt) (*trial, error) {
	t := &trial{porter: p, subjects: subjects}
	var diags diag.List
	built := p.build(func(copies map[*ir.Func]*ir.Func) { t.bracket(copies, version) }, isCompared, &diags)
	if built != nil {
		var comparison *compare.Run
		if isCompared {
			comparison = built.Comparison.NewRun()
			comparison.Choose = t.compareOwn(built.Comparison)
		}
		result, isLate, err := p.run(built, comparison, func(stop func()) cpe.Library {
			t.stop = stop
			return cpe.Library{Functions: map[string]cpe.Function{enterCall: t.enter, leaveCall: t.leave}}
		})
		if err != nil {
			return nil, err
		}
		t.isLate = isLate
		diags.Merge(&result.Findings)
	}
	for _, f := range diags.Findings {
		isKnown := slices.ContainsFunc(p.program.known, func(old *diag.Finding) bool { return old.Code == f.Code && old.Pos == f.Pos })
		if f.Severity != diag.Note && (!isKnown || t.isInSubject(f.Region)) {
			t.findings = append(t.findings, f)
		}
	}
	return t, nil
}

func (t *trial) isInSubject(region source.Pos) bool {
	return slices.ContainsFunc(t.subjects, func(s *subject) bool {
		isOwn := func(plan *advice.Plan) bool { return plan.Loop.Pos == region }
		return slices.ContainsFunc(s.Nest.Plans, isOwn) || s.Nest.Existing != nil && s.Nest.Existing.Pos == region
	})
}

func (t *trial) compareOwn(plan *compare.Plan) func(*cpe.Core, int, []int64) compare.Mode {
	var modes []compare.Mode
	for _, construct := range plan.Constructs {
		mode := compare.Lowered
		if t.isInSubject(construct.Directive.Pos) {
			mode = compare.Both
		}
		modes = append(modes, mode)
	}
	return func(_ *cpe.Core, construct int, _ []int64) compare.Mode { return modes[construct] }
}

// bracket gives each subject two versions, and makes the other loops serial, as they were in the survey.
func (t *trial) bracket(copies map[*ir.Func]*ir.Func, version func(*loop, *ir.Func, ir.Stmt) []ir.Stmt) {
	for _, l := range t.loops {
		f := copies[l.routine.fn]
		number := slices.IndexFunc(t.subjects, func(s *subject) bool { return s.loop == l })
		switch {
		case number >= 0:
			t.left += len(t.subjects[number].wanted)
			l.Nest.Replace(f, func(nest ir.Stmt) []ir.Stmt {
				enter := hook(enterCall, nest, number)
				enter.Results = []*ir.Var{f.NewTemp(ir.I32)}
				choice := &ir.If{At: enter.At, Cond: ir.Get(enter.Results[0]), Else: advice.Serial(nest)}
				choice.Then = append(version(l, f, nest), hook(leaveCall, nest, number))
				return []ir.Stmt{enter, choice}
			})
		case l.Nest != nil && l.Nest.Existing != nil:
			l.Nest.Replace(f, advice.Serial)
		}
	}
}

func (t *trial) enter(c *cpe.Core) {
	s, rank := t.subjects[c.Int(0)], c.Process.Rank
	s.counts[rank]++
	s.starts[rank] = c.Cycles()
	t.hooks++
	if t.hooks > 2*t.program.hooks { // it has taken another way than the survey
		t.stop()
	}
	if s.wanted[entry{rank, s.counts[rank]}] {
		c.ReturnInt(1)
	} else {
		c.ReturnInt(0)
	}
}

func (t *trial) leave(c *cpe.Core) {
	s, rank := t.subjects[c.Int(0)], c.Process.Rank
	s.cycles[entry{rank, s.counts[rank]}] = c.Cycles() - s.starts[rank]
	t.left--
	if t.left == 0 {
		t.stop()
	}
}

// estimate returns the cycles of all entries of the loop on one rank, from those that have been timed.
func (s *subject) estimate(ranks int) (cycles float64, isTimed bool) {
	for _, g := range s.groups {
		timed, ok := s.cycles[g.entry]
		if !ok {
			return 0, false
		}
		launch := float64(min(timed, cpe.LaunchCycles))
		cycles += launch*float64(g.count) + (float64(timed)-launch)*float64(g.total)/float64(max(g.cycles, 1))
	}
	return cycles / float64(ranks), true
}
