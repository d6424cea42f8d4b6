// Package libc is the C library of simulated programs, on the MPE and on CPEs.
//
// It behaves as glibc does in the C locale. Every access to the program's memory
// is checked, and covers only the bytes that the function must touch, so a
// correct call never raises a finding. Clocks show virtual time. Files go
// through the machine's sandbox, and whatever would leave the simulation, such
// as a process, a thread or a socket, is refused by name when it is called.
package libc

import (
	"fmt"
	"maps"
	"slices"

	"swsim/internal/diag"
	"swsim/internal/machine"
)

type functions = map[string]machine.Function

// state is the library's data in one rank.
type state struct {
	streams     []*stream // by file descriptor; nil where closed
	failedOpen  string    // why the last fopen gave NULL
	errno       [machine.CPEs + 1]machine.Pointer
	buffers     map[string]machine.Pointer // that functions such as ctime return, by purpose
	environment map[string]*string         // changes to the host's; nil for a removal
	aligned     map[int64]bool             // addresses inside blocks that memalign has returned
	tokens      machine.Pointer            // where strtok goes on
	random      additiveGenerator
	random48    uint64
	options     optionScanner
}

var slot = machine.NewSlot[state]()

func stateOf(c *machine.Core) *state { return slot.Of(&c.Machine.Slots) }

// Library returns the C library.
func Library() machine.Library {
	all := functions{}
	for _, group := range []functions{
		stdioFunctions, fileFunctions, printFunctions, scanFunctions, heapFunctions, numberFunctions, randomFunctions,
		stringFunctions, ctypeFunctions(), mathFunctions(), timeFunctions, processFunctions(), errnoFunctions, getoptFunctions,
	} {
		maps.Copy(all, group)
	}
	return machine.Library{Functions: all, Scope: machine.PrivateIf(isPrivate), Start: start, Finish: finish}
}

// isPrivate names the functions that kernels call in their loops, which keep no state.
func isPrivate(name string) bool {
	return slices.Contains([]string{"abs", "labs", "memcpy", "memmove", "__memmove", "memset", "memcmp"}, name)
}

func start(m *machine.Machine) {
	s := slot.Of(&m.Slots)
	s.streams = []*stream{standardStream(stdin), standardStream(stdout), standardStream(stderr)}
	s.buffers, s.environment, s.aligned = map[string]machine.Pointer{}, map[string]*string{}, map[int64]bool{}
	s.random.seed(1)
	s.options.start(m)
}

// finish reports a failure of the last flush, which the program cannot see.
func finish(m *machine.Machine) {
	if mpe := m.Cores[machine.MPE]; flushAll(mpe) != 0 {
		m.Findings.Errorf(diag.Runtime, mpe.Pos(), "a file could not be completed at the end of the program").Fix = "make room on its disk"
	}
}

// returning makes a function with an integer result.
func returning(f func(c *machine.Core) int64) machine.Function {
	return func(c *machine.Core) { c.ReturnInt(f(c)) }
}

// returningPtr makes a function with a pointer result.
func returningPtr(f func(c *machine.Core) machine.Pointer) machine.Function {
	return func(c *machine.Core) { c.ReturnPtr(f(c)) }
}

func constant(n int64) machine.Function { return func(c *machine.Core) { c.ReturnInt(n) } }

func truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// report records a finding whose message starts with the function's name.
func report(c *machine.Core, severity diag.Severity, code diag.Code, fix, format string, args ...any) {
	c.Report(diag.Finding{Code: code, Severity: severity, Message: c.Site.Callee + " " + fmt.Sprintf(format, args...), Fix: fix})
}
