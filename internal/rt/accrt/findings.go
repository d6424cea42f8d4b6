package accrt

import (
	"fmt"
	"slices"
	"strconv"

	"swsim/cpe"
	"swsim/internal/acc/abi"
	"swsim/internal/compile/exe"
	"swsim/internal/diag"
	"swsim/internal/ir"
	"swsim/ldm"
)

// who names a core and its iteration, if it is in one.
func who(c *cpe.Core) string {
	if r := stateOf(c.Group).running; r != nil && c.Iteration() >= 0 {
		return r.Name(c.ID, c.Iteration())
	}
	return c.String()
}

// held returns the first of c's buffers that satisfies test, or nil.
func held(c *cpe.Core, test func(*buffer) bool) *buffer {
	if c.IsMPE() {
		return nil
	}
	buffers := stateOf(c.Group).holds[c.ID]
	if i := slices.IndexFunc(buffers, test); i >= 0 {
		return buffers[i]
	}
	return nil
}

func readUnfetched(c *cpe.Core, a *cpe.Access, flags ldm.Flags) {
	if flags&ldm.Unfetched == 0 {
		return
	}
	b := held(c, func(b *buffer) bool { return b.object == a.Object })
	if b == nil || !b.isNews(c, "unfetched", a.Site) {
		return
	}
	skip := slices.IndexFunc(c.Pad.Shadow(a.Ptr, a.Size), func(f byte) bool { return ldm.Flags(f)&ldm.Unfetched != 0 })
	f := diag.Finding{Code: diag.CopyUnfetched, Variable: b.Name,
		Message: fmt.Sprintf("%s reads %s, which %s has not fetched: it gets what was left in LDM", who(c), b.element(a.Offset()+int64(skip)), b.Clause),
		Related: []diag.Related{{Pos: b.pos, Message: fmt.Sprintf("%s(%s) fetches nothing", b.Clause, b.Name)}}}
	f.Fix, f.Repair = b.becomesCopy()
	if b.Assigned == (abi.Place{}) {
		f.Fix, f.Repair.To = fmt.Sprintf("write copyin(%s) in place of %s(%s)", b.Name, b.Clause, b.Name), "copyin"
	}
	c.Report(f)
}

// reportUnwritten reports that size bytes at an offset in the buffer go back to
// main memory although nothing was stored in them.
func (b *buffer) reportUnwritten(c *cpe.Core, offset, size int64) {
	if b.Assigned == (abi.Place{}) && len(b.told) > 0 {
		return // it is only read, and that has been reported
	}
	outside, inside := int64(-1), int64(-1)
	for at := offset; at < offset+size && inside < 0; at += b.ElemSize {
		if b.Overlaps || b.isLooped(at) {
			inside = at
		} else if outside < 0 {
			outside = at
		}
	}
	if outside >= 0 && b.isNews(c, "outside", c.Site) {
		f := b.unwritten(c, outside, "which lies outside the loops' range")
		f.Severity = diag.Warning
		f.Details = []string{"this assumes that a dimension which no tile cuts travels whole, however little of it the loops cover"}
		if section := b.loopedSection(); section != "" {
			f.GeneralFix = f.Fix + ", or limit the section to the loops' range"
			f.Fix += ", or limit the section to the loops' range, which here is " + section
		}
		c.Report(f)
	}
	if inside >= 0 && b.isNews(c, "inside", c.Site) {
		c.Report(b.unwritten(c, inside, "which it never assigned"))
	}
}

func (b *buffer) isLooped(offset int64) bool {
	for _, d := range b.dims {
		if !d.looped.holds(d.held.lo + offset/d.packed%d.held.count()) {
			return false
		}
	}
	return true
}

func (b *buffer) unwritten(c *cpe.Core, offset int64, which string) diag.Finding {
	mover := who(c)
	if slices.ContainsFunc(b.dims, func(d dim) bool { return d.Index != "" && d.moved.count() > 1 }) {
		mover = c.String() // the piece is that of several iterations
	}
	f := diag.Finding{Code: diag.CopyUnwritten, Variable: b.Name,
		Message: fmt.Sprintf("%s overwrites %s, %s, with what was left in LDM", mover, b.element(offset), which)}
	if b.Assigned != (abi.Place{}) {
		f.Related = []diag.Related{{Pos: b.Assigned.In(b.pos), Message: fmt.Sprintf("only some elements are assigned here, but %s writes the whole piece back", b.Clause)}}
	}
	f.Fix, f.Repair = b.becomesCopy()
	return f
}

