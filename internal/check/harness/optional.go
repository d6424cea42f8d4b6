package harness

import (
	"cmp"
	"fmt"
	"maps"

	"swsim/internal/analysis/depend"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

// An optionalUse is an access to an optional argument that no test has shown to be present.
type optionalUse struct {
	access   *depend.Access
	isAbsent bool // a test has shown the opposite
}

// A presence holds what tests have shown: for the address of an argument, whether it is present.
type presence map[*ir.Var]bool

// after returns what is known once the truth of cond has turned out to be sense.
func (p presence) after(cond ir.Expr, sense bool) presence {
	cond, sense = ir.WithoutNots(cond, sense)
	if operator, x, y := ir.ShortCircuit(cond); operator != "" && sense == (operator == "&&") {
		return p.after(x, sense).after(y, sense)
	}
	test, isBinary := cond.(*ir.Binary)
	switch {
	case !isBinary:
		return p
	case test.Op == ir.And && sense, test.Op == ir.Or && !sense:
		return p.after(test.X, sense).after(test.Y, sense)
	case test.X.Type() != ir.Ptr || test.Op != ir.Eq && test.Op != ir.Ne:
		return p
	}
	if _, isWithNull := test.Y.(*ir.Const); !isWithNull {
		return p
	}
	known := maps.Clone(p)
	known[ir.VarOf(test.X)] = sense == (test.Op == ir.Ne)
	return known
}

// note enters in byPosition what is known at each statement of a block.
func (p presence) note(block []ir.Stmt, byPosition map[source.Pos]presence) {
	known := p
	for _, s := range block {
		if _, isLabel := s.(*ir.Label); isLabel {
			known = p
		}
		byPosition[s.Position()] = known
		branch, isIf := s.(*ir.If)
		if !isIf {
			for _, inner := range ir.Blocks(s) {
				known.note(*inner, byPosition)
			}
			continue
		}
		known.after(branch.Cond, true).note(branch.Then, byPosition)
		known.after(branch.Cond, false).note(branch.Else, byPosition)
		if endsWithJump(branch.Then) {
			known = known.after(branch.Cond, false)
		}
	}
}

func endsWithJump(block []ir.Stmt) bool {
	if len(block) == 0 {
		return false
	}
	switch block[len(block)-1].(type) {
	case *ir.Return, *ir.Goto:
		return true
	}
	return false
}

// optionalUses returns the first such use of each optional argument of f, or one where it is absent.
func (r *region) optionalUses(f *ir.Func) (uses []optionalUse) {
	byPosition := map[source.Pos]presence{}
	presence{}.note(f.Body, byPosition)
	for _, arg := range f.Args {
		var worst optionalUse
		for _, a := range r.accesses {
			if !arg.Optional || variableOf(a) == nil || variableOf(a).Name != arg.Name {
				continue
			}
			isPresent, isKnown := byPosition[a.Origin.Position()][ir.VarOf(cmp.Or(arg.Descriptor, arg).Addr)]
			if !isPresent && (worst.access == nil || isKnown && !worst.isAbsent) {
				worst = optionalUse{a, isKnown}
			}
		}
		if worst.access != nil {
			uses = append(uses, worst)
		}
	}
	return uses
}

func (c *checker) judgeOptionals(r *region, verdict *Verdict, findings *diag.List) {
	for _, use := range r.optionals {
		name := variableOf(use.access).Name
		if !use.isAbsent {
			verdict.assume(fmt.Sprintf("%s is present where line %d uses it", name, use.access.Pos().Line))
			continue
		}
		f := c.finding(r, diag.OutOfBounds, diag.Error, use.access)
		f.Message = "this line uses the optional argument " + name + ", and is reached only if that is absent"
		f.Fix = fmt.Sprintf("check the test of present(%s)", name)
		findings.Add(f)
	}
}
