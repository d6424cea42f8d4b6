package cpe

import (
	"cmp"
	"fmt"
	"strings"

	"swsim/internal/compile/exe"
	"swsim/internal/diag"
	"swsim/internal/ir"
	"swsim/internal/memory"
	"swsim/internal/memory/race"
	"swsim/internal/rt/catalog"
)

func (c *Core) reportRace(a *Access, other race.Conflict, skip int64) {
	rival := c.Process.Cores[other.Actor]
	cpes := c.blame() | 1<<rival.Group.standsFor(rival.ID, other.Iteration)
	c.once(repeat{site: a.Site.ID, other: other.Site, same: a.Same}, cpes, func() {
		me, them := c.who(c.checks.iteration), rival.who(other.Iteration)
		element, otherSite := a.Element(skip), c.Job.Image.Sites[other.Site]
		f := diag.Finding{Code: diag.Race, Pos: a.Site.Pos, Variable: a.Name(), CPEs: cpes, Groups: rival.groupBit(),
			Message: fmt.Sprintf("%s %s %s, which %s %s, in no fixed order", me, verb(a.Write), element, them, verb(other.Write)),
			Related: []diag.Related{{Pos: otherSite.Pos, Message: fmt.Sprintf("%s %s it here", them, verb(other.Write))}},
			Fix:     "give each CPE its own elements, or order the two accesses with a barrier or a lock"}
		switch {
		case c.checks.iteration >= 0:
			f.Fix = "iterations of a spread loop must be independent: spread another loop, or write the results to a second array"
		case c.IsMPE() && rival.IsMPE():
			f.Fix = "give each thread its own elements, or order the two accesses with a mutex, a barrier or a join"
		case c.Group != rival.Group && !c.IsMPE() && !rival.IsMPE():
			f.Fix = "give each core group its own elements: a barrier of one group does not order another"
		case c.IsMPE() || rival.IsMPE():
			f.Fix = "the MPE must leave it alone from the spawn until the join"
		}
		// Which of a read and a write comes second depends on the schedule, so the
		// finding always stands at the write.
		if !a.Write && otherSite.Func != nil && !otherSite.Func.Library {
			f.Pos = otherSite.Pos
			f.Routine = otherSite.Func.Display
			if otherSite.Ref != nil && otherSite.Ref.Name() != "" {
				f.Variable = otherSite.Ref.Name()
			}
			f.Message = c.DescribeRacyRead(a, element)
			f.Related = []diag.Related{{Pos: a.Site.Pos, Message: me + " reads it here"}}
		} else if a.Site.Func != nil && a.Site.Func.Library {
			f.Pos = c.Pos()
		}
		if c.checks.iteration < 0 {
			c.Group.flags.adviseOnFlags(&f)
		}
		if a.Same {
			f.Severity = diag.Warning
			f.Details = []string{"the store leaves the value as it was, so this is probably harmless"}
		}
		c.ReportAccess(f, a)
	})
}

// DescribeRacyRead words a race that the read a has found. target is what the other core writes.
func (c *Core) DescribeRacyRead(a *Access, target string) string {
	writer := c.Process.Cores[a.Conflict.Actor].who(a.Conflict.Iteration)
	return fmt.Sprintf("%s writes %s, which %s reads, in no fixed order", writer, target, c.who(c.checks.iteration))
}

