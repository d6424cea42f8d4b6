package machine

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/ir"
	"swsim/internal/race"
)

// FaultKind is the exception that the hardware would raise.
type FaultKind uint8

const (
	Halted FaultKind = iota // none: the hardware would hang, or run on with damaged memory
	Segfault
	SDLBFault
	LDMFault
	UnalignedFault
	DivideFault
	IllegalInstruction
	DMAFault
	SyncFault
	RegisterFault
)

// A Fault is what ended a job early.
type Fault struct {
	Kind       FaultKind
	Rank, Core int   // set by Stop
	Site       *Site // likewise: where in the user's source
	Address    int64
	Write      bool
	Transfer   bool      // the access was a DMA's
	Checks     uint16    // of a DMAFault: the bits of the hardware's examination
	Descriptor [3]uint64 // of a DMAFault: the hardware's three check fields
}

// stop unwinds a runtime function to Core.Host.
type stop struct{}

// Stop ends the job, after the caller has reported why. It does not return.
func (c *Core) Stop(fault Fault) {
	fault.Rank, fault.Core, c.unwinding = c.Rank, c.standsFor(c.ID, c.iteration), true
	if fault.Site = c.UserSite(); c.isConcurrent() {
		c.withhold().fault = &fault
	} else {
		c.Job.Fault, c.stopped = &fault, true
	}
	panic(stop{})
}

// Trap reports a finding and ends the job. It does not return.
func (c *Core) Trap(f diag.Finding, fault Fault) {
	c.Report(f)
	c.Stop(fault)
}

// Exit ends this rank with an exit status. It does not return.
func (c *Core) Exit(status int) {
	c.Status, c.State, c.unwinding = status, Idle, true
	// The real CPEs would have been running all along, so what they do next may
	// race with what the MPE has done.
	if c.IsMPE() && c.Running() != 0 && !c.stopped {
		c.lastRounds = maxLastRounds
	} else {
		c.Exited = true
	}
	panic(stop{})
}

// Abort ends every rank with an exit status. It does not return.
func (c *Core) Abort(status int) {
	c.stopped = true
	c.Exit(status)
}

// Report records a finding of this core. It fills in the core, rank, routine,
// region and, if missing, the position.
func (c *Core) Report(f diag.Finding) { c.ReportAccess(f, nil) }

// ReportAccess is Report for a finding about an access.
func (c *Core) ReportAccess(f diag.Finding, a *Access) {
	site := c.UserSite()
	if !f.Pos.IsValid() {
		f.Pos = site.Pos
	}
	if site.Func != nil && f.Routine == "" {
		f.Routine = site.Func.Display
	}
	if len(c.Ranks) > 1 {
		f.Ranks = append(f.Ranks, c.Rank)
	}
	if f.CPEs |= c.blame(); !f.Region.IsValid() {
		f.Region = c.Region
	}
	for _, lib := range c.Libraries {
		if lib.Finding != nil && !lib.Finding(c, &f, a) {
			return
		}
	}
	list := &c.Findings
	if c.isConcurrent() {
		list = &c.withhold().findings
	}
	c.latest, _ = list.Add(f)
}

// A repeat identifies a finding before its text is made.
type repeat struct {
	site, other uint32
	rank, core  int
	same        bool
}

// once calls report the first time that it sees a pair of sites, and after that
// only adds the cores. A faulty loop can fault millions of times.
func (c *Core) once(key repeat, cpes uint64, report func()) {
	repeats := c.repeats
	if key.rank = c.Rank; c.isConcurrent() {
		repeats, key.core = c.concurrentRepeats, c.ID
	}
	if f, seen := repeats[key]; !seen {
		c.latest = nil
		report()
		repeats[key] = c.latest
	} else if f != nil {
		f.CPEs |= cpes
	}
}

// dropOutweighed removes the warning about equal values from a line that also
// has a race on different ones.
func (job *Job) dropOutweighed() {
	all := slices.Clone(job.Findings.Findings)
	job.Findings.Findings = slices.DeleteFunc(job.Findings.Findings, func(w *diag.Finding) bool {
		return w.Code == diag.Race && w.Severity == diag.Warning && slices.ContainsFunc(all, func(e *diag.Finding) bool {
			return e.Code == diag.Race && e.Severity == diag.Error && e.Variable == w.Variable && e.Pos.FileLine() == w.Pos.FileLine()
		})
	})
}

// Name returns the variable that an access is to, as the user would name it.
func (a *Access) Name() string {
	if ref := a.Site.Ref; ref != nil && ref.Name() != "" {
		return ref.Name()
	}
	if a.Object == nil {
		return ""
	}
	if v := a.Object.Member(a.Offset()); v != nil {
		return v.Name
	}
	return a.Object.Name
}

