package sema

import (
	"slices"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/front/fortran/gfmod"
	"swsim/internal/front/fortran/syntax"
)

// A Scope holds the names of a program unit, an interface body or a construct.
type Scope struct {
	Name      string
	Parent    *Scope        // the host
	Unit      *syntax.Unit  // nil for a construct
	Library   bool          // the unit is one of swsim's own modules, or is in one
	Native    *gfmod.Module // the module of a native library that the unit is, or is in
	Symbols   []*Symbol     // those declared here, in order
	Entries   []*Procedure  // the procedure itself, and then its ENTRY statements
	Children  []*Scope      // of the contained procedures
	Constants []*Symbol     // the scalar named constants that it has used
	Blocks    []*Block      // the COMMON blocks that it declares

	program     *Program
	kinds       syntax.Kinds
	names       map[string]*Symbol
	noted       map[*Symbol]bool // the same as Constants
	generics    map[string]*generic
	implicit    *implicitRules // nil if they are the host's
	isInterface bool
	saveAll     bool
	private     bool               // the default access
	renamed     map[[2]string]bool // by module and name
	access      map[string]bool    // true for a name that is declared public
	// gaps are missing modules that may declare any name. textGap is an include
	// file or a statement that could not be read, which may even type a dummy.
	gaps       []*Failure
	textGap    *Failure
	unreadable []*syntax.Bad

	statementFunctions map[syntax.Stmt]bool
	equivalences       [][]syntax.Expr
	dataSets           []syntax.DataSet
	mentioned          []*syntax.Name // by access and namelist statements
	threadPrivate      []*syntax.Name
	finished           bool
}

// A generic is the specific procedures behind a generic name or an operator.
type generic struct{ specifics []specific }

// A specific is a procedure name, which is looked up in scope when it is needed.
type specific struct {
	scope *Scope
	name  *syntax.Name
}

type implicitRules struct {
	none  bool
	types [26]*syntax.TypeSpec
}

func (p *Program) newScope(parent *Scope, unit *syntax.Unit) *Scope {
	s := &Scope{Parent: parent, Unit: unit, program: p, names: map[string]*Symbol{}}
	if unit != nil && unit.Name != nil {
		s.Name = unit.Name.Name
	}
	if parent != nil {
		s.Library, s.kinds = parent.Library, parent.kinds
		s.Native = parent.Native
	} else {
		s.kinds = unit.Kinds
	}
	return s
}

// Nested returns a scope for a construct inside s.
func (s *Scope) Nested() *Scope { return s.program.newScope(s, nil) }

// NewBlock returns the scope of a BLOCK construct inside s.
func (s *Scope) NewBlock(body []syntax.Stmt) *Scope {
	block := s.Nested()
	block.collect(body)
	block.Finish()
	return block
}

// IsModule reports whether s is the scope of a module or submodule.
func (s *Scope) IsModule() bool {
	return s.Unit != nil && s.Unit.Kind == syntax.Module || s.IsSubmodule()
}

// IsMain reports whether s is the scope of the main program.
func (s *Scope) IsMain() bool { return s.Unit != nil && s.Unit.Kind == syntax.Program }

// IsProcedure reports whether s is the scope of a function or subroutine.
func (s *Scope) IsProcedure() bool {
	return s.Unit != nil && (s.Unit.Kind == syntax.Function || s.Unit.Kind == syntax.Subroutine)
}

// Owner returns the scope of the program unit that s is, or is a construct in.
func (s *Scope) Owner() *Scope {
	for s.Unit == nil {
		s = s.Parent
	}
	return s
}

// Path returns the names of the units around s and of s itself, joined by dots.
func (s *Scope) Path() string {
	if s = s.Owner(); s.Parent != nil {
		return s.Parent.Path() + "." + s.Name
	}
	return s.Name
}

// Lookup returns the symbol that a name is known as, or nil.
func (s *Scope) Lookup(name string) *Symbol {
	for ; s != nil; s = s.Parent {
		if sym := s.names[name]; sym != nil {
			return sym
		}
	}
	return nil
}

// find is like Lookup, but fails if the name may come from something missing.
func (s *Scope) find(name *syntax.Name) *Symbol {
	sym := s.Lookup(name.Name)
	if sym == nil {
		s.checkGaps(name.Name)
	}
	return sym
}

