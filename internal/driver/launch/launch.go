// Package launch builds a program and runs it with every check on. It is what
// `swsim run`, bsub and the test of testprogs have in common.
package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/pflag"

	"swsim/cpe"
	"swsim/decoder"
	"swsim/internal/acc"
	"swsim/internal/check/compare"
	"swsim/internal/diag"
	"swsim/internal/diag/crash"
	"swsim/internal/diag/profile"
	"swsim/internal/diag/report"
	"swsim/internal/diag/source"
	"swsim/internal/driver/build"
	"swsim/internal/driver/peers"
	"swsim/internal/host/bridge"
	"swsim/internal/host/native"
	"swsim/internal/host/parallel"
	"swsim/internal/host/vfs"
	"swsim/internal/host/wait"
	"swsim/internal/ir"
	"swsim/internal/replay"
	"swsim/sim"
)

// MaxRanks limits the core groups of one job.
const MaxRanks = 256

// ErrSimulator marks a failure of swsim itself, or of the writers that it was given.
var ErrSimulator = errors.New("internal error")

// Options say how to build and run.
type Options struct {
	build.Options
	Ranks, CPEs               int
	Groups                    int
	CacheKB, SharedLDMKB      int64
	SharedLDMMode             int
	CrossSizeMB               int64
	Seed                      uint64
	StackInMain, Subnormals   bool
	HostStackMB, SharedSizeMB int64
	Writable                  []string // besides Dir
	Timeout                   time.Duration
	WantsDump                 bool             // sets Outcome.Dump or Outcome.NoDump
	Profile                   *profile.Profile // if set, collects estimates of where the time goes
	Order                     sim.Order
	Record                    replay.Options
	Compiler                  *sim.Compiler

	Dir            string // where the program runs; "" for the working folder
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Progress       func(cycles int64)
	// Found, if set, is called often while the program runs, with the findings of the build and of the run.
	Found func(built, running *diag.List)
	// Driver, if set, makes the program in place of package build.
	Driver func(paths []string, opts *build.Options, diags *diag.List) (*Driven, error)
	// Explore is the number of further schedules to try.
	Explore int
}

// A Driven is a built program, with the libraries that one run needs beside the standard ones.
type Driven struct {
	*build.Result
	Libraries []cpe.Library
	// Run is the state of those, if they compare regions with their serial results.
	Run *compare.Run
}

// Build makes the program at paths. It returns nil if it reports an error.
func (o *Options) Build(paths []string, diags *diag.List) (*Driven, error) {
	if o.Driver != nil {
		return o.Driver(paths, &o.Options, diags)
	}
	built, err := build.Build(paths, &o.Options, diags)
	if built == nil {
		return nil, err
	}
	driven := &Driven{Result: built}
	if built.Comparison != nil {
		driven.Run = built.Comparison.NewRun()
		driven.Libraries = []cpe.Library{driven.Run.Library()}
	}
	return driven, nil
}

