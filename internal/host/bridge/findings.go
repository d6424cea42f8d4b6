package bridge

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"syscall"
	"time"

	"swsim/cpe"
	"swsim/internal/compile/exe"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/host/native"
	"swsim/internal/ir"
	"swsim/internal/memory"
)

// amend is the library's Finding hook.
func amend(c *cpe.Core, f *diag.Finding, a *cpe.Access) bool {
	h := hostOf(c)
	if a != nil && a.Object == nil {
		h.refuseOutside(f, a)
	}
	if a != nil && a.Object != nil && f.Code == diag.OutOfBounds && h.spareBytes(a.Object) > 0 {
		f.Details = append(slices.Clip(f.Details), "the block is a std::vector's, of which the size counts and not the capacity")
	}
	related := f.Related[:0:0]
	for _, other := range f.Related {
		other.Pos = h.program.sources.resolve(other.Pos)
		if other.Pos.IsValid() {
			related = append(related, other)
		}
	}
	f.Related = related
	if f.Code == diag.Race && a != nil {
		h.blameHost(c, f, a)
	}
	if f.Code == diag.Deadlock && h.program.Executable.StartsThreads && h.process.Threads.Load() > 0 {
		f.Details = append(slices.Clip(f.Details), "this assumes that no other thread of native code ends the wait: swsim does not wait for those")
	}
	if len(h.levels) > 0 && f.Code != diag.Deadlock && !slices.Contains(f.Details, backtraceHeading) {
		f.Details = append(slices.Clip(f.Details), describe(h.callersOf(c))...)
	}
	return true
}

// blameHost moves a race between native code and a CPE to the host's line, which is the one to mend.
func (h *host) blameHost(c *cpe.Core, f *diag.Finding, a *cpe.Access) {
	hosts, cpes := a.Site, c.Job.Image.Sites[a.Conflict.Site]
	if !c.IsMPE() {
		hosts, cpes = cpes, hosts
	}
	if !hosts.IsNative || !hosts.Pos.IsValid() || f.Pos == hosts.Pos {
		return
	}
	f.Related = []diag.Related{{Pos: f.Pos, Message: "a CPE writes it here"}}
	if !cpes.Write && cpes.Kind == exe.SiteAccess {
		f.Related[0].Message = "a CPE reads it here"
	}
	f.Pos = hosts.Pos
	f.Routine = hosts.Func.Display
}

// signalNames completes "native code ...".
var signalNames = map[syscall.Signal]string{
	syscall.SIGSEGV: "crashes with a segmentation fault", syscall.SIGBUS: "crashes with a bus error",
	syscall.SIGFPE: "divides an integer by zero, or raises a floating-point exception",
	syscall.SIGILL: "crashes at an illegal instruction", syscall.SIGTRAP: "crashes at a trap",
	syscall.SIGABRT: "aborts, as it does when an assertion fails or an exception is not caught",
}

// end ends the rank after its host has ended. It does not return.
func (h *host) end(c *cpe.Core) {
	status, signal := h.process.Status()
	crash := &h.process.Backtrace
	switch {
	case signalNames[syscall.Signal(crash.Signal.Load())] != "":
		h.crash = h.unwound(crash)
		c.Report(h.describeCrash(crash))
		c.Process.Status = status
		c.Stop(cpe.Fault{Kind: cpe.Segfault, Address: int64(crash.Address)})
	case signal == syscall.SIGPIPE:
		c.Abort(status)
	case signal != 0:
		// Whatever has sent it may have sent swsim one too, and then it is no fault of the program.
		const delivery = 100 * time.Millisecond
		time.Sleep(delivery)
		if !h.Interrupted() {
			c.Report(diag.Finding{Code: diag.Runtime, Message: fmt.Sprintf("native code is ended by signal %d (%s)", int(signal), signal)})
		}
		c.Abort(status)
	case status != 0 && len(h.levels) > 0 && h.levels[len(h.levels)-1].entry == nil:
		c.Report(diag.Finding{Code: diag.Runtime, Severity: diag.Note, Pos: h.levels[len(h.levels)-1].site.Pos,
			Message: fmt.Sprintf("native code ends the program in this call, with the status %d", status)})
	}
	c.Process.Exited = true // CPEs that went on would find the host's data destroyed
	c.Exit(status)
}

func (h *host) describeCrash(crash *native.Backtrace) diag.Finding {
	signal := syscall.Signal(crash.Signal.Load())
	f := diag.Finding{Code: diag.Runtime, Message: "native code " + signalNames[signal]}
	switch {
	case crash.Overflow != 0:
		f.Message = "the stack of native code is full"
		f.Fix = "end the recursion, allocate large arrays on the heap, or raise -host_stack"
	case signal == syscall.SIGSEGV && crash.Address < native.PageSize:
		f.Message += fmt.Sprintf(" at %#x, as through a null pointer", crash.Address)
	case signal == syscall.SIGSEGV:
		f.Message += fmt.Sprintf(" at %#x", crash.Address)
	}
	frames := h.crash
	if i := slices.IndexFunc(frames, func(f Frame) bool { return f.Pos.IsValid() }); i >= 0 {
		f.Pos = frames[i].Pos
		f.Routine = frames[i].Function
	}
	f.Details = describe(frames)
	return f
}

// locate finds where a busy host is, for a run that is interrupted.
func (h *host) locate(c *cpe.Core) {
	if !h.process.AskWhere() {
		return
	}
	for _, f := range h.unwound(&h.process.Backtrace) {
		if f.Pos.IsValid() {
			c.SetCaller(c.Job.AddSite(exe.Site{Pos: f.Pos, Func: &ir.Func{Display: f.Function, Language: ir.C}}))
			return
		}
	}
}

