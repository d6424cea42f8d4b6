package expr

import (
	endian "encoding/binary"
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"strconv"
	"strings"

	"swsim/internal/ir"
	"swsim/internal/memory"
)

// Bits returns a copy of the bytes of v's first element, or nil if it cannot be read.
func (v Value) Bits() (bits []byte) {
	var err error
	defer catch(&err)
	return slices.Clone(v.raw())
}

// IsAbnormal reports whether a scalar is unset, a NaN or an infinity.
func (v Value) IsAbnormal() (abnormal bool) {
	var err error
	defer catch(&err)
	switch v.Type.Kind {
	case ir.Real:
		return math.IsNaN(v.float()) || math.IsInf(v.float(), 0)
	case ir.Complex:
		return cmplx.IsNaN(v.complex()) || cmplx.IsInf(v.complex())
	}
	return v.isUnset()
}

// IsAt reports whether two values start at the same place.
func (v Value) IsAt(other Value) bool {
	_, place, _, isPlace := v.Span()
	_, otherPlace, _, _ := other.Span()
	return isPlace && place == otherPlace
}

// Following returns the memory from v on, or from where it points, to the end of the object, as an array of t.
func (v Value) Following(t *ir.Type) Value {
	start, hasAddress := v.Address()
	if v.Type.Kind == ir.Pointer && len(v.Dims) == 0 {
		bits, err := v.Int()
		start, hasAddress = memory.Pointer(bits), err == nil
	}
	rest := InMemory(v.Core, start, t)
	rest.Dims = []ir.Bound{{Stride: t.Size}}
	if hasAddress && v.Core != nil {
		rest.Dims[0].Extent = v.Core.Room(start) / t.Size
	}
	return rest
}

// numpyKinds holds the letter of each kind of number in a NumPy type.
var numpyKinds = map[ir.Kind]string{ir.Int: "i", ir.Uint: "u", ir.Logical: "i", ir.Real: "f", ir.Complex: "c"}

func (v Value) exportable() Value {
	v = v.open().bounded()
	if numpyKinds[v.Type.Kind] == "" {
		fail("only numbers can be saved, not a value of type %s", v.Type.Name)
	}
	if v.Count() > MaxElements {
		fail("it has more than %d elements", MaxElements)
	}
	return v
}

// NPY returns a number or an array in NumPy's format, with the subscripts in the source's order.
func (v Value) NPY(language ir.Language) (file []byte, err error) {
	defer catch(&err)
	v = v.exportable()
	shape, order := "", "False"
	for _, d := range v.Dims {
		shape += fmt.Sprint(d.Extent, ", ")
	}
	if language == ir.Fortran {
		order = "True"
	}
	const magic, alignment = "\x93NUMPY\x01\x00", 64
	header := fmt.Sprintf("{'descr': '<%s%d', 'fortran_order': %s, 'shape': (%s), }", numpyKinds[v.Type.Kind], v.Type.Size, order, shape)
	header += strings.Repeat(" ", -(len(magic)+2+len(header)+1)&(alignment-1)) + "\n"
	file = endian.LittleEndian.AppendUint16([]byte(magic), uint16(len(header)))
	file = append(file, header...)
	for _, element := range v.elements(language) {
		file = append(file, element.raw()...)
	}
	return file, nil
}

// Table returns a number or an array as text, with all its digits. A line holds the elements along
// the subscript that varies fastest; that of a vector holds one. A complex number takes two columns.
func (v Value) Table(language ir.Language) (file []byte, err error) {
	defer catch(&err)
	v = v.exportable()
	columns := int64(1)
	if rank := len(v.Dims); rank > 1 && language == ir.C {
		columns = v.Dims[rank-1].Extent
	} else if rank > 1 {
		columns = v.Dims[0].Extent
	}
	var count int64
	for _, element := range v.elements(language) {
		switch size := v.Type.Size; v.Type.Kind {
		case ir.Real:
			file = append(file, formatReal(element.float(), size)...)
		case ir.Complex:
			file = append(file, formatReal(real(element.complex()), size/2)+" "+formatReal(imag(element.complex()), size/2)...)
		case ir.Uint:
			file = strconv.AppendUint(file, uint64(element.integer()), 10)
		default:
			file = strconv.AppendInt(file, element.integer(), 10)
		}
		count++
		file = append(file, ' ')
		if count%columns == 0 {
			file[len(file)-1] = '\n'
		}
	}
	return file, nil
}
