package check

import (
	"context"
	"slices"
	"sync"

	"swsim/internal/check/harness"
	"swsim/internal/diag"
	"swsim/internal/driver/build"
	"swsim/internal/host/parallel"
	"swsim/internal/ir"
	"swsim/internal/ir/link"
)

// shelveFrom is the size of a tree, in lines, from which files are shelved. IR takes
// some fifty times the room of its source, and compiling twice costs less than
// collecting garbage around it.
const shelveFrom = 50_000

// A shelf stands for the IR of a file that no checked routine of another file needs.
// The file's unit is then an outline, and it is compiled again for its own jobs.
type shelf struct {
	defines, uses []string
	blocks        []string // its COMMON blocks

	mutex sync.Mutex
	users int // jobs that are yet to end
	unit  *ir.Unit
	index *harness.Index
}

func (t *tree) isLarge() bool {
	lines := 0
	for _, f := range t.files {
		lines += len(f.File.Lines())
	}
	return lines >= shelveFrom
}

// shelve drops the IR of a file that was compiled alone. C stays, since its side
// depends on the whole tree, and so does what is looked at outside jobs.
func (f *file) shelve() {
	if f.Kind != build.Fortran || len(f.errors) > 0 || slices.ContainsFunc(f.unit.Funcs, func(fn *ir.Func) bool { return fn.Name == link.Main }) {
		return
	}
	f.shelf = new(shelf)
	f.shelf.defines, f.shelf.uses = harness.Symbols(f.unit)
	f.shelf.blocks = commonBlocks(f.unit)
	outline := &ir.Unit{Name: f.unit.Name, Side: f.unit.Side}
	for _, fn := range f.unit.Funcs {
		outline.Funcs = append(outline.Funcs, outlineOf(fn))
	}
	f.unit = outline
}

// outlineOf keeps of a routine only where its regions and outer loops are.
func outlineOf(fn *ir.Func) *ir.Func {
	outline := &ir.Func{Name: fn.Name, Display: fn.Display, Pos: fn.Pos, End: fn.End, Language: fn.Language, Linkage: fn.Linkage, Library: fn.Library}
	for _, d := range harness.Regions(fn) {
		outline.Body = append(outline.Body, &ir.Directive{At: d.At, Kind: d.Kind})
	}
	for _, loop := range harness.OuterLoops(fn.Body) {
		outline.Body = append(outline.Body, &ir.For{At: loop.At, Var: &ir.Var{Name: loop.Var.Name}})
	}
	return outline
}

func (f *file) symbols() (defines, uses []string) {
	if f.shelf != nil {
		return f.shelf.defines, f.shelf.uses
	}
	return harness.Symbols(f.unit)
}

func commonBlocks(unit *ir.Unit) (names []string) {
	for _, g := range unit.Globals {
		if g.Linkage == ir.Common {
			names = append(names, g.Name)
		}
	}
	return names
}

// mayReadResults returns the files whose code may run after a routine with work, and
// see what that leaves behind: its callers at any depth, and those that share a COMMON block with it.
func (t *tree) mayReadResults(opts *Options) (readers []*file) {
	users, blocks := map[string][]*file{}, map[*file][]string{}
	var work []*file
	for _, f := range t.files {
		_, uses := f.symbols()
		blocks[f] = commonBlocks(f.unit)
		if f.shelf != nil {
			blocks[f] = f.shelf.blocks
		}
		for _, name := range slices.Concat(uses, blocks[f]) {
			users[name] = append(users[name], f)
		}
		if slices.ContainsFunc(f.unit.Funcs, opts.hasWork) {
			work = append(work, f)
		}
	}
	isReader, withWork := map[*file]bool{}, len(work)
	for i := 0; i < len(work); i++ {
		names, _ := work[i].symbols()
		if i < withWork {
			names = slices.Concat(names, blocks[work[i]])
		}
		for _, name := range names {
			others := slices.DeleteFunc(slices.Clone(users[name]), func(f *file) bool { return f == work[i] })
			if len(others) > 0 {
				readers = append(readers, work[i])
				delete(users, name) // they are all taken now
			}
			for _, f := range others {
				if !isReader[f] {
					isReader[f] = true
					readers, work = append(readers, f), append(work, f)
				}
			}
		}
	}
	return readers
}

// unshelveShared compiles again the files that others may need: those that the files with
// IR or with work lead to, those that may read their results, and those that have a say
// in the side of C code.
func (t *tree) unshelveShared(ctx context.Context, opts *Options) {
	definers, uses := map[string][]*file{}, map[*file][]string{}
	for _, f := range t.files {
		var names []string
		names, uses[f] = f.symbols()
		for _, name := range names {
			definers[name] = append(definers[name], f)
		}
	}
	var shared []*file
	isShared := map[*file]bool{}
	share := func(f *file) {
		if f.shelf != nil && !isShared[f] {
			isShared[f], shared = true, append(shared, f)
		}
	}
	follow := func(user *file) {
		for _, name := range uses[user] {
			for _, f := range definers[name] {
				if f != user {
					share(f)
				}
			}
		}
	}
	for _, f := range t.mayReadResults(opts) {
		share(f)
	}
	isC := func(f *file) bool { return f.Kind == build.C }
	for _, f := range t.files {
		if f.shelf == nil || slices.ContainsFunc(f.unit.Funcs, opts.hasWork) {
			follow(f)
		}
		if slices.ContainsFunc(uses[f], func(name string) bool { return slices.ContainsFunc(definers[name], isC) }) {
			share(f)
		}
	}
	for i := 0; i < len(shared); i++ {
		follow(shared[i])
	}
	parallel.Each(len(shared), func(i int) {
		shared[i].shelf = nil
		t.compileInTime(ctx, shared[i:i+1], opts)
	})
}

// open returns a job's routine, and an index that finds it and all that it uses.
func (t *tree) open(j *job, opts *Options) (*ir.Func, *harness.Index) {
	s := j.file.shelf
	if s == nil {
		return j.fn, t.index
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.unit == nil {
		s.unit = t.compileGroup([]*file{j.file}, opts.Options, new(diag.List))[0]
		s.index = t.index.With(s.unit)
	}
	return s.unit.Funcs[slices.Index(j.file.unit.Funcs, j.fn)], s.index
}

// release follows open, and drops the IR after the file's last job.
func (f *file) release() {
	if s := f.shelf; s != nil {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		if s.users--; s.users == 0 {
			s.unit, s.index = nil, nil
		}
	}
}