func (b *buffer) loopedSection() string {
	if slices.ContainsFunc(b.dims, func(d dim) bool { return d.looped.count() == 0 }) {
		return ""
	}
	return b.spell(func(i int) string {
		switch d := b.dims[i]; {
		case d.Index != "":
			return "*"
		case d.held.count() == 1:
			return strconv.FormatInt(d.held.lo, 10)
		default:
			return b.spellRange(d.looped)
		}
	})
}

// amend rewords the machine's findings in terms of the region's clauses.
func amend(c *cpe.Core, f *diag.Finding, a *cpe.Access) bool {
	r := stateOf(c.Group).running
	switch {
	case f.Code == diag.CopyRange && a != nil && a.Site.Ref != nil:
		amendRange(c, f, a)
	case r == nil:
	case f.Code == diag.OutOfBounds && a != nil && a.Object != nil:
		amendOverrun(c, f, a)
	case f.Code == diag.Race && a != nil:
		return r.amendRace(c, f, a)
	case f.Code == diag.Uninitialized && r.Unset[f.Variable] != "":
		f.Fix = fmt.Sprintf("%s(%s) starts unset: assign it in each iteration before it is read, or write firstprivate(%[2]s) for the host's value", r.Unset[f.Variable], f.Variable)
	}
	return true
}

func amendRange(c *cpe.Core, f *diag.Finding, a *cpe.Access) {
	b := held(c, func(b *buffer) bool { return b.pos == a.Site.Ref.Clause })
	if b == nil {
		return
	}
	verb := "reads"
	if a.Write {
		verb = "writes"
	}
	f.Message = fmt.Sprintf("%s %s %s, which is outside %s(%s)", who(c), verb, a.Element(0), b.Clause, b.Text)
	if !slices.ContainsFunc(b.dims, func(d dim) bool { return d.held.count() == 0 }) {
		f.Details = append(f.Details, "the piece in LDM is "+b.heldSection())
	}
	f.Fix = fmt.Sprintf("widen the section to hold %s, or write %s(%s) and let the compiler find the piece", a.Element(0), b.Clause, b.Name)
	if b.Language == ir.C {
		f.Fix = fmt.Sprintf("widen the section to hold %s: in C a range is start:length", a.Element(0))
	}
}

// amendOverrun rewords a callee's access past the buffer of a piece.
func amendOverrun(c *cpe.Core, f *diag.Finding, a *cpe.Access) {
	b := held(c, func(b *buffer) bool { return b.object == a.Object })
	if b == nil || len(b.dims) == 0 || a.Object.Contains(a.Ptr, a.Size) {
		return
	}
	f.Code = diag.CopyRange
	f.Related = []diag.Related{{Pos: b.pos, Message: "the piece in LDM is " + b.heldSection()}}
	f.Fix = fmt.Sprintf("give %s a section that holds all that the callee uses, or take it out of the clause", b.Name)
}

func (r *region) amendRace(c *cpe.Core, f *diag.Finding, a *cpe.Access) (keep bool) {
	if held(c, func(b *buffer) bool { return b.object == nil && b.Name == f.Variable && !b.Stores }) != nil {
		return false // the stores would have stayed in the buffer that there was no room for
	}
	other := c.Job.Image.Sites[a.Conflict.Site]
	switch {
	case r.crossesBarrier(a):
		r.ordered = true
		f.Severity = diag.Warning
		f.Message = fmt.Sprintf("%s and %s both use %s, and only a barrier at the end of a spread loop orders them", cpe.CoreName(a.Conflict.Actor), c, a.Element(max(0, a.Conflict.Offset-a.Offset())))
		f.Related[0].Message = "the other use"
		f.Details = []string{"swsim assumes that barrier; standard OpenACC has none, and whether Sunway's compilers add one is not known"}
		f.Fix = "end the region after the loop, and start another"
	case a.Site.Callee == abi.Store || other.Callee == abi.Store:
		amendWriteBack(c, f, a, other)
	default:
		r.advise(c, f, a, other)
	}
	return true
}

