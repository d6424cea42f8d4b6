package harness

import (
	"fmt"
	"slices"
	"strings"

	"swsim/internal/acc"
	"swsim/internal/analysis/depend"
	"swsim/internal/analysis/poly"
	"swsim/internal/diag"
	"swsim/internal/ir"
	"swsim/internal/rt/catalog"
)

// assumeConditions gives a verdict a condition for each fault that the analysis has not
// ruled out. One that rules out a dependence gets a note too.
func (c *checker) assumeConditions(r *region, verdict *Verdict, findings *diag.List) {
	for _, o := range r.obstacles {
		switch o.Kind {
		case depend.Alias:
			verdict.assume(separateArrays)
		case depend.Effect:
			if call, isCall := o.Stmt.(*ir.Call); isCall && hasState(call) {
				verdict.assume(fmt.Sprintf("the order of the calls at line %d does not matter", o.Pos.Line))
			}
		case depend.Gap:
			verdict.doubt("", fmt.Sprintf("line %d, which the analysis cannot follow, is as independent as in the trials", o.Pos.Line))
		}
	}
	var hazards []*depend.Hazard // that provisos avoid
	noted := map[string]bool{}
	for _, o := range r.conflicts {
		conditions, other := c.independenceOf(r, o)
		if !c.followsData(o) {
			hazards = append(hazards, slices.DeleteFunc(slices.Clone(o.Hazards), func(h *depend.Hazard) bool { return c.provisoOf(h) == nil })...)
		}
		isWorthANote := len(conditions) > 0 || c.followsData(o) && other != separateArrays && !o.Write.IsHandedOver() && !o.Other.IsHandedOver()
		if other != "" {
			verdict.assume(other)
			conditions = append(conditions, other)
		}
		verdict.independence = append(verdict.independence, conditions...)
		isKnown := noted[o.Write.Name()] || slices.ContainsFunc(findings.Findings, func(f *diag.Finding) bool {
			return f.Code == diag.Race && (f.Variable == o.Write.Ref.Name() || sameLine(f.Pos, o.Pos))
		})
		if isKnown || !isWorthANote {
			continue
		}
		noted[o.Write.Name()] = true
		f := c.finding(r, diag.Race, diag.Note, o.Write)
		f.Message = "the iterations are independent provided that " + strings.Join(conditions, " and ")
		f.Details = []string{"otherwise " + o.Reason}
		findings.Add(f)
	}
	for _, piece := range r.unfilled() {
		verdict.doubt(piece.Item.Var.Name, fmt.Sprintf("all that %s writes back of %s is assigned first", piece.Clause, piece.Item.Var.Name))
	}
	for _, dropped := range r.unsureDrops() {
		verdict.doubt(dropped.Name(), fmt.Sprintf("the compiler drops %s(%s) too", dropped.Clause, dropped.Name()))
	}
	for _, o := range r.renamings {
		condition := fmt.Sprintf("no iteration uses as %s what it assigns as %s", variableOf(o.Other).Name, variableOf(o.Write).Name)
		verdict.doubt("", condition)
		verdict.independence = append(verdict.independence, condition)
	}
	for _, x := range r.crossings {
		condition := fmt.Sprintf("line %d, which every CPE runs, uses no part of %s that line %d assigns", x.outside.Pos().Line, x.store.Name(), x.store.Pos().Line)
		verdict.doubt("", condition)
		verdict.independence = append(verdict.independence, condition)
	}
	for _, a := range r.lackingMemory() {
		verdict.assume(fmt.Sprintf("%s has memory where line %d uses it", a.Ref.Name(), a.Pos().Line))
	}
	for _, name := range r.unordered {
		verdict.assume("the order of the atomic operations on " + name + " does not matter")
	}
	conditions, open := c.spellProvisos(r, append(hazards, c.assumeBounds(r, verdict)...))
	verdict.assume(conditions...)
	if open {
		verdict.assume("the arrays are large enough")
	}
}

// hasState reports whether what a call of the runtime gives depends on those before it.
func hasState(call *ir.Call) bool {
	kind := catalog.Lookup(call.Func).Kind
	return kind == catalog.Ordered || kind == catalog.Transfers
}

const separateArrays = "pointers lead to separate arrays"

