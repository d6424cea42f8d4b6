package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"swsim/internal/atomicfile"
	"swsim/internal/diag"
	"swsim/internal/report"
)

// A stream is standard output or standard error. It remembers a failed write,
// which main reports, so that commands need not check each one.
type stream struct {
	file *os.File
	log  *os.File // gets a copy, if set
	err  atomic.Pointer[error]

	onFailure func()
}

func (s *stream) Write(data []byte) (int, error) {
	n, err := s.file.Write(data)
	if err == nil && s.log != nil {
		n, err = s.log.Write(data)
	}
	if err != nil {
		s.err.CompareAndSwap(nil, &err)
		s.onFailure()
	}
	return n, err
}

func (s *stream) failure() error {
	if err := s.err.Load(); err != nil {
		return *err
	}
	return nil
}

func (s *stream) isTerminal() bool {
	return s.log == nil && term.IsTerminal(int(s.file.Fd())) && os.Getenv("TERM") != "dumb"
}

func (s *stream) wantsColor() bool { return s.isTerminal() && os.Getenv("NO_COLOR") == "" }

func printableLines(text string) string {
	var shown strings.Builder
	for line := range strings.Lines(text) {
		shown.WriteString(report.Printable(strings.TrimRight(line, "\r\n")) + "\n")
	}
	return shown.String()
}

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

// prepare fails before a long run on what would otherwise fail after it.
func (f *findingFlags) prepare() (err error) {
	for _, path := range []string{f.path, f.newBaselinePath} {
		if _, err := os.Stat(filepath.Dir(path)); err != nil {
			return fmt.Errorf("cannot write %s: %w", path, err)
		}
	}
	if f.baselinePath != "" {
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
