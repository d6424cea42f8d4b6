package machine

import "encoding/binary"

// A hoisted store leaves flags alone, since its guard has cleared them. If the nest then
// puts an unset value in its way, only the changed bytes show that it was overwritten.

// A doubt is up to one aligned word of local memory, as it was when a nest made it unset.
type doubt struct {
	size, bits uint32
}

// oddByte fills what is too small for an UnsetWord. Programs seldom store it.
const oddByte = 0xa5

func (c *Core) bitsAt(place, size uint32) uint32 {
	return binary.LittleEndian.Uint32(c.Memory[place:]) << (32 - 8*size)
}

// doubtUnset notes the unset bytes at a place that the core's site has just stored to.
func (c *Core) doubtUnset(place, size uint32) {
	if !c.Site.Hoisted || !isLocalPlace(place) {
		return
	}
	if c.doubts == nil {
		c.doubts = map[uint32]doubt{}
	}
	for at, end := place, place+size; at < end; at++ {
		start := at
		for ; at < min(end, start|3+1) && Flags(c.Memory[at+ShadowOffset])&Unset != 0; at++ {
			delete(c.doubts, at)
		}
		if n := at - start; n > 0 {
			for i := start; i < at && n < 4; i++ {
				c.Memory[i] = oddByte
			}
			c.doubts[start] = doubt{n, c.bitsAt(start, n)}
			at--
		}
	}
}

// findOverwritten clears the flag of each doubt within some bytes that has changed.
func (c *Core) findOverwritten(place uint32, size int64) {
	if size > int64(len(c.doubts)) {
		for at := range c.doubts {
			c.settleDoubt(at)
		}
		return
	}
	for at := place &^ 3; at < place+uint32(size); at++ {
		c.settleDoubt(at)
	}
}

func (c *Core) settleDoubt(place uint32) {
	if d, found := c.doubts[place]; found && c.bitsAt(place, d.size) != d.bits {
		// A new stack frame may have made it unset again.
		if delete(c.doubts, place); word(c.Memory[place&^3:])&^(MaxOrigins-1) != unsetPrefix || d.size < 4 {
			c.ChangeFlags(Pointer(place-c.localBase), int64(d.size), Unset, 0)
		}
	}
}

// endDoubts follows a nest, since none holds a call.
func (c *Core) endDoubts() {
	if len(c.doubts) > 0 {
		c.findOverwritten(0, MemorySize)
		c.doubts = nil
	}
}
