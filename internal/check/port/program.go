package port

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"swsim/cpe"
	"swsim/internal/check/compare"
	"swsim/internal/diag"
	"swsim/internal/diag/report"
	"swsim/internal/driver/build"
	"swsim/internal/driver/launch"
	"swsim/internal/host/vfs"
	"swsim/internal/host/wait"
	"swsim/internal/ir"
	"swsim/internal/ir/link"
	"swsim/sim"
)

// The runtime functions that bracket a loop. Each takes its number first.
const (
	enterCall = "_port_enter" // then its probes; returns whether to run it with its directives
	leaveCall = "_port_leave"
)

// A program is the main program of the tree, or the calls of a recording.
type program struct {
	roots []*ir.Func
	input bytes.Buffer // what its runs have read of standard input
	// hooks is how often the survey has entered a loop.
	hooks int64
	// known are the findings of the survey, which no plan is to blame for.
	known []*diag.Finding
	// missing are the functions that it calls and no file defines, such as those of a native library.
	missing []string
}

// openProgram finds the program, and leaves out the routines that are no part of it.
func (p *porter) openProgram() {
	roots, err := p.tree.Roots()
	if err != nil {
		p.giveUpProgram(err)
		return
	}
	p.program = &program{roots: roots}
	extract := p.tree.Index().ExtractAll(roots)
	copies := extract.Copies
	var used, unused []*routine
	for _, r := range p.routines {
		if copies[r.fn] != nil {
			used = append(used, r)
		} else {
			unused = append(unused, r)
		}
	}
	if len(used) == 0 && len(unused) > 0 {
		p.giveUpProgram(errors.New("the program calls none of the routines"))
		return
	}
	if len(unused) > 0 {
		p.remark("the program never calls %s with loops, such as %s", report.Count(len(unused), "routine"), unused[0].fn.Display)
	}
	p.routines = used
	if p.opts.Replay.Recording == nil {
		p.findMissing(extract.Units)
	}
}

// findMissing lets the program run without its libraries. The runs only supply sizes and inputs,
// and each loop is compared with its serial self, so no verdict rests on what those would do.
func (p *porter) findMissing(units []*ir.Unit) {
	options := p.opts.Options.Options
	options.Partial = func(u link.Undefined) {
		if u.Data == nil && !slices.Contains(p.program.missing, u.Name) {
			p.program.missing = append(p.program.missing, u.Name)
		}
	}
	build.Link(units, &options, new(diag.List))
	if missing := p.program.missing; len(missing) > 0 {
		p.remark("in the runs that measure it, %s that no file defines, such as %s, will do nothing and return 0", report.Count(len(missing), "function"), missing[0])
	}
}

func (p *program) standIns() cpe.Library {
	functions := map[string]cpe.Function{}
	for _, name := range p.missing {
		functions[name] = func(c *cpe.Core) { c.ReturnInt(0) }
	}
	return cpe.Library{Functions: functions}
}

func (p *porter) giveUpProgram(why error) {
	p.program = nil
	if p.opts.Replay.Recording != nil {
		p.remark("the recording cannot be replayed: %v", why)
	} else {
		p.remark("the sizes are made up, since %v; --set or --replay gives real ones", why)
	}
}

// hook returns a call that brackets loop number n.
func hook(name string, at ir.Stmt, number int, args ...ir.Expr) *ir.Call {
	return &ir.Call{At: ir.At{Pos: at.Position()}, Func: name, Args: append([]ir.Expr{ir.Int64(int64(number))}, args...)}
}

// build links and lowers the program, once edit has changed the copies of its functions. It returns nil after an error.
func (p *porter) build(edit func(copies map[*ir.Func]*ir.Func), isCompared bool, diags *diag.List) *build.Result {
	extract := p.tree.Index().ExtractAll(p.program.roots)
	edit(extract.Copies)
	options := p.opts.Options.Options
	options.Timed = true // or else transfers would take no time
	options.Compare = isCompared
	options.Hooks = append([]string{enterCall, leaveCall}, p.program.missing...)
	if recording := options.Replay.Recording; recording != nil {
		return build.LinkReplay(extract.Units, recording, &options, diags)
	}
	prog := build.Link(extract.Units, &options, diags)
	if diags.HasErrors() {
		return nil
	}
	regions, plan := build.LowerAndCompare(prog, &options, diags)
	if diags.HasErrors() {
		return nil
	}
	return &build.Result{Program: link.Prune(prog, link.Main), Regions: regions, Comparison: plan}
}

// run runs a built program until it ends, or its hooks call stop. isLate says that the time limit came first.
func (p *porter) run(built *build.Result, comparison *compare.Run, hooks func(stop func()) cpe.Library) (_ *sim.Result, isLate bool, _ error) {
	ctx, cancel := context.WithTimeout(p.ctx, p.opts.RunTimeout)
	defer cancel()
	guard := &wait.Guard{Context: ctx}
	config := sim.Config{Chip: p.opts.Chip(), Ranks: p.opts.Ranks, Args: append([]string{"a.out"}, p.opts.Args...), Compiler: p.opts.Compiler,
		Files: guard.Files(vfs.NewOverlay(vfs.Sandbox{})), Libraries: []cpe.Library{guard.Library(), hooks(cancel), p.program.standIns()}}
	if p.opts.Stdin != nil {
		input := &p.program.input
		config.Stdin = guard.Stdin(io.MultiReader(bytes.NewReader(slices.Clone(input.Bytes())), io.TeeReader(p.opts.Stdin, input)))
	}
	if comparison != nil {
		config.Libraries = append(config.Libraries, comparison.Library())
	}
	config.UseReplay(built.Replay)
	result, err := sim.Run(ctx, built.Program, config)
	if err != nil {
		return nil, false, fmt.Errorf("%w: %w", launch.ErrSimulator, err)
	}
	return result, errors.Is(ctx.Err(), context.DeadlineExceeded), nil
}

func firstError(findings *diag.List) *diag.Finding {
	for _, f := range findings.Findings {
		if f.Severity == diag.Error {
			return f
		}
	}
	return nil
}

// describe words a finding in one line.
func describe(f *diag.Finding) string {
	if !f.Pos.IsValid() {
		return f.Message
	}
	return f.Pos.FileLine() + ": " + f.Message
}
