package reach

import (
	"slices"

	"swsim/internal/analysis/poly"
	"swsim/internal/ir"
)

// A value is an integer or a pointer. A pointer with neither area nor object may lead anywhere.
type value struct {
	number poly.Poly // the integer, or the pointer's offset in bytes
	area   *Area
	slot   *footprint // of the load of the pointer to a row of area
	// object is private storage. Beside an area, it says that the pointer may lead to either.
	object *object
}

func (v value) isPointer() bool { return v.area != nil || v.object != nil }

func (v *value) hasTargetOf(other *value) bool {
	return v.area == other.area && v.slot == other.slot && v.object == other.object
}

// An object is a variable that one core or one call has to itself.
type object struct {
	cells  []*cell
	opaque bool // what it holds is not followed
}

// maxCells limits the scalars that are followed in one object.
const maxCells = 32

// A cell is a scalar at a fixed place in an object.
type cell struct {
	offset int64
	scalar ir.Scalar
	held   *value // nil if it is not known
}

// A change is one assignment to a cell. A list of them stands in for copies of
// the state: the values that a cell has had since some point are those in the list.
type change struct {
	cell          *cell
	before, after *value
}

func (w *walker) set(c *cell, v *value) {
	if c.held != v {
		w.changes, c.held = append(w.changes, change{c, c.held, v}), v
	}
}

// write puts v, which may be nil, in size bytes of an object.
func (w *walker) write(o *object, offset, size poly.Poly, s ir.Scalar, v *value) {
	at, isPlaced := offset.Value()
	n, isSized := size.Value()
	var target *cell
	for _, c := range o.cells {
		if isPlaced && c.offset == at && c.scalar == s {
			target = c
		} else if !isPlaced || !isSized || c.offset < at+n && at < c.offset+c.scalar.Size() {
			w.set(c, nil)
		}
	}
	if target == nil && v != nil && isPlaced && isFollowed(s) && !o.opaque && len(o.cells) < maxCells {
		target = &cell{offset: at, scalar: s}
		o.cells = append(o.cells, target)
	}
	if target != nil {
		w.set(target, v)
	}
}

func isFollowed(s ir.Scalar) bool { return s == ir.I32 || s == ir.I64 || s == ir.Ptr }

func (o *object) read(offset poly.Poly, s ir.Scalar) *value {
	at, isPlaced := offset.Value()
	if i := slices.IndexFunc(o.cells, func(c *cell) bool { return c.offset == at && c.scalar == s }); i >= 0 && isPlaced {
		return o.cells[i].held
	}
	return nil
}

func (w *walker) forget(o *object) {
	for _, c := range o.cells {
		w.set(c, nil)
	}
}

// blur returns a pointer to anywhere in what v leads to, or nil for an integer.
func (w *walker) blur(v *value) *value {
	if v == nil || !v.isPointer() {
		return nil
	}
	return &value{w.anywhere, v.area, v.slot, v.object}
}

// join returns a value that stands for both x and y. It is x itself if that does.
func (w *walker) join(x, y *value) *value {
	switch {
	case x == nil || y == nil:
		return nil
	case x.hasTargetOf(y):
		if x.number.Equal(y.number) || x.isPointer() && w.isAnywhere(x.number) {
			return x
		}
		return w.blur(x)
	case !x.isPointer() || !y.isPointer():
		return nil
	}
	// Fortran passes an array itself, or else a copy of it in scratch storage.
	for _, v := range []*value{x, y} {
		if v.object != nil && v.object != w.scratch {
			return nil
		}
	}
	if x.area == nil {
		x, y = y, x
	}
	if y.area != nil && (x.area != y.area || x.slot != y.slot) {
		return nil
	}
	either := value{x.number, x.area, x.slot, w.scratch}
	if y.area != nil && !x.number.Equal(y.number) {
		either.number = w.anywhere
	}
	if x.object == w.scratch && either.number.Equal(x.number) {
		return x
	}
	return &either
}

// isAnywhere reports whether an offset comes from blur. All of those share a
// symbol, which is safe because offsets are never subtracted from each other.
func (w *walker) isAnywhere(offset poly.Poly) bool { return offset.Equal(w.anywhere) }

// changedSince returns the first change of each cell since a mark, with After set
// to what stands for all the values that it has had.
func (w *walker) changedSince(mark int) (list []change) {
	position := map[*cell]int{}
	for _, c := range w.changes[mark:] {
		i, seen := position[c.cell]
		if !seen {
			i, position[c.cell] = len(list), len(list)
			list = append(list, change{c.cell, c.before, c.before})
		}
		list[i].after = w.join(list[i].after, c.after)
	}
	w.steps += (len(w.changes) - mark) / 16
	return list
}

// allowFor makes the state hold for any point since a mark, and reports whether
// the state at the mark already did.
func (w *walker) allowFor(mark int) (held bool) {
	held = true
	for _, c := range w.changedSince(mark) {
		w.set(c.cell, c.after)
		held = held && c.after == c.before
	}
	return held
}