func (s *Scope) checkGaps(name string) {
	for ; s != nil; s = s.Parent {
		gap := s.textGap
		if len(s.gaps) > 0 {
			gap = s.gaps[0]
		}
		if gap != nil {
			panic(gap.because("%s, and %s may come from it", gap.Reason, name))
		}
	}
}

// missingText returns the gap in the declarations of s itself, if there is one.
func (s *Scope) missingText() *Failure { return s.Owner().textGap }

// Symbol returns the resolved symbol of a name, declaring it implicitly if need be.
func (s *Scope) Symbol(name *syntax.Name) *Symbol {
	sym := s.find(name)
	if sym == nil {
		if s.program.folding > 0 && looksLikeMacro(name) {
			panic(missingMacro(name.Spelling, name.Pos))
		}
		if rule, _ := s.implicitRule(name.Name); rule == nil {
			panic(s.undeclared(name.Name, name.Pos))
		}
		sym = s.Owner().declare(name)
	}
	return sym.Resolve()
}

// declare returns the symbol that s itself has for a name, adding it if it is new.
func (s *Scope) declare(name *syntax.Name) *Symbol {
	sym := s.names[name.Name]
	if sym != nil && sym.Scope != s && sym.failure == nil {
		Fail(name.Pos, "%s is already declared, in %s", name.Name, sym.Scope.describe())
	}
	if sym == nil || sym.Scope != s {
		sym = &Symbol{Name: name.Name, Pos: name.Pos, Scope: s}
		s.names[name.Name], s.Symbols = sym, append(s.Symbols, sym)
	}
	return sym
}

func (s *Scope) noteConstant(sym *Symbol) {
	if s.noted == nil {
		s.noted = map[*Symbol]bool{}
	}
	// The index of an implied DO is constant only while that is unrolled.
	if !s.noted[sym] && sym.Has(syntax.Parameter) {
		s.noted[sym], s.Constants = true, append(s.Constants, sym)
	}
}

func (s *Scope) describe() string { return s.Owner().Unit.Kind.String() + " " + s.Owner().Name }

// Local declares a scalar of a construct, such as the index of a FORALL.
func (s *Scope) Local(name *syntax.Name, t Type) *Symbol {
	sym := s.declare(name)
	sym.Type, sym.state, sym.Used = t, resolved, true
	return sym
}

// Index declares the index of a construct, with the type that its name has outside.
func (s *Scope) Index(name *syntax.Name) *Symbol {
	t := s.Parent.typeOfName(name)
	if t.Category != Integer {
		Fail(name.Pos, "the index %s must be an integer", name.Name)
	}
	return s.Local(name, t)
}

// LocalCopy declares a variable of a construct that is like the one outside it.
func (s *Scope) LocalCopy(name *syntax.Name) *Symbol {
	outer := s.Parent.Symbol(name)
	if outer.Class != VariableName || outer.Form == AssumedShape || outer.Form == AssumedSize {
		Refuse(name.Pos, "a local copy of %s", name.Name)
	}
	sym := s.Local(name, outer.Type)
	sym.TypeSpec, sym.Bounds, sym.Form, sym.Attrs = outer.TypeSpec, outer.Bounds, outer.Form, outer.Attrs&syntax.Pointer
	return sym
}

// typeOfName returns the type that a variable of this name has, or would have.
func (s *Scope) typeOfName(name *syntax.Name) Type {
	if sym := s.find(name); sym != nil {
		return sym.Resolve().Type
	}
	rule, scope := s.implicitRule(name.Name)
	if rule == nil {
		panic(s.undeclared(name.Name, name.Pos))
	}
	return scope.TypeSpec(rule).Type
}

// Associate declares a name for selector, seen as having type t.
func (s *Scope) Associate(name *syntax.Name, selector Expr, t Type) *Symbol {
	sym := s.Local(name, t)
	sym.Selector, sym.Bounds = selector, make([]Bound, selector.Rank())
	if sym.Rank() > 0 {
		sym.Form = AssumedShape
	}
	return sym
}

// Poison declares a name whose every use raises failure.
func (s *Scope) Poison(name string, pos source.Pos, failure *Failure) {
	s.names[name] = &Symbol{Name: name, Pos: pos, Scope: &Scope{Parent: s}, state: resolved, failure: failure}
}

