// Package profile estimates where the time of a program would go.
//
// A profile build counts the cycles of computing and the direct accesses to main
// memory for each line. The machine tells a Profile of all other time: calls,
// transfers and waits. A launch lasts from a spawn until no CPE is running, and
// a rank's launches of one region or function are summed in a Kernel. Of several ranks, the slowest counts.
// Every figure comes from the model in docs/profile.md, and is an estimate.
package profile

import (
	"cmp"
	"math/bits"
	"slices"

	"swsim/cpe"
	"swsim/internal/compile/exe"
	"swsim/internal/diag/source"
	"swsim/internal/memory"
)

// A Profile collects the figures of one run. Give it to sim.Config.
type Profile struct {
	// KeepsEvents has it record the timeline for WriteTrace.
	KeepsEvents bool
	// KernelsOnly says that the MPE's code is made up, so its time means nothing.
	KernelsOnly bool

	Chip    cpe.Chip
	Ranks   int
	Cycles  int64     // of the run
	Kernels []*Kernel // slowest first, each as it is on the rank where it takes longest
	// Routines holds the MPE's code on the busiest rank, slowest first.
	Routines []*Routine
	Busiest  int
	// Launches holds the first MaxLaunches of rank 0.
	Launches []Event

	ranks    map[int]*rank
	launches map[*cpe.Group]*launch // in progress
	events   []Event
	dropped  int // events past MaxEvents
}

// A Kernel is a region or a spawned function.
type Kernel struct {
	Name     string // of the function, or of the routine that holds the region
	Pos      source.Pos
	IsRegion bool
	Rank     int
	// Overflows says that its buffers do not fit LDM, so that it has run in main memory.
	Overflows bool
	Launches  int64
	Cycles    int64           // from each spawn until the last CPE has returned
	Work      [cpe.CPEs]int64 // cycles that each CPE is not idle or waiting for others
	CPEs      uint64          // that have run it
	Groups    uint8           // a bit for each core group that has, in a process with several
	PeakLDM   int64
	// LDM holds the objects of the CPE that has been seen to use most, in order of address.
	LDM []Block
	// FirstLaunch holds each CPE's part in that, and its first SpansOfACPE waits and transfers.
	FirstLaunch []Event
	Lines       map[source.Pos]*Line
	Direct      map[Place]*Accesses
	Flows       map[Route]*Flow

	inLibrary int64         // the part of its computing that the MPE alone would not have
	spans     [cpe.CPEs]int // in FirstLaunch
	mapped    int64         // the bytes in use when LDM was filled in
}

// A Block is an object in LDM.
type Block struct {
	Name       string
	Kind       memory.ObjectKind
	Addr, Size int64
}

// A Line holds the cycles that all CPEs together spend on one line, and its traffic.
type Line struct {
	Pos                         source.Pos
	Compute, DataWait, CoreWait int64
	Accesses
	Transfers, Bytes int64
}

// Cycles returns all of the line's time.
func (l *Line) Cycles() int64 { return l.Compute + l.DataWait + l.CoreWait + l.Stalls() }

// Accesses counts loads and stores that CPEs make directly in main memory.
type Accesses struct{ Loads, Stores int64 }

// Stalls returns the cycles that they take.
func (a Accesses) Stalls() int64 { return (a.Loads + a.Stores) * cpe.GlobalCycles }

// A Place is a variable on one line.
type Place struct {
	Line     source.Pos
	Variable string
}

// A Route is the transfers of one kind that a line makes of a variable.
type Route struct {
	Place
	Kind   string
	Remote bool
}

// A Flow sums the transfers of a Route.
type Flow struct{ Count, Bytes, Blocks, Cycles int64 }

type launch struct {
	kernel     *Kernel
	start, end int64
	running    uint64
	began      [cpe.CPEs]int64
}

func lineOf(pos source.Pos) source.Pos { return source.Pos{File: pos.File, Line: pos.Line} }

// entry returns m[key], which it makes if need be.
func entry[K comparable, V any](m *map[K]*V, key K) *V {
	if *m == nil {
		*m = map[K]*V{}
	}
	if (*m)[key] == nil {
		(*m)[key] = new(V)
	}
	return (*m)[key]
}

func (k *Kernel) line(pos source.Pos) *Line {
	l := entry(&k.Lines, lineOf(pos))
	l.Pos = lineOf(pos)
	return l
}

// Library returns the hooks that a run needs beside the Tracer.
func (p *Profile) Library() cpe.Library {
	return cpe.Library{Returned: p.returned, Finish: p.finish}
}

