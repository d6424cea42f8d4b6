package harness

import (
	"fmt"
	"slices"
	"strings"

	"swsim/internal/analysis/effects"
	"swsim/internal/check/compare"
	"swsim/internal/diag/source"
	"swsim/internal/front/directive"
	"swsim/internal/host/lazy"
	"swsim/internal/ir"
	"swsim/internal/rt"
	"swsim/internal/rt/catalog"
)

// maxPreparation bounds the statements that prepare the arguments of one call.
const maxPreparation = 40

// A slicer cuts a routine down to its regions and the statements that they need.
type slicer struct {
	index    *Index
	routine  *Routine
	original *ir.Func // whose place in the tree resolves names
	fn       *ir.Func
	steps    []*step // the statements outside regions, and the regions, in order
	lacking  map[*ir.Func]string
	standIns map[*ir.Var]*ir.Var
}

// A step is one statement, without those nested in it unless it is a region.
type step struct {
	stmt        ir.Stmt
	parent      *step
	number, end int // the steps nested in it come before end
	reads, sets []*ir.Var
	lacks       string // what keeps it from running
	lacksAt     source.Pos
	isRegion    bool
	isJump      bool
	optional    bool // it is a call, and runs only if nothing else can give its results
	external    bool // its results come from outside the program, and are made up
	kept        bool
}

// slice edits f, a copy of original. It removes the regions that cannot run, and
// returns why by their positions. withReaders keeps the code that uses their results.
func (r *Routine) slice(original, f *ir.Func, wanted map[source.Pos]bool, withReaders bool) map[source.Pos]Refusal {
	s := &slicer{index: r.index, routine: r, original: original, fn: f, lacking: map[*ir.Func]string{}, standIns: map[*ir.Var]*ir.Var{}}
	s.quieten(&f.Body, Regions(f))
	s.collect(f.Body, nil, Regions(f))
	refused := map[source.Pos]Refusal{}
	for _, region := range s.steps {
		if !region.isRegion || !wanted[region.stmt.Position()] {
			continue
		}
		needed := s.neededBy(region)
		if i := slices.IndexFunc(needed, func(st *step) bool { return st.lacks != "" }); i == 0 {
			refused[region.stmt.Position()] = Refusal{region.lacks, region.lacksAt}
		} else if i > 0 {
			refused[region.stmt.Position()] = Refusal{fmt.Sprintf("it needs line %d: %s", needed[i].stmt.Position().Line, needed[i].lacks), needed[i].lacksAt}
		} else {
			if withReaders {
				needed = append(needed, s.readersAfter(region)...)
			}
			for _, st := range needed {
				st.kept = true
			}
		}
	}
	byStmt := map[ir.Stmt]*step{}
	for _, st := range s.steps {
		byStmt[st.stmt] = st
	}
	f.Body = s.keep(f.Body, byStmt, wanted)
	return refused
}

// quieten turns the printing outside regions into plain reads, and removes the
// rest of input and output, other than the items of a READ.
func (s *slicer) quieten(block *[]ir.Stmt, regions []*ir.Directive) {
	var visit func(block *[]ir.Stmt)
	visit = func(block *[]ir.Stmt) {
		var result []ir.Stmt
		for _, stmt := range *block {
			if d, ok := stmt.(*ir.Directive); !ok || !slices.Contains(regions, d) {
				for _, inner := range ir.Blocks(stmt) {
					visit(inner)
				}
			}
			if call, ok := stmt.(*ir.Call); ok && s.isTransfer(call) {
				result = append(result, silent(call, s.index.effects.IsInput(call))...)
				result = append(result, compare.Zeroing(call)...)
			} else {
				result = append(result, stmt)
			}
		}
		*block = result
	}
	visit(block)
}

func (s *slicer) isTransfer(call *ir.Call) bool {
	kind := catalog.Lookup(call.Func).Kind
	return (kind == catalog.Prints || kind == catalog.Transfers) && s.index.callee(s.original, call.Func) == nil
}

