package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/pflag"

	"swsim/internal/diag"
	"swsim/internal/diag/report"
	"swsim/internal/host/atomicfile"
)

// findingFlags are the flags of a command that reports findings.
type findingFlags struct {
	*outputFlags
	baselinePath, newBaselinePath string
	baseline                      report.Baseline
	failOn                        *report.FailOn
	// endedEarly says that the program did not run to its end with status 0, and so may have more findings.
	endedEarly bool
	// skippedFiles says that some files did not compile in full.
	skippedFiles bool
	// isRun says that the findings are those of one run, and printed holds those that were shown during it.
	isRun   bool
	printed map[diag.Cause]bool
}

func addFindingFlags(flags *pflag.FlagSet) *findingFlags {
	f := &findingFlags{outputFlags: addOutputFlags(flags)}
	flags.StringVar(&f.baselinePath, "baseline", "", "hide the findings that `FILE` holds")
	flags.StringVar(&f.newBaselinePath, "write-baseline", "", "save all findings to `FILE`, for --baseline")
	f.failOn = addFailOnFlag(flags)
	return f
}

func addFailOnFlag(flags *pflag.FlagSet) *report.FailOn {
	failOn := new(report.FailOn)
	flags.Var(failOn, "fail-on", "the least finding that gives status 1")
	return failOn
}

// prepare checks the outputs, which are those of f and any others, and reads the baseline.
func (f *findingFlags) prepare(others ...string) error {
	outputs := append([]string{f.path}, others...)
	if err := checkOutputs(nil, append(outputs, f.newBaselinePath)...); err != nil || f.baselinePath == "" {
		return err
	}
	if err := checkOutputs([]string{f.baselinePath}, outputs...); err != nil {
		return err
	}
	var err error
	f.baseline, err = report.ReadBaseline(f.baselinePath)
	return err
}

// publish writes the report of diags, after giving it to addRegions, and returns
// the status that its findings call for.
func (f *findingFlags) publish(usual *stream, diags *diag.List, addRegions func(*report.Report)) (int, error) {
	r := report.New(diags, f.baseline)
	r.FailOn = *f.failOn
	addRegions(r)
	if f.isRun {
		r.Arrange()
	}
	if f.path == "" {
		f.markPrinted(r)
	}
	r.Fold()
	err := f.writeReport(usual, r)
	if f.newBaselinePath != "" {
		err = cmp.Or(f.writeBaseline(report.NewBaseline(diags), r.Regions), err)
	}
	return r.Status(), err
}

// writeBaseline saves all findings, unless that would replace a baseline with a partial one.
func (f *findingFlags) writeBaseline(all *report.Report, regions []report.Region) error {
	path := f.newBaselinePath
	old, err := os.Stat(path)
	replaces := err == nil && old.Size() > 0 && !atomicfile.IsStream(path)
	isPartial := f.skippedFiles || slices.ContainsFunc(regions, func(r report.Region) bool { return r.Verdict == report.Unchecked })
	why := ""
	switch {
	case !replaces:
	case all.IsBlocked():
		why = "not everything could be checked"
	case f.endedEarly:
		why = "the program failed"
	case isPartial && all.Forgets(path, regions):
		why = "it holds findings of code that was not checked this time"
	}
	if why != "" {
		return fmt.Errorf("the baseline %s is kept as it was, since %s; to replace it all the same, remove it first", path, why)
	}
	return (&outputFlags{format: report.JSON, path: path}).writeReport(nil, all)
}
