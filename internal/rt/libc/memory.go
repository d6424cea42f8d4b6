package libc

import (
	"swsim/cpe"
	"swsim/internal/memory"
)

// ahead returns, unchecked, the bytes from p to the end of its object. The
// caller then passes examine as many as it has looked at.
func ahead(c *cpe.Core, p memory.Pointer) []byte {
	if room := c.Room(p); room > 0 {
		return c.Raw(p, room)
	}
	return nil
}

// examine checks a read of bytes that decide the function's result.
func examine(c *cpe.Core, p memory.Pointer, size int64) {
	c.Read(p, size)
	if p.IsLocal() && size > 0 && size <= c.Room(p) {
		c.UseUnset(c.OriginAt(p, size), "the result of "+c.Site.Callee)
	}
}

// noLimit is the limit on the length of a string that must end in a NUL.
const noLimit = 1 << 62

// text reads the string at p, of at most limit bytes. The result aliases memory.
func text(c *cpe.Core, p memory.Pointer, limit int64) []byte {
	s := c.CString(p, limit)
	if p.IsLocal() {
		examine(c, p, min(int64(len(s))+1, limit, c.Room(p)))
	}
	return s
}

func textArg(c *cpe.Core, i int) []byte { return text(c, c.Ptr(i), noLimit) }

func stringArg(c *cpe.Core, i int) string { return string(textArg(c, i)) }

// sizeArg returns a size_t that serves as an upper limit, and so may be huge.
func sizeArg(c *cpe.Core, i int) int64 { return int64(min(uint64(c.Int(i)), noLimit)) }

// storeText writes s and a NUL.
func storeText(c *cpe.Core, p memory.Pointer, s []byte) {
	to := c.Write(p, int64(len(s))+1)
	to[copy(to[:len(s)], s)] = 0
}

func loadPtr(c *cpe.Core, p memory.Pointer) memory.Pointer {
	return memory.Pointer(c.LoadInt(p, 8))
}

// storePtr writes a pointer through an optional parameter.
func storePtr(c *cpe.Core, p, value memory.Pointer) {
	if !p.IsNull() {
		c.StorePtr(p, value)
	}
}

// storeWords writes consecutive integers of one size through an optional parameter.
func storeWords(c *cpe.Core, p memory.Pointer, size int64, values ...int64) {
	if p.IsNull() {
		return
	}
	for i, v := range values {
		c.StoreInt(p.Add(size*int64(i)), size, v)
	}
}

// staticBuffer returns the library's own block for one purpose.
func staticBuffer(c *cpe.Core, purpose string, size int64) memory.Pointer {
	buffers := stateOf(c).buffers
	if buffers[purpose].IsNull() {
		buffers[purpose] = allocate(c, size, "the C library's buffer")
	}
	return buffers[purpose]
}

// staticText returns a lasting string with the contents of s.
func staticText(c *cpe.Core, s string) memory.Pointer {
	p := staticBuffer(c, "text "+s, int64(len(s))+1)
	if !p.IsNull() {
		copy(c.Raw(p, int64(len(s))), s)
	}
	return p
}
