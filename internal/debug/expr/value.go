package expr

import (
	endian "encoding/binary"
	"errors"
	"iter"
	"math"
	"slices"
	"strings"

	"swsim/cpe"
	"swsim/internal/ir"
	"swsim/internal/memory"
	"swsim/ldm"
)

// MaxElements limits the arrays that are computed with or assigned.
const MaxElements = 1 << 26

// Unknown is the extent of a dimension that has none.
const Unknown = -1

// What a variable with a null address is.
const (
	Absent       = "absent"
	notAllocated = "not allocated"
)

type storage uint8

const (
	inBits   storage = iota // a computed scalar
	inData                  // computed bytes
	inMemory                // at an address
	inFrame                 // in a debug frame, with no address
)

// A Value is a scalar, a structure or an array, and where it is. One in the
// program's memory is read only when it is used.
type Value struct {
	Type *ir.Type   // of one element
	Dims []ir.Bound // in source order
	Core *cpe.Core
	// IfNull says what it means that its address is null, if not "not allocated".
	IfNull string

	storage storage
	// at is a Pointer, a place in linear memory, or an offset in data.
	at               int64
	bits             uint64 // an integer extended to 64 bits, or a float64
	data             []byte
	bitOffset, width uint8 // of a bit-field
}

// InMemory returns the value at an address, as a core sees it.
func InMemory(c *cpe.Core, p memory.Pointer, t *ir.Type) Value {
	return Value{Type: t, Core: c, storage: inMemory, at: int64(p)}
}

// InFrame returns the value at a place in linear memory that has no address.
func InFrame(c *cpe.Core, place uint32, t *ir.Type) Value {
	return Value{Type: t, Core: c, storage: inFrame, at: int64(place)}
}

var (
	longType   = builtinTypes["long"]
	doubleType = builtinTypes["double"]
	// realLiteral, the type of one in C, takes the precision of the other operand.
	realLiteral = &ir.Type{Kind: ir.Real, Name: "double", Size: 8}
	logicalType = &ir.Type{Kind: ir.Logical, Name: "logical", Size: 4}

	builtinTypes = func() map[string]*ir.Type {
		types := map[string]*ir.Type{"void": ir.TypeOf(ir.Void),
			"float": {Kind: ir.Real, Name: "float", Size: 4}, "double": {Kind: ir.Real, Name: "double", Size: 8}}
		for name, size := range map[string]int64{"char": 1, "short": 2, "short int": 2, "int": 4, "": 4, "long": 8, "long int": 8, "long long": 8} {
			for prefix, kind := range map[string]ir.Kind{"": ir.Int, "signed ": ir.Int, "unsigned ": ir.Uint} {
				full := strings.TrimSpace(prefix + name)
				types[full] = &ir.Type{Kind: kind, Name: full, Size: size}
			}
		}
		return types
	}()
)

// Builtin returns a type of C by its name, such as "unsigned long".
func Builtin(name string) *ir.Type { return builtinTypes[name] }

// Integer returns a computed integer.
func Integer(n int64) Value { return Value{Type: longType, bits: uint64(n)} }

func realValue(x float64, t *ir.Type) Value {
	if t.Size == 4 {
		x = float64(float32(x))
	}
	return Value{Type: t, bits: math.Float64bits(x)}
}

func truthValue(holds bool, language ir.Language) (v Value) {
	if v.Type = logicalType; language == ir.C {
		v.Type = builtinTypes["int"]
	}
	if holds {
		v.bits = 1
	}
	return v
}

func textValue(text string) Value {
	return Value{Type: &ir.Type{Kind: ir.Character, Name: "character", Size: int64(len(text))}, storage: inData, data: []byte(text)}
}

// IsInFrame reports whether v is a variable that has no address.
func (v Value) IsInFrame() bool { return v.storage == inFrame }

// Address returns the address of v's first element, if it has one.
func (v Value) Address() (memory.Pointer, bool) { return memory.Pointer(v.at), v.storage == inMemory }

func (v Value) isNull() bool { return v.storage == inMemory && memory.Pointer(v.at).IsNull() }

// Part returns the value of type t that lies offset bytes into v's first element.
func (v Value) Part(offset int64, t *ir.Type) Value {
	v.at, v.Type, v.Dims, v.IfNull = v.at+offset, t, nil, ""
	return v
}

// Holding returns v as it would be if the bytes of its Span were data.
func (v Value) Holding(data []byte) Value {
	lo, _ := v.extent()
	v.storage, v.data, v.at = inData, data, -lo
	return v
}

// Opened returns v with the dimensions that its type holds, as an array or as a
// descriptor, moved to Dims.
func (v Value) Opened() (opened Value, err error) {
	defer catch(&err)
	return v.open(), nil
}

