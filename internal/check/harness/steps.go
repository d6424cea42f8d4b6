package harness

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"swsim/internal/analysis/effects"
	"swsim/internal/diag/source"
	"swsim/internal/host/lazy"
	"swsim/internal/ir"
	"swsim/internal/rt"
	"swsim/internal/rt/catalog"
)

// maxPreparation bounds the statements that prepare the arguments of one call.
const maxPreparation = 40

// A step is one statement, without those nested in it unless it is a region.
type step struct {
	stmt        ir.Stmt
	parent      *step
	number, end int // the steps nested in it come before end
	reads, sets []*ir.Var
	updates     []*ir.Var // the integers that it must run to change, since earlier steps read or assign them
	resets      []*ir.Var // the integers that earlier steps assign, and that it may change though it cannot run
	cycleEnd    int       // the steps from here to there may lead back here
	lacks       string    // what keeps it from running
	lacksAt     source.Pos
	isRegion    bool
	isJump      bool
	optional    bool // it is a call, and runs only if nothing else can give its results
	external    bool // its results come from outside the program, and are made up
	kept        bool
}

// rootOf returns the variable that an access starts from, or nil.
func rootOf(r *ir.Ref) (root *ir.Var) {
	if root = r.Var; root == nil {
		ir.ExprRefs(r.Ptr, func(inner *ir.Ref, use ir.Use) {
			if root == nil || use == ir.Address || inner.Scalar == ir.Ptr {
				root = rootOf(inner)
			}
		})
	}
	return root
}

func (s *slicer) collect(body []ir.Stmt, parent *step, regions []*ir.Directive) {
	for _, stmt := range body {
		st := &step{stmt: stmt, parent: parent, number: len(s.steps)}
		s.steps = append(s.steps, st)
		d, _ := stmt.(*ir.Directive)
		if st.isRegion = slices.Contains(regions, d); st.isRegion {
			ir.Walk([]ir.Stmt{d}, func(inner ir.Stmt) bool { s.describe(st, inner); return true })
			st.optional, st.isJump, st.external = false, false, false
			st.reads = slices.DeleteFunc(st.reads, func(v *ir.Var) bool { return isIndexOf(d.Body, v) })
		} else {
			s.describe(st, stmt)
			for _, block := range ir.Blocks(stmt) {
				s.collect(*block, st, regions)
			}
		}
		st.end = len(s.steps)
	}
}

func isIndexOf(body []ir.Stmt, v *ir.Var) (found bool) {
	ir.Walk(body, func(s ir.Stmt) bool {
		f, ok := s.(*ir.For)
		found = found || ok && f.Var == v
		return !found
	})
	return found
}

// describe adds to st what one statement reads, sets and lacks.
func (s *slicer) describe(st *step, stmt ir.Stmt) {
	add := func(list *[]*ir.Var, v *ir.Var) {
		if v != nil && !slices.Contains(*list, v) {
			*list = append(*list, v)
		}
	}
	var read func(r *ir.Ref, use ir.Use)
	read = func(r *ir.Ref, use ir.Use) {
		add(&st.reads, r.Var)
		if use == ir.Address && r.Var != nil { // the array needs its bounds, though only its address is used
			for _, e := range boundsOf(r.Var) {
				ir.ExprRefs(e, read)
			}
		}
	}
	ir.StmtRefs(stmt, func(r *ir.Ref, use ir.Use) {
		if use == ir.Write {
			add(&st.sets, rootOf(r))
		} else {
			read(r, use)
		}
	})
	lacks := ""
	switch stmt := stmt.(type) {
	case *ir.Directive:
		list := stmt.Arguments()
		for _, clause := range stmt.Clauses {
			for _, item := range clause.Items {
				if item.Var != nil {
					list = append(append(list, item.Var.Addr), boundsOf(item.Var)...)
				}
			}
		}
		for _, e := range list {
			ir.ExprRefs(e, read)
		}
	case *ir.Goto, *ir.Switch, *ir.Return:
		st.isJump = true
	case *ir.Invalid:
		lacks, st.optional = stmt.Reason, true
		for _, v := range effects.NamedIn(s.fn, assigningText(effects.StatementText(s.fn.Language, stmt.Pos))) {
			add(&st.sets, v)
		}
	case *ir.Call:
		callee := s.index.callee(s.original, stmt.Func)
		isRuntime := callee == nil && (rt.Defines(stmt.Func) || slices.Contains([]string{readCall, useCall, receiveCall}, stmt.Func))
		switch {
		case stmt.Target != nil:
			lacks = fmt.Sprintf("line %d calls a procedure that only the caller knows", stmt.Pos.Line)
		case callee == nil && !isRuntime && s.index.function(s.index.home(s.original), ir.CPE, stmt.Func) == nil:
			lacks = undefined(stmt.Func)
		case callee != nil && !st.isRegion:
			lacks = s.lacks(callee)
		}
		st.isJump = isRuntime && catalog.Lookup(stmt.Func).Ends()
		st.external = stmt.Func == receiveCall || isRuntime && catalog.Lookup(stmt.Func).Has(catalog.ReceivesData)
		st.optional = !isRuntime || st.external
		for i, arg := range stmt.Args {
			if arg.Type() == ir.Ptr && stmt.Func != readCall && !st.isJump && s.mayWrite(stmt, i) {
				add(&st.sets, rootOf(&ir.Ref{Ptr: arg}))
				// An array that may need packing is passed through a temporary.
				for _, earlier := range s.steps[max(st.number-maxPreparation, 0):st.number] {
					if assign, ok := earlier.stmt.(*ir.Assign); ok && assign.Pos == stmt.Pos && assign.Dst.Var != nil && assign.Dst.Var == ir.VarOf(arg) {
						add(&st.sets, rootOf(&ir.Ref{Ptr: assign.Value}))
					}
				}
			}
		}
	}
	if st.lacks == "" {
		st.lacks, st.lacksAt = lacks, stmt.Position()
	}
}

