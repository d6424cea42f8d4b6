package check

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"

	"swsim/internal/build"
	"swsim/internal/diag"
	"swsim/internal/fortran/syntax"
	"swsim/internal/harness"
	"swsim/internal/ir"
	"swsim/internal/link"
	"swsim/internal/parallel"
	"swsim/internal/rt"
	"swsim/internal/source"
)

// maxHeaderDirs is how many of the tree's own folders are searched for included files.
const maxHeaderDirs = 32

// A file is one source file of the tree.
type file struct {
	build.Input
	unit   *ir.Unit
	errors []*diag.Finding // of compiling it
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

// load reads the sources at paths. overlay replaces the text of some.
func load(paths []string, opts *build.Options, overlay map[string][]byte) (*tree, error) {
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
			if real, err := filepath.EvalSymlinks(name); err == nil {
				if real, _ = filepath.Abs(real); seen[real] {
					continue
				}
				seen[real] = true
			}
			text, err := source.Read(name)
			if err != nil {
				t.unreadable = append(t.unreadable, err)
				continue
			}
			if edited, ok := overlay[name]; ok {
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
	t.paceCollector()
	t.compile(opts)
	return t, nil
}

// paceCollector lets the heap grow to a size in proportion to the tree before much
// time goes on collecting it. Most of what a check allocates is soon garbage.
func (t *tree) paceCollector() {
	const leastHeap, heapPerLine, percent = 700 << 20, 7 << 10, 300
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	lines := 0
	for _, f := range t.files {
		lines += len(f.File.Lines())
	}
	debug.SetGCPercent(percent)
	debug.SetMemoryLimit(max(leastHeap, int64(lines)*heapPerLine))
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
		name := filepath.Join(path, inner)
		switch kind, suffix := build.KindOf(name), filepath.Ext(name); {
		case err != nil:
			t.unreadable = append(t.unreadable, fmt.Errorf("cannot read %s: %w", name, errors.Unwrap(err)))
		case inner != "." && strings.HasPrefix(entry.Name(), "."):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.IsDir(), suffix == ".C": // which is C++
		case kind == build.Header || suffix == ".i": // in a Fortran tree, .i files are included
			if dir := filepath.Dir(name); !slices.Contains(t.headerDirs, dir) {
				t.headerDirs = append(t.headerDirs, dir)
			}
		case kind == build.Fortran || kind == build.C:
			found = append(found, name)
		}
		return nil
	})
	return found, err
}

var modulePattern = regexp.MustCompile(`(?i)^\s*(module\s+|use\b\s*(?:,\s*\w+\s*)?(?:::)?\s*|submodule\s*\(\s*)(\w+)\s*($|[,;:)!&])`)

// scanModules returns the modules that a Fortran file seems to define and to use.
func scanModules(f *source.File) (defines, uses []string) {
	for _, line := range f.Lines() {
		if first := strings.TrimLeft(string(line[:min(len(line), 80)]), " \t") + " "; !strings.Contains("muMU", first[:1]) && !strings.HasPrefix(strings.ToLower(first), "subm") {
			continue
		}
		if match := modulePattern.FindSubmatch(line); match != nil && match[1][0]|0x20 == 'm' {
			defines = append(defines, strings.ToLower(string(match[2])))
		} else if match != nil {
			uses = append(uses, strings.ToLower(string(match[2])))
		}
	}
	return defines, uses
}

func (f *file) leader() *file {
	for f.group != nil {
		f = f.group
	}
	return f
}

// definer returns the nearest file that defines a module, or nil.
func (t *tree) definer(module string, user *file) *file {
	if len(t.modules[module]) == 0 {
		return nil
	}
	return slices.MaxFunc(t.modules[module], func(a, b *file) int {
		return cmp.Compare(harness.Nearness(user.File.Name, a.File.Name), harness.Nearness(user.File.Name, b.File.Name))
	})
}

