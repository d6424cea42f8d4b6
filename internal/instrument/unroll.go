package instrument

import "swsim/internal/ir"

// Limits on the loops that are written out: iterations, and statements in all but
// those that set an index, which is room for a stencil of 5 x 5 or 3 x 3 x 3.
const (
	maxUnrolledTrips = 5
	maxUnrolledSize  = 32
)

// unroll writes out the short inner loops, such as those over three coordinates.
// The loop around them then has plain statements, which can run as vectors.
func (f *Func) unroll(body []ir.Stmt, inLoop bool) (result []ir.Stmt) {
	for _, s := range body {
		loop, isFor := s.(*ir.For)
		for _, block := range ir.Blocks(s) {
			*block = f.unroll(*block, inLoop || isFor)
		}
		if !isFor || !inLoop || !f.isShort(loop) {
			result = append(result, s)
			continue
		}
		value, _ := ir.IntValue(loop.Lo)
		step, _ := ir.IntValue(loop.Step)
		trips, _ := ir.IntValue(ir.Trips(loop.Lo, loop.Hi, loop.Step))
		for ; ; value, trips = value+step, trips-1 {
			index := ir.IntOf(loop.Var.Type.Scalar(), value)
			if result = append(result, ir.Set(loop.Pos, loop.Var, index)); trips == 0 {
				break
			}
			known := ir.Cloner{MapExpr: func(e ir.Expr) ir.Expr {
				if convert, ok := e.(*ir.Convert); ok && convert.To == ir.I64 && ir.VarOf(convert.X) == loop.Var && !convert.Unsigned {
					return ir.Int64(value)
				} else if ir.VarOf(e) == loop.Var {
					return index
				}
				return nil
			}}
			result = append(result, known.Body(loop.Body)...)
		}
	}
	return result
}

func (f *Func) isShort(loop *ir.For) bool {
	trips, isConst := ir.IntValue(ir.Trips(loop.Lo, loop.Hi, loop.Step))
	step, _ := ir.IntValue(loop.Step)
	index := ir.VarRef(loop.Var, loop.Pos)
	ok := isConst && trips <= maxUnrolledTrips && (!loop.Retest || loop.Down == (step < 0)) &&
		f.InRegister(index) && index.Scalar >= ir.I32 && loop.Var.Type.Kind == ir.Int
	var size int64
	for _, s := range loop.Body {
		assign, isAssign := s.(*ir.Assign)
		if !isAssign {
			return false
		}
		if _, isConst := ir.IntValue(assign.Value); !isConst || !f.InRegister(assign.Dst) {
			size++
		}
	}
	return ok && trips*size <= maxUnrolledSize && len(loop.Body) <= 2*maxUnrolledSize && !assigns(loop.Body, loop.Var)
}
