package codegen

import (
	"math"
	"slices"

	"swsim/internal/analysis/poly"
	"swsim/internal/compile/lir"
	"swsim/internal/compile/wasm"
	"swsim/internal/ir"
)

// laneInstructions is like instructions. The extremes of floats are those that
// take their second operand only if it is strictly beyond the first.
var laneInstructions = [...]byType{
	ir.Neg:       {wasm.I32x4Neg, wasm.I64x2Neg, wasm.F32x4Neg, wasm.F64x2Neg},
	ir.Compl:     {wasm.V128Not, wasm.V128Not},
	ir.Abs:       {wasm.I32x4Abs, 0, wasm.F32x4Abs, wasm.F64x2Abs},
	ir.Sqrt:      {2: wasm.F32x4Sqrt, wasm.F64x2Sqrt},
	ir.Floor:     {2: wasm.F32x4Floor, wasm.F64x2Floor},
	ir.Ceil:      {2: wasm.F32x4Ceil, wasm.F64x2Ceil},
	ir.Trunc:     {2: wasm.F32x4Trunc, wasm.F64x2Trunc},
	ir.RoundEven: {2: wasm.F32x4Nearest, wasm.F64x2Nearest},
	ir.Add:       {wasm.I32x4Add, wasm.I64x2Add, wasm.F32x4Add, wasm.F64x2Add},
	ir.Sub:       {wasm.I32x4Sub, wasm.I64x2Sub, wasm.F32x4Sub, wasm.F64x2Sub},
	ir.Mul:       {wasm.I32x4Mul, 0, wasm.F32x4Mul, wasm.F64x2Mul},
	ir.Div:       {2: wasm.F32x4Div, wasm.F64x2Div},
	ir.And:       {wasm.V128And, wasm.V128And},
	ir.Or:        {wasm.V128Or, wasm.V128Or},
	ir.Xor:       {wasm.V128Xor, wasm.V128Xor},
	ir.Shl:       {wasm.I32x4Shl},
	ir.Shr:       {wasm.I32x4ShrS},
	ir.ShrU:      {wasm.I32x4ShrU},
	ir.Min:       {wasm.I32x4MinS, 0, wasm.F32x4Pmin, wasm.F64x2Pmin},
	ir.Max:       {wasm.I32x4MaxS, 0, wasm.F32x4Pmax, wasm.F64x2Pmax},
	ir.Eq:        {wasm.I32x4Eq, 0, wasm.F32x4Eq, wasm.F64x2Eq},
	ir.Ne:        {wasm.I32x4Ne, 0, wasm.F32x4Ne, wasm.F64x2Ne},
	ir.Lt:        {wasm.I32x4LtS, 0, wasm.F32x4Lt, wasm.F64x2Lt},
	ir.Le:        {wasm.I32x4LeS, 0, wasm.F32x4Le, wasm.F64x2Le},
	ir.Gt:        {wasm.I32x4GtS, 0, wasm.F32x4Gt, wasm.F64x2Gt},
	ir.Ge:        {wasm.I32x4GeS, 0, wasm.F32x4Ge, wasm.F64x2Ge},
	ir.LtU:       {wasm.I32x4LtU},
	ir.LeU:       {wasm.I32x4LeU},
	ir.GtU:       {wasm.I32x4GtU},
	ir.GeU:       {wasm.I32x4GeU},
}

// laneConversions is like conversions.
var laneConversions = [...]byType{
	ir.I32: {1: wasm.I64x2ExtendLowS, wasm.F32x4ConvertS, wasm.F64x2ConvertLowS},
	ir.F32: {3: wasm.F64x2PromoteLow},
	ir.F64: {2: wasm.F32x4DemoteZero},
}

