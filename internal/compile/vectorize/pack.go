package vectorize

import (
	"slices"

	"swsim/internal/compile/lir"
	"swsim/internal/ir"
)

// A packer makes a Vector of a trace.
type packer struct {
	*trace
	lir.Vector
	packed map[bundle]*lir.Lanes
	within map[lane]*lir.Lanes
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
	p := &packer{trace: t, packed: map[bundle]*lir.Lanes{}, within: map[lane]*lir.Lanes{}, starts: map[[4]*term]int{},
		Vector: lir.Vector{At: t.Fast.At, LaneCount: laneCount, Width: step * int64(repeats), Left: left, Spare: t.spare, Inputs: t.inputs, Cycles: t.cycles}}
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
			store := lir.VectorStore{Value: p.root(p.termsOf(t.values, places), iteration)}
			for i, place := range places {
				store.Places = append(store.Places, t.later(&ir.Load{Ref: place}, p.iterationOf(i, iteration)).(*ir.Load).Ref)
			}
			p.Stores, p.failed = append(p.Stores, store), p.failed || t.layout == byStatements && !lir.IsDense(store.Places)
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
		p.Moving = append(p.Moving, lir.Moving{Var: v, Stride: t.strides[v]})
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
		p.failed = p.failed || len(places)%p.LaneCount != 0
		if p.failed {
			return nil
		}
		return slices.Collect(slices.Chunk(places, p.LaneCount))
	}
	for _, place := range places {
		groups = append(groups, slices.Repeat([]*ir.Ref{place}, p.LaneCount))
	}
	return groups
}

func (p *packer) termsOf(values map[lir.Place]*term, places []*ir.Ref) (terms [4]*term) {
	for i, place := range places {
		terms[i] = values[lir.PlaceOf(place)]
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
	return s != ir.Ptr && s.Size()*int64(p.LaneCount) <= lir.RegisterBytes
}

func (p *packer) addCarry(places []*ir.Ref) {
	start := &lir.Lanes{Shape: lir.Shape{Kind: lir.Carried, Scalar: places[0].Scalar}}
	p.Carries, p.failed = append(p.Carries, lir.Carry{Places: places, Start: start, End: start, IsStored: lir.IsLinear(places[0]) && p.strides[lir.PlaceOf(places[0]).Var] != nil}), p.failed || !p.fits(start.Scalar)
}

func (p *packer) root(terms [4]*term, iteration int64) *lir.Lanes {
	value := p.lanes(terms, iteration)
	p.Values = append(p.Values, value)
	return value
}

// maxPackedSize stops lanes that are mixed again and again from taking long.
const maxPackedSize = 4 * maxTerms

// lanes returns the vector of some terms, which must all have one shape.
func (p *packer) lanes(all [4]*term, iteration int64) *lir.Lanes {
	clear(all[p.LaneCount:])
	terms := all[:p.LaneCount]
	result := &lir.Lanes{Shape: terms[0].Shape, Invariant: true}
	for _, t := range terms {
		p.failed = p.failed || t.Shape != result.Shape
		result.Invariant = result.Invariant && t.invariant
	}
	p.failed = p.failed || !p.fits(result.Scalar) || p.size > maxPackedSize
	if p.failed {
		return result
	}
	if result.Invariant {
		iteration = 0
	}
	if known := p.packed[bundle{all, iteration}]; known != nil {
		return known
	}
	switch result.Kind {
	case lir.Scalars:
		for i, t := range terms {
			result.Each = append(result.Each, p.later(t.plain, p.iterationOf(i, iteration)))
		}
		if !result.Invariant && !lir.IsDense(lir.LoadedPlaces(result.Each)) {
			p.size += terms[0].size * p.LaneCount
		}
	case lir.Carried:
		i, isGroup := p.starts[all]
		p.failed = !isGroup
		if isGroup && iteration == 0 {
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
		if result.Kind == lir.MathCall && !result.Invariant {
			p.size += maxTurnSize / 2 // a longer turn would gain nothing
		}
	}
	p.packed[bundle{all, iteration}] = result
	if !result.Invariant {
		p.size++
	}
	for i, t := range terms {
		p.within[laneOf(t, p.iterationOf(i, iteration))] = result
	}
	return result
}

func (p *packer) combine(op ir.Op, x, y *lir.Lanes) *lir.Lanes {
	p.size++
	return &lir.Lanes{Shape: lir.Shape{Kind: lir.Operation, Scalar: x.Scalar, Op: op}, Args: []*lir.Lanes{x, y}}
}

func (p *packer) fronted(x *lir.Lanes, lane int) *lir.Lanes {
	if lane == 0 {
		return x
	}
	p.size += 2
	return &lir.Lanes{Shape: lir.Shape{Kind: lir.Fronting, Scalar: x.Scalar, Count: int64(lane)}, Args: []*lir.Lanes{x}}
}

// accumulate adds the iterations of one vector to a sum, which is right only in lane 0.
// One that must keep its order takes them lane by lane. Any other collects them
// for finishSum.
func (p *packer) accumulate(carry *lir.Carry, s *sum, iteration int64) {
	operands := make([]*lir.Lanes, len(s.steps))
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

func (p *packer) finishSum(carry *lir.Carry, s *sum) {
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
