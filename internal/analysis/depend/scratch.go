package depend

import (
	"slices"

	"swsim/internal/analysis/poly"
)

// IsScratch reports whether accesses, which are those of one array in order, set
// each element before they read it, and do read some.
func (a *Analysis) IsScratch(accesses []*Access) bool {
	return slices.ContainsFunc(accesses, func(access *Access) bool { return !access.Write }) && a.setsBeforeReading(accesses)
}

// setsBeforeReading reports whether an earlier write in list covers each read.
func (a *Analysis) setsBeforeReading(list []*Access) bool {
	for i, read := range list {
		if !read.Write && !a.coverTogether(list[:i], read) {
			return false
		}
	}
	return true
}

// maxEnumerated is the longest dimension whose elements are looked at one by one.
const maxEnumerated = 16

// coverTogether reports whether the writes among some accesses cover a read. In a short
// dimension each element may have a write of its own, as w(1) and w(2) have for w(k).
func (a *Analysis) coverTogether(earlier []*Access, read *Access) bool {
	if slices.ContainsFunc(earlier, func(write *Access) bool { return write.Write && a.covers(write, read) }) {
		return true
	}
	for i, sub := range read.subs {
		_, isFixed := sub.offset().Value()
		extent, isConst := sub.extent.Value()
		isWrittenByElement := slices.ContainsFunc(earlier, func(write *Access) bool {
			if !write.Write || len(write.subs) != len(read.subs) {
				return false
			}
			_, isFixed := write.subs[i].offset().Value()
			return isFixed
		})
		if isFixed || !sub.bounded || !isConst || extent < 2 || extent > maxEnumerated || !isWrittenByElement {
			continue
		}
		for offset := range extent {
			element := *read
			element.subs = slices.Clone(read.subs)
			element.subs[i].value = sub.lower.Add(poly.Const(offset))
			mayBeRead := len(a.hazards(equal(sub.offset(), poly.Const(offset)), read.facts)) > 0
			if mayBeRead && !a.coverTogether(earlier, &element) {
				return false
			}
		}
		return true
	}
	return false
}

// covers reports whether write, with the loops that finish before read, has
// certainly stored the element that read loads.
func (a *Analysis) covers(write, read *Access) bool {
	if write.blurred || read.blurred || len(write.subs) != len(read.subs) {
		return false
	}
	var finished []*Loop
	known := len(write.facts)
	for l := write.loop; l != nil && !l.holds(read); l = l.Outer {
		if known != l.inside || l.Stride != 1 || l.leaves {
			return false
		}
		finished, known = append(finished, l), len(l.facts)
	}
	if commonPrefix(write.facts, read.facts) < known {
		return false
	}
	// The iteration that made the store is found by solving each subscript for its counter.
	needs := slices.Clone(write.facts[known:])
	for i, sub := range write.subs {
		if !sub.stride.Equal(read.subs[i].stride) {
			return false
		}
		needs = append(needs, equal(sub.offset(), read.subs[i].offset())...)
	}
	for _, l := range finished {
		x, value := l.counter.Atom, l.counter.first
		for _, p := range needs[len(write.facts)-known:] {
			if c, _ := coefficient(p, x); c == -1 {
				value = p.Add(x.Poly())
			}
		}
		for i, p := range needs {
			needs[i] = p.Substitute(x, value)
		}
	}
	return !slices.ContainsFunc(needs, func(p poly.Poly) bool { return len(a.hazards([]poly.Poly{Negate(p)}, read.facts)) > 0 })
}

// Fills reports whether each iteration certainly stores all of the array that write
// goes to, in the dimensions that whole selects, by that one statement.
func (l *Loop) Fills(write *Access, whole []bool) bool {
	a := l.analysis
	if len(write.subs) != len(whole) || !l.holds(write) {
		return false
	}
	read := &Access{subs: slices.Clone(write.subs), facts: slices.Clip(write.facts[:l.inside]), loop: l}
	for i, sub := range read.subs {
		if !whole[i] && a.depthOf(sub.value) > l.depth || whole[i] && !sub.bounded {
			return false
		} else if whole[i] {
			offset := a.newSymbol(counter).poly()
			read.subs[i].value, read.facts = sub.lower.Add(offset), append(read.facts, offset, above(sub.extent, offset))
		}
	}
	return a.covers(write, read)
}

func (l *Loop) holds(a *Access) bool {
	for inner := a.loop; inner != nil; inner = inner.Outer {
		if inner == l {
			return true
		}
	}
	return false
}

// SetsBeforeReading reports whether each iteration stores all that it reads of an array.
func (l *Loop) SetsBeforeReading(n *Node) bool {
	return l.analysis.setsBeforeReading(slices.DeleteFunc(slices.Clone(l.Accesses()), func(a *Access) bool { return a.Node != n }))
}
