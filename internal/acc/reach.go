package acc

import (
	"cmp"
	"slices"
	"strings"

	"swsim/internal/acc/abi"
	"swsim/internal/ir"
	"swsim/internal/poly"
	"swsim/internal/rt/pure"
)

// A reach is all the main memory that a region can touch, by the pointers that
// it starts from. The runtime turns off race tracking for the objects on which
// it shows that no race is possible.
type reach struct {
	abi.Reach
	areas []*area
	// peeks read, before the launch, the pointers that lead to areas through other memory.
	peeks []*ir.Call
	// isolated is set if the region calls nothing whose effect depends on the
	// core or the order of the calls, and has no atomics whose order shows.
	isolated bool
}

// An area is what the region reaches from one pointer that is known on entry.
type area struct {
	base    ir.Expr
	array   *ir.Var // whose declaration confines it, or nil
	written bool
	roams   bool // not every access to it is in uses
	uses    []*access
}

type reachFinder struct {
	*piecePlanner
	*reach
	byBase map[string]*area
	peeked map[string]ir.Expr // by address
}

func (p *piecePlanner) findReach() *reach {
	f := &reachFinder{p, &reach{isolated: p.atomicsCommute()}, map[string]*area{}, map[string]ir.Expr{}}
	f.scan(nil, p.body())
	for _, callee := range p.callees {
		f.scan(callee, callee.Body)
	}
	for _, v := range p.Variables {
		if v.Class == Returned || v.Class == FirstPrivate && (v.Var.Type.Scalar() == ir.Void || p.needsBuffer(v)) {
			f.add(startOf(v.item(), v.Var), nil, v.Class == Returned, nil)
		}
	}
	for _, a := range f.areas {
		copied := slices.ContainsFunc(p.Pieces, func(piece *Piece) bool {
			base := areaOf(piece.Item.Var)
			return poly.Key(base) == poly.Key(a.base) || !p.onEntry(base) // it may be any that was peeked at
		})
		f.Areas = append(f.Areas, abi.Area{Written: a.written, Copied: copied})
	}
	return f.reach
}

// areaOf returns the base of the area that holds v's elements.
func areaOf(v *ir.Var) ir.Expr {
	if base, isAddress := baseOf(v).(*ir.Addr); isAddress && base.Ref.Var.Storage == ir.Based {
		return v.Addr
	}
	return baseOf(v)
}

// scan adds the accesses of a callee's body, or of the region's if fn is nil.
func (f *reachFinder) scan(fn *ir.Func, body []ir.Stmt) {
	inCallee := fn != nil
	assigned, stacked := map[*ir.Var]bool{}, map[*ir.Var]bool{}
	for _, a := range f.accessesIn(body) {
		if _, isAlloca := a.stmt.(*ir.Alloca); isAlloca && a.writes {
			stacked[a.ref.Var] = true
		} else if a.mayWrite() {
			assigned[a.ref.Var] = true
		}
	}
	// through adds an access from a pointer. The caller has added a callee's parameters.
	through := func(base ir.Expr, array *ir.Var, written bool, use *access) {
		pointer := ir.VarOf(base)
		switch {
		case stacked[pointer] && !assigned[pointer]:
		case inCallee && slices.Contains(fn.Params, pointer) && !assigned[pointer]:
		case !inCallee && f.onEntry(base):
			f.add(base, array, written, use)
		case !inCallee && f.chase(base) != nil:
			f.add(f.chase(base), nil, written, use)
		default:
			f.UnknownReads, f.UnknownWrites = true, f.UnknownWrites || written
		}
	}
	for _, a := range f.accessesIn(body) {
		switch v := a.ref.Var; {
		case v == nil:
			through(a.ref.Ptr, nil, a.mayWrite(), a)
		case v.Storage == ir.Static && v.Global.Space != ir.Default:
			f.isolated = false
		case v.Storage == ir.Auto && inCallee:
		case !inCallee && (f.classOf(v) > ReadOnly || f.isPassedByValue(a)):
		case v.Storage == ir.Based:
			through(v.Addr, v, a.mayWrite() && (inCallee || f.classOf(v) != ReadOnly), a)
		case inCallee:
			f.add(addressOf(v), v, a.mayWrite() && !v.Global.ReadOnly, nil)
		default:
			f.add(addressOf(v), v, a.mayWrite() && f.classOf(v) != ReadOnly && (v.Global == nil || !v.Global.ReadOnly), a)
		}
	}
	ir.Walk(body, func(s ir.Stmt) bool {
		call, ok := s.(*ir.Call)
		if !ok {
			return true
		}
		f.noteCall(call)
		for i, arg := range call.Args {
			switch arg.(type) {
			case *ir.Addr, *ir.Const, *ir.FuncAddr:
			default:
				if arg.Type() == ir.Ptr {
					e := f.argumentEffect(call, i)
					through(arg, nil, e.writes || e.vague, nil)
				}
			}
		}
		return true
	})
	if inCallee && len(directivesIn(cmp.Or(f.unlowered[fn], fn).Body)) > 0 {
		f.isolated = false
	}
}

