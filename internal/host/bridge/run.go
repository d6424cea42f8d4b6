package bridge

import (
	"io"
	"os"

	"swsim/cpe"
	"swsim/internal/compile/exe"
	"swsim/internal/host/native"
	"swsim/internal/ir"
	"swsim/internal/memory"
)

// Options say how the hosts of a job run.
type Options struct {
	Dir string // "" for the working folder
	// Stdin is given to the hosts, which read it beside simulated code.
	Stdin io.Reader
	// Observer, if set, is told of each call from a host into simulated code.
	Observer Observer
	// Peers, if set, is told when the system's MPI starts and ends.
	Peers Peers
}

// An Observer sees the calls of a host. The arguments and results are as Core.Bits gives them, and
// last only until it returns. A function of the runtime, such as athread_join, has no Body.
type Observer interface {
	Enter(c *cpe.Core, f *ir.Func, args []uint64)
	Leave(c *cpe.Core, f *ir.Func, results []uint64)
}

// Peers are the swsims of a job's other ranks, under the system's MPI.
type Peers interface {
	// Join returns, on rank 0, the text that Meet gets on every rank.
	Join(rank, size int, onOneComputer bool) string
	Meet(text string)
	// Leave follows MPI_Finalize, after which no other rank waits for this one.
	Leave()
}

// alone is the Peers of a rank that reports for itself.
type alone struct{}

func (alone) Join(int, int, bool) string { return "" }
func (alone) Meet(string)                {}
func (alone) Leave()                     {}

// A Run is the hosts of one job.
type Run struct {
	Options
	// Interrupted says whether a wait for a host must give way to the scheduler.
	Interrupted func() bool
	// Flush writes out what simulated code has printed.
	Flush func()
	// Resumed, if set, is told whenever a host has run, since that cannot be undone.
	Resumed func()
	// Met, if set, is told of a host's memory before simulated code first touches it.
	Met func(bytes []byte)

	program *Program
	output  *Output
	hosts   []*host
	entries map[int64]*entry // by each address that the host knows them by
	// The addresses that simulated code has for each entry and its wrapper, and the reverse.
	addresses, wrappers map[*entry]memory.Pointer
	stubs               map[memory.Pointer]int64
	sites               map[siteKey]*exe.Site
}

// NewRun prepares a job. Simulated code must print through the writers that it returns, so that output keeps its order.
func (p *Program) NewRun(options Options, stdout, stderr io.Writer) (run *Run, out, errOut io.Writer, err error) {
	if options.Peers == nil {
		options.Peers = alone{}
	}
	run = &Run{Options: options, program: p, sites: map[siteKey]*exe.Site{}}
	run.output, err = newOutput(stdout, stderr)
	if err != nil {
		return nil, nil, nil, err
	}
	return run, run.output.streams[0], run.output.streams[1], nil
}

// defaultStack is the size of the host's stack, and the most that it can have.
const defaultStack = memory.StackTop - memory.StackBottom

// Start starts a host on the memory of each rank, before the job is made, and returns its library.
func (r *Run) Start(image *exe.Image, config cpe.Config, memories [][]byte) (cpe.Library, error) {
	launch := native.Launch{Args: config.Args, Dir: r.Dir, Stdin: r.Stdin, Stdout: r.output.streams[0].file, Stderr: r.output.streams[1].file,
		StackSize: defaultStack, HeapStart: image.StaticEnd - memory.SharedSegment, EntryPoints: r.findEntries(image)}
	if _, isFile := r.Stdin.(*os.File); !isFile && r.program.Main != nil {
		launch.Stdin = nil // a copy to the host would leave nothing for simulated code
	}
	if config.HostStack > 0 {
		launch.StackSize = min(config.HostStack, defaultStack)
	}
	for _, linear := range memories {
		process, err := native.Start(r.program.Executable, linear, launch)
		if err != nil {
			return cpe.Library{}, err
		}
		r.hosts = append(r.hosts, &host{Run: r, process: process})
	}
	return cpe.Library{Functions: functions, Start: r.attach, Finish: finish, Finding: amend}, nil
}

// findEntries returns the addresses at which the host must be able to call simulated code.
func (r *Run) findEntries(image *exe.Image) (points []int64) {
	addresses := map[string]memory.Pointer{}
	for i, f := range image.Funcs {
		addresses[f.Name] = memory.Pointer(exe.FuncAddress(i))
	}
	r.entries = map[int64]*entry{}
	r.addresses = map[*entry]memory.Pointer{}
	r.wrappers = map[*entry]memory.Pointer{}
	r.stubs = map[memory.Pointer]int64{}
	for _, e := range r.program.entries {
		r.wrappers[e] = addresses[e.wrapper]
		for _, stub := range e.stubs {
			r.entries[stub] = e
		}
		addr, hasAddress := addresses[e.function.Name]
		if !hasAddress {
			continue
		}
		r.addresses[e] = addr
		r.entries[int64(addr)] = e
		if len(e.stubs) > 0 {
			r.stubs[addr] = e.stubs[0]
		}
		if e.isAddressed {
			points = append(points, int64(addr))
		}
	}
	return points
}

func (r *Run) attach(g *cpe.Group) {
	h := r.hosts[g.Process.Rank]
	h.mpe = g.Cores[cpe.MPE]
	h.variables = map[int64]*memory.Object{}
	h.groups = map[uint16]*cpe.Group{}
	g.Process.Native = h
	g.Memory.Claim = h.claim
}

// Close ends the hosts, and writes out what they have printed.
func (r *Run) Close() {
	for _, h := range r.hosts {
		h.process.Close()
	}
	r.hosts = nil
	r.output.close()
}

func hostOf(c *cpe.Core) *host { return c.Process.Native.(*host) }

var functions = map[string]cpe.Function{
	startCall:     func(c *cpe.Core) { hostOf(c).owesMessage = true },
	waitCall:      func(c *cpe.Core) { hostOf(c).wait(c) },
	argumentsCall: func(c *cpe.Core) { c.ReturnBits(hostOf(c).values) },
	returnCall:    func(c *cpe.Core) { hostOf(c).leave(c) },
	callCall:      func(c *cpe.Core) { hostOf(c).callOut(c) },
	resultCall:    func(c *cpe.Core) { hostOf(c).takeResult(c) },
}

// Defines reports whether the library of a Run has a function.
func Defines(name string) bool { return functions[name] != nil }
