package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"swsim/internal/check/harness"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/driver/build"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/host/parallel"
	"swsim/internal/ir"
	"swsim/internal/ir/link"
	"swsim/internal/rt"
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
	files []*file
	listing
	sources *sources
	written []*written
	byPlace map[place][]*written    // see writtenAt
	errors  map[place]*diag.Finding // the first on each line
	modules map[string][]*file
	index   *harness.Index
}

// load reads and compiles the sources at paths.
func load(ctx context.Context, paths []string, opts *Options, from *sources) (*tree, error) {
	if len(paths) == 0 {
		return nil, errors.New("no files or folders to check")
	}
	t := &tree{modules: map[string][]*file{}, sources: from, errors: map[place]*diag.Finding{}, listing: listing{visited: map[string]bool{}}}
	slaves := 0
	for i, path := range slices.Concat(opts.Slaves, paths) {
		if err := t.add(path); err != nil {
			return nil, err
		}
		if i < len(opts.Slaves) {
			slaves = len(t.compiled)
		}
	}
	seen := map[string]bool{}
	for i, name := range slices.Concat(t.compiled, t.others) {
		text := t.readOnce(name, seen, true)
		if text == nil || i >= len(t.compiled) {
			continue
		}
		f := &file{Input: build.Input{File: text, Kind: build.KindOf(name)}}
		if i < slaves {
			f.Side, f.SideIsGiven = ir.CPE, true
		}
		t.files = append(t.files, f)
	}
	if len(t.files)+len(t.written)+len(t.kernels) == 0 {
		return nil, cmp.Or(errors.Join(t.unreadable...), fmt.Errorf("there are no Fortran or C files in %s", strings.Join(paths, ", ")))
	}
	t.compile(ctx, opts)
	if ctx.Err() != nil {
		return nil, errInterrupted
	}
	for _, name := range from.included() {
		t.readOnce(name, seen, false)
	}
	for _, f := range t.files {
		for _, e := range slices.Backward(f.errors) {
			t.errors[from.placeOf(e.Pos)] = e
		}
	}
	return t, nil
}

// readOnce reads a file and notes its directives. It returns nil if that has been done, or fails.
func (t *tree) readOnce(name string, seen map[string]bool, isNamed bool) *source.File {
	id := t.sources.identity(name)
	if seen[id] {
		return nil
	}
	seen[id] = true
	text, err := t.sources.load(name)
	if err != nil {
		t.unreadable = append(t.unreadable, err)
		return nil
	}
	t.written = append(t.written, scan(text, isNamed)...)
	return text
}

// canCheck reports whether the regions and loops of one of a file's functions can be checked.
func (f *file) canCheck(fn *ir.Func) bool { return !fn.Library && f.unit.Side == ir.MPE }

func (t *tree) compile(ctx context.Context, opts *Options) {
	groups, shelves := t.groups(), opts.shelvesAll || t.isLarge() && !opts.keepsAll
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
	opts.Sources = t.sources.include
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
