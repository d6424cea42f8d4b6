package acc

import (
	"fmt"
	"slices"

	"swsim/internal/acc/abi"
	"swsim/internal/front/directive"
	"swsim/internal/ir"
)

// describe returns the record from which the runtime words a region's findings.
func (r *Region) describe() abi.Region {
	record := abi.Region{Routine: r.Host.Display, OpenMP: r.IsOpenMP, Unset: map[string]ir.ClauseKind{}}
	for _, v := range r.Variables {
		if v.Clause == directive.Private || v.Clause == directive.Local {
			record.Unset[v.Var.Name] = v.Clause
		}
	}
	if r.shortcuts != nil {
		record.Reach = r.shortcuts.reach
	}
	for _, loop := range r.spreadLoops {
		var indices []string
		for _, f := range loop.Nest {
			indices = append(indices, f.Var.Name)
		}
		record.Loops = append(record.Loops, indices)
	}
	record.Scratch = r.calleesScratch()
	r.numbers = map[*ir.Var]int{}
	for _, a := range r.uses {
		root := rootOf(a.ref)
		if _, seen := r.numbers[root]; seen || root == nil || root.Name == "" || !a.mayWrite() {
			continue
		}
		if v := r.variables[root]; v != nil && (v.Class <= ReadOnly || len(v.Carried) > 0 || v.isLost) {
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
	uses := r.usesOfElements(x, throughPointer)
	advice := abi.Variable{Name: name, Unwatched: !r.isWatched(v)}
	if store := firstStore(uses); store != nil {
		advice.Assigned = abi.PlaceOf(store.Position(), r.Pos())
	}
	if _, copied := transfers[v.Clause]; copied {
		advice.Clause = v.Clause
	} else if v.Class != Shared {
		advice.Private = v.Clause
	}
	if v.Clause != "" {
		advice.ClauseAt = abi.PlaceOf(v.Item.Pos, r.Pos())
	}
	advice.Scratch = r.isScratch(uses)
	advice.Aggregate = v.isAggregate()
	operator, onlyUpdates := r.updateOperator(uses)
	spelled := directive.Spelling(operator, r.Host.Language)
	isScalar := len(x.Dims) == 0 && !throughPointer && x.Type.Kind != ir.Struct
	advice.Scalar = isScalar
	inIterations := slices.ContainsFunc(uses, func(a *access) bool { return a.mayWrite() && r.iterationOf[a] != nil })
	switch {
	case v.isAssumedShared:
		advice.Detail = "this is a what-if: --assume shared-scalars keeps " + name + " in main memory, and the compiler probably makes it private"
		advice.Fix, advice.To = fmt.Sprintf("add local(%s), which is right in either case", name), directive.Local
	case !inIterations && r.OneCPE == "" && v.Class <= ReadOnly:
		advice.Detail = "every CPE runs the statements of a region that are outside its spread loops"
		advice.Fix = "move the statement out of the region, or put a loop directive on the loop around it"
	case isScalar && onlyUpdates && !r.calleeTouches(x):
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
	case r.sameInEveryIteration(uses) && r.hasOwnCopy(x):
		advice.Detail = "each iteration has a copy of " + name + ", and writes it back to the same place"
		advice.Fix = fmt.Sprintf("let one iteration store %s, or set it in a loop of its own", name)
	case r.sameInEveryIteration(uses) && advice.Scratch:
		advice.Detail = "an array that no clause names is shared by all CPEs"
		advice.Fix = fmt.Sprintf("add local(%s), so that each CPE has its own in LDM; or private(%s), if it is too large for that", name, name)
		if !throughPointer && !r.calleeTouches(x) {
			advice.To = directive.Local
		}
	}
	if r.IsOpenMP {
		r.adviseForOpenMP(v, uses, &advice)
	}
	return advice
}

// hasOwnCopy reports whether an inner data region gives each iteration a copy of x to work in.
func (r *Region) hasOwnCopy(x *ir.Var) bool {
	return slices.ContainsFunc(r.Pieces, func(piece *Piece) bool {
		return piece.Item.Var == x && piece.Directive.Kind == directive.Data && !piece.SizeOnly
	})
}

func (r *Region) isScratch(uses []*access) bool {
	if len(uses) == 0 || !uses[0].mayWrite() {
		return false
	}
	return uses[0].roams || slices.ContainsFunc(uses[1:], func(a *access) bool { return a.reads || a.vague })
}

// calleesScratch returns the names of the static variables that a callee sets and then reads.
func (r *Region) calleesScratch() (names []string) {
	for _, callee := range r.callees {
		uses := map[*ir.Var][]*access{}
		for _, a := range r.accessesIn(callee.Body) {
			uses[a.ref.Var] = append(uses[a.ref.Var], a)
		}
		for _, v := range callee.Vars {
			isStatic := v.Storage == ir.Static || v.Descriptor != nil && v.Descriptor.Storage == ir.Static
			if isStatic && r.isScratch(uses[v]) {
				names = append(names, v.Name)
			}
		}
	}
	return names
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
	return !subscriptsRead(uses, func(ref *ir.Ref) bool { return r.isSpreadIndex[ref.Var] })
}

// followsIndex reports whether subscripts use no arrays, as those of a histogram do.
func (r *Region) followsIndex(uses []*access) bool {
	return !subscriptsRead(uses, func(ref *ir.Ref) bool { return len(ref.Index) > 0 })
}