// chase returns what the host can compute for a pointer that the region loads
// from a fixed place, as in s->x or a component of a CLASS dummy, or else nil.
func (f *reachFinder) chase(e ir.Expr) ir.Expr {
	if f.onEntry(e) {
		return early(e)
	}
	load, ok := e.(*ir.Load)
	if !ok {
		return nil
	}
	if value := f.values[ir.VarOf(e)]; value != nil && ir.VarOf(value) == nil {
		return f.chase(value)
	}
	holder := *load.Ref
	for _, x := range holder.Index {
		if !f.onEntry(x.Sub) || !f.onEntry(x.Lower) || !f.onEntry(x.Stride) {
			return nil
		}
	}
	if v := holder.Var; v != nil && f.classOf(v) > ReadOnly {
		return nil
	}
	if base := holder.Base(); base != nil {
		if holder.Var, holder.Ptr = nil, f.chase(base); holder.Ptr == nil {
			return nil
		}
	}
	address := early(&ir.Addr{Ref: &holder})
	if f.peeked[poly.Key(address)] == nil {
		pointer := f.Host.NewTemp(ir.Ptr)
		f.peeks, f.peeked[poly.Key(address)] = append(f.peeks, callInto(pointer, f.Pos(), abi.Peek, address)), ir.Get(pointer)
	}
	return f.peeked[poly.Key(address)]
}

// isPassedByValue reports whether the host makes a read on the kernel's behalf.
func (f *reachFinder) isPassedByValue(a *access) bool {
	v := a.ref.Var
	return f.classOf(v) == ReadOnly && a.ref.Scalar != ir.Void && a.size > 0 && len(a.ref.Index) == 0 && !readOnCPE(a.ref)
}

func (f *reachFinder) noteCall(call *ir.Call) {
	switch {
	case call.Target != nil || f.funcs[ir.CPEPrefix+call.Func] != nil:
		f.UnknownReads, f.UnknownWrites, f.isolated = true, true, false
	case f.funcs[call.Func] == nil:
		f.isolated = f.isolated && (pure.Is(call.Func) || strings.HasPrefix(call.Func, "_f_error"))
		if strings.Contains(call.Func, "dma") || strings.Contains(call.Func, "athread") || strings.HasPrefix(call.Func, "__asm") {
			f.UnknownReads, f.UnknownWrites = true, true // addresses may travel as integers
		}
	}
}

// add notes an access from base. use is nil if its subscripts are not known.
func (f *reachFinder) add(base ir.Expr, array *ir.Var, written bool, use *access) {
	key := poly.Key(base)
	a := f.byBase[key]
	if a == nil {
		a = &area{base: base, array: array}
		f.byBase[key], f.areas = a, append(f.areas, a)
	}
	if a.array != array {
		a.array, a.roams = nil, true
	}
	if a.written = a.written || written; use == nil || use.roams {
		a.roams = true
	} else {
		a.uses = append(a.uses, use)
	}
}

// onEntry reports whether the host can compute e before the launch, and the
// kernel would get the same value.
func (p *piecePlanner) onEntry(e ir.Expr) bool {
	known := p.siteOf(p.Directive, false).knows(e)
	ir.ExprRefs(e, func(r *ir.Ref, use ir.Use) {
		known = known && r.Var != nil && (p.classOf(r.Var) == ReadOnly || use == ir.Address && p.classOf(r.Var) == Shared)
	})
	return known
}

