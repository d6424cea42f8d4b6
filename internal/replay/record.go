package replay

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/host/atomicfile"
	"swsim/internal/host/ospath"
	"swsim/internal/ir"
	"swsim/internal/memory"
	"swsim/internal/rt/athread"
	"swsim/internal/rt/catalog"
)

// The defaults and the limit of Options.
const (
	DefaultSizeMB, MaxSizeMB = 256, 2048
	DefaultFirstCalls        = 2
)

// maxSteps limits the calls between a spawn and its join.
const maxSteps = 1000

// Options say what to record.
type Options struct {
	Dir string
	// SizeMB limits the objects of each rank's calls together, before they are compressed.
	SizeMB     int64
	FirstCalls int // of each function
}

// A Recorder is a bridge.Observer for one job. Its Library must be in the job too.
type Recorder struct {
	Options
	// FirstRank is the number of the job's rank 0 among all, if other swsims record the others. Then AllRanks is their number.
	FirstRank, AllRanks int

	program *index
	main    *ir.Func
	ranks   map[int]*rank
	spare   []*capture
	err     error

	hasCleared bool
	calls      int
	bytes      int64
}

// A rank is what has been recorded of one.
type rank struct {
	levels  []*capture // of the calls in progress, outermost first; nil for one that is not captured
	pending *capture   // whose CPEs have yet to be joined
	number  int
	saved   map[string]int // by function
	// The first calls may fill half the room, so that a late finding has some.
	used, usedByFirst int64
}

// NewRecorder returns one for a program. main is its simulated main program, if any, which is not
// recorded. position turns the positions of native variables into lines.
func NewRecorder(options Options, prog *ir.Program, main *ir.Func, position func(source.Pos) source.Pos) (*Recorder, error) {
	if options.SizeMB < 1 || options.SizeMB > MaxSizeMB || options.FirstCalls < 0 {
		return nil, fmt.Errorf("--record-size must be from 1 to %d MB, and --record-calls must not be negative", MaxSizeMB)
	}
	if err := os.MkdirAll(options.Dir, 0o777); err != nil {
		return nil, err
	}
	// A long run must not be the first to learn that the folder takes no files.
	probe, err := os.CreateTemp(options.Dir, "")
	if err != nil {
		return nil, err
	}
	r := &Recorder{Options: options, program: newIndex(prog, position), main: main, ranks: map[int]*rank{}}
	return r, errors.Join(probe.Close(), os.Remove(probe.Name()))
}

func (r *Recorder) rankOf(p *cpe.Process) *rank {
	if r.ranks[p.Rank] == nil {
		r.ranks[p.Rank] = &rank{saved: map[string]int{}}
	}
	return r.ranks[p.Rank]
}

// Library returns what tells the recorder of findings and of the job's end.
func (r *Recorder) Library() cpe.Library {
	return cpe.Library{Finding: r.noteFinding, Finish: r.finish}
}

// Enter implements bridge.Observer.
func (r *Recorder) Enter(c *cpe.Core, f *ir.Func, args []uint64) {
	p, isRuntime := r.rankOf(c.Process), r.program.funcs[f.Name] == nil
	traits := catalog.Lookup(f.Name)
	var k *capture
	switch {
	case f == r.main, isRuntime && traits.Has(catalog.PassesMessages):
	case p.pending != nil:
		k = p.pending
		p.pending = nil
	case !isRuntime || traits.Has(catalog.StartsCPEs):
		k = r.begin(c, p)
	}
	p.levels = append(p.levels, k)
	if k != nil {
		r.addStep(p, k, f, isRuntime, args)
	}
}

// room returns the bytes that the inputs of the next call may have. Its results may need as many.
func (r *Recorder) room(p *rank) int64 { return (r.SizeMB<<20 - p.used) / 2 }

func (r *Recorder) begin(c *cpe.Core, p *rank) *capture {
	k := &capture{program: r.program, taken: map[*memory.Object]*taken{}, named: map[string]bool{}}
	if n := len(r.spare); n > 0 {
		k = r.spare[n-1]
		r.spare = r.spare[:n-1]
	}
	p.number++
	config := c.Job.Config
	k.Call = Call{Number: p.number, Machine: Machine{Chip: config.Chip.Name, CPEs: config.CPEs, StackInMain: config.StackInMain, Seed: config.Seed}}
	k.Machine.IsInitialized, k.Machine.Threads = athread.Setup(c.Group)
	k.mpe = c
	return k
}

func (r *Recorder) addStep(p *rank, k *capture, f *ir.Func, isRuntime bool, args []uint64) {
	if len(k.Steps) == maxSteps {
		k.problem = fmt.Sprintf("the host made more than %d calls before it joined the CPEs", maxSteps)
		return
	}
	// The CPEs first run when the host waits, so what it has stored since the spawn is an input too.
	isFresh := !slices.ContainsFunc(k.Steps, func(s Step) bool { return !s.IsRuntime }) && !haveRun(k.mpe.Group)
	var types []ir.Scalar
	for _, param := range f.Params {
		types = append(types, param.Type.Scalar())
	}
	step := Step{Function: f.Name, Display: f.Display, IsRuntime: isRuntime, Args: k.values(types, args)}
	if i := slices.IndexFunc(step.Args, func(v Value) bool { return v.Function != "" }); isRuntime && i >= 0 {
		step.Display = step.Args[i].Function
	}
	k.Steps = append(k.Steps, step)
	if len(k.Steps) > 1 && (!isFresh || catalog.Lookup(f.Name).Has(catalog.StartsCPEs)) {
		k.HostRanBeside = k.HostRanBeside || !isFresh
		k.takeStep(&step)
		return
	}
	k.restart(r.room(p))
	for i := range k.Steps {
		k.takeStep(&k.Steps[i])
	}
	if k.usesLDMHeap() {
		k.problem = "an earlier spawn had left blocks on the heap of the LDM"
	}
}