func (v Value) open() Value {
	for v.Type.Kind == ir.Array {
		v.Dims, v.Type = slices.Concat(v.Dims, v.Type.Bounds), v.Type.Elem
	}
	if v.Type.Kind != ir.Descriptor || len(v.Dims) > 0 {
		return v
	}
	read := func(offset int64) int64 { return v.Part(offset, longType).integer() }
	target := InMemory(v.Core, memory.Pointer(read(ir.DescriptorBase)), v.Type.Elem)
	if target.Type.Kind == ir.Character && target.Type.Size == 0 {
		sized := *target.Type
		sized.Size, target.Type = max(read(ir.DescriptorElemSize), 0), &sized
	}
	for i := range int64(v.Type.Rank) {
		dim := ir.DescriptorDims + i*ir.DescriptorDimSize
		target.Dims = append(target.Dims, ir.Bound{
			Lower: read(dim + ir.DescriptorLower), Extent: max(read(dim+ir.DescriptorExtent), 0), Stride: read(dim + ir.DescriptorStride)})
	}
	return target
}

// bounded gives an unknown extent the room that is left in the object.
func (v Value) bounded() Value {
	for i, d := range v.Dims {
		if d.Extent == Unknown {
			v.Dims = slices.Clone(v.Dims)
			if v.Dims[i].Extent = 0; v.storage == inMemory {
				v.Dims[i].Extent = v.Core.Room(memory.Pointer(v.at)) / max(d.Stride, 1)
			}
		}
	}
	return v
}

// Count returns the number of elements, or MaxElements+1 if it is more than that.
func (v Value) Count() int64 {
	count := int64(1)
	for _, d := range v.bounded().Dims {
		count = min(count*min(d.Extent, MaxElements+1), MaxElements+1)
	}
	return count
}

// extent returns the offsets of the lowest byte of v and of the one past its highest.
func (v Value) extent() (lo, hi int64) {
	hi = v.Type.Size
	for _, d := range v.bounded().Dims {
		if d.Extent == 0 {
			return 0, 0
		}
		last := (d.Extent - 1) * d.Stride
		lo, hi = lo+min(last, 0), hi+max(last, 0)
	}
	return lo, hi
}

// Span returns the bytes of the program that v spans: their address if they have
// one, and their place in linear memory.
func (v Value) Span() (start memory.Pointer, place uint32, size int64, ok bool) {
	lo, hi := v.extent()
	switch start = memory.Pointer(v.at + lo); v.storage {
	case inMemory:
		return start, v.Core.Place(start), hi - lo, hi > lo && v.Core.IsMapped(start, hi-lo)
	case inFrame:
		return 0, uint32(start), hi - lo, true
	}
	return 0, 0, 0, false
}

// elements yields each element with its subscripts, in the language's order. The
// subscripts are valid until the next.
func (v Value) elements(language ir.Language) iter.Seq2[[]int64, Value] {
	v = v.bounded()
	return func(yield func([]int64, Value) bool) {
		subs, element := make([]int64, len(v.Dims)), v
		for i, d := range v.Dims {
			if subs[i] = d.Lower; d.Extent == 0 {
				return
			}
		}
		element.Dims = nil
		for yield(subs, element) {
			n := 0
			for ; n < len(subs); n++ {
				i := n
				if language == ir.C {
					i = len(subs) - 1 - n
				}
				d := v.Dims[i]
				if subs[i]++; subs[i]-d.Lower < d.Extent {
					element.at += d.Stride
					break
				}
				subs[i], element.at = d.Lower, element.at-(d.Extent-1)*d.Stride
			}
			if n == len(subs) {
				return
			}
		}
	}
}

// raw returns the bytes of the first element, in place.
func (v Value) raw() []byte {
	size := v.Type.Size
	switch p := memory.Pointer(v.at); v.storage {
	case inBits:
		bits := v.bits
		if v.Type.Kind == ir.Real && size == 4 {
			bits = uint64(math.Float32bits(float32(math.Float64frombits(bits))))
		}
		return endian.LittleEndian.AppendUint64(nil, bits)[:size]
	case inData:
		return v.data[v.at:][:size]
	case inFrame:
		return v.Core.Memory.Bytes[v.at:][:size]
	default:
		if v.isNull() {
			fail("it is %s", v.nullText())
		} else if !v.Core.IsMapped(p, size) {
			fail("%s cannot reach the address %#x", v.Core, p.Addr())
		}
		return v.Core.Raw(p, size)
	}
}

func (v Value) nullText() string {
	if v.IfNull != "" {
		return v.IfNull
	}
	return notAllocated
}

// loaded returns a number, logical or pointer as a computed value.
func (v Value) loaded() Value {
	if v.storage == inBits {
		return v
	}
	if v.Type.Scalar() == ir.Void || len(v.Dims) > 0 {
		fail("a single number is needed, not %s", v.describe())
	}
	size, kind := v.Type.Size, v.Type.Kind
	var word [8]byte
	copy(word[:], v.raw())
	bits, unused := endian.LittleEndian.Uint64(word[:]), 64-8*size
	if v.width != 0 {
		bits, unused = bits>>v.bitOffset, 64-int64(v.width)
	}
	switch {
	case kind == ir.Real && size == 4:
		bits = math.Float64bits(float64(math.Float32frombits(uint32(bits))))
	case kind == ir.Int:
		bits = uint64(int64(bits) << unused >> unused)
	default:
		bits = bits << unused >> unused
	}
	return Value{Type: v.Type, Core: v.Core, bits: bits}
}

