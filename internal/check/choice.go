package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"swsim/internal/check/harness"
	"swsim/internal/diag"
	"swsim/internal/driver/build"
	"swsim/internal/driver/launch"
	"swsim/internal/ir"
)

// A Choice is the flags of a witness, which pick a routine and its inputs.
type Choice struct {
	Routine  string
	Caller   string
	Data     int
	settings map[string]string
}

// AddFlags declares the flags that set c.
func (c *Choice) AddFlags(flags *pflag.FlagSet) {
	flags.StringVar(&c.Routine, "routine", "", "take only the routine `NAME`, and make up its inputs")
	flags.StringVar(&c.Caller, "caller", "", "take the routine as `NAME` calls it, with one array twice or constant sizes")
	flags.Func("set", "give an input a value: `NAME=VALUE`", c.Set)
	flags.IntVar(&c.Data, "data", 0, "start with set `N` of made-up real numbers and strings")
}

// Set pins an input, given as NAME=VALUE.
func (c *Choice) Set(setting string) error {
	name, value, found := strings.Cut(setting, "=")
	if name = strings.ToLower(strings.ReplaceAll(name, " ", "")); !found || name == "" {
		return errors.New("write NAME=VALUE, as in n=100")
	}
	if c.settings == nil {
		c.settings = map[string]string{}
	}
	c.settings[name] = strings.TrimSpace(value)
	return nil
}

// IsMade reports whether any of the flags was given.
func (c *Choice) IsMade() bool {
	return c.Routine != "" || c.Caller != "" || c.Data != 0 || len(c.settings) > 0
}

// HasSettings reports whether --set was given.
func (c *Choice) HasSettings() bool { return len(c.settings) > 0 }

// validate reports a setting that none of the routines has a use for.
func (c *Choice) validate(routines ...map[string]ir.Kind) error {
	names := map[string]ir.Kind{}
	for _, known := range routines {
		maps.Copy(names, known)
	}
	for _, name := range slices.Sorted(maps.Keys(c.settings)) {
		kind, known := names[name]
		switch near := diag.Nearest(name, slices.Sorted(maps.Keys(names))); {
		case known && !harness.IsValue(kind, c.settings[name]):
			return fmt.Errorf("--set %s=%s: that is not a value for %s", name, c.settings[name],
				cmp.Or(map[ir.Kind]string{ir.Int: "an integer", ir.Real: "a real number"}[kind], "its type"))
		case !known && near != "":
			return fmt.Errorf("--set %s: no routine with made-up inputs uses that name; did you mean %s?", name, near)
		case !known:
			return fmt.Errorf("--set %s: no routine with made-up inputs uses that name", name)
		}
	}
	return nil
}

// choose returns the way in which a routine is to be checked.
func (c *Choice) choose(routine *harness.Routine, opts *build.Options) (harness.Options, error) {
	how := harness.Options{Build: opts, Settings: c.settings, Data: c.Data}
	if c.Caller == "" {
		return how, nil
	}
	how.Through = routine.CallFrom(c.Caller)
	if how.Through == nil {
		return how, fmt.Errorf("--caller %s: no routine of that name passes one array twice, or a constant size, to %s", c.Caller, cmp.Or(c.Routine, "a region"))
	}
	return how, nil
}

// Drive returns the program that `check` runs first for the chosen routine of the tree at paths.
func (c *Choice) Drive(paths []string, opts *build.Options, diags *diag.List) (*launch.Driven, error) {
	if opts.Replay.Dir != "" {
		return nil, errors.New("--replay takes the inputs from the recording: choose among its calls with --call")
	}
	if c.Routine == "" {
		return nil, errors.New("--set and --data choose the inputs of one routine: name it with --routine")
	} else if c.Data < 0 {
		return nil, errors.New("--data cannot be negative")
	}
	how := &Options{Options: *opts, Choice: *c, Timeout: DefaultTimeout}
	t, err := load(context.Background(), paths, how, newSources())
	if err != nil {
		return nil, err
	}
	jobs, err := t.jobs(how)
	if err != nil {
		return nil, err
	}
	if len(jobs) != 1 {
		return nil, fmt.Errorf("%d routines are called %s: name only the files that one of them needs", len(jobs), c.Routine)
	}
	fn, index := t.open(jobs[0], how)
	routine := index.Routine(fn)
	chosen, err := c.choose(routine, opts)
	if err != nil {
		return nil, err
	}
	subject := routine.Prepare(chosen)
	diags.Merge(&subject.Findings)
	if first := harness.Regions(fn)[0].Pos; subject.Program() == nil {
		return nil, fmt.Errorf("the region at %s cannot run: %s", first.FileLine(), subject.Refused[first].Reason)
	}
	if err := c.validate(subject.Names()); err != nil {
		return nil, err
	}
	run := subject.NewRun()
	return &launch.Driven{Result: &build.Result{Program: subject.Program()}, Libraries: subject.Inputs().Config(run).Libraries, Run: run}, nil
}
