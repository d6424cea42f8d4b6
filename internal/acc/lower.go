// Package acc lowers OpenACC directives as the Sunway compilers do, from IR to IR.
//
// Each compute construct is first planned, as a Region: which loops are dealt
// over the CPEs (loops.go), where each variable lives (classify.go), and which
// pieces of arrays the copy clauses move into LDM (pieces.go). The plan is then
// emitted as a CPE function and a launch (kernel.go). Emission leaves the plan
// unchanged, so a region can have a second, direct kernel (direct.go): one without
// transfers or cyclic order, for the calls in which nobody can tell. Package reach
// and proof.go find the objects that need no checks for races.
//
// Lowered code stands alone: it calls the functions named in package abi, and
// describes itself to them in constant Globals.
package acc

import (
	"swsim/internal/analysis/effects"
	"swsim/internal/diag"
	"swsim/internal/ir"
)

// Options say how to lower.
type Options struct {
	LDMSize int64
	// SharedScalars keeps scalars that no clause names in main memory, to show
	// what a compiler that does not privatise them would do.
	SharedScalars bool
	// Serial ignores the directives.
	Serial bool
	// Faithful runs every region exactly as the compiler lowers it. Otherwise
	// transfers are left out and iterations reordered where nobody can tell (direct.go).
	Faithful bool
	// Timed is like Faithful, but for one shortcut that costs no virtual time: objects that cannot race are not tracked.
	Timed bool
	// Debugged leaves the choice between the two to the debugger, at each launch.
	Debugged bool
	// IsRuntime reports whether the runtime libraries define a name. If it is nil, they define all that the program does not.
	IsRuntime func(name string) bool
}

type lowerer struct {
	prog  *ir.Program
	opts  Options
	diags *diag.List

	funcs     map[string]*ir.Func
	accesses  map[ir.Stmt][]*access
	effects   *effects.Analysis
	symbols   map[string]int        // how often each made-up name has been used
	unlowered map[*ir.Func]*ir.Func // copies of the functions that have directives
	pending   []*ir.Func            // CPE functions whose callees are still the MPE's

	isTentative bool // it serves a Planner
}

// Lower replaces every directive of a linked program, and returns the plans of
// its regions in program order.
func Lower(prog *ir.Program, opts Options, diags *diag.List) []*Region {
	if opts.Serial {
		for _, f := range prog.Funcs {
			f.Body = WithoutDirectives(f.Body)
		}
		return nil
	}
	l := &lowerer{prog: prog, opts: opts, diags: diags, funcs: map[string]*ir.Func{},
		accesses: map[ir.Stmt][]*access{}, symbols: map[string]int{}, unlowered: map[*ir.Func]*ir.Func{}}
	var hosts []*host
	for _, f := range prog.Funcs {
		l.funcs[f.Name] = f
		if len(ir.Directives(f.Body)) > 0 {
			normalize(f)
			hosts = append(hosts, &host{lowerer: l, fn: f})
			l.unlowered[f] = f.Clone()
		}
	}
	l.analyzeEffects()
	for _, h := range hosts {
		h.warnOfUnmapped()
	}
	for _, h := range hosts {
		if h.fn.Side == ir.MPE {
			h.isolateAll()
		}
	}
	l.analyzeEffects() // of the code as it is now
	// All plans are made before any is emitted, since they look into callees.
	var regions []*Region
	for _, h := range hosts {
		if h.fn.Side == ir.MPE {
			regions = append(regions, h.plan()...)
		} else {
			l.lowerRoutine(h.fn)
		}
	}
	for _, r := range regions {
		r.emitKernels()
	}
	l.copyCallees()
	for _, h := range hosts {
		if h.fn.Side == ir.MPE {
			h.emit()
		}
	}
	return regions
}

func (l *lowerer) analyzeEffects() {
	whole := effects.Linked(l.prog, l.opts.IsRuntime)
	whole.IsWhole = true
	l.effects = effects.Analyze(whole)
}

// WithoutDirectives returns body with each directive replaced by the code under it.
func WithoutDirectives(body []ir.Stmt) []ir.Stmt {
	return ir.Rewrite(body, func(s ir.Stmt) []ir.Stmt {
		if d, ok := s.(*ir.Directive); ok {
			return d.Body
		}
		return []ir.Stmt{s}
	})
}
