package fortranrt

import (
	"cmp"

	"swsim/cpe"
	"swsim/internal/ir"
	"swsim/internal/memory"
	"swsim/internal/rt/fortranrt/fio"
)

// theOutput is what an unset value decides when it is written.
const theOutput = "the output"

func itemFunctions() functions {
	return functions{
		"_f_write_int":     func(c *cpe.Core) { writeInteger(c, fio.Integer) },
		"_f_write_logical": func(c *cpe.Core) { writeInteger(c, fio.Logical) },
		"_f_write_real":    func(c *cpe.Core) { current(c).Transfer(fio.Real, realArgument(c, 0), 1) },
		"_f_write_complex": func(c *cpe.Core) {
			current(c).Transfer(fio.Complex, append(realArgument(c, 0), realArgument(c, 1)...), 1)
		},
		"_f_item": item,
	}
}

func writeInteger(c *cpe.Core, t fio.Type) {
	c.UseUnset(c.IntOrigin(c.Int(0)), theOutput)
	it := fio.Item{Type: t, Data: make([]byte, min(max(c.Int(1), 1), 8))}
	it.SetInteger(c.Int(0))
	current(c).Transfer(t, it.Data, 1)
}

func realArgument(c *cpe.Core, i int) []byte {
	c.UseUnset(c.FloatOrigin(c.Float(i)), theOutput)
	it := fio.Item{Type: fio.Real, Data: make([]byte, max(c.ArgType(i).Size(), ir.F32.Size()))}
	it.SetReal(c.Float(i))
	return it.Data
}

func item(c *cpe.Core) {
	s, t, size, count := current(c), fio.Type(c.Int(1)), max(c.Int(2), 0), max(c.Int(3), 0)
	if s.Verb() == fio.IOLength {
		s.Measure(size * count)
	} else if s.Status() == 0 {
		s.Transfer(t, s.memory(c, c.Ptr(0), t, size, count), int(count))
	}
	c.ReturnInt(int64(s.Status()))
}

// memory returns the bytes of adjacent items, checked for the statement's use of them.
func (s *statement) memory(c *cpe.Core, p memory.Pointer, t fio.Type, size, count int64) []byte {
	if s.Verb() == fio.Read {
		return c.Write(p, size*count)
	}
	data := c.Read(p, size*count)
	if len(data) > 0 && c.Room(p) >= size*count {
		c.UseUnset(unsetOrigin(c, p, t, size, data), theOutput)
	}
	return data
}

// unsetOrigin returns where the first unset element of data, which is at p, comes from.
func unsetOrigin(c *cpe.Core, p memory.Pointer, t fio.Type, size int64, data []byte) (origin memory.OriginID) {
	if p.IsLocal() {
		origin = c.OriginAt(p, int64(len(data)))
	}
	if t == fio.Character {
		return origin
	} else if t == fio.Complex {
		t, size = fio.Real, max(size/2, 1)
	}
	for at := int64(0); at < int64(len(data)) && origin == 0; at += size {
		element := data[at:][:size]
		if it := (fio.Item{Type: t, Data: element}); t == fio.Real {
			origin = c.FloatOrigin(it.Float())
		} else {
			origin = cmp.Or(c.IntOrigin(it.Int()), c.IntegerOrigin(p.Add(at), size))
		}
	}
	return origin
}
