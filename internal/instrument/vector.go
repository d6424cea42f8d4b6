package instrument

import (
	"math/bits"
	"slices"

	"swsim/internal/ir"
)

// RegisterBytes is the size of a WebAssembly vector.
const RegisterBytes = 16

// A Vector runs the first iterations of a fast loop Width at a time, while that
// many are Left beside those that it must Spare. It computes all the values of a
// turn before it stores any, and stops short of a turn in which a Tested one is
// not finite, or a checked load needs more than its inline check. The plain loop
// runs the rest, and reports that. So one test serves a whole turn, and the
// results are those of the plain loop to the last bit.
type Vector struct {
	ir.At
	LaneCount int // 1, 2 or 4; the values need not fill their registers
	Width     int64
	Left      *ir.Var
	// Spare is 1 if the plain loop must give a register its final value, or else 0.
	Spare int64
	// Inputs are the integer registers that it reads. It does not run if one is unset.
	Inputs []*ir.Ref
	// Values are those of a turn, in the order in which to compute them.
	Values  []*Lanes
	Stores  []VectorStore
	Carries []Carry
	// Moving are the pointers and registers that each iteration advances.
	Moving []Moving
}

// A Moving is a variable with its step.
type Moving struct {
	Var    *ir.Var
	Stride ir.Expr
}

// A VectorStore stores each lane in a Linear place.
type VectorStore struct {
	Places []*ir.Ref
	Value  *Lanes
}

// A Carry keeps Places in the first lanes of a vector for the whole loop. Each
// turn finds them in Start, and leaves them in End.
type Carry struct {
	Places     []*ir.Ref
	Start, End *Lanes
	// IsStored says that the turn before has stored them, so they need not be put back.
	IsStored bool
}

// Lanes is a vector of values. Equal pointers are computed once.
type Lanes struct {
	Shape
	Args      []*Lanes
	Each      []ir.Expr // of Scalars
	Invariant bool
	Tested    bool
}

// A Shape says how a value comes from its operands.
type Shape struct {
	Kind   LanesKind
	Scalar ir.Scalar
	Op     ir.Op
	Count  int64
}

// A LanesKind is one way to make a vector.
type LanesKind uint8

const (
	// Scalars evaluates an expression for each lane.
	Scalars LanesKind = iota
	// Operation applies Op, and shifts by Count. A comparison gives a mask: an
	// integer as wide as its operands, with all bits set or none.
	Operation
	// Conversion converts signed numbers.
	Conversion
	// Selection takes its second operand where the first, a mask, is set, and else its third.
	Selection
	// Fronting copies lane Count into lane 0.
	Fronting
	// Carried is the Start of a Carry.
	Carried
)

// Limits on a turn: the vectors that wait to be stored, which should stay in
// registers, and the operations that are worth repeating to share its overhead.
const (
	maxHeldVectors    = 8
	maxTurnSize       = 96
	maxTurnVectors    = 8
	maxMPEVectors     = 4
	maxThriftyVectors = 2
)

// vectorize returns the Vectors for a loop whose pointers are set, or nil.
//
// Each layout is tried in turn.
func (n *nest) vectorize(loop *boxLoop, left *ir.Var) []ir.Stmt {
	if n.options.Lean && n.Side == ir.MPE || ir.Contains[*ir.For](loop.fast.Body) {
		return nil
	}
	layouts, recurs := []layout{byStatements, byIterations, oneLane}, n.recurrences(loop)
	if len(recurs) > 0 && !n.options.Thrifty {
		layouts = []layout{byStatements, oneLane}
	} else if n.Side == ir.MPE || n.options.Thrifty {
		layouts = layouts[:2]
	}
	for _, l := range layouts {
		t := n.trace(loop, l, recurs)
		for _, laneCount := range t.laneCounts() {
			if narrow := t.pack(laneCount, 1, left); narrow != nil {
				if vectors := t.widen(narrow); vectors != nil {
					return vectors
				}
				break
			}
		}
	}
	return nil
}

