package acc

import (
	"cmp"
	"fmt"
	"slices"

	"swsim/internal/acc/abi"
	"swsim/internal/analysis/depend"
	"swsim/internal/analysis/effects"
	"swsim/internal/analysis/loops"
	"swsim/internal/diag"
	"swsim/internal/front/directive"
	"swsim/internal/ir"
)

func (c *classifier) applyReduction(d *ir.Directive, clause *ir.Clause, item ir.Item, v *Variable) {
	if elem := elementType(item); !reduces(clause.Operator, elem, c.Host.Language) {
		c.diags.Errorf(diag.Compile, item.Pos, "%s, of type %s, cannot be reduced with this operator", v.Var.Name, elem.Name)
		return
	}
	c.checkExtent(clause, item)
	loop := c.loopAt[loops.First(d.Body)]
	dealt := governsLoop(d) && loop != nil && loop.Directive == d && loop.Dealing != Tiled
	if v.Class == Reduced || d != c.Directive && !dealt {
		return // an inner loop runs on one CPE, which needs no partial results
	}
	if d == c.Directive || c.usedOnlyInReductions(v, clause.Operator) {
		v.Clause, v.Item, v.Operator = clause.Kind, item, clause.Operator
		v.set(Reduced, "reduction")
		return
	}
	loop.Reductions = append(loop.Reductions, &Variable{Var: v.Var, Class: Reduced, Item: item, Operator: clause.Operator})
	if !c.declaredInside(v.Var) {
		v.Clause, v.Item = clause.Kind, item
		v.set(Returned, "reduced by a loop, and used beyond it")
	}
}

func (c *classifier) usedOnlyInReductions(v *Variable, operator string) bool {
	inside := 0
	for _, loop := range c.Loops {
		for clause, item := range itemsOf(loop.Directive, directive.Reduction) {
			if loop.Dealing != Tiled && item.Var == v.Var && clause.Operator == operator {
				inside += countUses(c.accessesIn(loop.Directive.Body), v.Var)
			}
		}
	}
	return inside == len(v.uses)
}

func reduces(operator string, t *ir.Type, language ir.Language) bool {
	integer := t.Kind == ir.Int || t.Kind == ir.Uint || t.Kind == ir.Logical && language == ir.C
	switch operator {
	case "+", "*":
		return integer || t.Kind == ir.Real || t.Kind == ir.Complex
	case "max", "min":
		return integer || t.Kind == ir.Real
	case "&", "|", "^":
		return integer
	}
	return t.Kind == ir.Logical || language == ir.C && (integer || t.Kind == ir.Real)
}

// checkReductions reports code that does not use a reduction as its clause says.
func (c *classifier) checkReductions() {
	r := c.Region
	for _, v := range r.Variables {
		if v.Class != Reduced || len(r.spreadLoops) == 0 {
			continue
		}
		name, declared := v.Var.Name, directive.Spelling(v.Operator, r.Host.Language)
		warn := func(code diag.Code, s ir.Stmt, message, fix string) {
			r.diags.Add(diag.Finding{Code: code, Severity: diag.Warning, Pos: s.Position(), Variable: name, Message: message, Fix: fix,
				Related: []diag.Related{{Pos: v.Item.Pos, Message: "the reduction"}}, Routine: r.Host.Display, Region: r.Pos()})
		}
		uses := r.usesOfReduced(v)
		// C may write a logical reduction with a bitwise operator, and the reverse.
		if operator, _ := r.updateOperator(uses); operator != "" && operator[0] != v.Operator[0] && v.Operator[0] != '.' {
			used := directive.Spelling(operator, r.Host.Language)
			warn(diag.Directive, firstStore(uses), fmt.Sprintf("%s is updated with %s, but its partial results are combined with %s", name, used, declared),
				fmt.Sprintf("write reduction(%s:%s)", used, name))
		}
		if reset := r.resetOf(uses); reset != nil && !r.isSetJustBefore(v.Var) {
			warn(diag.Directive, reset, fmt.Sprintf("this sets only each CPE's partial result: the value that %s has before the region is still combined with those", name),
				fmt.Sprintf("set %s before the region", name))
		} else if r.isNeverSet(v) {
			r.diags.Add(diag.Finding{Code: diag.Uninitialized, Severity: diag.Warning, Pos: v.Item.Pos, Variable: name, Routine: r.Host.Display, Region: r.Pos(),
				Message: fmt.Sprintf("the reduction starts from the value of %s, which is never set", name),
				Related: []diag.Related{{Pos: v.Var.Pos, Message: name + " is declared here, and starts unset"}},
				Fix:     fmt.Sprintf("give %s its first value before the region", name)})
		}
		for _, a := range uses {
			if assign, ok := a.stmt.(*ir.Assign); ok && a.reads && r.iterationOf[a] != nil && len(assign.Dst.Index) > 0 &&
				rootOf(assign.Dst) != v.Var && (assign.Dst.Var == nil || r.classOf(assign.Dst.Var) == Shared) &&
				len(c.exposed(c.iterations[r.iterationOf[a]], v, false)) > 0 {
				warn(diag.Race, a.stmt, fmt.Sprintf("%s is used here, but inside the loop it holds only this CPE's partial result", name),
					"use it after the loop; a running total needs a serial loop")
			}
		}
	}
}

