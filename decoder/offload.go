package decoder

import (
	"fmt"
	"strings"

	"swsim/internal/host/lazy"
)

var offloadFormats = [][]format{
	opening(func() block { return new(offloadFailure) }, "Libomptarget"),
}

// An offloadFailure is a failure of LLVM's offloading runtime, which some
// OpenACC compilers for other accelerators use.
type offloadFailure struct {
	at       Location
	pointer  string // the host pointer that has no counterpart on the device
	problem  string
	mappings []mapping
	fatal    bool
}

type mapping struct {
	start, size uint64
	name        string
}

var (
	kernelLine   = lazy.Regexp(`Entering OpenMP kernel at (\S+?):(\d+)`)
	problemLine  = lazy.Regexp(`Libomptarget error: (.*)`)
	hostPtrText  = lazy.Regexp(`Host ptr (0x[0-9a-f]+) does not have a matching`)
	mappingLine  = lazy.Regexp(`info: (0x[0-9a-f]+) 0x[0-9a-f]+ (\d+) \w+ (?:\w+ )?(\S+) at`)
	offloadFatal = lazy.Regexp(`(?:(\S+?):(\d+):\d+: )?Libomptarget fatal error \d+: (.*)`)
)

func (o *offloadFailure) take(l line) bool {
	if o.fatal || !strings.Contains(l.text, "Libomptarget") {
		return false
	}
	var problem string
	if m := kernelLine().FindStringSubmatch(l.text); m != nil {
		if o.problem != "" {
			return false
		}
		*o = offloadFailure{at: Location{File: m[1], Line: parseNumber(m[2])}}
	} else if m := mappingLine().FindStringSubmatch(l.text); m != nil && len(o.mappings) < maxFrames {
		start, _ := parseHex(m[1])
		o.mappings = append(o.mappings, mapping{start, uint64(max(0, parseNumber(m[2]))), m[3]})
	} else if m := offloadFatal().FindStringSubmatch(l.text); m != nil {
		o.fatal, problem = true, m[3]
		if m[1] != "" {
			o.at = Location{File: m[1], Line: parseNumber(m[2])}
		}
	} else if capture(problemLine, l.text, &problem) {
		capture(hostPtrText, problem, &o.pointer)
	}
	if o.problem == "" {
		o.problem = problem
	}
	return true
}

func (o *offloadFailure) explain(e *Event) {
	if o.problem == "" && !o.fatal {
		return
	}
	e.Kind, e.Source, e.Summary = Offload, o.at, "an offloaded region could not be started"
	if o.at.File != "" {
		e.Summary = fmt.Sprintf("the offloaded region at %s:%d could not be started", o.at.File, o.at.Line)
	}
	e.fact("This is not Sunway output. It comes from libomptarget, LLVM's runtime for GPUs and similar accelerators.")
	e.fact("The runtime says: %s", o.problem)
	pointer, ok := parseHex(o.pointer)
	if !ok {
		e.step("Run again with LIBOMPTARGET_INFO=-1 for the runtime's full account.")
		return
	}
	e.Address = &pointer
	var names []string
	for _, m := range o.mappings {
		if pointer-m.start < m.size {
			e.fact("%#x lies in the mapped array %s.", pointer, m.name)
			e.step("Check that %s is still mapped when the region starts.", m.name)
			return
		}
		names = append(names, m.name)
	}
	if names != nil {
		e.fact("%#x lies in none of the mapped arrays (%s), which did reach the device.", pointer, strings.Join(names, ", "))
	} else {
		e.missing("The table of mapped arrays, which LIBOMPTARGET_INFO=-1 prints.")
	}
	e.cause("The pointer identifies the kernel itself, whose device code was never registered. That happens when it is in a shared library that was linked without the offload flags.")
	e.step("Pass the offload flags when linking the shared library too, or link the kernel statically.")
}
