// Package port gives the loops of a source tree the directives that make them fastest in the model.
//
// The harness finds the loops that can be spread. One serial run of the program measures
// their times and sizes (survey.go), or else the sizes are made up. Package advice then chooses
// directives without running anything. Each choice is checked on made-up inputs, and all of them
// together in one more run, which ports only the few entries of each loop that tell most, and
// ends after the last of those (trial.go). What fails gives way to the next best.
package port

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"swsim/internal/check"
	"swsim/internal/check/advice"
	"swsim/internal/check/harness"
	"swsim/internal/diag"
	"swsim/internal/diag/report"
	"swsim/internal/driver/launch"
	"swsim/internal/host/parallel"
	"swsim/internal/ir"
	"swsim/sim"
)

// DefaultTimeout is the time limit for each run of the program.
const DefaultTimeout = 5 * time.Minute

// maxRounds bounds the runs that try the plans.
const maxRounds = 4

var errInterrupted = errors.New("the port was interrupted, and has changed nothing")

// Options say what to port, and how the program runs.
type Options struct {
	check.Options
	Args       []string
	Stdin      io.Reader
	Ranks      int
	RunTimeout time.Duration
	// Whole measures all of the program, even once it only repeats itself.
	Whole    bool
	Compiler *sim.Compiler
	// Progress, if set, is told of each step.
	Progress func(step string)
}

// A porter is the state of one port.
type porter struct {
	ctx      context.Context
	opts     *Options
	tree     *check.Tree
	routines []*routine
	loops    []*loop
	program  *program // nil if the sizes are made up
	total    float64  // the cycles of all the code, with each of loops serial
	result   *Result
}

// A routine is a function with loops.
type routine struct {
	*harness.Routine
	fn    *ir.Func
	loops []*loop
}

// A loop is a Candidate, with what is known of its time.
type loop struct {
	*harness.Candidate
	routine *routine
	callees []*ir.Func
	timing
	assumed []string // the sizes that are made up for it

	// before and after are the estimated cycles of all its entries, as it is and with the plans that tried names.
	before, after float64
	tried         string
	// refusal says why it is left alone, where that is not for an obstacle or a lack of gain.
	refusal string
	// fault is a finding of the region that it already is, or nil.
	fault *diag.Finding
	// unwritable says why a plan could not be written.
	unwritable string
	// outer is the ported loop that calls its routine, or nil.
	outer *loop
}

// Run ports the files and folders at paths. It changes none of them: the result holds the edits.
func Run(ctx context.Context, paths []string, opts *Options) (*Result, error) {
	p := &porter{ctx: ctx, opts: opts, result: &Result{}}
	p.report("compiling")
	var err error
	p.tree, err = check.Open(ctx, paths, &opts.Options)
	if err != nil {
		return nil, err
	}
	p.result.Chip = opts.Chip()
	for _, f := range p.tree.Broken() {
		p.remark("%s: %s", f.Pos.FileLine(), f.Message)
		p.result.IsPartial = true
	}
	for _, step := range []func() error{p.findLoops, p.measure, p.choose, p.conclude} {
		err := step()
		if ctx.Err() != nil {
			return nil, errInterrupted
		}
		if err != nil {
			return nil, err
		}
	}
	return p.result, nil
}

func (p *porter) report(step string) {
	if p.opts.Progress != nil {
		p.opts.Progress(step)
	}
}

func (p *porter) remark(format string, args ...any) {
	p.result.Remarks = append(p.result.Remarks, fmt.Sprintf(format, args...))
}

// eachRoutine works on the routines on all cores, and returns the failures of swsim itself.
func (p *porter) eachRoutine(work func(*routine) error) error {
	failures := make([]error, len(p.routines))
	parallel.Each(len(p.routines), func(i int) {
		r := p.routines[i]
		if p.ctx.Err() != nil {
			return
		}
		var err error
		bug := parallel.Catch(func() { err = work(r) })
		if err = errors.Join(bug, err); err != nil {
			failures[i] = fmt.Errorf("%w: porting %s at %s: %w", launch.ErrSimulator, r.fn.Display, r.fn.Pos.FileLine(), err)
		}
	})
	return errors.Join(failures...)
}

func (p *porter) findLoops() error {
	p.report("analysing the loops")
	index := p.tree.Index()
	onCPEs := map[*ir.Func]bool{}
	var names []string
	for _, fn := range p.tree.Routines() {
		for _, region := range harness.Regions(fn) {
			for _, callee := range index.Callees(fn, region.Body) {
				onCPEs[callee] = true
			}
		}
	}
	for _, fn := range p.tree.Routines() {
		if onCPEs[fn] || fn.Routine.IsValid() || !ir.Contains[*ir.For](fn.Body) {
			continue
		}
		names = append(names, fn.Display)
		if p.opts.Routine == "" || strings.EqualFold(p.opts.Routine, fn.Display) {
			p.routines = append(p.routines, &routine{Routine: index.Routine(fn), fn: fn})
		}
	}
	if p.opts.Routine != "" && len(p.routines) == 0 {
		err := fmt.Errorf("there is no routine %s with a loop that the MPE runs", p.opts.Routine)
		if near := diag.Nearest(p.opts.Routine, names); near != "" {
			err = fmt.Errorf("%w; did you mean %s?", err, near)
		}
		return err
	}
	if !p.opts.HasSettings() {
		p.openProgram()
	}
	err := p.eachRoutine(func(r *routine) error {
		for _, c := range r.Survey(p.tree.Inputs(), true) {
			l := &loop{Candidate: c, routine: r}
			if c.Nest != nil {
				l.callees = index.Callees(r.fn, c.Nest.Root.Body)
			}
			r.loops = append(r.loops, l)
		}
		return nil
	})
	for _, r := range p.routines {
		p.loops = append(p.loops, r.loops...)
	}
	return err
}

