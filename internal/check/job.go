package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/harness"
	"swsim/internal/ir"
	"swsim/internal/report"
	"swsim/internal/source"
)

// candidateTimeouts is how many time limits a loop with no directive gets, since
// several sets of clauses are tried on it.
const candidateTimeouts = 4

// A job is one routine.
type job struct {
	file *file
	fn   *ir.Func
	// settled are the regions that a main program has given a verdict.
	settled  map[source.Pos]bool
	*outcome // nil if the check was interrupted first
}

// An outcome is the result of a job.
type outcome struct {
	regions, loops *harness.Result
	names          map[string]ir.Kind // that --set may use
	bug            error
	isLate         bool // it did not answer in time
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
			if !opts.hasWork(fn) || fn.Library || f.unit.Side == ir.CPE || fn.Linkage == ir.Weak {
				continue
			}
			if names = append(names, fn.Display); opts.Routine != "" && !strings.EqualFold(opts.Routine, fn.Display) {
				continue
			}
			if number++; opts.inShard(number - 1) {
				jobs = append(jobs, &job{file: f, fn: fn, settled: map[source.Pos]bool{}})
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
	shares := len(harness.Regions(j.fn))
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
	how := harness.Options{Build: &opts.Options, Settings: opts.settings, Data: opts.Data, Wanted: func(d *ir.Directive) bool { return !j.settled[d.Pos] }}
	if slices.ContainsFunc(harness.Regions(fn), how.Wanted) {
		subject := index.Prepare(fn, how)
		out.names = subject.Names()
		out.regions, out.bug = subject.Check(ctx, opts.Timeout)
	}
	if opts.Candidates && out.bug == nil {
		out.loops, out.bug = index.Candidates(ctx, fn, how, opts.Timeout)
	}
}

func (j *job) addTo(result *Result) {
	include := j.file.missingInclude(j.fn)
	reason := "swsim has a bug, and failed on this routine"
	if j.bug != nil {
		result.Bugs = append(result.Bugs, fmt.Errorf("checking %s at %s: %w", j.fn.Display, j.fn.Pos.FileLine(), j.bug))
	} else if j.isLate {
		reason = "its analysis " + errLate.Error()
		if len(harness.Regions(j.fn)) == 0 {
			result.Loops = append(result.Loops, report.Region{Pos: harness.OuterLoops(j.fn.Body)[0].Pos, Routine: j.fn.Display, Verdict: report.Unchecked, Reason: reason})
		}
	} else if include != nil {
		reason = reasonOf(include)
	}
	if j.regions == nil {
		j.regions = &harness.Result{}
		for _, d := range harness.Regions(j.fn) {
			if !j.settled[d.Pos] {
				j.regions.Regions = append(j.regions.Regions, report.Region{Pos: d.Pos, Routine: j.fn.Display, Verdict: report.Unchecked, Reason: reason})
			}
		}
	}
	for _, region := range j.regions.Regions {
		if region.Verdict == report.Unchecked && include != nil && region.Reason != reason {
			region.Reason += "; " + reasonOf(include)
		}
		for _, e := range j.file.errors {
			if region.Verdict == report.Unchecked && strings.Contains(region.Reason, " at "+e.Pos.FileLine()+" ") && !strings.Contains(region.Reason, e.Message) {
				region.Reason += ": " + e.Message
			}
		}
		result.Regions = append(result.Regions, region)
	}
	result.Findings.Merge(&j.regions.Findings)
	if j.loops != nil {
		result.Findings.Merge(&j.loops.Findings)
		result.Loops = append(result.Loops, j.loops.Regions...)
	}
}
