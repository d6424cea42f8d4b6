package cpe

import (
	"encoding/binary"
	"slices"

	"swsim/internal/compile/exe"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
	"swsim/internal/memory"
	"swsim/internal/memory/race"
	"swsim/ldm"
)

// A Group is one core group: an MPE and 64 CPEs. Cores that run in parallel only read it,
// but for the race detector and Merged, which they change under Core.Exclusive, and for
// what a speculation says that they share.
type Group struct {
	Job     *Job
	Process *Process
	Memory  *memory.Space // the process's
	Number  int           // in the process, from 0
	// Cores ends with the thread that last started or joined the CPEs, at first that of main.
	Cores     [CPEs + 1]*Core
	*timeline // the process's
	Slots     Slots

	// Region is the directive of the OpenACC region that is running, for findings.
	Region source.Pos
	// NameIteration, if set, names the iterations of its spread loop.
	NameIteration IterationNamer
	// TrackLDM makes loops and runtime functions record their accesses to LDM for
	// races. Single accesses are recorded only where the flag Tracked is set.
	TrackLDM bool
	// Schedule is that of the CPEs that have just been started. The spawner may change it.
	Schedule Schedule
	// Merged, if more than 1, is the number of CPEs whose work each started one does.
	Merged int64
	// LastSpawned is the function that a CPE was last started on.
	LastSpawned int

	started uint64 // the CPEs that have been started and not joined
	cluster cluster

	rounds     int64 // of turns, that have ended
	lastRounds int   // left to CPEs that were not joined when the MPE exited
	// owedRounds is how many the MPE still waits after a speculation, so that the other ranks
	// get as far meanwhile as they would beside a serial run.
	owedRounds int

	executor    ParallelExecutor
	kernels     []kernel // by function
	speculation speculation
}

// A timeline orders the accesses of all the cores of a process.
type timeline struct {
	Race       race.Detector
	phase      int32 // it grows each time that main starts others while it is alone
	mpeTracked bool  // an MPE has touched memory since then, which no barrier orders
	syncPoints map[int64]*syncPoint
	flags      flagState
}

// loadStatics creates the static objects and gives them their initial values.
func (p *Process) loadStatics() {
	p.starts = map[*ir.Global]memory.Pointer{}
	for _, s := range slices.Backward(p.Job.Image.Statics) {
		p.starts[s.Global] = s.Start
	}
	p.funcs = map[string]int{}
	for i, f := range p.Job.Image.Funcs {
		p.funcs[f.Name] = i
	}
	for _, s := range p.Job.Image.Statics {
		global := s.Global
		p.Memory.AddStatic(&memory.Object{Kind: memory.StaticObject, Start: s.Start, Size: global.Size, Name: global.Display, Pos: global.Pos, Global: global})
		if !s.Start.IsLocal() {
			p.initialize(p.Main().Raw(s.Start, global.Size), global)
			continue
		}
		for _, g := range p.Groups {
			for _, c := range g.Cores[:CPEs] {
				p.initialize(c.Raw(s.Start, global.Size), global)
			}
		}
	}
}

// initialize gives zeroed bytes the initial value of a static variable.
func (p *Process) initialize(data []byte, global *ir.Global) {
	for _, chunk := range global.Init {
		for i := range max(chunk.Repeat, 1) {
			copy(data[min(chunk.Offset+i*int64(len(chunk.Data)), global.Size):], chunk.Data)
		}
	}
	for _, r := range global.Relocs {
		target := p.starts[r.Global]
		if r.Global == nil {
			target = memory.Pointer(exe.FuncAddress(p.funcs[r.Func]))
		}
		binary.LittleEndian.PutUint64(data[r.Offset:], uint64(p.Main().Storable(target.Add(r.Addend))))
	}
}

// AddStatics gives the variables of code that is added during the run their places and initial values.
func (c *Core) AddStatics(globals []*ir.Global) (statics []exe.Static) {
	for _, global := range globals {
		start := c.placeStatic(global).Start
		c.Process.starts[global] = start
		statics = append(statics, exe.Static{Global: global, Start: start, ForMPE: start})
	}
	for _, s := range statics {
		c.Process.initialize(c.Raw(s.Start, s.Global.Size), s.Global)
	}
	return statics
}

// CopyStatic returns a new copy of a static variable in main memory, with its initial value.
func (c *Core) CopyStatic(global *ir.Global) *memory.Object {
	o := c.placeStatic(global)
	c.Process.initialize(c.Raw(o.Start, global.Size), global)
	return o
}

func (c *Core) placeStatic(global *ir.Global) *memory.Object {
	o := c.Malloc(global.Size+global.Align, global.Display)
	if o == nil {
		c.Trap(diag.Finding{Code: diag.Runtime, Variable: global.Display, Message: "there is no room for another copy of " + global.Display}, Fault{Kind: Segfault})
	}
	start := memory.Pointer(ldm.RoundUp(o.Start.Addr(), max(global.Align, 1)))
	return c.Memory.Add(&memory.Object{Kind: memory.StaticObject, Start: start, Size: global.Size, Name: global.Display, Pos: global.Pos, Global: global})
}
