package sema

import (
	"swsim/internal/diag"
	"swsim/internal/front/fortran/gfmod"
	"swsim/internal/front/fortran/syntax"
)

// nativeModule returns the scope of a module of a native library, or nil if there is none of that name.
func (p *Program) nativeModule(name *syntax.Name) *Scope {
	if s, known := p.natives[name.Name]; known {
		return s
	}
	path := p.sources.Native(name.Name)
	if path == "" {
		p.natives[name.Name] = nil
		return nil
	}
	module, err := gfmod.Read(path, name.Name)
	if err != nil {
		Fail(name.Pos, "cannot read %s: %v", path, err)
	}
	// What is wrong with an entity matters only where it is used, and is raised again there.
	defer func(diags *diag.List) { p.diags = diags }(p.diags)
	p.diags = new(diag.List)
	tree := syntax.Parse(module.Source, syntax.Options{Form: syntax.FreeForm}, p.diags)
	if p.diags.HasErrors() || len(tree.Units) != 1 {
		Fail(name.Pos, "cannot read %s: it is damaged", path)
	}
	s := p.newScope(nil, tree.Units[0])
	s.Native = module
	for local, entity := range module.Entities {
		if entity.Refusal != "" {
			failure := NewFailure(diag.Unsupported, name.Pos, "%s of the native module %s is not supported: %s", local, name.Name, entity.Refusal)
			s.Poison(local, name.Pos, failure.WithFix("use it from a file that is built with --native, or give swsim the source of the module"))
		}
	}
	p.natives[name.Name] = s
	p.load(s)
	return s
}

// NativeName returns the link name of something that a module of a native library declares, or else "".
func (s *Scope) NativeName(name string) string {
	if s.Native == nil {
		return ""
	}
	return s.Native.Entities[name].LinkName
}

// sameNative reports whether two native modules have an entity from the same source.
func sameNative(s *Scope, name string, otherScope *Scope, otherName string) bool {
	return s.NativeName(name) != "" && s.NativeName(name) == otherScope.NativeName(otherName)
}
