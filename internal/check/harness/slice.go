package harness

import (
	"fmt"
	"slices"

	"swsim/internal/diag/source"
	"swsim/internal/front/directive"
	"swsim/internal/ir"
)

// A slicer cuts a routine down to its regions and the statements that they need.
type slicer struct {
	index    *Index
	routine  *Routine
	original *ir.Func // whose place in the tree resolves names
	fn       *ir.Func
	steps    []*step // the statements outside regions, and the regions, in order
	lacking  map[*ir.Func]string
	standIns map[*ir.Var]*ir.Var
	isRead   map[*ir.Var]bool // by a step that is kept
}

// slice edits f, a copy of original. It removes the regions that cannot run, and
// returns why by their positions. withReaders keeps the code that uses their results.
func (r *Routine) slice(original, f *ir.Func, wanted map[source.Pos]bool, withReaders bool) map[source.Pos]Refusal {
	s := &slicer{index: r.index, routine: r, original: original, fn: f, lacking: map[*ir.Func]string{}, standIns: map[*ir.Var]*ir.Var{},
		isRead: map[*ir.Var]bool{}}
	s.quieten(&f.Body, Regions(f))
	s.collect(f.Body, nil, Regions(f))
	s.findOtherNames()
	s.findCycles()
	s.findUpdates()
	s.findOverwrites()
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
		for _, v := range st.reads {
			s.isRead[v] = s.isRead[v] || st.kept
		}
	}
	f.Body = s.keep(f.Body, byStmt, wanted)
	return refused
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
	if slices.Contains(st.updates, v) {
		return true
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
			list = append(list, renewing(pos, v))
		}
		switch {
		case s.comesFromCaller(v) || !all && (v.Type.Kind != ir.Real || st.isRegion && len(v.Dims) == 0):
		case len(v.Dims) == 0 && v.Type.Scalar() != ir.Void && v.Storage == ir.Auto:
			list = append(list, s.fromOutside(pos, v))
		case isConst && v.Storage == ir.Auto && v.Type.Kind == ir.Real:
			list = append(list, &ir.Call{At: ir.At{Pos: pos}, Func: realsCall, Args: []ir.Expr{&ir.Addr{Ref: ir.VarRef(v, pos)}, ir.Int64(v.Type.Size), ir.Int64(size / v.Type.Size)}})
		}
	}
	for _, v := range st.resets {
		switch {
		case !s.isRead[v]:
		case len(v.Dims) == 0 && v.Type.Scalar() != ir.Void:
			list = append(list, s.fromOutside(pos, v))
		default:
			list = append(list, renewing(pos, v))
		}
	}
	return list
}

// fromOutside returns a statement that gives a scalar the value of an input with its name.
func (s *slicer) fromOutside(pos source.Pos, v *ir.Var) ir.Stmt {
	if s.standIns[v] == nil {
		g := &ir.Global{Name: "input." + v.Name, Display: v.Name, Linkage: ir.Internal, Size: v.Type.Size, Align: 8}
		g.Members = []*ir.Var{{Name: v.Name, Pos: v.Pos, Role: ir.Shared, Type: v.Type, Storage: ir.Static, Global: g}}
		s.standIns[v] = g.Members[0]
		s.fn.Vars = append(s.fn.Vars, g.Members[0])
	}
	return ir.Set(pos, v, ir.Get(s.standIns[v]))
}

func renewing(pos source.Pos, v *ir.Var) ir.Stmt {
	return &ir.Call{At: ir.At{Pos: pos}, Func: renewCall, Args: []ir.Expr{&ir.Addr{Ref: ir.VarRef(v, pos)}}}
}
