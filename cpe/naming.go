package cpe

import (
	"fmt"

	"swsim/internal/ir"
	"swsim/internal/memory"
)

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

// Element names the byte that lies skip bytes into an access, in the user's
// subscripts: "a(3,7)".
func (a *Access) Element(skip int64) string {
	language := ir.C
	if a.Site.Func != nil {
		language = a.Site.Func.Language
	}
	// h2ldm is a macro, whose expansion the user has not written.
	isMapped := a.Object != nil && a.Ptr.IsLocal() && a.Site.Func != nil && a.Site.Func.Side == ir.MPE
	if ref := a.Site.Ref; ref != nil && !isMapped && len(a.Subs) == len(ref.Index) && skip < max(a.Site.Size, 1) && (ref.Name() != "" || ref.Text != "") {
		return ref.Spell(language, memory.FormatSubscripts(a.Subs[:len(ref.Unconfined().Index)]))
	}
	if a.Object == nil {
		return fmt.Sprintf("address %#x", a.Ptr.Addr()+skip)
	}
	return a.Object.Element(a.Offset()+skip, language)
}

func verb(write bool) string {
	if write {
		return "writes"
	}
	return "reads"
}

// who names a core and, within a spread loop, its iteration.
func (c *Core) who(iteration int64) string {
	if iteration < 0 {
		return c.String()
	}
	if namer := c.Group.NameIteration; namer != nil {
		return c.Group.inGroup(namer.Name(c.ID, iteration))
	}
	return fmt.Sprintf("iteration %d (%s)", iteration+1, c)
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
func (g *Group) standsFor(core int, iteration int64) int {
	if dealer, ok := g.NameIteration.(Dealer); ok && iteration >= 0 {
		return dealer.CPE(core, iteration)
	}
	return core
}

// blame returns the bit of the CPE that a finding of c's is about.
func (c *Core) blame() uint64 { return 1 << c.Group.standsFor(c.ID, c.checks.iteration) }
