package accrt

import (
	"fmt"

	"swsim/cpe"
	"swsim/internal/acc/abi"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/front/directive"
	"swsim/internal/memory"
)

// stale watches the bytes of an object whose new values stayed on a CPE.
type stale struct {
	cause
	object *memory.Object
	bytes  []uint64 // a bit for each
	count  int64
}

// A cause of stale bytes is a piece that is not written back, or else a loss.
type cause struct {
	piece *piece
	loss
}

func staleOf(c *cpe.Core, o *memory.Object, why cause) *stale {
	c.Serialize()
	for _, w := range c.Process.Watchers(o) {
		if s, ok := w.(*stale); ok && s.cause == why {
			return s
		}
	}
	s := &stale{cause: why, object: o, bytes: make([]uint64, o.Size/64+1)}
	c.Process.Watch(o, s)
	return s
}

func (s *stale) mark(offset, size int64) {
	for at := offset; at < offset+size; at++ {
		if bit := uint64(1) << (at % 64); s.bytes[at/64]&bit == 0 {
			s.bytes[at/64] |= bit
			s.count++
		}
	}
}

// first returns the first stale byte from offset up to end, or -1.
func (s *stale) first(offset, end int64) int64 {
	for at := offset; at < end; at++ {
		if word := s.bytes[at/64] >> (at % 64); word&1 != 0 {
			return at
		} else if word == 0 {
			at |= 63
		}
	}
	return -1
}

// Accessed reports a read of a stale byte, and forgets one that is overwritten.
func (s *stale) Accessed(c *cpe.Core, a *cpe.Access) bool {
	// Code that uses a copyin array as scratch reads its own stores, not these bytes.
	isScratch := func(b *buffer) bool { return !b.Stores && b.Assigned != abi.Place{} && c.ObjectOf(b.base) == s.object }
	isIncidental := a.Site.Ref != nil && a.Site.Ref.Incidental
	if !a.Write && (isIncidental || a.Transfer && a.Site.Callee == abi.Store || a.Site.Touch && held(c, isScratch) != nil) {
		return false
	}
	end := a.Offset() + a.Size
	at := s.first(a.Offset(), end)
	switch {
	case at < 0 || a.IsRange:
		return at >= 0
	case a.Write:
		for ; at >= 0; at = s.first(at, end) {
			s.bytes[at/64] &^= 1 << (at % 64)
			s.count--
		}
	default:
		c.Report(s.finding(c, a.Element(at-a.Offset()), a.Site.Pos))
		s.count = 0
	}
	s.endIfEmpty(c)
	return false
}

func (s *stale) endIfEmpty(c *cpe.Core) {
	if s.count == 0 {
		c.Process.Unwatch(s.object, s)
	}
}

func (s *stale) finding(c *cpe.Core, element string, reader source.Pos) diag.Finding {
	p := s.piece
	if p == nil {
		return s.loss.finding(c, element, reader)
	}
	f := diag.Finding{Code: diag.CopyDiscarded, Variable: p.Name,
		Message: fmt.Sprintf("the value assigned to %s stays in LDM, and the old one is read later", element),
		Related: []diag.Related{
			{Pos: p.pos, Message: fmt.Sprintf("%s writes nothing back", p.Clause)},
			{Pos: reader, Message: c.String() + " reads the old value here"}}}
	f.Fix, f.Repair = p.becomesCopy()
	if p.Clause == directive.Local {
		f = lostFinding(c, p.Name, element, reader)
		blameClause(&f, p.Clause, p.pos)
	}
	f.Pos, f.Region, f.Routine = p.Assigned.In(p.pos), p.Directive.In(p.pos), p.Routine
	return f
}
