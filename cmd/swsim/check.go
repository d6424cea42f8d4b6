package main

import (
	"errors"
	"fmt"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/pflag"

	"swsim/internal/check"
	"swsim/internal/diag/report"
	"swsim/internal/driver/launch"
)

func init() {
	register(command{
		name: "check", operands: "PATH...", summary: "check every region in files and folders; no main program is needed", simulates: true,
		help: `
Each region gets a verdict: proved (independent and in bounds for every size), clean (nothing found
on the inputs tried), findings, accepted (all its findings are silenced or in the baseline), or
unchecked, with the reason. A main program is run; for any other routine swsim makes up inputs
that a sensible caller could pass. Findings go to standard output.`,
		examples: []string{
			"swsim check src/",
			"swsim check --routine upwind --set n=100 src/",
			"swsim check --candidates -DNDIM=3 -I include src/",
			"swsim check --diff src/",
			"swsim check --shard 3/16 --format sarif --report 3.sarif src/",
		},
		setup: setupCheck,
	})
}

func setupCheck(flags *pflag.FlagSet) action {
	var opts check.Options
	opts.Choice.AddFlags(flags)
	flags.BoolVar(&opts.Candidates, "candidates", false, "also try the loops that have no directive yet")
	rewrite := flags.Bool("fix", false, "rewrite the directives whose repair is certain, and check again")
	preview := flags.Bool("diff", false, "show what --fix would change")
	flags.Func("timeout", fmt.Sprintf("spend at most `TIME` on each region (default %s)", check.DefaultTimeout), func(text string) (err error) {
		if opts.Timeout, err = launch.ParseTime(text); opts.Timeout == 0 {
			return launch.ErrTime
		}
		return err
	})
	flags.Func("shard", "check only share `I/N` of the routines, with I from 1 to N", func(text string) error {
		if _, err := fmt.Sscanf(text+"\n", "%d/%d\n", &opts.Shard, &opts.Shards); err != nil || opts.Shard < 1 || opts.Shard > opts.Shards {
			return errors.New("write I/N with I from 1 to N, as in 3/16")
		}
		return nil
	})
	opts.Options.AddFlags(flags)
	opts.Replay.AddFlags(flags)
	flags.StringArrayP("library", "l", nil, "accept the library `NAME` of a link line; check runs no native code")
	flags.StringArrayP("library-dir", "L", nil, "likewise, accept the `DIR` of libraries")
	findings := addFindingFlags(flags)
	return func(e *env, paths []string) (int, error) {
		if err := findings.prepare(); err != nil {
			return 0, err
		}
		if opts.Data < 0 || opts.Serial {
			return 0, errors.New("check takes neither --serial nor a negative --data")
		}
		ctx, stop := e.interruptible()
		defer stop()
		opts.Progress = progressOn(e.stderr)
		if *rewrite || *preview {
			return repairTree(ctx, e, findings, paths, &opts, *preview)
		}
		result, err := check.Run(ctx, paths, &opts)
		if err != nil {
			return 0, err
		}
		return publishCheck(e, e.stdout, findings, result)
	}
}

// progressOn returns what draws a progress bar on a terminal, or nil.
func progressOn(s *stream) func(done, total int) {
	if !s.isTerminal() {
		return nil
	}
	var bar *progressbar.ProgressBar
	return func(done, total int) {
		if done == 1 {
			bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(s), progressbar.OptionSetDescription("routines"),
				progressbar.OptionShowCount(), progressbar.OptionThrottle(progressInterval), progressbar.OptionClearOnFinish())
		}
		_ = bar.Set(done) // the stream remembers a failed write
	}
}

func publishCheck(e *env, to *stream, findings *findingFlags, result *check.Result) (int, error) {
	if result.Interrupted {
		findings.newBaselinePath = "" // it would lack findings
	}
	var published *report.Report
	findings.skippedFiles = len(result.Broken) > 0
	status, err := findings.publish(to, &result.Findings, func(r *report.Report) {
		published = r
		result.AddRegions(r)
	})
	if err == nil && (findings.format == report.Text || findings.path != "") {
		err = result.WriteSummary(to, published)
	}
	for _, bug := range result.Bugs {
		fmt.Fprintf(e.stderr, "swsim: internal error: %v\nThis is a bug in swsim %s, not in your program.\n", bug, version())
	}
	return result.Status(status), err
}
