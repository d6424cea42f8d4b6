package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"swsim/internal/check"
	"swsim/internal/check/port"
	"swsim/internal/diag/report"
	"swsim/internal/driver/launch"
	"swsim/sim"
)

func init() {
	register(command{
		name: "port", operands: "PATH... [-- ARGS]", summary: "find the directives that make loops fastest, and try them", simulates: true,
		help: `
The loops are ranked by their estimated time, at the sizes of a run of the main program, of
--replay, or of --set. Each directive has been run before it is offered: it has no finding, fits
LDM, and gives the serial result. The table and a diff go to standard output. No file changes
without --write, and what the program itself writes is dropped.`,
		examples: []string{
			"swsim port src/",
			"swsim port --write -DNX=400 main.F90 -- input.dat",
			"swsim port --routine flux --set n=1000 src/",
			"swsim port --replay calls kernels/",
		},
		setup: setupPort,
	})
}

func setupPort(flags *pflag.FlagSet) action {
	opts := port.Options{RunTimeout: port.DefaultTimeout}
	isWriting := flags.Bool("write", false, "put the directives in the files")
	flags.StringVar(&opts.Routine, "routine", "", "port only the routine `NAME`")
	flags.Func("set", "run no main program, and give an input a value: `NAME=VALUE`", opts.Set)
	flags.BoolVar(&opts.Whole, "whole", false, "measure all of the program, even once it only repeats its loops")
	flags.IntVarP(&opts.Ranks, "ranks", "n", 1, "run `N` MPI ranks")
	flags.Func("timeout", fmt.Sprintf("spend at most `TIME` on each run of the program (default %s)", port.DefaultTimeout), func(text string) (err error) {
		opts.RunTimeout, err = launch.ParseTime(text)
		if opts.RunTimeout == 0 {
			return launch.ErrTime
		}
		return err
	})
	opts.Options.Options.AddFlags(flags)
	opts.Replay.AddFlags(flags)
	output := addOutputFlags(flags)
	return func(e *env, _ []string) (int, error) {
		var paths []string
		paths, opts.Args = splitAtDash(flags)
		switch {
		case output.format == report.SARIF:
			return 0, errors.New("port has no findings to put in SARIF: its formats are text, json and html")
		case opts.Serial:
			return 0, errors.New("port does not take --serial")
		case opts.HasSettings() && opts.Replay.Dir != "":
			return 0, errors.New("the sizes come from either --set or --replay")
		case opts.Ranks < 1 || opts.Ranks > launch.MaxRanks:
			return 0, fmt.Errorf("the number of ranks must be from 1 to %d", launch.MaxRanks)
		}
		if err := checkOutputs(paths, output.path); err != nil {
			return 0, err
		}
		ctx, stop := e.interruptible()
		defer stop()
		opts.Stdin = e.stdin
		opts.Compiler = sim.FindCompiler()
		defer opts.Compiler.Close(ctx)
		if e.stderr.isTerminal() {
			opts.Progress = func(step string) { fmt.Fprintf(e.stderr, "swsim: %s\n", step) }
		}
		result, err := port.Run(ctx, paths, &opts)
		if err == nil && *isWriting {
			err = check.Save(result.Edits)
		}
		if errors.Is(err, check.ErrChanged) {
			return 0, fmt.Errorf("%w, so nothing is written: run the command again", err)
		}
		if err != nil {
			return 0, err
		}
		return publishPort(e, output, result, *isWriting)
	}
}

func publishPort(e *env, output *outputFlags, result *port.Result, isWritten bool) (int, error) {
	err := output.write(e.stdout, func(w io.Writer, _ bool) error {
		if output.format == report.JSON {
			return result.WriteJSON(w, diffOf(result.Edits))
		}
		if output.format == report.HTML {
			return result.Page(diffOf(result.Edits)).Write(w)
		}
		return result.WriteText(w)
	})
	switch {
	case isWritten:
		for _, edit := range result.Edits {
			fmt.Fprintf(e.stderr, "swsim: wrote directives in %s\n", report.Printable(edit.Path))
		}
	case output.format == report.Text || output.path != "":
		printEdits(e, result.Edits)
	}
	if result.IsPartial {
		return report.StatusUnusable, err
	}
	return report.StatusOK, err
}
