package lower

import (
	"swsim/internal/analysis/poly"
	"swsim/internal/front/fortran/sema"
	"swsim/internal/ir"
	"swsim/internal/rt/catalog"
)

// checkBounds checks the first and the last element of a section that gets a name and bounds of
// its own, as an argument or a pointer does. No access through that name could show that it overruns.
func (f *function) checkBounds(v *view) {
	if v.whole || v.fresh || v.hasVector() || v.anyRank != nil {
		return
	}
	first := v.place(nil)
	isInside := make([]bool, len(first.Index))
	hasElements := yes
	if v.typ.Category == sema.Character {
		hasElements = less(zero, v.size)
	}
	var last []ir.Expr
	isPartial := false
	for _, a := range v.axes {
		isInside[a.slot] = a.covers(first.Index[a.slot].Dim)
		if a.extent == nil {
			last = append(last, zero)
			continue
		}
		isPartial = isPartial || !isInside[a.slot]
		hasElements = both(hasElements, less(zero, a.extent))
		last = append(last, sub(a.extent, one))
	}
	check := func(r *ir.Ref) {
		for i, x := range r.Index {
			if !isInside[i] && x.MayBeOutside() {
				f.invoke(catalog.SubscriptCheck, &ir.Addr{Ref: r.Subscripts()})
				return
			}
		}
	}
	checks := f.block(func() {
		check(first)
		if isPartial {
			check(v.place(last))
		}
	})
	if len(checks) > 0 {
		f.when(hasElements, func() { f.emit(checks...) })
	}
}

// covers reports whether the axis is all of a dimension.
func (a axis) covers(dim ir.Dim) bool {
	if a.extent == nil || dim.Extent == nil {
		return dim.Extent == nil
	}
	return isConst(a.step, 1) && poly.Key(a.start) == poly.Key(dim.Lower) && poly.Key(a.extent) == poly.Key(dim.Extent)
}
