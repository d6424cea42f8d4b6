package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"swsim/internal/diag/profile"
)

// profileFlags are the flags that ask where a run's time would go.
type profileFlags struct {
	path, tracePath, savePath, beforePath string

	before  *profile.Saved
	profile *profile.Profile
}

// toStderr is the path of a bare --profile.
const toStderr = "-"

func addProfileFlags(flags *pflag.FlagSet) *profileFlags {
	f := new(profileFlags)
	flags.StringVar(&f.path, "profile", "", "estimate where the time goes, on standard error or in `FILE`")
	flags.Lookup("profile").NoOptDefVal = toStderr
	flags.StringVar(&f.tracePath, "trace", "", "write an estimated timeline for Perfetto to `FILE`")
	flags.StringVar(&f.savePath, "save-profile", "", "save the estimated times to `FILE`, for --compare-profile")
	flags.StringVar(&f.beforePath, "compare-profile", "", "print the estimated times beside those saved in `FILE`")
	return f
}

// outputs returns the paths that will be written, some of which may be empty.
func (f *profileFlags) outputs() []string {
	if f.path == toStderr {
		return []string{f.tracePath, f.savePath}
	}
	return []string{f.path, f.tracePath, f.savePath}
}

func (f *profileFlags) isWanted() bool { return f.path+f.tracePath+f.savePath+f.beforePath != "" }

// start returns the profile for the run to fill.
func (f *profileFlags) start() (_ *profile.Profile, err error) {
	if f.beforePath != "" {
		f.before, err = profile.ReadSaved(f.beforePath)
	}
	f.profile = &profile.Profile{KeepsEvents: f.tracePath != ""}
	return f.profile, err
}

func (f *profileFlags) publish(e *env) error {
	if !f.profile.HasRun() {
		return nil
	}
	var errs []error
	writeTo := func(path string, render func(io.Writer) error) {
		output := new(outputFlags)
		if path != toStderr {
			output.path = path
		}
		if path != "" {
			errs = append(errs, output.write(e.stderr, func(w io.Writer, _ bool) error { return render(w) }))
		}
	}
	writeTo(f.path, f.profile.Write)
	if f.before != nil {
		errs = append(errs, f.profile.WriteComparison(e.stderr, f.before))
	}
	writeTo(f.savePath, f.profile.Save)
	if dropped := f.profile.Dropped(); dropped > 0 {
		fmt.Fprintf(e.stderr, "swsim: the timeline holds the first %d events, and leaves out %d\n", profile.MaxEvents, dropped)
	}
	writeTo(f.tracePath, f.profile.WriteTrace)
	return errors.Join(errs...)
}
