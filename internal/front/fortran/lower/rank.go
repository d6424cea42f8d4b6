package lower

import (
	"swsim/internal/front/fortran/arith"
	"swsim/internal/front/fortran/sema"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/ir"
)

// assumedSizeExtent is the last extent in the descriptor of an assumed-size array.
var assumedSizeExtent ir.Expr = ir.Int64(-1)

// An anyRank is the descriptor and the rank that are passed for an assumed-rank dummy.
type anyRank struct {
	dummy         *sema.Symbol
	address, rank ir.Expr
}

func newAnyRank(dummy *sema.Symbol, p passed) *anyRank {
	if dummy.IntentOut() && !dummy.Has(syntax.Pointer) && (dummy.Type.Owns() || dummy.Type.Initializes()) {
		sema.Refuse(dummy.Pos, "intent(out) for an assumed-rank argument whose type has components to set")
	}
	return &anyRank{dummy, ir.Get(p.address), ir.Get(p.length)}
}

func (f *function) descriptorOf(a *anyRank) descriptor {
	return descriptor{ir.Deref(a.address, 0, ir.Void, f.pos)}
}

// dimAt returns a dimension, from 0, whose number only the run knows.
func (f *function) dimAt(a *anyRank, n ir.Expr) ir.Dim {
	moved := add(a.address, mul(n, ir.Int64(ir.DescriptorDimSize)))
	dim := descriptor{ir.Deref(moved, 0, ir.Void, f.pos)}.dim(0)
	if !a.dummy.IsIndirect() {
		dim.Lower = one
	}
	return dim
}

func (f *function) rankOf(e sema.Expr) ir.Expr {
	if sema.HasAssumedRank(e) {
		return f.view(e).anyRank.rank
	}
	return ir.Int64(int64(e.Rank()))
}

// passOn returns a descriptor of the assumed-rank v for a dummy that has an assumed rank too.
func (f *function) passOn(v *view, dummy *sema.Symbol) ir.Expr {
	a := v.anyRank
	if dummy.Has(syntax.Contiguous) && !a.dummy.Has(syntax.Contiguous|syntax.Allocatable) {
		f.when(arith.Not(f.isContiguousAnyRank(v)), func() {
			f.unsupported("passing an assumed-rank array with gaps to a contiguous argument")
		})
	}
	needsTag := dummy.Type.Class && !v.typ.Class
	needsBounds := dummy.IsIndirect() && !a.dummy.IsIndirect()
	if !needsTag && !needsBounds {
		return a.address
	}
	d := f.newDescriptor(v.typ, sema.MaxRank)
	f.copyBytes(d.ref, f.descriptorOf(a).ref, add(ir.Int64(ir.DescriptorDims), mul(a.rank, ir.Int64(ir.DescriptorDimSize))))
	if needsTag {
		f.write(d.tagField(), f.typeTag(v.typ))
	}
	if needsBounds {
		for dim := range sema.MaxRank {
			f.write(d.dimField(dim, ir.DescriptorLower), one)
		}
	}
	return addressOf(d.ref)
}

// inquireAnyRank lowers an inquiry about an assumed-rank array. It returns nil
// for those that need no rank.
func (f *function) inquireAnyRank(e *sema.Intrinsic) *array {
	v := f.view(e.Args[0])
	a := v.anyRank
	scalar := func(x ir.Expr) *array { return uniform(resultValue(e, x), e.Type()) }
	answer := func(n ir.Expr) ir.Expr {
		dim := f.dimAt(a, n)
		return boundOf(e.Name, dim.Lower, dim.Extent)
	}
	switch e.Name {
	case "rank":
		return scalar(a.rank)
	case "sizeof":
		return scalar(mul(f.countAnyRank(a), v.size))
	case "is_contiguous":
		return scalar(f.isContiguousAnyRank(v))
	case "size", "shape", "lbound", "ubound":
	default:
		return nil
	}
	dim := e.Args[1]
	switch {
	case dim == nil && e.Name == "size":
		return scalar(f.countAnyRank(a))
	case dim == nil:
		return &array{typ: e.Type(), extents: []ir.Expr{a.rank}, at: func(at []ir.Expr) value { return resultValue(e, answer(at[0])) }}
	}
	result := f.fn.NewTemp(ir.I64)
	f.branch(f.presence(dim), func() {
		n := f.freeze(f.index(dim))
		f.checkDim(n, a.rank)
		f.set(result, answer(sub(n, one)))
	}, func() { f.set(result, f.countAnyRank(a)) })
	return scalar(ir.Get(result))
}

