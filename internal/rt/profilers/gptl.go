package profilers

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"swsim/cpe"
	"swsim/internal/ir"
	"swsim/internal/rt/libc"
	"swsim/internal/rt/mpi"
)

// A timer is a region of GPTL.
type timer struct {
	stopwatch
	name   string
	parent *timer // that was running when it first started
}

type gptl struct {
	isInitialized, isDisabled bool
	timers                    []*timer // in the order of their first starts
	byName                    map[string]*timer
	running                   []*timer
	summarized                []timer // as they were when the rank last asked for a summary
}

var gptlSlot = cpe.NewSlot[gptl]()

// A gptlCall is a call from C or Fortran. Each routine returns 0, or -1 if it fails.
type gptlCall struct {
	*cpe.Core
	*gptl
	fortran bool
}

const failure = -1

func succeed(gptlCall) int64 { return 0 }

var gptlRoutines = map[string]func(k gptlCall) int64{
	"initialize": func(k gptlCall) int64 {
		if k.isInitialized {
			return failure
		}
		k.isInitialized = true
		k.byName = map[string]*timer{}
		return 0
	},
	"finalize": func(k gptlCall) int64 {
		*k.gptl = gptl{summarized: k.summarized}
		return 0
	},
	"enable":  func(k gptlCall) int64 { return k.setDisabled(false) },
	"disable": func(k gptlCall) int64 { return k.setDisabled(true) },
	// There is one clock, one form of report, and no need for a handle.
	"setoption": succeed, "setutr": succeed, "init_handle": succeed, "_papilibraryinit": succeed, "process_namelist": succeed,
	"num_errors": succeed, "num_warn": succeed, "pr_set_write": succeed,
	"start": gptlCall.start, "start_handle": gptlCall.start,
	"stop": gptlCall.stop, "stop_handle": gptlCall.stop,
	"barrier": gptlCall.barrier,
	"reset": func(k gptlCall) int64 {
		for _, t := range k.timers {
			t.stopwatch = stopwatch{}
		}
		k.running = nil
		return 0
	},
	"reset_timer": query(func(_ gptlCall, t *timer) { t.stopwatch = stopwatch{depth: t.depth, began: t.began} }),
	"stamp": func(k gptlCall) int64 {
		for i, value := range []float64{k.Seconds(), k.Seconds(), 0} {
			k.StoreFloat(k.Ptr(i), 8, value)
		}
		return 0
	},
	"get_wallclock":        query(func(k gptlCall, t *timer) { k.StoreFloat(k.Ptr(2), 8, seconds(k.Core, t.total)) }),
	"get_wallclock_latest": query(func(k gptlCall, t *timer) { k.StoreFloat(k.Ptr(2), 8, seconds(k.Core, t.latest)) }),
	"get_count":            query(func(k gptlCall, t *timer) { k.StoreInt(k.Ptr(2), 4, t.calls) }),
	"query": query(func(k gptlCall, t *timer) {
		k.StoreInt(k.Ptr(2), 4, t.calls)
		k.StoreInt(k.Ptr(3), 4, int64(min(t.depth, 1)))
		for i, cycles := range []int64{t.total, t.total, 0} {
			k.StoreFloat(k.Ptr(4+i), 8, seconds(k.Core, cycles))
		}
	}),
	"get_nregions": func(k gptlCall) int64 {
		k.StoreInt(k.Ptr(1), 4, int64(len(k.timers)))
		return 0
	},
	"pr": func(k gptlCall) int64 {
		id := k.Int(0)
		if k.fortran {
			id = k.LoadInt(k.Ptr(0), 4)
		}
		return libc.WriteFile(k.Core, fmt.Sprint("timing.", id), k.report())
	},
	"pr_file":         func(k gptlCall) int64 { return libc.WriteFile(k.Core, k.text(0), k.report()) },
	"pr_summary":      func(k gptlCall) int64 { return libc.WriteFile(k.Core, "timing.summary", k.summary()) },
	"pr_summary_file": func(k gptlCall) int64 { return libc.WriteFile(k.Core, k.text(k.lastPointer()), k.summary()) },
	// The program's memory is not that of a real process, so these find out nothing.
	"get_memusage": fail, "print_memusage": fail, "print_rusage": fail,
}

func fail(gptlCall) int64 { return failure }

const refusedByGPTL = `get_regionname querycounters get_eventvalue get_threadwork startstop_val event_name_to_code event_code_to_name pr_set_append`

