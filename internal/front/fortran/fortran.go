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
	"swsim/internal/diag/source"
	"swsim/internal/front/fortran/gfmod"
	"swsim/internal/front/fortran/lower"
	"swsim/internal/front/fortran/sema"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/front/headers"
	"swsim/internal/host/parallel"
	"swsim/internal/ir"
)

// Options say how to read the files, and how they meet files that are compiled apart.
type Options struct {
	syntax.Options
	// FindModule, if set, returns the source of a module that none of the files
	// defines. Only its declarations are used.
	FindModule func(name string) (file *source.File, opts syntax.Options, ok bool)
	// FindNativeModule, if set, takes the place of a search for gfortran's file of a module in IncludeDirs.
	FindNativeModule func(name string) (path string)
	// MPIDirs, if set, hold the mpif.h that the modules of MPI take their constants from.
	MPIDirs []string
	// DefinesModule, if set, is told of each module that the files define.
	DefinesModule func(name string, file *syntax.File)
	// ModulesImport, if set, is told at the end what sema.Program.Imports says.
	ModulesImport func(map[string]map[string]sema.Import)
}

// Compile returns one unit for each file, whatever errors it reports. A statement
// that could not be compiled is an ir.Invalid.
func Compile(files []*source.File, opts Options, diags *diag.List) []*ir.Unit {
	parse := func(file *source.File, opts syntax.Options) *syntax.File {
		opts.Headers = headers.FS
		return syntax.Parse(file, opts, diags)
	}
	opts.Headers = headers.FS
	trees := parseAll(files, opts.Options, diags)
	for _, tree := range trees {
		for _, unit := range tree.Units {
			if name := unit.LibraryName(); name != "" && opts.DefinesModule != nil {
				opts.DefinesModule(name, tree)
			}
		}
	}
	if opts.FindNativeModule == nil {
		opts.FindNativeModule = func(name string) string { return gfmod.Find(name, opts.IncludeDirs) }
	}
	program := sema.NewProgram(trees, sema.Sources{
		Native:       opts.FindNativeModule,
		Library:      libraryModule,
		ParseLibrary: func(file *source.File) *syntax.File { return parse(file, syntax.Options{IncludeDirs: opts.MPIDirs}) },
		Compiled: func(module string) *syntax.File {
			if opts.FindModule != nil {
				if file, how, ok := opts.FindModule(module); ok {
					return parse(file, how)
				}
			}
			return nil
		},
	}, diags)
	units := make([]*ir.Unit, len(files))
	for i, tree := range trees {
		units[i] = lower.File(program, tree, diags)
	}
	if opts.ModulesImport != nil {
		opts.ModulesImport(program.Imports())
	}
	return units
}

// parseAll parses on all cores.
func parseAll(files []*source.File, opts syntax.Options, diags *diag.List) []*syntax.File {
	trees, found := make([]*syntax.File, len(files)), make([]diag.List, len(files))
	parallel.Each(len(files), func(i int) { trees[i] = syntax.Parse(files[i], opts, &found[i]) })
	for i := range found {
		diags.Merge(&found[i])
	}
	return trees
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
