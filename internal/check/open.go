package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"swsim/internal/check/fix"
	"swsim/internal/check/harness"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/host/lazy"
	"swsim/internal/ir"
	"swsim/internal/ir/link"
)

// A Tree is the compiled files at some paths, for package port.
type Tree struct {
	*tree
	paths []string
	opts  *Options
}

// Open reads and compiles the files and folders at paths.
func Open(ctx context.Context, paths []string, opts *Options) (*Tree, error) {
	opts.Timeout = cmp.Or(opts.Timeout, DefaultTimeout)
	opts.keepsAll = true
	if err := opts.OpenRecording(); err != nil {
		return nil, err
	}
	t, err := load(ctx, paths, opts, newSources())
	if err != nil {
		return nil, err
	}
	return &Tree{t, paths, opts}, nil
}

// Index finds the tree's names.
func (t *Tree) Index() *harness.Index { return t.index }

// Broken returns the first error of each file that has one.
func (t *Tree) Broken() (list []*diag.Finding) {
	for _, f := range t.files {
		if len(f.errors) > 0 {
			list = append(list, f.errors[0])
		}
	}
	return list
}

// Routines returns the functions of the MPE whose names and types are known.
func (t *Tree) Routines() (list []*ir.Func) {
	for _, f := range t.files {
		for _, fn := range f.unit.Funcs {
			if f.canCheck(fn) && (f.missingInclude(fn) == nil || !f.guessesTypes(fn)) {
				list = append(list, fn)
			}
		}
	}
	return list
}

// Roots returns where a run starts: the functions that the recording calls, or else the one main program.
// The error says why there can be no run.
func (t *Tree) Roots() ([]*ir.Func, error) {
	roots := slices.DeleteFunc(t.Routines(), func(f *ir.Func) bool { return f.Name != link.Main })
	switch recording := t.opts.Replay.Recording; {
	case recording != nil:
		roots = t.rootsOf(recording)
	case len(roots) == 0:
		return nil, errors.New("there is no main program")
	case len(roots) > 1:
		return nil, fmt.Errorf("there are main programs at both %s and %s", roots[0].Pos.FileLine(), roots[1].Pos.FileLine())
	}
	if !t.isWhole(t.index.ExtractAll(roots)) {
		return nil, errors.New("a part of the program does not compile")
	}
	return roots, nil
}

// Inputs returns the way in which the inputs of a routine are made up.
func (t *Tree) Inputs() harness.Options {
	return harness.Options{Build: &t.opts.Options, Settings: t.opts.settings, Data: t.opts.Data}
}

// Validate reports a setting that is none of the names of some routines.
func (t *Tree) Validate(routines ...map[string]ir.Kind) error { return t.opts.validate(routines...) }

// FormOf returns the form of the file that a position lies in. It reports false unless that is one of the
// files that were compiled by themselves, with its lines as they are written, and that no other includes.
func (t *Tree) FormOf(pos source.Pos) (fix.Form, bool) {
	i := slices.IndexFunc(t.files, func(f *file) bool { return f.File.Name == pos.Filename() })
	if i < 0 || slices.Contains(t.sources.included(), t.sources.identity(pos.Filename())) || renumberPattern().Match(t.files[i].File.Text) {
		return fix.Form{}, false
	}
	return t.formOf(t.files[i].File, t.opts), true
}

var (
	renumberPattern = lazy.Regexp(`(?m)^\s*#\s*(line\s+)?\d`)
	endPattern      = lazy.Regexp(`(?i)\$acc\s+end\s*(\w+)`)
)

// Text returns that of a file for which FormOf reports true.
func (t *Tree) Text(name string) []byte { return t.sources.first[t.sources.identity(name)].Text }

// LinesOf returns the lines of all the directives of a region, with those that end it.
func (t *Tree) LinesOf(region *ir.Directive) (lines []int) {
	var ends []int
	for _, d := range t.written {
		if d.pos.Filename() != region.Pos.Filename() || d.pos.Line < region.Pos.Line {
			continue
		}
		for line := d.pos.Line; line <= d.lastLine; line++ {
			ends = append(ends, int(line))
		}
		match := endPattern().FindStringSubmatch(d.pos.File.Line(int(d.pos.Line)))
		switch {
		case d.pos.Line <= region.LastLine():
			lines, ends = append(lines, ends...), nil
		case match == nil:
			return lines
		case strings.HasPrefix(strings.ToLower(match[1]), "parallel"):
			return append(lines, ends...)
		}
	}
	return lines
}

// Rewrite returns the edits that give some files, by their names, new texts. It fails
// if those have errors that the old ones had not, or if a file has changed since it was read.
func (t *Tree) Rewrite(ctx context.Context, texts map[string][]byte) ([]Edit, error) {
	byIdentity := map[string][]byte{}
	for name, text := range texts {
		byIdentity[t.sources.identity(name)] = text
	}
	if len(texts) == 0 {
		return nil, nil
	}
	edited, err := load(ctx, t.paths, t.opts, t.sources.with(byIdentity))
	if err != nil {
		return nil, err
	}
	for i, f := range edited.files {
		if i < len(t.files) && len(f.errors) > len(t.files[i].errors) {
			return nil, fmt.Errorf("with the new directives, %s would not compile: %s", f.errors[0].Pos.FileLine(), f.errors[0].Message)
		}
	}
	return editsOf(t.tree, byIdentity)
}