// A layout says what the lanes of a vector are.
type layout uint8

const (
	// byStatements has statements that do the same side by side, as those of the Sunway's own vector types do.
	byStatements layout = iota
	// byIterations has successive iterations.
	byIterations
	// oneLane suits floating-point recurrences. They still gain from one test for
	// each iteration, and from keeping what the next one reads in a register.
	oneLane
)

// laneCounts returns those that are worth trying, which are none if the trace has failed.
func (t *trace) laneCounts() []int {
	switch {
	case t.failed:
		return nil
	case t.layout != oneLane:
		return []int{4, 2}
	case slices.ContainsFunc(t.carried, func(r *ir.Ref) bool { return !r.Scalar.IsFloat() }),
		!slices.ContainsFunc(t.terms, func(x *term) bool { return x.Kind == Operation && x.Scalar.IsFloat() }):
		return nil
	}
	return []int{1}
}

// widen returns a Vector with several times the iterations of narrow in each
// turn, and then narrow itself if that is likely to find work left over and to matter.
func (t *trace) widen(narrow *packer) []ir.Stmt {
	trips, isConst := ir.IntValue(t.loop.trips)
	most := min(maxTurnVectors, maxHeldVectors/max(len(narrow.Stores), 1), maxTurnSize/max(narrow.size, 1))
	if isConst {
		if most = min(most, int((trips-narrow.Spare)/narrow.Width)); most < 1 {
			return nil
		}
	}
	if t.layout == oneLane {
		most = 1
	} else if t.options.Thrifty {
		most = min(most, maxThriftyVectors)
	} else if t.Side == ir.MPE {
		most = min(most, maxMPEVectors)
	}
	vectors, legal := []ir.Stmt{&narrow.Vector}, t.legality(narrow.Width)
	if legal == nil {
		return nil
	}
	repeats := 1 << (bits.Len(uint(max(most, 1))) - 1)
	if wider := t.legality(narrow.Width * int64(repeats)); repeats > 1 && wider != nil {
		wide := t.pack(narrow.LaneCount, repeats, narrow.Left)
		rest := wide.Width - 1
		if isConst {
			rest = (trips - narrow.Spare) % wide.Width
		}
		if t.options.Thrifty || t.Side == ir.MPE || t.isSecond || rest*int64(narrow.LaneCount) < 4*narrow.Width {
			vectors = nil
		}
		vectors, legal = slices.Insert(vectors, 0, ir.Stmt(&wide.Vector)), wider
	}
	if _, isSure := legal.(*ir.Const); isSure {
		return vectors
	}
	return []ir.Stmt{&ir.If{At: narrow.At, Cond: &Holds{Cond: legal}, Then: vectors}}
}

// A packer makes a Vector of a trace.
type packer struct {
	*trace
	Vector
	packed map[bundle]*Lanes
	within map[lane]*Lanes
	starts map[[4]*term]int // the Carry of each group of carried terms
	size   int              // roughly its instructions
	failed bool
}

// A bundle is the terms of the lanes, with the iteration of the first.
type bundle struct {
	terms     [4]*term
	iteration int64
}

// A lane is the value of a term in one iteration of a turn.
type lane struct {
	*term
	iteration int64
}