// mayWrite reports whether a call may store through one of its arguments, or free it.
func (s *slicer) mayWrite(call *ir.Call, number int) bool {
	use := s.index.effects.ArgumentUse(s.original, call, number)
	return use.Writes || use.Vague || use.WritesBehind || catalog.Lookup(call.Func).Kind == catalog.Frees
}

func boundsOf(v *ir.Var) (list []ir.Expr) {
	for _, d := range v.Dims {
		list = append(list, d.Lower, d.Extent, d.Stride)
	}
	return list
}

func undefined(linkName string) string {
	name := strings.TrimSuffix(linkName, "_")
	if _, procedure, inModule := strings.Cut(name, "_MOD_"); inModule {
		name = procedure
	}
	return name + " is called, and none of the files defines it; add the file or folder that does"
}

// lacks returns the first thing that f or its callees need and the tree does not have, or "".
func (s *slicer) lacks(f *ir.Func) string {
	reason, known := s.lacking[f]
	if known {
		return reason
	}
	s.lacking[f] = ""
	ir.Walk(f.Body, func(stmt ir.Stmt) bool {
		switch stmt := stmt.(type) {
		case *ir.Invalid:
			if reason == "" {
				reason = fmt.Sprintf("in %s, %s", f.Display, stmt.Reason)
			}
		case *ir.Call:
			if callee := s.index.callee(f, stmt.Func); reason == "" && callee != nil {
				reason = s.lacks(callee)
			} else if reason == "" && stmt.Target == nil && !rt.Defines(stmt.Func) {
				reason = undefined(stmt.Func)
			}
		}
		return reason == ""
	})
	s.lacking[f] = reason
	return reason
}

var (
	definesPattern = lazy.Regexp(`(?i)\b(call|read|allocate)\b`)
	skipsPattern   = lazy.Regexp(`\([^()]*\)|[=/<>]=|!.*`)
)

// assigningText returns the part of a statement that names what it may set.
func assigningText(text string) string {
	if definesPattern().MatchString(text) {
		return text
	}
	for shorter := ""; shorter != text; {
		shorter, text = text, skipsPattern().ReplaceAllString(text, " ")
	}
	target, _, assigns := strings.Cut(text, "=")
	if !assigns {
		return ""
	}
	return target
}

// findCycles finds the loops, whether they are written as such or with jumps.
func (s *slicer) findCycles() {
	labels := map[ir.Stmt]*step{}
	backFrom := make([]int, len(s.steps)) // the end of the longest cycle that starts at each step
	for _, st := range s.steps {
		switch st.stmt.(type) {
		case *ir.Label:
			labels[st.stmt] = st
		case *ir.For, *ir.Loop:
			if st.end > st.number+1 {
				backFrom[st.number+1] = max(backFrom[st.number+1], st.end)
			}
		}
		for _, to := range ir.Targets(st.stmt) {
			if label := labels[to]; label != nil {
				backFrom[label.number] = max(backFrom[label.number], st.end)
			}
		}
	}
	for first := 0; first < len(s.steps); {
		end := backFrom[first]
		for i := first; i < end; i++ {
			end = max(end, backFrom[i])
		}
		for i := first; i < end; i++ {
			s.steps[i].cycleEnd = end
		}
		first = max(end, first+1)
	}
}

// mayPrecede reports whether a can run before b.
func mayPrecede(a, b *step) bool {
	return a.number < b.number || a.number > b.number && a.number < b.cycleEnd
}

// findUpdates finds the calls that change an integer which is already in use. A made-up
// value can stand for what a call gives n, but not if the old n is the extent of an array.
func (s *slicer) findUpdates() {
	var inUse []*ir.Var
	for _, st := range s.steps {
		if call, isCall := st.stmt.(*ir.Call); isCall && st.optional && !st.external {
			for _, v := range inUse {
				if s.assigns(call, v) {
					st.updates = append(st.updates, v)
					st.sets = append(st.sets, v)
				}
			}
		}
		assign, isAssign := st.stmt.(*ir.Assign)
		if !isAssign || assign.Dst.Scalar.IsFloat() {
			continue
		}
		for _, v := range st.reads {
			if v.Type.Kind == ir.Int && len(v.Dims) == 0 && s.comesFromCaller(v) && !slices.Contains(inUse, v) {
				inUse = append(inUse, v)
			}
		}
	}
}

