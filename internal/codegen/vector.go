package codegen

import (
	"slices"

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

const f64Lanes = 12

var (
	splatOps   = byType{2: wasm.F32x4Splat, wasm.F64x2Splat}
	extractOps = byType{2: wasm.F32x4ExtractLane, wasm.F64x2ExtractLane}
	replaceOps = byType{2: wasm.F32x4ReplaceLane, wasm.F64x2ReplaceLane}
)

// A vectorLoop generates one instrument.Vector.
type vectorLoop struct {
	*function
	loop      *instrument.Vector
	laneCount int64
	splats    map[ir.Expr]wasm.Local // of the operands that are the same in every iteration
	sums      map[instrument.Place]wasm.Local
	// first is the iteration, within the turn, of lane 0 of the vectors at hand,
	// and values holds what the body has assigned in them so far.
	first  int64
	values map[instrument.Place]wasm.Local
	// tested holds the values that must be finite, and have gone into no other that must be.
	tested []wasm.Local
	stores []func()
}

func (f *function) vector(s *instrument.Vector) {
	v := &vectorLoop{function: f, loop: s, laneCount: instrument.RegisterBytes / s.Scalar.Size(),
		splats: map[ir.Expr]wasm.Local{}, sums: map[instrument.Place]wasm.Local{}}
	f.freeRegisters()
	farthest := v.splatInvariants()
	done, again := f.Block(wasm.None), f.Loop()
	f.giveUp = &done
	f.expr(ir.Bin(ir.Lt, ir.Get(s.Left), ir.Int64(s.Width+s.Spare)))
	f.leaveIf(done)
	for _, pointer := range s.Pointers {
		// This spares the other accesses wazero's own test against the size of memory.
		if offset, isUsed := farthest[pointer]; isUsed {
			f.Memory(loadOps[s.Scalar], v.element(instrument.Place{Var: pointer, Offset: offset}, s.Width-1))
			f.Op(wasm.Drop)
		}
	}
	for ; v.first < s.Width; v.first += v.laneCount {
		v.steps()
	}
	if f.onCPE && len(v.tested) > 0 {
		v.total(v.tested)
		f.Get(f.tee(wasm.V128))
		v.apply(ir.Sub)
		f.Op(wasm.V128AnyTrue)
		f.leaveIf(done)
	}
	for _, store := range v.stores {
		store()
	}
	for _, pointer := range s.Pointers {
		f.store(ir.VarRef(pointer, s.Pos), ir.Bin(ir.Add, ir.Get(pointer), ir.Bin(ir.Mul, s.Strides[pointer], ir.Int32(s.Width))))
	}
	f.store(ir.VarRef(s.Left, s.Pos), ir.Bin(ir.Sub, ir.Get(s.Left), ir.Int64(s.Width)))
	f.Br(again)
	f.giveUp = nil
	f.End()
	f.End()
}

// steps computes the body for the vectors at hand.
func (v *vectorLoop) steps() {
	v.values = map[instrument.Place]wasm.Local{}
	scalar, values := v.loop.Scalar, make([]wasm.Local, len(v.loop.Body))
	for i, step := range v.loop.Body {
		v.lanes(step.Value)
		place, first := instrument.PlaceOf(step.Dst), v.first
		if values[i] = v.spill(wasm.V128); step.Accumulates {
			continue
		}
		if load, isCopy := step.Value.(*ir.Load); !isCopy || v.values[instrument.PlaceOf(load.Ref)] != 0 {
			v.tested = append(v.tested, values[i])
		}
		if v.values[place] = values[i]; instrument.IsLinear(step.Dst) {
			v.stores = append(v.stores, func() { v.storeLanes(place, first, values[i]) })
		}
	}
	for lane := range v.laneCount {
		for i, step := range v.loop.Body {
			if step.Accumulates {
				sum := v.sumOf(step.Dst)
				v.Get(sum, values[i])
				v.Lane(extractOps.of(scalar), int(lane))
				v.Op(instructions[step.Op].of(scalar))
				v.Set(sum)
			}
		}
	}
	for _, step := range v.loop.Body {
		if step.Accumulates && v.first+v.laneCount == v.loop.Width {
			v.Get(v.sumOf(step.Dst))
			v.Op(splatOps.of(scalar))
			v.tested = append(v.tested, v.spill(wasm.V128))
		}
	}
}

// sumOf returns the variable in which a turn accumulates dst.
func (v *vectorLoop) sumOf(dst *ir.Ref) wasm.Local {
	sum, started := v.sums[instrument.PlaceOf(dst)]
	if !started {
		v.load(dst)
		sum = v.spill(wasmType(dst.Scalar))
		v.sums[instrument.PlaceOf(dst)] = sum
		v.stores = append(v.stores, func() { v.store(dst, &local{sum, dst.Scalar}) })
	}
	return sum
}

// splatInvariants fills a vector with each operand that does not change, and
// returns the largest offset from each pointer.
func (v *vectorLoop) splatInvariants() (farthest map[*ir.Var]int64) {
	farthest = map[*ir.Var]int64{}
	assigned := map[instrument.Place]bool{}
	for _, step := range v.loop.Body {
		ir.Inspect(step.Value, func(e ir.Expr) bool {
			load, isLoad := e.(*ir.Load)
			if _, isConst := e.(*ir.Const); !isConst && !isLoad {
				return true
			}
			if isLoad && v.isGather(load.Ref) {
				return false
			} else if isLoad {
				if place := instrument.PlaceOf(load.Ref); v.loop.Strides[place.Var] != nil || assigned[place] {
					farthest[place.Var] = max(farthest[place.Var], place.Offset)
					return false
				}
			}
			v.expr(e)
			v.Op(splatOps.of(v.loop.Scalar))
			v.splats[e] = v.spill(wasm.V128)
			return false
		})
		place := instrument.PlaceOf(step.Dst)
		assigned[place], farthest[place.Var] = true, max(farthest[place.Var], place.Offset)
	}
	return farthest
}

// element pushes an address for a place in one iteration of the turn, and
// returns the offset that goes with it.
func (v *vectorLoop) element(place instrument.Place, iteration int64) int64 {
	distance := ir.Bin(ir.Mul, v.loop.Strides[place.Var], ir.Int32(iteration))
	if n, isConst := ir.IntValue(distance); isConst {
		distance, place.Offset = ir.Int32(0), place.Offset+n
	}
	v.expr(ir.Bin(ir.Add, ir.Get(place.Var), distance))
	return place.Offset
}

func (v *vectorLoop) isDense(place instrument.Place) bool {
	stride, _ := ir.IntValue(v.loop.Strides[place.Var])
	return stride == v.loop.Scalar.Size()
}

func (v *vectorLoop) loadLanes(place instrument.Place) {
	if v.isDense(place) {
		v.Memory(wasm.V128Load, v.element(place, v.first))
		return
	}
	v.loadEach(func(iteration int64) int64 { return v.element(place, iteration) })
}

// loadEach fills a vector a lane at a time. address is like element.
func (v *vectorLoop) loadEach(address func(iteration int64) int64) {
	// A splat would do for lane 0, but wazero's waits for the register's old value.
	v.Memory(byType{2: wasm.V128Load32Zero, wasm.V128Load64Zero}.of(v.loop.Scalar), address(v.first))
	for lane := int64(1); lane < v.laneCount; lane++ {
		v.Memory(loadOps[v.loop.Scalar], address(v.first+lane))
		v.Lane(replaceOps.of(v.loop.Scalar), int(lane))
	}
}

func (v *vectorLoop) isGather(r *ir.Ref) bool { return !v.InRegister(r) && !instrument.IsLinear(r) }

// gathered is element for a gather.
func (v *vectorLoop) gathered(r *ir.Ref, iteration int64) int64 {
	later := ir.Cloner{MapRef: func(_, copied *ir.Ref, _ ir.Use) *ir.Ref {
		if instrument.IsLinear(copied) {
			stride, _ := ir.IntValue(v.loop.Strides[instrument.PlaceOf(copied).Var])
			copied.Offset += iteration * stride
		}
		return copied
	}}
	v.place(access{ref: later.Ref(r, ir.Read), size: r.Scalar.Size()})
	return 0
}

func (v *vectorLoop) storeLanes(place instrument.Place, first int64, value wasm.Local) {
	if v.isDense(place) {
		offset := v.element(place, first)
		v.Get(value)
		v.Memory(wasm.V128Store, offset)
		return
	}
	for lane := range v.laneCount {
		offset := v.element(place, first+lane)
		v.Get(value)
		v.Lane(extractOps.of(v.loop.Scalar), int(lane))
		v.Memory(storeOps[v.loop.Scalar], offset)
	}
}

func (v *vectorLoop) apply(op ir.Op) {
	if v.loop.Scalar == ir.F64 {
		v.Op(vectorOps[op] + f64Lanes)
	} else {
		v.Op(vectorOps[op])
	}
}

// total pushes the sum of some vectors, which is finite only if they all are.
func (v *vectorLoop) total(values []wasm.Local) {
	if half := len(values) / 2; half == 0 {
		v.Get(values[0])
	} else {
		v.total(values[:half])
		v.total(values[half:])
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
		place := instrument.PlaceOf(e.Ref)
		if v.isGather(e.Ref) {
			v.loadEach(func(iteration int64) int64 { return v.gathered(e.Ref, iteration) })
		} else if value, isAssigned := v.values[place]; isAssigned {
			v.Get(value)
			v.tested = slices.DeleteFunc(v.tested, func(l wasm.Local) bool { return l == value })
		} else {
			v.loadLanes(place)
		}
	}
}
