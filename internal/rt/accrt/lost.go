package accrt

import (
	"fmt"

	"swsim/cpe"
	"swsim/internal/acc/abi"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/front/directive"
	"swsim/internal/ir"
	"swsim/ldm"
)

// A loss is a private variable whose new value has stayed on the CPEs.
type loss struct {
	region   *region
	variable int64
}

// partsAssigned notes which bytes a CPE has assigned in its copy of an aggregate.
func partsAssigned(c *cpe.Core) {
	v, h := stateOf(c.Group).running.scalar(c, 0)
	copied, size, original := c.Ptr(1), c.Int(2), c.Ptr(3)
	if size <= 0 {
		return
	}
	if !copied.IsLocal() || c.Room(copied) < size {
		refuse(c, "%s is not given a private copy of %s", abi.PartsAssigned, v.Name)
	}
	if int64(len(h.parts)) != size {
		h.parts = make([]bool, size)
	}
	h.writers |= c.Mask()
	if original.IsNull() {
		for i, flags := range c.Pad.Shadow(copied, size) {
			h.parts[i] = h.parts[i] || ldm.Flags(flags)&ldm.Unset == 0
		}
		return
	}
	before := c.Raw(original, min(size, c.Room(original)))
	for i, now := range c.Raw(copied, int64(len(before))) {
		h.parts[i] = h.parts[i] || now != before[i]
	}
}

// lose marks the bytes of a host's variable that the region has assigned in private copies.
func lose(c *cpe.Core) {
	r := recordOf(c, stateOf(c.Group).regions)
	v, h := r.scalar(c, 1)
	start := c.Ptr(2)
	o, size := c.ObjectOf(start), min(c.Int(3), c.Room(start))
	isAssigned := len(h.writes) > 0 || v.Unwatched && (!v.Aggregate || h.parts != nil)
	if o == nil || size <= 0 || h.carried || !isAssigned {
		return
	}
	s := staleOf(c, o, cause{loss: loss{r, c.Int(1)}})
	for i := range size {
		if !v.Aggregate || i < int64(len(h.parts)) && h.parts[i] {
			s.mark(c, o.Offset(start)+i, 1)
		}
	}
	s.endIfEmpty(c)
}

func scalarUsed(c *cpe.Core) {
	r := recordOf(c, stateOf(c.Group).regions)
	v, h := r.scalar(c, 1)
	if !h.carried && (len(h.writes) > 0 || v.Unwatched) {
		c.Report(loss{r, c.Int(1)}.finding(c, v.Name, c.Pos()))
	}
}

// finding describes c's read of the old value of an element.
func (l loss) finding(c *cpe.Core, element string, reader source.Pos) diag.Finding {
	r := l.region
	v, h := &r.Variables[l.variable], &r.scalars[l.variable]
	f := lostFinding(c, v.Name, element, reader)
	f.Pos, f.Region, f.CPEs = v.Assigned.In(r.pos), r.pos, h.writers
	f.Routine = r.Routine
	if v.To == directive.Reduction {
		f.Fix, f.Repair = v.Fix, r.repair(v)
	}
	clause := v.ClauseAt.In(r.pos)
	switch {
	case v.Clause != "":
		f.Code = diag.CopyDiscarded
		f.Related = append(f.Related, diag.Related{Pos: clause, Message: fmt.Sprintf("%s writes nothing back", v.Clause)})
	case v.Private != "":
		blameClause(&f, v.Private, clause, r.OpenMP)
	case r.OpenMP:
		f.Severity = diag.Warning
		f.Details = []string{"OpenMP makes the index of a loop private"}
		f.Fix = fmt.Sprintf("add lastprivate(%s)", v.Name)
	case h.varies:
		f.Details = []string{"iterations leave different values in it, so sharing it would not help"}
	default:
		f.Severity = diag.Warning
		f.Details = []string{"this assumes that the compiler gives each CPE its own copy of a scalar that is assigned before it is read"}
	}
	return f
}

func lostFinding(c *cpe.Core, name, element string, reader source.Pos) diag.Finding {
	return diag.Finding{Code: diag.Race, Variable: name,
		Message: fmt.Sprintf("%s is read after the region, but the value assigned here stays on its CPE", element),
		Related: []diag.Related{{Pos: reader, Message: c.String() + " reads it here, and gets the value from before the region"}},
		Fix:     fmt.Sprintf("compute %s after the region, or bring it out with a reduction or in an array; if the old value is what you want, give the region a variable of its own", name)}
}

// blameClause words a loss that a clause has asked for. The result differs from the serial one.
func blameClause(f *diag.Finding, clause ir.ClauseKind, pos source.Pos, isOpenMP bool) {
	f.Code, f.Repair = diag.SerialMismatch, nil
	f.Related = append(f.Related, diag.Related{Pos: pos, Message: fmt.Sprintf("%s gives each CPE its own copy", clause)})
	if clause == directive.FirstPrivate || isOpenMP {
		f.Severity = diag.Warning
		f.Details = []string{"this assumes that the result of the serial program is the one that you want"}
	}
}
