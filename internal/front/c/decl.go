package c

import (
	"strings"

	"swsim/internal/diag/source"
	"swsim/internal/front/asm"
	"swsim/internal/front/c/syntax"
	"swsim/internal/front/c/types"
	"swsim/internal/ir"
	"swsim/internal/ir/clabi"
)

// A declared is one name of a declaration, with its type worked out.
type declared struct {
	*syntax.Declarator
	specs      *syntax.Specs
	typ        *types.Type
	attributes []syntax.Attribute
}

func (d *declared) has(attribute string) bool { return findAttribute(d.attributes, attribute) != nil }

func (c *compiler) declared(base *types.Type, specs *syntax.Specs, d *syntax.Declarator) *declared {
	t, attributes := c.declaredType(base, specs, d)
	return &declared{d, specs, t, attributes}
}

func (c *compiler) declaration(n *syntax.Decl) {
	if r := n.Record; r != nil && !r.Defined && len(n.Declarators) == 0 && c.scope.tags[r.Tag] == nil {
		c.scope.setTag(r.Tag, types.NewRecord(r.Tag, r.Union))
	}
	var base *types.Type
	baseFailed := c.attempt(func() { base = c.specType(n.Specs) })
	for _, d := range n.Declarators {
		failed := baseFailed
		if failed == nil {
			failed = c.attempt(func() { c.declareOne(c.declared(base, n.Specs, d)) })
		}
		if failed != nil {
			c.emit(&ir.Invalid{At: c.fn.at, Reason: failed.reason})
			if c.scope.symbols[d.Name] == nil {
				c.scope.set(d.Name, &symbol{kind: brokenSymbol, reason: failed.reason})
			}
		}
	}
}

func (c *compiler) declareOne(d *declared) {
	space, _ := c.space(d)
	switch storage := d.specs.Storage; {
	case storage == "typedef":
		t := c.alignedType(d.typ, d.attributes).With(func(t *types.Type) { t.Typedef = d.Name })
		c.declare(d.Ident, &symbol{kind: typedefSymbol, typ: t})
	case d.typ.Kind == types.Func && d.Init != nil:
		panic(c.errorf(d.Pos, "function '%s' is initialized like a variable", d.Name))
	case d.typ.Kind == types.Func:
		c.declareFunction(d, false)
	case d.typ.Element().Space != clabi.Private || c.options.IsOpenCL && !syntax.InLibrary(d.Pos) && (c.scope.parent == nil || storage != ""):
		c.declareInSpace(d)
	case c.scope.parent == nil || storage == "extern":
		c.declareGlobal(d)
	case storage == "static" || space != ir.Default:
		c.declareStaticLocal(d)
	default:
		c.declareLocal(d)
	}
}

// space returns the memory that a declaration asks for, and its LDM overlay.
func (c *compiler) space(d *declared) (space ir.Space, overlay string) {
	if d.specs.Thread {
		space = ir.Private
	}
	for _, a := range d.attributes {
		var name string
		if len(a.Args) > 0 {
			name = strings.Trim(syntax.Spell(a.Args[0]), `"`)
		}
		if a.Name == "swsim_ldm" {
			return ir.LDM, name
		}
		if a.Name == "section" && strings.Contains(name, "ldm") {
			space = ir.LDM
		}
	}
	return space, ""
}

