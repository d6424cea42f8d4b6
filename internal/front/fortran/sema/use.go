package sema

import (
	"maps"
	"slices"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/front/fortran/syntax"
)

// module returns the module that a USE names. Of several with one name, it is
// the one whose path is closest to the user's.
func (p *Program) module(use *syntax.Use) *Scope {
	name := use.Module.Name
	if p.modules[name] == nil && use.Nature != "intrinsic" {
		if file := p.sources.Compiled(name); file != nil {
			p.addModules(file, func(found string) bool { return found == name })
		}
	}
	if units := p.modules[name]; len(units) > 0 && use.Nature != "intrinsic" {
		unit := slices.MaxFunc(units, func(a, b *syntax.Unit) int {
			return sharedPrefix(a.Pos.Filename(), use.Pos.Filename()) - sharedPrefix(b.Pos.Filename(), use.Pos.Filename())
		})
		if p.loading[unit] {
			Fail(use.Module.Pos, "module %s uses itself, directly or through other modules", name)
		}
		return p.Scope(unit)
	}
	if s := p.builtin(name, func() *source.File { return p.sources.Library(name) }); s != nil {
		return s
	}
	if use.Nature == "intrinsic" {
		Refuse(use.Module.Pos, "the intrinsic module %s", name)
	}
	if s := p.nativeModule(use.Module); s != nil {
		return s
	}
	panic(NewFailure(diag.Compile, use.Module.Pos, "module %s is missing", name).
		WithFix("name the file that defines it on the command line, or with -I the folder of gfortran's %s.mod", name).
		withNearest(name, slices.Sorted(maps.Keys(p.modules))))
}

func sharedPrefix(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// noteRenames finds the names that are used under another. No USE gives those their own.
func (s *Scope) noteRenames(body []syntax.Stmt) {
	for _, stmt := range body {
		if use, ok := stmt.(*syntax.Use); ok {
			for _, r := range use.Names {
				if s.renamed == nil {
					s.renamed = map[[2]string]bool{}
				}
				s.renamed[[2]string{use.Module.Name, r.Remote.Name}] = true
			}
		}
	}
}

func (s *Scope) use(use *syntax.Use) {
	var module *Scope
	if missing := Try(func() { module = s.program.module(use) }); missing != nil {
		missing.Report(s.program.diags)
		for _, r := range use.Names {
			s.Poison(r.Local.Name, r.Local.Pos, missing.because("%s, and %s comes from it", missing.Reason, r.Local.Name))
		}
		if !use.Only {
			s.addGap(missing)
		}
		return
	}
	for _, r := range use.Names {
		if routine := module.routineOnRequest(r.Remote.Name); routine != nil {
			s.names[r.Local.Name] = routine
		} else if !s.useName(module, r.Remote.Name, r.Local.Name, r.Local.Pos) {
			failure := Try(func() { module.explainAbsence(r.Remote) })
			failure.Report(s.program.diags)
			s.Poison(r.Local.Name, r.Local.Pos, failure)
		}
	}
	if use.Only {
		return
	}
	for name := range module.names {
		if !s.renamed[[2]string{use.Module.Name, name}] {
			s.useName(module, name, name, use.Pos)
		}
	}
	for name := range module.generics {
		if !s.renamed[[2]string{use.Module.Name, name}] {
			s.useName(module, name, name, use.Pos)
		}
	}
	if !module.private {
		for _, gap := range module.gaps {
			s.addGap(gap)
		}
	}
	if module.textGap != nil {
		s.addGap(module.textGap)
	}
}

// routineOnRequest returns a private external procedure of one of swsim's own modules, or nil.
// A USE that names such a procedure gets it.
func (s *Scope) routineOnRequest(name string) *Symbol {
	if sym := s.names[name]; s.Library && sym != nil && sym.Has(syntax.External) && !s.exports(name) {
		return sym
	}
	return nil
}

// withKeywords returns the routine of mpi_f08 that a routine of MPI stands for, or else sym. The module
// mpi declares no interfaces, so that programs are free to, but its routines take the same keywords.
func (sym *Symbol) withKeywords() *Symbol {
	const module = "mpi_f08"
	if !strings.HasPrefix(sym.Name, "mpi_") {
		return sym
	}
	p := sym.Scope.Owner().program
	if routine := p.builtin(module, func() *source.File { return p.sources.Library(module) }).names[sym.Name]; routine != nil {
		return routine.Resolve()
	}
	return sym
}

func (s *Scope) addGap(gap *Failure) {
	if !slices.Contains(s.gaps, gap) {
		s.gaps = append(s.gaps, gap)
	}
}

func (s *Scope) exports(name string) bool {
	public, declared := s.access[name]
	return public || !declared && !s.private
}

// useName makes a name of a module known in s, and reports whether it exists.
func (s *Scope) useName(module *Scope, remote, local string, pos source.Pos) bool {
	sym, g := module.names[remote], module.generics[remote]
	if !module.exports(remote) || sym == nil && g == nil {
		return false
	}
	if g != nil {
		s.addSpecifics(local, g.specifics...)
	}
	switch known := s.names[local]; {
	case sym == nil || known == sym:
	case known == nil || known.failure != nil:
		s.names[local] = sym
	case known.Scope != s && sym.failure == nil && !known.sameProcedure(sym) && !sameNative(known.Scope, known.Name, sym.Scope, sym.Name):
		s.Poison(local, pos, NewFailure(diag.Compile, pos, "%s is ambiguous: both %s and %s declare it",
			local, known.Scope.describe(), sym.Scope.describe()))
	}
	return true
}

// sameProcedure reports whether two symbols declare one external or intrinsic procedure.
func (sym *Symbol) sameProcedure(other *Symbol) bool {
	return sym.Name == other.Name && sym.Attrs&other.Attrs&(syntax.External|syntax.Intrinsic) != 0
}

// explainAbsence fails with the reason why a module does not give a name.
func (s *Scope) explainAbsence(name *syntax.Name) {
	if s.names[name.Name] != nil || s.generics[name.Name] != nil {
		Fail(name.Pos, "%s is private to module %s", name.Name, s.Name)
	}
	s.checkGaps(name.Name)
	if s.Library && !strings.Contains(name.Name, "(") && diag.Nearest(name.Name, slices.Collect(maps.Keys(s.names))) == "" {
		Refuse(name.Pos, "%s of module %s", name.Name, s.Name)
	}
	panic(NewFailure(diag.Compile, name.Pos, "module %s has no %s", s.Name, name.Name).
		withNearest(name.Name, slices.Sorted(maps.Keys(s.names))))
}