// pack returns the Vector whose turn has that many vectors for each value, or nil.
func (t *trace) pack(laneCount, repeats int, left *ir.Var) *packer {
	step := int64(laneCount)
	if t.layout != byIterations {
		step = 1
	}
	p := &packer{trace: t, packed: map[bundle]*Lanes{}, within: map[lane]*Lanes{}, starts: map[[4]*term]int{},
		Vector: Vector{At: t.loop.fast.At, LaneCount: laneCount, Width: step * int64(repeats), Left: left, Spare: t.spare, Inputs: t.inputs}}
	stores, carried := p.groups(t.stored), p.groups(t.carried)
	for i, places := range carried {
		p.starts[p.termsOf(t.starts, places)] = i
		p.addCarry(places)
	}
	for _, sum := range t.sums {
		p.addCarry([]*ir.Ref{sum.place})
	}
	for iteration := int64(0); iteration < p.Width && !p.failed; iteration += step {
		for _, places := range stores {
			store := VectorStore{Value: p.root(p.termsOf(t.values, places), iteration)}
			for i, place := range places {
				store.Places = append(store.Places, t.later(&ir.Load{Ref: place}, p.iterationOf(i, iteration)).(*ir.Load).Ref)
			}
			p.Stores, p.failed = append(p.Stores, store), p.failed || t.layout == byStatements && !IsDense(store.Places)
		}
		for i, places := range carried {
			p.Carries[i].End = p.root(p.termsOf(t.handedOn, places), iteration)
		}
		for i, sum := range t.sums {
			p.accumulate(&p.Carries[i], sum, iteration)
		}
		for _, needed := range t.needed {
			if t.layout == byIterations {
				p.root(same(needed.term), iteration)
			}
			if holder := p.within[laneOf(needed.term, iteration)]; holder != nil {
				holder.Tested = holder.Tested || needed.tested
			} else {
				p.failed = true
			}
		}
	}
	if p.failed || len(p.Stores)+len(p.Carries) == 0 {
		return nil
	}
	for i, sum := range t.sums {
		p.finishSum(&p.Carries[i], sum)
	}
	for _, v := range t.moving {
		p.Moving = append(p.Moving, Moving{v, t.strides[v]})
	}
	return p
}

func times(e ir.Expr, n int64) ir.Expr { return ir.Bin(ir.Mul, e, ir.IntOf(e.Type(), n)) }

func same(t *term) [4]*term { return [4]*term{t, t, t, t} }

func laneOf(t *term, iteration int64) lane {
	if t.invariant {
		iteration = 0
	}
	return lane{t, iteration}
}

// groups returns the places of each vector's lanes.
func (p *packer) groups(places []*ir.Ref) (groups [][]*ir.Ref) {
	if p.layout != byIterations {
		if p.failed = p.failed || len(places)%p.LaneCount != 0; p.failed {
			return nil
		}
		return slices.Collect(slices.Chunk(places, p.LaneCount))
	}
	for _, place := range places {
		groups = append(groups, slices.Repeat([]*ir.Ref{place}, p.LaneCount))
	}
	return groups
}

func (p *packer) termsOf(values map[Place]*term, places []*ir.Ref) (terms [4]*term) {
	for i, place := range places {
		terms[i] = values[PlaceOf(place)]
	}
	return terms
}

func (p *packer) iterationOf(lane int, first int64) int64 {
	if p.layout != byIterations {
		return first
	}
	return first + int64(lane)
}

func (p *packer) fits(s ir.Scalar) bool {
	return s != ir.Ptr && s.Size()*int64(p.LaneCount) <= RegisterBytes
}

func (p *packer) addCarry(places []*ir.Ref) {
	start := &Lanes{Shape: Shape{Kind: Carried, Scalar: places[0].Scalar}}
	p.Carries, p.failed = append(p.Carries, Carry{places, start, start, IsLinear(places[0]) && p.strides[PlaceOf(places[0]).Var] != nil}), p.failed || !p.fits(start.Scalar)
}

func (p *packer) root(terms [4]*term, iteration int64) *Lanes {
	value := p.lanes(terms, iteration)
	p.Values = append(p.Values, value)
	return value
}

// maxPackedSize stops lanes that are mixed again and again from taking long.
const maxPackedSize = 4 * maxTerms

