package accrt

import (
	"fmt"
	"maps"
	"slices"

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

	// Native code reads and stores unseen. old holds the marked bytes, if the program has any such code.
	old    []byte
	isLent bool // it has been given the object's address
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
	s := &stale{cause: why, object: o}
	c.Process.Watch(o, s)
	if why.piece != nil {
		why.piece.latestStale = s
	}
	return s
}

func (s *stale) mark(c *cpe.Core, offset, size int64) {
	if lacking := int(s.object.Size/64+1) - len(s.bytes); lacking > 0 { // an object of native code can grow
		s.bytes = append(s.bytes, make([]uint64, lacking)...)
	}
	if c.Process.Native != nil {
		s.old = append(s.old, make([]byte, 64*len(s.bytes)-len(s.old))...)
		copy(s.old[offset:], c.Raw(s.object.Start.Add(offset), size))
	}
	for at := offset; at < offset+size; at++ {
		if bit := uint64(1) << (at % 64); s.bytes[at/64]&bit == 0 {
			s.bytes[at/64] |= bit
			s.count++
		}
	}
}

// first returns the first stale byte from offset up to end, or -1.
func (s *stale) first(offset, end int64) int64 {
	end = min(end, 64*int64(len(s.bytes)))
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
	case s.isRewritten(c):
		s.count = 0
	default:
		c.Report(s.finding(c, a.Element(at-a.Offset()), a.Site.Pos))
		s.count = 0
		if s.piece != nil {
			s.piece.isStaleRead = true
		}
	}
	s.endIfEmpty(c)
	return false
}

// isRewritten reports whether native code has changed a stale byte. It has then stored the others too, for all that swsim can tell.
func (s *stale) isRewritten(c *cpe.Core) bool {
	now := c.Raw(s.object.Start, min(s.object.Size, int64(len(s.old))))
	end := int64(len(now))
	for at := s.first(0, end); at >= 0; at = s.first(at+1, end) {
		if now[at] != s.old[at] {
			return true
		}
	}
	return false
}

// Lend implements cpe.Lender. A scalar whose address native code gets is mostly a result, such as an error code.
func (s *stale) Lend(c *cpe.Core, p memory.Pointer) {
	s.isLent = true
	if offset := s.object.Offset(p); s.piece == nil && offset >= 0 && s.first(offset, offset+1) >= 0 {
		s.count = 0
		s.endIfEmpty(c)
	}
}

// reportLeftToNativeCode warns, at the end of a job, of discarded results that only native code can have read.
func reportLeftToNativeCode(g *cpe.Group) {
	mpe, pieces := g.Cores[cpe.MPE], stateOf(g).pieces
	for _, record := range slices.Sorted(maps.Keys(pieces)) {
		p := pieces[record]
		s := p.latestStale
		if s == nil || s.count == 0 || p.isStaleRead || p.Clause == directive.Local {
			continue
		}
		isReachable := s.isLent || g.Process.SharesWithNative(s.object)
		if !isReachable || !s.object.Freed && s.isRewritten(mpe) {
			continue
		}
		f := s.finding(mpe, p.Name, source.Pos{})
		f.Severity = diag.Warning
		f.Message = fmt.Sprintf("the values assigned to %s stay in LDM, and native code gets the old ones", p.Name)
		f.Related = f.Related[:1]
		f.Details = []string{fmt.Sprintf("this assumes that native code reads %s; if that is only scratch space, name it in a local clause", p.Name)}
		f.Repair = nil
		mpe.Report(f)
	}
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
		blameClause(&f, p.Clause, p.pos, false)
	}
	f.Pos, f.Region, f.Routine = p.Assigned.In(p.pos), p.Directive.In(p.pos), p.Routine
	return f
}
