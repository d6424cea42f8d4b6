package main

import (
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"swsim/internal/diag/profile"
)

// profileFlags are the flags that ask where a run's time would go.
type profileFlags struct {
	path, tracePath string
	profile         *profile.Profile
}

// toStderr is the path of a bare --profile.
const toStderr = "-"

func addProfileFlags(flags *pflag.FlagSet) *profileFlags {
	f := new(profileFlags)
	flags.StringVar(&f.path, "profile", "", "estimate where the CPEs' time goes, on standard error or in `FILE`")
	flags.Lookup("profile").NoOptDefVal = toStderr
	flags.StringVar(&f.tracePath, "trace", "", "write an estimated timeline for Perfetto to `FILE`")
	return f
}

// outputs returns the paths that will be written, some of which may be empty.
func (f *profileFlags) outputs() []string {
	if f.path == toStderr {
		return []string{f.tracePath}
	}
	return []string{f.path, f.tracePath}
}

// start returns the profile for the run to fill, or nil if none is wanted.
func (f *profileFlags) start() *profile.Profile {
	if f.path != "" || f.tracePath != "" {
		f.profile = &profile.Profile{KeepsEvents: f.tracePath != ""}
	}
	return f.profile
}

func (f *profileFlags) publish(e *env) error {
	if f.profile == nil || f.profile.Chip.Name == "" { // the program did not run
		return nil
	}
	if f.path != "" {
		output := &outputFlags{path: f.path}
		if f.path == toStderr {
			output.path = ""
		}
		if err := output.write(e.stderr, func(w io.Writer, _ bool) error { return f.profile.Write(w) }); err != nil {
			return err
		}
	}
	if f.tracePath == "" {
		return nil
	}
	if dropped := f.profile.Dropped(); dropped > 0 {
		fmt.Fprintf(e.stderr, "swsim: the timeline holds the first %d events, and leaves out %d\n", profile.MaxEvents, dropped)
	}
	return (&outputFlags{path: f.tracePath}).write(nil, func(w io.Writer, _ bool) error { return f.profile.WriteTrace(w) })
}
