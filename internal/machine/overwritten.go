package machine

import (
	"bytes"
	"encoding/binary"
)

// A hoisted store leaves flags alone, since its guard has cleared them. If the nest then
// stores an unset integer in its way, only the changed bytes show that this was overwritten.

// A doubt is such an integer, as it was stored.
type doubt struct {
	size int64
	bits uint64
}

// oddBits are set in a piece of an UnsetWord, which could otherwise equal a small number that replaces it.
const oddBits = 0xa0

func (c *Core) bitsAt(place uint32, size int64) uint64 {
	return binary.LittleEndian.Uint64(c.Memory[place:]) << (64 - 8*size)
}

func (c *Core) addDoubt(place uint32, size int64, origin OriginID) {
	if c.doubts == nil {
		c.doubts = map[uint32]doubt{}
	}
	if size < 4 && bytes.Contains(binary.LittleEndian.AppendUint32(nil, UnsetWord(origin)), c.Memory[place:][:size]) {
		c.Memory[place] |= oddBits
	}
	c.doubts[place] = doubt{size, c.bitsAt(place, size)}
}

// findOverwritten clears the flags of the doubts within some bytes that have changed.
func (c *Core) findOverwritten(place uint32, size int64) {
	if size > int64(len(c.doubts)) {
		for at := range c.doubts {
			c.settleDoubt(at)
		}
		return
	}
	for at := place &^ 7; at < place+uint32(size); at++ {
		c.settleDoubt(at)
	}
}

func (c *Core) settleDoubt(place uint32) {
	if d, found := c.doubts[place]; found && c.bitsAt(place, d.size) != d.bits {
		delete(c.doubts, place)
		if isUnsetAgain := d.size >= 4 && isUnsetWord(word(c.Memory[place:])); !isUnsetAgain {
			c.ChangeFlags(Pointer(place-c.localBase), d.size, Unset, 0)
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
