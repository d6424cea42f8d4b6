package c

import (
	"slices"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/front/asm"
	"swsim/internal/front/c/syntax"
	"swsim/internal/front/c/types"
	"swsim/internal/ir"
)

// A function is the state of the function being compiled. Without a Func, it
// takes code that is thrown away, such as that of a constant expression.
type function struct {
	*ir.Func
	context
	typ         *types.Type
	inPrototype bool
	enclosing   *function // of the initializer of a static variable
	result      *ir.Var   // points to where a structure is returned
	rest        *ir.Var   // points to the variadic arguments
	statics     map[*ir.Var]bool
	writes      map[*ir.Var]int    // assignments by name so far
	extents     map[string]ir.Expr // the first bounds of array parameters

	kernel *kernel // if it is one of OpenCL

	machine   *asm.Machine // the registers of its inline assembly
	labels    map[string]*label
	addressed []*label
	computed  []computedGoto
	jumps     []jump
	counted   map[*ir.For]*countedLoop
	exits     int // breaks, gotos and returns so far
	targets   int // labels and cases so far
}

// A context is where in its function the compiler is.
type context struct {
	block      *[]ir.Stmt
	at         ir.At
	breakTo    *label
	continueTo *label
	cases      *caseSet
	loop       *countedLoop
	loopPos    source.Pos // of the innermost loop, inside its body
	collapse   int64      // how many of the next nested loops a directive governs
	inTarget   bool       // an OpenMP target construct is around the code
}

func newFunction(f *ir.Func) *function {
	return &function{
		Func: f, context: context{block: new([]ir.Stmt)},
		statics: map[*ir.Var]bool{}, writes: map[*ir.Var]int{}, extents: map[string]ir.Expr{},
		labels: map[string]*label{}, counted: map[*ir.For]*countedLoop{},
	}
}

func (f *function) addVar(v *ir.Var) *ir.Var {
	if f.Func != nil {
		f.Vars = append(f.Vars, v)
	}
	return v
}

func (f *function) newTemp(s ir.Scalar) *ir.Var { return f.addVar(&ir.Var{Type: ir.TypeOf(s)}) }

func (f *function) newParam(s ir.Scalar) *ir.Var {
	v := &ir.Var{Type: ir.TypeOf(s)}
	f.Params = append(f.Params, v)
	return v
}

func (c *compiler) emit(code ...ir.Stmt) { *c.fn.block = append(*c.fn.block, code...) }

// capture returns what compile emits, instead of emitting it.
func (c *compiler) capture(compile func()) (code []ir.Stmt) {
	outer := c.fn.block
	c.fn.block = &code
	compile()
	c.fn.block = outer
	return code
}

// save evaluates e now, and returns an expression for that value.
func (c *compiler) save(e ir.Expr) ir.Expr {
	if _, isConst := e.(*ir.Const); isConst {
		return e
	}
	temp := c.fn.newTemp(e.Type())
	c.emit(ir.Set(c.fn.at.Pos, temp, e))
	return ir.Get(temp)
}

// share returns a form of e that is cheap to use several times.
func (c *compiler) share(e ir.Expr) ir.Expr {
	if v := ir.VarOf(e); v != nil && v.Storage == ir.Auto && !v.Volatile {
		return e
	}
	return c.save(e)
}

func mapLanes(lanes []ir.Expr, f func(ir.Expr) ir.Expr) []ir.Expr {
	result := make([]ir.Expr, len(lanes))
	for i, lane := range lanes {
		result[i] = f(lane)
	}
	return result
}

func (c *compiler) funcDef(def *syntax.FuncDef) {
	d := c.declared(c.specType(def.Specs), def.Specs, def.Declarator)
	sym := c.declareFunction(d, true)
	e := sym.entity
	e.defined = true
	switch {
	case e.linkage == ir.Internal:
	case d.specs.Inline || sym.weak: // C89 and C99 disagree on which file holds an inline function
		e.linkage = ir.Weak
	default:
		e.linkage = ir.Exported
	}
	fileScope := c.scope
	define := func() {
		scope, fn, owner, diags := c.scope, c.fn, c.owner, c.diags
		e.fn = &ir.Func{Name: e.name, Display: d.Name, Pos: d.Pos, End: def.Body.End, Language: ir.C, Library: syntax.InLibrary(d.Pos)}
		c.scope, c.fn, c.owner, c.diags = fileScope, newFunction(e.fn), e, &e.diags
		c.fn.typ, c.fn.at = sym.typ, ir.At{Pos: d.Pos}
		c.guarded(func() { c.beginKernel(d) })
		c.guarded(func() { c.funcBody(def) })
		e.fn.Body = c.resolveJumps(*c.fn.block)
		c.endKernelFunction()
		c.scope, c.fn, c.owner, c.diags = scope, fn, owner, diags
	}
	if syntax.InLibrary(d.Pos) {
		e.define = define
		return
	}
	define()
	e.optional = d.specs.Inline && (d.specs.Storage == "extern" || e.diags.HasErrors())
}

