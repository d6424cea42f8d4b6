package c

import (
	_ "embed"
	"strings"
	"sync"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/front/c/syntax"
	"swsim/internal/front/c/types"
	"swsim/internal/ir"
)

//go:embed library.h
var libraryText []byte

var libraryTree = sync.OnceValue(func() *syntax.Unit {
	file := source.NewFile(syntax.LibraryDir+"/builtins", libraryText)
	return syntax.Parse(file, Options{IgnoreDirectives: true}.config(file), new(diag.List))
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

// undeclaredCallAsPointer compiles (T *)f(x) where nothing declares f. C takes f to return an int, but on the
// Sunway an int fills a register, so the cast needs no instruction. Working programs rely on that.
func (c *compiler) undeclaredCallAsPointer(e *syntax.Call, t *types.Type) (result operand, isUndeclared bool) {
	name, isNamed := e.Func.(*syntax.Ident)
	if !isNamed || c.options.IsOpenCL || c.defined[name.Name] || c.scope.lookUp(name.Name) != nil || isBuiltin(name.Name) {
		return noValue, false
	}
	sym := c.implicitFunction(name)
	if !sym.implicit {
		return noValue, false
	}
	f := c.diags.Reportf(diag.Warning, diag.Link, name.Pos, "%s is not declared, so it returns an int: swsim assumes that the whole address survives the cast", name.Name)
	f.Fix = "declare it before this call"
	asPointer := *sym
	asPointer.typ = types.FuncReturning(t.Unqualified())
	c.inScope(c.scope.endLine, func() {
		c.scope.set(name.Name, &asPointer)
		result = c.call(e)
	})
	return result, true
}

// isComplete is like t.IsComplete, but lets a program use a structure of the
// library, such as timeval, that the real headers would have dragged in.
func (c *compiler) isComplete(t *types.Type) bool {
	if t.Kind == types.Struct && !t.Record.Complete && t.Record.Fault != "" {
		panic(&failure{t.Record.Fault}) // which has been reported
	}
	if t.Kind == types.Struct && !t.Record.Complete && t.Record.Tag != "" {
		if known := c.libraryScope().lookUpTag(t.Record.Tag); known != nil {
			*t.Record = *known.Record
		}
	}
	return t.IsComplete()
}
