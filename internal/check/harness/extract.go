package harness

import (
	"cmp"
	"slices"

	"swsim/internal/front/directive"
	"swsim/internal/ir"
)

// An Extract is a copy of some functions and all that they use, ready to be linked.
type Extract struct {
	Units []*ir.Unit
	// Copies maps each function of the tree that is in the extract to its copy.
	Copies map[*ir.Func]*ir.Func

	index   *Index
	units   map[*ir.Unit]*ir.Unit
	globals map[*ir.Global]*ir.Global
	statics map[*ir.Var]*ir.Var
	named   map[string]bool
}

// Extract copies root and what it uses. edit, if not nil, changes the copy of root
// before anything else is taken.
func (x *Index) Extract(root *ir.Func, edit func(*ir.Func)) *Extract {
	e := x.ExtractAll(nil)
	e.takeFunc(root, edit)
	return e
}

// ExtractAll copies some functions and what they use.
func (x *Index) ExtractAll(roots []*ir.Func) *Extract {
	e := &Extract{index: x, Copies: map[*ir.Func]*ir.Func{}, units: map[*ir.Unit]*ir.Unit{},
		globals: map[*ir.Global]*ir.Global{}, statics: map[*ir.Var]*ir.Var{}, named: map[string]bool{}}
	for _, root := range roots {
		e.takeFunc(root, nil)
	}
	return e
}

func (e *Extract) unitFor(home *ir.Unit) *ir.Unit {
	if e.units[home] == nil {
		e.units[home] = &ir.Unit{Name: home.Name, Side: home.Side}
		e.Units = append(e.Units, e.units[home])
	}
	return e.units[home]
}

func (e *Extract) takeFunc(f *ir.Func, edit func(*ir.Func)) {
	if f == nil || e.Copies[f] != nil {
		return
	}
	home := e.index.home(f)
	if key := string(rune(home.Side)) + f.Name; f.Linkage != ir.Internal {
		if e.named[key] {
			return
		}
		e.named[key] = true
	}
	copied := new(ir.Func)
	e.Copies[f] = copied
	unit := e.unitFor(home)
	unit.Funcs = append(unit.Funcs, copied)
	original := f
	if edit != nil {
		original = f.Clone()
		edit(original)
	}
	var pointedTo []string
	renewed := map[*ir.Var]*ir.Var{}
	var c ir.Cloner
	c.MapVar = func(v *ir.Var) *ir.Var {
		if v.Storage == ir.Static {
			return e.takeStatic(v, home)
		}
		if renewed[v] == nil {
			renewed[v] = new(ir.Var)
			c.Redeclare(renewed[v], v)
		}
		return renewed[v]
	}
	c.MapExpr = func(expr ir.Expr) ir.Expr {
		if address, ok := expr.(*ir.FuncAddr); ok {
			pointedTo = append(pointedTo, address.Name)
			return &ir.FuncAddr{Name: address.Name} // the linker renames it
		}
		return nil
	}
	*copied = *original
	copied.Body = c.Body(original.Body)
	for _, list := range []*[]*ir.Var{&copied.Params, &copied.Args, &copied.Vars} {
		*list = slices.Clone(*list)
		for i, v := range *list {
			(*list)[i] = c.MapVar(v)
		}
	}
	for _, name := range pointedTo {
		e.takeFunc(e.index.callee(f, name), nil)
	}
	e.takeCallees(f, copied.Body, false)
}

func (e *Extract) takeCallees(f *ir.Func, body []ir.Stmt, inRegion bool) {
	ir.Walk(body, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Directive:
			e.takeCallees(f, s.Body, inRegion || directive.IsCompute(s.Kind))
			return false
		case *ir.Call:
			if e.takeFunc(e.index.callee(f, s.Func), nil); inRegion {
				e.takeFunc(e.index.function(e.index.home(f), ir.CPE, s.Func), nil)
			}
		}
		return true
	})
}

func (e *Extract) takeStatic(v *ir.Var, user *ir.Unit) *ir.Var {
	if e.statics[v] == nil {
		copied := *v
		e.statics[v] = &copied
		copied.Global = e.takeGlobal(v.Global, user)
	}
	return e.statics[v]
}

func (e *Extract) takeGlobal(g *ir.Global, user *ir.Unit) *ir.Global {
	if e.globals[g] != nil {
		return e.globals[g]
	}
	copied := *g
	e.globals[g] = &copied
	home := cmp.Or(e.index.holder(g), user)
	unit := e.unitFor(home)
	unit.Globals = append(unit.Globals, &copied)
	copied.Members, copied.Relocs, copied.Init = nil, slices.Clone(g.Relocs), slices.Clip(g.Init)
	for _, member := range g.Members {
		copied.Members = append(copied.Members, e.takeStatic(member, home))
	}
	for i, r := range copied.Relocs {
		if r.Global != nil {
			copied.Relocs[i].Global = e.takeGlobal(r.Global, home)
		} else {
			e.takeFunc(e.index.function(home, home.Side, r.Func), nil)
		}
	}
	if definition := e.index.definition(g); definition != g {
		e.takeGlobal(definition, home)
	}
	return &copied
}
