// Package harness checks the OpenACC regions of a routine that nothing calls.
//
// The routine is cut down to its regions and what they need (slice.go), and copied
// with its callees out of the source tree (extract.go). Package depend finds the
// inputs on which a subscript may leave its bounds or two iterations may meet, and
// a solver picks inputs that avoid both wherever a caller could (solve.go). A
// driver is added, whose runtime functions make those inputs (data.go). The program
// is compiled once, and run for each trial (trial.go).
//
// A finding of a trial is believed only if the made-up inputs cannot be its
// cause (judge.go). What the analysis cannot rule out and no trial has shown is never
// dropped: it becomes a condition of the verdict, or a warning (doubt.go, lost.go).
package harness

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"swsim/internal/analysis/depend"
	"swsim/internal/analysis/effects"
	"swsim/internal/analysis/poly"
	"swsim/internal/check/compare"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/driver/build"
	"swsim/internal/ir"
	"swsim/internal/ir/link"
	"swsim/internal/rt"
)

// The runtime functions of a driver.
const (
	makeCall    = "_check_make"    // root number, then lower bound and extent of each dimension; returns a pointer
	fillCall    = "_check_fill"    // root number, address of a Static variable
	realsCall   = "_check_reals"   // address, size of one, count
	readCall    = "_check_read"    // address, size of one, count
	renewCall   = "_check_renew"   // address of an array that a dropped statement may have set
	receiveCall = "_check_receive" // address of what gets its value from outside. It is never run
	useCall     = "_check_use"     // any values
	returnCall  = "_check_return"  // the caller reads the results
	missingCall = "_check_missing" // number of the reason
)

// Options say how to make a Subject.
type Options struct {
	Build *build.Options
	// Settings pin inputs, by their names in lower case.
	Settings map[string]string
	// Data is the set of real numbers and strings that the first trial uses.
	Data int
	// Edit, if set, changes the copy of the routine first.
	Edit func(*ir.Func)
	// Wanted, if set, chooses among the regions by their positions.
	Wanted func(source.Pos) bool
	// IsBrief sums up the conditions on the bounds of arrays in one.
	IsBrief bool
	// RunsAll runs even the regions that the analysis has settled.
	RunsAll bool
	// Through, if set, leads from the caller whose inputs are made up to the routine.
	Through effects.Chain
}

// A Refusal says why a region cannot be checked.
type Refusal struct {
	Reason string
	Cause  source.Pos // the statement that is in the way, if one is
}

// A Subject is a routine with a driver, lowered.
type Subject struct {
	// Refused says why each region that is left out of Program cannot be checked.
	Refused map[source.Pos]Refusal
	// Findings are those of the lowering.
	Findings diag.List

	lowered, driven *ir.Program
	routine         *Routine
	fn              *ir.Func
	options         Options
	analysis        *depend.Analysis
	plan            *compare.Plan
	regions         []*region
	missing         []string
	provisos        map[*depend.Hazard][]poly.Poly
	extents         []poly.Poly // of the arrays that are used
	shifts          []poly.Poly

	settings      map[string]string
	pinned        map[*depend.Symbol]int64
	tables        []*depend.Table // with more than one element
	indexes       map[*depend.Table]bool
	chains        map[*depend.Node]bool // read at a subscript that a loop carries, as the links of a list are
	roles         map[poly.Atom]role
	spreadLoops   []*depend.Loop
	inRegion      map[*depend.Loop]bool
	boundsHazards []*depend.Hazard
	raceHazards   []*depend.Hazard
	rankOf        map[*depend.Hazard]int // of the array that it is about
	ways          map[reachKey][]depend.System
	unmeasured    map[*depend.Node]bool // some access to it has an unknown subscript
	results       map[*depend.Node]use
	thresholds    []float64
	words         map[string][]string // the literals that each string meets; all, under ""
}

// Prepare makes a Subject of the routine.
func (r *Routine) Prepare(opts Options) *Subject {
	failed := map[source.Pos]Refusal{}
	var errors diag.List
	for {
		s := &Subject{routine: r, options: opts, settings: opts.Settings}
		s.build(failed)
		if !s.Findings.HasErrors() {
			maps.Copy(s.Refused, failed)
			s.Findings.Merge(&errors)
			return s
		}
		// A region that cannot be lowered is left out, and costs no other.
		before := len(failed)
		for _, finding := range s.Findings.Findings {
			if finding.Severity != diag.Error {
				continue
			}
			errors.Add(*finding)
			own := slices.DeleteFunc(slices.Clone(s.regions), func(other *region) bool { return !other.holds(finding.Pos) })
			if len(own) == 0 {
				own = s.regions
			}
			for _, region := range own {
				failed[region.Directive.Pos] = Refusal{Reason: finding.Message}
			}
		}
		if len(failed) == before {
			return &Subject{routine: r, Refused: failed, Findings: errors}
		}
	}
}