// early makes an expression safe to compute where an argument may be absent.
func early(e ir.Expr) ir.Expr {
	guard := ir.Cloner{MapExpr: func(e ir.Expr) ir.Expr {
		if load, ok := e.(*ir.Load); ok && load.Ref.Var != nil {
			return ifPresent(load)
		}
		return nil
	}}
	return guard.Expr(e)
}

// bounds returns the first byte of an area and its size, or -1 for an unknown size.
func (p *piecePlanner) bounds(a *area) (start, size ir.Expr) {
	if a.array != nil && (!a.roams || len(a.array.Dims) == 0 && a.array.Storage == ir.Static) {
		if offset, size, known := window(ir.Item{Var: a.array}); known && p.onEntry(offset) && p.onEntry(size) {
			return early(add(a.base, offset)), early(size)
		}
	}
	return early(a.base), ir.Int64(-1)
}

// onlyLoop returns the spread loop that is all of the region, or nil.
func (r *Region) onlyLoop() *Loop {
	body := r.body()
	for len(body) == 1 {
		d, ok := body[0].(*ir.Directive)
		if !ok {
			break
		}
		body = d.Body
	}
	f, _ := onlyLoop(body)
	if loop := r.loopAt[f]; loop != nil && loop.Dealing == Spread && len(loop.Reductions) == 0 {
		return loop
	}
	return nil
}

// separatingDims proves that no two iterations of the region make accesses among
// uses to one element. For each loop of the nest it returns a dimension whose
// subscript is the same in all of them and tells that loop's iterations apart.
// It returns nil if there is no such proof.
func (p *piecePlanner) separatingDims(uses []*access) (dims []int) {
	loop := p.onlyLoop()
	if loop == nil || len(uses) == 0 || slices.ContainsFunc(uses, func(a *access) bool { return p.iterationOf[a] != loop || a.roams }) {
		return nil
	}
	at, first := p.siteOf(loop.Nest[0], false), uses[0].ref
	for _, f := range loop.Nest {
		dim := slices.IndexFunc(first.Index, func(x ir.Index) bool {
			coef, rest := p.polyOf(at, x.Sub).Split(p.atomOf(f))
			scale, isConst := coef.Value()
			return isConst && scale != 0 && p.isKnown(at, rest) && at.keeps(x.Stride)
		})
		if dim < 0 || slices.ContainsFunc(uses, func(a *access) bool {
			return !sameDimension(first, a.ref, dim) || !p.polyOf(at, a.ref.Index[dim].Sub).Equal(p.polyOf(at, first.Index[dim].Sub))
		}) {
			return nil
		}
		dims = append(dims, dim)
	}
	return dims
}

// sameDimension reports whether two accesses from one base are to different
// elements whenever their subscripts number dim differ.
func sameDimension(x, y *ir.Ref, dim int) bool {
	if dim >= len(y.Index) || poly.Key(x.Index[dim].Stride) != poly.Key(y.Index[dim].Stride) || spills(x, dim) || spills(y, dim) {
		return false
	}
	return x.Text == y.Text || dim == 0 && y.Var == nil || y.Var != nil && dim < len(y.Var.Dims)
}

// spills reports whether another subscript of r has no upper bound to keep it
// from reaching elements that dimension dim tells apart.
func spills(r *ir.Ref, dim int) bool {
	unbounded := slices.IndexFunc(r.Index, func(x ir.Index) bool { return x.Extent == nil })
	outermost := 0
	if r.Var != nil && len(r.Var.Dims) > 0 {
		outermost = len(r.Var.Dims) - 1
	}
	return unbounded >= 0 && unbounded != outermost || slices.ContainsFunc(r.Index[unbounded+1:], func(x ir.Index) bool { return x.Extent == nil }) ||
		r.Var == nil && len(r.Index) == 1 && !fitsStride(r, r.Index[dim].Stride)
}

// fitsStride reports whether an access through a pointer stays within one element.
func fitsStride(r *ir.Ref, stride ir.Expr) bool {
	n, isConst := ir.IntValue(stride)
	return !isConst || r.Offset >= 0 && r.Offset+r.Scalar.Size() <= n
}
