package lower

import (
	"swsim/internal/front/fortran/sema"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/ir"
)

// constructor builds the value of an array constructor.
func (f *function) constructor(e *sema.ArrayValue) *view {
	// Arrays among the items are lowered first, since their sizes are needed.
	prepared := make([]*array, len(e.Items))
	count, size := zero, ir.Expr(nil)
	for i, item := range e.Items {
		if loop, ok := item.(*sema.ImpliedDo); ok {
			count = add(count, f.countLoop(loop))
		} else if item.Rank() > 0 || i == 0 && e.Type().Size() == sema.Unknown {
			prepared[i] = f.array(item)
			count = add(count, product(prepared[i].extents))
		} else {
			count = add(count, one)
		}
	}
	switch {
	case e.Length != nil:
		size = f.declaredLength(e.Length)
	case e.Type().Size() != sema.Unknown:
		size = ir.Int64(e.Type().Size())
	case len(prepared) > 0 && prepared[0] != nil:
		size = prepared[0].elementSize()
	default:
		size = f.firstLength(e.Items)
	}
	v := f.temporary(e.Type(), size, []ir.Expr{count})
	f.appendItems(&filler{target: v, next: zero}, e.Items, prepared)
	f.releaseAfterwards(v)
	return v
}

// firstLength returns the length of the first string that the items yield.
func (f *function) firstLength(items []sema.Expr) ir.Expr {
	if len(items) == 0 {
		return zero
	}
	loop, ok := items[0].(*sema.ImpliedDo)
	if !ok {
		return f.array(items[0]).elementSize()
	}
	length, lo := f.newTemp(zero), f.index(loop.Lo)
	f.when(less(zero, trips(lo, f.index(loop.Hi), f.indexOr(loop.Step, one))), func() {
		f.storeNumber(f.variable(loop.Index), lo)
		f.set(length, f.firstLength(loop.Items))
	})
	return ir.Get(length)
}

func (f *function) countLoop(loop *sema.ImpliedDo) ir.Expr {
	perTrip := int64(0)
	for _, item := range loop.Items {
		n := item.Shape().Count()
		if perTrip += n; n == sema.Unknown {
			perTrip = n
			break
		}
	}
	if perTrip != sema.Unknown {
		return mul(trips(f.index(loop.Lo), f.index(loop.Hi), f.indexOr(loop.Step, one)), ir.Int64(perTrip))
	}
	total := f.newTemp(zero)
	f.impliedLoop(loop, func() {
		for _, item := range loop.Items {
			count := one
			if inner, ok := item.(*sema.ImpliedDo); ok {
				count = f.countLoop(inner)
			} else if item.Rank() > 0 {
				count = product(f.array(item).extents)
			}
			f.set(total, add(ir.Get(total), count))
		}
	})
	return ir.Get(total)
}

func (f *function) impliedLoop(loop *sema.ImpliedDo, body func()) {
	index := f.variable(loop.Index).ref.Var
	index.Role = ir.Temporary
	f.emit(&ir.For{At: f.at(), Var: index, Lo: f.index(loop.Lo), Hi: f.index(loop.Hi), Step: f.indexOr(loop.Step, one), Body: f.block(body)})
}

// A filler appends elements to a vector. Its position is a constant until the first loop.
type filler struct {
	target  *view
	next    ir.Expr
	counter *ir.Var
}

func (f *function) startCounting(to *filler) {
	if to.counter == nil {
		to.counter = f.newTemp(to.next)
		to.next = ir.Get(to.counter)
	}
}

func (f *function) push(to *filler, x value) {
	f.store(to.target.item([]ir.Expr{to.next}), x, initially)
	if to.counter != nil {
		f.set(to.counter, add(to.next, one))
	} else {
		to.next = add(to.next, one)
	}
}

func (f *function) appendItems(to *filler, items []sema.Expr, prepared []*array) {
	for i, item := range items {
		if item.Rank() > 0 {
			f.startCounting(to)
		}
		switch loop, isLoop := item.(*sema.ImpliedDo); {
		case isLoop:
			f.impliedLoop(loop, func() { f.appendItems(to, loop.Items, make([]*array, len(loop.Items))) })
		case item.Rank() == 0 && prepared[i] == nil:
			f.push(to, f.scalar(item))
		default:
			a := prepared[i]
			if a == nil {
				a = f.array(item)
			}
			f.each(a.extents, func(at []ir.Expr) { f.push(to, a.at(at)) })
		}
	}
}

func (f *function) structure(e *sema.Structure) *view {
	v := f.scalarTemporary(e.Type())
	f.create(v)
	f.releaseAfterwards(v)
	for i, field := range e.Type().Derived.Fields() {
		switch component := f.component(v, field, field.Name); {
		case e.Values[i] == nil && field.InitialTarget() != nil:
			f.nullify(component)
		case e.Values[i] == nil:
		case field.Has(syntax.Pointer):
			f.associate(component, e.Values[i])
		case field.Has(syntax.Allocatable) && sema.EntityHas(e.Values[i], syntax.Allocatable):
			from := f.view(e.Values[i])
			f.when(from.holder.isSet(), func() { f.assign(component, from, false) })
		default:
			f.assign(component, e.Values[i], false)
		}
	}
	return v
}
