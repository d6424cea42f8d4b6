package launch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/driver/build"
	"swsim/internal/host/vfs"
	"swsim/sim"
)

// AddExploreFlag declares the flag that sets Explore.
func (o *Options) AddExploreFlag(flags *pflag.FlagSet) {
	flags.IntVar(&o.Explore, "explore", 0, "run again under `N` other schedules, and report what only they show")
	flags.Lookup("explore").NoOptDefVal = "16"
}

// An explorer runs a program again under other schedules. Those runs get the same input, print
// nothing, and keep the files that they write in memory.
type explorer struct {
	runs   int
	stdin  io.Reader
	input  bytes.Buffer // what has been read of stdin
	output outputDigest // of the first run
}

// newExplorer makes the first run's config keep what the later ones need.
func newExplorer(runs int, config *sim.Config) *explorer {
	e := &explorer{runs: runs, stdin: strings.NewReader("")}
	if runs <= 0 {
		return e
	}
	if config.Stdin != nil {
		e.stdin = io.TeeReader(config.Stdin, &e.input)
	}
	config.Stdin = e.stdin
	config.Stdout = io.MultiWriter(&e.output, cmp.Or(config.Stdout, io.Discard))
	return e
}

// explore adds to the first run's result what the other schedules find.
func (e *explorer) explore(ctx context.Context, built *build.Result, config sim.Config, first *sim.Result) error {
	if e.runs <= 0 || slices.ContainsFunc(first.Findings.Findings, (*diag.Finding).Blocks) {
		return nil
	}
	config.Stderr, config.Profile, config.Inspect, config.Found = nil, nil, nil, nil
	program, err := sim.Compile(built.Program, config, new(diag.List))
	if program == nil {
		return err
	}
	defer program.Close()
	files, start := config.Files, max(config.Seed+1, sim.FirstShuffledSeed)
	differs := false
	for seed := start; seed < start+uint64(e.runs); seed++ {
		var output outputDigest
		config.Seed, config.Stdout, config.Files = seed, &output, vfs.NewOverlay(files)
		config.Stdin = io.MultiReader(bytes.NewReader(e.input.Bytes()), e.stdin)
		if built.Comparison != nil {
			config.Libraries[len(config.Libraries)-1] = built.Comparison.NewRun().Library()
		}
		result, err := program.Run(ctx, config)
		if err != nil {
			return err
		}
		hasNews := addNews(&first.Findings, result.Findings.Findings, seed)
		isOther := !result.Interrupted && (output.sum != e.output.sum || result.Status != first.Status)
		if isOther && !hasNews && !differs {
			addNews(&first.Findings, explainDifference(first, result), seed)
		}
		differs = differs || isOther
		if result.Interrupted {
			first.Interrupted, first.Standings = true, result.Standings
			break
		}
	}
	return nil
}

// addNews adds the findings whose causes are not known yet, with the flag that repeats them.
func addNews(known *diag.List, found []*diag.Finding, seed uint64) (hasNews bool) {
	for _, f := range found {
		if !slices.ContainsFunc(known.Findings, func(other *diag.Finding) bool { return other.Cause() == f.Cause() }) {
			f.Sequence = len(known.Findings) + 1
			f.Witness = []string{"--seed", strconv.FormatUint(seed, 10)}
			known.Add(*f)
			hasNews = true
		}
	}
	return hasNews
}

// explainDifference returns the findings for a run that has another output or status than the first, and no new finding.
func explainDifference(first, other *sim.Result) (findings []*diag.Finding) {
	for _, pos := range slices.SortedFunc(maps.Keys(other.Choices), source.Compare) {
		before, now := first.Choices[pos], other.Choices[pos]
		if before != nil && now.FillsSeveral && before.Digest != now.Digest {
			findings = append(findings, &diag.Finding{Code: diag.Race, Severity: diag.Warning, Pos: pos,
				Message: "under another schedule this receive puts its messages in other places, and the program's result differs",
				Details: []string{"this assumes that the program does not sort the messages out afterwards"},
				Fix:     "name the sender in place of MPI_ANY_SOURCE, or place each message by the source in its status"})
		}
	}
	switch {
	case len(findings) > 0:
		return findings
	case other.Status != first.Status:
		return []*diag.Finding{{Code: diag.Race, Severity: diag.Warning, Message: "under another schedule the program ends with another status",
			Details: []string{"this assumes that the status does not depend on the time, which the seed also changes"}}}
	}
	return []*diag.Finding{{Code: diag.Race, Severity: diag.Note, Message: "under another schedule the program prints other lines",
		Details: []string{"that is expected of times, of work that a counter deals, and of sums in the order of arrival"}}}
}

// checkExplorable refuses a program that cannot be run again without effects outside it.
func (o *Options) checkExplorable(built *build.Result) error {
	switch {
	case o.Explore < 0:
		return errors.New("--explore needs a number of schedules that is not negative")
	case o.Explore > 0 && (built.Native != nil || built.Replay != nil):
		return errors.New("--explore cannot run native code again, nor a recording of it: try single schedules, from --seed 64 on")
	}
	return nil
}

// An outputDigest stands for some lines, in any order.
type outputDigest struct {
	sum  uint64
	line uint64 // of the one that has not ended
}

func (d *outputDigest) Write(data []byte) (int, error) {
	const prime = 0x100000001b3 // of FNV
	for _, b := range data {
		d.line = (d.line ^ uint64(b)) * prime
		if b == '\n' {
			d.sum += d.line ^ d.line>>32
			d.line = 0
		}
	}
	return len(data), nil
}
