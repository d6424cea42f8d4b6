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

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/memory"
)

type functions = map[string]cpe.Function

// state is the library's data in one rank.
type state struct {
	streams     []*stream          // by file descriptor; nil where closed
	listings    map[int64]*listing // by the address of each DIR
	failedOpen  string             // why the last fopen gave NULL
	errno       [cpe.MaxCores]memory.Pointer
	buffers     map[string]memory.Pointer // that functions such as ctime return, by purpose
	environment map[string]*string        // changes to the host's; nil for a removal
	aligned     map[int64]bool            // addresses inside blocks that memalign has returned
	tokens      memory.Pointer            // where strtok goes on
	random      additiveGenerator
	random48    uint64
	options     optionScanner
}

var slot = cpe.NewSlot[state]()

func stateOf(c *cpe.Core) *state { return slot.Of(&c.Process.Slots) }

// Library returns the C library.
func Library() cpe.Library {
	all := functions{}
	for _, group := range []functions{
		stdioFunctions, fileFunctions, folderFunctions, printFunctions, scanFunctions, heapFunctions, numberFunctions, randomFunctions,
		stringFunctions, ctypeFunctions(), mathFunctions(), timeFunctions, processFunctions(), errnoFunctions, getoptFunctions,
	} {
		maps.Copy(all, group)
	}
	return cpe.Library{Functions: all, Start: start, Finish: finish}
}

func start(m *cpe.Group) {
	s := slot.Of(&m.Process.Slots)
	s.streams = []*stream{standardStream(stdin), standardStream(stdout), standardStream(stderr)}
	s.buffers, s.environment, s.aligned = map[string]memory.Pointer{}, map[string]*string{}, map[int64]bool{}
	s.listings = map[int64]*listing{}
	s.random.seed(1)
	s.options.start(m)
}

// finish reports a failure of the last flush, which the program cannot see.
func finish(m *cpe.Group) {
	if mpe := m.Cores[cpe.MPE]; flushAll(mpe) != 0 {
		m.Job.Findings.Errorf(diag.Runtime, mpe.Pos(), "a file could not be completed at the end of the program").Fix = "make room on its disk"
	}
}

// returning makes a function with an integer result.
func returning(f func(c *cpe.Core) int64) cpe.Function {
	return func(c *cpe.Core) { c.ReturnInt(f(c)) }
}

// returningPtr makes a function with a pointer result.
func returningPtr(f func(c *cpe.Core) memory.Pointer) cpe.Function {
	return func(c *cpe.Core) { c.ReturnPtr(f(c)) }
}

func constant(n int64) cpe.Function { return func(c *cpe.Core) { c.ReturnInt(n) } }

func truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// report records a finding whose message starts with the function's name.
func report(c *cpe.Core, severity diag.Severity, code diag.Code, fix, format string, args ...any) {
	c.Report(diag.Finding{Code: code, Severity: severity, Message: c.Site.Callee + " " + fmt.Sprintf(format, args...), Fix: fix})
}