// Spawned implements cpe.Tracer.
func (p *Profile) Spawned(m *cpe.Group, cpes uint64, function int) {
	l, now := entry(&p.launches, m), m.Cores[cpe.MPE].Cycles()
	if l.running == 0 {
		f := m.Job.Image.Funcs[function]
		r := entry(&p.ranks, m.Process.Rank)
		k := entry(&r.byFunc, f)
		k.Launches++
		if k.Launches == 1 {
			k.Rank = m.Process.Rank
			k.Name, k.Pos, k.IsRegion = f.Display, f.Pos, m.Region.IsValid()
			if k.IsRegion {
				k.Name, k.Pos = m.Cores[cpe.MPE].UserSite().Func.Display, m.Region
			}
			r.kernels = append(r.kernels, k)
		}
		l.kernel, l.start, l.end = k, now, now
	}
	if len(m.Process.Groups) > 1 {
		l.kernel.Groups |= 1 << m.Number
	}
	l.running, l.kernel.CPEs = l.running|cpes, l.kernel.CPEs|cpes
	for ; cpes != 0; cpes &= cpes - 1 {
		c := m.Cores[bits.TrailingZeros64(cpes)]
		l.began[c.ID] = max(now, c.Cycles())
	}
}

// launchOf returns the launch that c runs in, or nil.
func (p *Profile) launchOf(c *cpe.Core) *launch {
	if l := p.launches[c.Group]; l != nil && l.running&c.Mask() != 0 && c.State != cpe.Idle {
		return l
	}
	return nil
}

// Spent implements cpe.Tracer.
func (p *Profile) Spent(c *cpe.Core, cycles int64, on cpe.Activity) {
	l := p.launchOf(c)
	if l == nil {
		return
	}
	l.noteLDM(c)
	switch line := l.kernel.line(c.Pos()); on {
	case cpe.InLibrary:
		line.Compute += cycles
		l.kernel.inLibrary += cycles
	case cpe.WaitingForData:
		line.DataWait += cycles
		p.record(c, Event{Kind: DataWait, Name: "wait for data", Pos: c.Pos(), Start: c.Cycles(), Cycles: cycles})
	case cpe.WaitingForCores:
		line.CoreWait += cycles
		l.kernel.Work[c.ID] -= cycles
		p.record(c, Event{Kind: CoreWait, Name: "wait for other CPEs", Pos: c.Pos(), Start: c.Cycles(), Cycles: cycles})
	}
}

func (l *launch) noteLDM(c *cpe.Core) {
	k, used := l.kernel, c.Pad.HeapEnd()+c.Pad.Size-c.StackPointer()
	k.PeakLDM = max(k.PeakLDM, used)
	if used <= k.mapped {
		return
	}
	k.mapped = used
	k.LDM = k.LDM[:0]
	for o := range c.Objects() {
		if o.Start.IsLDM() && o.Size > 0 {
			k.LDM = append(k.LDM, Block{o.String(), o.Kind, o.Start.Addr(), o.Size})
		}
	}
	slices.SortFunc(k.LDM, func(a, b Block) int { return cmp.Compare(a.Addr, b.Addr) })
}

// Transferred implements cpe.Tracer.
func (p *Profile) Transferred(c *cpe.Core, t cpe.Traffic) {
	l := p.launchOf(c)
	if l == nil {
		return
	}
	if t.Object != nil {
		t.Name = t.Object.Name
	}
	line := l.kernel.line(c.Pos())
	line.Transfers, line.Bytes = line.Transfers+1, line.Bytes+t.Size
	flow := entry(&l.kernel.Flows, Route{Place{line.Pos, t.Name}, t.Kind, t.Remote})
	flow.Count++
	flow.Bytes += t.Size
	flow.Blocks += (t.Size + t.Block - 1) / t.Block
	flow.Cycles += t.End - t.Start
	p.record(c, Event{Kind: Transfer, Name: t.Kind, Pos: c.Pos(), Start: t.Start, Cycles: t.End - t.Start, Bytes: t.Size})
}

func (p *Profile) returned(c *cpe.Core) {
	l := p.launchOf(c)
	if l == nil {
		return
	}
	k, cycles := l.kernel, c.Cycles()-l.began[c.ID]
	l.noteLDM(c)
	k.Work[c.ID] += cycles
	p.record(c, Event{Kind: Running, Name: k.Name, Pos: k.Pos, Start: l.began[c.ID], Cycles: cycles})
	if l.end, l.running = max(l.end, c.Cycles()), l.running&^c.Mask(); l.running == 0 {
		k.Cycles += l.end - l.start
		k.takeCounts(c.Group)
		p.record(c.Group.Cores[cpe.MPE], Event{Kind: Launch, Name: k.Name, Pos: k.Pos, Start: l.start, Cycles: l.end - l.start})
	}
}

// takeCounts moves what generated code has counted during a launch to its kernel.
func (k *Kernel) takeCounts(m *cpe.Group) {
	if peak := m.TakeCount(cpe.PeakLDM); !m.Job.Config.StackInMain {
		k.PeakLDM = max(k.PeakLDM, peak)
	}
	for i, counter := range m.Job.Image.Counters {
		if counter.Kind == exe.CountsMPECycles {
			continue
		}
		count := m.TakeCount(cpe.CounterPlace(i))
		if count == 0 {
			continue
		}
		switch line, place := k.line(counter.Line), (Place{counter.Line, counter.Variable}); counter.Kind {
		case exe.CountsCycles:
			line.Compute += count
		case exe.CountsLoads:
			line.Loads += count
			entry(&k.Direct, place).Loads += count
		case exe.CountsStores:
			line.Stores += count
			entry(&k.Direct, place).Stores += count
		}
	}
}