var (
	splatOps   = byType{wasm.I32x4Splat, wasm.I64x2Splat, wasm.F32x4Splat, wasm.F64x2Splat}
	extractOps = byType{wasm.I32x4ExtractLane, wasm.I64x2ExtractLane, wasm.F32x4ExtractLane, wasm.F64x2ExtractLane}
	replaceOps = byType{wasm.I32x4ReplaceLane, wasm.I64x2ReplaceLane, wasm.F32x4ReplaceLane, wasm.F64x2ReplaceLane}
	// firstLanesLoads holds the instruction that loads that many bytes into a vector.
	firstLanesLoads = [...]wasm.Op{4: wasm.V128Load32Zero, 8: wasm.V128Load64Zero, 16: wasm.V128Load}
)

// A vectorLoop generates one instrument.Vector.
type vectorLoop struct {
	*function
	loop   *lir.Vector
	values map[*lir.Lanes]wasm.Local
	summed map[*lir.Lanes]bool
	// total, if not nil, is the sum of the Tested values so far, which is finite only if they all are.
	total *wasm.Local
	// farthest is the last byte that a turn reaches from each of its pointers.
	pointers []*ir.Var
	farthest map[*ir.Var]int64
	gathers  []*ir.Ref
}

func (f *function) vector(s *lir.Vector) {
	v := &vectorLoop{function: f, loop: s, values: map[*lir.Lanes]wasm.Local{}, summed: map[*lir.Lanes]bool{},
		farthest: map[*ir.Var]int64{}}
	skip := f.Block(wasm.None)
	f.expr(ir.Bin(ir.Sub, ir.Get(s.Left), ir.Int64(s.Width+s.Spare)))
	lastStart := f.tee(wasm.I64)
	f.with64(wasm.I64LtS, 0)
	f.leaveIf(skip)
	if f.anyUnset(s.Inputs) {
		f.leaveIf(skip)
	}
	f.allSet = true
	f.freeRegisters()
	v.prepare()
	v.leaveUnlessFinite(skip)
	for _, carry := range s.Carries {
		each := make([]ir.Expr, len(carry.Places))
		for i, r := range carry.Places {
			each[i] = &ir.Load{Ref: r}
		}
		v.scalars(each)
		v.values[carry.Start] = v.spill(wasm.V128)
	}
	// One count takes fewer registers than all the pointers.
	f.I64(0)
	count := &local{f.spill(wasm.I64), ir.I64}
	moveOn := v.mover(append(slices.Clip(s.Moving), lir.Moving{Var: s.Left, Stride: ir.Int64(-1)}), count)
	f.withViews(nil, v.checkedPlaces, true, func() {
		done, again := f.Block(wasm.None), f.Loop()
		moveOn()
		v.turn(done)
		f.expr(ir.Bin(ir.Add, count, ir.Int64(s.Width)))
		f.Tee(count.Local)
		f.Get(lastStart)
		f.Op(wasm.I64LeS)
		f.If(wasm.None)
		f.Br(again)
		f.End()
		f.End()
		f.End()
	})
	moveOn()
	for _, carry := range s.Carries {
		if !carry.IsStored {
			v.storeEach(carry.Places, v.values[carry.Start])
		}
	}
	f.allSet = false
	f.End()
}

// mover returns what gives some variables the values that they have count iterations from here.
func (v *vectorLoop) mover(moving []lir.Moving, count ir.Expr) (moveOn func()) {
	starts := make([]ir.Expr, len(moving))
	for i, m := range moving {
		v.expr(ir.Get(m.Var))
		starts[i] = &local{v.spill(wasmType(m.Var.Type.Scalar())), m.Var.Type.Scalar()}
	}
	return func() {
		distances := map[string]ir.Expr{}
		for i, m := range moving {
			key := poly.Key(m.Stride)
			if distances[key] == nil {
				distances[key] = v.materialize(ir.Bin(ir.Mul, ir.Conv(m.Stride.Type(), count), m.Stride))
			}
			v.store(ir.VarRef(m.Var, v.pos), ir.Bin(ir.Add, starts[i], distances[key]))
		}
	}
}

