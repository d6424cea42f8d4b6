package decoder

import (
	"fmt"
	"strings"

	"swsim/internal/host/lazy"
)

var mpeFormats = [][]format{
	message("CATCHSIG", `CATCHSIG: Myid = (\d+)\((?:CPU ?(\d+),)?(?:.*?si_signo = (\d+)\()?(?:.*?PC = (0x\w+))?`, func(m []string) record {
		s := caughtSignal{rank: parseNumber(m[1]), node: parseNumber(m[2]), signal: max(0, parseNumber(m[3]))}
		s.pc, s.hasPC = parsePC(m[4])
		return s
	}),
	opening(func() block { return &swchReport{caughtSignal: caughtSignal{rank: unknown, node: unknown}} }, "SWCH Error", "Got one ", "[0x4ff"),
	message("called MPI_Abort", `(?:\[(\w+):mpi_rank_\d+\].*)?called MPI_Abort\(\w+, (-?\d+)\)(?: - process (\d+))?`, func(m []string) record {
		return mpiAbort{node: parseNode(m[1]), code: m[2], rank: parseNumber(m[3])}
	}),
	message("Assertion ", "(\\S+):(\\d+): (.+?): Assertion [`'‘](.*)['’] failed", func(m []string) record {
		return assertion{Location{File: m[1], Line: parseNumber(m[2]), Symbol: m[3]}, m[4]}
	}),
}

// Signals as Linux numbers them on Sunway, which follows Alpha.
const (
	sigInt  = 2
	sigIll  = 4
	sigAbrt = 6
	sigFPE  = 8
	sigKill = 9
	sigBus  = 10
	sigSegv = 11
	sigPipe = 13
	sigTerm = 15
)

var signalNames = map[int]string{
	1: "hangup", sigInt: "interrupt", 3: "quit", sigIll: "illegal instruction", 5: "trap", sigAbrt: "abort",
	sigFPE: "floating-point exception", sigKill: "killed", sigBus: "probably a bus error", sigSegv: "segmentation fault",
	sigPipe: "broken pipe", sigTerm: "terminated", cpeExceptionSignal: "an exception on the CPEs",
}

func signalName(signal int) string {
	if name, ok := signalNames[signal]; ok {
		return fmt.Sprintf("signal %d (%s)", signal, name)
	}
	return fmt.Sprintf("signal %d", signal)
}

// explainSignal describes the death of an MPE process. signal is 0 if unknown.
func (e *Event) explainSignal(signal int) {
	e.Side, e.Kind, e.Signal = MPE, Signal, signal
	e.Summary = "the MPE died of " + signalName(signal)
	switch signal {
	case 0:
		e.Summary = "the MPE died of a signal"
		e.missing("Which signal it was.")
	case sigSegv, sigBus:
		if signal == sigSegv {
			e.Kind = Segfault
		}
		e.cause("A bad pointer or subscript in MPE code, or an MPE stack that is too small (bsub -host_stack).")
		e.cause("If it began when CPE code or directives were added: the CPEs may have overwritten data that the MPE uses later, as a copyout or DMA put of too much does.")
		e.step("Run swsim check on the sources, or swsim run on the program: they name a stray access or a wrong copy clause at its line.")
	case sigFPE:
		e.Kind = FPException
		e.cause("A subnormal number, often one that the CPEs computed: the MPE traps on these by default.")
		e.cause("A division by zero, an overflow, or arithmetic on uninitialised data, which can come and go with the optimisation level.")
		e.step("Rebuild with -OPT:IEEE_arith=1 or 2, which cures the first; swsim run --subnormals finds its line. If the signal stays, try -O2 and look for unset arrays with swsim run.")
	case sigIll:
		e.Kind = IllegalInstruction
		e.cause("The MPE ran CPE code, as when only -lm_slave is linked and not -lm, or it jumped through a damaged pointer.")
		e.step("Check that the link line has the MPE's version of each library.")
	case sigAbrt:
		e.Kind = Abort
		e.cause("The program called abort: a failed assertion, an uncaught C++ exception, or heap damage that malloc noticed.")
		e.step("Read the lines just before this one for the program's own message.")
	case cpeExceptionSignal:
		e.Side, e.Kind, e.Summary = CPE, OtherException, "the process died of "+signalName(signal)
		e.step("Look for the CPEs' own report earlier in the log, or in a cpe_spot.txt file.")
	case 1, sigInt, sigKill, sigPipe, sigTerm:
		e.Kind, e.secondary = Killed, true
		e.cause("The signal came from outside: the scheduler ending the job, a time or memory limit, or a user.")
	}
}

// A caughtSignal is a signal that the MPI library's handler reported.
type caughtSignal struct {
	rank, node, signal int
	pc                 uint64
	hasPC              bool
}

func (s caughtSignal) explain(e *Event) {
	e.rank, e.node = s.rank, s.node
	e.explainSignal(s.signal)
	if e.Side == MPE {
		e.fact("The MPI library caught this signal on the MPE (the host core). It is not an exception on a CPE.")
	}
	if !s.hasPC {
		e.missing("The PC.")
		return
	}
	e.Summary += fmt.Sprintf(" at %#x", s.pc)
	e.PCs = []PCGroup{{PC: s.pc, Location: e.lookup(s.pc)}}
	e.fact("The PC is %s.", e.describeCode(s.pc))
	if e.PCs[0].Side == CPE {
		e.fact("That is CPE code, which the MPE cannot run.")
	}
	if s.signal == sigSegv {
		e.missing("The address that was accessed: this message gives only the PC.")
	}
}