// resetOf returns the statement that starts a reduction variable at a constant before its loop, or nil.
func (r *Region) resetOf(uses []*access) ir.Stmt {
	if len(uses) == 0 || r.iterationOf[uses[0]] != nil || !uses[0].writes {
		return nil
	}
	if assign, ok := uses[0].stmt.(*ir.Assign); ok {
		if _, isConst := assign.Value.(*ir.Const); isConst {
			return assign
		}
	}
	return nil
}

// isSetJustBefore reports whether the host may assign x before each start of the region: earlier in the same loop or function.
func (r *Region) isSetJustBefore(x *ir.Var) (isSet bool) {
	isPast := false
	ir.Walk(r.Host.Body, func(s ir.Stmt) bool {
		isPast = isPast || s == ir.Stmt(r.Directive)
		switch s.(type) {
		case *ir.For, *ir.Loop:
			isSet = isSet && (isPast || !slices.Contains(ir.Directives([]ir.Stmt{s}), r.Directive))
		}
		ir.StmtRefs(s, func(ref *ir.Ref, use ir.Use) { isSet = isSet || !isPast && rootOf(ref) == x && use != ir.Read })
		return !isPast
	})
	return isSet
}

// isNeverSet reports whether a reduction variable is local, is read after the region, and has no value on any way there.
func (r *Region) isNeverSet(v *Variable) bool {
	x := v.Var
	if x.Storage != ir.Auto || x.Role != ir.Local || r.hostFacts == nil || v.Item.IsPointerSection() || r.hostFacts.holdsOthers[x] {
		return false
	}
	isSet, isPast, repeats := false, false, false
	ir.Walk(r.Host.Body, func(s ir.Stmt) bool {
		if s == ir.Stmt(r.Directive) {
			isPast = true
			return false
		}
		_, isLabel := s.(*ir.Label)
		repeats = repeats || !isPast && (isLabel || slices.Contains(ir.Directives([]ir.Stmt{s}), r.Directive))
		ir.StmtRefs(s, func(ref *ir.Ref, use ir.Use) { isSet = isSet || ref.Var == x && use != ir.Read && (!isPast || repeats) })
		return true
	})
	return !isSet && r.after(v.Named()).Within.Liveness == effects.Read
}

// usesOfReduced returns the accesses to the elements that a reduction combines.
func (r *Region) usesOfReduced(v *Variable) []*access {
	return r.usesOfElements(v.Var, v.Item.IsPointerSection())
}

// updateOperator returns the reduction operator that all stores among uses
// apply to the old value, or "", and whether the value has no other use.
func (r *Region) updateOperator(uses []*access) (operator string, onlyUpdates bool) {
	updates, reads := 0, 0
	for _, a := range uses {
		if !a.mayWrite() {
			reads++
			continue
		}
		op := r.operatorOf(a)
		if op == "" || operator != "" && op != operator {
			return "", false
		}
		operator, updates = op, updates+1
	}
	return operator, operator != "" && reads == updates
}

// operatorOf recognises x = x op y, and if (y > x) x = y.
func (r *Region) operatorOf(store *access) string {
	assign, ok := store.stmt.(*ir.Assign)
	if !ok || assign.Dst != store.ref {
		return ""
	}
	operator, _ := depend.Update(assign)
	return cmp.Or(operator, r.extrema[assign])
}

// reduce returns one step of a reduction, over the host's variables. A scalar
// goes through a temporary, so that it can stay in a register.
func (r *Region) reduce(in scope, v *Variable, step string) []ir.Stmt {
	item, pos := v.Item, v.Item.Pos
	offset, size, _ := byteRange(item)
	whole := ir.VarRef(v.Var, pos)
	if whole.Scalar == ir.Void || item.IsPointerSection() {
		return []ir.Stmt{call(pos, step, r.reductionRecord(v), add(startOf(item, v.Var), offset), size)}
	}
	spill := in.declare(&ir.Var{Type: v.Var.Type, Space: ir.Private})
	var code []ir.Stmt
	if step != abi.Identity || !slices.Contains(r.Variables, v) {
		code = append(code, ir.Set(pos, spill, &ir.Load{Ref: whole}))
	}
	code = append(code, call(pos, step, r.reductionRecord(v), addressOf(spill), size))
	if step != abi.Contribute {
		code = append(code, ir.Set(pos, v.Var, ir.Get(spill)))
	}
	return code
}

func (r *Region) reductionRecord(v *Variable) ir.Expr {
	if r.reductions[v.Item.Pos] == nil {
		elem := elementType(v.Item)
		r.reductions[v.Item.Pos] = r.constant(abi.Reduction{Operator: v.Operator, Kind: elem.Kind, Size: elem.Size})
	}
	return r.reductions[v.Item.Pos]
}