// Member returns the variable at an offset in an object, or nil.
func (o *Object) Member(offset int64) *ir.Var {
	if o.Global == nil {
		return o.Var
	}
	for _, v := range o.Global.Members {
		if size, _ := v.ConstSize(); offset >= v.Offset && offset < v.Offset+size {
			return v
		}
	}
	return nil
}

// Element names the byte that lies skip bytes into an access, in the user's
// subscripts: "a(3,7)".
func (a *Access) Element(skip int64) string {
	language := ir.C
	if a.Site.Func != nil {
		language = a.Site.Func.Language
	}
	if ref := a.Site.Ref; ref != nil && len(a.Subs) == len(ref.Index) && skip < max(a.Site.Size, 1) && (ref.Name() != "" || ref.Text != "") {
		return ref.Spell(language, formatInts(a.Subs))
	}
	if a.Object == nil {
		return fmt.Sprintf("address %#x", a.Ptr.Addr()+skip)
	}
	return a.Object.Element(a.Offset()+skip, language)
}

// Element names the byte at an offset in an object, by its declared shape.
func (o *Object) Element(offset int64, language ir.Language) string {
	unnamed := fmt.Sprintf("byte %d of %s", offset, o)
	v := o.Member(offset)
	if v == nil || v.Name == "" {
		return unnamed
	}
	var subs []int64
	for _, d := range v.Dims {
		lower, ok1 := ir.IntValue(d.Lower)
		extent, ok2 := ir.IntValue(d.Extent)
		stride, ok3 := ir.IntValue(d.Stride)
		if !ok1 || !ok2 || !ok3 || stride*extent == 0 {
			return unnamed
		}
		subs = append(subs, lower+(offset-v.Offset)/stride%extent)
	}
	return (&ir.Ref{Var: v}).Spell(language, formatInts(subs))
}

func formatInts(values []int64) (texts []string) {
	for _, v := range values {
		texts = append(texts, strconv.FormatInt(v, 10))
	}
	return texts
}

func verb(write bool) string {
	if write {
		return "writes"
	}
	return "reads"
}

// who names a core and, within a spread loop, its iteration.
func (m *Machine) who(core int, iteration int64) string {
	if iteration < 0 {
		return CoreName(core)
	}
	if m.NameIteration != nil {
		return m.NameIteration.Name(core, iteration)
	}
	return fmt.Sprintf("iteration %d (%s)", iteration+1, CoreName(core))
}

// An IterationNamer describes an iteration of the running spread loop in the
// user's terms: "iteration j=5 (CPE 4)".
type IterationNamer interface {
	Name(core int, iteration int64) string
}

// A Dealer is an IterationNamer whose iterations may run on another core than
// the real dealing gives them to.
type Dealer interface {
	CPE(core int, iteration int64) int
}

// standsFor returns the core that would really run an iteration.
func (m *Machine) standsFor(core int, iteration int64) int {
	if dealer, ok := m.NameIteration.(Dealer); ok && iteration >= 0 {
		return dealer.CPE(core, iteration)
	}
	return core
}

// blame returns the bit of the CPE that a finding of c's is about.
func (c *Core) blame() uint64 { return 1 << c.standsFor(c.ID, c.iteration) }

func (c *Core) reportRace(a *Access, other race.Conflict, skip int64) {
	cpes := c.blame() | 1<<c.standsFor(other.Actor, other.Iteration)
	c.once(repeat{site: a.Site.ID, other: other.Site, same: a.Same}, cpes, func() {
		me, them := c.who(c.ID, c.iteration), c.who(other.Actor, other.Iteration)
		element, otherSite := a.Element(skip), c.Image.Sites[other.Site]
		f := diag.Finding{Code: diag.Race, Pos: a.Site.Pos, Variable: a.Name(), CPEs: cpes,
			Message: fmt.Sprintf("%s %s %s, which %s %s, in no fixed order", me, verb(a.Write), element, them, verb(other.Write)),
			Related: []diag.Related{{Pos: otherSite.Pos, Message: fmt.Sprintf("%s %s it here", them, verb(other.Write))}},
			Fix:     "give each CPE its own elements, or order the two accesses with a barrier or a lock"}
		switch {
		case c.iteration >= 0:
			f.Fix = "iterations of a spread loop must be independent: spread another loop, or write the results to a second array"
		case c.IsMPE() || other.Actor == MPE:
			f.Fix = "the MPE must leave it alone from the spawn until the join"
		}
		// Which of a read and a write comes second depends on the schedule, so the
		// finding always stands at the write.
		if !a.Write && otherSite.Func != nil && !otherSite.Func.Library {
			if f.Pos, f.Routine = otherSite.Pos, otherSite.Func.Display; otherSite.Ref != nil && otherSite.Ref.Name() != "" {
				f.Variable = otherSite.Ref.Name()
			}
			f.Message = fmt.Sprintf("%s writes %s, which %s reads, in no fixed order", them, element, me)
			f.Related = []diag.Related{{Pos: a.Site.Pos, Message: me + " reads it here"}}
		} else if a.Site.Func != nil && a.Site.Func.Library {
			f.Pos = c.Pos()
		}
		if a.Same {
			f.Severity = diag.Warning
			f.Details = []string{"the store leaves the value as it was, so this is probably harmless"}
		}
		c.ReportAccess(f, a)
	})
}

