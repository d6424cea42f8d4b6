// Package debug is the debugger's engine: it runs a debug build forwards and
// backwards, stops it, and reads its variables. Packages repl and dap present it.
//
// # Time
//
// A debug build counts the stop points that it passes, one before each IR
// statement. A moment is that count, summed over all cores. The program rests
// only at a moment, or at its end.
//
// The run is determined by the program and by the user's interventions: which
// cores were stepped from which moment, and what was assigned. Merely stopping
// leaves no trace. So any moment can be reached again by restoring a checkpoint
// and running forwards, and every backward command is a search by replay. A
// journal keeps replay from touching the outside world. A region in which nothing
// can stop runs as fast as under `swsim run`: see quick.go.
//
// A Session is not safe for concurrent use. A command that runs the program takes
// a context, and stops soon after that ends.
package debug

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"swsim/cpe"
	"swsim/internal/acc/abi"
	"swsim/internal/check"
	"swsim/internal/check/compare"
	"swsim/internal/compile/exe"
	"swsim/internal/diag"
	"swsim/internal/driver/launch"
	"swsim/internal/host/bridge"
	"swsim/internal/ir"
	"swsim/internal/ir/irtext"
	"swsim/sim"
)

// A Session is one program under the debugger.
type Session struct {
	Program *ir.Program
	// Job is the machine at the present moment. It is for reading.
	Job *cpe.Job

	// Meanwhile, if set, is called often while a command runs the program. It may read the
	// session and change its breakpoints, and reports whether it may have.
	Meanwhile func() bool

	debuggee *sim.Debuggee
	config   sim.Config  // as it was given
	hosts    *bridge.Run // nil unless the program has native code
	state    *state
	history  history
	world    *world
	symbols  *symbols

	breakpoints []*Breakpoint
	lastID      int
	findings    diag.List // of all moments
	built       diag.List // the findings of the build
	focus       *cpe.Core
	last        Stop
	trail       []stride

	pursuit  *pursuit
	marked   []*exe.Point
	running  *cpe.Core
	granted  int64  // the fuel that the running core had when it was last counted
	settled  int64  // the moment of the last host call, up to which all has been checked
	mask     uint32 // of the running core
	paused   bool
	conflict *conflict // of the race that was reported last
	probe    Frame     // for conditions, so that they allocate nothing
}

// state is the part of a session that goes back in time with the job.
type state struct {
	job        *cpe.Job
	comparison *compare.Run // nil unless regions run serially too
	scheduler  *sim.Scheduler
	states     []coreState // see indexOf
	now        int64
	over       bool

	steering
	launch   launching
	findings int // how many of the job's have been noticed
	input    int // bytes read from standard input
}

type coreState struct {
	// steps counts its points. A spawn sets it to the moment, so that it does not
	// depend on which kernels earlier regions have run.
	steps   int64
	arrival int64      // the moment of the last point; 0 if it has just started
	at      *exe.Point // where it is paused, if at a point
	spawned int64      // the moment of its latest spawn
	output  int64      // bytes written to standard output and error
	fileOps int
}

// Open builds the program at paths, or a driver for the one routine that choice
// names. It returns nil if it reports an error.
func Open(paths []string, opts *launch.Options, choice *check.Choice, findings *diag.List) (*Session, error) {
	opts.Debugged = true
	if choice.IsMade() {
		opts.Driver = choice.Drive
	}
	driven, err := opts.Build(paths, findings)
	for _, f := range findings.Findings {
		if f.Reason == diag.MissingMain {
			f.Fix = "add the file that has it, or debug one routine with --routine NAME"
		}
	}
	if driven == nil {
		return nil, err
	}
	config, err := opts.Config(opts.Operands(paths)[0])
	if err != nil {
		return nil, err
	}
	config.Libraries = driven.Libraries
	config.UseReplay(driven.Replay)
	config.Native = driven.Native
	return newSession(driven.Program, config, driven.Run, findings)
}

func newSession(prog *ir.Program, config sim.Config, comparison *compare.Run, built *diag.List) (*Session, error) {
	s := &Session{Program: prog, config: config, pursuit: new(pursuit)}
	config, err := s.openWorld()
	if err != nil {
		return nil, err
	}
	s.debuggee, err = sim.Debug(prog, config, s.hosts, built)
	if s.debuggee == nil {
		return nil, errors.Join(err, s.closeWorld())
	}
	s.debuggee.Host = s.host
	s.symbols = newSymbols(s.debuggee.Job.Image)
	s.built.Merge(built)
	s.findings.Merge(built)
	s.begin(comparison)
	return s, nil
}

