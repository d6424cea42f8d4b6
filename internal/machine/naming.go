package machine

import (
	"fmt"
	"strconv"

	"swsim/internal/ir"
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
