package fortranrt

import (
	"encoding/binary"
	"strings"

	"swsim/cpe"
	"swsim/internal/rt/fortranrt/fio"
)

func childFunctions() functions {
	return functions{
		"_f_child_start":   startChild,
		"_f_child_details": childDetails,
		"_f_child_end": func(c *cpe.Core) {
			current(c).EndChild(fio.Status(c.Int(0)), strings.TrimRight(string(text(c, 1)), " "))
		},
	}
}

func startChild(c *cpe.Core) {
	child := current(c).StartChild()
	if child == nil {
		c.ReturnInt(0, 0, 0, 0)
		return
	}
	c.ReturnInt(1, child.Unit, int64(len(child.Type)), int64(len(child.Values)))
}

func childDetails(c *cpe.Core) {
	child := current(c).Child()
	if child == nil {
		fatal(c, "no item of this statement is waiting for its procedure")
	}
	copy(buffer(c, 0), child.Type)
	var values []byte
	for _, n := range child.Values {
		values = binary.LittleEndian.AppendUint64(values, uint64(n))
	}
	copy(c.Write(c.Ptr(2), int64(len(values))), values)
}