// openWorld returns the configuration of a job that is tied to the session.
func (s *Session) openWorld() (sim.Config, error) {
	config := s.config
	if err := s.prepareHosts(&config); err != nil {
		return config, err
	}
	s.world = newWorld(s, &config)
	config.Libraries = append(slices.Clone(config.Libraries), cpe.Library{Flagged: s.flagged, Finding: s.noteConflict,
		Functions: map[string]cpe.Function{abi.ChooseKernel: s.chooseKernel, abi.Rejoin: s.rejoin}})
	return config, nil
}

func (s *Session) closeWorld() error {
	if s.hosts != nil {
		s.hosts.Close()
	}
	return s.world.Close()
}

// begin takes the debuggee's job, which has not run.
func (s *Session) begin(comparison *compare.Run) {
	job := s.debuggee.Job
	s.Job = job
	s.focus = job.Ranks[0].Group.Cores[cpe.MPE]
	s.state = &state{job: job, comparison: comparison, scheduler: sim.NewScheduler(job), states: make([]coreState, len(job.Ranks)*len(job.Ranks[0].Cores))}
	s.history = history{}
	s.startHistory()
}

// Digest is the same for two sessions only if their programs and sources are.
func (s *Session) Digest() []byte {
	digest := sha256.Sum256(irtext.Print(&irtext.File{Program: s.Program}, irtext.PrintOptions{Sources: true}))
	return digest[:]
}

// Close releases the program and its files.
func (s *Session) Close() error { return errors.Join(s.closeWorld(), s.debuggee.Close()) }

// indexOf numbers the cores of all ranks.
func indexOf(c *cpe.Core) int { return c.Process.Rank*len(c.Process.Cores) + c.Number }

func (s *Session) stateOf(c *cpe.Core) *coreState { return &s.state.states[indexOf(c)] }

// isHidden reports whether a core runs the serial copy of a region, which only
// its findings stop.
func (s *Session) isHidden(c *cpe.Core) bool {
	return s.state.comparison != nil && s.state.comparison.IsSerial(c.Process.Rank)
}

// Started reports whether the program has been run at all.
func (s *Session) Started() bool { return s.state.now > 0 || s.state.over }

// Over reports whether the program is at its end.
func (s *Session) Over() bool { return s.state.over }

// Moment returns how many IR statements all cores together have begun.
func (s *Session) Moment() int64 { return s.state.now }

// Focus returns the core that commands apply to.
func (s *Session) Focus() *cpe.Core { return s.focus }

// SetFocus chooses the core that commands apply to.
func (s *Session) SetFocus(c *cpe.Core) { s.focus = c }

// AllFindings returns what was found at any moment, and by the build.
func (s *Session) AllFindings() *diag.List {
	s.findings.Merge(&s.Job.Findings)
	return &s.findings
}

// Name returns "CPE 3" or "the MPE", with the rank if there are several.
func (s *Session) Name(c *cpe.Core) string {
	if len(s.Job.Ranks) > 1 {
		return fmt.Sprintf("%s of rank %d", c, c.Process.Rank)
	}
	return c.String()
}

// IsLive reports whether a core has been started and has not returned.
func IsLive(c *cpe.Core) bool { return c.State != cpe.Idle && !c.Process.Exited }

// A Reason says why the program stopped.
type Reason uint8

const (
	Stepped     Reason = iota // the command did what was asked
	Hit                       // a breakpoint, catchpoint or watchpoint
	Found                     // an error finding
	Interrupted               // the command's context ended
	Beginning                 // going backwards, the first statement was reached
	Horizon                   // going backwards, the first statement after native code was reached
	Exited                    // the program is at its end
	Faulted                   // likewise, but because of a fault or a deadlock
)

// A Stop is the result of running.
type Stop struct {
	Reason     Reason
	Core       *cpe.Core
	Breakpoint *Breakpoint
	Event      *WatchEvent   // if Breakpoint is a watchpoint
	Problem    error         // that kept Breakpoint's condition from being evaluated
	Finding    *diag.Finding // if Reason is Found
	// Others are the findings that were new, besides Finding.
	Others []*diag.Finding
	// Left is the stepped CPE, if it returned from its kernel on the way.
	Left *cpe.Core

	moment int64
	// since is set for a transfer whose start was not seen: a moment before that.
	since    int64
	fault    *cpe.Fault // that the finding leads to
	conflict *conflict
}

// HasOtherAccess reports whether OtherAccess can follow a stop at a finding.
func (stop Stop) HasOtherAccess() bool { return stop.Reason == Found && stop.conflict != nil }
