// Package check gives a verdict on every OpenACC region in a source tree.
//
// The files are compiled, in groups that share modules, but never linked as a
// whole: a tree may hold many programs, or none. Each routine with a region goes to
// package harness, and each main program that builds is run too. A region that is in
// the text and gets to neither is unchecked (written.go). Routines are checked on all cores, and the result does not depend on
// their order. Of a large tree, only the IR that is in use is held (shelve.go).
package check

import (
	"cmp"
	"context"
	"errors"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"swsim/internal/check/harness"
	"swsim/internal/diag"
	"swsim/internal/diag/report"
	"swsim/internal/diag/source"
	"swsim/internal/driver/build"
	"swsim/internal/host/parallel"
	"swsim/internal/ir"
)

// DefaultTimeout is the time limit for each region.
const DefaultTimeout = 10 * time.Second

var errInterrupted = errors.New("the check was interrupted")

// Options say what to check, and how.
type Options struct {
	build.Options
	Choice
	Candidates bool
	Timeout    time.Duration // for each region; 0 for DefaultTimeout
	// Shard, from 1 to Shards, is the share of the routines to check. Shards is 0 for all.
	Shard, Shards int
	// Progress, if set, is told how many routines are done. Calls do not overlap.
	Progress func(done, total int)

	shelvesAll bool // treats any tree as a large one, for tests
	keepsAll   bool // treats any tree as a small one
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
	// Interrupted says that some routines may have been left out.
	Interrupted bool

	verdicts []harness.Verdict // from which Regions are made
	places   map[place]int     // in verdicts
	tree     *tree
	// nothingCompiled says that each file has errors, and that nothing in them was checked.
	nothingCompiled bool
}

// Run checks the files and folders at paths. If ctx ends first, the result holds the
// routines that were done, and a finding that counts the others.
func Run(ctx context.Context, paths []string, opts *Options) (*Result, error) {
	return runOn(ctx, paths, opts, newSources())
}

func runOn(ctx context.Context, paths []string, opts *Options, from *sources) (*Result, error) {
	opts.Timeout = cmp.Or(opts.Timeout, DefaultTimeout)
	if err := opts.OpenRecording(); err != nil {
		return nil, err
	}
	t, err := load(ctx, paths, opts, from)
	if err != nil {
		return nil, err
	}
	jobs, err := t.jobs(opts)
	if err != nil {
		return nil, err
	}
	paceCollector()
	result := &Result{Findings: diag.List{Unlimited: true}, tree: t}
	t.addBroken(opts, result)
	var programs []*program
	if opts.Routine == "" {
		t.addLost(opts, result)
		t.addKernels(opts, result)
		programs = t.runMains(ctx, jobs, opts)
	}
	programs = append(programs, t.runRecorded(ctx, opts)...)
	var mutex sync.Mutex
	done := 0
	parallel.Each(len(jobs), func(i int) {
		jobs[i].run(ctx, t, opts)
		mutex.Lock()
		defer mutex.Unlock()
		if done++; opts.Progress != nil {
			opts.Progress(done, len(jobs))
		}
	})
	var names []map[string]ir.Kind
	left := len(jobs)
	for _, j := range jobs {
		if j.outcome != nil && j.refusal != nil {
			return nil, j.refusal
		}
		if j.outcome != nil {
			j.addTo(t, opts, result)
			names = append(names, j.regions.Names, j.loops.Names)
			left--
		}
	}
	result.joinVerdicts(t)
	for i, p := range programs {
		p.addTo(t, result, opts.inShard(i))
	}
	for _, verdict := range result.verdicts {
		result.Regions = append(result.Regions, verdict.Region)
	}
	result.Loops = inOrder(result.Loops)
	result.nothingCompiled = opts.Shards <= 1 && t.hasNothing(result)
	if result.Interrupted = ctx.Err() != nil; result.Interrupted {
		result.Findings.Errorf(diag.Limit, source.Pos{}, "%v, with %d of %s left", errInterrupted, left, report.Count(len(jobs), "routine"))
	}
	if opts.Shards > 1 || result.Interrupted || slices.ContainsFunc(jobs, func(j *job) bool { return j.isLate }) {
		return result, nil // a name may belong to a routine that was left out
	}
	return result, opts.validate(names...)
}

// paceCollector collects garbage seldom, until the heap is as large as the loaded
// tree and the routines in hand warrant. Most of what a check allocates is soon garbage.
func paceCollector() {
	const percent, heapPerCore = 200, 300 << 20
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	debug.SetGCPercent(percent)
	debug.SetMemoryLimit(2*int64(stats.HeapAlloc) + heapPerCore*int64(runtime.GOMAXPROCS(0)))
}

// joinVerdicts sorts the verdicts by position. A region in a file that is included twice, or
// in code that several ENTRY statements lead to, has had several, which must all hold.
func (result *Result) joinVerdicts(t *tree) {
	slices.SortStableFunc(result.verdicts, func(a, b harness.Verdict) int { return source.Compare(a.Pos, b.Pos) })
	var joined []harness.Verdict
	result.places = map[place]int{}
	for _, verdict := range result.verdicts {
		at := t.sources.placeOf(verdict.Pos)
		if i, known := result.places[at]; known {
			joined[i].Join(verdict)
		} else {
			result.places[at] = len(joined)
			joined = append(joined, verdict)
		}
	}
	result.verdicts = joined
}

// verdictAt returns the verdict on the region at pos, or nil.
func (result *Result) verdictAt(t *tree, pos source.Pos) *harness.Verdict {
	i, known := result.places[t.sources.placeOf(pos)]
	if !known {
		return nil
	}
	return &result.verdicts[i]
}

// inOrder sorts the verdicts on loops by position, and keeps the worst of each.
func inOrder(list []report.Region) []report.Region {
	rank := func(r report.Region) int {
		return slices.Index([]report.Verdict{report.HasFindings, report.Unchecked, report.Clean, report.Proved}, r.Verdict)
	}
	slices.SortStableFunc(list, func(a, b report.Region) int { return cmp.Or(source.Compare(a.Pos, b.Pos), rank(a)-rank(b)) })
	return slices.CompactFunc(list, func(a, b report.Region) bool { return source.Compare(a.Pos, b.Pos) == 0 })
}

func (t *tree) hasNothing(result *Result) bool {
	isChecked := func(r report.Region) bool { return r.Verdict != report.Unchecked }
	return len(t.kernels) == 0 && !slices.ContainsFunc(t.files, func(f *file) bool { return len(f.errors) == 0 }) &&
		!slices.ContainsFunc(result.Regions, isChecked) && !slices.ContainsFunc(result.Loops, isChecked)
}

func (o *Options) inShard(number int) bool { return o.Shards == 0 || number%o.Shards == o.Shard-1 }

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
	case ofFindings == report.StatusOK && result.nothingCompiled:
		return report.StatusUnusable
	case ofFindings == report.StatusOK && slices.ContainsFunc(result.Regions, func(r report.Region) bool { return r.Verdict == report.Unchecked }):
		return report.StatusUnusable
	}
	return ofFindings
}