// link returns the one symbol for a name with linkage, merging d into it.
func (c *compiler) link(d *declared, kind symbolKind, defines bool) *symbol {
	sym := c.scope.linked[d.Name]
	if local := c.scope.symbols[d.Name]; local != nil && local != sym && local.kind != brokenSymbol && !syntax.InLibrary(local.pos) {
		panic(c.clash(d.Ident, local, "redefinition of '%s' as a different kind of symbol"))
	}
	isStatic := d.specs.Storage == "static"
	switch agrees := sym != nil && sym.kind == kind && types.Compatible(sym.typ, d.typ); {
	case sym == nil, syntax.InLibrary(sym.pos) && !syntax.InLibrary(d.Pos) && (!agrees || isStatic || defines && sym.entity.defined):
		sym = &symbol{kind: kind, pos: d.Pos, typ: d.typ, entity: c.newEntity(d.Name, ir.Imported)}
		if isStatic && syntax.InLibrary(d.Pos) { // the program may define the name too
			sym.entity.name = c.uniqueName(d.Name)
		}
	case syntax.InLibrary(d.Pos) && !syntax.InLibrary(sym.pos) && (!agrees || defines && sym.entity.defined):
		return &symbol{kind: kind, typ: d.typ, entity: &entity{}}
	case sym.implicit && kind == functionSymbol && (agrees || d.typ.Elem.Kind == types.Void):
		sym.typ, sym.pos, sym.implicit = d.typ, d.Pos, false
	case !agrees:
		panic(c.clash(d.Ident, sym, "conflicting types for '%s'"))
	case defines && sym.entity.defined && !sym.entity.optional && sym.entity.linkage != ir.Common && (kind == functionSymbol || sym.initialized):
		panic(c.clash(d.Ident, sym, "redefinition of '%s'"))
	case d.typ.Prototype || d.typ.Len != nil:
		sym.typ = d.typ
	}
	if isStatic {
		sym.entity.linkage = ir.Internal
	}
	if d.LinkName != nil && !d.specs.Thread {
		sym.entity.name = strings.Trim(d.LinkName.Text, `"`)
	}
	sym.weak = sym.weak || d.has("weak")
	sym.entity.required = sym.entity.required || d.has("used")
	c.scope.linked[d.Name] = sym
	c.scope.set(d.Name, sym)
	return sym
}

func (c *compiler) declareFunction(d *declared, defines bool) *symbol {
	sym := c.link(d, functionSymbol, defines)
	if c.routine.IsValid() {
		sym.entity.routine, c.routine = c.routine, source.Pos{}
	}
	return sym
}

func (c *compiler) declareGlobal(d *declared) {
	if d.Init != nil && c.scope.parent != nil {
		panic(c.errorf(d.Pos, "a local extern variable cannot have an initializer"))
	}
	sym := c.link(d, variableSymbol, d.Init != nil)
	e := sym.entity
	if d.specs.Storage == "extern" && d.Init == nil {
		c.placeStatic(sym, d)
		return
	}
	switch {
	case e.linkage == ir.Internal:
	case sym.weak:
		e.linkage = ir.Weak
	case d.Init != nil:
		e.linkage = ir.Exported
	case e.linkage == ir.Imported:
		e.linkage = ir.Common
	}
	c.defineStatic(sym, d)
}

func (c *compiler) declareStaticLocal(d *declared) {
	sym := &symbol{typ: d.typ, entity: c.newEntity(c.uniqueName(c.owner.name+"."+d.Name), ir.Internal)}
	c.declare(d.Ident, sym)
	c.defineStatic(sym, d)
	sym.v.EndLine = c.scope.endLine
	if sym.entity.global.Space != ir.LDM { // where an unused one must take no room
		c.useStatic(sym)
	}
}

// placeStatic makes or updates the variable and the storage of a static symbol.
func (c *compiler) placeStatic(sym *symbol, d *declared) {
	if sym.typ.IsVariable() {
		panic(c.errorf(d.Pos, "the size of static array '%s' must be a constant", d.Name))
	}
	e := sym.entity
	if sym.v == nil {
		e.global = &ir.Global{Name: e.name, Display: d.Name}
		sym.v = &ir.Var{Name: d.Name, Role: ir.Shared, Storage: ir.Static, Global: e.global}
		e.global.Members = []*ir.Var{sym.v}
	}
	g := e.global
	if !e.defined {
		g.Pos, sym.v.Pos = d.Pos, d.Pos
	}
	if space, overlay := c.space(d); space != ir.Default {
		g.Space, g.Overlay = space, overlay
	}
	g.SharedLDM = g.SharedLDM || d.has("swsim_shared_ldm")
	g.Uncached = g.Uncached || d.has("swsim_uncached")
	c.shape(sym.v, sym.typ, max(g.Align, c.alignment(d.attributes)))
	g.Size, g.Align = max(g.Size, sym.typ.Size()), sym.v.Type.Align
}

