package dma

import (
	"fmt"
	"slices"

	"swsim/cpe"
	"swsim/internal/compile/exe"
	"swsim/internal/diag"
	"swsim/internal/memory"
	"swsim/ldm"
)

// A static array in LDM starts as zeros, so to read what no get has filled is legal. But a
// length that counts elements, and not bytes, then goes unnoticed:
//
//	athread_get(PE_MODE, in, buffer, 8, ...);   x = buffer[7];
//
// So such arrays start with the flag Clean. The first get into one turns that into Unfetched well
// past its own end, which leaves room for a halo of zeros. A read there is a finding if no other CPE has
// filled that place either: the CPEs at an edge may rely on zeros where the others fetch a row.

// An unfilled is the first get into a static array, and a read of what it left out.
type unfilled struct {
	object *memory.Object
	get    *exe.Site
	size   int64
	read   *exe.Site
	at     memory.Pointer
	text   string
}

// maxWatchedJoins is the number of spawns after which an array that no kernel has used loses its flags.
const maxWatchedJoins = 16

func flagStaticBuffers(group *cpe.Group) {
	g := engineOf(group)
	for _, o := range group.Memory.LocalStatics {
		global := o.Global
		isBlankArray := len(global.Members) == 1 && len(global.Members[0].Dims) > 0 && len(global.Init)+len(global.Relocs) == 0
		if isBlankArray && o.Start.IsLDM() && global.Overlay == "" && !global.Members[0].Volatile && o.Size > 0 {
			g.untouched = append(g.untouched, o)
			for _, c := range group.Cores[:cpe.CPEs] {
				c.Pad.ChangeFlags(o.Start, o.Size, 0, ldm.Clean)
			}
		}
	}
}

// flagUnfilled follows the start of a transfer into bytes that had the flag Clean.
func flagUnfilled(owner *cpe.Core, e *End) {
	o := owner.ObjectOf(e.Buffer)
	if o == nil || o.Kind != memory.StaticObject || len(o.Global.Members) == 0 {
		return
	}
	const mostBytes = 8 // of an element, which makes that many times too few
	start := o.Offset(e.Buffer)
	from, to := start+e.Size+e.Size/2, min(start+e.Size*mostBytes, o.Size)
	if from < to && !e.Transfer.Remote {
		l := &engineOf(owner.Group).lanes[owner.ID]
		l.unfilled = append(l.unfilled, unfilled{object: o, get: e.Transfer.Site, size: e.Size})
		flags := owner.Pad.Shadow(o.Start, to)
		for from < to {
			end := from
			for end < to && ldm.Flags(flags[end])&ldm.Clean != 0 {
				end++
			}
			if end > from {
				owner.Pad.ChangeFlags(o.Start.Add(from), end-from, 0, ldm.Unfetched)
			}
			from = end + 1
		}
	}
	owner.Pad.ChangeFlags(o.Start, o.Size, ldm.Clean, 0)
}

// noteUnfilled handles a load that meets the flag Unfetched.
func noteUnfilled(c *cpe.Core, a *cpe.Access) {
	l := &engineOf(c.Group).lanes[c.ID]
	if i := slices.IndexFunc(l.unfilled, func(u unfilled) bool { return u.object == a.Object }); i >= 0 {
		u := &l.unfilled[i]
		skip := max(0, slices.IndexFunc(c.Pad.Shadow(a.Ptr, a.Size), func(f byte) bool { return ldm.Flags(f)&ldm.Unfetched != 0 }))
		u.read, u.at, u.text = a.Site, a.Ptr.Add(int64(skip)), a.Element(int64(skip))
		c.Pad.ChangeFlags(a.Object.Start, a.Object.Size, ldm.Unfetched, 0)
	}
}

// Joined follows the end of a spawn. It reports the reads of what no CPE has filled.
func Joined(group *cpe.Group) {
	g := engineOf(group)
	if len(g.untouched) == 0 {
		return
	}
	for id := range g.lanes {
		for _, u := range g.lanes[id].unfilled {
			if u.read != nil && !g.isFilledElsewhere(group, u) {
				group.Cores[id].Report(u.finding())
			}
		}
	}
	g.joins++
	g.untouched = slices.DeleteFunc(g.untouched, func(o *memory.Object) bool {
		isUsed := g.joins >= maxWatchedJoins || slices.ContainsFunc(group.Cores[0].Pad.Shadow(o.Start, o.Size), func(f byte) bool { return ldm.Flags(f)&ldm.Clean == 0 })
		for _, c := range group.Cores[:cpe.CPEs] {
			if isUsed {
				c.Pad.ChangeFlags(o.Start, o.Size, ldm.Clean|ldm.Unfetched, 0)
			} else {
				c.Pad.ChangeFlags(o.Start, o.Size, ldm.Unfetched, 0)
			}
		}
		return isUsed
	})
	for id := range g.lanes {
		g.lanes[id].unfilled = nil
	}
}

func (g *engine) isFilledElsewhere(group *cpe.Group, u unfilled) bool {
	for id, c := range group.Cores[:cpe.CPEs] {
		readsToo := slices.ContainsFunc(g.lanes[id].unfilled, func(other unfilled) bool { return other.object == u.object && other.read != nil })
		hasData := slices.Max(c.Raw(u.at, min(16, u.object.Size-u.object.Offset(u.at)))) != 0
		if hasData && !readsToo {
			return true
		}
	}
	return false
}

func (u unfilled) finding() diag.Finding {
	name := u.object.Name
	return diag.Finding{Code: diag.Uninitialized, Severity: diag.Warning, Pos: u.read.Pos, Routine: u.read.Func.Display, Variable: name,
		Message: fmt.Sprintf("this reads %s, which no get has filled and nothing has stored to", u.text),
		Related: []diag.Related{{Pos: u.get.Pos, Message: fmt.Sprintf("this fetches only %d of the %d bytes of %s", u.size, u.object.Size, name)}},
		Details: []string{"this assumes that the program does not mean the zeros that a static array starts with"},
		Fix:     fmt.Sprintf("give the length of the get in bytes; if the zeros are meant, store them in %s first", name)}
}
