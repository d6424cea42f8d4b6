package accrt

import (
	"slices"
	"strconv"

	"swsim/cpe"
	"swsim/internal/acc/abi"
	"swsim/internal/compile/exe"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
	"swsim/internal/memory"
)

// A piece is a clause's record, and its buffer on each CPE.
type piece struct {
	abi.Piece
	record  memory.Pointer
	pos     source.Pos // of the clause
	origin  memory.OriginID
	buffers [cpe.CPEs]*buffer
	told    map[topic]uint64 // the CPEs that each finding has been made for

	latestStale *stale // of the results that it has discarded
	isStaleRead bool   // that has been reported
}

// A topic is a kind of finding about a piece, at one site.
type topic struct {
	what string
	site uint32
}

// isNews reports whether c has yet to make a finding. A faulty loop would make
// the same one for every tile.
func (p *piece) isNews(c *cpe.Core, what string, site *exe.Site) bool {
	key := topic{what, site.ID}
	if p.told[key]&c.Mask() != 0 {
		return false
	}
	c.Serialize()
	p.told[key] |= c.Mask()
	return true
}

// A buffer is one CPE's room for a piece, and what it holds.
type buffer struct {
	*piece
	object *memory.Object // nil if there was no room
	size   int64          // that is wanted
	base   memory.Pointer // the first element of the array
	dims   []dim          // from the one that varies fastest
}

type span struct{ lo, hi int64 }

func (s span) count() int64       { return max(0, s.hi-s.lo+1) }
func (s span) within(t span) span { return span{max(s.lo, t.lo), min(s.hi, t.hi)} }
func (s span) holds(n int64) bool { return n >= s.lo && n <= s.hi }

type dim struct {
	*abi.Dim
	lower    int64
	declared span // unlimited above if the extent is not known
	stride   int64
	held     span
	packed   int64 // the stride in the buffer
	moved    span  // by the transfer in progress
	looped   span
}

// sourceOrder returns the position in the user's subscripts of buffer dimension i.
func (p *piece) sourceOrder(i int) int {
	if p.Language == ir.C {
		return len(p.Dims) - 1 - i
	}
	return i
}

// bufferOf returns the calling CPE's buffer for the record in the first argument.
func bufferOf(c *cpe.Core) *buffer {
	s := stateOf(c.Group)
	for _, b := range s.holds[c.ID] {
		if b.record == c.Ptr(0) {
			return b
		}
	}
	c.Exclusive()
	p := recordOf(c, s.pieces)
	if p.told == nil {
		p.record, p.pos, p.told = c.Ptr(0), c.Pos(), map[topic]uint64{}
		p.origin = c.OriginID(memory.Origin{Name: p.Name, Pos: p.pos, How: "in " + string(p.Clause) + " here, and starts unset", Reported: p.Stores})
	}
	b := p.buffers[c.ID]
	if b == nil {
		b = &buffer{piece: p, size: -1, dims: make([]dim, len(p.Dims))}
		p.buffers[c.ID] = b
	}
	return b
}

// reserve finds size bytes of LDM for the buffer, and reports whether there were any.
func (b *buffer) reserve(c *cpe.Core, size int64) bool {
	if size <= b.size {
		return b.object != nil
	}
	s := stateOf(c.Group)
	if b.size < 0 {
		s.holds[c.ID] = append(s.holds[c.ID], b)
	}
	if b.object != nil {
		c.Free(b.object)
	}
	b.size, b.object = size, c.AllocLDM(size, b.Name)
	if slices.ContainsFunc(s.holds[c.ID], func(b *buffer) bool { return b.object == nil }) {
		noteOverflow(c, s)
	}
	return b.object != nil
}

func (b *buffer) free(c *cpe.Core) {
	if b.object != nil {
		c.Free(b.object)
	}
	b.forget()
}

func (b *buffer) forget() {
	b.object = nil
	b.size = -1
}

func release(c *cpe.Core) {
	s, b := stateOf(c.Group), bufferOf(c)
	b.free(c)
	s.holds[c.ID] = slices.DeleteFunc(s.holds[c.ID], func(held *buffer) bool { return held == b })
}

func releaseAll(c *cpe.Core) {
	s := stateOf(c.Group)
	for _, b := range s.holds[c.ID] {
		b.free(c)
	}
	s.holds[c.ID] = s.holds[c.ID][:0]
}

func local(c *cpe.Core) {
	if b := bufferOf(c); b.reserve(c, max(0, c.Int(1))) {
		c.Pad.MakeUnset(b.object.Start, b.size, b.origin)
		c.ReturnPtr(b.object.Start)
	}
}

// subscripts returns those of the element at an offset in the buffer, fastest first.
func (b *buffer) subscripts(offset int64) []int64 {
	subs := make([]int64, len(b.dims))
	for i, d := range b.dims {
		subs[i] = d.held.lo + offset/max(d.packed, 1)%max(d.held.count(), 1)
	}
	return subs
}

// spell writes the array's name with a text for each dimension.
func (b *buffer) spell(text func(i int) string) string {
	texts := make([]string, len(b.dims))
	for i := range b.dims {
		texts[b.sourceOrder(i)] = text(i)
	}
	return (&ir.Ref{Var: &ir.Var{Name: b.Name}}).Spell(b.Language, texts)
}

func (b *buffer) element(offset int64) string {
	subs := b.subscripts(offset)
	return b.spell(func(i int) string { return strconv.FormatInt(subs[i], 10) })
}

// spellRange writes a range of subscripts as a clause would.
func (p *piece) spellRange(s span) string {
	second := s.hi
	if p.Language == ir.C {
		second = s.count()
	}
	return strconv.FormatInt(s.lo, 10) + ":" + strconv.FormatInt(second, 10)
}
