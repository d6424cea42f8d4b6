package acc

import (
	"fmt"
	"slices"

	"swsim/internal/analysis/effects"
	"swsim/internal/diag"
	"swsim/internal/front/directive"
	"swsim/internal/ir"
)

// A clause applies only to the text of its directive. A procedure that is called
// there and names the variable itself uses the original in main memory.

// sameVariable reports whether x and y, in any two procedures, name shared storage.
func sameVariable(x, y *ir.Var) bool {
	if isHostAssociated(x, y) {
		return true
	}
	if x.Descriptor != nil && y.Descriptor != nil {
		return effects.Overlap(x.Descriptor, y.Descriptor)
	}
	return effects.Overlap(x, y)
}

// isHostAssociated reports whether y is how an internal procedure knows its host's x.
func isHostAssociated(x, y *ir.Var) bool {
	return x != y && x.Role != ir.Temporary && x.Name == y.Name && x.Pos == y.Pos && y.Storage == ir.Based
}

func (r *Region) calleeTouches(x *ir.Var) bool {
	return slices.ContainsFunc(r.callees, func(f *ir.Func) bool {
		return slices.ContainsFunc(f.Vars, func(v *ir.Var) bool { return sameVariable(x, v) })
	})
}

// checkPrivateOriginals applies checkOriginal to what clauses make private.
func (r *Region) checkPrivateOriginals() {
	for _, d := range r.directives() {
		for clause, item := range itemsOf(d, directive.Private, directive.Local, directive.FirstPrivate, directive.Reduction) {
			if item.Var == nil {
				continue
			}
			var uses []*access
			if v := r.variables[item.Var]; v != nil {
				uses = v.uses
			}
			r.checkOriginal(d, clause.Kind, item, uses)
		}
	}
}

// checkOriginal reports a procedure that uses the original of an item, if it or
// the CPE's copy is assigned. uses are the accesses to the copy.
func (r *Region) checkOriginal(d *ir.Directive, clause ir.ClauseKind, item ir.Item, uses []*access) {
	name, assigned := item.Var.Name, slices.ContainsFunc(uses, writes)
	for _, callee := range r.calleesOf(d.Body) {
		for _, a := range r.accessesIn(callee.Body) {
			if a.ref.Var == nil || !sameVariable(item.Var, a.ref.Var) || !a.writes && !(assigned && a.reads) {
				continue
			}
			r.diags.Add(diag.Finding{Code: diag.Directive, Severity: diag.Warning, Pos: item.Pos, Variable: name, Routine: r.Host.Display, Region: r.Pos(),
				Message: fmt.Sprintf("%s gives each CPE a copy of %s, but %s uses the original, and neither sees what the other assigns", clause, name, callee.Display),
				Related: []diag.Related{{Pos: a.stmt.Position(), Message: callee.Display + " uses it in main memory here"}},
				Fix:     fmt.Sprintf("pass %s to %s as an argument", name, callee.Display)})
			return
		}
	}
}
