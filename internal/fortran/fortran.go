// Package fortran compiles Fortran source to the kernel IR.
//
// Package syntax parses each file, sema resolves its names and types, and lower
// writes the IR. Files are compiled together, so that each finds the modules of
// the others in any order.
package fortran

import (
	"embed"
	"io/fs"

	"swsim/internal/diag"
	"swsim/internal/fortran/lower"
	"swsim/internal/fortran/sema"
	"swsim/internal/fortran/syntax"
	"swsim/internal/headers"
	"swsim/internal/ir"
	"swsim/internal/source"
)

// Options say how to read the files.
type Options struct {
	IncludeDirs      []string
	Defines          []string // "N=1" or "DEBUG"
	Form             syntax.Form
	Preprocess       bool
	FixedLineLength  int  // 0 means 72; a negative length means no limit
	IgnoreDirectives bool // OpenACC lines are comments
}

// Compile returns one unit for each file, whatever errors it reports. A statement
// that could not be compiled is an ir.Invalid.
func Compile(files []*source.File, opts Options, diags *diag.List) []*ir.Unit {
	trees := make([]*syntax.File, len(files))
	for i, file := range files {
		trees[i] = syntax.Parse(file, syntax.Options{
			IncludeDirs: opts.IncludeDirs, Defines: opts.Defines, Form: opts.Form, Preprocess: opts.Preprocess,
			FixedLineLength: opts.FixedLineLength, IgnoreDirectives: opts.IgnoreDirectives, Headers: headers.FS,
		}, diags)
	}
	parseLibrary := func(file *source.File) *syntax.File {
		return syntax.Parse(file, syntax.Options{Headers: headers.FS}, diags)
	}
	program := sema.NewProgram(trees, libraryModule, parseLibrary, diags)
	units := make([]*ir.Unit, len(files))
	for i, tree := range trees {
		units[i] = lower.File(program, tree, diags)
	}
	return units
}

//go:embed modules
var intrinsicModules embed.FS

// libraryModule returns the source of an intrinsic module, or of one such as mpi
// that belongs to a runtime library.
func libraryModule(name string) *source.File {
	text, err := intrinsicModules.ReadFile("modules/" + name + ".f90")
	if err != nil {
		text, err = fs.ReadFile(headers.FS, name+".f90")
	}
	if err != nil {
		return nil
	}
	return source.NewFile(name+".f90", text)
}
