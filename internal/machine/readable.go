package machine

// A read that a core has listed need not be listed again until the core synchronises.
// Generated code looks such reads up by itself, which matters to short inner loops.

// A readable is bytes of main memory whose read has been listed.
type readable struct {
	start Pointer
	size  int64
}

// The slot of a readable is the top ReadableBits of its start times ReadableHash.
const (
	ReadableBits  = 4
	ReadableHash  = 0x1e37_79b9_7f4a_7c15
	ReadableShift = 4 // of its size in bytes
)

func (c *Core) noteReadable(start Pointer, size int64) {
	if c.lists() && !c.Region.IsValid() { // the iterations of a region count as threads
		c.control.readable[uint64(start)*ReadableHash>>(64-ReadableBits)], c.hasReadable = readable{start, size}, true
	}
}

func (c *Core) forgetReadable() {
	if c.hasReadable {
		clear(c.control.readable[:])
		c.hasReadable = false
	}
}
