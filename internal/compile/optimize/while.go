package optimize

import (
	"math"
	"slices"

	"swsim/internal/analysis/loops"
	"swsim/internal/compile/lir"
	"swsim/internal/ir"
)

// A while is a Loop with one test near its start, which jumps to just after it.
type while struct {
	ir.At
	before []ir.Stmt // assignments to registers
	test   ir.Expr   // true if it goes on
	body   []ir.Stmt
}

// countWhiles turns into a For each loop whose turns can be counted when it starts: a while
// loop, one that walks a pointer, or a tiled one whose test is "i < end && i < n".
func (f *function) countWhiles(body []ir.Stmt) (result []ir.Stmt) {
	for i, s := range body {
		for _, block := range ir.Blocks(s) {
			*block = f.countWhiles(*block)
		}
		var counted []ir.Stmt
		if w := f.whileAt(body[i:]); w != nil {
			counted = f.byIndex(w)
			if counted == nil {
				counted = f.byTurns(w)
			}
		} else if i > 0 {
			f.stepInPlace(body[i-1], s)
		}
		if counted == nil {
			counted = []ir.Stmt{s}
		}
		result = append(result, counted...)
	}
	return result
}

// stepInPlace turns "old = v; v = old + step", as C's v++ gives, into "old = v; v = v + step".
func (f *function) stepInPlace(first, second ir.Stmt) {
	old, v := f.copied(first)
	if step, ok := second.(*ir.Assign); ok && v != nil && step.Dst.WholeScalar() == v {
		if sum, ok := step.Value.(*ir.Binary); ok && ir.VarOf(sum.X) == old {
			step.Value = &ir.Binary{Op: sum.Op, X: ir.Get(v), Y: sum.Y}
		}
	}
}

// copied returns the registers of "to = from", which have one type, or nil.
func (f *function) copied(s ir.Stmt) (to, from *ir.Var) {
	if assign, ok := s.(*ir.Assign); ok && f.InRegister(assign.Dst) && assign.Dst.WholeScalar() != nil {
		if load, ok := assign.Value.(*ir.Load); ok && f.InRegister(load.Ref) && load.Ref.Scalar == assign.Dst.Scalar {
			return assign.Dst.Var, load.Ref.WholeScalar()
		}
	}
	return nil, nil
}

// whileAt returns the while that a list starts with, or nil.
func (f *function) whileAt(list []ir.Stmt) *while {
	loop, isLoop := list[0].(*ir.Loop)
	if !isLoop || len(list) < 2 {
		return nil
	}
	at := slices.IndexFunc(loop.Body, func(s ir.Stmt) bool {
		assign, ok := s.(*ir.Assign)
		return !ok || !f.InRegister(assign.Dst) || !f.IsCheap(assign.Value)
	})
	if at < 0 {
		return nil
	}
	exit, _ := loop.Body[at].(*ir.If)
	if exit == nil || len(exit.Then) != 1 || len(exit.Else) > 0 || exit.Pos != loop.Pos {
		return nil
	}
	jump, _ := exit.Then[0].(*ir.Goto)
	test, _ := exit.Cond.(*ir.Unary)
	mayPoll := false
	ir.BodyRefs(loop.Body, func(_ ir.Stmt, r *ir.Ref, _ ir.Use) { mayPoll = mayPoll || r.Volatile })
	if jump == nil || ir.Stmt(jump.To) != list[1] || test == nil || test.Op != ir.Not || mayPoll {
		return nil
	}
	return &while{loop.At, loop.Body[:at], test.X, loop.Body[at+1:]}
}

// byIndex returns a For for a loop that steps a signed index last, or nil.
func (f *function) byIndex(w *while) []ir.Stmt {
	last := max(len(w.body)-1, 0)
	for v, step := range loops.Inductions(w.body[last:]) {
		by, _ := ir.IntValue(step)
		if len(w.before) > 0 || by == 0 || v.Type.Kind != ir.Int || v.Type.Size < 4 || !f.InRegister(ir.VarRef(v, w.Pos)) || loops.Writes(w.body[:last])[v] > 0 {
			return nil
		}
		first := f.NewTemp(ir.I64)
		if hi := f.lastValue(w.test, v, ir.Get(first), by < 0); hi != nil {
			return []ir.Stmt{ir.Set(w.Pos, first, ir.Conv(ir.I64, ir.Get(v))),
				&ir.For{At: w.At, Var: v, Lo: ir.Get(first), Hi: hi, Step: ir.Int64(by), Retest: true, Down: by < 0, Body: w.body[:last]}}
		}
	}
	return nil
}