// checkedPlaces visits the gathers, and what the loop changes, for withViews.
func (v *vectorLoop) checkedPlaces(visit func(*ir.Ref, ir.Use)) {
	for _, m := range v.loop.Moving {
		visit(ir.VarRef(m.Var, v.pos), ir.Write)
	}
	for _, r := range v.gathers {
		visit(r, ir.Read)
	}
}

// prepare computes the invariants, and finds how far the pointers reach.
func (v *vectorLoop) prepare() {
	seen := map[*lir.Lanes]bool{}
	var visit func(x *lir.Lanes)
	visit = func(x *lir.Lanes) {
		if x.Invariant {
			v.compute(x)
		} else if !seen[x] {
			seen[x] = true
			for _, arg := range x.Args {
				visit(arg)
			}
			for _, e := range x.Each {
				ir.ExprRefs(e, v.notePlace)
			}
		}
	}
	for _, x := range v.loop.Values {
		visit(x)
	}
	for _, store := range v.loop.Stores {
		for _, r := range store.Places {
			v.notePlace(r, ir.Write)
		}
	}
}

func (v *vectorLoop) notePlace(r *ir.Ref, use ir.Use) {
	if linear, ok := r.Ptr.(*lir.Linear); !ok && use == ir.Read {
		v.gathers = append(v.gathers, r)
	} else if ok && linear.Ahead == nil {
		if _, seen := v.farthest[linear.Var]; !seen {
			v.pointers = append(v.pointers, linear.Var)
		}
		v.farthest[linear.Var] = max(v.farthest[linear.Var], r.Offset+r.Scalar.Size()-1)
	}
}

func (v *vectorLoop) turn(done wasm.Label) {
	for _, pointer := range v.pointers {
		v.expr(ir.Get(pointer))
		v.assertMapped(v.farthest[pointer])
	}
	v.giveUp = &done
	for _, x := range v.loop.Values {
		v.compute(x)
	}
	v.giveUp = nil
	v.leaveUnlessFinite(done)
	for _, store := range v.loop.Stores {
		first := store.Places[0]
		if len(store.Places) == 1 || !lir.IsDense(store.Places) {
			v.storeEach(store.Places, v.values[store.Value])
			continue
		}
		v.linearPlace(first)
		v.Get(v.values[store.Value])
		if v.bytesOf(first.Scalar) == lir.RegisterBytes {
			v.Memory(wasm.V128Store, first.Offset)
		} else {
			v.Lane(wasm.I64x2ExtractLane, 0)
			v.Memory(wasm.I64Store, first.Offset)
		}
	}
	for _, carry := range v.loop.Carries {
		v.Get(v.values[carry.End])
	}
	for i := range v.loop.Carries {
		v.Set(v.values[v.loop.Carries[len(v.loop.Carries)-1-i].Start])
	}
	if v.loop.Cycles != nil {
		v.charge(ir.Bin(ir.Mul, v.loop.Cycles, ir.Int64(v.loop.Width)))
	}
}

func (v *vectorLoop) bytesOf(s ir.Scalar) int64 { return s.Size() * int64(v.loop.LaneCount) }

func (v *vectorLoop) storeEach(places []*ir.Ref, value wasm.Local) {
	for lane, r := range places {
		v.Get(value)
		v.Lane(extractOps.of(r.Scalar), lane)
		v.store(r, &local{v.spill(wasmType(r.Scalar)), r.Scalar})
	}
}

// widest is the type of float that fills the lanes.
func (v *vectorLoop) widest() ir.Scalar {
	if v.loop.LaneCount <= 2 {
		return ir.F64
	}
	return ir.F32
}

func (v *vectorLoop) leaveUnlessFinite(label wasm.Label) {
	if v.total == nil {
		return
	}
	v.Get(*v.total, *v.total)
	v.Op(laneInstructions[ir.Sub].of(v.widest()))
	if v.loop.LaneCount == 1 {
		v.Lane(wasm.F64x2ExtractLane, 0)
		v.ifNaN(ir.F64, func() { v.Br(label) })
	} else {
		v.Op(wasm.V128AnyTrue)
		v.leaveIf(label)
	}
	v.total = nil
}

