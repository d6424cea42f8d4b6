package dma

import (
	"fmt"

	"swsim/cpe"
	"swsim/internal/compile/exe"
	"swsim/internal/diag"
	"swsim/internal/memory"
)

// A repeat identifies a finding before its text is made.
type repeat struct {
	site, other uint32
	cpe         int
}

// isNew reports whether c has not had a finding about these two sites yet. A
// faulty loop can fault millions of times.
func (g *engine) isNew(c *cpe.Core, site, other *exe.Site) bool {
	key := repeat{site.ID, other.ID, c.ID}
	if g.reported[key] {
		return false
	}
	c.Serialize()
	if g.reported == nil {
		g.reported = map[repeat]bool{}
	}
	g.reported[key] = true
	return true
}

// nameAt names what a pointer points to.
func nameAt(c *cpe.Core, p memory.Pointer) string {
	o := c.ObjectOf(p)
	if o == nil {
		return fmt.Sprintf("address %#x", p.Addr())
	}
	if v := o.Member(o.Offset(p)); v != nil && v.Name != "" {
		return v.Name
	}
	return o.String()
}

// Kind returns "get", "put", "RMA get", "RMA put" or "broadcast".
func (t *Transfer) Kind() string {
	kind := "get"
	if t.Op == Put {
		kind = "put"
	}
	switch {
	case len(t.Ends) > 2 && t.piece == 0:
		return "broadcast"
	case t.Remote:
		return "RMA " + kind
	}
	return kind
}

func (t *Transfer) related() []diag.Related {
	return []diag.Related{{Pos: t.Site.Pos, Message: fmt.Sprintf("%s starts the %s of %d bytes here", cpe.CoreName(t.Issuer), t.Kind(), t.Size)}}
}

func verb(write bool) string {
	if write {
		return "writes"
	}
	return "reads"
}

func (e *End) fix(c *cpe.Core) string {
	switch {
	case e.optional:
		return "let the sender wait for its reply, and then meet it at a barrier"
	case e.CPE != c.ID:
		return fmt.Sprintf("let %s wait for its reply, and then meet it at a barrier", cpe.CoreName(e.CPE))
	case e.Reply.IsNull():
		return "give the transfer a reply word, and wait for it first"
	}
	return fmt.Sprintf("wait first until %s, zeroed beforehand, has counted this transfer", nameAt(c, e.Reply))
}

// reportBuffer reports an access to the buffer of an end in flight.
func (g *engine) reportBuffer(c *cpe.Core, e *End, a *cpe.Access) {
	t := e.Transfer
	if !g.isNew(c, a.Site, t.Site) {
		return
	}
	subject := c.String()
	whose := "its"
	doing := "reading"
	f := diag.Finding{Code: diag.DMAHazard, Variable: a.Name(), Related: t.related(), Fix: e.fix(c)}
	if a.Transfer {
		subject = "a transfer of " + subject
		whose = "an earlier"
	}
	if t.Issuer != c.ID {
		f.Code, f.CPEs, whose = diag.Race, c.Group.Cores[t.Issuer].Mask(), cpe.CoreName(t.Issuer)+"'s"
	}
	if e.Incoming {
		doing = "writing"
	}
	element := a.Element(max(0, e.Buffer.Addr()-a.Ptr.Addr()))
	if e.CPE != c.ID {
		element += " of " + cpe.CoreName(e.CPE)
	}
	f.Message = fmt.Sprintf("%s %s %s while %s %s may still be %s it", subject, verb(a.Write), element, whose, t.Kind(), doing)
	c.ReportAccess(f, a)
}

// reportReply reports a store to the reply word of an end in flight.
func (g *engine) reportReply(c *cpe.Core, e *End, a *cpe.Access) {
	t := e.Transfer
	if !g.isNew(c, a.Site, t.Site) {
		return
	}
	f := diag.Finding{Code: diag.DMAHazard, Variable: a.Name(), Related: t.related(),
		Message: fmt.Sprintf("%s writes the reply word %s while its %s is in flight, so the reply may be lost or counted for another", c, a.Element(0), t.Kind()),
		Fix:     "zero the reply word before the transfer starts, and wait for the reply before zeroing it again"}
	if t.Issuer != c.ID {
		f.Code, f.CPEs = diag.Race, c.Group.Cores[t.Issuer].Mask()
		f.Message = fmt.Sprintf("%s writes the reply word %s while %s's %s may raise it", c, a.Element(0), cpe.CoreName(t.Issuer), t.Kind())
		f.Fix = "zero the reply word, and then meet the sender at a barrier before it starts"
	}
	c.ReportAccess(f, a)
}

// reportMemory reports c's direct access to the main memory of its own transfer.
func (g *engine) reportMemory(c *cpe.Core, t *Transfer, a *cpe.Access) {
	if g.isNew(c, a.Site, t.Site) {
		c.ReportAccess(diag.Finding{Code: diag.DMAHazard, Variable: a.Name(), Related: t.related(),
			Message: fmt.Sprintf("%s %s %s in main memory while its %s of it is in flight", c, verb(a.Write), a.Element(0), t.Kind()),
			Fix:     "wait for the transfer's reply first"}, a)
	}
}

func (g *engine) reportOrder(c *cpe.Core, t, old *Transfer) {
	if g.isNew(c, t.Site, old.Site) {
		name := nameAt(c, t.Memory)
		c.Report(diag.Finding{Code: diag.Race, Variable: name, Related: old.related(),
			Message: fmt.Sprintf("a %s and an earlier %s of %s use the same part of %s, in no fixed order", t.Kind(), old.Kind(), c, name),
			Fix:     "wait for the reply of the first transfer before starting the second"})
	}
}

