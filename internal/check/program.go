package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"swsim/cpe"
	"swsim/internal/check/compare"
	"swsim/internal/check/harness"
	"swsim/internal/diag"
	"swsim/internal/diag/report"
	"swsim/internal/driver/build"
	"swsim/internal/host/parallel"
	"swsim/internal/host/vfs"
	"swsim/internal/host/wait"
	"swsim/internal/ir"
	"swsim/internal/ir/link"
	"swsim/sim"
)

// maxComparisons is how often each region of a main program also runs serially.
const maxComparisons = 4

// maxFiles is the bytes that the files of a main program may hold. None reaches the disk.
const maxFiles = 256 << 20

// A program is the outcome of running a main program.
type program struct {
	main       *ir.Func
	recorded   string // names the call that it is, under --replay
	findings   diag.List
	constructs []*compare.Construct
	tallies    []compare.Tally
	bug        error
}

// runMains runs the main programs.
func (t *tree) runMains(ctx context.Context, jobs []*job, opts *Options) (programs []*program) {
	for _, f := range t.files {
		for _, fn := range f.unit.Funcs {
			if fn.Name == link.Main {
				programs = append(programs, &program{main: fn})
			}
		}
	}
	parallel.Each(len(programs), func(i int) { programs[i] = t.runMain(ctx, programs[i].main, jobs, opts, opts.inShard(i)) })
	return programs
}

// addTo adds what the run has found to the verdicts that made-up inputs have given. It
// can make them worse, and can make one better only if that is unchecked. The findings
// outside regions are added if isOwn.
func (p *program) addTo(t *tree, result *Result, isOwn bool) {
	if p.bug != nil {
		result.Bugs = append(result.Bugs, fmt.Errorf("running the program at %s: %w", p.main.Pos.FileLine(), p.bug))
	}
	for _, f := range p.findings.Findings {
		if !f.Region.IsValid() && isOwn {
			result.Findings.Add(*f)
		}
	}
	for i, c := range p.constructs {
		pos := c.Directive.Pos
		verdict := result.verdictAt(t, pos)
		if verdict == nil {
			continue // it is another shard's
		}
		for _, f := range p.findings.Findings {
			if f.Region.Filename() != pos.Filename() || !c.Holds(f.Region.Line) {
				continue
			}
			result.Findings.Add(*f)
			if f.Severity != diag.Note {
				verdict.Join(harness.Verdict{Region: report.Region{Pos: pos, Routine: verdict.Routine, Verdict: report.HasFindings}})
			}
		}
		if tally := p.tallies[i]; tally.Left > 0 {
			verdict.AddRun(cmp.Or(p.recorded, "the main program at "+p.main.Pos.FileLine()), tally.MostTrips > 1)
		}
	}
}

// runMain runs a main program if it is whole, and has a region of jobs or is this
// shard's own and uses the CPEs.
func (t *tree) runMain(ctx context.Context, main *ir.Func, jobs []*job, opts *Options, isOwn bool) *program {
	if ctx.Err() != nil {
		return &program{main: main}
	}
	extract := t.index.Extract(main, nil)
	usesCPEs := slices.ContainsFunc(extract.Units, func(u *ir.Unit) bool { return u.Side == ir.CPE })
	hasJob := slices.ContainsFunc(jobs, func(j *job) bool { return extract.Copies[j.fn] != nil && len(harness.Regions(j.fn)) > 0 })
	if !(isOwn && usesCPEs) && !hasJob || !t.isWhole(extract) {
		return &program{main: main}
	}
	regions := 0
	for f := range extract.Copies {
		regions += len(harness.Regions(f))
	}
	p := &program{main: main}
	switch err := opts.attempt(ctx, regions, func(ctx context.Context) { p.run(ctx, extract, opts) }); {
	case err == errLate:
		return &program{main: main}
	case err != nil:
		return &program{main: main, bug: err}
	}
	return p
}

func (p *program) run(ctx context.Context, extract *harness.Extract, opts *Options) {
	var diags diag.List
	prog := build.Link(extract.Units, &opts.Options, &diags)
	if diags.HasErrors() {
		return
	}
	plan := compare.Mark(prog, false)
	plan.Attach(build.Lower(prog, &opts.Options, &diags))
	if diags.HasErrors() {
		return
	}
	plan.Insert()
	outcome := p.runCompared(ctx, link.Prune(prog, link.Main), plan, sim.Config{Files: vfs.NewMemoryFolder(maxFiles)}, opts)
	if outcome == nil {
		return
	}
	diags.Merge(&outcome.Findings)
	for _, f := range diags.Findings {
		// The program has had no arguments and no input, which may be why it failed on the MPE.
		if !f.Code.Unusable() && (f.Region.IsValid() || f.CPEs != 0 || f.Code != diag.Runtime && outcome.Fault == nil) {
			p.findings.Add(*f)
		}
	}
}

// runCompared runs a lowered program, and its first regions serially too. It returns nil if swsim fails.
func (p *program) runCompared(ctx context.Context, prog *ir.Program, plan *compare.Plan, config sim.Config, opts *Options) *sim.Result {
	run := plan.NewRun()
	run.Choose = func(_ *cpe.Core, number int, _ []int64) compare.Mode {
		if run.Tallies[number].Entered < maxComparisons {
			return compare.Both
		}
		return compare.Lowered
	}
	ctx, cancel := opts.within(ctx, len(plan.Constructs))
	defer cancel()
	guard := &wait.Guard{Context: ctx}
	config.Chip = opts.Chip()
	config.Libraries = []cpe.Library{guard.Library(), run.Library()}
	config.Files = guard.Files(config.Files)
	outcome, err := sim.Run(ctx, prog, config)
	if err != nil {
		p.bug = err
		return nil
	}
	p.constructs, p.tallies = plan.Constructs, run.Tallies
	return outcome
}

// isWhole reports whether everything in an extract has compiled.
func (t *tree) isWhole(extract *harness.Extract) (whole bool) {
	whole = true
	for _, f := range t.files {
		for _, fn := range f.unit.Funcs {
			if extract.Copies[fn] == nil {
				continue
			}
			whole = whole && f.missingInclude(fn) == nil
			ir.Walk(fn.Body, func(s ir.Stmt) bool {
				_, invalid := s.(*ir.Invalid)
				whole = whole && !invalid
				return whole
			})
		}
	}
	return whole
}
