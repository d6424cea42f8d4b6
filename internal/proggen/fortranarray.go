package proggen

import "fmt"

// holds reports whether v has a section of the given extents.
func holds(v variable, extents []int) bool {
	for _, d := range v.dims {
		if len(extents) > 0 && d.count() >= extents[0] {
			extents = extents[1:]
		}
	}
	return len(extents) == 0
}

// extentsWithin returns the extents of some section of array, often the whole.
func (f *fortranProgram) extentsWithin(array variable) (extents []int) {
	for _, d := range array.dims[:f.between(1, len(array.dims))] {
		extents = append(extents, pick(f.generator, d.count(), f.between(1, d.count()), f.between(1, min(d.count(), 4))))
	}
	return extents
}

// section returns a section of v with the given extents, which v holds.
func (f *fortranProgram) section(v variable, extents []int) value {
	subscripts, whole := make([]string, len(v.dims)), true
	for i, d := range v.dims {
		if len(extents) == 0 || d.count() < extents[0] || holds(variable{dims: v.dims[i+1:]}, extents) && f.oneIn(2) {
			subscripts[i], whole = f.affine(d), false
			continue
		}
		count := extents[0]
		extents = extents[1:]
		step := min(pick(f.generator, 1, 1, 2, 3), (d.count()-1)/max(count-1, 1))
		reach := (count - 1) * step
		first := f.affine(span{d.low, d.high - reach})
		switch {
		case f.oneIn(4):
			subscripts[i], whole = fmt.Sprintf("%s+%d:%[1]s:-%[3]d", first, reach, step), false
		case count == d.count():
			subscripts[i] = ":"
		default:
			subscripts[i], whole = fmt.Sprintf("%s:%[1]s+%d:%d", first, reach, step), false
		}
	}
	if whole && f.oneIn(2) {
		subscripts = nil
	}
	return value{f.syntax.designator(v, subscripts), v.kind, v.kind.limit}
}

// mask returns a logical array of the current extents.
func (f *fortranProgram) mask(array variable) string {
	return f.comparison(f.section(array, f.extents))
}

// rearranged returns a section of array, at times through a transformational intrinsic.
func (f *fortranProgram) rearranged(array variable) value {
	v, rank := f.section(array, f.extents), len(f.extents)
	switch choice := f.IntN(12); {
	case choice == 0:
		v.text = fmt.Sprintf("%s(%s, %s, dim=%d)", pick(f.generator, "cshift", "eoshift"), v.text, f.affine(span{-6, 6}), f.between(1, rank))
	case choice == 1 && rank == 1:
		v.text = fmt.Sprintf("[%s]", v.text)
	case choice == 1 && rank == 2:
		v.text = fmt.Sprintf("transpose(reshape(%s, [%d, %d]))", v.text, f.extents[1], f.extents[0])
	case choice == 2 && rank > 1:
		v.text = fmt.Sprintf("spread(%s(%s, dim=%d), %[3]d, %d)", pick(f.generator, "maxval", "minval"), v.text, rank, f.extents[rank-1])
	}
	return v
}

// reduction returns a scalar computed from a section of array.
func (f *fortranProgram) reduction(array variable) value {
	v, count := f.rearranged(array), float64(array.size())
	switch choice := f.IntN(6); {
	case choice == 0:
		return value{fmt.Sprintf("count(%s)", f.mask(array)), fInteger, count}
	case choice == 1:
		return value{fmt.Sprintf("merge(1, 2, %s(%s))", pick(f.generator, "any", "all"), f.mask(array)), fInteger, 2}
	case choice == 2:
		return value{fmt.Sprintf("sum(%s(%s))", pick(f.generator, "maxloc", "minloc"), v.text), fInteger, count + 3}
	case choice == 3:
		return value{fmt.Sprintf("%s(%s)", pick(f.generator, "maxval", "minval"), v.text), v.kind, v.bound}
	}
	v = f.convert(v, wider(v.kind, fLong))
	return value{fmt.Sprintf("sum(%s%s)", v.text, pick(f.generator, "", ", mask="+f.mask(array))), v.kind, v.bound * count}
}
