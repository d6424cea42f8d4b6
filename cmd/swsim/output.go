package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"swsim/internal/atomicfile"
	"swsim/internal/build"
	"swsim/internal/diag"
	"swsim/internal/report"
)

// outputFlags say how and where a command writes its result.
type outputFlags struct {
	format report.Format
	path   string
}

func addOutputFlags(flags *pflag.FlagSet) *outputFlags {
	o := &outputFlags{format: report.Text}
	flags.Var(&o.format, "format", "the form of the report")
	flags.StringVar(&o.path, "report", "", "write the report to `FILE`")
	return o
}

// write sends what render writes to the --report file, whole or not at all, or
// else to usual.
func (o *outputFlags) write(usual *stream, render func(w io.Writer, color bool) error) error {
	if o.path == "" {
		return render(usual, usual.wantsColor())
	}
	var buffer bytes.Buffer
	if err := render(&buffer, false); err != nil {
		return err
	}
	return atomicfile.Write(o.path, buffer.Bytes(), 0o666)
}

// findingFlags are the flags of a command that reports findings.
type findingFlags struct {
	*outputFlags
	baselinePath, newBaselinePath string
	baseline                      report.Baseline
}

func addFindingFlags(flags *pflag.FlagSet) *findingFlags {
	f := &findingFlags{outputFlags: addOutputFlags(flags)}
	flags.StringVar(&f.baselinePath, "baseline", "", "hide the findings that `FILE` holds")
	flags.StringVar(&f.newBaselinePath, "write-baseline", "", "save all findings to `FILE`, for --baseline")
	return f
}

// checkOutputs fails before a long run on what would otherwise fail after it, or
// would replace a source, as "--report *.f90" would. It skips empty paths.
func checkOutputs(paths ...string) error {
	for _, path := range paths {
		if _, err := os.Stat(filepath.Dir(path)); err != nil {
			return fmt.Errorf("cannot write %s: %w", path, err)
		}
		info, err := os.Stat(path)
		switch kind := build.KindOf(path); {
		case err != nil:
		case info.IsDir():
			return fmt.Errorf("cannot write %s: it is a folder", path)
		case kind == build.Fortran || kind == build.C || kind == build.Header:
			return fmt.Errorf("the output %s would replace a source file", path)
		}
	}
	return nil
}

// prepare checks the outputs, and reads the baseline.
func (f *findingFlags) prepare() error {
	err := checkOutputs(f.path, f.newBaselinePath)
	if err == nil && f.baselinePath != "" {
		f.baseline, err = report.ReadBaseline(f.baselinePath)
	}
	return err
}

// publish writes the report of diags, after giving it to addRegions, and returns
// the status that its findings call for.
func (f *findingFlags) publish(usual *stream, diags *diag.List, addRegions func(*report.Report)) (int, error) {
	if f.newBaselinePath != "" {
		if err := (&outputFlags{report.JSON, f.newBaselinePath}).writeReport(usual, report.New(diags, nil)); err != nil {
			return 0, err
		}
	}
	r := report.New(diags, f.baseline)
	addRegions(r)
	return r.Status(), f.writeReport(usual, r)
}

func (o *outputFlags) writeReport(usual *stream, r *report.Report) error {
	return o.write(usual, func(w io.Writer, color bool) error { return r.Write(w, o.format, color) })
}