// AddFlags declares the flags that set o, and gives it their defaults.
func (o *Options) AddFlags(flags *pflag.FlagSet) {
	o.Options.AddFlags(flags)
	o.Native.AddFlags(flags)
	o.Replay.AddFlags(flags)
	flags.IntVarP(&o.Ranks, "ranks", "n", 1, "run `N` MPI ranks, each on a core group of its own")
	flags.Uint64Var(&o.Seed, "seed", 0, "choose another schedule by the number `N`")
	flags.BoolVar(&o.Compare, "compare", false, "run each region serially too, and report results that differ")
	flags.Func("timeout", "stop after `TIME` (30, 90s, 5m) and say where each core stands", func(text string) (err error) {
		o.Timeout, err = ParseTime(text)
		return err
	})
	flags.StringArrayVar(&o.Writable, "allow-write", nil, "let the program write under `DIR` as well as the working folder")
	flags.IntVar(&o.CPEs, "cgsp", cpe.CPEs, "use `N` CPEs of each core group")
	flags.IntVar(&o.Groups, "groups", 0, "give each rank `N` core groups, not all that its program can use")
	flags.Int64Var(&o.CacheKB, "cache-size", 0, "on the Pro, make `KB` of each LDM a cache: 0, 32 or 128")
	flags.Int64Var(&o.SharedLDMKB, "ldm-share-size", 0, "on the Pro, share `KB` of each LDM, not just what is needed")
	flags.IntVar(&o.SharedLDMMode, "ldm-share-mode", 5, "share LDM among 4, 8 or 16 CPEs if `N` is 0, 1 or 2, or else all")
	flags.BoolVar(&o.StackInMain, "stack-in-main", false, "keep CPE stacks out of LDM, as bsub does without -b")
	flags.BoolVar(&o.Subnormals, "subnormals", false, "report subnormal operands on the MPE, which give signal 8 there")
	flags.Int64Var(&o.HostStackMB, "host-stack", 0, "limit the MPE's stack to `MB`")
	flags.Int64Var(&o.SharedSizeMB, "share-size", 0, "limit static data and heap to `MB`")
	flags.Int64Var(&o.CrossSizeMB, "cross-size", 0, "add `MB` of cross memory to the share size")
}

// ErrTime is the error for a bad value of --timeout.
var ErrTime = errors.New("give a time such as 30, 90s or 5m")

// ParseTime reads the value of --timeout, which is in seconds if it has no unit.
func ParseTime(text string) (time.Duration, error) {
	limit, err := time.ParseDuration(text)
	if err != nil {
		limit, err = time.ParseDuration(text + "s")
	}
	if err != nil || limit < 0 {
		return 0, ErrTime
	}
	return limit, nil
}

// Config returns the configuration of the machine for the program called name.
func (o *Options) Config(name string) (sim.Config, error) {
	memoryMB := o.Chip().MainSize >> 20
	shared := cpe.SharedLDM{Mode: o.SharedLDMMode, Size: o.SharedLDMKB << 10}
	rows, _ := shared.Block()
	switch {
	case o.Groups < 0 || o.Groups > o.Chip().Groups:
		return sim.Config{}, fmt.Errorf("the %s has %d core groups", o.Chip().Name, o.Chip().Groups)
	case (o.CacheKB != 0 || o.SharedLDMKB != 0) && !o.Chip().Pro:
		return sim.Config{}, errors.New("only the sw26010-pro has a CPE cache and shared LDM")
	case !slices.Contains([]int64{0, 32, 128}, o.CacheKB):
		return sim.Config{}, errors.New("the size of the cache must be 0, 32 or 128 KB")
	case !slices.Contains([]int64{0, 4, 8, 16, 32, 64, 128}, o.SharedLDMKB) || o.CacheKB+o.SharedLDMKB >= o.Chip().LDMSize>>10:
		return sim.Config{}, errors.New("the size of shared LDM must be 0 or a power of two from 4 to 128 KB, and leave some LDM beside the cache")
	case rows == 0:
		return sim.Config{}, errors.New("the mode of shared LDM must be 0, 1, 2, 4 or 5")
	case o.CrossSizeMB < 0 || o.CrossSizeMB > memoryMB*int64(o.Chip().Groups):
		return sim.Config{}, fmt.Errorf("the cross size must be from 0 to %d MB, the memory of the %s", memoryMB*int64(o.Chip().Groups), o.Chip().Name)
	case o.Ranks < 1 || o.Ranks > MaxRanks:
		return sim.Config{}, fmt.Errorf("the number of ranks must be from 1 to %d", MaxRanks)
	case o.CPEs < 1 || o.CPEs > cpe.CPEs:
		return sim.Config{}, fmt.Errorf("cgsp must be from 1 to %d", cpe.CPEs)
	case min(o.SharedSizeMB, o.HostStackMB) < 0 || max(o.SharedSizeMB, o.HostStackMB) > memoryMB:
		return sim.Config{}, fmt.Errorf("the share size and the host stack must be from 0 to %d MB, the memory of a core group of the %s", memoryMB, o.Chip().Name)
	}
	dataMB := o.SharedSizeMB
	if o.CrossSizeMB > 0 {
		dataMB = cmp.Or(dataMB, memoryMB) + o.CrossSizeMB
	}
	return sim.Config{
		Groups: o.Groups, CacheSize: o.CacheKB << 10, SharedLDM: shared,
		Chip: o.Chip(), Args: append([]string{name}, o.Args...),
		Stdin: o.Stdin, Stdout: o.Stdout, Stderr: o.Stderr,
		Files: vfs.Sandbox{Dir: o.Dir, Writable: append([]string{o.Dir}, o.Writable...)},
		Seed:  o.Seed, Ranks: o.Ranks, CPEs: o.CPEs, StackInMain: o.StackInMain, Subnormals: o.Subnormals,
		HostStack: o.HostStackMB << 20, SharedSize: dataMB << 20, Progress: o.Progress, Profile: o.Profile, Order: o.Order,
		Compiler: o.Compiler,
		Host:     bridge.Options{Dir: o.Dir, Stdin: o.Stdin},
	}, nil
}

