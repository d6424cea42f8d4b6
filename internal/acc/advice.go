package acc

import (
	"fmt"
	"slices"

	"swsim/internal/acc/abi"
	"swsim/internal/acc/directive"
	"swsim/internal/diag"
	"swsim/internal/ir"
	"swsim/internal/poly"
)

// describe returns the record from which the runtime words a region's findings.
func (r *Region) describe() abi.Region {
	record := abi.Region{Unset: map[string]ir.ClauseKind{}}
	for _, v := range r.Variables {
		if v.Clause == directive.Private || v.Clause == directive.Local {
			record.Unset[v.Var.Name] = v.Clause
		}
	}
	if r.shortcuts != nil {
		record.Reach = r.shortcuts.reach
	}
	for _, loop := range r.spreadLoops() {
		var indices []string
		for _, f := range loop.Nest {
			indices = append(indices, f.Var.Name)
		}
		record.Loops = append(record.Loops, indices)
	}
	r.numbers = map[*ir.Var]int{}
	for _, a := range r.uses {
		root := rootOf(a.ref)
		if _, seen := r.numbers[root]; seen || root == nil || root.Name == "" || !a.mayWrite() {
			continue
		}
		if v := r.variables[root]; v != nil && (v.Class <= ReadOnly || len(v.Carried)+len(v.lostReads) > 0) {
			r.numbers[root] = len(record.Variables)
			record.Variables = append(record.Variables, r.advise(v))
		}
	}
	return record
}

// numberOf returns the number of v in the region's record.
func (r *Region) numberOf(v *Variable) ir.Expr { return ir.Int64(int64(r.numbers[v.Var])) }

// advise says what to do about a race on v, or about the loss of its value.
func (r *Region) advise(v *Variable) abi.Variable {
	x, name := v.Var, v.Var.Name
	throughPointer := x.Type.Kind == ir.Pointer && len(x.Dims) == 0 && !v.is(writes)
	uses := slices.DeleteFunc(slices.Clone(r.uses), func(a *access) bool {
		return rootOf(a.ref) != x || (a.ref.Var == nil) != throughPointer
	})
	advice := abi.Variable{Name: name, Unwatched: !r.isWatched(v)}
	if store := firstStore(uses); store != nil {
		advice.Assigned = abi.PlaceOf(store.Position(), r.Pos())
	}
	if _, copied := transfers[v.Clause]; copied {
		advice.Clause, advice.ClauseAt = v.Clause, abi.PlaceOf(v.Item.Pos, r.Pos())
	}
	operator, onlyUpdates := r.updateOperator(uses)
	spelled := directive.Spelling(operator, r.Host.Language)
	isScalar := len(x.Dims) == 0 && !throughPointer && x.Type.Kind != ir.Struct
	advice.Scalar = isScalar
	inIterations := slices.ContainsFunc(uses, func(a *access) bool { return a.mayWrite() && r.iterationOf[a] != nil })
	switch {
	case v.Reason == assumedShared:
		advice.Detail = "this is a what-if: --assume shared-scalars keeps " + name + " in main memory, and the compiler probably makes it private"
		advice.Fix, advice.To = fmt.Sprintf("add local(%s), which is right in either case", name), directive.Local
	case !inIterations && r.OneCPE == "" && v.Class <= ReadOnly:
		advice.Detail = "every CPE runs the statements of a region that are outside its spread loops"
		advice.Fix = "move the statement out of the region, or put a loop directive on the loop around it"
	case isScalar && onlyUpdates:
		advice.Fix = fmt.Sprintf("add reduction(%s:%s)", spelled, name)
		if advice.Clause != "" {
			advice.Fix = fmt.Sprintf("write reduction(%s:%s) in place of %s(%s)", spelled, name, advice.Clause, name)
		}
		advice.To, advice.Operator = directive.Reduction, spelled
	case isScalar && r.calleeTouches(x):
		advice.Detail = name + " stays in main memory, because a procedure that the region calls uses it too"
		advice.Fix = fmt.Sprintf("pass %s to that procedure as an argument, so that each CPE can have its own", name)
	case isScalar && operator != "":
		advice.Fix = fmt.Sprintf("%s carries a running value from one iteration to the next: compute it from the loop index, set it at the start of each iteration, or update it under atomic capture", name)
	case isScalar && v.is(reads):
		advice.Fix = fmt.Sprintf("assign %s in every iteration before it is read, or run this loop serially", name)
	case isScalar:
		advice.Fix = fmt.Sprintf("only one iteration may assign %s: use a reduction, or store each iteration's value in an array and choose after the loop", name)
	case onlyUpdates && (r.sameInEveryIteration(uses) || !r.followsIndex(uses)):
		advice.Fix = fmt.Sprintf("put atomic before the update of %s, or give each iteration its own elements and combine them afterwards", name)
	case r.sameInEveryIteration(uses) && r.isScratch(uses):
		advice.Detail = "an array that no clause names is shared by all CPEs"
		advice.Fix = fmt.Sprintf("add local(%s), so that each CPE has its own in LDM; or private(%s), if it is too large for that", name, name)
		if !throughPointer && len(v.uses) == r.hostFacts.useCount[x] && x.Role != ir.Argument && x.Role != ir.Shared {
			advice.To = directive.Local
		}
	}
	return advice
}