func (c *compiler) defineStatic(sym *symbol, d *declared) {
	if sym.typ.Kind == types.Struct && d.Init == nil && c.scope.parent == nil && !c.isComplete(sym.typ) {
		c.atEnd = append(c.atEnd, func() { // the structure may yet be defined
			c.requireComplete(d)
			c.placeStatic(sym, d)
		})
	} else if sym.typ.Kind != types.Array {
		c.requireComplete(d)
	}
	c.placeStatic(sym, d)
	e := sym.entity
	e.defined = true
	if d.Init == nil {
		if sym.typ.Kind == types.Array && sym.typ.Len == nil {
			e.global.Size = sym.typ.Elem.Size() // one element, unless a later declaration says more
		}
		return
	}
	sym.initialized = true
	init := c.staticInitializer(e, sym.typ, d.Init)
	sym.typ, sym.value = init.typ, init.constant()
	c.placeStatic(sym, d)
	element := sym.typ.Element()
	e.global.ReadOnly = element.Const && !element.Volatile && e.global.Space == ir.Default && !sym.weak
}

func (c *compiler) requireComplete(d *declared) {
	if !c.isComplete(d.typ) {
		panic(c.errorf(d.Pos, "variable '%s' has incomplete type '%s'", d.Name, d.typ))
	}
}

// shape gives v the element type and the dimensions of t.
func (c *compiler) shape(v *ir.Var, t *types.Type, align int64) {
	align = max(align, t.Align())
	if t.Kind == types.Array {
		align = max(align, c.arrayAlignment(t))
	}
	for v.Dims = nil; t.Kind == types.Array; t = t.Elem {
		v.Dims = append(v.Dims, dimOf(t))
	}
	v.Type, v.Volatile = c.types.Describe(t), t.Volatile
	if align > v.Type.Align {
		aligned := *v.Type
		aligned.Align = align
		v.Type = &aligned
	}
}

// arrayAlignment follows the Sunway compiler, which aligns every array for vectors.
func (c *compiler) arrayAlignment(t *types.Type) int64 {
	if c.options.Pro && (t.Size() >= 64 || t.IsVariable()) {
		return 64
	}
	return 32
}

func dimOf(array *types.Type) ir.Dim {
	return ir.Dim{Lower: ir.Int64(0), Extent: array.Len, Stride: array.Elem.SizeExpr()}
}

// macroLocal starts the names of the variables in the macros of swsim's headers.
const macroLocal = "__sw_"

func (c *compiler) declareLocal(d *declared) {
	if d.typ.Kind != types.Array || d.Init == nil {
		c.requireComplete(d)
	}
	v := &ir.Var{Name: d.Name, Pos: d.Pos, Role: ir.Local, EndLine: c.scope.endLine}
	if strings.HasPrefix(d.Name, macroLocal) {
		v = &ir.Var{}
	}
	sym, align := &symbol{typ: d.typ, v: v}, c.alignment(d.attributes)
	if d.LinkName != nil {
		sym.register = asm.RegisterName(strings.Trim(d.LinkName.Text, `"`))
	}
	c.declare(d.Ident, sym)
	c.shape(v, d.typ, align)
	c.fn.addVar(v)
	if d.typ.IsVariable() {
		if d.Init != nil {
			panic(c.errorf(d.Pos, "a variable-length array cannot have an initializer"))
		}
		address := c.fn.newTemp(ir.Ptr)
		v.Storage, v.Addr = ir.Based, ir.Get(address)
		c.emit(&ir.Alloca{At: c.fn.at, Result: address, Size: d.typ.SizeExpr(), Align: v.Type.Align, For: v})
	}
	if d.Init != nil {
		init := c.initializer(d.typ, d.Init)
		sym.typ, sym.value = init.typ, init.constant()
		c.shape(v, sym.typ, align)
		c.initialize(v, init, d.Pos)
	} else if v.Role == ir.Local && sym.register == "" {
		v.Loop = c.fn.loopPos
	}
}

// useStatic records that the code being compiled uses a static variable.
func (c *compiler) useStatic(sym *symbol) {
	c.use(sym.entity)
	if !c.fn.statics[sym.v] {
		c.fn.statics[sym.v] = true
		c.fn.addVar(sym.v)
	}
}
