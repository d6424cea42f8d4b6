package fortranrt

import (
	"bytes"

	"swsim/cpe"
	"swsim/internal/rt/fortranrt/fio"
	"swsim/internal/rt/fortranrt/intrinsic"
)

func stringFunctions() functions {
	all := functions{
		"_f_compare":  func(c *cpe.Core) { c.ReturnInt(int64(intrinsic.Compare(text(c, 0), text(c, 2)))) },
		"_f_len_trim": func(c *cpe.Core) { c.ReturnInt(int64(len(bytes.TrimRight(text(c, 0), " ")))) },
		"_f_adjustl":  adjustLeft,
		"_f_adjustr":  adjustRight,
		"_f_repeat":   repeat,
	}
	for name, search := range intrinsic.Searches {
		all["_f_"+name] = func(c *cpe.Core) { c.ReturnInt(int64(search(text(c, 0), text(c, 2), c.Int(4) != 0))) }
	}
	return all
}

func adjustLeft(c *cpe.Core) {
	kept := bytes.TrimLeft(text(c, 1), " ")
	fio.Assign(c.Write(c.Ptr(0), length(c, 1)), kept)
}

func adjustRight(c *cpe.Core) {
	kept := bytes.TrimRight(text(c, 1), " ")
	dst := c.Write(c.Ptr(0), length(c, 1))
	blanks := len(dst) - len(kept)
	copy(dst[blanks:], kept)
	fio.Assign(dst[:blanks], "")
}

func repeat(c *cpe.Core) {
	if c.Int(3) < 0 {
		fatal(c, "REPEAT is given a negative number of copies")
	}
	src := text(c, 1)
	for dst := c.Write(c.Ptr(0), int64(len(src))*c.Int(3)); len(dst) > 0; {
		dst = dst[copy(dst, src):]
	}
}
