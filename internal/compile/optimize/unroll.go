package optimize

import (
	"swsim/internal/analysis/loops"
	"swsim/internal/ir"
)

// Limits on the loops that are written out: iterations, and statements in all. There is
// room for a stencil of 5 x 5 or 3 x 3 x 3 where the checks can still be hoisted.
const (
	maxUnrolledTrips = 5
	// maxFoldedTrips holds where constants would make a difference: see gainsByConstants.
	maxFoldedTrips  = 9
	maxUnrolledSize = 32
	maxUnrolledNest = 80
)

// unroll writes out the short inner loops, such as those over three coordinates.
// The loop around them then has plain statements, which can run as vectors.
// room is the statements that one may become, which is 0 outside loops.
func (f *function) unroll(body []ir.Stmt, room int64) (result []ir.Stmt) {
	for _, s := range body {
		loop, isFor := s.(*ir.For)
		inner := room
		if isFor {
			inner = maxUnrolledSize
			if !ir.Contains[*ir.Call](loop.Body) && !ir.Contains[*ir.Alloca](loop.Body) {
				inner = maxUnrolledNest
			}
		}
		for _, block := range ir.Blocks(s) {
			*block = f.unroll(*block, inner)
		}
		if !isFor || !f.isShort(loop, room) {
			result = append(result, s)
			continue
		}
		value, _ := ir.IntValue(loop.Lo)
		step, _ := ir.IntValue(loop.Step)
		trips, _ := ir.IntValue(ir.Trips(loop.Lo, loop.Hi, loop.Step))
		for ; ; value, trips = value+step, trips-1 {
			index := ir.IntOf(loop.Var.Type.Scalar(), value)
			result = append(result, ir.Set(loop.Pos, loop.Var, index))
			if trips == 0 {
				break
			}
			result = append(result, withConstants(loop.Body, map[*ir.Var]*ir.Const{loop.Var: index})...)
		}
	}
	return result
}

func (f *function) isShort(loop *ir.For, room int64) bool {
	trips, isConst := ir.IntValue(ir.Trips(loop.Lo, loop.Hi, loop.Step))
	step, _ := ir.IntValue(loop.Step)
	index := ir.VarRef(loop.Var, loop.Pos)
	ok := isConst && (trips <= maxUnrolledTrips || trips <= maxFoldedTrips && f.gainsByConstants(loop)) && max(trips, 1)*int64(len(loop.Body)+1) <= room && (!loop.Retest || loop.Down == (step < 0)) &&
		f.InRegister(index) && index.Scalar >= ir.I32 && loop.Var.Type.Kind == ir.Int
	for _, s := range loop.Body {
		_, isAssign := s.(*ir.Assign)
		ok = ok && isAssign
	}
	return ok && loops.Writes(loop.Body)[loop.Var] == 0
}

// gainsByConstants reports whether a loop divides its index, or uses an array that could be split into registers.
func (f *function) gainsByConstants(loop *ir.For) (gains bool) {
	ir.BodyRefs(loop.Body, func(_ ir.Stmt, r *ir.Ref, _ ir.Use) {
		gains = gains || f.InMemory[r.Var] && len(r.Index) > 0 && leavesOf(r.Var) != nil
	})
	for _, s := range loop.Body {
		for _, e := range ir.Operands(s) {
			ir.Inspect(e, func(e ir.Expr) bool {
				division, isBinary := e.(*ir.Binary)
				gains = gains || isBinary && division.Op.IsDivision() && ir.VarOf(division.X) == loop.Var
				return !gains
			})
		}
	}
	return gains
}
