package mpi

import (
	"cmp"
	"fmt"
	"slices"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/memory"
	"swsim/internal/rt/catalog"
)

// A reserved is the part of one object that a pending receive may fill. It keeps
// the access that comes earliest in the message. That is reported only once the
// message is known to reach it, since a buffer may have room to spare.
type reserved struct {
	object *memory.Object
	spans  []span // by offset
	first  *touch
	// isSent says that it belongs to a pending send instead. stores then holds the first store of each site.
	isSent bool
	stores []store
}

// A span is a run of an object, and where in the message its bytes are.
type span struct {
	run
	inMessage int64
}

// A touch is an access to a reserved byte.
type touch struct {
	inMessage int64
	pos       source.Pos
	what      string
	byMPI     bool
	byDMA     bool
}

// reserve starts to watch the buffer of a receive or a send that the program goes on from.
func (k *call) reserve(r *request) {
	b := r.buffer
	isSent := r.mode == standard || r.mode == synchronous
	if r.mode != receive && !isSent || r.peer == procNull || !b.datatype.isDense() && b.count*int64(len(b.datatype.runs)) > maxRuns {
		return
	}
	if isSent {
		k.replaceSend(r)
	}
	parts, inMessage := map[*memory.Object]*reserved{}, int64(0)
	b.datatype.eachRun(b.count, func(offset, size int64) {
		p := k.address(b, offset)
		if o := k.ObjectOf(p); o != nil && !o.Freed && !p.IsLocal() {
			if parts[o] == nil {
				parts[o] = &reserved{object: o, isSent: isSent}
				r.reserved = append(r.reserved, parts[o])
			}
			parts[o].spans = append(parts[o].spans, span{run{o.Offset(p), size}, inMessage})
		}
		inMessage += size
	})
	for _, part := range r.reserved {
		slices.SortFunc(part.spans, func(a, b span) int { return cmp.Compare(a.offset, b.offset) })
		part.watch(k.Process)
	}
}

// find returns the first reserved byte of a range of the object, and its place in the message.
func (r *reserved) find(start, size int64) (offset, inMessage int64, found bool) {
	i, _ := slices.BinarySearchFunc(r.spans, start, func(s span, at int64) int { return cmp.Compare(s.offset+s.size-1, at) })
	if size == 0 || i == len(r.spans) || r.spans[i].offset >= start+size {
		return 0, 0, false
	}
	s := r.spans[i]
	offset = max(s.offset, start)
	return offset, s.inMessage + offset - s.offset, true
}

// isHalo reports whether a transfer only brushes the buffer, as one that takes whole rows does
// with a halo that the loop never uses. The uses of a clause's piece are checked one by one.
func (r *reserved) isHalo(a *cpe.Access) bool {
	if catalog.Lookup(a.Site.Callee).Has(catalog.HidesAddresses) {
		_, _, holdsMiddle := r.find(a.Offset()+a.Size/2, 1)
		return !a.Write && !holdsMiddle
	}
	return true
}

// accessed notes an access to the buffer, as a cpe.Watcher does.
func (r *reserved) accessed(a *cpe.Access) bool {
	offset, inMessage, found := r.find(a.Offset(), a.Size)
	switch {
	case found && r.isSent:
		return r.noteStore(a, offset, inMessage)
	case !found || a.Transfer && r.isHalo(a) || r.first != nil && r.first.inMessage <= inMessage:
		return false
	case a.IsRange:
		return true
	}
	verb := " is read"
	if a.Write {
		verb = " is written"
	}
	r.first = &touch{inMessage, a.Site.Pos, a.Element(offset-a.Offset()) + verb, catalog.Lookup(a.Site.Callee).Has(catalog.PassesMessages), a.Transfer}
	return true
}

// release ends the watch on the buffer of a request that is complete.
func (k *call) release(r *request) {
	for _, part := range r.reserved {
		part.unwatch(k.Process)
		k.checkSent(r, part)
		if t := part.first; t != nil && t.inMessage < int64(len(r.message.data)) {
			k.Report(k.earlyAccess(r, part.object, t))
		}
	}
	r.reserved = nil
	if key := (sendKey{r.pos, r.buffer.start}); k.watchedSends[key] == r {
		delete(k.watchedSends, key)
	}
}

func (k *call) earlyAccess(r *request, o *memory.Object, t *touch) diag.Finding {
	f := diag.Finding{Code: diag.Race, Pos: t.pos, Variable: o.Name,
		Message: t.what + " while a receive into it is pending",
		Fix:     "complete the receive first, with MPI_Wait",
		Related: []diag.Related{{Pos: r.pos, Message: "the receive starts here"}, {Pos: k.Pos(), Message: fmt.Sprintf("%s completes it here", k.name)}}}
	switch {
	case k.fortran && o.Kind == memory.StackObject && o.Name == "":
		f.Message = "an array that is not contiguous is passed as a copy, which is gone before the message arrives"
		f.Fix = "receive into a contiguous array, or describe the section with MPI_Type_vector"
	case t.byDMA:
		f.Severity = diag.Warning
		f.Details = []string{"a DMA transfer does this; that is harmless only if the values that it moves there are never used"}
	case t.byMPI:
		f.Severity = diag.Warning
		f.Details = []string{"two transfers overlap, as at the corner of a halo; that is harmless only if the value there is never used"}
	}
	return f
}
