package check

import (
	"context"
	"fmt"
	"strings"

	"swsim/internal/check/harness"
	"swsim/internal/diag"
	"swsim/internal/driver/build"
	"swsim/internal/host/parallel"
	"swsim/internal/ir"
	"swsim/internal/replay"
	"swsim/sim"
)

// runRecorded runs each recorded call by itself, as if it were a main program.
func (t *tree) runRecorded(ctx context.Context, opts *Options) []*program {
	if opts.Replay.Recording == nil {
		return nil
	}
	calls := opts.Replay.Recording.Calls
	programs := make([]*program, len(calls))
	parallel.Each(len(calls), func(i int) { programs[i] = t.runCall(ctx, calls[i], opts) })
	return programs
}

func (t *tree) runCall(ctx context.Context, call *replay.Call, opts *Options) *program {
	recording := &replay.Recording{Calls: []*replay.Call{call}}
	roots := t.rootsOf(recording)
	main := new(ir.Func)
	if roots != nil {
		main = roots[0]
	}
	unchecked := func(why string) *program {
		p := &program{main: main}
		p.findings.Errorf(diag.Limit, main.Pos, "%s is not replayed: %s", call, why)
		return p
	}
	extract := t.index.ExtractAll(roots)
	if !t.isWhole(extract) {
		return unchecked("some of its code has errors")
	}
	regions := 1
	for f := range extract.Copies {
		regions += len(harness.Regions(f))
	}
	p := &program{main: main, recorded: fmt.Sprint("the recorded ", call)}
	isLate := false
	err := opts.attempt(ctx, regions, func(ctx context.Context) { isLate = p.replay(ctx, extract, recording, opts) })
	switch {
	case err == errLate || err == nil && isLate:
		return unchecked("it takes longer than --timeout allows")
	case err != nil:
		return &program{main: main, bug: err}
	}
	return p
}

// rootsOf returns the functions of the tree that a recording calls.
func (t *tree) rootsOf(recording *replay.Recording) (roots []*ir.Func) {
	for _, name := range recording.Functions() {
		if root := t.definition(name); root != nil {
			roots = append(roots, root)
		}
	}
	return roots
}

// definition returns the first function of the tree that has a link name, or nil.
func (t *tree) definition(linkName string) *ir.Func {
	name, _, _ := strings.Cut(linkName, ".") // the linker numbers a static function
	for _, f := range t.files {
		for _, fn := range f.unit.Funcs {
			if fn.Name == name || f.unit.Side == ir.CPE && ir.CPEPrefix+fn.Name == name {
				return fn
			}
		}
	}
	return nil
}

func (p *program) replay(ctx context.Context, extract *harness.Extract, recording *replay.Recording, opts *Options) (isLate bool) {
	options := opts.Options
	options.Compare = true
	built := build.LinkReplay(extract.Units, recording, &options, &p.findings)
	if built == nil {
		return false
	}
	var config sim.Config
	config.UseReplay(built.Replay)
	outcome := p.runCompared(ctx, built.Program, built.Comparison, config, opts)
	if outcome == nil {
		return false
	}
	p.findings.Merge(&outcome.Findings)
	return outcome.Interrupted
}