// An Outcome is the result of building and running.
type Outcome struct {
	Findings  diag.List
	Status    int  // the program's own
	Succeeded bool // the program ran to its end, with status 0
	// Statistics counts the spawns that ran in parallel.
	Statistics cpe.Statistics

	Dump   *decoder.Crash
	NoDump error // why there is none

	// NeedsMpirun says that nothing has run, since the system's MPI must start the ranks.
	NeedsMpirun bool
	// IsReportedElsewhere says that this is such a rank, and that rank 0 has its findings.
	IsReportedElsewhere bool
	// Done, if set, must be called once the findings have been reported. The other ranks then exit with the same status.
	Done func(status int)

	stop    *diag.Finding // that says where an interrupted run stood
	built   int           // how many of the findings are the build's
	regions []*acc.Region
	spawned map[source.Pos]bool // where the kernels that ran start; a region may have several
}

// Run builds the program at paths and, if that finds no error, runs it. If the
// run itself fails, the error comes with the outcome so far.
//
// It returns soon after ctx or the time limit ends, even if that means leaving the
// work behind. The caller should then exit.
func Run(ctx context.Context, paths []string, opts *Options) (*Outcome, error) {
	if opts.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, opts.Timeout)
		defer cancel()
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	group := &peers.Group{Stop: cancel}
	var out *Outcome
	var err error
	if parallel.Await(ctx, func() { out, err = run(ctx, paths, opts, group) }) {
		if out != nil && group.IsJoined() {
			out.merge(group)
		}
		return out, err
	}
	stuck := &Outcome{NoDump: errors.New("the run did not answer")}
	stuck.Findings.Errorf(diag.Limit, source.Pos{}, "%s, and did not answer", opts.whyStopped(ctx)).Details = []string{
		"it was being compiled, waited for its output to be read, or was in one very long operation; its findings are not known"}
	return stuck, nil
}

func (o *Options) whyStopped(ctx context.Context) string {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fmt.Sprint("the run was stopped at its time limit of ", o.Timeout)
	}
	return "the run was interrupted"
}

