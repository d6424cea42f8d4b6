package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"swsim/internal/diag"
	"swsim/internal/diag/report"
	"swsim/internal/driver/build"
	"swsim/internal/driver/toolchain"
	"swsim/internal/host/native"
	"swsim/internal/host/ospath"
)

func init() {
	register(command{
		name: "toolchain", operands: "DIR", summary: "write stand-ins for sw5cc, swafort, bsub and the rest",
		help: `
With DIR first on PATH, a project's own make and run script build and run it under swsim. The
words of ` + toolchain.FlagsVariable + ` are added to the flags of "swsim run" when a program starts. A compiler's
name selects the chip; --chip is for names that do not, such as mpicc.`,
		examples: []string{`swsim toolchain ~/sw && export PATH=~/sw:$PATH && make && sh run.sh`},
		setup:    setupToolchain,
	})
	register(command{
		name: toolchain.CompileCommand, summary: "stand in for a compiler", verbatim: true,
		setup: func(*pflag.FlagSet) action { return compile },
	})
	register(command{
		name: toolchain.SubmitCommand, summary: "stand in for bsub", verbatim: true,
		setup: func(*pflag.FlagSet) action { return submit },
	})
}

func setupToolchain(flags *pflag.FlagSet) action {
	var opts build.Options
	opts.AddChipFlag(flags)
	opts.Native.AddMPIFlag(flags)
	return func(e *env, operands []string) (int, error) {
		if len(operands) != 1 {
			return 0, errors.New("name one folder: swsim toolchain DIR")
		}
		swsim, err := os.Executable()
		if err != nil {
			return 0, err
		}
		dir, err := ospath.Abs(operands[0])
		if err != nil {
			return 0, err
		}
		if opts.Native.SystemMPI {
			if _, err := native.FindMPI(); err != nil {
				return 0, err
			}
		}
		names, err := toolchain.Install(dir, swsim, opts.Chip().Name, opts.Native.SystemMPI)
		if err == nil {
			fmt.Fprintf(e.stdout, "Wrote %d stand-ins. To use them, put %s first on PATH.\n", len(names), dir)
		}
		return 0, err
	}
}

func compile(e *env, args []string) (int, error) {
	systemMPI := len(args) > 0 && args[0] == toolchain.SystemMPIFlag
	if systemMPI {
		args = args[1:]
	}
	if len(args) < 2 {
		return 0, errors.New("this command is for the scripts that `swsim toolchain` writes")
	}
	swsim, err := os.Executable()
	if err != nil {
		return 0, err
	}
	driver := toolchain.Driver{DefaultChip: args[0], SystemMPI: systemMPI, Name: args[1], Swsim: swsim, Version: version(), Stdin: e.stdin, Stdout: e.stdout}
	var diags diag.List
	if err := driver.Run(args[2:], &diags); err != nil {
		return 0, fmt.Errorf("%s: %w", driver.Name, err)
	}
	r := report.New(&diags, nil)
	if diags.HasErrors() { // there is no output file, whatever a comment silences
		return max(r.Status(), report.StatusFindings), r.Write(e.stderr, report.Text, e.stderr.wantsColor())
	}
	return 0, r.Write(e.stderr, report.Text, e.stderr.wantsColor())
}

func submit(e *env, args []string) (int, error) {
	job, err := toolchain.ParseJob(args)
	if err != nil {
		return 0, fmt.Errorf("bsub: %w", err)
	}
	if job.Output != "" {
		log, err := os.OpenFile(job.Output, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
		if err != nil {
			return 0, fmt.Errorf("bsub: %w", err)
		}
		defer log.Close()
		if job.Interactive {
			e.stdout.log = log
		} else {
			e.stdout.file = log
		}
		e.stderr.log = log
		defer func() { e.stderr.log = nil }()
	}
	extra := strings.Fields(os.Getenv(toolchain.FlagsVariable))
	return e.dispatch(slices.Concat([]string{"run"}, job.Flags, extra, []string{job.Program, "--"}, job.Args))
}
