package check

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"swsim/internal/check/harness"
	"swsim/internal/diag"
	"swsim/internal/diag/report"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

// candidateTimeouts is how many time limits a loop with no directive gets, since
// several sets of clauses are tried on it.
const candidateTimeouts = 4

// callTimeouts is how many a region gets, since it may be checked as its callers make it too.
const callTimeouts = 2

// A job is one routine.
type job struct {
	file     *file
	fn       *ir.Func
	*outcome // nil if the check was interrupted first
}

// An outcome is the result of a job.
type outcome struct {
	regions, loops *harness.Result
	bug            error
	refusal        error // of the flags
	isLate         bool  // it did not answer in time
}

func (o *Options) hasWork(fn *ir.Func) bool {
	return len(harness.Regions(fn)) > 0 || o.Candidates && len(harness.OuterLoops(fn.Body)) > 0
}

// jobs returns the routines to check.
func (t *tree) jobs(opts *Options) (jobs []*job, err error) {
	var names []string
	number := 0
	for _, f := range t.files {
		for _, fn := range f.unit.Funcs {
			if !opts.hasWork(fn) || !f.canCheck(fn) {
				continue
			}
			if names = append(names, fn.Display); opts.Routine != "" && !strings.EqualFold(opts.Routine, fn.Display) {
				continue
			}
			if number++; opts.inShard(number - 1) {
				jobs = append(jobs, &job{file: f, fn: fn})
				if f.shelf != nil {
					f.shelf.users++
				}
			}
		}
	}
	if opts.Routine != "" && number == 0 {
		err = fmt.Errorf("there is no routine %s with a region", opts.Routine)
		if near := diag.Nearest(opts.Routine, names); near != "" {
			err = fmt.Errorf("%w; did you mean %s?", err, near)
		}
	}
	return jobs, err
}

func (j *job) run(ctx context.Context, t *tree, opts *Options) {
	if ctx.Err() != nil {
		return
	}
	shares := callTimeouts * len(harness.Regions(j.fn))
	if opts.Candidates {
		shares += candidateTimeouts * len(harness.OuterLoops(j.fn.Body))
	}
	out := new(outcome)
	switch err := opts.attempt(ctx, shares, func(ctx context.Context) { j.check(ctx, t, opts, out) }); {
	case ctx.Err() != nil:
	case err == errLate:
		j.outcome = &outcome{isLate: true}
	case err != nil:
		j.outcome = &outcome{bug: err}
	default:
		j.outcome = out
	}
}

func (j *job) check(ctx context.Context, t *tree, opts *Options, out *outcome) {
	if j.file.missingInclude(j.fn) != nil && j.file.guessesTypes(j.fn) {
		return
	}
	fn, index := t.open(j, opts)
	defer j.file.release()
	routine := index.Routine(fn)
	how, err := opts.choose(routine, &opts.Options)
	if err != nil {
		out.refusal = err
		return
	}
	if len(harness.Regions(fn)) > 0 {
		out.regions, out.bug = routine.Check(ctx, how, opts.Timeout)
	}
	if opts.Candidates && out.bug == nil {
		out.loops, out.bug = routine.Candidates(ctx, how, opts.Timeout)
	}
}

// unfinished returns the verdicts on a routine whose check has come to nothing.
func (j *job) unfinished(positions []source.Pos) *harness.Result {
	reason := "swsim has a bug, and failed on this routine"
	if j.isLate {
		reason = "its analysis " + errLate.Error()
	} else if j.bug == nil {
		reason = "the types of its names are not known"
	}
	result := &harness.Result{}
	for _, pos := range positions {
		result.Regions = append(result.Regions, harness.Unchecked(pos, j.fn.Display, reason))
	}
	return result
}

func (j *job) addTo(t *tree, opts *Options, result *Result) {
	if j.bug != nil {
		result.Bugs = append(result.Bugs, fmt.Errorf("checking %s at %s: %w", j.fn.Display, j.fn.Pos.FileLine(), j.bug))
	}
	var regions, loops []source.Pos
	for _, d := range harness.Regions(j.fn) {
		regions = append(regions, d.Pos)
	}
	for _, loop := range harness.OuterLoops(j.fn.Body) {
		if opts.Candidates && len(harness.Regions(&ir.Func{Body: loop.Body})) == 0 {
			loops = append(loops, loop.Pos)
		}
	}
	if j.regions == nil {
		j.regions = j.unfinished(regions)
	}
	if j.loops == nil {
		j.loops = j.unfinished(loops)
	}
	for _, verdict := range j.regions.Regions {
		result.verdicts = append(result.verdicts, j.explain(t, verdict))
	}
	for _, verdict := range j.loops.Regions {
		result.Loops = append(result.Loops, j.explain(t, verdict).Region)
	}
	result.Findings.Merge(&j.regions.Findings)
	result.Findings.Merge(&j.loops.Findings)
}

// explain adds to the reason of an unchecked region the errors that are behind it.
func (j *job) explain(t *tree, v harness.Verdict) harness.Verdict {
	if v.Verdict != report.Unchecked {
		return v
	}
	if v.Cause.IsValid() {
		fault := t.errors[t.sources.placeOf(v.Cause)]
		for _, d := range t.writtenAt(v.Cause) {
			fault = cmp.Or(fault, t.errorIn(d))
		}
		if fault != nil && fault.Reason != diag.MissingInclude {
			v.Reason += ": " + fault.Message
		}
	}
	if include := j.file.missingInclude(j.fn); include != nil {
		v.Reason += "; " + reasonOf(include)
	}
	return v
}