// reportSubscript reports that index dim of the access in progress is outside its bounds.
func (c *Core) reportSubscript(a *Access, dim int) {
	ref := a.Site.Ref
	if c.checks.usedUnset.File == a.Site.Pos.File && c.checks.usedUnset.Line == a.Site.Pos.Line {
		return // the subscript is unset, which has been reported
	}
	if c.reportUnsetAddress(a) {
		return
	}
	if ref.Clause.IsValid() && c.checks.lastOverrun != nil && c.checks.lastOverrun.Touch && c.checks.lastOverrun.Pos == a.Site.Pos {
		return // it is outside the original array too, which has been reported
	}
	c.once(repeat{site: a.Site.ID}, c.blame(), func() {
		lower, extent := c.arg(4+4*dim), c.arg(5+4*dim)
		does := verb(a.Write)
		if ref.IsOnlySubscripts() {
			does = "refers to"
		}
		which := "the subscript"
		if len(ref.Unconfined().Index) > 1 {
			which = fmt.Sprint("subscript ", dim+1)
		}
		f := diag.Finding{Code: diag.OutOfBounds, Variable: a.Name(),
			Message: fmt.Sprintf("%s %s %s, but %s runs from %d to %d", c.who(c.checks.iteration), does, a.Element(0), which, lower, lower+extent-1),
			Fix:     fmt.Sprintf("keep %s within %d:%d, or make %s larger", which, lower, lower+extent-1, cmp.Or(a.Name(), "the array"))}
		if ref.Clause.IsValid() {
			f.Code = diag.CopyRange
			f.Message = fmt.Sprintf("%s %s %s, but the piece in LDM holds only %d:%d of %s", c.who(c.checks.iteration), does, a.Element(0), lower, lower+extent-1, which)
			f.Related = []diag.Related{{Pos: ref.Clause, Message: "the piece is copied here"}}
			f.Fix = fmt.Sprintf("widen the section of %s, or take it out of the clause", a.Name())
		} else if ref.Var != nil && ref.Var.Pos.IsValid() {
			f.Related = []diag.Related{{Pos: ref.Var.Pos, Message: ref.Var.Name + " is declared here"}}
		}
		if ref.Var != nil && ref.Var.Descriptor != nil && memory.Pointer(c.arg(0)).Add(-ref.Offset).IsNull() {
			f.Message = fmt.Sprintf("%s %s %s, but %s is not allocated or associated", c.who(c.checks.iteration), does, a.Element(0), a.Name())
			f.Fix = fmt.Sprintf("allocate %s first", a.Name())
		}
		c.ReportAccess(f, a)
	})
}

// isMapped reports whether the hardware would let c reach an address.
func (c *Core) isMapped(addr int64) bool {
	if addr >= memory.SharedSegment && addr < memory.SharedSegment+memory.SharedSize {
		return true
	}
	return !c.IsMPE() && (addr >= 0 && addr < c.Pad.Size || addr >= memory.PrivateSegment && addr < c.Job.privateEnd())
}

