package debug

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"swsim/internal/compile/exe"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/driver/build"
	"swsim/internal/host/ospath"
)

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
	place := ospath.Identity(name)
	var names []string
	var matches []*source.File
	for _, file := range s.symbols.files {
		if ospath.Identity(file.Name) == place {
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
	case build.KindOf(name) == build.CPlusPlus:
		return nil, fmt.Errorf("%s is native code, in which swsim cannot stop: break in a routine that it calls", name)
	case near != "":
		return nil, fmt.Errorf("the program has no code from a file %s; did you mean %s?", name, near)
	}
	return nil, fmt.Errorf("the program has no code from a file %s; its files are %s", name, strings.Join(names[:min(len(names), 8)], ", "))
}

func (s *Session) functionsAt(location string) (layouts []*exe.FrameLayout, err error) {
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
func (s *Session) locate(location string) (points []*exe.Point, err error) {
	pos, err := s.Locate(location)
	if err != nil {
		return nil, err
	}
	canBreak := func(p *exe.Point) bool { return !p.Quiet && !p.Again && (!p.Inner || p.Repeats) }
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
	if repeats := func(p *exe.Point) bool { return p.Repeats }; slices.ContainsFunc(points, repeats) {
		points = slices.DeleteFunc(points, func(p *exe.Point) bool { return !repeats(p) })
	}
	return points, nil
}
