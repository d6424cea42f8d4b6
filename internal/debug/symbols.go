package debug

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/ir"
	"swsim/internal/machine"
	"swsim/internal/source"
)

// symbols is what never changes of a debug build.
type symbols struct {
	layouts    []*machine.FrameLayout
	layoutOf   map[*ir.Func]*machine.FrameLayout
	visible    []*machine.Point // all but those of swsim's own headers
	lineStarts []*machine.Point
	files      []*source.File
	globals    []*ir.Var
	statics    map[*ir.Global]machine.Static
	bindings   map[binding][]*ir.Var
}

// A binding is a name in a function, or with no layout in the whole program.
type binding struct {
	layout *machine.FrameLayout
	name   string
}

func newSymbols(image *machine.Image) *symbols {
	t := &symbols{layoutOf: map[*ir.Func]*machine.FrameLayout{}, statics: map[*ir.Global]machine.Static{}, bindings: map[binding][]*ir.Var{}}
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
func (t *symbols) named(layout *machine.FrameLayout, language ir.Language, name string) []*ir.Var {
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
func isKernel(layout *machine.FrameLayout) bool {
	return layout != nil && layout.Func.Side == ir.CPE && strings.Contains(layout.Func.Name, ".") && layout.Points[len(layout.Points)-1].Quiet
}

// namesIn returns the names that an expression can use in a function, which may be nil.
func (t *symbols) namesIn(layout *machine.FrameLayout) []string {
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

func statementsOf(layout *machine.FrameLayout) (statements []ir.Stmt) {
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

// Locate returns the place that FILE:LINE, LINE or FUNCTION names, whether or not
// there is code there.
func (s *Session) Locate(location string) (source.Pos, error) {
	name, number := "", location
	if colon := strings.LastIndexByte(location, ':'); colon >= 0 {
		name, number = location[:colon], location[colon+1:]
	}
	line, err := strconv.ParseInt(number, 10, 32)
	if err != nil {
		layouts, err := s.functionsAt(location)
		if err != nil {
			return source.Pos{}, err
		}
		return layouts[0].Func.Pos, nil
	}
	file := s.Top(s.focus).Pos.File
	if name != "" || file == nil {
		if file, err = s.findFile(name); err != nil {
			return source.Pos{}, err
		}
	}
	if count := len(file.Lines()); line < 1 || int(line) > count && file.Text != nil {
		return source.Pos{}, fmt.Errorf("%s has lines 1 to %d", file.Name, count)
	}
	return file.Pos(int(line), 0), nil
}

func (s *Session) findFile(name string) (*source.File, error) {
	absolute := func(path string) string {
		path, _ = filepath.Abs(path) // it fails only without a working folder, and then matches nothing
		return path
	}
	var names []string
	var matches []*source.File
	for _, file := range s.symbols.files {
		if absolute(file.Name) == absolute(name) {
			return file, nil
		}
		if strings.HasSuffix("/"+filepath.ToSlash(file.Name), "/"+filepath.ToSlash(name)) || filepath.IsAbs(name) && filepath.Base(name) == file.Name {
			matches = append(matches, file)
		}
		names = append(names, filepath.Base(file.Name))
	}
	switch near := diag.Nearest(name, names); {
	case len(matches) > 0 && !slices.ContainsFunc(matches, func(f *source.File) bool { return f.Name != matches[0].Name }):
		return matches[0], nil
	case len(matches) > 0:
		return nil, fmt.Errorf("%s may be %s or %s: give more of the path", name, matches[0].Name, matches[len(matches)-1].Name)
	case near != "":
		return nil, fmt.Errorf("the program has no code from a file %s; did you mean %s?", name, near)
	}
	return nil, fmt.Errorf("the program has no code from a file %s; its files are %s", name, strings.Join(names[:min(len(names), 8)], ", "))
}

func (s *Session) functionsAt(location string) (layouts []*machine.FrameLayout, err error) {
	name := location[strings.LastIndexByte(location, ':')+1:]
	if name == "" {
		return nil, errors.New("a location is FILE:LINE, LINE or FUNCTION")
	}
	var file *source.File
	if name != location {
		if file, err = s.findFile(strings.TrimSuffix(location, ":"+name)); err != nil {
			return nil, err
		}
	}
	for _, layout := range s.symbols.layouts {
		f := layout.Func
		if !f.Library && !isKernel(layout) && (sameName(f.Language, f.Display, name) || f.Name == name) && (file == nil || f.Pos.Filename() == file.Name) {
			layouts = append(layouts, layout)
		}
	}
	if len(layouts) > 0 {
		return layouts, nil
	}
	if near := diag.Nearest(name, s.Functions()); near != "" {
		return nil, fmt.Errorf("the program has no function %s; did you mean %s?", name, near)
	}
	return nil, fmt.Errorf("the program has no function %s that can run; a location is FILE:LINE, LINE or FUNCTION", name)
}

// locate returns the points of a location: of the first line with code from there on.
func (s *Session) locate(location string) (points []*machine.Point, err error) {
	pos, err := s.Locate(location)
	if err != nil {
		return nil, err
	}
	canBreak := func(p *machine.Point) bool { return !p.Quiet && !p.Again && (!p.Inner || p.Repeats) }
	if pos.Col != 0 {
		layouts, _ := s.functionsAt(location) // Locate has found them
		for _, layout := range layouts {
			if i := slices.IndexFunc(layout.Points, canBreak); i >= 0 {
				points = append(points, layout.Points[i])
			}
		}
	}
	for _, p := range s.symbols.visible {
		at := p.Site.Pos
		if pos.Col != 0 || !canBreak(p) || at.Filename() != pos.Filename() || at.Line < pos.Line {
			continue
		}
		if len(points) > 0 && at.Line < points[0].Site.Pos.Line {
			points = nil
		}
		if len(points) == 0 || at.Line == points[0].Site.Pos.Line {
			points = append(points, p)
		}
	}
	if len(points) == 0 {
		return nil, fmt.Errorf("there is no code at or after %s", pos.FileLine())
	}
	// The body of a loop on one line is hit in each turn, so its header need not be.
	if repeats := func(p *machine.Point) bool { return p.Repeats }; slices.ContainsFunc(points, repeats) {
		points = slices.DeleteFunc(points, func(p *machine.Point) bool { return !repeats(p) })
	}
	return points, nil
}