func (f *function) countAnyRank(a *anyRank) ir.Expr {
	count := f.newTemp(one)
	f.each([]ir.Expr{a.rank}, func(n []ir.Expr) { f.set(count, mul(ir.Get(count), f.dimAt(a, n[0]).Extent)) })
	return ir.Get(count)
}

func (f *function) isContiguousAnyRank(v *view) ir.Expr {
	result := f.newTemp(yes)
	expected := f.newTemp(v.size)
	f.each([]ir.Expr{v.anyRank.rank}, func(n []ir.Expr) {
		dim := f.dimAt(v.anyRank, n[0])
		f.when(both(differ(dim.Stride, ir.Get(expected)), differ(dim.Extent, one)), func() { f.set(result, no) })
		f.set(expected, mul(ir.Get(expected), dim.Extent))
	})
	return ir.Get(result)
}

// A rankCase is a block of SELECT RANK, with the test that chooses it.
type rankCase struct {
	matches ir.Expr
	scope   *sema.Scope
	body    []syntax.Stmt
}

func (f *function) selectRank(stmt *syntax.SelectRank) {
	name := stmt.Alias
	if name == nil {
		name, _ = stmt.Value.(*syntax.Name)
	}
	var cases []rankCase
	failure := f.guardKeeping(func() {
		selector := f.scope.Pointer(stmt.Value)
		if !sema.HasAssumedRank(selector) {
			sema.Fail(selector.Pos(), "select rank needs an assumed-rank array")
		}
		var fallback []rankCase
		for _, written := range stmt.Cases {
			if c := f.rankCase(written, name, selector); written.Values == nil {
				fallback = append(fallback, c)
			} else {
				cases = append(cases, c)
			}
		}
		cases = append(cases, fallback...)
	})
	if failure != nil {
		f.spoiledChoices(name, failure, stmt)
		return
	}
	f.rankChain(cases)
}

func (f *function) rankChain(cases []rankCase) {
	if len(cases) == 0 {
		return
	}
	f.emit(&ir.If{
		At: f.at(), Cond: cases[0].matches,
		Then: f.block(func() { f.within(cases[0].scope, func() { f.statements(cases[0].body) }) }),
		Else: f.block(func() { f.rankChain(cases[1:]) }),
	})
}

func (f *function) rankCase(written syntax.Case, name *syntax.Name, selector sema.Expr) rankCase {
	c := rankCase{matches: yes, scope: f.scope.Nested(), body: written.Body}
	whole := f.view(selector)
	a := whole.anyRank
	if written.Values == nil {
		f.views[c.scope.AssociateRank(name, selector, 0, sema.AssumedRank)] = whole
		return c
	}
	hasAssumedSize := no
	if !a.dummy.IsIndirect() {
		hasAssumedSize = both(less(zero, a.rank), equal(f.dimAt(a, sub(a.rank, one)).Extent, assumedSizeExtent))
	}
	if _, isStar := written.Values[0].(*syntax.Star); isStar {
		c.matches = hasAssumedSize
		sym := c.scope.AssociateRank(name, selector, 1, sema.AssumedSize)
		f.views[sym] = f.withDims(whole, sym, []ir.Dim{{Lower: one, Stride: whole.size}})
		return c
	}
	rank := f.scope.ConstantInt(written.Values[0])
	if rank < 0 || rank > sema.MaxRank {
		sema.Fail(written.Values[0].Position(), "a rank must be from 0 to %d", sema.MaxRank)
	}
	c.matches = both(equal(a.rank, ir.Int64(rank)), arith.Not(hasAssumedSize))
	if a.dummy.IsIndirect() {
		sym := c.scope.AssociateRank(name, selector, int(rank), sema.DeferredShape)
		f.views[sym] = f.behind(f.descriptorOf(a), sym, name.Name)
		return c
	}
	var dims []ir.Dim
	for i := range int(rank) {
		dims = append(dims, f.descriptorOf(a).dim(i))
		dims[i].Lower = one
	}
	sym := c.scope.AssociateRank(name, selector, int(rank), sema.AssumedShape)
	f.views[sym] = f.withDims(whole, sym, dims)
	return c
}

// withDims returns the elements of an assumed-rank dummy as an array that is named sym.
func (f *function) withDims(whole *view, sym *sema.Symbol, dims []ir.Dim) *view {
	v := &view{typ: whole.typ, size: whole.size, tag: whole.tag, ref: ir.Ref{Ptr: whole.ref.Var.Addr, Pos: f.pos, Text: sym.Name}}
	v.dense = len(dims) == 0 || sym.Form == sema.AssumedSize
	v.addAxes(dims)
	return v
}
