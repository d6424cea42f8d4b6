package build

import (
	"slices"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/front/asm"
	"swsim/internal/front/c"
	"swsim/internal/front/fortran"
	"swsim/internal/host/parallel"
	"swsim/internal/ir"
	"swsim/internal/ir/link"
	"swsim/internal/rt"
)

// Compile returns the units of inputs, in their order, and works out the side of
// each whose side is not given. It leaves the code of a native input in that.
func Compile(inputs []Input, opts *Options, diags *diag.List) []*ir.Unit {
	units := make([][]*ir.Unit, len(inputs))
	found := make([]diag.List, len(inputs))
	compiledFor := make([]ir.Side, len(inputs))
	compileC := func(i int, side ir.Side) func() {
		options := opts.cOptions(side)
		found[i], compiledFor[i] = diag.List{}, side
		return func() { units[i] = []*ir.Unit{c.Compile(inputs[i].File, options, &found[i])} }
	}
	jobs := []func(){func() { compileFortran(inputs, opts, units, diags) }}
	for i, in := range inputs {
		if in.Native != nil {
			jobs = append(jobs, func() { compileNative(in, opts, &found[i]) })
		} else if in.Kind == C {
			jobs = append(jobs, compileC(i, in.Side))
		} else if in.Kind == Assembly {
			options := asm.Options{IncludeDirs: opts.IncludeDirs, Sources: opts.Sources, Defines: opts.Defines, Pro: opts.Chip().Pro, ForMPE: in.SideIsGiven && in.Side == ir.MPE}
			jobs = append(jobs, func() { units[i] = []*ir.Unit{asm.Compile(in.File, options, &found[i])} })
		} else if in.Saved != nil {
			units[i] = in.Saved.Units
		}
	}
	for len(jobs) > 0 {
		parallel.Each(len(jobs), func(i int) { jobs[i]() })
		guessed := map[*ir.Unit]bool{}
		for i, in := range inputs {
			if in.Native != nil {
				continue
			}
			if in.Saved == nil && in.SideIsGiven {
				units[i][0].Side = in.Side
			} else if in.Saved == nil && in.Kind != Assembly {
				guessed[units[i][0]] = true
			}
		}
		link.InferSides(append(slices.Concat(units...), nativeNeeds(inputs)), guessed, rt.Defines)
		jobs = nil
		for i, in := range inputs {
			// The Pro's compiler has a macro for each side.
			if in.Kind == C && in.Native == nil && opts.Chip().Pro && units[i][0].Side == ir.CPE && compiledFor[i] == ir.MPE {
				jobs = append(jobs, compileC(i, ir.CPE))
			}
		}
	}
	for i := range found {
		diags.Merge(&found[i])
	}
	return slices.Concat(units...)
}

func (o *Options) cOptions(side ir.Side) c.Options {
	return c.Options{IncludeDirs: o.includeDirs(), Sources: o.Sources, Defines: o.Defines, Includes: o.Includes, Side: side,
		Pro: o.Chip().Pro, IgnoreDirectives: o.Serial, OpenMP: o.OpenMP}
}

// compileFortran takes all Fortran files at once, since they share modules.
func compileFortran(inputs []Input, opts *Options, units [][]*ir.Unit, diags *diag.List) {
	var places []int
	var files []*source.File
	for i, in := range inputs {
		if in.Kind == Fortran && in.Native == nil {
			places, files = append(places, i), append(files, in.File)
		}
	}
	if len(files) == 0 {
		return
	}
	options := fortran.Options{Options: opts.FortranOptions(), MPIDirs: opts.Native.mpiDirs(), FindModule: opts.FindModule, FindNativeModule: opts.FindNativeModule, DefinesModule: opts.DefinesModule, ModulesImport: opts.ModulesImport}
	for n, unit := range fortran.Compile(files, options, diags) {
		units[places[n]] = []*ir.Unit{unit}
	}
}