// independenceOf returns the conditions under which a Conflict does not happen: the
// provisos on inputs, and what else it takes or "".
func (c *checker) independenceOf(r *region, o *depend.Obstacle) (provisos []string, other string) {
	switch {
	case o.Write.IsHandedOver() || o.Other.IsHandedOver():
		return nil, fmt.Sprintf("no two iterations meet in %s at %s", o.Write.Name(), linesOf(o.Write, o.Other))
	case c.followsData(o) && o.Write.Node.IsAliased() && len(c.analysis.Tables(o.Write)) == 0:
		return nil, separateArrays
	case c.followsData(o):
		return nil, dataCondition(c.analysis, o)
	}
	provisos, open := c.spellProvisos(r, o.Hazards)
	if open {
		other = fmt.Sprintf("no two iterations meet in %s at %s", o.Write.Name(), linesOf(o.Write, o.Other))
	}
	return provisos, other
}

// assumeBounds states the conditions on subscripts that have no proviso, and returns the other hazards.
func (c *checker) assumeBounds(r *region, verdict *Verdict) (hazards []*depend.Hazard) {
	var unbounded []string
	for _, access := range r.accesses {
		bounds := c.analysis.Bounds(access)
		if tables := c.analysis.Tables(access); len(tables) > 0 && len(bounds) > 0 {
			verdict.assume("the subscripts from " + tableNames(tables) + " are valid")
			continue
		}
		for _, h := range bounds {
			if c.provisoOf(h) != nil {
				hazards = append(hazards, h)
			} else if !slices.Contains(unbounded, access.Name()) && !c.isExcluded(r, h) {
				unbounded = append(unbounded, access.Name())
			}
		}
	}
	if len(unbounded) > 0 {
		verdict.assume("the subscripts of " + strings.Join(unbounded, " and ") + " stay in bounds")
	}
	return hazards
}

// provisoOf returns the proviso under which the trials have avoided a hazard, or nil.
func (c *checker) provisoOf(h *depend.Hazard) poly.Poly {
	if slices.ContainsFunc(c.trials, func(t *trial) bool { return t.unavoidable[h] }) {
		return nil
	}
	for _, t := range c.trials {
		if p := c.provisoOn(h, t.values); p != nil {
			return p
		}
	}
	return nil
}

// spellProvisos writes the provisos of some hazards, and of parallel ones the strictest.
// open says that they leave a hazard out, for want of a proviso or of names for it.
func (c *checker) spellProvisos(r *region, hazards []*depend.Hazard) (list []string, open bool) {
	var system depend.System
	for _, h := range hazards {
		proviso, others := c.provisoOf(h), c.provisos[h]
		isUnnamed := proviso.Has(func(x poly.Atom) bool { return !isNameable(c.analysis.Symbol(x)) })
		if proviso == nil || isUnnamed {
			open = open || isUnnamed || !c.isExcluded(r, h)
			continue
		}
		if r.needsEmptyArray(h) {
			continue
		}
		if i := slices.IndexFunc(others, func(p poly.Poly) bool { return slices.ContainsFunc(others, poly.Const(-2).Sub(p).Equal) }); i >= 0 {
			if differ := c.analysis.SpellUnequal(others[i].Add(poly.Const(1))); !slices.Contains(list, differ) {
				list = append(list, differ)
			}
			continue
		}
		system, _ = system.With(proviso)
	}
	if c.options.IsBrief {
		system, list = c.sumUpExtents(r, system, list)
	}
	system = r.withoutImplied(system)
	for i, row := range system {
		switch mirror := slices.IndexFunc(system, func(other depend.Row) bool { return len(other.P.Add(row.P)) == 0 }); {
		case mirror < 0:
			list = append(list, c.analysis.Spell(row.P))
		case mirror > i:
			list = append(list, c.analysis.SpellEqual(row.P))
		}
	}
	return list, open
}

// sumUpExtents takes the rows about the bounds of allocatable and assumed-shape arrays out of a
// system, if there are several, and adds one condition to list in their place.
func (c *checker) sumUpExtents(r *region, system depend.System, list []string) (depend.System, []string) {
	rest := slices.DeleteFunc(slices.Clone(system), func(row depend.Row) bool {
		return row.P.Has(func(x poly.Atom) bool { return c.analysis.Symbol(x).Node.InDescriptor() })
	})
	if len(system)-len(rest) < 2 {
		return system, list
	}
	var ranges []string
	for _, loop := range c.analysis.Loops {
		if !r.holds(loop.For.Pos) || !c.analysis.OfInputs(loop.Lo) || !c.analysis.OfInputs(loop.Hi) {
			continue
		}
		if text := c.analysis.SpellValue(loop.Lo) + ":" + c.analysis.SpellValue(loop.Hi); !slices.Contains(ranges, text) {
			ranges = append(ranges, text)
		}
	}
	if len(ranges) == 0 {
		return rest, append(list, "the arrays cover the loops")
	}
	return rest, append(list, "the arrays cover the loops over "+strings.Join(ranges, " and "))
}

