package main

import (
	"io"
	"strings"

	"github.com/spf13/pflag"

	"swsim/internal/compile/instrument"
	"swsim/internal/compile/lir"
	"swsim/internal/diag"
	"swsim/internal/diag/report"
	"swsim/internal/driver/build"
	"swsim/internal/ir"
	"swsim/internal/ir/irtext"
	"swsim/internal/ir/link"
)

func init() {
	register(command{
		name: "lower", operands: "FILE...", summary: "show each region's plan and the kernel IR",
		help: `
A plan says how the iterations are dealt, what class each variable has, and which buffers and
transfers there are. No main program is needed. With one, the output can be saved and run.`,
		examples: []string{"swsim lower --plan stencil.f90", "swsim lower stencil.f90 > stencil.ir && swsim run stencil.ir"},
		setup:    setupLower,
	})
}

func setupLower(flags *pflag.FlagSet) action {
	opts := build.Options{Faithful: true, Partial: func(link.Undefined) {}}
	opts.AddFlags(flags)
	planOnly := flags.Bool("plan", false, "leave out the IR")
	checks := flags.Bool("checks", false, "show each function as it is compiled, with its checks")
	findings := addFindingFlags(flags)
	return func(e *env, paths []string) (int, error) {
		if err := findings.prepare(); err != nil {
			return 0, err
		}
		var diags diag.List
		opts.Faithful = !*checks
		built, err := build.Build(paths, &opts, &diags)
		if err != nil {
			return 0, err
		}
		if built != nil {
			text := plans(built)
			if *checks {
				text = lowLevel(built.Program)
			} else if !*planOnly {
				text = string(irtext.Print(&irtext.File{Program: built.Program, Chip: opts.Chip().Name}, irtext.PrintOptions{Comment: text}))
			}
			if _, err := io.WriteString(e.stdout, text); err != nil {
				return 0, err
			}
		}
		return findings.publish(e.stderr, &diags, func(*report.Report) {})
	}
}

func plans(built *build.Result) string {
	var raw strings.Builder
	for _, region := range built.Regions {
		region.WritePlan(&raw)
		raw.WriteString("\n")
	}
	return printableLines(raw.String())
}

func lowLevel(prog *ir.Program) string {
	own := map[string]*ir.Func{}
	for _, f := range prog.Funcs {
		own[f.Name] = f
	}
	var text strings.Builder
	for _, f := range prog.Funcs {
		text.WriteString(lir.Print(instrument.Prepare(f, func(name string) *ir.Func { return own[name] }, lir.Options{})) + "\n")
	}
	return printableLines(text.String())
}