// groups joins the files that share modules, but never two that define the same one.
func (t *tree) groups() (groups [][]*file) {
	uses, defined := map[*file][]string{}, map[*file]map[string]bool{}
	for _, f := range t.files {
		if defined[f] = map[string]bool{}; f.Kind == build.Fortran {
			var names []string
			names, uses[f] = scanModules(f.File)
			for _, name := range names {
				t.modules[name], defined[f][name] = append(t.modules[name], f), true
			}
		}
	}
	for _, f := range t.files {
		for _, name := range uses[f] {
			definer := t.definer(name, f)
			if definer == nil {
				continue
			}
			small, large := f.leader(), definer.leader()
			if len(defined[small]) > len(defined[large]) {
				small, large = large, small
			}
			if small != large && !slices.ContainsFunc(slices.Collect(maps.Keys(defined[small])), func(name string) bool { return defined[large][name] }) {
				small.group = large
				maps.Copy(defined[large], defined[small])
			}
		}
	}
	places := map[*file]int{}
	for _, f := range t.files {
		place, known := places[f.leader()]
		if !known {
			place, places[f.leader()], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[place] = append(groups[place], f)
	}
	return groups
}

func (t *tree) compile(common *build.Options) {
	groups := t.groups()
	parallel.Each(len(groups), func(i int) {
		// A fault in a front end costs only these files.
		defer func() {
			if cause := recover(); cause != nil {
				for _, f := range groups[i] {
					f.unit = &ir.Unit{Name: f.File.Name}
					f.errors = []*diag.Finding{{Code: diag.Unsupported, Pos: f.File.Pos(0, 0), Message: fmt.Sprint("swsim has a bug, and failed to compile it: ", cause)}}
				}
			}
		}()
		t.compileGroup(groups[i], *common)
	})
	var units []*ir.Unit
	guessed := map[*ir.Unit]bool{}
	for _, f := range t.files {
		units, guessed[f.unit] = append(units, f.unit), !f.SideIsGiven && f.Kind == build.C
	}
	if slices.ContainsFunc(t.files, func(f *file) bool { return f.Kind == build.C }) {
		link.InferSides(units, guessed, rt.Defines)
	}
	t.index = harness.NewIndex(units)
}

func (t *tree) compileGroup(group []*file, opts build.Options) {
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
	inputs, byName := make([]build.Input, len(group)), map[string]*file{}
	for i, f := range group {
		inputs[i], byName[f.File.Name] = f.Input, f
	}
	var diags diag.List
	for i, unit := range build.Compile(inputs, &opts, &diags) {
		unit.Name, group[i].unit = group[i].File.Name, unit
	}
	for _, finding := range diags.Sorted() {
		if owner := cmp.Or(byName[finding.Pos.Filename()], first); finding.Severity == diag.Error {
			owner.errors = append(owner.errors, finding)
		}
	}
}

var (
	regionPattern       = regexp.MustCompile(`(?i)^\s*(?:[!c*]\$acc|#\s*pragma\s+acc)\s+(\w+)`)
	implicitNonePattern = regexp.MustCompile(`(?i)implicit\s*none`)
)

func reasonOf(f *diag.Finding) string {
	reason := fmt.Sprintf("%s: %s", f.Pos.FileLine(), f.Message)
	if f.Fix != "" {
		reason += "; " + f.Fix
	}
	return reason
}

func isMissingInclude(f *diag.Finding) bool {
	return strings.Contains(f.Message, "included file") || strings.Contains(f.Message, "include file")
}

// lostRegions returns the regions that errors have kept out of the file's IR, with why.
func (f *file) lostRegions() map[source.Pos]string {
	lost := map[source.Pos]string{}
	if len(f.errors) == 0 {
		return lost
	}
	known := map[int32]bool{}
	for _, fn := range f.unit.Funcs {
		ir.Walk(fn.Body, func(s ir.Stmt) bool {
			if d, ok := s.(*ir.Directive); ok && d.Pos.Filename() == f.File.Name {
				known[d.Pos.Line] = true
			}
			return true
		})
	}
	for i, text := range f.File.Lines() {
		match, line := regionPattern.FindSubmatch(text), int32(i+1)
		if match == nil || known[line] {
			continue
		}
		word := strings.ToLower(string(match[1]))
		isRegion := slices.Contains([]string{"parallel", "kernels", "serial"}, word)
		inFunc := slices.ContainsFunc(f.unit.Funcs, func(fn *ir.Func) bool { return fn.Pos.Line <= line && line <= fn.End.Line })
		pos := f.File.Pos(int(line), len(text)-len(strings.TrimLeft(string(text), " \t"))+1)
		// Without an error of its own, it may just be in a branch of #if that is not taken.
		own := slices.IndexFunc(f.errors, func(e *diag.Finding) bool { return e.Pos.Filename() == f.File.Name && e.Pos.Line == line })
		broken := slices.IndexFunc(f.errors, func(e *diag.Finding) bool { return !strings.Contains(e.Message, "module") })
		switch {
		case own >= 0 && (isRegion || diag.Nearest(word, []string{"parallel", "kernels"}) != ""):
			lost[pos] = reasonOf(f.errors[own])
		case isRegion && broken >= 0 && (!inFunc && (f.Kind == build.C || len(f.unit.Funcs) == 0) || !hasConditionals(f.File)):
			lost[pos] = reasonOf(f.errors[broken])
		}
	}
	return lost
}

func hasConditionals(f *source.File) bool {
	return slices.ContainsFunc(f.Lines(), func(line []byte) bool { return strings.HasPrefix(strings.ReplaceAll(string(line), " ", ""), "#if") })
}

// missingInclude returns the error of an included file that fn may need, or nil.
func (f *file) missingInclude(fn *ir.Func) *diag.Finding {
	for _, e := range f.errors {
		inOther := slices.ContainsFunc(f.unit.Funcs, func(other *ir.Func) bool {
			return other != fn && other.Pos.Line <= e.Pos.Line && e.Pos.Line <= other.End.Line && (fn.Pos.Line < other.Pos.Line || fn.Pos.Line > other.End.Line)
		})
		if isMissingInclude(e) && e.Pos.Filename() == f.File.Name && e.Pos.Line <= fn.End.Line && !inOther {
			return e
		}
	}
	return nil
}

// guessesTypes reports whether a name that a missing file declares would pass
// unnoticed in fn, as an implicitly typed variable.
func (f *file) guessesTypes(fn *ir.Func) bool {
	lines := f.File.Lines()
	first := fn.Pos.Line
	if strings.Contains(fn.Name, "_MOD_") || fn.Linkage == ir.Internal {
		first = 1
	}
	return fn.Language == ir.Fortran && !slices.ContainsFunc(lines[min(max(int(first)-1, 0), len(lines)):min(int(max(fn.End.Line, first)), len(lines))], implicitNonePattern.Match)
}
