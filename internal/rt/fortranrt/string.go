package fortranrt

import (
	"bytes"
	"cmp"

	"swsim/internal/machine"
	"swsim/internal/rt/fortranrt/fio"
)

func stringFunctions() functions {
	return functions{
		"_f_compare_copies": compareCopies,
		"_f_compare":        func(c *machine.Core) { c.ReturnInt(int64(compare(text(c, 0), text(c, 2)))) },
		"_f_len_trim":       func(c *machine.Core) { c.ReturnInt(int64(len(bytes.TrimRight(text(c, 0), " ")))) },
		"_f_index":          search(index),
		"_f_scan":           search(func(s, set []byte, back bool) int { return scan(s, set, back, true) }),
		"_f_verify":         search(func(s, set []byte, back bool) int { return scan(s, set, back, false) }),
		"_f_adjustl":        adjustLeft,
		"_f_adjustr":        adjustRight,
		"_f_repeat":         repeat,
	}
}

// compareCopies looks at raw bytes, since unset values in a copy decide nothing for the user.
func compareCopies(c *machine.Core) {
	before, passed, size := c.Ptr(0), c.Ptr(1), c.Int(2)
	if o := c.ObjectOf(passed); o != nil && len(o.Watchers()) > 0 {
		c.Read(passed, size) // the callee has left a receive pending on the copy
	}
	c.ReturnInt(fio.Truth(size > 0 && !bytes.Equal(c.Raw(before, size), c.Raw(passed, size))))
}

func compare(a, b []byte) int {
	if len(a) < len(b) {
		return -compare(b, a)
	}
	order := bytes.Compare(a[:len(b)], b)
	if rest := bytes.TrimLeft(a[len(b):], " "); order == 0 && len(rest) > 0 {
		return cmp.Compare(rest[0], ' ')
	}
	return order
}

// search makes a runtime function of one that returns an offset, or -1.
func search(find func(s, t []byte, back bool) int) machine.Function {
	return func(c *machine.Core) { c.ReturnInt(int64(1 + find(text(c, 0), text(c, 2), c.Int(4) != 0))) }
}

func index(s, part []byte, back bool) int {
	if back {
		return bytes.LastIndex(s, part)
	}
	return bytes.Index(s, part)
}

// scan finds a byte that is in the set, or one that is not.
func scan(s, set []byte, back, wanted bool) int {
	for i := range s {
		if back {
			i = len(s) - 1 - i
		}
		if bytes.IndexByte(set, s[i]) >= 0 == wanted {
			return i
		}
	}
	return -1
}

func adjustLeft(c *machine.Core) {
	kept := bytes.TrimLeft(text(c, 1), " ")
	fio.Assign(c.Write(c.Ptr(0), length(c, 1)), kept)
}

func adjustRight(c *machine.Core) {
	kept := bytes.TrimRight(text(c, 1), " ")
	dst := c.Write(c.Ptr(0), length(c, 1))
	blanks := len(dst) - len(kept)
	copy(dst[blanks:], kept)
	fio.Assign(dst[:blanks], "")
}

func repeat(c *machine.Core) {
	if c.Int(3) < 0 {
		fatal(c, "REPEAT is given a negative number of copies")
	}
	src := text(c, 1)
	for dst := c.Write(c.Ptr(0), int64(len(src))*c.Int(3)); len(dst) > 0; {
		dst = dst[copy(dst, src):]
	}
}