func (g *engine) reportUnawaited(c *cpe.Core, t *Transfer) {
	if !g.isNew(c, t.Site, c.Job.Image.Sites[0]) {
		return
	}
	f := diag.Finding{Code: diag.DMAHazard, Severity: diag.Warning, Pos: t.Site.Pos, Routine: t.Site.Func.Display,
		Message: fmt.Sprintf("%s returns without waiting for this %s", c, t.Kind()),
		Details: []string{"a join is not known to wait for transfers, so the MPE may read the data before it arrives"},
		Fix:     "wait for the reply before the kernel returns"}
	if t.Op == Get {
		f.Severity = diag.Note
		f.Details = []string{"its data and its reply may arrive while the next kernel runs"}
	}
	c.Report(f)
}

func (g *engine) noteNotVolatile(c *cpe.Core, a *cpe.Access) {
	if g.isNew(c, a.Site, c.Job.Image.Sites[0]) {
		c.Report(diag.Finding{Code: diag.DMAHazard, Severity: diag.Note, Variable: a.Name(),
			Message: fmt.Sprintf("the reply word %s is not volatile, so an optimising compiler may read it only once", a.Name()),
			Fix:     fmt.Sprintf("declare %s volatile", a.Name())})
	}
}

// reportOutside reports a transfer that leaves its main-memory object, and sets
// t.object to the object that some of it does lie in, if any.
func (g *engine) reportOutside(c *cpe.Core, t *Transfer) {
	lo, hi := t.span()
	if t.object == nil && !t.Memory.IsLocal() {
		t.object = c.ObjectAt(t.Memory.Addr() + hi - 1) // it may start just before an array
	}
	o := t.object
	switch {
	case t.Memory.IsNull():
		c.Trap(diag.Finding{Code: diag.SDLB, Message: fmt.Sprintf("the main-memory address of a %s of %s is null", t.Kind(), c), Fix: "allocate or set it first"},
			cpe.Fault{Kind: cpe.SDLBFault, Write: t.Op == Put, Transfer: true})
	case o == nil || o.Freed:
		t.object = nil
		t.inside = false
		c.Validate(g.accessTo(c, t.Site, t.Memory, t.block(), t.Op == Put, nil))
	case !isMapped(t.Memory.Add(lo)):
		c.Validate(g.accessTo(c, t.Site, t.Memory.Add(lo), t.block(), t.Op == Put, nil))
	case !isMapped(t.Memory.Add(hi - Alignment)):
		c.Validate(g.accessTo(c, t.Site, t.Memory.Add(hi-Alignment), Alignment, t.Op == Put, nil))
	case g.isNew(c, t.Site, t.Site):
		first := o.Offset(t.Memory) + lo
		f := diag.Finding{Code: diag.OutOfBounds, Variable: o.String(),
			Message: fmt.Sprintf("a %s of %s %s bytes %d to %d of %s, which has %d", t.Kind(), c, verb(t.Op == Put), first, first+hi-lo-1, o, o.Size),
			Fix:     "shorten the transfer where the array ends, or pad the array"}
		if o.Pos.IsValid() {
			f.Related = []diag.Related{{Pos: o.Pos, Message: "it gets its size here"}}
		}
		if t.block() < t.Size {
			f.Details = []string{fmt.Sprintf("it moves %d bytes in blocks of %d, with a gap of %d after each", t.Size, t.Block, t.Stride)}
		}
		if t.Op == Get && t.piece == 0 && first > -maxOverreach && first+hi-lo < o.Size+maxOverreach {
			f.Severity = diag.Warning
			f.Details = append(f.Details, excessUnused)
		}
		c.Report(f)
	}
}

// maxOverreach is how far past an array a get can read and still be taken as harmless.
const maxOverreach = 1 << 20

// isMapped reports whether p lies in a segment of main memory that holds data.
func isMapped(p memory.Pointer) bool {
	addr := p.Addr()
	return addr >= memory.SharedSegment && addr < memory.SharedSegment+memory.SharedSize ||
		addr >= memory.PrivateSegment && addr < memory.PrivateEnd
}

const excessUnused = "the excess is never used, so this is harmless as long as that memory is mapped"

// excess returns the origin of what a get fetches from outside its object.
func (t *Transfer) excess() memory.Origin {
	if t.object == nil {
		return memory.Origin{Reported: true}
	}
	return memory.Origin{Name: t.object.String(), Pos: t.Site.Pos, How: "fetched from outside its bounds here", Reason: diag.ExcessOfGet}
}

// blameExcess turns the use of what a get fetched from outside its array into an
// error at that get, in place of the warning there.
func blameExcess(c *cpe.Core, use *diag.Finding, _ *cpe.Access) (keep bool) {
	if use.Reason != diag.ExcessOfGet || len(use.Related) == 0 {
		blameLength(c, use)
		return true
	}
	for _, f := range c.Job.Findings.Findings {
		if f.Code == diag.OutOfBounds && f.Severity == diag.Warning && f.Pos.FileLine() == use.Related[0].Pos.FileLine() && f.Variable == use.Variable {
			f.Severity = diag.Error
			f.Details = f.Details[:len(f.Details)-1]
			f.Related = append(f.Related, diag.Related{Pos: use.Pos, Message: "a value from the excess is used here"})
		}
	}
	return false
}