// reportSubscript reports that index dim of the access in progress is outside its bounds.
func (c *Core) reportSubscript(a *Access, dim int) {
	ref := a.Site.Ref
	if ref.Clause.IsValid() && c.strayed != nil && c.strayed.Touch && c.strayed.Pos == a.Site.Pos {
		return // it is outside the original array too, which has been reported
	}
	c.once(repeat{site: a.Site.ID}, c.blame(), func() {
		lower, extent := c.arg(4+4*dim), c.arg(5+4*dim)
		which := "the subscript"
		if len(ref.Index) > 1 {
			which = fmt.Sprint("subscript ", dim+1)
		}
		f := diag.Finding{Code: diag.OutOfBounds, Variable: a.Name(),
			Message: fmt.Sprintf("%s %s %s, but %s runs from %d to %d", c.who(c.ID, c.iteration), verb(a.Write), a.Element(0), which, lower, lower+extent-1),
			Fix:     fmt.Sprintf("keep %s within %d:%d, or make %s larger", which, lower, lower+extent-1, a.Name())}
		if ref.Clause.IsValid() {
			f.Code = diag.CopyRange
			f.Message = fmt.Sprintf("%s %s %s, but the piece in LDM holds only %d:%d of %s", c.who(c.ID, c.iteration), verb(a.Write), a.Element(0), lower, lower+extent-1, which)
			f.Related = []diag.Related{{Pos: ref.Clause, Message: "the piece is copied here"}}
			f.Fix = fmt.Sprintf("widen the section of %s, or take it out of the clause", a.Name())
		} else if ref.Var != nil && ref.Var.Pos.IsValid() {
			f.Related = []diag.Related{{Pos: ref.Var.Pos, Message: ref.Var.Name + " is declared here"}}
		}
		if ref.Var != nil && ref.Var.Descriptor != nil && Pointer(c.arg(0)).Add(-ref.Offset).IsNull() {
			f.Message = fmt.Sprintf("%s %s %s, but %s is not allocated or associated", c.who(c.ID, c.iteration), verb(a.Write), a.Element(0), a.Name())
			f.Fix = fmt.Sprintf("allocate %s first", a.Name())
		}
		c.ReportAccess(f, a)
	})
}

// isMapped reports whether the hardware would let c reach an address.
func (c *Core) isMapped(addr int64) bool {
	if addr >= SharedSegment && addr < SharedSegment+SharedSize {
		return true
	}
	return !c.IsMPE() && (addr >= 0 && addr < c.Pad.Size || addr >= PrivateSegment && addr < PrivateEnd)
}

// reportInvalid explains an access that is not inside a live object.
func (c *Core) reportInvalid(a *Access) {
	o, addr := a.Object, a.Ptr.Addr()
	finding := func(code diag.Code, format string, args ...any) diag.Finding {
		what := fmt.Sprintf("%d bytes", a.Size)
		if ref := a.Site.Ref; ref != nil && (ref.Name() != "" || ref.Text != "") {
			what = a.Element(0)
		} else if a.Transfer {
			what += " by DMA"
		} else if a.Site.Callee != "" {
			what += " in " + strings.TrimLeft(a.Site.Callee, "_")
		}
		f := diag.Finding{Code: code, Variable: a.Name(),
			Message: fmt.Sprintf("%s %s %s", c.who(c.ID, c.iteration), verb(a.Write), what) + fmt.Sprintf(format, args...)}
		if a.Transfer {
			f.Pos = a.Site.Pos
		}
		if o != nil && o.Pos.IsValid() {
			how := map[bool]string{false: " is declared here", true: " is allocated here"}[o.Kind >= HeapObject]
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
		case o.Freed && o.Kind == StackObject:
			f = finding(diag.UseAfterFree, ", but the function that owns that stack variable has returned")
			f.Related, f.Fix = nil, "make the variable static, or finish with it before its function returns"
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
			Message: fmt.Sprintf("%s %s %s at %#x, which is not a multiple of %d", c.who(c.ID, c.iteration), verb(a.Write), a.Element(0), a.Ptr.Addr(), a.Site.Align),
			Fix:     "align the data, or use an access that allows any address (memcpy, simd_loadu, simd_storeu)"}
	}
	if !c.IsMPE() {
		c.Trap(finding(), Fault{Kind: UnalignedFault, Address: a.Ptr.Addr(), Write: a.Write})
	}
	c.once(repeat{site: a.Site.ID, other: a.Site.ID, same: true}, 0, func() {
		f := finding()
		f.Severity, f.Details = diag.Note, []string{"on the MPE the system emulates such an access, slowly"}
		c.Report(f)
	})
}
