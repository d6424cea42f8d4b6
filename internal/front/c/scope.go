package c

import (
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/front/c/syntax"
	"swsim/internal/front/c/types"
	"swsim/internal/front/headers"
	"swsim/internal/ir"
)

type symbolKind uint8

const (
	variableSymbol symbolKind = iota
	functionSymbol
	typedefSymbol
	constantSymbol
	brokenSymbol // its declaration failed, so its uses fail silently
)

// A symbol is what an ordinary identifier means.
type symbol struct {
	kind              symbolKind
	pos               source.Pos
	typ               *types.Type
	v                 *ir.Var
	value             ir.Expr // of a constant, or of a const variable with a constant initializer
	entity            *entity // of a function or a static variable
	implicit          bool    // a function that was called without a declaration
	weak, initialized bool
	register          string // that a local variable is bound to, as by asm("$32")
	reason            string // why it is broken
}

type scope struct {
	parent  *scope
	symbols map[string]*symbol
	tags    map[string]*types.Type
	labels  map[string]*label  // declared with __label__
	linked  map[string]*symbol // the names with linkage, wherever they were declared
	endLine int32
}

func newFileScope() *scope {
	return &scope{symbols: map[string]*symbol{}, linked: map[string]*symbol{}}
}

// inScope runs compile in a new scope that ends on endLine.
func (c *compiler) inScope(endLine int32, compile func()) {
	c.scope = &scope{parent: c.scope, linked: c.scope.linked, endLine: endLine}
	compile()
	c.scope = c.scope.parent
}

func (s *scope) lookUp(name string) *symbol {
	for ; s != nil; s = s.parent {
		if sym := s.symbols[name]; sym != nil {
			return sym
		}
	}
	return nil
}

func (s *scope) lookUpTag(tag string) *types.Type {
	for ; s != nil; s = s.parent {
		if t := s.tags[tag]; t != nil {
			return t
		}
	}
	return nil
}

func (s *scope) set(name string, sym *symbol) {
	if s.symbols == nil {
		s.symbols = map[string]*symbol{}
	}
	s.symbols[name] = sym
}

func (s *scope) setTag(tag string, t *types.Type) {
	if s.tags == nil {
		s.tags = map[string]*types.Type{}
	}
	s.tags[tag] = t
}

// declare adds a name that has no linkage. The real headers differ from ours, so
// a program may take over any name of theirs.
func (c *compiler) declare(name syntax.Ident, sym *symbol) {
	sym.pos = name.Pos
	if old := c.scope.symbols[name.Name]; old != nil && old.kind != brokenSymbol && !syntax.InLibrary(old.pos) &&
		(old.kind != typedefSymbol || sym.kind != typedefSymbol || !types.Compatible(old.typ, sym.typ)) {
		if syntax.InLibrary(name.Pos) {
			return
		}
		panic(c.clash(name, old, "redefinition of '%s'"))
	}
	c.scope.set(name.Name, sym)
}

func (c *compiler) clash(name syntax.Ident, old *symbol, format string) *failure {
	related := diag.Related{Pos: old.pos, Message: "the earlier declaration"}
	if old.implicit {
		related.Message = "declared implicitly by this call, as returning int"
	}
	f := c.diags.Errorf(diag.Compile, name.Pos, format, name.Name)
	f.Related = []diag.Related{related}
	return &failure{f.Message}
}

func (c *compiler) undeclared(name *syntax.Ident) *failure {
	fix := syntax.SuggestHeader(headers.FS, name.Name)
	if fix == "" && len(c.diags.Findings) < maxSuggestions {
		var names []string
		for s := c.scope; s != nil; s = s.parent {
			for known, sym := range s.symbols {
				if !syntax.InLibrary(sym.pos) && sym.kind != brokenSymbol {
					names = append(names, known)
				}
			}
		}
		fix = didYouMean(name.Name, names)
	}
	failed := c.report(diag.Compile, name.Pos, fix, "use of undeclared identifier '%s'", name.Name)
	c.scope.set(name.Name, &symbol{kind: brokenSymbol, reason: failed.reason})
	return failed
}

// maxSuggestions bounds the searches for a near name, each of which reads every scope.
const maxSuggestions = 20
