// Package check gives a verdict on every OpenACC region in a source tree.
//
// The files are compiled, in groups that share modules, but never linked as a
// whole: a tree may hold many programs, or none. Each main program that builds is
// run. Each routine with a region that no such run has reached goes to package
// harness. Routines are checked on all cores, and the result does not depend on
// their order.
package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"swsim/internal/build"
	"swsim/internal/diag"
	"swsim/internal/harness"
	"swsim/internal/ir"
	"swsim/internal/parallel"
	"swsim/internal/report"
	"swsim/internal/source"
)

// DefaultTimeout is the time limit for each region.
const DefaultTimeout = 10 * time.Second

// Options say what to check, and how.
type Options struct {
	build.Options
	Choice
	Candidates bool
	Timeout    time.Duration // for each region; 0 for DefaultTimeout
	// Shard, from 1 to Shards, is the share of the routines to check. Shards is 0 for all.
	Shard, Shards int
	// Overlay replaces the text of files, by their paths.
	Overlay map[string][]byte
	// Progress, if set, is told how many routines are done. Calls do not overlap.
	Progress func(done, total int)
}

// A Result is the outcome of a check.
type Result struct {
	Findings diag.List
	// Regions are in source order. Loops holds the candidates.
	Regions, Loops []report.Region
	// Broken lists the first error of each file that has one.
	Broken []string
	// Unrepaired says why Repair has left each error and warning.
	Unrepaired []string
	// Bugs are failures of swsim itself.
	Bugs []error
}

// A job is one routine.
type job struct {
	file *file
	fn   *ir.Func
	// settled are the regions that a main program has given a verdict.
	settled map[source.Pos]bool
	names   map[string]ir.Kind // that --set may use

	regions, loops *harness.Result
	bug            error
}

// Run checks the files and folders at paths.
func Run(ctx context.Context, paths []string, opts *Options) (*Result, error) {
	if opts.Timeout == 0 {
		opts.Timeout = DefaultTimeout
	}
	t, err := load(paths, &opts.Options, opts.Overlay)
	if err != nil {
		return nil, err
	}
	jobs, err := t.jobs(opts)
	if err != nil {
		return nil, err
	}
	result := &Result{}
	t.addBroken(opts, result)
	if opts.Routine == "" {
		t.runMains(ctx, jobs, opts, result)
	}
	var mutex sync.Mutex
	done := 0
	parallel.Each(len(jobs), func(i int) {
		jobs[i].run(ctx, t.index, opts)
		mutex.Lock()
		defer mutex.Unlock()
		if done++; opts.Progress != nil {
			opts.Progress(done, len(jobs))
		}
	})
	if ctx.Err() != nil {
		return nil, errors.New("the check was interrupted")
	}
	var names []map[string]ir.Kind
	for _, j := range jobs {
		j.addTo(result)
		names = append(names, j.names)
	}
	result.Regions, result.Loops = inOrder(result.Regions), inOrder(result.Loops)
	if opts.Shards > 1 {
		return result, nil // a name may belong to another shard
	}
	return result, opts.validate(names...)
}

// inOrder sorts verdicts by position. Code that several ENTRY statements lead to has
// one for each, of which the most telling is kept.
func inOrder(list []report.Region) []report.Region {
	rank := func(r report.Region) int {
		return slices.Index([]report.Verdict{report.HasFindings, report.Clean, report.Proved, report.Unchecked}, r.Verdict)
	}
	slices.SortStableFunc(list, func(a, b report.Region) int { return cmp.Or(source.Compare(a.Pos, b.Pos), rank(a)-rank(b)) })
	return slices.CompactFunc(list, func(a, b report.Region) bool { return source.Compare(a.Pos, b.Pos) == 0 })
}

func (o *Options) inShard(number int) bool { return o.Shards == 0 || number%o.Shards == o.Shard-1 }

