// Package build goes from paths and flags to a program that can run.
//
// The steps are separate, so that commands can stop early or look in between:
// Read sorts files by language, Compile makes units of them, Link joins those,
// and Lower turns directives into kernels. Build does all four.
package build

import (
	"errors"

	"swsim/internal/acc"
	"swsim/internal/check/compare"
	"swsim/internal/diag"
	"swsim/internal/host/bridge"
	"swsim/internal/ir"
	"swsim/internal/ir/link"
	"swsim/internal/replay"
	"swsim/internal/rt"
)

// A Result is a linked and lowered program.
type Result struct {
	Program *ir.Program
	Regions []*acc.Region // none if the program was saved after lowering
	// Comparison is set under Options.Compare. The run needs its library.
	Comparison *compare.Plan
	Native     *bridge.Program // nil unless the program has native code
	Replay     *replay.Program // nil without Options.Replay
}

// Build returns the program made of the files at paths and opts.Slaves, or nil
// if it reported an error. Saved IR may fix the chip, which is then set in opts.
func Build(paths []string, opts *Options, diags *diag.List) (*Result, error) {
	go rt.Libraries() // which Link will need
	if err := opts.OpenRecording(); err != nil {
		return nil, err
	}
	inputs, err := Read(paths, opts, diags)
	if err != nil || diags.HasErrors() {
		return nil, err
	}
	if opts.Replay.Recording != nil {
		return buildReplay(inputs, opts, diags)
	}
	if err := opts.ChooseMPI(inputs, diags); err != nil || diags.HasErrors() {
		return nil, err
	}
	for _, in := range inputs {
		if in.Saved != nil && in.Saved.Program != nil {
			if len(inputs) > 1 {
				return nil, errors.New(in.File.Name + " is a whole program, and cannot be linked with other files")
			}
			if opts.Compare {
				return nil, errors.New(in.File.Name + " is lowered already, so its regions cannot run serially: give --compare the sources")
			}
			return &Result{Program: in.Saved.Program}, nil
		}
	}
	units := Compile(inputs, opts, diags)
	if diags.HasErrors() {
		return nil, nil
	}
	prog, host, err := LinkAll(Select(inputs, units), inputs, opts, diags)
	if err != nil || diags.HasErrors() {
		return nil, err
	}
	regions, plan := LowerAndCompare(prog, opts, diags)
	if diags.HasErrors() {
		return nil, nil
	}
	if host != nil {
		prog = host.Join(prog, diags)
	} else if opts.Partial == nil {
		prog = link.Prune(prog, link.Main)
	}
	if diags.HasErrors() {
		return nil, nil
	}
	return &Result{Program: prog, Regions: regions, Comparison: plan, Native: host}, nil
}

// LowerAndCompare is Lower, and under Options.Compare also makes each region run serially.
func LowerAndCompare(prog *ir.Program, opts *Options, diags *diag.List) (regions []*acc.Region, plan *compare.Plan) {
	if opts.Compare {
		plan = compare.Mark(prog, false)
	}
	regions = Lower(prog, opts, diags)
	if plan != nil && !diags.HasErrors() {
		plan.Attach(regions)
		plan.Insert()
	}
	return regions, plan
}

// Link joins units with each other and with the runtime.
func Link(units []*ir.Unit, opts *Options, diags *diag.List) *ir.Program {
	return link.Link(units, opts.linkOptions(), diags)
}

func (o *Options) linkOptions() link.Options {
	return link.Options{IsRuntime: o.isRuntime, MultipleDefinitions: o.MultipleDefinitions, Partial: o.Partial}
}

// Lower replaces the directives of prog, and returns its regions.
func Lower(prog *ir.Program, opts *Options, diags *diag.List) []*acc.Region {
	return acc.Lower(prog, acc.Options{LDMSize: opts.Chip().LDMSize, SharedScalars: opts.SharedScalars, Serial: opts.Serial && !opts.OpenMP, Faithful: opts.Faithful, Timed: opts.Timed, Debugged: opts.Debugged, IsRuntime: opts.isRuntime}, diags)
}