// findOverwrites finds the steps that may be dropped, and may change an integer that the routine has
// assigned. After k = 0 and call f(k), leaving the call out would make k certainly 0.
func (s *slicer) findOverwrites() {
	var assigned []*ir.Var
	firstAssigned := map[*ir.Var]*step{}
	for _, st := range s.steps {
		assign, isAssign := st.stmt.(*ir.Assign)
		if !isAssign || assign.Dst.Scalar.IsFloat() || assign.Dst.Scalar == ir.Ptr {
			continue
		}
		for _, v := range st.sets {
			if firstAssigned[v] == nil && v.Role != ir.Temporary && steers(v) {
				firstAssigned[v] = st
				assigned = append(assigned, v)
			}
		}
	}
	for _, st := range s.steps {
		if !st.optional && !st.isRegion {
			continue
		}
		for _, v := range assigned {
			switch {
			case !mayPrecede(firstAssigned[v], st) || !s.mayChange(st, v):
			case st.external || st.lacks != "":
				st.resets = append(st.resets, v)
			case s.comesFromCaller(v):
				st.updates = append(st.updates, v)
				st.sets = append(st.sets, v)
			}
		}
	}
}

func (s *slicer) mayChange(st *step, v *ir.Var) bool {
	if slices.Contains(st.sets, v) {
		return true
	}
	call, isCall := st.stmt.(*ir.Call)
	if !isCall {
		return false
	}
	for i, arg := range call.Args {
		if leadsTo(arg, v) && s.mayWrite(call, i) {
			return true
		}
	}
	return st.lacks != "" && v.Role == ir.Shared || !st.external && s.assigns(call, v)
}

// assigns reports whether a call leads to a statement that assigns a scalar.
func (s *slicer) assigns(call *ir.Call, v *ir.Var) bool {
	if v.Storage == ir.Static && s.index.effects.AssignsStatic(s.original, call, v) {
		return true
	}
	for i, arg := range call.Args {
		if leadsTo(arg, v) && s.index.effects.ArgumentUse(s.original, call, i).Writes {
			return true
		}
	}
	return false
}

// leadsTo reports whether an argument is the address of v.
func leadsTo(arg ir.Expr, v *ir.Var) bool {
	address, isAddress := arg.(*ir.Addr)
	return isAddress && address.Ref.Var == v || v.Storage == ir.Based && ir.VarOf(arg) != nil && ir.VarOf(arg) == ir.VarOf(v.Addr)
}

// findOtherNames adds to what each assignment of an integer sets the variables that may
// share its storage, by EQUIVALENCE, another layout of a COMMON block, or a pointer.
func (s *slicer) findOtherNames() {
	pointedAt := sync.OnceValue(func() []*ir.Var {
		return slices.DeleteFunc(slices.Clone(s.original.Vars), func(v *ir.Var) bool {
			return v.Type.Kind != ir.Int || v.Role == ir.Temporary || len(v.Dims) > 0 || !s.index.effects.IsPointedAt(s.original, v)
		})
	})
	for _, st := range s.steps {
		assign, isAssign := st.stmt.(*ir.Assign)
		if !isAssign || assign.Dst.Scalar.IsFloat() || assign.Dst.Scalar == ir.Ptr {
			continue
		}
		v := assign.Dst.Var
		var isOtherName func(other *ir.Var) bool
		switch {
		case v != nil && v.Storage == ir.Static:
			isOtherName = func(other *ir.Var) bool { return effects.Overlap(v, other) }
		case v != nil && storageOf(v) != nil:
			isOtherName = func(other *ir.Var) bool { return other == storageOf(v) }
		case v == nil || v.Storage == ir.Based && v.Role != ir.Argument:
			isOtherName = func(other *ir.Var) bool {
				return slices.ContainsFunc(pointedAt(), func(p *ir.Var) bool { return p.Name == other.Name && p.Pos == other.Pos })
			}
		default:
			continue
		}
		for _, other := range s.fn.Vars {
			if other != v && isOtherName(other) {
				st.sets = append(st.sets, other)
			}
		}
	}
}

// storageOf returns the variable that a Based one lies in, if no pointer leads there.
func storageOf(v *ir.Var) (storage *ir.Var) {
	if v.Storage != ir.Based {
		return nil
	}
	ir.ExprRefs(v.Addr, func(r *ir.Ref, use ir.Use) {
		if use == ir.Address && r.Var != nil && r.Var.Storage != ir.Based {
			storage = r.Var
		}
	})
	return storage
}
