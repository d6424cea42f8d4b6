package debug

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"swsim/cpe"
	"swsim/decoder"
	"swsim/internal/compile/exe"
	"swsim/internal/diag/crash"
	"swsim/internal/memory"
	"swsim/ldm"
)

// Activity says what a core is doing, to complete "CPE 3 ...".
func (s *Session) Activity(c *cpe.Core) string {
	switch {
	case c.IsMPE() && !IsLive(c):
		return "has exited"
	case !IsLive(c) && c.Group.Started()&c.Mask() != 0:
		return "has returned"
	case !IsLive(c):
		return "is idle"
	case c.IsMPE() && c.Debug().Frame == 0 && s.hosts != nil && s.Started():
		return "is in native code"
	case c.Debug().Frame == 0:
		return "is about to start"
	case c.State == cpe.Blocked:
		return "waits " + c.Wait.What
	case c.State == cpe.Spinning && c.Site.What != "":
		return "waits in a loop for " + c.Site.What
	case c.State == cpe.Spinning:
		return "waits in a loop"
	}
	return "is stopped"
}

// Dump returns what the real machine would print: for the fault that the program
// has stopped at, or else as for a job that hangs here.
func (s *Session) Dump() *decoder.Crash {
	job, m := s.Job, s.focus.Group
	for _, c := range m.Cores {
		if top := s.Top(c); top.Func != nil && c.State == cpe.Ready {
			defer func(site *exe.Site) { c.Site = site }(c.Site)
			c.Site = top.point.Site
		}
	}
	defer func(fault *cpe.Fault) { job.Fault = fault }(job.Fault)
	job.Fault = s.last.fault
	if dump, err := crash.Of(s.Program, job); err == nil {
		return dump
	}
	return crash.Snapshot(s.Program, m)
}

// An Area is a part of one CPE's LDM.
type Area struct {
	Start, Size int64
	Use         AreaUse
	Name        string
}

// An AreaUse is what an Area is for.
type AreaUse string

const (
	Reserved AreaUse = "runtime"
	Static   AreaUse = "static"
	Buffer   AreaUse = "buffer" // of a directive
	Heap     AreaUse = "heap"
	Stack    AreaUse = "stack"
	Free     AreaUse = "free"
)

// LDMMap returns the parts of a CPE's LDM in order of address, without padding.
func (s *Session) LDMMap(c *cpe.Core) ([]Area, error) {
	if c.IsMPE() {
		return nil, errors.New("the MPE has no LDM: choose a CPE with `cpe N`")
	}
	areas := []Area{{0, ldm.Reserved, Reserved, ""}}
	for o := range c.Objects() {
		if !o.Start.IsLDM() || o.Freed {
			continue
		}
		area := Area{o.Start.Addr(), o.Size, Static, o.Name}
		switch {
		case o.Kind == memory.StackObject:
			area.Use = Stack
		case o.Kind == memory.LDMHeapObject && c.Group.Region.IsValid():
			area.Use = Buffer
		case o.Kind == memory.LDMHeapObject:
			area.Use = Heap
		}
		if area.Name == "" || area.Use == Heap {
			area.Name = fmt.Sprint("from ", o.Pos.FileLine())
		}
		areas = append(areas, area)
	}
	top := c.Pad.Size
	if IsLive(c) {
		top = c.StackPointer()
	}
	free := func(from, to int64) {
		if from = ldm.RoundUp(from, ldm.Granule); from < to {
			areas = append(areas, Area{from, to - from, Free, ""})
		}
	}
	end := c.Pad.StaticEnd
	for _, block := range c.Pad.Blocks {
		free(end, block.Addr)
		end = block.Addr + max(block.Size, 1)
	}
	free(end, top)
	slices.SortStableFunc(areas, func(a, b Area) int { return cmp.Compare(a.Start, b.Start) })
	return areas, nil
}
