package mpi

import (
	"bytes"
	"fmt"
	"slices"

	"swsim/cpe"
	"swsim/internal/compile/exe"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/memory"
)

// A store is the first that a site has made to the buffer of a pending send.
type store struct {
	site *exe.Site
	touch
	run // in the object
}

// noteStore is Accessed for the buffer of a send, which an access meets at an offset.
func (r *reserved) noteStore(a *cpe.Access, offset, inMessage int64) bool {
	if !a.Write || slices.ContainsFunc(r.stores, func(s store) bool { return s.site == a.Site }) {
		return false
	}
	if !a.IsRange {
		t := touch{inMessage: inMessage, pos: a.Site.Pos, what: a.Element(offset - a.Offset())}
		r.stores = append(r.stores, store{a.Site, t, run{offset, a.Offset() + a.Size - offset}})
	}
	return true
}

// changedWhileSent finds the buffer of a send that no longer holds its message. To store the same values again is harmless.
func changedWhileSent(c *cpe.Core, r *request, part *reserved) (f diag.Finding, found bool) {
	if len(part.stores) == 0 || part.object.Freed || r.message == nil {
		return f, false
	}
	now := c.Raw(part.object.Start, part.object.Size)
	differs := func(in run) bool {
		return slices.ContainsFunc(part.spans, func(s span) bool {
			from, to := max(s.offset, in.offset, 0), min(s.offset+s.size, in.offset+in.size, part.object.Size)
			return from < to && !bytes.HasPrefix(r.message.data[s.inMessage+from-s.offset:], now[from:to])
		})
	}
	if !differs(run{0, part.object.Size}) {
		return f, false
	}
	culprit := part.stores[max(0, slices.IndexFunc(part.stores, func(s store) bool { return differs(s.run) }))]
	return diag.Finding{Code: diag.Race, Pos: culprit.pos, Routine: culprit.site.Func.Display, Variable: part.object.Name,
		Message: culprit.what + " is written while a send of it is pending",
		Related: []diag.Related{{Pos: r.pos, Message: "the send starts here"}},
		Fix:     "complete the send first, with MPI_Wait, or send from a copy"}, true
}

// checkSent follows the completion of a send.
func (k *call) checkSent(r *request, part *reserved) {
	if f, found := changedWhileSent(k.Core, r, part); found {
		f.Related = append(f.Related, diag.Related{Pos: k.Pos(), Message: fmt.Sprintf("%s completes it here", k.name)})
		k.Report(f)
	}
}

// abandonSend ends the watch on the buffer of a send that has not been completed.
func abandonSend(c *cpe.Core, r *request) {
	for _, part := range r.reserved {
		part.unwatch(c.Process)
		if f, found := changedWhileSent(c, r, part); found {
			f.Severity = diag.Warning
			f.Details = []string{"no wait has completed the send; this assumes that the library has not copied the message by then"}
			c.Report(f)
		}
	}
	r.reserved = nil
}

// A sendKey is what the sends of a loop have in common.
type sendKey struct {
	pos   source.Pos
	start memory.Pointer
}

// replaceSend makes a send the only one with its key that is watched, since a program may never wait for any.
func (k *call) replaceSend(r *request) {
	if k.watchedSends == nil {
		k.watchedSends = map[sendKey]*request{}
	}
	key := sendKey{r.pos, r.buffer.start}
	if old := k.watchedSends[key]; old != nil {
		abandonSend(k.Core, old)
	}
	k.watchedSends[key] = r
}

// overlaps reports whether two buffers without gaps share a byte.
func (b buffer) overlaps(other buffer) bool {
	if !b.datatype.isDense() || !other.datatype.isDense() || min(b.size(), other.size()) == 0 {
		return false
	}
	from, otherFrom := b.start.Addr()+b.datatype.runs[0].offset, other.start.Addr()+other.datatype.runs[0].offset
	return from < otherFrom+other.size() && otherFrom < from+b.size()
}

// checkApart reports a call that receives into what it has sent.
func (k *call) checkApart(into buffer, fix string, isCopy bool) {
	i := slices.IndexFunc(k.packed, into.overlaps)
	if i < 0 {
		return
	}
	f := diag.Finding{Code: diag.Runtime, Message: k.name + " is given the same memory to send from and to receive into", Fix: fix}
	if isCopy && k.packed[i] == into {
		f.Severity = diag.Warning
		f.Details = []string{"the data would only be copied onto itself; this assumes a library that refuses that, as MPICH does"}
	}
	k.Report(f)
}

// checkShare reports the buffers of a collective call that overlap.
func (k *call) checkShare(s *share) {
	if len(s.deliveries) == 0 || k.is(0, inPlace) {
		return
	}
	for _, d := range s.deliveries {
		k.checkApart(d.buffer, "pass MPI_IN_PLACE, or use two buffers", d.reduced == 0 && d.from == s.member.rank)
	}
}

// checkAmount reports a delivery that gets less than it expects. Only a plain receive may.
func (k *call) checkAmount(d *delivery) {
	if p := d.message.payload; int64(len(p.data)) < d.buffer.size() {
		k.Report(p.finding(diag.Error, "give matching counts and datatypes on all ranks",
			"this collective call expects %d bytes from rank %d, which sends %d", d.buffer.size(), p.sender, len(p.data)))
	}
}

// checkRoom stands a message that is too long at its receive, rather than at a later wait.
func (k *call) checkRoom(r *request) {
	p := r.message.payload
	if int64(len(p.data)) > r.buffer.size() && r.pos != k.Pos() {
		f := p.tooLong("this receive", r.buffer)
		f.Pos = r.pos
		k.Trap(f, cpe.Fault{})
	}
}

// noteWildcard records where the message of a receive from any rank has gone.
func (k *call) noteWildcard(r *request) {
	if r.peer == anySource {
		k.NoteChoice(r.pos, r.buffer.start, r.message.data)
	}
}
