package codegen

import (
	"fmt"
	"slices"

	"swsim/internal/compile/exe"
	"swsim/internal/compile/subobject"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
	"swsim/internal/rt/catalog"
)

// vacancies is how many functions a run can add to its program.
const vacancies = 4096

// withVacancies returns prog, and if that may add code, empty functions after its own.
// The table cannot grow, so they hold the numbers and slots for that code.
func withVacancies(prog *ir.Program) *ir.Program {
	addsCode := false
	for _, f := range prog.Funcs {
		ir.Walk(f.Body, func(s ir.Stmt) bool {
			call, isCall := s.(*ir.Call)
			addsCode = addsCode || isCall && catalog.Lookup(call.Func).Has(catalog.AddsCode)
			return !addsCode
		})
	}
	if !addsCode {
		return prog
	}
	roomy := &ir.Program{Globals: prog.Globals, Funcs: slices.Clone(prog.Funcs)}
	for i := range vacancies {
		roomy.Funcs = append(roomy.Funcs, &ir.Func{Name: fmt.Sprint("vacancy.", i), Side: ir.CPE})
	}
	return roomy
}

// Add adds a linked program for the CPEs, whose variables are in place, and lets CPEs be started on some of
// its functions. It renames the functions, so that they meet no others. It returns the number of the first.
func (l *Lazy) Add(prog *ir.Program, statics []exe.Static, entries []*ir.Func, diags *diag.List) (first int) {
	g := l.g
	first = l.vacant
	if first+len(prog.Funcs) > l.Funcs() {
		diags.Errorf(diag.Limit, source.Pos{}, "the program has built more than the limit of %d functions of OpenCL", vacancies)
		return first
	}
	l.vacant += len(prog.Funcs)
	g.diags = diags
	for _, s := range statics {
		g.statics[s.Global] = s
	}
	for _, entry := range entries {
		g.addressed[first+slices.Index(prog.Funcs, entry)] = true
	}
	rename(prog, fmt.Sprint("@", first))
	prog, g.image.Subobjects = subobject.Confine(prog, g.image.Subobjects)
	for n, f := range prog.Funcs {
		i := first + n
		g.image.Funcs[i], g.funcIndex[f.Name] = f, i
		g.wasmFuncs[i] = g.module.Declare(g.signatureOf(f))
		l.funcs[i].index, l.numbers[g.wasmFuncs[i]] = g.wasmFuncs[i], i
	}
	makesPointers := g.makesPointers // the helpers have been made for that
	for n, f := range prog.Funcs {
		g.summaries[first+n] = g.summarize(f)
	}
	g.makesPointers = makesPointers
	return first
}

func rename(prog *ir.Program, suffix string) {
	isOwn := map[string]bool{}
	for _, f := range prog.Funcs {
		isOwn[f.Name] = true
		f.Name += suffix
	}
	for _, f := range prog.Funcs {
		ir.Walk(f.Body, func(s ir.Stmt) bool {
			if call, isCall := s.(*ir.Call); isCall && isOwn[call.Func] {
				call.Func += suffix
			}
			return true
		})
	}
}
