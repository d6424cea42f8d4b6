package debug

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"swsim/internal/compile/exe"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
	"swsim/internal/ir/link"
)

// symbols is what never changes of a debug build.
type symbols struct {
	reached    map[string]map[*ir.Func]bool // see reach
	layouts    []*exe.FrameLayout
	layoutOf   map[*ir.Func]*exe.FrameLayout
	visible    []*exe.Point // all but those of swsim's own headers
	lineStarts []*exe.Point
	files      []*source.File
	globals    []*ir.Var
	statics    map[*ir.Global]exe.Static
	bindings   map[binding][]*ir.Var
}

// A binding is a name in a function, or with no layout in the whole program.
type binding struct {
	layout *exe.FrameLayout
	name   string
}

func newSymbols(image *exe.Image) *symbols {
	t := &symbols{layoutOf: map[*ir.Func]*exe.FrameLayout{}, statics: map[*ir.Global]exe.Static{}, bindings: map[binding][]*ir.Var{}}
	for _, site := range image.Sites {
		p := site.Point
		if p == nil {
			continue
		}
		if t.layoutOf[p.Frame.Func] == nil {
			t.layoutOf[p.Frame.Func], t.layouts = p.Frame, append(t.layouts, p.Frame)
		}
		if p.Frame.Func.Library {
			continue
		}
		if t.visible = append(t.visible, p); !p.Quiet && !p.Inner {
			t.lineStarts = append(t.lineStarts, p)
		}
		if file := site.Pos.File; file != nil && !slices.Contains(t.files, file) {
			t.files = append(t.files, file)
		}
	}
	for _, static := range image.Statics {
		if _, known := t.statics[static.Global]; !known {
			t.statics[static.Global] = static
			t.globals = append(t.globals, static.Global.Members...)
		}
	}
	// Allocatables of a module are known only to the functions that use them.
	for _, layout := range t.layouts {
		for _, v := range layout.Vars {
			if v.Descriptor != nil && v.Descriptor.Storage == ir.Static {
				t.globals = append(t.globals, v)
			}
		}
	}
	t.globals = slices.DeleteFunc(t.globals, func(v *ir.Var) bool { return !isShown(v) })
	return t
}

// isShown reports whether the user knows a variable by its name.
func isShown(v *ir.Var) bool {
	return v.Name != "" && !strings.ContainsAny(v.Name, "(. ") && (v.Role != ir.Temporary || isPiece(v))
}

// isPiece reports whether v is the part of a copied array that is in LDM.
func isPiece(v *ir.Var) bool { return v.Role == ir.Temporary && v.Storage == ir.Based }

func sameLine(a, b source.Pos) bool { return a.Line == b.Line && a.File == b.File }

func sameName(language ir.Language, a, b string) bool {
	return a == b || language == ir.Fortran && strings.EqualFold(a, b)
}

// named returns the variables of a function, or with no layout the global ones,
// that have a name.
func (t *symbols) named(layout *exe.FrameLayout, language ir.Language, name string) []*ir.Var {
	key := binding{layout, name}
	vars, known := t.bindings[key]
	if !known {
		all := t.globals
		if layout != nil {
			all = layout.Vars
		}
		vars = slices.DeleteFunc(slices.Clone(all), func(v *ir.Var) bool { return !isShown(v) || !sameName(language, v.Name, name) })
		if layout != nil || len(vars) > 0 {
			t.bindings[key] = vars
		}
	}
	return vars
}

// isKernel reports whether a function is the code of an OpenACC region.
func isKernel(layout *exe.FrameLayout) bool {
	return layout != nil && layout.Func.Side == ir.CPE && strings.Contains(layout.Func.Name, ".") && layout.Points[len(layout.Points)-1].Quiet
}

// namesIn returns the names that an expression can use in a function, which may be nil.
func (t *symbols) namesIn(layout *exe.FrameLayout) []string {
	names := map[string]bool{}
	add := func(vars []*ir.Var) {
		for _, v := range vars {
			if isShown(v) {
				names[v.Name] = true
			}
		}
	}
	add(t.globals)
	for _, other := range t.layouts {
		if other == layout || isKernel(layout) && other.Func.Side == ir.MPE && other.Func.Display == layout.Func.Display {
			add(other.Vars)
		}
	}
	return append(slices.Sorted(maps.Keys(names)), pseudoVariables...)
}

func unknownName(name, where string, language ir.Language, known []string) error {
	if language == ir.C && name == strings.ToUpper(name) && name[0] != '_' {
		return fmt.Errorf("there is no variable %s in %s, and macros and enumerators are not known here", name, where)
	}
	if near := diag.Nearest(name, known); near != "" {
		return fmt.Errorf("there is no variable %s in %s; did you mean %s?", name, where, near)
	}
	return fmt.Errorf("there is no variable %s in %s; `info locals` lists those that it uses", name, where)
}

func statementsOf(layout *exe.FrameLayout) (statements []ir.Stmt) {
	ir.Walk(layout.Code.Body, func(s ir.Stmt) bool {
		statements = append(statements, s)
		return true
	})
	return statements
}

// Files returns the source files that hold code.
func (s *Session) Files() []*source.File { return s.symbols.files }

// Functions returns the names of the user's functions.
func (s *Session) Functions() (names []string) {
	for _, layout := range s.symbols.layouts {
		if !layout.Func.Library {
			names = append(names, layout.Func.Display)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// reach returns the functions that one can reach, or none if it is not the program's.
func (t *symbols) reach(prog *ir.Program, name string) map[*ir.Func]bool {
	if t.reached == nil {
		t.reached = map[string]map[*ir.Func]bool{}
	}
	if t.reached[name] == nil {
		t.reached[name] = link.Reach(prog, name).Funcs
	}
	return t.reached[name]
}
