package link

import (
	"slices"

	"swsim/internal/ir"
)

// A symbolVisitor hears of the symbols that a function names, with the statement
// that names them. That is the zero At for a declaration. Its fields may be nil.
type symbolVisitor struct {
	variable func(*ir.Var, ir.At) // a Static one
	address  func(*ir.FuncAddr, ir.At)
	call     func(*ir.Call) // a direct one
}

func visitSymbols(f *ir.Func, visit symbolVisitor) {
	var at ir.At
	variable := func(v *ir.Var) {
		if v != nil && v.Storage == ir.Static && visit.variable != nil {
			visit.variable(v, at)
		}
	}
	node := func(e ir.Expr) bool {
		switch e := e.(type) {
		case *ir.Load:
			variable(e.Ref.Var)
		case *ir.Addr:
			variable(e.Ref.Var)
		case *ir.FuncAddr:
			if visit.address != nil {
				visit.address(e, at)
			}
		}
		return true
	}
	exprs := func(list ...ir.Expr) {
		for _, e := range list {
			ir.Inspect(e, node)
		}
	}
	ir.Walk(f.Body, func(s ir.Stmt) bool {
		at.Pos = s.Position()
		exprs(ir.Operands(s)...)
		switch s := s.(type) {
		case *ir.Assign:
			exprs(&ir.Addr{Ref: s.Dst})
		case *ir.Copy:
			exprs(&ir.Addr{Ref: s.Dst}, &ir.Addr{Ref: s.Src})
		case *ir.Fill:
			exprs(&ir.Addr{Ref: s.Dst})
		case *ir.Touch:
			exprs(&ir.Addr{Ref: s.Ref})
		case *ir.For:
			variable(s.Var)
			exprs(s.Var.Addr)
		case *ir.Call:
			if s.Target == nil && visit.call != nil {
				visit.call(s)
			}
		case *ir.Directive:
			for _, clause := range s.Clauses {
				for _, item := range clause.Items {
					variable(item.Var)
					variable(item.Loop)
					exprs(item.Value)
					for _, r := range item.Section {
						exprs(r.Lo, r.Hi)
					}
				}
			}
		}
		return true
	})
	at = ir.At{}
	for _, v := range f.Vars {
		variable(v)
		variable(v.Descriptor)
		exprs(v.Addr, v.Length)
		for _, d := range v.Dims {
			exprs(d.Lower, d.Extent, d.Stride)
		}
	}
}

// Live is the part of a program that some functions can reach.
type Live struct {
	Funcs   map[*ir.Func]bool
	Globals map[*ir.Global]bool
}

// Needs reports whether the use of an undefined name can be reached.
func (live Live) Needs(u Undefined) bool { return live.Funcs[u.User] || live.Globals[u.Holder] }

// Reach returns what the functions named roots call, point to or declare,
// directly or not.
func Reach(prog *ir.Program, roots ...string) Live {
	live := Live{map[*ir.Func]bool{}, map[*ir.Global]bool{}}
	byName := make(map[string]*ir.Func, len(prog.Funcs))
	for _, f := range prog.Funcs {
		byName[f.Name] = f
	}
	pending := slices.Clone(roots)
	var reachGlobal func(*ir.Global)
	reachGlobal = func(g *ir.Global) {
		if live.Globals[g] {
			return
		}
		live.Globals[g] = true
		for _, r := range g.Relocs {
			if r.Global != nil {
				reachGlobal(r.Global)
			} else {
				pending = append(pending, r.Func)
			}
		}
	}
	for len(pending) > 0 {
		f := byName[pending[len(pending)-1]]
		pending = pending[:len(pending)-1]
		if f == nil || live.Funcs[f] {
			continue
		}
		live.Funcs[f] = true
		visitSymbols(f, symbolVisitor{
			variable: func(v *ir.Var, _ ir.At) { reachGlobal(v.Global) },
			address:  func(e *ir.FuncAddr, _ ir.At) { pending = append(pending, e.Name) },
			call:     func(c *ir.Call) { pending = append(pending, c.Func) },
		})
	}
	return live
}

// Prune returns a program that shares with prog the functions that roots can
// reach. Unreachable data stays, since it takes room on the real machine too,
// unless it holds pointers, whose targets may be gone.
func Prune(prog *ir.Program, roots ...string) *ir.Program {
	live := Reach(prog, roots...)
	return &ir.Program{
		Funcs: slices.DeleteFunc(slices.Clone(prog.Funcs), func(f *ir.Func) bool { return !live.Funcs[f] }),
		Globals: slices.DeleteFunc(slices.Clone(prog.Globals), func(g *ir.Global) bool {
			return !live.Globals[g] && len(g.Relocs) > 0
		}),
	}
}
