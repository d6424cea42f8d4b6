package cpe

import (
	"encoding/binary"

	"swsim/internal/compile/exe"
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
	Cores   [CPEs + 1]*Core
	Race    race.Detector
	Slots   Slots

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

	started    uint64 // the CPEs that have been started and not joined
	phase      int32  // of the CPEs; it grows with each parallel phase
	mpeTracked bool   // the MPE has touched memory since the spawn, which no barrier orders
	syncPoints map[int64]*syncPoint
	flags      flagState
	cluster    cluster

	rounds     int64 // of turns, that have ended
	lastRounds int   // left to CPEs that were not joined when the MPE exited
	// owedRounds is how many the MPE still waits after a speculation, so that the other ranks
	// get as far meanwhile as they would beside a serial run.
	owedRounds int

	executor    ParallelExecutor
	kernels     []kernel // by function
	speculation speculation
}

func newGroup(p *Process) *Group {
	job := p.Job
	g := &Group{Job: job, Process: p, Memory: p.Memory, syncPoints: map[int64]*syncPoint{}, kernels: make([]kernel, len(job.Image.Funcs))}
	g.Race.Init()
	for id := range g.Cores {
		c := &Core{Job: job, Process: p, Group: g, Memory: p.Memory, ID: id, Site: job.Image.Sites[0], Thread: &g.Race.Threads[id]}
		c.Control = uint32(memory.ControlBlocks + id*memory.ControlStride)
		c.control = memory.At[control](p.Memory, c.Control)
		c.control.id = uint32(id)
		c.useWorker(job.pool.workers[0])
		p.Memory.AddStack(id, &c.control.nextObject)
		if id != MPE {
			c.Pad = ldm.NewPad(p.Memory, id, job.Config.Chip.LDMSize, job.Image.LDMEnd)
			c.checks.ldmShadow.Size = c.Pad.Size
			c.control.localBase = c.Pad.Base
		}
		g.Cores[id] = c
	}
	g.loadStatics()
	return g
}

// loadStatics creates the static objects and gives them their initial values.
func (g *Group) loadStatics() {
	starts := map[*ir.Global]memory.Pointer{}
	for _, s := range g.Job.Image.Statics {
		if _, ok := starts[s.Global]; !ok {
			starts[s.Global] = s.Start
		}
	}
	funcs := map[string]int{}
	for i, f := range g.Job.Image.Funcs {
		funcs[f.Name] = i
	}
	for _, s := range g.Job.Image.Statics {
		global := s.Global
		g.Memory.AddStatic(&memory.Object{Kind: memory.StaticObject, Start: s.Start, Size: global.Size, Name: global.Display, Pos: global.Pos, Global: global})
		if len(global.Init)+len(global.Relocs) == 0 {
			continue
		}
		cores := g.Cores[MPE:]
		if s.Start.IsLocal() {
			cores = g.Cores[:CPEs]
		}
		for _, c := range cores {
			data := c.Raw(s.Start, global.Size)
			for _, chunk := range global.Init {
				for i := range max(chunk.Repeat, 1) {
					copy(data[min(chunk.Offset+i*int64(len(chunk.Data)), global.Size):], chunk.Data)
				}
			}
			for _, r := range global.Relocs {
				target := starts[r.Global]
				if r.Global == nil {
					target = memory.Pointer(exe.FuncAddress(funcs[r.Func]))
				}
				binary.LittleEndian.PutUint64(data[r.Offset:], uint64(c.Storable(target.Add(r.Addend))))
			}
		}
	}
}