// measure gives each loop its Samples and its time.
func (p *porter) measure() error {
	if p.program != nil {
		p.report("measuring the program")
		if err := p.survey(); err != nil {
			return err
		}
	}
	if p.program != nil {
		return p.timeExisting()
	}
	if p.opts.Replay.Recording != nil {
		return errors.New(p.result.Remarks[len(p.result.Remarks)-1])
	}
	p.result.Basis = "for one run of each loop"
	var names []map[string]ir.Kind
	for _, r := range p.routines {
		names = append(names, r.Names())
	}
	for _, l := range p.loops {
		if l.Nest != nil {
			l.assume(p.tree.Inputs().Settings)
			p.total += l.serial
		}
	}
	return p.tree.Validate(names...)
}

func (l *loop) assume(settings map[string]string) {
	sample, assumed := l.Nest.Assume(settings)
	l.Samples, l.assumed = []advice.Sample{sample}, assumed
	l.serial = l.Nest.SerialCycles(l.Samples)
	l.before = l.serial
	if l.Nest.Existing == nil {
		return
	}
	if cycles, ok := l.Nest.ExistingCycles(sample); ok {
		l.before = cycles
	} else {
		l.refusal = "its directive has an error"
	}
}

// choose searches for plans, and tries them until those that are left have passed.
func (p *porter) choose() error {
	p.report("choosing directives")
	err := p.eachRoutine(func(r *routine) error {
		for _, l := range r.loops {
			if l.Nest != nil && l.Samples != nil && l.refusal == "" {
				l.Nest.Search(l.Samples)
			}
		}
		return nil
	})
	for round := 1; round <= maxRounds && err == nil; round++ {
		p.report("checking the directives")
		if err = p.checkPlans(); err != nil {
			break
		}
		untried := slices.DeleteFunc(p.active(), (*loop).isTried)
		if len(untried) == 0 {
			break
		}
		p.report("running the directives of " + report.Count(len(untried), "loop"))
		err = p.try(untried)
	}
	return err
}

// checkPlans has each plan that is to be used checked on made-up inputs.
func (p *porter) checkPlans() error {
	inputs := p.tree.Inputs()
	inputs.RunsAll = p.program == nil
	isUnchecked := func(l *loop) bool {
		return slices.ContainsFunc(l.Nest.Plans, func(plan *advice.Plan) bool { return l.Checked(plan) == nil })
	}
	for p.ctx.Err() == nil {
		active := p.active()
		if !slices.ContainsFunc(active, isUnchecked) {
			break
		}
		err := p.eachRoutine(func(r *routine) error {
			var candidates []*harness.Candidate
			for _, l := range r.loops {
				if slices.Contains(active, l) {
					candidates = append(candidates, l.Candidate)
				}
			}
			return r.Try(p.ctx, inputs, p.opts.Timeout, candidates)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// active returns the loops whose plans are to be used. A region cannot start inside another, so
// a loop that calls routines with loops is ported only if that saves more than porting those.
func (p *porter) active() (list []*loop) {
	for _, l := range p.loops {
		l.outer = nil
		if l.Nest != nil && p.dropUnusable(l) {
			list = append(list, l)
		}
	}
	// A caller has more callees than any of its callees, and so is decided first.
	slices.SortStableFunc(list, func(a, b *loop) int { return len(b.callees) - len(a.callees) })
	var kept []*loop
	for _, l := range list {
		if l.outer != nil {
			continue
		}
		inner := slices.DeleteFunc(slices.Clone(list), func(other *loop) bool { return !slices.Contains(l.callees, other.routine.fn) })
		var innerSaving float64
		for _, other := range inner {
			innerSaving += other.saving()
		}
		if len(inner) > 0 && (l.saving() < innerSaving || slices.Contains(inner, l)) {
			continue
		}
		for _, other := range inner {
			other.outer = l
		}
		kept = append(kept, l)
	}
	return kept
}

// dropUnusable gives up the plans that cannot be written, or that gain too little. It reports whether any is left.
func (p *porter) dropUnusable(l *loop) bool {
	for {
		i := slices.IndexFunc(l.Nest.Plans, func(plan *advice.Plan) bool { return p.whyUnwritable(plan) != "" })
		if i < 0 {
			break
		}
		l.unwritable = p.whyUnwritable(l.Nest.Plans[i])
		l.Nest.Exclude(l.Nest.Plans[i])
		l.Nest.Search(l.Samples)
	}
	return len(l.Nest.Plans) > 0 && l.refusal == "" && l.estimate()*advice.LeastGain < l.before
}

func (p *porter) whyUnwritable(plan *advice.Plan) string {
	if _, isOwn := p.tree.FormOf(plan.Loop.Pos); !isOwn {
		return "it stands in a file that another includes, or whose lines #line has renumbered"
	}
	if !advice.StartsLine(plan.Loop.Pos) {
		return "a directive can only precede a loop that starts its line, with no label and in no macro"
	}
	return ""
}

// planText tells the present plans from any others.
func (l *loop) planText() string { return fmt.Sprint(l.Nest.Plans) }

func (l *loop) isTried() bool { return l.tried == l.planText() }

// estimate returns the cycles of the loop with its plans.
func (l *loop) estimate() float64 {
	if l.isTried() {
		return l.after
	}
	return l.serial - l.Nest.Saving()
}

func (l *loop) saving() float64 { return l.before - l.estimate() }
