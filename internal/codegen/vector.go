package codegen

import (
	"swsim/internal/instrument"
	"swsim/internal/ir"
	"swsim/internal/wasm"
)

// vectorOps holds each operator's instruction for F32 lanes. The one for F64
// lanes is f64Lanes further on.
var vectorOps = map[ir.Op]wasm.Op{
	ir.Abs: wasm.F32x4Abs, ir.Neg: wasm.F32x4Neg, ir.Sqrt: wasm.F32x4Sqrt,
	ir.Add: wasm.F32x4Add, ir.Sub: wasm.F32x4Sub, ir.Mul: wasm.F32x4Mul, ir.Div: wasm.F32x4Div,
}

const (
	f64Lanes      = 12
	registerBytes = 16
)

// A vectorLoop generates one instrument.Vector.
type vectorLoop struct {
	*function
	*instrument.Vector
	moving map[*ir.Var]bool
	splats map[ir.Expr]wasm.Local // of the operands that are the same in every iteration
	// values holds what the body has assigned so far, in the lanes at hand: a
	// variable, or the pointer and offset of a place.
	values map[register]wasm.Local
	offset int64        // of the lanes at hand
	tested []wasm.Local // values that must be finite
}

func (f *function) vector(s *instrument.Vector) {
	v := &vectorLoop{function: f, Vector: s, moving: map[*ir.Var]bool{}, splats: map[ir.Expr]wasm.Local{}}
	for _, pointer := range s.Moving {
		v.moving[pointer] = true
	}
	farthest := v.splatInvariants()
	count := ir.Int64(instrument.VectorBytes / s.Scalar.Size())
	done, again := f.Block(wasm.None), f.Loop()
	f.ignoringUnset(func() { f.expr(ir.Bin(ir.Lt, ir.Get(s.Left), ir.Bin(ir.Add, count, ir.Int64(s.Spare)))) })
	f.BrIf(done)
	for _, pointer := range s.Moving {
		// This spares the other accesses wazero's own test against the size of memory.
		f.expr(ir.Get(pointer))
		f.Memory(wasm.V128Load, farthest[pointer]+instrument.VectorBytes-registerBytes)
		f.Op(wasm.Drop)
	}
	type store struct {
		to    register
		value wasm.Local
	}
	var stores []store
	for v.offset = 0; v.offset < instrument.VectorBytes; v.offset += registerBytes {
		v.values = map[register]wasm.Local{}
		for _, assign := range s.Body {
			v.lanes(assign.Value)
			place, value := placeOf(assign.Dst), f.spill(wasm.V128)
			if v.values[place] = value; instrument.IsLinear(assign.Dst) {
				stores = append(stores, store{register{place.v, place.offset + v.offset}, value})
			}
			if _, isLoad := assign.Value.(*ir.Load); !isLoad {
				v.tested = append(v.tested, value)
			}
		}
	}
	if f.onCPE && len(v.tested) > 0 {
		v.sum(v.tested)
		f.Get(f.tee(wasm.V128))
		v.apply(ir.Sub)
		f.Op(wasm.V128AnyTrue)
		f.BrIf(done)
	}
	for _, st := range stores {
		f.expr(ir.Get(st.to.v))
		f.Get(st.value)
		f.Memory(wasm.V128Store, st.to.offset)
	}
	for _, pointer := range s.Moving {
		f.store(ir.VarRef(pointer, s.Pos), ir.Bin(ir.Add, ir.Get(pointer), ir.Int32(instrument.VectorBytes)))
	}
	f.store(ir.VarRef(s.Left, s.Pos), ir.Bin(ir.Sub, ir.Get(s.Left), count))
	f.Br(again)
	f.End()
	f.End()
}

func placeOf(r *ir.Ref) register {
	if linear, ok := r.Ptr.(*instrument.Linear); ok {
		return register{linear.Var, r.Offset}
	}
	return register{r.Var, r.Offset}
}

// splatInvariants fills a vector with each operand that does not change, and
// returns the largest offset from each pointer.
func (v *vectorLoop) splatInvariants() (farthest map[*ir.Var]int64) {
	farthest = map[*ir.Var]int64{}
	assigned := map[register]bool{}
	for _, assign := range v.Vector.Body {
		ir.Inspect(assign.Value, func(e ir.Expr) bool {
			load, isLoad := e.(*ir.Load)
			if _, isConst := e.(*ir.Const); !isConst && !isLoad {
				return true
			}
			if isLoad {
				if place := placeOf(load.Ref); v.moving[place.v] || assigned[place] {
					farthest[place.v] = max(farthest[place.v], place.offset)
					return false
				}
			}
			v.expr(e)
			v.Op(byType{2: wasm.F32x4Splat, wasm.F64x2Splat}.of(v.Scalar))
			v.splats[e] = v.spill(wasm.V128)
			return false
		})
		place := placeOf(assign.Dst)
		assigned[place], farthest[place.v] = true, max(farthest[place.v], place.offset)
	}
	return farthest
}

func (v *vectorLoop) apply(op ir.Op) {
	if v.Scalar == ir.F64 {
		v.Op(vectorOps[op] + f64Lanes)
	} else {
		v.Op(vectorOps[op])
	}
}

// sum pushes the sum of some vectors, which is finite only if they all are.
func (v *vectorLoop) sum(values []wasm.Local) {
	if half := len(values) / 2; half == 0 {
		v.Get(values[0])
	} else {
		v.sum(values[:half])
		v.sum(values[half:])
		v.apply(ir.Add)
	}
}

// lanes pushes the value of e in the iterations at hand.
func (v *vectorLoop) lanes(e ir.Expr) {
	if splat, isInvariant := v.splats[e]; isInvariant {
		v.Get(splat)
		return
	}
	switch e := e.(type) {
	case *ir.Unary:
		v.lanes(e.X)
		v.apply(e.Op)
	case *ir.Binary:
		v.lanes(e.X)
		if v.lanes(e.Y); e.Op == ir.Div { // dividing by an infinity would hide it
			v.tested = append(v.tested, v.tee(wasm.V128))
		}
		v.apply(e.Op)
	case *ir.Load:
		place := placeOf(e.Ref)
		if value, isAssigned := v.values[place]; isAssigned {
			v.Get(value)
		} else {
			v.expr(ir.Get(place.v))
			v.Memory(wasm.V128Load, place.offset+v.offset)
		}
	}
}