// lanes returns the vector of some terms, which must all have one shape.
func (p *packer) lanes(all [4]*term, iteration int64) *Lanes {
	clear(all[p.LaneCount:])
	terms := all[:p.LaneCount]
	result := &Lanes{Shape: terms[0].Shape, Invariant: true}
	for _, t := range terms {
		p.failed, result.Invariant = p.failed || t.Shape != result.Shape, result.Invariant && t.invariant
	}
	if p.failed = p.failed || !p.fits(result.Scalar) || p.size > maxPackedSize; p.failed {
		return result
	}
	if result.Invariant {
		iteration = 0
	}
	if known := p.packed[bundle{all, iteration}]; known != nil {
		return known
	}
	switch result.Kind {
	case Scalars:
		for i, t := range terms {
			result.Each = append(result.Each, p.later(t.plain, p.iterationOf(i, iteration)))
		}
		if !result.Invariant && !IsDense(LoadedPlaces(result.Each)) {
			p.size += terms[0].size * p.LaneCount
		}
	case Carried:
		i, isGroup := p.starts[all]
		if p.failed = !isGroup; isGroup && iteration == 0 {
			result = p.Carries[i].Start
		} else if isGroup {
			result = p.lanes(p.termsOf(p.handedOn, p.Carries[i].Places), iteration-1)
		}
	default:
		for i := range terms[0].args {
			var args [4]*term
			for j, t := range terms {
				args[j] = t.args[i]
			}
			result.Args = append(result.Args, p.lanes(args, iteration))
		}
	}
	if p.packed[bundle{all, iteration}] = result; !result.Invariant {
		p.size++
	}
	for i, t := range terms {
		p.within[laneOf(t, p.iterationOf(i, iteration))] = result
	}
	return result
}

func (p *packer) combine(op ir.Op, x, y *Lanes) *Lanes {
	p.size++
	return &Lanes{Shape: Shape{Kind: Operation, Scalar: x.Scalar, Op: op}, Args: []*Lanes{x, y}}
}

func (p *packer) fronted(x *Lanes, lane int) *Lanes {
	if lane == 0 {
		return x
	}
	p.size += 2
	return &Lanes{Shape: Shape{Kind: Fronting, Scalar: x.Scalar, Count: int64(lane)}, Args: []*Lanes{x}}
}

// accumulate adds the iterations of one vector to a sum, which is right only in lane 0.
// One that must keep its order takes them lane by lane. Any other collects them
// for finishSum.
func (p *packer) accumulate(carry *Carry, s *sum, iteration int64) {
	operands := make([]*Lanes, len(s.steps))
	for i, step := range s.steps {
		operands[i] = p.root(same(step.operand), iteration)
	}
	if s.isOrderless() {
		for _, operand := range operands {
			if carry.End != carry.Start {
				operand = p.combine(s.steps[0].op, carry.End, operand)
			}
			carry.End = operand
		}
	} else {
		for lane := range p.LaneCount {
			for i, step := range s.steps {
				carry.End = p.combine(step.op, carry.End, p.fronted(operands[i], lane))
			}
		}
	}
	p.Values = append(p.Values, carry.End)
}

func (p *packer) finishSum(carry *Carry, s *sum) {
	if s.isOrderless() {
		partial := carry.End
		for lane := 1; lane < p.LaneCount; lane++ {
			carry.End = p.combine(s.steps[0].op, carry.End, p.fronted(partial, lane))
		}
		carry.End = p.combine(s.steps[0].op, carry.Start, carry.End)
		p.Values = append(p.Values, carry.End)
	} else {
		carry.End.Tested = p.Side == ir.CPE && carry.End.Scalar.IsFloat()
	}
}

// LoadedPlaces returns what some expressions load, or nil unless all are loads.
func LoadedPlaces(each []ir.Expr) (places []*ir.Ref) {
	for _, e := range each {
		load, isLoad := e.(*ir.Load)
		if !isLoad {
			return nil
		}
		places = append(places, load.Ref)
	}
	return places
}

// IsDense reports whether some places are Linear, and lie in a row.
func IsDense(places []*ir.Ref) bool {
	for i, r := range places {
		if first := places[0]; !IsLinear(r) || r.Ptr != first.Ptr || r.Scalar != first.Scalar.Value() || r.Offset != first.Offset+int64(i)*r.Scalar.Size() {
			return false
		}
	}
	return len(places) > 0
}
