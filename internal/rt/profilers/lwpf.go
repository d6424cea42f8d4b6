package profilers

import (
	"bytes"
	"fmt"
	"slices"
	"text/tabwriter"

	"swsim/cpe"
	"swsim/internal/rt/libc"
)

// A kernel is a stretch of CPE code that lwpf times.
type kernel struct {
	unit, name string
	byCore     [cpe.CPEs + 1]stopwatch
}

type lwpf struct {
	units   [cpe.CPEs + 1]string // that each core has entered
	kernels []*kernel            // in the order of their first starts
}

var lwpfSlot = cpe.NewSlot[lwpf]()

func lwpfOf(c *cpe.Core) *lwpf { return lwpfSlot.Of(&c.Group.Slots) }

// lwpfFunctions serve the macros of lwpf.h.
var lwpfFunctions = functions{
	"__lwpf_init":  func(c *cpe.Core) { lwpfOf(c).kernels = nil },
	"__lwpf_enter": func(c *cpe.Core) { lwpfOf(c).units[c.ID] = cString(c, 0) },
	"__lwpf_start": func(c *cpe.Core) { lwpfOf(c).stopwatch(c).start(c.Cycles()) },
	"__lwpf_stop": func(c *cpe.Core) {
		if !lwpfOf(c).stopwatch(c).stop(c.Cycles()) {
			warnNotRunning(c, cString(c, 0))
		}
	},
	"__lwpf_report": func(c *cpe.Core) { libc.Print(c, c.Ptr(0), lwpfOf(c).report(c.Int(1) != 0)) },
}

// stopwatch returns the core's for the kernel that the first argument names.
func (l *lwpf) stopwatch(c *cpe.Core) *stopwatch {
	unit, name := l.units[c.ID], cString(c, 0)
	i := slices.IndexFunc(l.kernels, func(k *kernel) bool { return k.unit == unit && k.name == name })
	if i < 0 {
		i = len(l.kernels)
		l.kernels = append(l.kernels, &kernel{unit: unit, name: name})
	}
	return &l.kernels[i].byCore[c.ID]
}

func (l *lwpf) report(listsCores bool) []byte {
	var text bytes.Buffer
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "lwpf, in virtual cycles for each CPE\nunit\tkernel\tCPEs\tcalls\tmean\tleast\tmost\n")
	for _, k := range l.kernels {
		var all stopwatch
		var cores int64
		for id, s := range k.byCore {
			if s.calls > 0 {
				cores++
				all.calls += s.calls
				all.add(s.total)
			}
			if s.calls > 0 && listsCores {
				fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%d\n", k.unit, k.name, cpe.CoreName(id), s.calls, s.total)
			}
		}
		fmt.Fprintf(table, "%s\t%s\t%d\t%d\t%d\t%d\t%d\n", k.unit, k.name, cores, all.calls, all.total/max(cores, 1), all.shortest, all.longest)
	}
	table.Flush()
	return text.Bytes()
}