func (c *compiler) funcBody(def *syntax.FuncDef) {
	switch result := c.fn.typ.Elem; {
	case result.Kind == types.Struct:
		c.fn.result = c.fn.newParam(ir.Ptr)
		c.fn.ByValue = c.byValue(0, result, true)
	case result.Kind == types.Refused:
		panic(c.unsupported(def.Pos, "the type '%s'", result))
	default:
		c.fn.Results = slices.Repeat([]ir.Scalar{result.Scalar().Value()}, result.Lanes())
	}
	c.inScope(def.Body.End.Line, func() {
		signature := def.Declarator.Signature()
		if signature.Params == nil {
			c.oldParams(signature.Names, def.OldParams)
		}
		for _, param := range signature.Params {
			if t := c.paramType(c.specType(param.Specs), param.Specs, param.Declarator); t.Kind != types.Void {
				c.bindParam(c.declareParam(param.Declarator.Ident, t), t)
			}
		}
		if signature.Variadic {
			c.fn.rest, c.fn.Variadic = c.fn.newParam(ir.Ptr), true
		}
		for _, arg := range c.fn.Args {
			if len(c.fn.extents) > 0 {
				c.fn.ArgExtents = append(c.fn.ArgExtents, c.fn.extents[arg.Name])
			}
		}
		c.stmts(def.Body.Items)
	})
}

// oldParams declares the parameters of a definition without a prototype.
func (c *compiler) oldParams(names []syntax.Ident, decls []*syntax.Decl) {
	// The bounds of an array may use any parameter, so they are computed last.
	bounds := c.capture(func() {
		for _, decl := range decls {
			base := c.specType(decl.Specs)
			for _, d := range decl.Declarators {
				if !slices.ContainsFunc(names, func(name syntax.Ident) bool { return name.Name == d.Name }) {
					panic(c.report(diag.Compile, d.Pos, "is a ';' missing after the function's declaration?", "'%s' is not a parameter", d.Name))
				}
				c.declareParam(d.Ident, c.paramType(base, decl.Specs, d))
			}
		}
	})
	for i, name := range names {
		sym := c.scope.symbols[name.Name]
		if sym == nil {
			sym = c.declareParam(name, types.Int)
		}
		passed := sym.typ.AsArgument()
		if prototype := c.fn.typ.Params; i < len(prototype) {
			passed = prototype[i]
		}
		c.bindParam(sym, passed)
	}
	c.emit(bounds...)
}

func (c *compiler) declareParam(name syntax.Ident, t *types.Type) *symbol {
	if !c.isComplete(t) {
		panic(c.errorf(name.Pos, "parameter '%s' has incomplete type '%s'", name.Name, t))
	}
	if t.Kind == types.Refused {
		panic(c.unsupported(name.Pos, "the type '%s'", t))
	}
	sym := &symbol{typ: t, v: &ir.Var{Name: name.Name, Pos: name.Pos, Role: ir.Argument}}
	c.shape(sym.v, t, 0)
	if name.Name != "" {
		c.declare(name, sym)
	}
	return sym
}

// bindParam gives a parameter its value, which arrives with the type passed.
func (c *compiler) bindParam(sym *symbol, passed *types.Type) {
	v, f := sym.v, c.fn
	f.Args = append(f.Args, v)
	f.ByValue = append(f.ByValue, c.byValue(len(f.Params), passed, false)...)
	switch {
	case sym.typ.Kind == types.Struct:
		f.addVar(v).Storage, v.Addr = ir.Based, ir.Get(f.newParam(ir.Ptr))
	case sym.typ.Lane() == sym.typ && passed.Scalar() == sym.typ.Scalar():
		f.Params = append(f.Params, v)
	default:
		arrived := operand{typ: passed}
		for range passed.Lanes() {
			arrived.lanes = append(arrived.lanes, ir.Get(f.newParam(passed.Scalar().Value())))
		}
		c.store(varPlace(f.addVar(v), sym.typ, v.Pos), c.convert(arrived, sym.typ, v.Pos))
	}
}