// A Frame is one call in a backtrace.
type Frame struct {
	Function string
	Pos      source.Pos // if it is known
	Library  string     // the shared one that it is in

	isOuter bool // it has led to the host's innermost calls
}

func (f Frame) String() string {
	switch {
	case f.Pos.IsValid():
		return fmt.Sprintf("%s at %s", f.Function, f.Pos.FileLine())
	case f.Library != "":
		return fmt.Sprintf("%s in %s", cmp.Or(f.Function, "a function"), f.Library)
	}
	return f.Function
}

const (
	backtraceHeading = "backtrace:"
	maxFrames        = 16
)

// gap stands for calls that are not known.
var gap = Frame{Function: "..."}

func describe(frames []Frame) []string {
	if len(frames) == 0 {
		return nil
	}
	lines := []string{backtraceHeading}
	if len(frames) > maxFrames {
		frames = slices.Concat(frames[:maxFrames/2], []Frame{gap}, frames[len(frames)-maxFrames/2:])
	}
	for _, f := range frames {
		lines = append(lines, "  "+f.String())
	}
	return lines
}

// isWorthNaming reports whether a call that is not in the user's source belongs in a backtrace.
func isWorthNaming(l native.Location) bool {
	isPlumbing := slices.ContainsFunc([]string{"std::", "__", "operator new"}, func(prefix string) bool { return strings.HasPrefix(l.Function, prefix) })
	return l.File == "" && l.Function != "" && !isPlumbing
}

// The functions of the host's runtime start with this. Beyond one of them a chain has nothing of the program's.
const (
	runtimePrefix = "swsim_"
	callOfHost    = runtimePrefix + "invoke"
)

// appendCalls adds the calls that a return address follows, and returns the runtime's function if it is in one.
func (h *host) appendCalls(frames []Frame, pc int64) (_ []Frame, runtime string) {
	for _, l := range h.program.sources.caller(pc) {
		switch {
		case l.IsUsers():
			frames = append(frames, Frame{Function: l.Function, Pos: h.program.sources.pos(l)})
		case strings.HasPrefix(l.Function, runtimePrefix):
			return frames, l.Function
		case isWorthNaming(l):
			frames = append(frames, Frame{Function: l.Function})
		}
	}
	return frames, ""
}

// unwound returns the calls of a backtrace that the host has made, and those that have led to them.
func (h *host) unwound(b *native.Backtrace) (frames []Frame) {
	for _, f := range b.Frames[:min(int(b.Count), len(b.Frames))] {
		name, _, _ := bytes.Cut(f.Library[:], []byte{0})
		if library, function, isLibrary := strings.Cut(string(name), " "); isLibrary {
			if function != "" || len(frames) == 0 {
				frames = append(frames, Frame{Function: native.Demangle(function), Library: library})
			}
			continue
		}
		var runtime string
		frames, runtime = h.appendCalls(frames, f.PC)
		if runtime == callOfHost {
			for _, outer := range h.outerCalls(nil) {
				outer.isOuter = true
				frames = append(frames, outer)
			}
		}
		if runtime != "" {
			break
		}
	}
	return frames
}

// nativeCallers returns the native calls that have led to a call of simulated code.
func (h *host) nativeCallers(l level) (frames []Frame) {
	for s := range h.spans(l.frame) {
		var runtime string
		frames, runtime = h.appendCalls(frames, s.pc)
		if runtime != "" || len(frames) > 4*maxFrames {
			break
		}
	}
	return frames
}

// callersOf returns the backtrace of a core, if any of that is native.
func (h *host) callersOf(c *cpe.Core) []Frame {
	var frames []Frame
	if site := c.UserSite(); !c.IsMPE() && site.Func != nil && !c.Group.Region.IsValid() {
		frames = append(frames, Frame{Function: site.Func.Display, Pos: site.Pos})
	}
	frames = append(frames, h.outerCalls(h.mpe.UserSite())...)
	if h.levels[0].entry.function == h.program.Main && !slices.ContainsFunc(h.levels[1:], func(l level) bool { return l.entry != nil }) {
		return nil
	}
	return frames
}

// outerCalls returns the calls of all levels. site is where the MPE is in simulated code, or nil.
func (h *host) outerCalls(site *exe.Site) (frames []Frame) {
	for _, l := range slices.Backward(h.levels) {
		if l.entry == nil {
			site = l.site
			continue
		}
		if site != nil && site.Func != nil && !site.IsNative {
			frames = append(frames, h.simulatedCallers(site, l.entry.function)...)
		}
		site = nil
		frames = append(frames, h.nativeCallers(l)...)
	}
	return frames
}

// simulatedCallers returns the calls from a site out to the function that the host has called.
func (h *host) simulatedCallers(site *exe.Site, outermost *ir.Func) []Frame {
	var latest memory.Pointer
	for _, s := range h.mpe.Job.Image.Statics {
		if s.Global == h.program.callers.latest.Global {
			latest = s.Start
		}
	}
	load := func(offset int64) int { return int(*memory.At[uint32](h.mpe.Memory, uint32(latest.Add(offset)))) }
	frames := []Frame{{Function: site.Func.Display, Pos: site.Pos}}
	seen := map[*ir.Func]bool{}
	for f := site.Func; f != outermost; {
		caller, isKnown := h.program.callers.of(f, load)
		if !isKnown || seen[f] {
			return append(frames, gap, Frame{Function: outermost.Display})
		}
		seen[f] = true
		f = caller.in
		frames = append(frames, Frame{Function: f.Display, Pos: caller.pos})
	}
	return frames
}
