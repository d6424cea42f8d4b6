// Package bridge joins simulated code to a native host, which runs as the MPE of its rank.
//
// The host always has the main program: if that is simulated, the host calls it. Join gives the
// simulated side a loop that serves the host's calls, and sends each call of native code through that
// same loop, so calls can nest both ways on the MPE's own stack:
//
//	x = f(a)      becomes      __native_call(number, &f, a)
//	                           __native_serve()
//	                           x = __native_result(number)
//
//	__native_serve:            while entry = __native_wait(): call entry
//	the entry for g:           a = __native_arguments(); x = g(a); __native_return(x)
//
// All the rest is runtime functions. The two sides take turns, so a run is as repeatable as the host is.
// The host's variables, frames and blocks become objects when simulated code first meets them.
package bridge

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"swsim/internal/compile/exe"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/host/native"
	"swsim/internal/ir"
	"swsim/internal/ir/link"
)

// A Program is the native part of a program, and what the two sides know of each other.
type Program struct {
	Executable *native.Executable
	Layout     exe.Native
	// Main is the simulated main program, or nil.
	Main *ir.Func

	sources  *sources
	exported map[string]string   // the link name of the function behind each stub
	runtime  map[string]*ir.Func // the runtime functions that the host may call
	entries  []*entry
	calls    []*signature // of native code, by number
	callers  callers
}

// An entry is a function that the host may call, or point to.
type entry struct {
	function  *ir.Func
	signature *signature // nil if the host cannot call it
	wrapper   string     // the link name of what calls it, or else of itself
	stubs     []int64    // its addresses in the executable
	// isAddressed says that simulated code may pass the host its own address for it.
	isAddressed bool
}

// A Linker links native code with simulated code. Its Resolve is link.Options.Native.
type Linker struct {
	native.Link
	// Linked is the executable, if that has been made already.
	Linked *native.Executable
	// Runtime returns the prototypes of the runtime functions that native code may call.
	Runtime func() []*ir.Func
	Diags   *diag.List

	// Program is nil after Resolve unless there is native code that the program needs.
	Program *Program
	// Err is a failure that is not the program's.
	Err error
}

// Resolve makes the executable, and gives the shared variables their places in it.
func (l *Linker) Resolve(prog *ir.Program, undefined []link.Undefined) (roots []string, defined map[string]bool) {
	if !l.isNeeded(prog, undefined) {
		return nil, nil
	}
	p := &Program{Executable: l.Linked, exported: map[string]string{}, runtime: map[string]*ir.Func{}}
	l.offer(p, prog)
	defined = map[string]bool{link.Main: true}
	if p.Executable == nil {
		l.offerVariables(prog, undefined)
		l.ask(undefined)
		var err error
		p.Executable, err = l.Run()
		if err != nil {
			l.Err = p.explain(err, prog, l.Diags)
			for _, u := range undefined {
				defined[u.Name] = true // that is not known, and so is not reported
			}
			return nil, defined
		}
	}
	p.sources = newSources(p.Executable, l.Inputs)
	p.shareVariables(prog, undefined, l.Diags)
	for name := range p.Executable.Imports {
		defined[name] = true
	}
	for stub := range p.Executable.Exports {
		roots = append(roots, p.exported[stub])
	}
	l.Program = p
	return roots, defined
}

// isNeeded reports whether there is native code besides libraries, or a name that one of those may define.
func (l *Linker) isNeeded(prog *ir.Program, undefined []link.Undefined) bool {
	if l.Linked != nil || slices.ContainsFunc(l.Inputs, func(in *native.Input) bool { return !in.IsLibrary }) {
		return true
	}
	if len(l.Inputs) == 0 && l.MPI == nil {
		return false
	}
	live := link.Reach(prog, link.Main)
	return len(live.Funcs) == 0 || slices.ContainsFunc(undefined, live.Needs)
}