// amendWriteBack rewords a race between a store and another CPE's write-back.
func amendWriteBack(c *cpe.Core, f *diag.Finding, a *cpe.Access, other *exe.Site) {
	back, storer, mover := a.Site, a.Conflict.Actor, c.ID
	if back.Callee != abi.Store {
		back, storer, mover = other, c.ID, a.Conflict.Actor
	}
	var b *buffer
	for _, p := range stateOf(c.Group).pieces {
		if p.pos == back.Pos && p.buffers[mover] != nil {
			b = p.buffers[mover]
		}
	}
	if b == nil {
		return
	}
	offset := a.Object.Start.Add(a.Conflict.Offset).Addr() - b.base.Addr()
	f.Variable = b.Name
	f.Message = fmt.Sprintf("%s assigns %s, and %s writes its own copy of that back, in no fixed order", cpe.CoreName(storer), b.original(offset), cpe.CoreName(mover))
	f.Related = []diag.Related{{Pos: b.pos, Message: fmt.Sprintf("%s writes the whole piece back, and the pieces overlap", b.Clause)}}
	f.Fix = fmt.Sprintf("take %s out of %s, so that only the elements that are assigned are stored", b.Name, b.Clause)
	f.Repair = &diag.Repair{Directive: b.Directive.In(b.pos), Variable: b.Name, From: string(b.Clause)}
	if r := stateOf(c.Group).running; len(b.dims) == 0 {
		r.advise(c, f, a, other)
	}
}

// original names the element at an offset from the first of the array itself.
func (b *buffer) original(offset int64) string {
	subs := make([]int64, len(b.dims))
	for i, d := range slices.Backward(b.dims) {
		subs[i] = d.lower
		if d.stride != 0 {
			subs[i], offset = d.lower+offset/d.stride, offset%d.stride
		}
	}
	return b.spell(func(i int) string { return strconv.FormatInt(subs[i], 10) })
}

// advise gives a race the fix that lowering worked out for its variable.
func (r *region) advise(c *cpe.Core, f *diag.Finding, a *cpe.Access, other *exe.Site) {
	if mine, theirs := a.Site.Ref, other.Ref; mine != nil && theirs != nil && a.Site.Func == other.Func && mine.Name() != theirs.Name() && mine.Name() != "" && theirs.Name() != "" {
		if !a.Write { // the finding stands at the write, but names the element as the read does
			f.Variable = theirs.Name()
			f.Message = c.DescribeRacyRead(a, "through "+theirs.Name()+" to "+a.Element(max(0, a.Conflict.Offset-a.Offset())))
		}
		f.Details = append(f.Details, fmt.Sprintf("%s and %s are the same memory here", mine.Name(), theirs.Name()))
		f.Fix = fmt.Sprintf("give %s and %s separate storage: check the arguments of the call, and pointers", mine.Name(), theirs.Name())
		return
	}
	named := func(name string) int {
		return slices.IndexFunc(r.Variables, func(v abi.Variable) bool { return v.Name == name })
	}
	i := named(f.Variable)
	if slices.Contains(r.Scratch, f.Variable) {
		rejectEqualValues(f)
	}
	if ref := a.Site.Ref; i < 0 && ref != nil && ref.Var != nil { // a callee's name
		switch actual := a.Object.Member(a.Conflict.Offset); {
		case ref.Var.Storage == ir.Static:
			f.Details = append(f.Details, "the COMMON, module, SAVE and static variables of a procedure are shared by all CPEs that call it")
			f.Fix = fmt.Sprintf("make %s a plain local variable of its procedure, or pass each iteration its own", f.Variable)
		case actual != nil && named(actual.Name) >= 0:
			f.Details, i = append(f.Details, fmt.Sprintf("%s is the caller's %s", f.Variable, actual.Name)), named(actual.Name)
		}
	}
	if i < 0 {
		return
	}
	v := &r.Variables[i]
	if v.Scratch {
		rejectEqualValues(f)
	}
	if v.Scalar && f.Variable == v.Name { // one shared scalar is one cause, however many lines assign it
		if !r.scalars[i].raceAt.IsValid() {
			r.scalars[i].raceAt = f.Pos
		}
		f.Pos = r.scalars[i].raceAt
	}
	if v.Detail != "" {
		f.Details = append(f.Details, v.Detail)
	}
	if v.Fix != "" {
		f.Fix, f.Repair = v.Fix, r.repair(v)
	}
}

// rejectEqualValues makes an error of a race on scratch space whose stores have agreed.
// Each iteration reads its values back, so other data would give a wrong result.
func rejectEqualValues(f *diag.Finding) {
	if f.Severity == diag.Warning {
		f.Severity = diag.Error
		f.Details[0] = "the values are equal this time, but each iteration reads back what it has stored"
	}
}
