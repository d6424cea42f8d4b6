package lower

import (
	"cmp"
	"fmt"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/front/fortran/sema"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/ir"
)

// A unit collects the IR of one file.
type unit struct {
	compiled *ir.Unit
	start    source.Pos // of the file, which is where generated functions are
	diags    *diag.List
	own      map[*syntax.Unit]bool // the program units of this file

	statics   map[*sema.Symbol]*ir.Var
	blocks    map[*sema.Block]*ir.Global
	globals   map[string]*ir.Global
	literals  map[string]*ir.Var
	types     map[sema.Type]*ir.Type
	generated map[string]bool // helpers and library procedures, by link name
}

// File lowers the program units of a file.
func File(program *sema.Program, file *syntax.File, diags *diag.List) *ir.Unit {
	u := &unit{
		compiled: &ir.Unit{Name: file.Source.Name}, start: file.Source.Pos(1, 1), diags: diags, own: map[*syntax.Unit]bool{},
		statics: map[*sema.Symbol]*ir.Var{}, blocks: map[*sema.Block]*ir.Global{}, globals: map[string]*ir.Global{},
		literals: map[string]*ir.Var{}, types: map[sema.Type]*ir.Type{}, generated: map[string]bool{},
	}
	for _, tree := range file.Units {
		u.own[tree] = true
	}
	for _, tree := range file.Units {
		u.programUnit(program.Scope(tree))
	}
	return u.compiled
}

func (u *unit) programUnit(scope *sema.Scope) {
	switch {
	case scope.IsMain():
		u.procedure(scope, nil, nil)
	case scope.IsProcedure():
		for _, entry := range scope.Entries {
			u.procedure(scope, entry, nil)
		}
	default:
		u.dataUnit(scope)
	}
}

// dataUnit lowers a module or a BLOCK DATA.
func (u *unit) dataUnit(scope *sema.Scope) {
	scope.Finish()
	f := u.newFunction(&ir.Func{}, scope)
	f.frame(scope, func() {
		for _, stmt := range scope.Unit.Body {
			switch stmt.(type) {
			case *syntax.Directive, *syntax.Bad:
				f.statements([]syntax.Stmt{stmt})
			default:
				if !sema.IsDeclaration(stmt) {
					u.diags.Errorf(diag.Compile, stmt.Position(), "an executable statement cannot be in a %s", scope.Unit.Kind)
				}
			}
		}
	})
	for _, child := range scope.Children {
		u.programUnit(child)
	}
}

// linkName returns the name to call a procedure by. A procedure of swsim's own
// modules is compiled into each unit that uses it.
func (u *unit) linkName(sym *sema.Symbol) string {
	name := sym.LinkName()
	if proc := sym.Procedure; proc != nil && proc.Scope.Library && proc.IsDefined() && !u.generated[name] {
		u.generated[name] = true
		u.procedure(proc.Scope, proc, nil)
	}
	return name
}

// defines reports whether this file gives the initial values of a scope.
func (u *unit) defines(scope *sema.Scope) bool {
	for scope.Parent != nil && !scope.IsSubmodule() {
		scope = scope.Parent
	}
	return u.own[scope.Unit] || scope.Library
}

// addGlobal adds g, renaming it if it is internal and its name is taken.
func (u *unit) addGlobal(g *ir.Global) *ir.Global {
	if u.globals[g.Name] != nil && g.Linkage == ir.Internal {
		g.Name = fmt.Sprint(g.Name, ".", len(u.globals))
	}
	u.globals[g.Name], u.compiled.Globals = g, append(u.compiled.Globals, g)
	return g
}

// newStorage returns a global for something that a scope declares.
func (u *unit) newStorage(scope *sema.Scope, name, cName string, pos source.Pos) *ir.Global {
	g := &ir.Global{Name: "var." + scope.Path() + "." + name, Display: name, Pos: pos, Linkage: ir.Internal}
	if scope.IsModule() {
		g.Name, g.Linkage = sema.ModuleName(scope, name), ir.Imported
		if scope.Library {
			g.Linkage = ir.Weak
		} else if u.defines(scope) {
			g.Linkage = ir.Exported
		}
	}
	g.Name = cmp.Or(scope.NativeName(name), cName, g.Name)
	return u.addGlobal(g)
}

// static returns the variable that holds a symbol in static storage. For an
// allocatable or pointer, that is its descriptor.
func (u *unit) static(sym *sema.Symbol, role ir.Role) *ir.Var {
	if v := u.statics[sym]; v != nil {
		return v
	}
	v, data := u.fixedVar(sym, role), sym.InitialData()
	switch {
	case sym.Block != nil:
		v.Global, v.Offset = u.blockGlobal(sym), sym.Offset
	case sym.Class == sema.ConstantName:
		v.Global = u.addGlobal(&ir.Global{Name: "const." + sym.Name, Display: sym.Name, Pos: sym.Pos, Linkage: ir.Internal, ReadOnly: true})
	default:
		v.Global = u.newStorage(sym.Scope, sym.Name, sym.CName, sym.Pos)
		v.Global.Space = sym.Space
	}
	g := v.Global
	g.Size, g.Align = max(g.Size, v.Offset+sym.StorageSize()), max(g.Align, sym.StorageAlign())
	v.Storage, g.Members, u.statics[sym] = ir.Static, append(g.Members, v), v
	if u.defines(sym.Scope) || g.ReadOnly {
		for _, chunk := range data {
			chunk.Offset += v.Offset
			g.Init = append(g.Init, chunk)
		}
		u.setInitialTargets(g, v.Offset, sym)
	}
	return v
}

// blockGlobal returns the global of the COMMON block or EQUIVALENCE group that holds sym.
func (u *unit) blockGlobal(sym *sema.Symbol) *ir.Global {
	b := sym.Block
	g := u.blocks[b]
	switch {
	case g != nil:
	case !b.Common:
		g = u.newStorage(sym.Scope, b.Name, "", b.Pos)
	case u.globals[b.LinkName] != nil:
		g = u.globals[b.LinkName]
	default:
		g = u.addGlobal(&ir.Global{Name: b.LinkName, Display: "COMMON /" + b.Name + "/", Pos: b.Pos, Linkage: ir.Common})
	}
	g.Size, g.Align, g.Space = max(g.Size, b.Size), max(g.Align, b.Align), max(g.Space, b.Space)
	u.blocks[b] = g
	return g
}

// literal returns a nameless constant in read-only storage.
func (u *unit) literal(c *sema.Const) *ir.Var {
	data := c.Bytes()
	key := fmt.Sprint(c.Type(), c.Shape(), string(data))
	if u.literals[key] == nil {
		v := &ir.Var{Role: ir.Constant, Type: u.irType(c.Type()), Storage: ir.Static}
		v.Dims = packedDims(constantDims(c.Shape()), ir.Int64(c.Type().Size()))
		v.Global = u.addGlobal(&ir.Global{
			Name: "literal", Linkage: ir.Internal, ReadOnly: true,
			Size: int64(len(data)), Align: c.Type().Align(), Init: []ir.Chunk{{Data: data}},
		})
		u.literals[key] = v
	}
	return u.literals[key]
}