// offer lists all that native code may use. The native linker drops what it does not.
func (l *Linker) offer(p *Program, prog *ir.Program) {
	addFunction := func(stub, name string, isWeak bool) {
		if _, isTaken := p.exported[stub]; !isTaken {
			p.exported[stub] = name
			l.Exports = append(l.Exports, native.Symbol{Name: stub, IsWeak: isWeak})
		}
	}
	visible := slices.DeleteFunc(slices.Clone(prog.Funcs), func(f *ir.Func) bool { return f.Linkage == ir.Internal || strings.Contains(f.Name, ".") })
	for _, f := range visible {
		addFunction(f.Name, f.Name, f.Linkage == ir.Weak)
	}
	for _, f := range visible {
		for _, spelling := range link.Spellings(f.Name) {
			addFunction(spelling, f.Name, true)
		}
	}
	for _, f := range l.Runtime() {
		p.runtime[f.Name] = f
		addFunction(f.Name, f.Name, true)
	}
}

// ask lists what simulated code lacks on the MPE.
func (l *Linker) ask(undefined []link.Undefined) {
	imports := map[string]native.Symbol{}
	for _, u := range undefined {
		mayBeNative := !strings.HasPrefix(u.Name, ir.CPEPrefix) && (u.User == nil || u.User.Side == ir.MPE)
		if u.Data != nil {
			mayBeNative = u.Data.Space == ir.Default
		}
		if mayBeNative {
			imports[u.Name] = native.Symbol{Name: u.Name, IsData: u.Data != nil}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(imports)) {
		l.Imports = append(l.Imports, imports[name])
	}
}

func isShareable(g *ir.Global) bool { return g.Space == ir.Default && g.Linkage != ir.Internal }

// offerVariables does so for data. A COMMON block always lies in the executable, which may have its initial values.
func (l *Linker) offerVariables(prog *ir.Program, undefined []link.Undefined) {
	isMissing := map[*ir.Global]bool{}
	for _, u := range undefined {
		isMissing[u.Data] = true
	}
	for _, g := range prog.Globals {
		if isShareable(g) && !isMissing[g] {
			l.Exports = append(l.Exports, native.Symbol{Name: g.Name, IsData: true, Size: max(g.Size, 1), Align: g.Align,
				IsWeak: g.Linkage != ir.Exported, IsKept: g.Linkage == ir.Common})
		}
	}
}

func (p *Program) shareVariables(prog *ir.Program, undefined []link.Undefined, diags *diag.List) {
	const apart = 64 << 10 // so that nothing which saves simulated variables by pages takes the host's with them
	p.Layout = exe.Native{End: (p.Executable.End + apart) &^ (apart - 1), Variables: map[string]int64{}, StartsThreads: p.Executable.StartsThreads}
	for _, g := range prog.Globals {
		v, isShared := p.Executable.Variables[g.Name]
		if !isShared || !isShareable(g) {
			continue
		}
		p.Layout.Variables[g.Name] = v.Start
		isImported := slices.ContainsFunc(undefined, func(u link.Undefined) bool { return u.Data == g })
		const padding = 16 // that may end a structure, and not a COMMON block
		if g.Size != 0 && (v.Size <= g.Size-padding || v.Size >= g.Size+padding || v.Size < g.Size && isImported) {
			diags.Add(diag.Finding{Code: diag.Link, Severity: diag.Warning, Pos: g.Pos, Variable: g.Display,
				Message: fmt.Sprintf("%s has %d bytes here, but %d in native code", g.Display, g.Size, v.Size),
				Related: related(p.sources.declaration(v.Start), "the other declaration"), Fix: "make the two agree"})
		}
		g.Size = v.Size
		if isImported {
			p.sources.imported[g.Pos] = v.Start
		}
	}
}

func related(pos source.Pos, message string) []diag.Related {
	if !pos.IsValid() {
		return nil
	}
	return []diag.Related{{Pos: pos, Message: message}}
}
