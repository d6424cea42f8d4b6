package mpi

import (
	"cmp"
	"slices"

	"swsim/cpe"
	"swsim/internal/memory"
)

// reservations watches an object for all the requests that have reserved a part of it. There may be
// one for each of its elements, so an access visits only those that are near.
type reservations struct {
	parts   []*reserved // by their starts
	longest int64       // from the start of any to its end
}

func (r *reserved) start() int64 { return r.spans[0].offset }

func reservationsOf(p *cpe.Process, o *memory.Object) *reservations {
	for _, w := range p.Watchers(o) {
		if all, isOwn := w.(*reservations); isOwn {
			return all
		}
	}
	return nil
}

// from returns the number of parts that start before an offset.
func (all *reservations) from(offset int64) int {
	i, _ := slices.BinarySearchFunc(all.parts, offset, func(part *reserved, at int64) int { return cmp.Compare(part.start(), at) })
	return i
}

func (r *reserved) watch(p *cpe.Process) {
	all := reservationsOf(p, r.object)
	if all == nil {
		all = new(reservations)
		p.Watch(r.object, all)
	}
	all.parts = slices.Insert(all.parts, all.from(r.start()+1), r)
	for _, s := range r.spans {
		all.longest = max(all.longest, s.offset+s.size-r.start())
	}
}

func (r *reserved) unwatch(p *cpe.Process) {
	all := reservationsOf(p, r.object)
	if all == nil { // the object is gone
		return
	}
	first := all.from(r.start())
	switch i := slices.Index(all.parts[first:], r); {
	case i < 0:
	case first+i == 0: // as requests mostly complete in order
		all.parts = all.parts[1:]
	default:
		all.parts = slices.Delete(all.parts, first+i, first+i+1)
	}
	if len(all.parts) == 0 {
		p.Unwatch(r.object, all)
	}
}

// Accessed implements cpe.Watcher.
func (all *reservations) Accessed(_ *cpe.Core, a *cpe.Access) (wanted bool) {
	for _, part := range all.parts[all.from(a.Offset()-all.longest):all.from(a.Offset()+max(a.Size, 0))] {
		wanted = part.accessed(a) || wanted
	}
	return wanted
}
