package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/pflag"

	"swsim/internal/diag/page"
	"swsim/internal/diag/profile"
	"swsim/internal/diag/report"
	"swsim/internal/driver/build"
	"swsim/internal/host/atomicfile"
	"swsim/internal/host/ospath"
)

// outputFlags say how and where a command writes its result.
type outputFlags struct {
	format report.Format
	path   string
	flags  *pflag.FlagSet
	// profile, if set, adds to a page.
	profile *profile.Profile
}

func addOutputFlags(flags *pflag.FlagSet) *outputFlags {
	o := &outputFlags{format: report.Text, flags: flags}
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

// checkOutputs fails before a long run on what would otherwise fail after it, or would replace
// one of the inputs, another output, or a source, as "--report *.f90" would. It skips empty paths.
func checkOutputs(inputs []string, outputs ...string) error {
	uses := map[string]string{}
	for _, path := range inputs {
		uses[ospath.Identity(path)] = "the input " + path
	}
	for _, path := range outputs {
		if path == "" || atomicfile.IsStream(path) {
			continue
		}
		place := ospath.Identity(path)
		if err := checkOutput(path, place); err != nil {
			return err
		}
		if use := uses[place]; use != "" {
			return fmt.Errorf("the output %s would replace %s", path, use)
		}
		uses[place] = "another output"
	}
	return nil
}

// checkOutput judges one path, which leads to place.
func checkOutput(path, place string) error {
	info, err := os.Stat(path)
	if errors.Is(err, os.ErrNotExist) {
		info = nil
		_, err = os.Stat(ospath.Dir(place))
	}
	switch {
	case err != nil:
		return fmt.Errorf("cannot write %s: %w", path, err)
	case info == nil:
		return nil
	case info.IsDir():
		return fmt.Errorf("cannot write %s: it is a folder", path)
	case isSource(path) || isSource(place):
		return fmt.Errorf("the output %s would replace a source file", path)
	}
	return nil
}

func isSource(path string) bool {
	kind := build.KindOf(path)
	return kind != build.Other && kind != build.Assembly
}

func (o *outputFlags) writeReport(usual *stream, r *report.Report) error {
	if o.format == report.SARIF {
		r.Subject = o.flags.Arg(0)
	}
	if o.format != report.HTML {
		return o.write(usual, func(w io.Writer, color bool) error { return r.Write(w, o.format, color) })
	}
	p := &page.Page{Title: "swsim report"}
	p.AddReport(r)
	if o.profile.HasRun() {
		p.AddProfile(o.profile)
	}
	return o.writePage(usual, p)
}

func (o *outputFlags) writePage(usual *stream, p *page.Page) error {
	return o.write(usual, func(w io.Writer, _ bool) error { return p.Write(w) })
}