// lastValue returns the value of v up or down to which a test holds, or nil.
func (f *function) lastValue(test ir.Expr, v *ir.Var, first ir.Expr, down bool) ir.Expr {
	short := ir.Lt
	upTo := ir.Le
	nearer := ir.Min
	back := ir.Sub
	if down {
		short = ir.Gt
		upTo = ir.Ge
		nearer = ir.Max
		back = ir.Add
	}
	switch test := test.(type) {
	case *ir.Cond:
		a, b := f.lastValue(test.If, v, first, down), f.lastValue(test.Then, v, first, down)
		if a != nil && b != nil && lir.IsZero(test.Else) {
			return &ir.Cond{If: ir.Bin(upTo, first, a), Then: ir.Bin(nearer, a, b), Else: a} // b may be unset if it is never reached
		}
	case *ir.Binary:
		ok := ir.VarOf(test.X) == v && f.IsCheap(test.Y)
		ir.ExprRefs(test.Y, func(r *ir.Ref, _ ir.Use) { ok = ok && r.Var != v })
		if ok && test.Op == upTo {
			return ir.Conv(ir.I64, test.Y)
		} else if ok && test.Op == short {
			return ir.Bin(back, ir.Conv(ir.I64, test.Y), ir.Int64(1))
		}
	}
	return nil
}

// byTurns returns a For with an index of its own, for a loop that goes on until
// something that it steps meets a fixed bound, or nil.
func (f *function) byTurns(w *while) []ir.Stmt {
	test, _ := w.test.(*ir.Binary)
	if ir.VarOf(w.test) != nil { // as in while (n--)
		test = &ir.Binary{Op: ir.Ne, X: w.test, Y: ir.Zero(w.test.Type())}
	}
	if test == nil || !f.IsCheap(test) {
		return nil
	}
	v, turn := ir.VarOf(test.X), slices.Concat(w.before, w.body)
	if len(w.before) > 0 { // as in n-- > 0
		old, from := f.copied(w.before[0])
		if old != v || loops.Writes(w.before[1:])[old] > 0 {
			return nil
		}
		v = from
	}
	writes := loops.Writes(turn)
	isFixed := true
	ir.ExprRefs(test.Y, func(r *ir.Ref, _ ir.Use) { isFixed = isFixed && writes[r.Var] == 0 })
	for stepped, step := range loops.Inductions(turn) {
		if by, _ := ir.IntValue(step); stepped == v && writes[v] == 1 && isFixed {
			if turns := turnsUntil(ir.Get(v), by, test.Op, test.Y); turns != nil {
				loop := &ir.For{At: w.At, Var: f.NewTemp(ir.I64), Lo: ir.Int64(1), Hi: turns, Step: ir.Int64(1), Body: turn}
				return append([]ir.Stmt{loop}, new(ir.Cloner).Body(w.before)...)
			}
		}
	}
	return nil
}

// turnsUntil returns how often "x op bound" holds while x takes steps, or nil.
func turnsUntil(x ir.Expr, step int64, op ir.Op, bound ir.Expr) ir.Expr {
	const endless = math.MaxInt64 / 2
	isPointer, size := x.Type() == ir.Ptr, ir.Int64(max(step, -step))
	from, to := x, bound
	if isPointer {
		from = ir.Conv(ir.I64, x)
		to = ir.Conv(ir.I64, bound)
	}
	if step < 0 {
		from, to = to, from
	}
	distance := ir.Bin(ir.Sub, to, from)
	if distance.Type() == ir.I32 {
		distance = &ir.Convert{To: ir.I64, X: distance, Unsigned: true}
	}
	isUnit, capped := step == 1 || step == -1, &ir.Cond{If: ir.Bin(ir.LtU, distance, ir.Int64(endless)), Then: distance, Else: ir.Int64(endless)}
	switch {
	case step == 0 || !isUnit && !isPointer: // it could wrap round
	case op == ir.Ne:
		return &ir.Cond{If: ir.Bin(ir.Eq, ir.Bin(ir.Rem, distance, size), ir.Int64(0)), Then: ir.Bin(ir.Div, capped, size), Else: ir.Int64(endless)}
	case step > 0 && (op == ir.Lt || op == ir.LtU), step < 0 && (op == ir.Gt || op == ir.GtU):
		rounded := ir.Bin(ir.Add, capped, ir.Bin(ir.Sub, size, ir.Int64(1)))
		return &ir.Cond{If: ir.Bin(op, x, bound), Then: ir.Bin(ir.Div, rounded, size), Else: ir.Int64(0)}
	}
	return nil
}
