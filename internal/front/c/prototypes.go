package c

import (
	"slices"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/front/c/syntax"
	"swsim/internal/front/c/types"
	"swsim/internal/front/headers"
	"swsim/internal/ir"
)

// Prototypes returns, without bodies, the functions that the machine's headers declare for the MPE.
func Prototypes(pro bool) (funcs []*ir.Func) {
	options := Options{Pro: pro, IgnoreDirectives: true}
	machine := headers.Machine()
	var text strings.Builder
	for _, name := range machine {
		if name != "crts.h" && !strings.HasPrefix(name, "sunway/") { // which athread.h includes where they apply
			text.WriteString("#include <" + name + ">\n")
		}
	}
	c := newCompiler(options, new(diag.List))
	file := source.NewFile("prototypes.c", []byte(text.String()))
	c.externals(syntax.Parse(file, options.config(file), c.diags).Items)
	for name, sym := range c.scope.linked {
		header := strings.TrimPrefix(sym.pos.Filename(), syntax.LibraryDir+"/")
		if sym.kind == functionSymbol && slices.Contains(machine, header) {
			funcs = append(funcs, prototype(name, sym.typ))
		}
	}
	slices.SortFunc(funcs, func(a, b *ir.Func) int { return strings.Compare(a.Name, b.Name) })
	return funcs
}

func prototype(name string, t *types.Type) *ir.Func {
	f := &ir.Func{Name: name, Display: name, Language: ir.C}
	for _, param := range t.Params {
		f.Params = append(f.Params, &ir.Var{Type: ir.TypeOf(param.Scalar())})
	}
	f.Results = slices.Repeat([]ir.Scalar{t.Elem.Scalar().Value()}, t.Elem.Lanes())
	return f
}

// MachineMacros returns those that tell code which machine and side it is for.
func MachineMacros(pro bool, side ir.Side) []string {
	if pro {
		return []string{"__SWSIM_PRO__", "__sw_64__", "__sw_64", [...]string{"__sw_host__", "__sw_slave__"}[side]}
	}
	return []string{"__SWCC__", "_SW_COMPILER_VERSION=5421"}
}
