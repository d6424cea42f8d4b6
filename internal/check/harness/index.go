package harness

import (
	"cmp"
	"slices"
	"strings"

	"swsim/internal/analysis/effects"
	"swsim/internal/front/directive"
	"swsim/internal/ir"
	"swsim/internal/ir/link"
)

// An Index finds names in a source tree, which may hold several programs and so
// several definitions of a name. The nearest one counts. It never changes the
// units, and is safe for concurrent use.
type Index struct {
	funcs   map[string][]*ir.Func
	globals map[string][]*ir.Global
	homes   map[*ir.Func]*ir.Unit
	holders map[*ir.Global]*ir.Unit
	outer   *Index // holds the rest of the tree, if this one does not
	effects *effects.Analysis
}

// NewIndex indexes units that have not been linked.
func NewIndex(units []*ir.Unit) *Index {
	x := &Index{funcs: map[string][]*ir.Func{}, globals: map[string][]*ir.Global{}, homes: map[*ir.Func]*ir.Unit{}, holders: map[*ir.Global]*ir.Unit{}}
	tree := effects.Program{Callee: x.callee, IsRuntime: isRuntime}
	for _, unit := range units {
		tree.Funcs = append(tree.Funcs, unit.Funcs...)
		tree.Globals = append(tree.Globals, unit.Globals...)
		for _, f := range unit.Funcs {
			x.homes[f] = unit
			x.funcs[f.Name] = append(x.funcs[f.Name], f)
		}
		for _, g := range unit.Globals {
			x.holders[g] = unit
			if isDefinition(g) {
				x.globals[g.Name] = append(x.globals[g.Name], g)
			}
		}
	}
	x.effects = effects.Analyze(tree)
	return x
}

func isDefinition(g *ir.Global) bool {
	return g.Linkage == ir.Exported || g.Linkage == ir.Weak || g.Linkage == ir.Common && len(g.Init) > 0
}

// With returns an Index of one more unit, without copying x.
func (x *Index) With(unit *ir.Unit) *Index {
	inner := NewIndex([]*ir.Unit{unit})
	inner.outer = x
	return inner
}

func (x *Index) funcsNamed(name string) []*ir.Func {
	if x.outer == nil {
		return x.funcs[name]
	}
	return slices.Concat(x.funcs[name], x.outer.funcsNamed(name))
}

func (x *Index) globalsNamed(name string) []*ir.Global {
	if x.outer == nil {
		return x.globals[name]
	}
	return slices.Concat(x.globals[name], x.outer.globalsNamed(name))
}

func (x *Index) home(f *ir.Func) *ir.Unit {
	if x.homes[f] == nil && x.outer != nil {
		return x.outer.home(f)
	}
	return x.homes[f]
}

func (x *Index) holder(g *ir.Global) *ir.Unit {
	if x.holders[g] == nil && x.outer != nil {
		return x.outer.holder(g)
	}
	return x.holders[g]
}

// Symbols returns the names that an Index may find in a unit, and those that it
// may seek for the unit in others. All the spellings of a name count as one.
func Symbols(unit *ir.Unit) (defines, uses []string) {
	stem := func(name string) string { return strings.TrimRight(strings.TrimPrefix(name, ir.CPEPrefix), "_") }
	for _, f := range unit.Funcs {
		if f.Linkage != ir.Internal {
			defines = append(defines, stem(f.Name))
		}
	}
	for _, g := range unit.Globals {
		if isDefinition(g) {
			defines = append(defines, stem(g.Name))
		} else if g.Linkage != ir.Internal {
			uses = append(uses, stem(g.Name))
		}
	}
	for _, name := range link.Mentions(unit) {
		uses = append(uses, stem(name))
	}
	slices.Sort(uses)
	return defines, slices.Compact(uses)
}

// Nearness is greater for paths that have more in common.
func Nearness(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	if a == b {
		return n + 1
	}
	return strings.LastIndexAny(a[:n], `/\`) + 1
}

// function returns what a unit means by a name on one side, or nil.
func (x *Index) function(from *ir.Unit, side ir.Side, name string) (best *ir.Func) {
	if bare, onCPE := strings.CutPrefix(name, ir.CPEPrefix); onCPE && len(x.funcsNamed(name)) == 0 {
		name, side = bare, ir.CPE
	}
	for _, f := range slices.Concat(x.funcsNamed(name), x.funcsNamed(name+"_"), x.funcsNamed(strings.TrimSuffix(name, "_"))) {
		home := x.home(f)
		visible := home == from || f.Linkage != ir.Internal && home.Side == side
		if visible && (f.Name == name || strings.HasSuffix(f.Name, "_") && strings.HasSuffix(name, "_")) &&
			(best == nil || Nearness(from.Name, home.Name) > Nearness(from.Name, x.home(best).Name)) {
			best = f
		}
	}
	return best
}

// callee returns the function that f calls by a name, or nil. For initial data, f is nil.
func (x *Index) callee(f *ir.Func, name string) *ir.Func {
	home := x.home(f)
	if named := x.funcsNamed(name); f == nil && len(named) > 0 {
		return named[0]
	} else if f == nil {
		return nil
	}
	return x.function(home, home.Side, name)
}

// Callees returns the functions of the tree that some code of f may call by name, at any depth.
func (x *Index) Callees(f *ir.Func, body []ir.Stmt) (found []*ir.Func) {
	seen := map[*ir.Func]bool{nil: true}
	scan := func(caller *ir.Func, body []ir.Stmt) {
		ir.Walk(body, func(s ir.Stmt) bool {
			if call, ok := s.(*ir.Call); ok && !seen[x.callee(caller, call.Func)] {
				found = append(found, x.callee(caller, call.Func))
				seen[found[len(found)-1]] = true
			}
			return true
		})
	}
	scan(f, body)
	for i := 0; i < len(found); i++ {
		scan(found[i], found[i].Body)
	}
	return found
}

// definition returns the Global that gives g its contents, which may be g.
func (x *Index) definition(g *ir.Global) *ir.Global {
	candidates := x.globalsNamed(g.Name)
	if g.Linkage != ir.Imported && (g.Linkage != ir.Common || len(g.Init) > 0) || len(candidates) == 0 || x.holder(g) == nil {
		return g
	}
	from := x.holder(g).Name
	return slices.MaxFunc(candidates, func(a, b *ir.Global) int {
		return cmp.Compare(Nearness(from, x.holder(a).Name), Nearness(from, x.holder(b).Name))
	})
}

// Regions returns the compute constructs of f, in order.
func Regions(f *ir.Func) (list []*ir.Directive) {
	ir.Walk(f.Body, func(s ir.Stmt) bool {
		d, ok := s.(*ir.Directive)
		if ok = ok && directive.IsCompute(d.Kind); ok {
			list = append(list, d)
		}
		return !ok
	})
	return list
}
