package sema

import (
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/front/fortran/syntax"
)

// Sources finds the modules that the files of a program do not define.
type Sources struct {
	// Compiled returns the file of a module that was compiled earlier, or nil.
	Compiled func(module string) *syntax.File
	// Library returns the source of one of swsim's own modules, or nil.
	Library      func(module string) *source.File
	ParseLibrary func(*source.File) *syntax.File
	// Native returns the path of gfortran's file for a module, or "".
	Native func(module string) string
}

// A Program is the program units of files that are compiled together.
type Program struct {
	diags     *diag.List
	externals map[string][]*syntax.Unit // the external procedures of the files
	sources   Sources
	modules   map[string][]*syntax.Unit
	scopes    map[*syntax.Unit]*Scope
	loading   map[*syntax.Unit]bool
	builtins  map[string]*Scope // library modules and the wrappers of intrinsics
	natives   map[string]*Scope

	folding    int // above 0 where an expression must be constant
	expansions int
}

// MaxExpansions limits the trips of implied DO loops that run at compile time,
// together with the uses of statement functions.
const MaxExpansions = 1 << 22

// statementFunctionCost is what one use counts as, since it stays in the tree.
const statementFunctionCost = 32

func (p *Program) spend(pos source.Pos, items int) {
	if p.expansions += items; p.expansions > MaxExpansions {
		panic(NewFailure(diag.Limit, pos, "implied do loops and statement functions expand past the limit of %d items", MaxExpansions))
	}
}

// NewProgram indexes the modules of files.
func NewProgram(files []*syntax.File, sources Sources, diags *diag.List) *Program {
	p := &Program{
		diags: diags, externals: map[string][]*syntax.Unit{}, sources: sources,
		modules: map[string][]*syntax.Unit{},
		scopes:  map[*syntax.Unit]*Scope{}, loading: map[*syntax.Unit]bool{}, builtins: map[string]*Scope{}, natives: map[string]*Scope{},
	}
	for _, file := range files {
		p.addModules(file, func(string) bool { return true })
		for _, unit := range file.Units {
			if unit.Name != nil && (unit.Kind == syntax.Function || unit.Kind == syntax.Subroutine) {
				p.externals[unit.Name.Name] = append(p.externals[unit.Name.Name], unit)
			}
		}
	}
	return p
}

func (p *Program) addModules(file *syntax.File, wanted func(name string) bool) {
	for _, unit := range file.Units {
		if name := unit.LibraryName(); name != "" && wanted(name) {
			p.modules[name] = append(p.modules[name], unit)
		}
	}
}

// Scope returns the scope of a unit of one of the files.
func (p *Program) Scope(unit *syntax.Unit) *Scope {
	if p.scopes[unit] == nil {
		p.scopes[unit] = p.newScope(nil, unit)
		p.load(p.scopes[unit])
	}
	return p.scopes[unit]
}

func (p *Program) load(s *Scope) {
	p.loading[s.Unit] = true
	if s.IsSubmodule() {
		s.findParent()
	}
	s.collectUnit()
	if s.IsModule() {
		s.Finish()
	}
	delete(p.loading, s.Unit)
}

// builtin returns the scope of the first unit of a library source.
func (p *Program) builtin(key string, file func() *source.File) *Scope {
	if _, known := p.builtins[key]; !known {
		p.builtins[key] = nil
		if f := file(); f != nil {
			s := p.newScope(nil, p.sources.ParseLibrary(f).Units[0])
			s.Library, p.builtins[key] = true, s
			p.load(s)
		}
	}
	return p.builtins[key]
}
