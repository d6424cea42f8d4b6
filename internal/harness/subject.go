// Package harness checks the OpenACC regions of a routine that nothing calls.
//
// The routine is cut down to its regions and what they need (slice.go), and copied
// with its callees out of the source tree (index.go). Package depend finds the
// inputs on which a subscript may leave its bounds or two iterations may meet, and
// a solver picks inputs that avoid both wherever a caller could (solve.go). A
// driver is added, whose runtime functions make those inputs (data.go). The program
// is compiled once, and run for each trial (trial.go).
//
// A finding of a trial is believed only if the made-up inputs cannot be its
// cause (judge.go). Otherwise it is at most a note that states the condition.
package harness

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"swsim/internal/build"
	"swsim/internal/compare"
	"swsim/internal/depend"
	"swsim/internal/diag"
	"swsim/internal/ir"
	"swsim/internal/link"
	"swsim/internal/poly"
	"swsim/internal/rt"
	"swsim/internal/source"
)

// The runtime functions of a driver.
const (
	makeCall    = "_check_make"    // root number, then lower bound and extent of each dimension; returns a pointer
	fillCall    = "_check_fill"    // root number, address of a Static variable
	realsCall   = "_check_reals"   // address, size of one, count
	readCall    = "_check_read"    // address, size of one, count
	renewCall   = "_check_renew"   // address of an array that a dropped statement may have set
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
	// Wanted, if set, chooses among the regions.
	Wanted func(*ir.Directive) bool
}

// A Subject is a routine with a driver, lowered.
type Subject struct {
	// Refused says why each region that is left out of Program cannot be checked.
	Refused map[source.Pos]string
	// Findings are those of the lowering.
	Findings diag.List

	lowered, driven *ir.Program
	routine         string
	fn              *ir.Func
	options         Options
	analysis        *depend.Analysis
	plan            *compare.Plan
	regions         []*region
	missing         []string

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

// Prepare makes a Subject of a function of the tree.
func (x *Index) Prepare(f *ir.Func, opts Options) *Subject {
	failed := map[source.Pos]string{}
	var errors diag.List
	for {
		s := &Subject{routine: f.Display, options: opts, settings: opts.Settings}
		s.build(x, f, failed)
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
			own := slices.DeleteFunc(slices.Clone(s.regions), func(r *region) bool { return !r.holds(finding.Pos) })
			if len(own) == 0 {
				own = s.regions
			}
			for _, r := range own {
				failed[r.Directive.Pos] = finding.Message
			}
		}
		if len(failed) == before {
			return &Subject{routine: f.Display, Refused: failed, Findings: errors}
		}
	}
}

