// Package profilers stands in for the profiling libraries that Sunway programs link: GPTL, lwpf,
// swlu and the penv_ counters. They measure virtual time, and count no other event.
package profilers

import (
	"fmt"
	"maps"
	"strings"

	"swsim/cpe"
	"swsim/internal/diag"
)

type functions = map[string]cpe.Function

// Library returns them all.
func Library() cpe.Library {
	all := gptlFunctions()
	maps.Copy(all, lwpfFunctions)
	maps.Copy(all, swluFunctions())
	return cpe.Library{Functions: all, Family: counterFunction, Start: func(g *cpe.Group) { counterSlot.Of(&g.Slots) }} // before any CPE reads it
}

// A stopwatch adds up the cycles between its starts and stops.
type stopwatch struct {
	calls, total      int64
	shortest, longest int64
	latest            int64
	began             int64
	depth             int // it may be started again, by recursion
}

func (s *stopwatch) start(now int64) {
	if s.depth == 0 {
		s.began = now
	}
	s.depth++
}

// stop reports false if s is not running.
func (s *stopwatch) stop(now int64) bool {
	if s.depth == 0 {
		return false
	}
	s.depth--
	s.calls++
	if s.depth == 0 {
		s.add(now - s.began)
	}
	return true
}

func (s *stopwatch) add(cycles int64) {
	if s.total == 0 || cycles < s.shortest {
		s.shortest = cycles
	}
	s.longest = max(s.longest, cycles)
	s.latest = cycles
	s.total += cycles
}

func seconds(c *cpe.Core, cycles int64) float64 { return float64(cycles) / c.Job.Config.Chip.Hz }

func cString(c *cpe.Core, i int) string { return string(c.CString(c.Ptr(i), -1)) }

func warnNotRunning(c *cpe.Core, name string) {
	c.Report(diag.Finding{Code: diag.Runtime, Severity: diag.Warning, Variable: name,
		Message: fmt.Sprintf("the timer %q is stopped, but is not running", name), Fix: "start it first, under the same name"})
}

func refusal(name string) cpe.Function {
	return func(c *cpe.Core) {
		c.Trap(diag.Finding{Code: diag.Unsupported, Message: name + " is not supported"}, cpe.Fault{})
	}
}

var samplers = cpe.NewSlot[stopwatch]()

// swluFunctions are those of a profiler that samples the program counter, which a simulated core has not got.
func swluFunctions() functions {
	sampler := func(c *cpe.Core) *stopwatch { return samplers.Of(&c.Process.Slots) }
	all := functions{}
	define := func(names string, f cpe.Function) {
		for name := range strings.FieldsSeq(names) {
			all[name] = f
			all[name+"_"] = f
		}
	}
	define("swlu_prof_init swlu_prof_init_withcomm swlu_prof_set_print_every samprof_init swlu_debug_init swlu_build_symtable", func(*cpe.Core) {})
	define("swlu_prof_start samprof_start", func(c *cpe.Core) { sampler(c).start(c.Cycles()) })
	define("swlu_prof_stop samprof_stop", func(c *cpe.Core) { sampler(c).stop(c.Cycles()) })
	define("swlu_prof_print samprof_print", func(c *cpe.Core) {
		fmt.Fprintf(c.Job.Config.Stderr, "swlu: rank %d was profiled for %.6f s of virtual time; swsim run --profile says where that went\n",
			c.Process.Rank, seconds(c, sampler(c).total))
	})
	for name := range strings.FieldsSeq("swlu_backtrace swlu_backtrace_symbols swlu_show_callstack swlu_findsym swlu_findsym_byname") {
		define(name, refusal(name))
	}
	return all
}