func (v Value) describe() string {
	if len(v.Dims) > 0 {
		return "an array"
	}
	return "a value of type " + v.Type.Name
}

func (v Value) float() float64 {
	switch v = v.loaded(); v.Type.Kind {
	case ir.Real:
		return math.Float64frombits(v.bits)
	case ir.Uint:
		return float64(v.bits)
	}
	return float64(int64(v.bits))
}

func (v Value) integer() int64 {
	if v = v.loaded(); v.Type.Kind == ir.Real {
		fail("an integer is needed, not %s", v.describe())
	}
	return int64(v.bits)
}

func (v Value) truth() bool { return v.float() != 0 }

// Int returns the value of an integer, or the bits of a pointer.
func (v Value) Int() (n int64, err error) {
	defer catch(&err)
	return v.integer(), nil
}

// converted returns a scalar as a computed value of another type.
func (v Value) converted(t *ir.Type) Value {
	if t.Scalar() == ir.Void {
		fail("%s cannot be converted to %s", v.describe(), t.Name)
	}
	v = v.loaded()
	switch from := v.Type.Kind; {
	case t.Kind == ir.Real:
		return realValue(v.float(), t)
	case t.Kind == ir.Logical:
		v.bits = truthValue(v.truth(), ir.C).bits
	case from == ir.Real:
		v.bits = uint64(int64(v.float()))
	case from == ir.Pointer && t.Kind != ir.Pointer:
		v.bits = uint64(memory.Pointer(v.bits).Addr())
	}
	unused := 64 - 8*t.Size
	if v.Type, v.bits = t, v.bits<<unused>>unused; t.Kind == ir.Int {
		v.bits = uint64(int64(v.bits) << unused >> unused)
	}
	return v
}

// bytesFor returns what storing v in a place like to writes.
func (v Value) bytesFor(to Value) []byte {
	switch t := to.Type; {
	case t.Kind == ir.Character && v.Type.Kind == ir.Character:
		return append(slices.Clone(v.raw()), strings.Repeat(" ", int(t.Size))...)[:t.Size]
	case t.Kind == ir.Complex:
		return complexValue(v.complex(), t).raw()
	case t.Scalar() == ir.Void && t.Kind == v.Type.Kind && t.Size == v.Type.Size:
		return slices.Clone(v.raw())
	case to.width != 0:
		var word [8]byte
		copy(word[:], to.raw())
		mask := (uint64(1)<<to.width - 1) << to.bitOffset
		return Value{Type: t, bits: endian.LittleEndian.Uint64(word[:])&^mask | uint64(v.integer())<<to.bitOffset&mask}.raw()
	}
	return v.converted(to.Type).raw()
}

// Assignment returns a function that stores from in v, the same bytes each time
// that it is called. A scalar goes to every element of an array.
func (v Value) Assignment(from Value) (store func(), err error) {
	defer catch(&err)
	if v.storage < inMemory {
		return nil, errors.New("it is not a variable")
	}
	if v.Count() > MaxElements {
		fail("it has more than %d elements", MaxElements)
	}
	if v.Type.Kind == ir.Pointer && len(v.Dims) == 0 {
		from = from.decayed()
	}
	var data []byte
	eachPair(v, from, ir.Fortran, func(to, from Value) {
		to.raw() // it must be there
		data = append(data, from.bytesFor(to)...)
	})
	return func() {
		rest := data
		for _, to := range v.elements(ir.Fortran) {
			rest = rest[copy(to.raw(), rest):]
			if p, ok := to.Address(); ok && p.IsLocal() {
				to.Core.Pad.ChangeFlags(p, to.Type.Size, ldm.StoreClears, 0)
			}
		}
	}, nil
}

// decayed returns an array in memory as a pointer to its first element.
func (v Value) decayed() Value {
	if len(v.Dims) == 0 || v.storage != inMemory {
		return v
	}
	return Value{Type: pointerTo(v.Type), Core: v.Core, bits: uint64(v.at)}
}

func pointerTo(t *ir.Type) *ir.Type {
	return &ir.Type{Kind: ir.Pointer, Name: t.Name + " *", Size: ir.Ptr.Size(), Elem: t}
}

// eachPair visits the elements of x with the matching ones of y, which may be a scalar.
func eachPair(x, y Value, language ir.Language, visit func(x, y Value)) {
	x, y = x.bounded(), y.bounded()
	if len(y.Dims) > 0 && !slices.EqualFunc(x.Dims, y.Dims, func(a, b ir.Bound) bool { return a.Extent == b.Extent }) {
		fail("the two sides have different shapes")
	}
	for subs, element := range x.elements(language) {
		other := y
		for i, d := range y.Dims {
			other.at, other.Dims = other.at+(subs[i]-x.Dims[i].Lower)*d.Stride, nil
		}
		visit(element, other)
	}
}
