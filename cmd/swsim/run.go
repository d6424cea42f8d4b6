package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/pflag"

	"swsim/internal/check"
	"swsim/internal/diag/report"
	"swsim/internal/driver/launch"
	"swsim/internal/host/native"
	"swsim/sim"
)

func init() {
	register(command{
		name: "run", operands: "FILE... [--slave FILE]... [-- ARGS]", summary: "run a program with every check on", simulates: true,
		help: `
The files are Fortran, C or saved IR. One is CPE code without --slave if it includes slave.h,
defines a spawned function, or is called only from CPE code.
Standard output is the program's, and findings go to standard error.
The comment "swsim: ignore CODE", on a line or just above it, silences a finding there.`,
		examples: []string{
			"swsim run stencil.f90 timer.c",
			"swsim run -n 2 master.c slave.c -- 512",
			"swsim run --profile --routine flux --set n=1000 src/",
			"swsim run --format sarif --report swsim.sarif -DN=128 *.F90",
		},
		setup: setupRun,
	})
}

func setupRun(flags *pflag.FlagSet) action {
	var opts launch.Options
	opts.AddFlags(flags)
	opts.AddRecordFlags(flags)
	opts.AddExploreFlag(flags)
	var choice check.Choice
	choice.AddFlags(flags)
	findings := addFindingFlags(flags)
	dumpPath := flags.String("dump", "", "if a CPE faults or hangs, write the real machine's dump to `FILE`")
	profiling := addProfileFlags(flags)
	return func(e *env, _ []string) (int, error) {
		var paths []string
		paths, opts.Args = splitAtDash(flags)
		others := append(profiling.outputs(), *dumpPath)
		if err := findings.prepare(others...); err != nil {
			return 0, err
		}
		if err := checkOutputs(paths, append(others, findings.path, findings.newBaselinePath)...); err != nil {
			return 0, err
		}
		ctx, stop := e.interruptible()
		defer stop()
		status := newStatusLine(e.stderr)
		opts.Stdin, opts.Stdout, opts.Stderr = e.stdin, status.around(e.stdout), status.around(e.stderr)
		opts.Progress = func(cycles int64) { status.tick(float64(cycles) / opts.Chip().Hz) }
		findings.isRun = true
		opts.Found = findings.showEarly(opts.Stderr, e.stderr.wantsColor())
		opts.WantsDump = *dumpPath != ""
		if profiling.isWanted() || findings.format == report.HTML {
			var err error
			opts.Profile, err = profiling.start()
			if err != nil {
				return 0, err
			}
			opts.Profile.KernelsOnly = choice.IsMade()
			findings.profile = opts.Profile
		}
		if choice.IsMade() {
			opts.Driver = choice.Drive
		}
		opts.Compiler = sim.FindCompiler()
		defer opts.Compiler.Close(ctx)
		outcome, runErr := launch.Run(ctx, paths, &opts)
		status.clear()
		if outcome == nil {
			return 0, runErr
		}
		if outcome.NeedsMpirun {
			return e.runRanks(ctx, opts.Ranks)
		}
		if outcome.IsReportedElsewhere {
			return endRank(e, *dumpPath, outcome, runErr)
		}
		findings.endedEarly = runErr != nil || !outcome.Succeeded
		code, err := findings.publish(e.stderr, &outcome.Findings, outcome.AddRegions)
		if opts.WantsDump {
			err = cmp.Or(err, writeDump(e, *dumpPath, outcome))
		}
		err = cmp.Or(runErr, err, profiling.publish(e))
		if code == report.StatusOK && err == nil {
			code = outcome.Status
		}
		if outcome.Done != nil {
			outcome.Done(code)
		}
		return code, err
	}
}

// runRanks repeats the command on each rank of the system's MPI.
func (e *env) runRanks(ctx context.Context, ranks int) (int, error) {
	swsim, err := os.Executable()
	if err != nil {
		return 0, err
	}
	dash := slices.Index(e.args, "--")
	if dash < 0 {
		dash = len(e.args)
	}
	command := slices.Concat([]string{swsim}, e.args[:dash], []string{"--ranks=1"}, e.args[dash:])
	return native.Mpirun(ctx, ranks, command, e.stdin, e.stdout, e.stderr)
}

// endRank ends one whose findings rank 0 has reported.
func endRank(e *env, dumpPath string, outcome *launch.Outcome, runErr error) (int, error) {
	if outcome.Dump != nil && !outcome.WasStopped() {
		runErr = cmp.Or(runErr, writeDump(e, dumpPath, outcome))
	}
	return outcome.Status, runErr
}

func writeDump(e *env, path string, outcome *launch.Outcome) error {
	if outcome.Dump == nil {
		fmt.Fprintf(e.stderr, "swsim: %s was not written: %v\n", report.Printable(path), outcome.NoDump)
		return nil
	}
	return (&outputFlags{path: path}).write(nil, func(w io.Writer, _ bool) error { return outcome.Dump.Print(w) })
}