// usesOfReduced returns the accesses to the elements that a reduction combines.
func (r *Region) usesOfReduced(v *Variable) []*access {
	return slices.DeleteFunc(slices.Clone(r.uses), func(a *access) bool {
		return rootOf(a.ref) != v.Var || (a.ref.Var == nil) != isPointerSection(v.Item)
	})
}

// checkReductions reports code that does not use a reduction as its clause says.
func (c *classifier) checkReductions() {
	r := c.Region
	for _, v := range r.Variables {
		if v.Class != Reduced || len(r.spreadLoops()) == 0 {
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

func (r *Region) isScratch(uses []*access) bool {
	if len(uses) == 0 || !uses[0].mayWrite() {
		return false
	}
	return uses[0].roams || slices.ContainsFunc(uses[1:], func(a *access) bool { return a.reads || a.vague })
}

// subscriptsRead returns whether any subscript of uses reads a place that satisfies test.
func subscriptsRead(uses []*access, test func(*ir.Ref) bool) (found bool) {
	for _, a := range uses {
		for _, x := range a.ref.Index {
			ir.ExprRefs(x.Sub, func(r *ir.Ref, _ ir.Use) { found = found || test(r) })
		}
	}
	return found
}

func (r *Region) sameInEveryIteration(uses []*access) bool {
	return !subscriptsRead(uses, func(ref *ir.Ref) bool { return r.isSpreadIndex(ref.Var) })
}

// followsIndex reports whether subscripts use no arrays, as those of a histogram do.
func (r *Region) followsIndex(uses []*access) bool {
	return !subscriptsRead(uses, func(ref *ir.Ref) bool { return len(ref.Index) > 0 })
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

var reductionOps = map[ir.Op]string{ir.Add: "+", ir.Sub: "+", ir.Mul: "*", ir.Max: "max", ir.Min: "min", ir.And: "&", ir.Or: "|", ir.Xor: "^"}

// operatorOf recognises x = x op y, and if (y > x) x = y.
func (r *Region) operatorOf(store *access) string {
	assign, ok := store.stmt.(*ir.Assign)
	if !ok || assign.Dst != store.ref {
		return ""
	}
	if operator, _ := ir.LogicalUpdate(assign); operator != "" {
		return operator
	}
	old := poly.Key(&ir.Load{Ref: assign.Dst})
	isLogical := assign.Dst.Var != nil && assign.Dst.Var.Type.Kind == ir.Logical
	var find func(e ir.Expr, operator string) string
	find = func(e ir.Expr, operator string) string {
		switch e := e.(type) {
		case *ir.Load:
			if poly.Key(e) == old {
				return operator
			}
		case *ir.Convert:
			return find(e.X, operator)
		case *ir.Math:
			if op := map[string]string{"fmax": "max", "fmin": "min"}[e.Name]; op != "" {
				return find(&ir.Binary{Op: map[string]ir.Op{"max": ir.Max, "min": ir.Min}[op], X: e.Args[0], Y: e.Args[1]}, operator)
			}
		case *ir.Binary:
			op := reductionOps[e.Op]
			if isLogical && (op == "&" || op == "|") {
				op += op
			}
			if op == "" || operator != "" && op != operator {
				return ""
			}
			if found := find(e.X, op); found != "" || e.Op == ir.Sub {
				return found
			}
			return find(e.Y, op)
		}
		return ""
	}
	if operator := find(assign.Value, ""); operator != "" {
		return operator
	}
	return r.extremumOf(assign, old)
}

func (r *Region) extremumOf(assign *ir.Assign, old string) (operator string) {
	ir.Walk(r.body(), func(s ir.Stmt) bool {
		test, ok := s.(*ir.If)
		if !ok || len(test.Then) != 1 || test.Then[0] != assign || len(test.Else) > 0 {
			return true
		}
		if c, ok := test.Cond.(*ir.Binary); ok && c.Op >= ir.Lt && c.Op <= ir.Ge {
			x, y, value, less := poly.Key(c.X), poly.Key(c.Y), poly.Key(assign.Value), c.Op <= ir.Le
			if x == old && y == value || y == old && x == value {
				operator = map[bool]string{true: "max", false: "min"}[less == (x == old)]
			}
		}
		return false
	})
	return operator
}