func run(ctx context.Context, paths []string, opts *Options, group *peers.Group) (*Outcome, error) {
	out := &Outcome{NoDump: errors.New("the program did not run"), spawned: map[source.Pos]bool{}}
	opts.Faithful = opts.Faithful || opts.WantsDump // so that each CPE stands where it really would
	opts.Timed = opts.Profile != nil
	driven, err := opts.Build(paths, &out.Findings)
	if err != nil {
		return nil, err
	}
	if driven == nil {
		return out, nil
	}
	built := driven.Result
	refuseOwnMPI(built, &out.Findings)
	if out.Findings.HasErrors() {
		return out, nil
	}
	config, err := opts.Config(opts.Operands(paths)[0])
	if err != nil {
		return nil, err
	}
	if err := opts.checkExplorable(built); err != nil {
		return nil, err
	}
	if usesSystemMPI(built) && opts.Ranks > 1 {
		out.NeedsMpirun = true
		return out, nil
	}
	config.Native = built.Native
	config.Host.Peers = group
	config.UseReplay(built.Replay)
	recorder, err := opts.newRecorder(built)
	if err != nil {
		return nil, err
	}
	guard := &wait.Guard{Context: ctx}
	if config.Files, config.Libraries = guard.Files(config.Files), []cpe.Library{guard.Library()}; opts.Stdin != nil {
		config.Stdin = guard.Stdin(opts.Stdin)
	}
	if opts.WantsDump {
		config.Inspect = func(job *cpe.Job) { out.Dump, out.NoDump = dumpOf(ctx, built.Program, job) }
	}
	config.Libraries = append(config.Libraries, driven.Libraries...)
	if recorder != nil {
		config.Host.Observer = recorder
		config.Libraries = append(config.Libraries, recorder.Library())
	}
	if opts.Found != nil && !(usesSystemMPI(built) && native.IsUnderLauncher()) {
		config.Found = func(running *diag.List) {
			if !group.IsJoined() { // else the findings wait for those of the other ranks
				opts.Found(&out.Findings, running)
			}
		}
	}
	explorer := newExplorer(opts.Explore, &config)
	result, err := sim.Run(ctx, built.Program, config)
	if err == nil && !result.Interrupted && guard.Awaited == "" {
		err = explorer.explore(ctx, built, config, result)
	}
	if err != nil {
		err = fmt.Errorf("%w: %w", ErrSimulator, err)
	}
	if recorder != nil {
		err = cmp.Or(err, opts.closeRecorder(recorder))
	}
	if result == nil {
		return nil, err
	}
	out.built = len(out.Findings.Findings)
	out.Findings.Merge(&result.Findings)
	out.Status, out.regions = result.Status, built.Regions
	stopped := result.Interrupted || guard.Awaited != ""
	crashed := result.Fault != nil || isDeadlocked(&result.Findings)
	out.Succeeded = result.Status == 0 && !stopped && !crashed
	out.Statistics = result.Statistics
	for _, f := range built.Program.Funcs {
		if result.Spawned[f.Name] {
			out.spawned[f.Pos] = true
		}
	}
	if guard.Awaited != "" {
		out.stoppedAt(opts.whyStopped(ctx)+", while it waited for "+guard.Awaited, guard.Standings)
	} else if result.Interrupted {
		out.stoppedAt(opts.whyStopped(ctx), result.Standings)
	}
	return out, err
}

func (o *Outcome) stoppedAt(why string, standings []cpe.Standing) {
	f := o.Findings.Errorf(diag.Limit, source.Pos{}, "%s", why)
	o.stop = f
	for _, s := range standings {
		f.Related = append(f.Related, diag.Related{Pos: s.Pos, Message: s.Text})
	}
}

func isDeadlocked(findings *diag.List) bool {
	return slices.ContainsFunc(findings.Findings, func(f *diag.Finding) bool { return f.Code == diag.Deadlock && f.Severity == diag.Error })
}

// dumpOf returns the dump of a fault, or of a job that hangs.
func dumpOf(ctx context.Context, prog *ir.Program, job *cpe.Job) (*decoder.Crash, error) {
	if isDeadlocked(&job.Findings) || job.Fault == nil && ctx.Err() != nil {
		for _, m := range job.Ranks {
			for _, g := range m.Groups {
				if g.Running() != 0 {
					return crash.Snapshot(prog, g), nil
				}
			}
		}
	}
	return crash.Of(prog, job)
}

// AddRegions gives r the verdict on each region.
func (o *Outcome) AddRegions(r *report.Report) {
	for _, region := range o.regions {
		entry := report.Region{Pos: region.Directive.Pos, Routine: region.Host.Display, Verdict: report.Clean}
		switch {
		case r.HasFindingsIn(entry.Pos):
			entry.Verdict = report.HasFindings
		case !o.spawned[region.Kernel.Pos]:
			entry.Verdict, entry.Reason = report.Unchecked, "the run did not reach it"
		}
		r.AddRegion(entry)
	}
}