func haveRun(g *cpe.Group) bool {
	return slices.ContainsFunc(g.Cores[:cpe.CPEs], func(c *cpe.Core) bool { return g.Started()&c.Mask() != 0 && c.HasRun() })
}

// usesLDMHeap reports whether a variable of the CPEs may lead to a block that is not recorded.
func (k *capture) usesLDMHeap() bool {
	hasBlocks := slices.ContainsFunc(k.mpe.Group.Cores[:cpe.CPEs], func(c *cpe.Core) bool { return len(c.Pad.Blocks) > 0 })
	return hasBlocks && slices.ContainsFunc(k.order, func(t *taken) bool { return t.IsLocal && t.wanted == 0 })
}

// Leave implements bridge.Observer.
func (r *Recorder) Leave(c *cpe.Core, f *ir.Func, results []uint64) {
	p := r.rankOf(c.Process)
	k := p.levels[len(p.levels)-1]
	p.levels = p.levels[:len(p.levels)-1]
	if k == nil {
		return
	}
	k.Steps[len(k.Steps)-1].Results = k.values(f.Results, results)
	if c.Group.Started() != 0 {
		p.pending = k
		return
	}
	k.HasReturned = true
	r.end(p, k)
}

// noteFinding charges a new one to the innermost call.
func (r *Recorder) noteFinding(c *cpe.Core, f *diag.Finding, _ *cpe.Access) bool {
	p := r.rankOf(c.Process)
	k := p.pending
	for i := len(p.levels) - 1; k == nil && i >= 0; i-- {
		k = p.levels[i]
	}
	isKnown := slices.ContainsFunc(c.Job.Findings.Findings, func(old *diag.Finding) bool { return old.Cause() == f.Cause() })
	if k != nil && f.Severity != diag.Note && !isKnown {
		k.Findings = append(k.Findings, summaryOf(f))
	}
	return true
}

// summaryOf is how a Call lists a finding.
func summaryOf(f *diag.Finding) string { return fmt.Sprintf("%s: %s", f.Pos.FileLine(), f.Code) }

// finish saves the calls that never returned, since one of them may be why the job has ended.
func (r *Recorder) finish(g *cpe.Group) {
	p := r.rankOf(g.Process)
	open := slices.DeleteFunc(append(p.levels, p.pending), func(k *capture) bool { return k == nil })
	p.levels = nil
	p.pending = nil
	for _, k := range open {
		k.HostRanBeside = k.HostRanBeside || k.Steps[len(k.Steps)-1].Results != nil
		r.end(p, k)
	}
}

// end saves a call if it is wanted.
func (r *Recorder) end(p *rank, k *capture) {
	r.spare = append(r.spare, k)
	k.Rank = r.FirstRank + k.mpe.Process.Rank
	name, isNeeded := k.Steps[0].Display, k.Findings != nil || !k.HasReturned
	if !isNeeded && p.saved[name] >= r.FirstCalls {
		return
	}
	p.saved[name]++
	limit := r.SizeMB << 20
	var size int64
	if k.problem == "" {
		size = k.complete(limit / 32)
	}
	if k.problem == "" && (p.used+size > limit || !isNeeded && p.usedByFirst+size > limit/2) {
		k.problem = fmt.Sprintf("there was no room for its %d bytes", size)
	}
	if k.problem != "" {
		r.reportUnsaved(k, isNeeded)
		return
	}
	p.used += size
	if !isNeeded {
		p.usedByFirst += size
	}
	r.save(&k.Call)
}

func (r *Recorder) reportUnsaved(k *capture, isNeeded bool) {
	f := diag.Finding{Code: diag.Limit, Severity: diag.Note, Message: fmt.Sprintf("%s is not recorded: %s", &k.Call, k.problem),
		Fix: fmt.Sprintf("if it lacks room, raise --record-size, which is %d MB", r.SizeMB)}
	if isNeeded {
		f.Severity = diag.Warning
	}
	k.mpe.Job.Findings.Add(f)
}

func (r *Recorder) save(call *Call) {
	r.clear()
	data, err := call.encode()
	if err == nil {
		err = atomicfile.Replace(ospath.Join(r.Dir, call.fileName()), data, 0o666)
	}
	if err != nil {
		r.err = cmp.Or(r.err, fmt.Errorf("recording %s: %w", call, err))
		return
	}
	r.calls++
	r.bytes += int64(len(data))
}

// clear removes the calls of an earlier run, once this one has something to put in their place.
func (r *Recorder) clear() {
	if r.hasCleared {
		return
	}
	r.hasCleared = true
	entries, err := os.ReadDir(r.Dir)
	r.err = cmp.Or(r.err, err)
	for _, entry := range entries {
		old, ok := parseFileName(entry.Name())
		if !ok || old.Rank != r.FirstRank && old.Rank < r.AllRanks {
			continue
		}
		if err := os.Remove(ospath.Join(r.Dir, entry.Name())); !errors.Is(err, fs.ErrNotExist) {
			r.err = cmp.Or(r.err, err)
		}
	}
}

// Close ends the recording. It returns how many calls were saved, and the bytes of their files.
func (r *Recorder) Close() (calls int, bytes int64, err error) {
	r.clear()
	return r.calls, r.bytes, r.err
}