// reportInvalid explains an access that is not inside a live object.
func (c *Core) reportInvalid(a *Access) {
	o, addr := a.Object, a.Ptr.Addr()
	if c.checks.usedUnset.WholeLine() == a.Site.Pos.WholeLine() && len(a.Subs) > 0 && c.IsMPE() || c.reportUnsetAddress(a) {
		c.Stop(Fault{Kind: c.faultOfWildAddress(), Address: addr, Write: a.Write, Transfer: a.Transfer})
	}
	finding := func(code diag.Code, format string, args ...any) diag.Finding {
		what := fmt.Sprintf("%d bytes", a.Size)
		if ref := a.Site.Ref; ref != nil && (ref.Name() != "" || ref.Text != "") {
			what = a.Element(0)
		} else if a.Transfer {
			what += " by DMA"
		} else if catalog.Lookup(a.Site.Callee).Has(catalog.Reduces) {
			what += " for this reduction"
		} else if a.Site.Callee != "" {
			what += " in " + strings.TrimLeft(a.Site.Callee, "_")
		}
		f := diag.Finding{Code: code, Variable: a.Name(),
			Message: fmt.Sprintf("%s %s %s", c.who(c.checks.iteration), verb(a.Write), what) + fmt.Sprintf(format, args...)}
		if a.Transfer {
			f.Pos = a.Site.Pos
		}
		if o != nil && o.Pos.IsValid() {
			how := map[bool]string{false: " is declared here", true: " is allocated here"}[o.Kind >= memory.HeapObject]
			f.Related = []diag.Related{{Pos: o.Pos, Message: fmt.Sprintf("%s (%d bytes)%s", o, o.Size, how)}}
		}
		return f
	}
	trap := func(kind FaultKind, f diag.Finding, fix string) {
		f.Fix = fix
		c.ReportAccess(f, a)
		c.Stop(Fault{Kind: kind, Address: addr, Write: a.Write, Transfer: a.Transfer})
	}
	const checkPointer = "check how the pointer and its subscripts are computed"
	switch isNull := o == nil && addr >= 0 && addr < 0x60; {
	case c.IsMPE() && o != nil && o.Start.IsLocal():
		trap(Segfault, finding(diag.LDMAccess, ", but %s is in a CPE's own memory", o), "keep what the MPE needs in main memory, and put it there by DMA")
	case c.IsMPE() && isNull:
		trap(Segfault, finding(diag.OutOfBounds, " through a null pointer"), "allocate or set it first")
	case c.IsMPE() && o == nil && !c.isMapped(addr):
		trap(Segfault, finding(diag.OutOfBounds, " at %#x, which is in no segment", addr), checkPointer)
	case isNull:
		trap(LDMFault, finding(diag.LDMAccess, " through a null pointer, which on a CPE is the runtime's part of LDM"), "allocate or set it first, and test the result of ldm_malloc")
	case !c.IsMPE() && !c.isMapped(addr) && a.Ptr.IsLDM():
		trap(LDMFault, finding(diag.LDMAccess, " at %#x, outside the %d KB of LDM", addr, c.Pad.Size>>10), checkPointer)
	case !c.IsMPE() && !c.isMapped(addr):
		trap(SDLBFault, finding(diag.SDLB, " at %#x, which is in no segment of main memory", addr), checkPointer)
	}
	c.once(repeat{site: a.Site.ID}, c.blame(), func() {
		var f diag.Finding
		switch {
		case o == nil && a.Ptr.IsLDM():
			f = finding(diag.LDMAccess, " at %#x in LDM, where there is no variable or live block", addr)
			f.Fix = checkPointer
		case o == nil:
			f = finding(diag.OutOfBounds, " at %#x, where there is no variable or live block", addr)
			f.Fix = checkPointer
		case o.Freed && o.Kind == memory.StackObject:
			f = finding(diag.UseAfterFree, ", but the function that owns that stack variable has returned")
			f.Related = nil
			f.Fix = "make the variable static, or finish with it before its function returns"
		case o.Freed:
			f = finding(diag.UseAfterFree, ", but %s has been freed", o)
			f.Related = append(f.Related, diag.Related{Pos: o.FreedAt, Message: "it is freed here"})
			f.Fix = "free it after its last use"
		default:
			f = finding(diag.OutOfBounds, ", at bytes %d to %d of %s, which has %d", a.Offset(), a.Offset()+a.Size-1, o, o.Size)
			f.Fix = "keep the access inside it, or make it larger"
		}
		if f.Code == diag.UseAfterFree && a.Ptr.IsLDM() {
			f.Code = diag.LDMAccess
		}
		c.ReportAccess(f, a)
	})
}

func (c *Core) reportUnaligned(a *Access) {
	finding := func() diag.Finding {
		return diag.Finding{Code: diag.Unaligned, Variable: a.Name(),
			Message: fmt.Sprintf("%s %s %s at %#x, which is not a multiple of %d", c.who(c.checks.iteration), verb(a.Write), a.Element(0), a.Ptr.Addr(), a.Site.Align),
			Fix:     "align the data, or use an access that allows any address (memcpy, simd_loadu, simd_storeu)"}
	}
	if !c.IsMPE() {
		c.Trap(finding(), Fault{Kind: UnalignedFault, Address: a.Ptr.Addr(), Write: a.Write})
	}
	c.once(repeat{site: a.Site.ID, other: a.Site.ID, same: true}, 0, func() {
		f := finding()
		f.Severity = diag.Note
		f.Details = []string{"on the MPE the system emulates such an access, slowly"}
		c.Report(f)
	})
}

// adviseOnAmpersand fits the fix of a bad address to a call that is given the address of a pointer
// variable, and a length that cannot be meant for that.
func (c *Core) adviseOnAmpersand(f *diag.Finding) {
	isBadAddress := f.Code == diag.OutOfBounds || f.Code == diag.DMADescriptor || f.Code == diag.SDLB || f.Code == diag.LDMAccess
	if !isBadAddress || c.Site.Kind != exe.SiteCall || c.State != Ready {
		return
	}
	var pointer *memory.Object
	isLong := false
	for i := range c.NumArgs() {
		if c.ArgType(i) != ir.Ptr {
			isLong = isLong || c.Int(i) > ir.Ptr.Size()
		} else if o := c.ObjectOf(c.Ptr(i)); o != nil && o.IsPointer() {
			pointer = o
		}
	}
	if pointer != nil && isLong {
		f.Fix = fmt.Sprintf("%s is a pointer already: drop the & in front of it", pointer)
	}
}
