package harness

import (
	"fmt"
	"slices"
	"strings"

	"swsim/internal/depend"
	"swsim/internal/diag"
	"swsim/internal/poly"
)

// maxConditions is how many conditions a reason lists.
const maxConditions = 16

// noteConditions adds a note for each dependence that only the inputs rule out, and
// returns all the conditions that the verdict rests on.
func (c *checker) noteConditions(r *region, findings *diag.List) string {
	var conditions, noted []string
	assume := func(list ...string) {
		for _, condition := range list {
			if !slices.Contains(conditions, condition) {
				conditions = append(conditions, condition)
			}
		}
	}
	for _, o := range r.obstacles {
		condition := ""
		switch {
		case o.Kind == depend.Alias, o.Kind == depend.Conflict && c.followsData(o) && o.Write.Node.IsAliased() && len(c.analysis.Tables(o.Write)) == 0:
			assume("pointers lead to separate arrays")
		case o.Kind != depend.Conflict:
		case c.followsData(o):
			condition = dataCondition(c.analysis, o)
		default:
			condition = strings.Join(c.conditionsFor(o.Hazards), " and ")
		}
		if condition == "" || slices.Contains(noted, o.Write.Name()) || slices.ContainsFunc(findings.Findings, func(f *diag.Finding) bool {
			return f.Code == diag.Race && (f.Variable == o.Write.Ref.Name() || sameLine(f.Pos, o.Pos))
		}) {
			continue
		}
		assume(condition)
		noted = append(noted, o.Write.Name())
		findings.Add(diag.Finding{Code: diag.Race, Severity: diag.Note, Pos: o.Pos, Variable: o.Write.Ref.Name(), Routine: c.fn.Display, Region: r.Directive.Pos,
			Message: "the iterations are independent provided that " + condition, Details: []string{"otherwise " + o.Reason}})
	}
	var hazards []*depend.Hazard
	for _, access := range r.accesses {
		bounds := c.analysis.Bounds(access)
		if tables := c.analysis.Tables(access); len(tables) > 0 && len(bounds) > 0 {
			assume("the subscripts from " + tableNames(tables) + " are valid")
		} else {
			hazards = append(hazards, bounds...)
		}
	}
	assume(c.conditionsFor(hazards)...)
	if len(conditions) > maxConditions {
		conditions = append(conditions[:maxConditions], "and the like")
	}
	if len(conditions) == 0 {
		return ""
	}
	return "provided that " + strings.Join(conditions, ", ")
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

// conditionsFor spells what the trials have assumed to avoid some hazards. Of
// parallel conditions it keeps the strictest.
func (c *checker) conditionsFor(hazards []*depend.Hazard) (list []string) {
	var system depend.System
	for _, h := range hazards {
		if slices.ContainsFunc(c.trials, func(t *trial) bool { return t.unavoidable[h] }) {
			continue
		}
		escapes := h.Escapes()
		if i := slices.IndexFunc(escapes, func(p poly.Poly) bool { return slices.ContainsFunc(escapes, poly.Const(-2).Sub(p).Equal) }); i >= 0 {
			if differ := c.analysis.SpellUnequal(escapes[i].Add(poly.Const(1))); !slices.Contains(list, differ) {
				list = append(list, differ)
			}
			continue
		}
		for _, t := range c.trials {
			escape := t.assumed[h]
			for _, p := range escapes {
				if t.values.Of(p) >= 0 && (escape == nil || len(p) < len(escape)) {
					escape = p
				}
			}
			if escape != nil && !escape.Has(func(x poly.Atom) bool { return !isNameable(c.analysis.Symbol(x)) }) {
				if narrowed, ok := system.With(escape); ok {
					system = narrowed
				}
				break
			}
		}
	}
	for i, row := range system {
		switch mirror := slices.IndexFunc(system, func(other depend.Row) bool { return len(other.P.Add(row.P)) == 0 }); {
		case mirror < 0:
			list = append(list, c.analysis.Spell(row.P))
		case mirror > i:
			list = append(list, c.analysis.SpellEqual(row.P))
		}
	}
	return list
}

// isNameable reports whether a condition on an input would mean something to the user.
func isNameable(input *depend.Symbol) bool {
	n := input.Node
	return n.Name != "" && (input.Kind == depend.Scalar || input.Kind != depend.Size && !n.InDescriptor())
}
