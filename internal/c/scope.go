package c

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"swsim/internal/c/syntax"
	"swsim/internal/c/types"
	"swsim/internal/diag"
	"swsim/internal/headers"
	"swsim/internal/ir"
	"swsim/internal/source"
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
	reason            string // why it is broken
}

// An entity is a function or a block of static storage. Like an optimising
// compiler, swsim keeps a static one only if something that is kept uses it.
type entity struct {
	name    string // link name
	linkage ir.Linkage
	global  *ir.Global
	fn      *ir.Func
	routine source.Pos
	defined bool
	// optional is set where the definition may be left out although it is not
	// static, and required where it may not although it is.
	optional, required bool
	define             func() // compiles a library function, once it is known to be used
	diags              diag.List
	uses               []*entity
	kept               bool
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

//go:embed library.h
var libraryText []byte

var libraryTree = sync.OnceValue(func() *syntax.Unit {
	file := source.NewFile(syntax.LibraryDir+"/builtins", libraryText)
	return syntax.Parse(file, Options{IgnoreDirectives: true}.config(), new(diag.List))
})

// libraryScope returns the scope of library.h.
func (c *compiler) libraryScope() *scope {
	if c.library == nil {
		scope, fn, owner, pack := c.scope, c.fn, c.owner, c.pack
		c.library = newFileScope()
		c.scope, c.pack = c.library, 0
		first := len(c.entities)
		c.externals(libraryTree().Items)
		for _, e := range c.entities[first:] {
			e.optional = true
		}
		c.scope, c.fn, c.owner, c.pack = scope, fn, owner, pack
	}
	return c.library
}

// implicitFunction declares a function by its first call. One from the standard
// library gets its true type, as gcc gives its builtins.
func (c *compiler) implicitFunction(name *syntax.Ident) *symbol {
	if sym := c.scope.linked[name.Name]; sym != nil && sym.kind == functionSymbol {
		return sym
	}
	plain, isBuiltin := strings.CutPrefix(name.Name, "__builtin_")
	if !c.defined[name.Name] {
		for _, candidate := range []string{name.Name, plain, "__builtin_" + plain} {
			if sym := c.libraryScope().lookUp(candidate); sym != nil && sym.kind == functionSymbol {
				return sym
			}
		}
		if isBuiltin || strings.HasPrefix(name.Name, "simd_") && c.scope.lookUp("doublev4") != nil {
			panic(c.unsupported(name.Pos, "%s", name.Name))
		}
	}
	sym := &symbol{kind: functionSymbol, pos: name.Pos, typ: types.FuncReturning(types.Int), implicit: true}
	sym.entity = c.newEntity(name.Name, ir.Imported)
	c.scope.linked[name.Name] = sym
	return sym
}

func (c *compiler) newEntity(name string, linkage ir.Linkage) *entity {
	e := &entity{name: name, linkage: linkage}
	c.entities = append(c.entities, e)
	return e
}

// uniqueName returns a link name that no identifier and no earlier result equals.
func (c *compiler) uniqueName(stem string) string {
	c.linkNames[stem]++
	return fmt.Sprintf("%s.%d", stem, c.linkNames[stem])
}

func (c *compiler) use(e *entity) { c.owner.uses = append(c.owner.uses, e) }

// forgetCalls drops the functions among the uses from first on, whose code was
// thrown away. Variables stay, as the function lists them.
func (c *compiler) forgetCalls(first int) {
	variables := slices.DeleteFunc(c.owner.uses[first:], func(e *entity) bool { return e.global == nil })
	c.owner.uses = c.owner.uses[:first+len(variables)]
}

// collect puts into unit the definitions that other units can reach.
func (c *compiler) collect(unit *ir.Unit) {
	var pending []*entity
	for _, e := range c.entities {
		if e.required || e.defined && e.linkage != ir.Internal && !e.optional {
			pending = append(pending, e)
		}
	}
	for len(pending) > 0 {
		e := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; !e.kept {
			if e.kept = true; e.define != nil {
				e.define()
			}
			pending = append(pending, e.uses...)
		}
	}
	for _, e := range c.entities {
		for _, f := range e.diags.Findings {
			if e.kept || f.Code == diag.Compile {
				c.diags.Add(*f)
			}
		}
		switch {
		case !e.kept:
		case e.global != nil:
			e.global.Linkage = e.linkage
			unit.Globals = append(unit.Globals, e.global)
		case e.fn != nil:
			e.fn.Linkage, e.fn.Routine = e.linkage, e.routine
			unit.Funcs = append(unit.Funcs, e.fn)
		}
	}
}