var (
	implicitInteger = &syntax.TypeSpec{Base: syntax.Integer}
	implicitReal    = &syntax.TypeSpec{Base: syntax.Real}
)

// implicitRule returns the implicit type of a name, or nil, and the scope to resolve it in.
func (s *Scope) implicitRule(name string) (*syntax.TypeSpec, *Scope) {
	if name == "" || name[0] < 'a' || name[0] > 'z' {
		return nil, s
	}
	letter := name[0]
	for scope := s; scope != nil; scope = scope.Parent {
		if rules := scope.implicit; rules != nil && (rules.none || rules.types[letter-'a'] != nil) {
			return rules.types[letter-'a'], scope
		}
		if scope.isInterface || scope.IsSubmodule() {
			break
		}
	}
	if letter >= 'i' && letter <= 'n' {
		return implicitInteger, s
	}
	return implicitReal, s
}

// IsStatementFunction reports whether an assignment defines a statement function.
func (s *Scope) IsStatementFunction(stmt syntax.Stmt) bool { return s.Owner().statementFunctions[stmt] }

// specifics returns the procedures behind a generic name, innermost scope first.
func (s *Scope) specifics(name string) []specific {
	var all []specific
	for ; s != nil; s = s.Parent {
		if g := s.generics[name]; g != nil {
			all = append(all, g.specifics...)
		} else if s.names[name] != nil {
			break
		}
	}
	return all
}

func (s *Scope) addSpecifics(name string, specifics ...specific) {
	if s.generics == nil {
		s.generics = map[string]*generic{}
	}
	if s.generics[name] == nil {
		s.generics[name] = &generic{}
	}
	g := s.generics[name]
	for _, sp := range specifics {
		if !slices.Contains(g.specifics, sp) {
			g.specifics = append(g.specifics, sp)
		}
	}
}

// Finish checks the declarations of s and lays out its static storage. What is
// merely unsupported is reported only where it is used.
func (s *Scope) Finish() {
	if s.finished {
		return
	}
	s.finished = true
	s.declareMentioned()
	for _, sym := range slices.Clone(s.Symbols) {
		if sym.typeSpec == nil && sym.Class == VariableName {
			continue // it may yet turn out to be a procedure
		}
		failure := sym.Failure()
		if failure == nil {
			failure = Try(func() { sym.InitialTarget() })
			sym.failure = failure
		}
		if sym.Class == TypeName {
			failure = Try(func() { sym.Derived.check() })
		}
		if failure != nil && failure.Finding.Code != diag.Unsupported {
			failure.Report(s.program.diags)
		}
	}
	s.layOutStorage()
	for _, set := range s.dataSets {
		s.try(func() { s.initialize(set) })
	}
}

// declareMentioned declares the implicitly typed variables that only an access
// statement or a namelist names. Otherwise each user would get one of its own.
func (s *Scope) declareMentioned() {
	for _, name := range s.mentioned {
		rule, _ := s.implicitRule(name.Name)
		isNew := s.Lookup(name.Name) == nil && len(s.specifics(name.Name)) == 0
		isPlainName := !strings.Contains(name.Name, "(")
		if rule != nil && isNew && isPlainName && Try(func() { s.checkGaps(name.Name) }) == nil {
			s.declare(name)
		}
	}
}

func (s *Scope) try(work func()) { Try(work).Report(s.program.diags) }

// ImpliesCharacter reports whether the implicit type of a name is character.
func (s *Scope) ImpliesCharacter(name string) bool {
	rule, _ := s.implicitRule(name)
	return rule != nil && rule.Base == syntax.Character
}

// MayKnow reports whether a name is declared, or could be: implicitly, or by something missing.
func (s *Scope) MayKnow(name string) bool {
	rule, _ := s.implicitRule(name)
	return rule != nil || s.Lookup(name) != nil || Try(func() { s.checkGaps(name) }) != nil
}

// undeclared is the failure of a name that has no type.
func (s *Scope) undeclared(name string, pos source.Pos) *Failure {
	return NewFailure(diag.Compile, pos, "%s is not declared, and implicit none is in force", name).withNearest(name, s.Names())
}

// Names returns the names that are declared or used in s and around it.
func (s *Scope) Names() []string {
	var names []string
	for ; s != nil; s = s.Parent {
		for name, sym := range s.names {
			if sym.typeSpec != nil || sym.dims != nil || sym.Used {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return names
}