func gptlFunctions() functions {
	all := functions{}
	for name, run := range gptlRoutines {
		function := func(fortran bool) cpe.Function {
			return func(c *cpe.Core) {
				outcome := run(gptlCall{c, gptlSlot.Of(&c.Process.Slots), fortran})
				if c.State != cpe.Blocked {
					c.ReturnInt(outcome)
				}
			}
		}
		all["GPTL"+name] = function(false)
		all["gptl"+name+"_"] = function(true)
	}
	all["GPTL_PAPIlibraryinit"] = all["GPTL_papilibraryinit"]
	for name := range strings.FieldsSeq(refusedByGPTL) {
		all["GPTL"+name] = refusal("GPTL" + name)
		all["gptl"+name+"_"] = refusal("GPTL" + name)
	}
	return all
}

// text returns the only string among the arguments.
func (k gptlCall) text(i int) string {
	if k.fortran {
		return strings.TrimRight(string(k.Read(k.Ptr(i), k.Int(k.NumArgs()-1))), " ")
	}
	return cString(k.Core, i)
}

// lastPointer returns the number of that argument. Whether a communicator precedes it depends on how GPTL was built.
func (k gptlCall) lastPointer() int {
	i := k.NumArgs() - 1
	for i > 0 && k.ArgType(i) != ir.Ptr {
		i--
	}
	return max(i, 0)
}

func (k gptlCall) setDisabled(disabled bool) int64 {
	k.isDisabled = disabled
	return 0
}

// query makes a routine about the timer that the first argument names.
func query(answer func(gptlCall, *timer)) func(gptlCall) int64 {
	return func(k gptlCall) int64 {
		t := k.byName[k.text(0)]
		if t == nil {
			return failure
		}
		answer(k, t)
		return 0
	}
}

func (k gptlCall) start() int64 { return k.startTimer(k.text(0)) }
func (k gptlCall) stop() int64  { return k.stopTimer(k.text(0)) }

func (k gptlCall) startTimer(name string) int64 {
	if k.isDisabled {
		return 0
	}
	if !k.isInitialized {
		return failure
	}
	t := k.byName[name]
	if t == nil {
		t = &timer{name: name}
		if len(k.running) > 0 {
			t.parent = k.running[len(k.running)-1]
		}
		k.byName[name] = t
		k.timers = append(k.timers, t)
	}
	t.stopwatch.start(k.Cycles())
	k.running = append(k.running, t)
	return 0
}

func (k gptlCall) stopTimer(name string) int64 {
	if k.isDisabled {
		return 0
	}
	if !k.isInitialized {
		return failure
	}
	t := k.byName[name]
	if t == nil || !t.stopwatch.stop(k.Cycles()) {
		warnNotRunning(k.Core, name)
		return failure
	}
	i := slices.Index(k.running, t)
	k.running = slices.Delete(k.running, i, i+1)
	return 0
}

func (k gptlCall) barrier() int64 {
	if k.Stage == 0 {
		k.startTimer(k.text(1))
	}
	if !mpi.Barrier(k.Core, k.fortran) {
		return 0
	}
	return k.stopTimer(k.text(1))
}

func (k gptlCall) report() []byte {
	var text bytes.Buffer
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "GPTL, in virtual seconds\nname\tcalled\twallclock\tmax\tmin\n")
	children := map[*timer][]*timer{}
	for _, t := range k.timers {
		children[t.parent] = append(children[t.parent], t)
	}
	var list func(parent *timer, indent string)
	list = func(parent *timer, indent string) {
		for _, t := range children[parent] {
			fmt.Fprintf(table, "%s%s\t%d\t%.6f\t%.6f\t%.6f\n", indent, t.name, t.calls,
				seconds(k.Core, t.total), seconds(k.Core, t.longest), seconds(k.Core, t.shortest))
			list(t, indent+"  ")
		}
	}
	list(nil, "")
	table.Flush()
	return text.Bytes()
}

// summary covers the ranks that have asked for one so far, so the last to ask writes the whole.
func (k gptlCall) summary() []byte {
	k.summarized = nil
	for _, t := range k.timers {
		k.summarized = append(k.summarized, *t)
	}
	var names []string
	totals, ranks := map[string]*stopwatch{}, map[string]int64{}
	for _, p := range k.Job.Ranks {
		for _, t := range gptlSlot.Of(&p.Slots).summarized {
			if totals[t.name] == nil {
				totals[t.name] = new(stopwatch)
				names = append(names, t.name)
			}
			totals[t.name].add(t.total)
			totals[t.name].calls += t.calls
			ranks[t.name]++
		}
	}
	var text bytes.Buffer
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "GPTL, in virtual seconds for each rank\nname\tcalled\tranks\tmean\tmax\tmin\n")
	for _, name := range names {
		all := totals[name]
		fmt.Fprintf(table, "%s\t%d\t%d\t%.6f\t%.6f\t%.6f\n", name, all.calls, ranks[name],
			seconds(k.Core, all.total/ranks[name]), seconds(k.Core, all.longest), seconds(k.Core, all.shortest))
	}
	table.Flush()
	return text.Bytes()
}
