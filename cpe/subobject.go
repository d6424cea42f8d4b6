package cpe

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"swsim/internal/compile/exe"
	"swsim/internal/diag"
	"swsim/internal/ir"
	"swsim/internal/memory"
)

// checkLimit follows a failed test of the limit of the access in progress, which is inside its
// object. It reports whether the access may be made.
func (c *Core) checkLimit(a *Access) bool {
	limit := 4 * len(a.Site.Ref.Index)
	number := c.arg(limit)
	if number == 0 {
		return true
	}
	s := c.Job.Image.Subobjects[max(number, -number)-1]
	offset, size := c.arg(limit-1)-number, c.arg(limit+1)+a.Size-1
	c.once(repeat{site: a.Site.ID, other: uint32(number)}, c.blame(), func() {
		c.ReportAccess(c.describeExit(a, s, offset, size), a)
	})
	return a.Object.Global == nil || !a.Object.Global.ReadOnly
}

// reportConstant reports a runtime function's store to a constant.
func (c *Core) reportConstant(a *Access) {
	c.once(repeat{site: a.Site.ID, other: a.Object.Start.ID()}, c.blame(), func() {
		c.ReportAccess(diag.Finding{Code: diag.Runtime, Variable: a.Object.Name,
			Message: fmt.Sprintf("%s stores to %s", c.Site.Callee, cmp.Or(constantNamed(a.Object.Name), "a constant")),
			Details: []string{whyConstant},
			Fix:     fixConstant}, a)
	})
}

const (
	whyConstant = "constants may be read-only, or shared by all their uses"
	fixConstant = "copy the constant to a variable, and use that"
)

// describeExit words an access at an offset from the start of a subobject of some size.
func (c *Core) describeExit(a *Access, s exe.Subobject, offset, size int64) diag.Finding {
	access := fmt.Sprintf("%s %s %s", c.who(c.checks.iteration), verb(a.Write), a.Element(0))
	name := strings.ReplaceAll(s.Name, "#", "...")
	f := diag.Finding{Code: diag.OutOfBounds, Variable: a.Name(), Related: []diag.Related{{Pos: s.Pos, Message: "the address is taken here"}}}
	switch s.Kind {
	case exe.Constant:
		f.Code = diag.Runtime
		f.Message = fmt.Sprintf("%s, which is %s", access, cmp.Or(constantNamed(name), "a constant"))
		f.Details = []string{whyConstant}
		f.Fix = fixConstant
	case exe.Promised:
		f.Code, f.Severity = diag.Directive, diag.Warning
		f.Message = fmt.Sprintf("%s is declared readonly but is assigned here, through %s; swsim assumes that the store still happens", name, a.Name())
		f.Related[0].Message = "the promise"
		f.Fix = fmt.Sprintf("take %s out of readonly", name)
	case exe.Piece:
		f.Code = diag.CopyRange
		f.Message = fmt.Sprintf("%s, at byte %d of the piece of %s in LDM, which has %d", access, offset, name, size)
		f.Related[0].Message = "the piece holds only what the subscripts in the region itself reach"
		f.Fix = fmt.Sprintf("give %s a section that holds all that the callee uses, or take it out of the clause", name)
	default:
		f.Message = fmt.Sprintf("%s, at byte %d of %s, which has %d", access, offset, name, size)
		f.Fix = fmt.Sprintf("keep the access inside %s, or make that larger", name)
		f.Details = []string{"that is another member of the same structure"}
		if v := a.Object.Member(a.Offset()); v != nil && v.Type.Kind != ir.Struct {
			f.Details = []string{fmt.Sprintf("that is %s, in the same block", a.Object.Element(a.Offset(), ir.Fortran))}
		}
	}
	if s.Kind == exe.MemberOfFortran {
		f.Severity = diag.Warning
		f.Details = append(f.Details, "this assumes that the routine is not meant to run over several variables, as old code sometimes does")
	}
	if !s.Pos.IsValid() {
		f.Related = nil
	}
	return f
}

func constantNamed(name string) string {
	if name == "" {
		return ""
	}
	return "the constant " + name
}

// leavesPointee reports an access through a Cray pointer that has left the object at which the pointer points.
func (c *Core) leavesPointee(a *Access, base memory.Pointer) bool {
	if v := a.Site.Ref.Var; base.ID() != 0 || v == nil || len(v.Dims) == 0 || a.Site.Func.Language != ir.Fortran {
		return false
	}
	pointee := c.ObjectAt(base.Addr())
	if pointee == nil || pointee == a.Object {
		return false
	}
	a.Object = pointee
	c.reportInvalid(a)
	return true
}

// checkConstants finds the stores to constants that no pointer has shown, once the job is over.
func (g *Group) checkConstants() {
	mpe := g.Cores[MPE]
	for _, s := range g.Job.Image.Statics {
		global := s.Global
		if !global.ReadOnly || s.Start.IsLocal() || len(global.Init) != 1 || global.Init[0].Repeat > 1 || len(global.Relocs) > 0 {
			continue
		}
		first := global.Init[0]
		if !bytes.HasPrefix(mpe.Raw(s.Start, global.Size)[first.Offset:], first.Data) {
			g.Job.Findings.Add(diag.Finding{Code: diag.Runtime, Pos: global.Pos, Variable: global.Display,
				Message: "the program has changed " + cmp.Or(constantNamed(global.Display), "a literal constant"),
				Fix:     fixConstant + "; the debugger's watch finds the store"})
		}
	}
}
