package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"swsim/internal/build"
	"swsim/internal/diag"
	"swsim/internal/fortran/syntax"
	"swsim/internal/harness"
	"swsim/internal/ir"
	"swsim/internal/link"
	"swsim/internal/ospath"
	"swsim/internal/parallel"
	"swsim/internal/rt"
	"swsim/internal/source"
)

const (
	// maxHeaderDirs is how many of the tree's own folders are searched for included files.
	maxHeaderDirs = 32
	// linesPerTimeout is how many lines must compile in the time that a region gets.
	linesPerTimeout = 1000
)

// A file is one source file of the tree.
type file struct {
	build.Input
	unit   *ir.Unit
	errors []*diag.Finding // of compiling it
	shelf  *shelf          // nil unless unit is only an outline
	group  *file           // leads to the first of the files that are compiled with it
}

// A tree is source files, compiled but not linked.
type tree struct {
	files      []*file
	unreadable []error
	headerDirs []string
	modules    map[string][]*file
	index      *harness.Index
}

// load reads and compiles the sources at paths.
func load(ctx context.Context, paths []string, opts *Options) (*tree, error) {
	if len(paths) == 0 {
		return nil, errors.New("no files or folders to check")
	}
	t := &tree{modules: map[string][]*file{}}
	seen := map[string]bool{}
	for i, path := range slices.Concat(opts.Slaves, paths) {
		found, err := t.find(path)
		if err != nil {
			return nil, err
		}
		for _, name := range found {
			place := ospath.Identity(name)
			if seen[place] {
				continue
			}
			seen[place] = true
			text, err := source.Read(name)
			if err != nil {
				t.unreadable = append(t.unreadable, err)
				continue
			}
			if edited, ok := opts.Overlay[name]; ok {
				text = source.NewFile(name, edited)
			}
			f := &file{Input: build.Input{File: text, Kind: build.KindOf(name)}}
			if i < len(opts.Slaves) {
				f.Side, f.SideIsGiven = ir.CPE, true
			}
			t.files = append(t.files, f)
		}
	}
	if len(t.files) == 0 {
		return nil, cmp.Or(errors.Join(t.unreadable...), fmt.Errorf("there are no Fortran or C files in %s", strings.Join(paths, ", ")))
	}
	if t.compile(ctx, opts); ctx.Err() != nil {
		return nil, errInterrupted
	}
	return t, nil
}

// find returns the source files at or under path, leaving out hidden folders.
func (t *tree) find(path string) (found []string, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, errors.Unwrap(err))
	}
	if kind := build.KindOf(path); !info.IsDir() && kind != build.Fortran && kind != build.C {
		return nil, fmt.Errorf("%s is not Fortran (.f, .F90, ...), C (.c) or a folder", path)
	} else if !info.IsDir() {
		return []string{path}, nil
	}
	err = fs.WalkDir(os.DirFS(path), ".", func(inner string, entry fs.DirEntry, err error) error {
		name := ospath.Join(path, inner)
		switch kind, suffix := build.KindOf(name), filepath.Ext(name); {
		case err != nil:
			t.unreadable = append(t.unreadable, fmt.Errorf("cannot read %s: %w", name, errors.Unwrap(err)))
		case inner != "." && strings.HasPrefix(entry.Name(), "."):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.IsDir(), suffix == ".C": // which is C++
		case kind == build.Header || suffix == ".i": // in a Fortran tree, .i files are included
			if dir := ospath.Dir(name); !slices.Contains(t.headerDirs, dir) {
				t.headerDirs = append(t.headerDirs, dir)
			}
		case kind == build.Fortran || kind == build.C:
			found = append(found, name)
		}
		return nil
	})
	return found, err
}

func (t *tree) compile(ctx context.Context, opts *Options) {
	groups, shelves := t.groups(), opts.shelvesAll || t.isLarge()
	parallel.Each(len(groups), func(i int) {
		if t.compileInTime(ctx, groups[i], opts); shelves && len(groups[i]) == 1 && ctx.Err() == nil {
			groups[i][0].shelve()
		}
	})
	if shelves && ctx.Err() == nil {
		t.unshelveShared(ctx, opts)
	}
	if ctx.Err() != nil {
		return
	}
	var units []*ir.Unit
	guessed := map[*ir.Unit]bool{}
	for _, f := range t.files {
		if f.shelf == nil {
			units, guessed[f.unit] = append(units, f.unit), !f.SideIsGiven && f.Kind == build.C
		}
	}
	if slices.ContainsFunc(t.files, func(f *file) bool { return f.Kind == build.C }) {
		link.InferSides(units, guessed, rt.Defines)
	}
	t.index = harness.NewIndex(units)
}

// compileInTime gives each file of a group its unit and its errors. A front end
// that fails or takes too long costs only these files.
func (t *tree) compileInTime(ctx context.Context, group []*file, opts *Options) {
	if ctx.Err() != nil {
		return
	}
	shares := 0
	for _, f := range group {
		shares += 1 + len(f.File.Lines())/linesPerTimeout
	}
	var units []*ir.Unit
	diags := diag.List{Unlimited: true}
	failAll := func(code diag.Code, message string) {
		for _, f := range group {
			f.unit, f.errors = &ir.Unit{Name: f.File.Name}, []*diag.Finding{{Code: code, Pos: f.File.Pos(0, 0), Message: message}}
		}
	}
	if err := opts.attempt(ctx, shares, func(context.Context) { units = t.compileGroup(group, opts.Options, &diags) }); err == errLate {
		failAll(diag.Limit, "compiling it "+err.Error())
		return
	} else if err != nil {
		cause, _, _ := strings.Cut(err.Error(), "\n")
		failAll(diag.Unsupported, "swsim has a bug, and failed to compile it: "+cause)
		return
	}
	byName := map[string]*file{}
	for i, f := range group {
		f.unit, byName[f.File.Name] = units[i], f
	}
	for _, finding := range diags.Sorted() {
		if owner := cmp.Or(byName[finding.Pos.Filename()], group[0]); finding.Severity == diag.Error {
			owner.errors = append(owner.errors, finding)
		}
	}
}

func (t *tree) compileGroup(group []*file, opts build.Options, diags *diag.List) []*ir.Unit {
	first := group[0]
	dirs := slices.SortedStableFunc(slices.Values(t.headerDirs), func(a, b string) int {
		return cmp.Compare(harness.Nearness(first.File.Name, b+"/"), harness.Nearness(first.File.Name, a+"/"))
	})
	opts.IncludeDirs = slices.Concat(opts.IncludeDirs, dirs[:min(len(dirs), maxHeaderDirs)])
	opts.FindModule = func(name string) (*source.File, syntax.Options, bool) {
		if definer := t.definer(strings.ToLower(name), first); definer != nil && definer.leader() != first.leader() {
			return definer.File, opts.FortranOptions(), true
		}
		return nil, syntax.Options{}, false
	}
	inputs := make([]build.Input, len(group))
	for i, f := range group {
		inputs[i] = f.Input
	}
	units := build.Compile(inputs, &opts, diags)
	for i, unit := range units {
		unit.Name = group[i].File.Name
	}
	return units
}
