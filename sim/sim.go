// Package sim runs a program on simulated core groups, with every check on.
//
// RunFiles is the way in from other modules. The other functions take a lowered program,
// which only swsim's own packages can make.
//
// The program is compiled to native code through WebAssembly. Each core runs as a
// coroutine, and the Scheduler gives them turns. Output and findings are those of
// that one order, however many host cores share the work.
package sim

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"swsim/cpe"
	"swsim/internal/compile/cc"
	"swsim/internal/compile/codegen"
	"swsim/internal/compile/lir"
	"swsim/internal/diag"
	"swsim/internal/diag/profile"
	"swsim/internal/diag/source"
	"swsim/internal/driver/build"
	"swsim/internal/host/bridge"
	"swsim/internal/host/vfs"
	"swsim/internal/ir"
	"swsim/internal/replay"
	"swsim/internal/rt"
)

// These name the types of the API that are defined in internal packages.
type (
	// Findings is a list of Finding. Each has a Code, a Severity and a Position.
	Findings = diag.List
	Finding  = diag.Finding
	Code     = diag.Code
	Severity = diag.Severity
	Position = source.Pos

	// Files is a program's only way to the file system, and a File one that it has open.
	Files = vfs.Files
	File  = vfs.File
	// A Sandbox is the Files that reads any real file, and writes only under some folders.
	Sandbox = vfs.Sandbox

	// A Compiler is the system's C compiler, as a second back end. Close it after the last run.
	Compiler = cc.Compiler
)

// FindCompiler returns the system's, or nil if there is none that can be used.
func FindCompiler() *Compiler { return cc.Find() }

// The severities of findings.
const (
	Error   = diag.Error
	Warning = diag.Warning
	Note    = diag.Note
)

// The chips that can be simulated.
var (
	SW26010    = cpe.SW26010
	SW26010Pro = cpe.SW26010Pro
)

// Config is how a program is run. The zero Config is one rank on an SW26010,
// with no input, no output, and no right to write files.
type Config struct {
	Chip           cpe.Chip
	Args           []string // with the program's name first
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Files          Files
	Seed           uint64
	Ranks          int
	Groups         int   // core groups of each rank; 0 for the whole chip, if the program can use it
	CacheSize      int64 // bytes of each CPE's LDM that are a cache, on the Pro
	SharedLDM      cpe.SharedLDM
	CPEs           int   // how many a spawn may use; 0 for all
	StackInMain    bool  // CPE stacks are in main memory, as without bsub -b
	HostStack      int64 // bytes of MPE stack; 0 for the most that there is room for
	SharedSize     int64 // bytes of static data and heap; 0 likewise
	// Inspect, if set, sees the job when it is over, before its memory is released.
	Inspect func(*cpe.Job)
	// Progress, if set, is called now and then with the virtual time.
	Progress func(cycles int64)
	// Found, if set, is called often with the findings so far, while no core changes them.
	Found func(*Findings)
	// Libraries are runtime libraries beside the standard ones, and come before them.
	Libraries []cpe.Library
	// NoHoist checks every access by itself. It finds the same, more slowly.
	NoHoist bool
	// Brief says that the run will be short, so that less code is better than faster code.
	Brief bool
	// Subnormals reports arithmetic of the MPE on subnormal numbers, which slows its loops.
	Subnormals bool
	// Order says when CPEs run out of order, on all host cores. It changes no result.
	Order Order
	// Native is the program's native code, if it has any, and Host says how that runs.
	Native *bridge.Program
	Host   bridge.Options
	replay *replay.Program // see UseReplay
	// Compiler, if set, makes hot code faster. It changes no result.
	Compiler *Compiler
	// Profile, if set, collects estimates of where the time goes. Lower OpenACC faithfully for it.
	Profile *profile.Profile
}

// An Order says when CPEs run in parallel, on several host cores. It changes no result.
type Order = cpe.Order

const (
	Fastest    = cpe.Fastest    // where that is likely to save time
	InOrder    = cpe.InOrder    // never
	OutOfOrder = cpe.OutOfOrder // wherever that is possible, and the last CPE first: for tests
)

// Result is what a run found.
type Result struct {
	Findings Findings
	Status   int        // the program's exit status
	Fault    *cpe.Fault // what stopped the program, if anything did
	// Interrupted says that the context ended first. Standings then says where each core was.
	Interrupted bool
	Standings   []cpe.Standing
	// Spawned holds the link names of the functions that CPEs were started on.
	Spawned map[string]bool
	// Choices describes the receives from any rank, by their places.
	Choices map[source.Pos]*cpe.Choice
	// Statistics counts the spawns that ran in parallel.
	Statistics cpe.Statistics
}