func (s *Subject) build(failed map[source.Pos]Refusal) {
	x, f := s.routine.index, s.routine.fn
	if chain := s.options.Through; chain != nil {
		f = chain[0].Caller
	}
	extract := x.Extract(f, func(copied *ir.Func) {
		wanted := map[source.Pos]bool{}
		s.routine.inline(copied, s.options.Through, func(own *ir.Func) {
			if s.options.Edit != nil {
				s.options.Edit(own)
			}
			for _, d := range Regions(own) {
				wanted[d.Pos] = failed[d.Pos].Reason == "" && (s.options.Wanted == nil || s.options.Wanted(d.Pos))
			}
		})
		packHostArrays(copied)
		boundParameters(copied)
		s.Refused = s.routine.slice(f, copied, wanted, s.options.Edit == nil)
		copied.Name, copied.Linkage = copied.Name+".checked", ir.Exported
		if recursive := x.callee(f, f.Name); recursive == f && f.Name != link.Main {
			copied.Name = f.Name
		}
	})
	s.fn = extract.Copies[f]
	if len(Regions(s.fn)) == 0 {
		return
	}
	prog := extract.link()
	linked := effects.Linked(prog, isRuntime)
	callee := func(name string) *ir.Func { return linked.Callee(nil, name) }
	for _, f := range prog.Funcs {
		s.trapMissing(f, callee)
	}
	s.analysis = analyzeIn(effectsOf(prog), s.fn)
	s.analysis.Freeze()
	s.collectConstants(prog)
	s.plan = compare.Mark(prog, true)
	for i, c := range s.plan.Constructs {
		if c.Host == s.fn {
			s.regions = append(s.regions, newRegion(s.routine, s.analysis, c, i))
		}
	}
	// One kernel for each region compiles faster, and the inputs are small.
	faithful := *s.options.Build
	faithful.Faithful = true
	lowered := build.Lower(prog, &faithful, &s.Findings)
	if s.Findings.HasErrors() {
		return
	}
	s.plan.Attach(lowered)
	s.survey()
	s.lowered = prog
}

// Program returns the routine with its driver, or nil if no region can run.
func (s *Subject) Program() *ir.Program {
	if s.driven == nil && s.lowered != nil {
		s.plan.Insert()
		s.addDriver(s.lowered)
		s.driven = link.Prune(s.lowered, link.Main)
	}
	return s.driven
}

// link links the extract. What the linker has to say is about the whole tree, not
// about one routine, and is dropped.
func (e *Extract) link() *ir.Program {
	return link.Link(e.Units, link.Options{IsRuntime: isRuntime, MultipleDefinitions: true, Partial: func(link.Undefined) {}}, new(diag.List))
}

func isRuntime(name string) bool { return strings.HasPrefix(name, "_check_") || rt.Defines(name) }

// trapMissing makes what f lacks end the trial, if the trial ever gets there.
func (s *Subject) trapMissing(f *ir.Func, callee func(string) *ir.Func) {
	f.Body = ir.Rewrite(f.Body, func(stmt ir.Stmt) []ir.Stmt {
		var reason string
		switch stmt := stmt.(type) {
		case *ir.Invalid:
			reason = stmt.Reason
		case *ir.Call:
			if stmt.Target == nil && callee(stmt.Func) == nil && callee(ir.CPEPrefix+stmt.Func) == nil && !isRuntime(stmt.Func) {
				reason = undefined(stmt.Func)
			}
		}
		if reason == "" {
			return []ir.Stmt{stmt}
		}
		s.missing = append(s.missing, fmt.Sprintf("it needs %s: %s", stmt.Position().FileLine(), reason))
		return []ir.Stmt{&ir.Call{At: ir.At{Pos: stmt.Position()}, Func: missingCall, Args: []ir.Expr{ir.Int64(int64(len(s.missing) - 1))}}}
	})
}
