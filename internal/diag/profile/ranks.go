package profile

import (
	"cmp"
	"maps"
	"slices"

	"swsim/cpe"
	"swsim/internal/compile/exe"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

// A rank is the figures of one process.
type rank struct {
	byFunc   map[*ir.Func]*Kernel
	kernels  []*Kernel // in order of first launch
	routines map[*ir.Func]*Routine
}

// A Routine is the MPE's time in a function, without its callees and regions.
type Routine struct {
	Name   string
	Pos    source.Pos
	Cycles int64
	Nests  []Nest // slowest first
}

// A Nest is a loop, with the one loop inside it and so on.
type Nest struct {
	Pos    source.Pos
	Cycles int64
}

// finish takes in a core group at the end of the job, which may have cut a launch short.
func (p *Profile) finish(m *cpe.Group) {
	for _, c := range m.Cores {
		p.returned(c)
		p.Cycles = max(p.Cycles, c.Cycles())
	}
	p.Chip = m.Job.Config.Chip
	p.Ranks = len(m.Job.Ranks)
	r := entry(&p.ranks, m.Process.Rank)
	r.takeRoutines(m)
	for _, k := range r.kernels {
		k.Overflows = slices.ContainsFunc(m.Job.Findings.Findings, func(f *diag.Finding) bool {
			return f.Code == diag.LDMOverflow && f.Severity != diag.Note && f.Region == k.Pos
		})
	}
	if len(p.ranks) == p.Ranks {
		p.chooseSlowest()
	}
}

func (r *rank) takeRoutines(m *cpe.Group) {
	for i, counter := range m.Job.Image.Counters {
		if counter.Kind != exe.CountsMPECycles {
			continue
		}
		cycles := m.TakeCount(cpe.CounterPlace(i))
		routine := entry(&r.routines, counter.Routine)
		routine.Name, routine.Pos = counter.Routine.Display, counter.Routine.Pos
		routine.Cycles += cycles
		if counter.Line.IsValid() && cycles > 0 {
			routine.Nests = append(routine.Nests, Nest{counter.Line, cycles})
		}
	}
}

// busyCycles leaves out the time that the rank waits for others.
func (r *rank) busyCycles() (cycles int64) {
	for _, k := range r.kernels {
		cycles += k.Elapsed()
	}
	for _, routine := range r.routines {
		cycles += routine.Cycles
	}
	return cycles
}

// chooseSlowest fills in Kernels, Busiest and Routines.
func (p *Profile) chooseSlowest() {
	slowest := map[*ir.Func]*Kernel{}
	for number := range p.Ranks {
		r := p.ranks[number]
		if r.busyCycles() > p.ranks[p.Busiest].busyCycles() {
			p.Busiest = number
		}
		for f, k := range r.byFunc {
			if slowest[f] == nil || k.Elapsed() > slowest[f].Elapsed() {
				slowest[f] = k
			}
		}
	}
	p.Kernels = slices.SortedFunc(maps.Values(slowest), func(a, b *Kernel) int {
		return cmp.Or(cmp.Compare(b.Elapsed(), a.Elapsed()), source.Compare(a.Pos, b.Pos), cmp.Compare(b.Launches, a.Launches))
	})
	if p.KernelsOnly {
		return
	}
	p.Routines = slices.SortedFunc(maps.Values(p.ranks[p.Busiest].routines), func(a, b *Routine) int {
		return cmp.Or(cmp.Compare(b.Cycles, a.Cycles), source.Compare(a.Pos, b.Pos), cmp.Compare(a.Name, b.Name))
	})
	for _, routine := range p.Routines {
		slices.SortFunc(routine.Nests, func(a, b Nest) int { return cmp.Or(cmp.Compare(b.Cycles, a.Cycles), source.Compare(a.Pos, b.Pos)) })
	}
}

// MPECycles returns the time of the Routines.
func (p *Profile) MPECycles() (cycles int64) {
	for _, routine := range p.Routines {
		cycles += routine.Cycles
	}
	return cycles
}

// HasRun reports whether p, which may be nil, holds the figures of a run.
func (p *Profile) HasRun() bool { return p != nil && p.Ranks > 0 }