// jobs returns the routines to check.
func (t *tree) jobs(opts *Options) (jobs []*job, err error) {
	var names []string
	number := 0
	for _, f := range t.files {
		for _, fn := range f.unit.Funcs {
			hasWork := len(harness.Regions(fn)) > 0 || opts.Candidates && len(harness.OuterLoops(fn.Body)) > 0
			if !hasWork || fn.Library || f.unit.Side == ir.CPE || fn.Linkage == ir.Weak {
				continue
			}
			if names = append(names, fn.Display); opts.Routine != "" && !strings.EqualFold(opts.Routine, fn.Display) {
				continue
			}
			if number++; opts.inShard(number - 1) {
				jobs = append(jobs, &job{file: f, fn: fn, settled: map[source.Pos]bool{}})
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

// addBroken accounts for the files that could not be read or compiled.
func (t *tree) addBroken(opts *Options, result *Result) {
	for i, err := range t.unreadable {
		if opts.inShard(i) {
			result.Findings.Errorf(diag.Compile, source.Pos{}, "%v", err)
		}
	}
	for i, f := range t.files {
		if len(f.errors) == 0 || !opts.inShard(i) || opts.Routine != "" {
			continue
		}
		result.Broken = append(result.Broken, reasonOf(f.errors[0]))
		for pos, reason := range f.lostRegions() {
			result.Regions = append(result.Regions, report.Region{Pos: pos, Verdict: report.Unchecked, Reason: reason})
		}
	}
}

func (j *job) run(ctx context.Context, index *harness.Index, opts *Options) {
	defer func() {
		if cause := recover(); cause != nil {
			j.bug = fmt.Errorf("%v\n\n%s", cause, debug.Stack())
		}
	}()
	how := harness.Options{Build: &opts.Options, Settings: opts.settings, Data: opts.Data, Wanted: func(d *ir.Directive) bool { return !j.settled[d.Pos] }}
	if ctx.Err() != nil || j.file.missingInclude(j.fn) != nil && j.file.guessesTypes(j.fn) {
		return
	}
	if slices.ContainsFunc(harness.Regions(j.fn), how.Wanted) {
		subject := index.Prepare(j.fn, how)
		j.names = subject.Names()
		j.regions, j.bug = subject.Check(ctx, opts.Timeout)
	}
	if opts.Candidates && j.bug == nil {
		j.loops, j.bug = index.Candidates(ctx, j.fn, how, opts.Timeout)
	}
}

func (j *job) addTo(result *Result) {
	include := j.file.missingInclude(j.fn)
	reason := "swsim has a bug, and failed on this routine"
	if j.bug != nil {
		result.Bugs = append(result.Bugs, fmt.Errorf("checking %s at %s: %w", j.fn.Display, j.fn.Pos.FileLine(), j.bug))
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
	result.add(j.regions.Findings.Findings...)
	if j.loops != nil {
		result.add(j.loops.Findings.Findings...)
		result.Loops = append(result.Loops, j.loops.Regions...)
	}
}

// add records findings. The limit on their number is meant for one run, not for a tree.
func (result *Result) add(findings ...*diag.Finding) {
	list := &result.Findings
	for _, f := range findings {
		if list.Add(*f); list.Dropped > 0 {
			list.Findings, list.Dropped = append(list.Findings, f), 0
		}
	}
}

// AddRegions gives r the verdicts.
func (result *Result) AddRegions(r *report.Report) {
	for _, region := range result.Regions {
		r.AddRegion(region)
	}
	r.Regions = append(r.Regions, result.Loops...)
	slices.SortStableFunc(r.Regions, func(a, b report.Region) int { return source.Compare(a.Pos, b.Pos) })
}

// Status returns the exit status, given the one that the findings call for.
func (result *Result) Status(ofFindings int) int {
	switch {
	case len(result.Bugs) > 0:
		return report.StatusBug
	case ofFindings == report.StatusOK && slices.ContainsFunc(result.Regions, func(r report.Region) bool { return r.Verdict == report.Unchecked }):
		return report.StatusUnusable
	}
	return ofFindings
}
