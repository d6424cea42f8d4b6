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
	return machine.Library{Functions: all, Start: start, Finish: finish}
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

// ahead returns, unchecked, the bytes from p to the end of its object. The
// caller then passes examine as many as it has looked at.
func ahead(c *machine.Core, p machine.Pointer) []byte {
	if room := c.Room(p); room > 0 {
		return c.Raw(p, room)
	}
	return nil
}

// examine checks a read of bytes that decide the function's result.
func examine(c *machine.Core, p machine.Pointer, size int64) {
	c.Read(p, size)
	if p.IsLocal() && size > 0 && size <= c.Room(p) {
		c.UseUnset(c.OriginAt(p, size), "the result of "+c.Site.Callee)
	}
}

// noLimit is the limit on the length of a string that must end in a NUL.
const noLimit = 1 << 62

// text reads the string at p, of at most limit bytes. The result aliases memory.
func text(c *machine.Core, p machine.Pointer, limit int64) []byte {
	s := c.CString(p, limit)
	if p.IsLocal() {
		examine(c, p, min(int64(len(s))+1, limit, c.Room(p)))
	}
	return s
}

func textArg(c *machine.Core, i int) []byte   { return text(c, c.Ptr(i), noLimit) }
func stringArg(c *machine.Core, i int) string { return string(textArg(c, i)) }

// sizeArg returns a size_t that serves as an upper limit, and so may be huge.
func sizeArg(c *machine.Core, i int) int64 { return int64(min(uint64(c.Int(i)), noLimit)) }

// storeText writes s and a NUL.
func storeText(c *machine.Core, p machine.Pointer, s []byte) {
	to := c.Write(p, int64(len(s))+1)
	to[copy(to[:len(s)], s)] = 0
}

func loadPtr(c *machine.Core, p machine.Pointer) machine.Pointer {
	return machine.Pointer(c.LoadInt(p, 8))
}

// storePtr writes a pointer through an optional parameter.
func storePtr(c *machine.Core, p, value machine.Pointer) {
	if !p.IsNull() {
		c.StoreInt(p, 8, int64(value))
	}
}

// storeWords writes consecutive integers of one size through an optional parameter.
func storeWords(c *machine.Core, p machine.Pointer, size int64, values ...int64) {
	if p.IsNull() {
		return
	}
	for i, v := range values {
		c.StoreInt(p.Add(size*int64(i)), size, v)
	}
}

// staticBuffer returns the library's own block for one purpose.
func staticBuffer(c *machine.Core, purpose string, size int64) machine.Pointer {
	buffers := stateOf(c).buffers
	if buffers[purpose].IsNull() {
		buffers[purpose] = allocate(c, size, "the C library's buffer")
	}
	return buffers[purpose]
}

// staticText returns a lasting string with the contents of s.
func staticText(c *machine.Core, s string) machine.Pointer {
	p := staticBuffer(c, "text "+s, int64(len(s))+1)
	if !p.IsNull() {
		copy(c.Raw(p, int64(len(s))), s)
	}
	return p
}