// compute returns the variable that holds x.
func (v *vectorLoop) compute(x *lir.Lanes) wasm.Local {
	value, known := v.values[x]
	if !known {
		args := make([]wasm.Local, len(x.Args))
		for i, arg := range x.Args {
			args[i] = v.compute(arg)
		}
		v.lanes(x, args)
		value = v.spill(wasm.V128)
		v.values[x] = value
	}
	if x.Tested && !v.summed[x] {
		v.Get(value)
		if x.Scalar != v.widest() {
			v.Op(wasm.F64x2PromoteLow) // which leaves out the unused lanes
		}
		if v.total != nil {
			v.Get(*v.total)
			v.Op(laneInstructions[ir.Add].of(v.widest()))
		}
		v.total = new(v.spill(wasm.V128))
		v.summed[x] = true
	}
	return value
}

// lanes pushes x, whose operands are computed.
func (v *vectorLoop) lanes(x *lir.Lanes, args []wasm.Local) {
	switch x.Kind {
	case lir.Scalars:
		v.scalars(x.Each)
	case lir.Operation:
		v.apply(x, args)
	case lir.Conversion:
		if from := x.Args[0].Scalar; from == ir.I64 {
			v.Get(args[0], args[0])
			v.Shuffle([16]byte{0, 1, 2, 3, 8, 9, 10, 11})
		} else {
			v.Get(args[0])
			v.Op(laneConversions[from].of(x.Scalar))
		}
	case lir.MathCall:
		v.Get(args[0], args[len(args)-1])
		v.Call(v.mathFunction(mathFunction{callOf(x.Name, x.Exponent), true}))
	case lir.Selection:
		v.Get(args[1], args[2], args[0])
		v.Op(wasm.V128Bitselect)
	case lir.Fronting: // which takes wazero less than a shuffle
		v.Get(args[0], args[0])
		v.Lane(extractOps.of(x.Scalar), int(x.Count))
		v.Lane(replaceOps.of(x.Scalar), 0)
	}
}

func (v *vectorLoop) apply(x *lir.Lanes, args []wasm.Local) {
	s := x.Args[0].Scalar
	switch op := laneInstructions[x.Op].of(s); {
	case x.Op >= ir.Shl && x.Op <= ir.ShrU:
		v.Get(args[0])
		v.with32(op, x.Count)
	case x.Op == ir.CopySign:
		v.Get(args[1], args[0])
		v.scalars([]ir.Expr{ir.Float(s, math.Copysign(0, -1))})
		v.Op(wasm.V128Bitselect)
	case s.IsFloat() && (x.Op == ir.Min || x.Op == ir.Max):
		// The two orders differ only for zeros of different signs.
		v.Get(args[0], args[1])
		v.Op(op)
		v.Get(args[1], args[0])
		v.Op(op, map[ir.Op]wasm.Op{ir.Min: wasm.V128Or, ir.Max: wasm.V128And}[x.Op])
	default:
		v.Get(args...)
		v.Op(op)
	}
}

// scalars pushes a vector with an expression in each lane.
func (v *vectorLoop) scalars(each []ir.Expr) {
	s := each[0].Type()
	if places := lir.LoadedPlaces(each); len(places) > 1 && lir.IsDense(places) {
		v.linearPlace(places[0])
		v.Memory(firstLanesLoads[v.bytesOf(s)], places[0].Offset)
		return
	}
	load, isLoad := each[0].(*ir.Load)
	isSplat := !isLoad || v.InRegister(load.Ref) || load.Ref.Scalar != s
	if isSplat {
		v.expr(each[0])
		v.Op(splatOps.of(s))
	} else { // wazero's splat waits for the old value of its register
		v.Memory(firstLanesLoads[s.Size()], v.placeToLoad(load.Ref))
	}
	for lane, e := range each[1:] {
		if !isSplat || e != each[0] {
			v.expr(e)
			v.Lane(replaceOps.of(s), lane+1)
		}
	}
}