// silent returns what uses the values that a call of input or output does.
func silent(call *ir.Call, isInput bool) []ir.Stmt {
	values := slices.DeleteFunc(slices.Clone(call.Args), func(e ir.Expr) bool { return e.Type() == ir.Ptr })
	switch {
	case call.Func == catalog.ItemCall && isInput:
		return []ir.Stmt{&ir.Call{At: call.At, Func: call.Func, Args: call.Args}}
	case call.Func == catalog.ItemCall:
		return []ir.Stmt{&ir.Call{At: call.At, Func: readCall, Args: []ir.Expr{call.Args[0], call.Args[2], call.Args[3]}}}
	case len(values) > 0:
		return []ir.Stmt{&ir.Call{At: call.At, Func: useCall, Args: values}}
	}
	return nil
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
		isRuntime := callee == nil && (rt.Defines(stmt.Func) || stmt.Func == readCall || stmt.Func == useCall)
		switch {
		case stmt.Target != nil:
			lacks = fmt.Sprintf("line %d calls a procedure that only the caller knows", stmt.Pos.Line)
		case callee == nil && !isRuntime && s.index.function(s.index.home(s.original), ir.CPE, stmt.Func) == nil:
			lacks = undefined(stmt.Func)
		case callee != nil && !st.isRegion:
			lacks = s.lacks(callee)
		}
		st.isJump = isRuntime && catalog.Lookup(stmt.Func).Ends()
		st.external = isRuntime && catalog.Lookup(stmt.Func).Has(catalog.ReceivesData)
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

// mayWrite reports whether a call may store through one of its arguments.
func (s *slicer) mayWrite(call *ir.Call, number int) bool {
	use := s.index.effects.ArgumentUse(s.original, call, number)
	return use.Writes || use.Vague || use.WritesBehind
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

// mayPrecede reports whether a can run before b.
func mayPrecede(a, b *step) bool {
	for outer := b.parent; outer != nil && a.number > b.number; outer = outer.parent {
		switch outer.stmt.(type) {
		case *ir.For, *ir.Loop:
			if a.number < outer.end {
				return true
			}
		}
	}
	return a.number < b.number
}

// comesFromCaller reports whether v has a made-up value from the start.
func (s *slicer) comesFromCaller(v *ir.Var) bool {
	if v.Descriptor != nil {
		v = v.Descriptor
	}
	return v.Storage == ir.Static || v.Role == ir.Argument || slices.Contains(s.fn.Params, v) || v.Storage == ir.Based && slices.Contains(s.fn.Params, ir.VarOf(v.Addr))
}

// steers reports whether the value of v may be more than data: a subscript, a size or an address.
func steers(v *ir.Var) bool {
	kind := v.Type.Kind
	return kind != ir.Real && kind != ir.Complex && kind != ir.Character
}

// neededBy returns first, and then the statements that it depends on.
func (s *slicer) neededBy(first *step) []*step {
	needed, taken := []*step{first}, map[*step]bool{first: true, nil: true}
	take := func(st *step) {
		if !taken[st] {
			taken[st], needed = true, append(needed, st)
		}
	}
	for _, st := range s.steps {
		if st.isJump && mayPrecede(st, first) {
			take(st)
		}
	}
	for i := 0; i < len(needed); i++ {
		user := needed[i]
		take(user.parent)
		if user.external {
			continue
		}
		for _, st := range s.steps {
			if !taken[st] && mayPrecede(st, user) && slices.ContainsFunc(st.sets, func(v *ir.Var) bool { return slices.Contains(user.reads, v) && s.supplies(st, v, user) }) {
				take(st)
			}
		}
	}
	return needed
}

// supplies reports whether st, which sets v, must run for the sake of user.
func (s *slicer) supplies(st *step, v *ir.Var, user *step) bool {
	for outer := user.parent; outer != nil; outer = outer.parent {
		if loop, ok := outer.stmt.(*ir.For); ok && loop.Var == v {
			return false
		}
	}
	if st.isRegion && isIndexOf(st.stmt.(*ir.Directive).Body, v) {
		return false
	}
	if st.optional || st.isRegion {
		return !s.comesFromCaller(v) && steers(v) && !(st.isRegion && len(v.Dims) == 0 && v.Type.Size == 8)
	}
	return !s.comesFromCaller(v) || steers(v) || len(v.Dims) == 0
}

// readersAfter returns the statements that use a region's results, and can run.
// A call is one only if it may read a value that a private variable has lost.
func (s *slicer) readersAfter(region *step) (readers []*step) {
	readsLost := s.lostReaders(region)
	for _, st := range s.steps {
		if st.optional && !st.external && readsLost[st.stmt.Position()] {
			needed := s.neededBy(st)
			if !slices.ContainsFunc(needed, func(st *step) bool { return st.lacks != "" }) {
				readers = append(readers, needed...)
			}
		}
		uses := slices.ContainsFunc(st.reads, func(v *ir.Var) bool { return v.Role != ir.Temporary && slices.Contains(region.sets, v) })
		overwrites := slices.ContainsFunc(st.sets, func(v *ir.Var) bool { return v.Role != ir.Temporary && slices.Contains(region.sets, v) })
		if st.isRegion || st.optional || st.kept || !uses && !overwrites || !mayPrecede(region, st) {
			continue
		}
		if needed := s.neededBy(st); !slices.ContainsFunc(needed, func(st *step) bool { return st.lacks != "" || st.optional && !st.kept }) {
			readers = append(readers, needed...)
		}
	}
	return readers
}

// lostReaders returns the statements that may read what a region sets in a scalar, or under a clause.
func (s *slicer) lostReaders(region *step) map[source.Pos]bool {
	d := region.stmt.(*ir.Directive)
	private, readers := privateNames(d), map[source.Pos]bool{}
	for _, v := range region.sets {
		clause, isNamed := private[v.Name]
		if v.Role == ir.Temporary || clause == directive.Reduction || !isNamed && (len(v.Dims) > 0 || v.Type.Scalar() == ir.Void || v.Type.Kind == ir.Pointer) {
			continue
		}
		for _, reader := range s.routine.fate(d.Pos, ir.Item{Var: v}).Readers {
			readers[reader.Position()] = true
		}
	}
	return readers
}

func (s *slicer) keep(body []ir.Stmt, steps map[ir.Stmt]*step, wanted map[source.Pos]bool) (kept []ir.Stmt) {
	for _, stmt := range body {
		st := steps[stmt]
		if !st.isRegion {
			for _, block := range ir.Blocks(stmt) {
				*block = s.keep(*block, steps, wanted)
			}
		}
		switch _, isLabel := stmt.(*ir.Label); {
		case st.kept && st.external:
			kept = append(kept, s.makeUp(st, true)...)
		case st.kept && st.isRegion && !wanted[stmt.Position()]:
			kept = append(kept, ir.Rewrite([]ir.Stmt{stmt}, func(s ir.Stmt) []ir.Stmt {
				if d, ok := s.(*ir.Directive); ok {
					return d.Body
				}
				return []ir.Stmt{s}
			})...)
		case st.kept || isLabel:
			kept = append(kept, stmt)
		default:
			// A jump may lead to a label in it, and later code may read what it sets.
			for _, block := range ir.Blocks(stmt) {
				if !st.isRegion {
					kept = append(kept, *block...)
				}
			}
			if st.optional || st.isRegion {
				kept = append(kept, s.makeUp(st, false)...)
			}
		}
	}
	return kept
}

// makeUp returns statements that give made-up values to the local variables that a
// dropped statement sets: the real ones, or all. Its arrays count as overwritten.
func (s *slicer) makeUp(st *step, all bool) (list []ir.Stmt) {
	pos := st.stmt.Position()
	for _, v := range st.sets {
		size, isConst := v.ConstSize()
		isPointee := v.Role == ir.Local && v.Storage == ir.Based && v.Descriptor == nil && ir.VarOf(v.Addr) == nil
		if len(v.Dims) > 0 && v.Role != ir.Temporary && v.Role != ir.Constant && !isPointee {
			list = append(list, &ir.Call{At: ir.At{Pos: pos}, Func: renewCall, Args: []ir.Expr{&ir.Addr{Ref: ir.VarRef(v, pos)}}})
		}
		switch {
		case s.comesFromCaller(v) || !all && (v.Type.Kind != ir.Real || st.isRegion && len(v.Dims) == 0):
		case len(v.Dims) == 0 && v.Type.Scalar() != ir.Void && v.Storage == ir.Auto:
			if s.standIns[v] == nil {
				g := &ir.Global{Name: "input." + v.Name, Display: v.Name, Linkage: ir.Internal, Size: size, Align: 8}
				g.Members = []*ir.Var{{Name: v.Name, Pos: v.Pos, Role: ir.Shared, Type: v.Type, Storage: ir.Static, Global: g}}
				s.standIns[v], s.fn.Vars = g.Members[0], append(s.fn.Vars, g.Members[0])
			}
			list = append(list, ir.Set(pos, v, ir.Get(s.standIns[v])))
		case isConst && v.Storage == ir.Auto && v.Type.Kind == ir.Real:
			list = append(list, &ir.Call{At: ir.At{Pos: pos}, Func: realsCall, Args: []ir.Expr{&ir.Addr{Ref: ir.VarRef(v, pos)}, ir.Int64(v.Type.Size), ir.Int64(size / v.Type.Size)}})
		}
	}
	return list
}