// A swchReport is the last words of a rank under the SW26010-Pro's MPI:
// perhaps a message that failed, then a backtrace and the signal.
type swchReport struct {
	caughtSignal
	failed    string // what it could not do, such as "SEND to rank 0 on vn021568"
	backtrace []uint64
	complete  bool
	text      string
}

const maxFrames = 200

var (
	failedLine = lazy.Regexp(`rank (\d+)\(node (\d+)\) ?Got one (?:\w+ )?(\w+ \w+) (\d+)\(node (\d+)\) failed`)
	frameLine  = lazy.Regexp(`\[(0x[45]ff[0-9a-f]+)\]$`)
	swchLine   = lazy.Regexp(`SWCH Error: MYID = (\d+)\((?:(\w+),)?(?:[^)]*\): ([^!]*))?(?:.*?PC = (0x\w+))?`)
)

func (r *swchReport) take(l line) bool {
	if r.complete || !l.hasKeyword {
		return false
	}
	if m := swchLine().FindStringSubmatch(l.text); m != nil {
		if r.rank != unknown && r.rank != parseNumber(m[1]) {
			return false
		}
		r.rank, r.node, r.text, r.complete = parseNumber(m[1]), parseNode(m[2]), m[3], true
		r.pc, r.hasPC = parsePC(m[4])
		for signal, name := range map[int]string{sigSegv: "segmentation", sigFPE: "floating", sigIll: "illegal", sigBus: "bus error", sigAbrt: "abort"} {
			if strings.HasPrefix(strings.ToLower(r.text), name) {
				r.signal = signal
			}
		}
		return true
	}
	m := failedLine().FindStringSubmatch(l.text)
	if m != nil {
		if r.failed != "" || r.backtrace != nil {
			return false
		}
		r.rank, r.node = parseNumber(m[1]), parseNumber(m[2])
		r.failed = fmt.Sprintf("%s rank %s on %s", m[3], m[4], nodeName(parseNumber(m[5])))
	}
	var frame string
	if capture(frameLine, l.text, &frame) && len(r.backtrace) < maxFrames {
		pc, _ := parseHex(frame)
		r.backtrace = append(r.backtrace, pc)
	}
	return m != nil || frame != ""
}

func (r *swchReport) explain(e *Event) {
	switch {
	case r.complete:
		r.caughtSignal.explain(e)
		if r.signal == 0 && r.text != "" {
			e.Summary += ": " + r.text
		}
	case r.failed != "":
		e.Side, e.Kind, e.Summary, e.rank, e.node = MPE, Signal, "an MPI message could not be delivered", r.rank, r.node
	case len(r.backtrace) > 1:
		e.Side, e.Kind, e.Summary, e.secondary = MPE, Signal, "a backtrace of the MPE", true
		e.missing("The \"SWCH Error\" line after it, which names the rank and the signal.")
	default:
		return
	}
	if r.failed != "" {
		e.secondary, e.identity, e.Causes, e.Next = true, "failed message", nil, nil
		e.fact("First, rank %d's %s failed.", r.rank, r.failed)
		e.cause("The rank at the other end had already died, and this one fell over inside MPI as a result.")
		e.step("Look for the cause in what the other ranks printed.")
	}
	for _, pc := range r.backtrace {
		e.Backtrace = append(e.Backtrace, PCGroup{PC: pc, Location: e.lookup(pc)})
	}
}

// An mpiAbort is MPI's notice of a call of MPI_Abort.
type mpiAbort struct {
	rank, node int
	code       string
}

// signalAbortCode is what the MPI library's signal handler passes to MPI_Abort.
const signalAbortCode = "1000"

func (a mpiAbort) explain(e *Event) {
	e.Side, e.Kind, e.rank, e.node, e.secondary = MPE, Abort, a.rank, a.node, true
	e.Summary = "MPI_Abort was called with code " + a.code
	e.aftermath = "MPI_Abort with code " + a.code + " then ended the job. That line, and the error text at its end, are a consequence."
	if a.code == signalAbortCode {
		e.cause("The MPI library's signal handler uses this code, so the rank probably died of a signal.")
		e.missing("The CATCHSIG line of this rank, which gives the signal and the PC.")
		return
	}
	e.cause("The program gave up on purpose.")
	e.step("Read what this rank printed just before, and search the sources for MPI_Abort with this code.")
}

// An assertion is the C library's message about a failed assert.
type assertion struct {
	at        Location
	condition string
}

func (a assertion) explain(e *Event) {
	e.Side, e.Kind, e.Source = MPE, Assertion, a.at
	e.Summary = fmt.Sprintf("the assertion `%s` failed in %s at %s:%d", a.condition, a.at.Symbol, a.at.File, a.at.Line)
	e.fact("The program's own check stopped it, by calling abort. This is no hardware fault.")
	e.step("Find out why `%s` is false at %s:%d. Start with the job's arguments and input.", a.condition, a.at.File, a.at.Line)
}