// dataCondition says what the data must be like for a Conflict that follows it not to happen.
func dataCondition(a *depend.Analysis, o *depend.Obstacle) string {
	if tables := slices.Concat(a.Tables(o.Write), a.Tables(o.Other)); len(tables) > 0 {
		return fmt.Sprintf("the subscripts from %s lead no two iterations to the same element of %s", tableNames(tables), o.Write.Name())
	}
	return "the data leads no two iterations to the same element of " + o.Write.Name()
}

func tableNames(tables []*depend.Table) string {
	var names []string
	for _, t := range tables {
		names = append(names, strings.Split(strings.Split(t.Name, "(")[0], "[")[0])
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), " and ")
}

// isNameable reports whether a condition on an input would mean something to the user.
func isNameable(input *depend.Symbol) bool {
	n := input.Node
	return n.Name != "" && (input.Kind == depend.Scalar || input.Kind != depend.Size && !n.InDescriptor())
}

// isExcluded reports whether the provisos of r's other hazards, and the settings, leave no input for h.
func (c *checker) isExcluded(r *region, h *depend.Hazard) bool {
	if r.needsEmptyArray(h) {
		return true
	}
	if r.assumed == nil {
		r.assumed = depend.System{}
		assume := func(rows ...poly.Poly) {
			if narrowed, ok := r.assumed.With(rows...); ok {
				r.assumed = narrowed
			}
		}
		for _, input := range c.analysis.Inputs {
			if value, isPinned := c.pinned[input]; isPinned {
				assume(atLeast(input.Atom.Poly(), value), atMost(input.Atom.Poly(), value))
			}
		}
		for _, access := range r.accesses {
			for _, bound := range c.analysis.Bounds(access) {
				if p := c.provisoOf(bound); p != nil && len(c.provisos[bound]) == 1 && len(c.analysis.Tables(access)) == 0 {
					assume(p)
				}
			}
		}
	}
	return r.assumed.Feasible() && !slices.Concat(r.assumed, h.When).Feasible()
}

// withoutImplied drops the rows that follow from the others, given that r has work to do.
func (r *region) withoutImplied(system depend.System) depend.System {
	var running depend.System
	if len(r.loops) > 0 {
		if ways := r.loops[0].Running(0); len(ways) == 1 {
			running = ways[0]
		}
	}
	if len(system) > maxConditions || !slices.Concat(system, running).Feasible() {
		return system
	}
	for i := len(system) - 1; i >= 0; i-- {
		others := slices.Delete(slices.Clone(system), i, i+1)
		if !slices.Concat(others, running).Allows(depend.Negate(system[i].P)) {
			system = others
		}
	}
	return system
}

// needsEmptyArray reports whether a race lies only where an array that r uses has no elements.
func (r *region) needsEmptyArray(h *depend.Hazard) bool {
	return h.Dimension == nil && slices.ContainsFunc(r.extents, func(extent poly.Poly) bool { return !h.When.Allows(atLeast(extent, 1)) })
}

// unsureDrops returns the clauses that the lowering has dropped, and that may change
// the result under a compiler which follows them.
func (r *region) unsureDrops() (list []acc.Dropped) {
	for _, lowered := range r.Regions {
		for _, dropped := range lowered.Dropped {
			isAssigned := slices.ContainsFunc(r.accesses, func(a *depend.Access) bool {
				root := a.Node.Root().Var
				return a.Write && (a.Ref.Name() == dropped.Name() || root != nil && root.Name == dropped.Name())
			})
			if dropped.LosesOld() || dropped.LosesNew() && isAssigned {
				list = append(list, dropped)
			}
		}
	}
	return list
}

// lackingMemory returns the first access to each array that the routine may have freed, or not allocated.
func (r *region) lackingMemory() (list []*depend.Access) {
	for _, a := range r.accesses {
		isListed := slices.ContainsFunc(list, func(other *depend.Access) bool { return other.Ref.Name() == a.Ref.Name() })
		if a.MayLackMemory && a.Ref.Name() != "" && !isListed {
			list = append(list, a)
		}
	}
	return list
}
