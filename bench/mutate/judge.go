package main

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/pflag"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/driver/launch"
)

// A verdict is what came of a mutant.
type verdict string

const (
	found      verdict = "found"
	explored   verdict = "found by --explore"
	wrongLine  verdict = "on a wrong line"
	missed     verdict = "missed"
	harmless   verdict = "harmless"
	falseAlarm verdict = "harmless, with an error"
	invalid    verdict = "does not build"
)

const (
	hangLimit     = 10 * time.Second
	moreSchedules = 8
)

// run returns the errors and warnings of the kernel, with some of its files replaced.
func (k *kernel) run(ctx context.Context, edited map[string]string, chip string, explore int) ([]*diag.Finding, error) {
	dir, err := os.MkdirTemp("", "mutant")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	sources := maps.Clone(k.sources)
	maps.Copy(sources, edited)
	var paths []string
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		path := filepath.Join(dir, name)
		paths = append(paths, path)
		if err := os.WriteFile(path, []byte(sources[name]), 0o644); err != nil {
			return nil, err
		}
	}
	opts := &launch.Options{Timeout: hangLimit, Dir: dir, Explore: explore}
	flags := pflag.NewFlagSet("flags:", pflag.ContinueOnError)
	opts.AddFlags(flags)
	if err := flags.Parse(slices.Concat(k.flags, []string{"--chip", chip})); err != nil {
		return nil, err
	}
	outcome, err := launch.Run(ctx, paths, opts)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(outcome.Findings.Findings, func(f *diag.Finding) bool { return f.Severity == diag.Note || f.Code == diag.Limit }), nil
}

// judge runs the mutant, and under other schedules too if that finds nothing.
func (m *mutant) judge(ctx context.Context, chip string) (verdict, []*diag.Finding, error) {
	edited := map[string]string{m.first.file: m.text}
	findings, err := m.kernel.run(ctx, edited, chip, 0)
	switch {
	case err != nil:
		return "", nil, err
	case slices.ContainsFunc(findings, (*diag.Finding).Blocks):
		return invalid, findings, nil
	case m.isHarmless() && (&diag.List{Findings: findings}).HasErrors():
		return falseAlarm, findings, nil
	case m.isHarmless():
		return harmless, findings, nil
	case slices.ContainsFunc(findings, m.isBlamedBy):
		return found, findings, nil
	case len(findings) > 0:
		return wrongLine, findings, nil
	}
	findings, err = m.kernel.run(ctx, edited, chip, moreSchedules)
	if slices.ContainsFunc(findings, m.isBlamedBy) {
		return explored, findings, err
	}
	return missed, findings, err
}

// isBlamedBy reports whether a finding, or one of its notes, is on a right line.
func (m *mutant) isBlamedBy(f *diag.Finding) bool {
	isAboutOrder := slices.Contains([]diag.Code{diag.Race, diag.DMAHazard, diag.Deadlock, diag.Runtime}, f.Code)
	isRight := func(pos source.Pos) bool {
		l := line{filepath.Base(pos.Filename()), int(pos.Line)}
		switch {
		case l.number == 0:
			return false
		case m.isEdited(l):
			return true
		case m.fault.blame == linesOfName:
			return m.namesVariable(l)
		case m.fault.blame == blockLines:
			return m.isInBlock(l)
		case m.fault.blame == calleeLines:
			return m.isInCallee(l)
		}
		return m.fault.blame == routineLines && isAboutOrder && m.isInRoutine(l)
	}
	return isRight(f.Pos) || slices.ContainsFunc(f.Related, func(r diag.Related) bool { return isRight(r.Pos) })
}