// RunFiles builds the Fortran and C files at paths, and runs them as Run does. If
// they do not compile, the findings of the result say why.
func RunFiles(ctx context.Context, paths []string, config Config) (*Result, error) {
	var diags diag.List
	var options build.Options
	if err := options.SetChip(config.jobConfig().Chip.Name); err != nil {
		return nil, err
	}
	built, err := build.Build(paths, &options, &diags)
	if built == nil {
		return &Result{Findings: diags}, err
	}
	config.Native = built.Native
	result, err := Run(ctx, built.Program, config)
	if result != nil {
		result.Findings.Merge(&diags)
	}
	return result, err
}

// Run compiles and runs a lowered program. Faults of the program are findings in
// the result; an error means that output could not be written, or a bug in swsim.
func Run(ctx context.Context, prog *ir.Program, config Config) (*Result, error) {
	result := new(Result)
	program, err := compileLazily(prog, config, &result.Findings)
	if program == nil {
		return result, err
	}
	defer program.Close()
	return program.Run(ctx, config)
}

// Compile makes native code of a lowered program, for the Chip, Libraries, NoHoist, Brief,
// Subnormals and Profile of config. If that is not possible it returns nil, with a finding or an error.
func Compile(prog *ir.Program, config Config, diags *diag.List) (*Program, error) {
	return compile(prog, config, lir.Options{NoHoist: config.NoHoist, Profile: config.Profile != nil}, diags)
}

func compile(prog *ir.Program, config Config, options lir.Options, diags *diag.List) (*Program, error) {
	module := codegen.Compile(prog, config.codegenOptions(options), diags)
	if module == nil {
		return nil, nil
	}
	return load(module)
}

// UseReplay lets recorded calls take the place of the host, on a machine like the one that recorded them.
// It does nothing for nil.
func (c *Config) UseReplay(recorded *replay.Program) {
	if recorded == nil {
		return
	}
	machine := recorded.Machine()
	c.replay = recorded
	c.Ranks = 1
	c.CPEs = min(max(machine.CPEs, 1), cmp.Or(c.CPEs, cpe.CPEs))
	c.StackInMain = c.StackInMain || machine.StackInMain
	c.Seed = cmp.Or(c.Seed, machine.Seed)
	c.Files = replay.Files(c.jobConfig().Files)
}

// compileLazily is Compile for a single run, which generates code as it is needed.
func compileLazily(prog *ir.Program, config Config, diags *diag.List) (*Program, error) {
	lazy, first := codegen.Start(prog, config.codegenOptions(lir.Options{NoHoist: config.NoHoist, Profile: config.Profile != nil}), diags)
	if lazy == nil {
		return nil, nil
	}
	program, err := load(first)
	if program != nil {
		program.lazy = lazy
	}
	return program, err
}

func (c Config) codegenOptions(options lir.Options) codegen.Options {
	all := c.libraries()
	options.Subnormals = c.Subnormals
	options.LessCode = c.Brief
	isRuntime := func(name string) bool { return cpe.Lookup(all, name) != nil }
	target := codegen.Options{Chip: c.jobConfig().Chip, IsRuntime: isRuntime, Options: options}
	if c.Native != nil {
		target.Native = &c.Native.Layout
		target.IsRuntime = func(name string) bool { return isRuntime(name) || bridge.Defines(name) }
	}
	if c.replay != nil {
		target.Native = &c.replay.Layout
	}
	return target
}

func (c Config) libraries() []cpe.Library {
	all := slices.Concat(c.Libraries, rt.Libraries())
	if c.replay != nil {
		all = slices.Insert(all, 0, c.replay.Library())
	}
	if c.Profile != nil {
		all = append(all, c.Profile.Library())
	}
	return all
}

func (c Config) jobConfig() cpe.Config {
	config := cpe.Config{Chip: c.Chip, Args: c.Args, Stdin: c.Stdin, Stdout: c.Stdout, Stderr: c.Stderr, Files: c.Files,
		Seed: c.Seed, Order: c.Order, CPEs: c.CPEs, StackInMain: c.StackInMain, HostStack: c.HostStack, SharedSize: c.SharedSize,
		Groups: c.Groups, CacheSize: c.CacheSize, SharedLDM: c.SharedLDM}
	if c.Profile != nil {
		config.Tracer = c.Profile
	}
	if c.Profile != nil || c.Brief || c.Seed >= FirstShuffledSeed {
		config.Order = InOrder
	}
	if config.Chip.Name == "" {
		config.Chip = SW26010
	}
	config.Chip.LDMSize -= c.CacheSize + c.SharedLDM.Size
	if len(config.Args) == 0 {
		config.Args = []string{"a.out"}
	}
	if config.Stdin == nil {
		config.Stdin = strings.NewReader("")
	}
	if config.Stdout == nil {
		config.Stdout = io.Discard
	}
	if config.Stderr == nil {
		config.Stderr = io.Discard
	}
	if config.Files == nil {
		config.Files = vfs.Sandbox{}
	}
	if config.CPEs == 0 {
		config.CPEs = cpe.CPEs
	}
	return config
}
