package build

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"swsim/internal/diag"
	"swsim/internal/ir"
	"swsim/internal/ir/link"
	"swsim/internal/replay"
)

// ReplayOptions choose recorded calls, which then take the place of the host.
type ReplayOptions struct {
	Dir   string
	Calls []string // all, if nil
	// Recording is what OpenRecording has read.
	Recording *replay.Recording
}

// AddFlags declares the flags that set o.
func (o *ReplayOptions) AddFlags(flags *pflag.FlagSet) {
	flags.StringVar(&o.Dir, "replay", "", "run the calls that are recorded in `DIR`, with no host")
	flags.StringSliceVar(&o.Calls, "call", nil, "replay only the call with this `NUMBER`, or RANK:NUMBER")
}

// OpenRecording reads the calls that o.Replay names, if any, and takes the chip from them.
func (o *Options) OpenRecording() (err error) {
	r := &o.Replay
	if r.Dir == "" && r.Calls != nil {
		return errors.New("--call needs --replay")
	}
	if r.Dir == "" {
		return nil
	}
	r.Recording, err = replay.Open(r.Dir, r.Calls)
	if err != nil {
		return err
	}
	chip := r.Recording.Machine().Chip
	if o.FixedChip() != "" && o.FixedChip() != chip {
		return fmt.Errorf("%s was recorded on the %s, not the %s", r.Dir, chip, o.FixedChip())
	}
	return o.SetChip(chip)
}

// buildReplay leaves out the native code among the inputs, so that a replay takes the files of the run.
func buildReplay(inputs []Input, opts *Options, diags *diag.List) (*Result, error) {
	inputs = slices.DeleteFunc(inputs, func(in Input) bool { return in.Native != nil })
	for _, in := range inputs {
		if in.Saved != nil && in.Saved.Program != nil {
			return nil, errors.New(in.File.Name + " is a whole program already: give --replay the sources")
		}
	}
	opts.Native.SystemMPI = false
	units := Compile(inputs, opts, diags)
	if diags.HasErrors() {
		return nil, nil
	}
	recording := opts.Replay.Recording
	return LinkReplay(selectFor(mentioning(recording.Functions()), inputs, units), recording, opts, diags), nil
}

// LinkReplay makes a program of units that runs the calls of a recording. It returns nil if it reports an error.
func LinkReplay(units []*ir.Unit, recording *replay.Recording, opts *Options, diags *diag.List) *Result {
	var undefined []link.Undefined
	options := opts.linkOptions()
	options.Partial = func(u link.Undefined) { undefined = append(undefined, u) }
	prog := link.Link(units, options, diags)
	if diags.HasErrors() {
		return nil
	}
	result := new(Result)
	result.Regions, result.Comparison = LowerAndCompare(prog, opts, diags)
	if diags.HasErrors() {
		return nil
	}
	result.Program, result.Replay = recording.Attach(prog, undefined, diags)
	if result.Program == nil {
		return nil
	}
	return result
}