func (s *Subject) build(x *Index, f *ir.Func, failed map[source.Pos]string) {
	extract := x.Extract(f, func(copied *ir.Func) {
		if s.options.Edit != nil {
			s.options.Edit(copied)
		}
		packHostArrays(copied)
		boundParameters(copied)
		s.Refused = x.slice(f, copied, func(d *ir.Directive) bool {
			return failed[d.Pos] == "" && (s.options.Wanted == nil || s.options.Wanted(d))
		}, s.options.Edit == nil)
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
	callee := calleesIn(prog)
	for _, f := range prog.Funcs {
		s.trapMissing(f, callee)
	}
	s.analysis = depend.Analyze(s.fn, depend.Options{Distinct: true, Callee: callee})
	s.collectConstants(prog)
	s.plan = compare.Mark(prog, true)
	for i, c := range s.plan.Constructs {
		if c.Host == s.fn {
			s.regions = append(s.regions, newRegion(s.analysis, c, i))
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

// collectConstants finds the real numbers and strings that the code may compare its inputs with.
func (s *Subject) collectConstants(prog *ir.Program) {
	s.thresholds = []float64{0}
	for _, f := range prog.Funcs {
		ir.Walk(f.Body, func(stmt ir.Stmt) bool {
			for _, e := range ir.Operands(stmt) {
				ir.Inspect(e, func(e ir.Expr) bool {
					if test, ok := e.(*ir.Binary); ok && test.Op.IsComparison() {
						for _, side := range []ir.Expr{test.X, test.Y} {
							if c, ok := side.(*ir.Const); ok && c.Scalar.IsFloat() && !slices.Contains(s.thresholds, c.Float()) {
								s.thresholds = append(s.thresholds, c.Float())
							}
						}
					}
					return true
				})
			}
			return true
		})
	}
	s.words = map[string][]string{}
	ir.Walk(s.fn.Body, func(stmt ir.Stmt) bool {
		var names, literals []string
		ir.StmtRefs(stmt, func(r *ir.Ref, _ ir.Use) {
			switch v := r.Var; {
			case v == nil || v.Type.Kind != ir.Character:
			case v.Storage != ir.Static || !v.Global.ReadOnly:
				names = append(names, v.Name)
			case len(v.Global.Init) == 1:
				literals = append(literals, string(v.Global.Init[0].Data))
			}
		})
		for _, name := range append(names, "") {
			for _, literal := range literals {
				if !slices.Contains(s.words[name], literal) {
					s.words[name] = append(s.words[name], literal)
				}
			}
		}
		return true
	})
}

// survey gathers what the solver needs.
func (s *Subject) survey() {
	a := s.analysis
	s.chains = map[*depend.Node]bool{}
	s.indexes, s.roles, s.inRegion = map[*depend.Table]bool{}, map[poly.Atom]role{}, map[*depend.Loop]bool{}
	s.rankOf, s.ways, s.unmeasured, s.results = map[*depend.Hazard]int{}, map[reachKey][]depend.System{}, map[*depend.Node]bool{}, map[*depend.Node]use{}
	for _, r := range s.regions {
		r.findSpreadLoops()
		s.spreadLoops = append(s.spreadLoops, r.loops...)
		for _, loop := range r.loops {
			r.obstacles = append(r.obstacles, loop.Test().Remaining(r.hasClause)...)
		}
		for _, obstacle := range r.obstacles {
			if obstacle.Kind == depend.Conflict && !s.followsData(obstacle) {
				s.raceHazards = append(s.raceHazards, obstacle.Hazards...)
			}
		}
		byRoot := map[*depend.Node][]*depend.Access{}
		for _, access := range r.accesses {
			byRoot[access.Node.Root()] = append(byRoot[access.Node.Root()], access)
		}
		for root, list := range byRoot {
			s.results[root] = max(s.results[root], r.useOf(root, list))
		}
	}
	for _, loop := range a.Loops {
		s.inRegion[loop] = s.inRegion[loop.Outer] || slices.Contains(s.spreadLoops, loop)
		for _, term := range loop.Reach {
			for _, x := range term.Atoms() {
				if term.Coef > 0 && s.roles[x] != lowerLimit {
					s.roles[x] = upperLimit
				} else if _, rest := loop.Reach.SplitConst(); term.Coef < 0 && len(rest) > 1 && s.roles[x] == plain {
					s.roles[x] = lowerLimit
				}
			}
		}
	}
	for _, access := range a.Accesses {
		for _, t := range a.Tables(access) {
			s.indexes[t] = true
		}
		if a.FollowsData(access) && len(a.Tables(access)) == 0 && !access.Write {
			s.chains[access.Node] = true
		}
		for _, h := range a.Bounds(access) {
			if _, known := s.rankOf[h]; !known {
				s.rankOf[h], s.boundsHazards = len(access.Ref.Index), append(s.boundsHazards, h)
			}
			s.unmeasured[access.Node.Root()] = s.unmeasured[access.Node.Root()] || len(h.Escapes()) == 0
		}
	}
	s.pinned = map[*depend.Symbol]int64{}
	for _, input := range a.Inputs {
		for _, t := range input.Node.Tables {
			if t.Least == input && t.Greatest != input {
				s.tables = append(s.tables, t)
			}
		}
		if _, initialised := initialValue(input); initialised && input.Kind != depend.Scalar {
			s.pinned[input], _ = initialValue(input)
		}
		if value, ok := parseInteger(s.settingFor(input)); ok {
			s.pinned[input] = value
		}
	}
}

// A use says whether the caller reads an array that a region has written.
type use uint8

const (
	scratch use = iota
	perhapsOutput
	output
)

// useOf judges an input by r's accesses to it.
func (r *region) useOf(root *depend.Node, accesses []*depend.Access) use {
	sameElements := slices.ContainsFunc(r.obstacles, func(o *depend.Obstacle) bool { return o.Kind == depend.Conflict && slices.Contains(accesses, o.Write) })
	declared := root.Var != nil && (root.Var.Intent == ir.Out || root.Var.Intent == ir.InOut)
	switch {
	case !root.Written:
		return scratch
	case !r.analysis.IsScratch(accesses):
		return output
	case sameElements || !slices.ContainsFunc(accesses, (*depend.Access).IsElement):
		return scratch
	case declared || accesses[len(accesses)-1].Write:
		return output
	}
	return perhapsOutput
}

func (s *Subject) followsData(o *depend.Obstacle) bool {
	return s.analysis.FollowsData(o.Write) || s.analysis.FollowsData(o.Other)
}

func (s *Subject) settingFor(input *depend.Symbol) string {
	if text, ok := s.settings[strings.ToLower(input.Name)]; ok || input.Kind == depend.Size || input.Node.InDescriptor() {
		return text
	}
	return s.settings[strings.ToLower(input.Node.Name)]
}

func parseInteger(text string) (int64, bool) {
	if truth, err := strconv.ParseBool(strings.ToLower(strings.Trim(text, "."))); err == nil && truth {
		return 1, true
	} else if err == nil {
		return 0, true
	}
	n, err := strconv.ParseInt(text, 10, 32)
	return n, err == nil
}

// Names returns the names that Settings may use, with the kinds of their types.
func (s *Subject) Names() map[string]ir.Kind {
	names := map[string]ir.Kind{}
	var visit func(n *depend.Node)
	visit = func(n *depend.Node) {
		if t := n.Type; t.Elem != nil {
			names[strings.ToLower(n.Name)] = depend.Element(t.Elem).Kind
		} else {
			names[strings.ToLower(n.Name)] = t.Kind
		}
		for _, part := range n.Parts {
			if n.Type.Kind == ir.Struct {
				visit(part)
			}
		}
	}
	if s.analysis != nil {
		for _, root := range s.analysis.Roots {
			visit(root)
		}
		for _, input := range s.analysis.Inputs {
			names[strings.ToLower(input.Name)] = ir.Int
		}
	}
	delete(names, "")
	return names
}

// IsValue reports whether text is a setting for an input of some kind.
func IsValue(kind ir.Kind, text string) (ok bool) {
	switch kind {
	case ir.Int, ir.Uint, ir.Logical:
		_, ok = parseInteger(text)
	case ir.Real, ir.Complex:
		_, ok = parseReal(text)
	}
	return ok || kind == ir.Character
}

func parseReal(text string) (float64, bool) {
	x, err := strconv.ParseFloat(strings.ReplaceAll(strings.ToLower(text), "d", "e"), 64)
	return x, err == nil
}
