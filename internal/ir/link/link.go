// Package link joins the units of a program, as the Sunway linker joins objects.
//
// Functions of a CPE unit get the prefix slave_, and so do the names that they
// call; data names have no prefix. A name that no unit defines may belong to the
// runtime, which serves both sides under the plain name. A name that ends in one
// underscore also finds one that ends in two, and the reverse. Internal symbols
// get a numeric suffix.
//
// What the real linker refuses is an error. What it accepts and then runs wrongly
// (a call or a COMMON block that does not match) is a warning, so that the run
// can go on and show the effect.
package link

import (
	"fmt"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

// Main is the link name of the main program.
const Main = "main"

// Options say how to link.
type Options struct {
	// IsRuntime reports whether the runtime libraries have a function.
	IsRuntime func(name string) bool
	// MultipleDefinitions lets the first of two definitions win, as -zmuldefs does.
	MultipleDefinitions bool
	// Partial, if set, links code that is not a whole program. No main is needed,
	// and each use of an undefined name is handed to Partial instead of being an
	// error. An undefined Global is then defined as its user declared it.
	Partial func(Undefined)
	// Native, if set, links the code that is not simulated, once the units are joined. It
	// returns the functions that such code may call, and the names that it defines.
	Native func(*ir.Program, []Undefined) (roots []string, defined map[string]bool)
}

// Undefined is one use of a name that nothing defines for its user's side.
type Undefined struct {
	Name   string
	Pos    source.Pos
	User   *ir.Func   // nil in the initialiser of Holder
	Holder *ir.Global // nil in a function
	Data   *ir.Global // the stand-in for an undefined variable; nil for a function

	otherSide *ir.Func // a function of that name that the user's side cannot call
	side      ir.Side
}

type linker struct {
	Options
	diags *diag.List
	prog  *ir.Program

	funcs     map[string]*ir.Func              // visible in every unit
	internal  map[*ir.Unit]map[string]*ir.Func // by the name that the unit uses
	merged    map[*ir.Global]*ir.Global        // each declaration's definition
	standIns  map[*ir.Global]bool              // undefined variables
	suffixes  map[string]int                   // the last suffix of each internal name
	renamed   map[*ir.FuncAddr]bool            // expressions may be shared
	usage     map[*ir.Func]map[*ir.Var]usage   // filled on demand
	undefined []Undefined
}

// Link joins units, which it changes and which must not be linked again. The
// result may still hold unreachable functions that call undefined names: Prune
// drops them.
func Link(units []*ir.Unit, opts Options, diags *diag.List) *ir.Program {
	l := &linker{
		Options: opts, diags: diags, prog: &ir.Program{},
		funcs:    map[string]*ir.Func{},
		internal: map[*ir.Unit]map[string]*ir.Func{},
		merged:   map[*ir.Global]*ir.Global{},
		standIns: map[*ir.Global]bool{},
		suffixes: map[string]int{},
		renamed:  map[*ir.FuncAddr]bool{},
		usage:    map[*ir.Func]map[*ir.Var]usage{},
	}
	if l.IsRuntime == nil {
		l.IsRuntime = func(string) bool { return false }
	}
	for _, unit := range units {
		l.declareFuncs(unit)
	}
	homes := map[*ir.Func]*ir.Unit{}
	for _, unit := range units {
		for _, f := range unit.Funcs {
			if f.Linkage == ir.Internal || l.funcs[f.Name] == f {
				l.prog.Funcs = append(l.prog.Funcs, f)
				homes[f] = unit
			}
		}
	}
	l.freeRuntimeNames()
	l.compareRecords(units)
	l.mergeGlobals(units)
	for _, f := range l.prog.Funcs {
		l.bindFunc(homes[f], f)
	}
	var roots []string
	var isNative map[string]bool
	if l.Native != nil {
		roots, isNative = l.Native(l.prog, l.undefined)
	}
	l.addCallbackLoops(roots)
	l.reportUndefined(roots, isNative)
	l.reachOwnCopies()
	return l.prog
}

// privateName returns a name for an Internal symbol that no source can spell.
func (l *linker) privateName(name string) string {
	l.suffixes[name]++
	return fmt.Sprintf("%s.%d", name, l.suffixes[name])
}

// duplicate reports a second definition, which loses to the first.
func (l *linker) duplicate(name string, first, second source.Pos) {
	f := diag.Finding{
		Code: diag.Link, Pos: second, Variable: name,
		Message: name + " is defined twice",
		Related: []diag.Related{{Pos: first, Message: "the first definition"}},
		Fix:     "remove or rename one of the two",
	}
	if l.MultipleDefinitions {
		f.Severity = diag.Warning
		f.Message += fmt.Sprintf(": under -zmuldefs the one in %s wins, and this one is never used", first.Filename())
		f.Related[0].Message = "the definition that wins"
	}
	l.diags.Add(f)
}

func (l *linker) reportUndefined(roots []string, isNative map[string]bool) {
	if l.Partial != nil {
		for _, u := range l.undefined {
			l.Partial(u)
		}
		return
	}
	if l.funcs[Main] == nil && !isNative[Main] {
		f := l.diags.Errorf(diag.Link, source.Pos{}, "there is no main program")
		f.Reason = diag.MissingMain
		f.Fix = "add the file that has it, or use `swsim check`, which needs none"
		if onCPE := l.funcs[cpeName(Main)]; onCPE != nil {
			f.Pos, f.Message = onCPE.Pos, "the main program is in a file that is compiled for the CPEs"
			f.Fix = "keep CPE code, and the #include of slave.h, in a file of its own"
		}
		return
	}
	live := Reach(l.prog, append(roots, Main)...)
	reported := map[string]bool{}
	for _, u := range l.undefined {
		if live.Needs(u) && !reported[u.Name] && !isNative[u.Name] {
			reported[u.Name] = true
			l.diags.Add(l.explainUndefined(u))
		}
	}
}
