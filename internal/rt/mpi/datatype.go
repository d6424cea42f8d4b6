package mpi

import (
	"fmt"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/memory"
)

// A class says how to compute with the bytes of a number.
type class uint8

const (
	raw class = iota // bytes, characters, or a mixture of types
	signed
	unsigned
	floating
	complexNumber
)

type number struct {
	class class
	size  int64
}

// A basicType is a predefined datatype. A pair for MPI_MAXLOC also has an index.
type basicType struct {
	name         string
	value, index number
}

var (
	int8Number, int16Number, int32Number, int64Number     = number{signed, 1}, number{signed, 2}, number{signed, 4}, number{signed, 8}
	uint8Number, uint16Number, uint32Number, uint64Number = number{unsigned, 1}, number{unsigned, 2}, number{unsigned, 4}, number{unsigned, 8}
	floatNumber, doubleNumber                             = number{floating, 4}, number{floating, 8}
)

// The markers of MPI 1 set the bounds of a structure.
var lowerMarker, upperMarker = basicType{name: "LB"}, basicType{name: "UB"}

// basicTypes are in the order of their handles, which objects hold.
var basicTypes = func() (types []basicType) {
	for _, row := range []struct {
		value number
		names []string
	}{
		{uint8Number, []string{"BYTE", "PACKED", "CHARACTER", "UNSIGNED_CHAR", "UINT8_T", "C_BOOL"}},
		{int8Number, []string{"CHAR", "SIGNED_CHAR", "INT8_T", "INTEGER1"}},
		{int16Number, []string{"SHORT", "INT16_T", "INTEGER2"}},
		{uint16Number, []string{"UNSIGNED_SHORT", "UINT16_T"}},
		{int32Number, []string{"INT", "INT32_T", "INTEGER", "INTEGER4", "LOGICAL"}},
		{uint32Number, []string{"UNSIGNED", "UINT32_T"}},
		{int64Number, []string{"LONG", "LONG_LONG", "LONG_LONG_INT", "INT64_T", "INTEGER8", "AINT"}},
		{uint64Number, []string{"UNSIGNED_LONG", "UNSIGNED_LONG_LONG", "UINT64_T"}},
		{floatNumber, []string{"FLOAT", "REAL", "REAL4"}},
		{doubleNumber, []string{"DOUBLE", "LONG_DOUBLE", "DOUBLE_PRECISION", "REAL8"}},
		{number{complexNumber, 8}, []string{"COMPLEX", "COMPLEX8", "C_COMPLEX", "C_FLOAT_COMPLEX"}},
		{number{complexNumber, 16}, []string{"DOUBLE_COMPLEX", "COMPLEX16", "C_DOUBLE_COMPLEX"}},
	} {
		for _, name := range row.names {
			types = append(types, basicType{name: name, value: row.value})
		}
	}
	return append(types,
		basicType{"2INT", int32Number, int32Number}, basicType{"2INTEGER", int32Number, int32Number},
		basicType{"SHORT_INT", int16Number, int32Number}, basicType{"LONG_INT", int64Number, int32Number},
		basicType{"FLOAT_INT", floatNumber, int32Number}, basicType{"DOUBLE_INT", doubleNumber, int32Number},
		basicType{"2REAL", floatNumber, floatNumber}, basicType{"2DOUBLE_PRECISION", doubleNumber, doubleNumber},
		basicType{name: "OFFSET", value: int64Number}, basicType{name: "COUNT", value: int64Number}, basicType{name: "WCHAR", value: int32Number},
		basicType{name: "LOGICAL1", value: int8Number}, basicType{name: "LOGICAL2", value: int16Number},
		basicType{name: "LOGICAL4", value: int32Number}, basicType{name: "LOGICAL8", value: int64Number},
		basicType{name: "CXX_BOOL", value: uint8Number}, basicType{name: "CXX_FLOAT_COMPLEX", value: number{complexNumber, 8}},
		basicType{name: "CXX_DOUBLE_COMPLEX", value: number{complexNumber, 16}}, basicType{name: "REAL16", value: number{raw, 16}},
		basicType{"LONG_DOUBLE_INT", doubleNumber, int32Number}, lowerMarker, upperMarker)
}()

func (b basicType) datatype() *datatype {
	align := max(b.value.size, b.index.size)
	t := &datatype{element: b, size: b.value.size + b.index.size, extent: align, align: min(align, 8), committed: true}
	t.label = "MPI_" + b.name
	t.elements = min(b.value.size, 1) + min(b.index.size, 1)
	t.addRun(0, b.value.size)
	if b.index.size > 0 {
		t.addRun(align, b.index.size)
		t.extent = 2 * align
	}
	return t
}

// A datatype is the runs of bytes that one item covers, in the order in which they travel.
type datatype struct {
	runs          []run
	size          int64
	lower, extent int64
	align         int64
	element       basicType // what it is made of; the zero value for a mixture
	committed     bool
	scattered     bool  // its displacements may lead from one variable to another
	elements      int64 // of predefined types
	recipe        recipe
	holder
}

type run struct{ offset, size int64 }

// maxRuns limits the separate pieces of one datatype.
const maxRuns = 1 << 24

func (t *datatype) addRun(offset, size int64) {
	if n := len(t.runs); n > 0 && t.runs[n-1].offset+t.runs[n-1].size == offset {
		t.runs[n-1].size += size
	} else if size > 0 {
		t.runs = append(t.runs, run{offset, size})
	}
}

// isDense reports whether consecutive items form one run.
func (t *datatype) isDense() bool { return len(t.runs) == 1 && t.size == t.extent }

// extend adds count consecutive items of old to t, at a displacement in bytes.
func (k *call) extend(t, old *datatype, count, displacement int64) {
	if k.notNegative(count) == 0 {
		return
	}
	last := (count - 1) * old.extent
	lower, upper := displacement+old.lower+min(last, 0), displacement+old.lower+old.extent+max(last, 0)
	if t.align == 0 {
		t.lower, t.element = lower, old.element
	} else if upper = max(upper, t.lower+t.extent); t.element != old.element {
		t.element = basicType{}
	}
	t.lower = min(t.lower, lower)
	t.extent, t.align, t.scattered = upper-t.lower, max(t.align, old.align, 1), t.scattered || old.scattered
	t.elements += count * old.elements
	if old.size > (memory.MaxData-t.size)/count || !old.isDense() && int64(len(t.runs))+count*int64(len(old.runs)) > maxRuns || len(t.runs) > maxRuns {
		k.Trap(diag.Finding{Code: diag.Limit,
			Message: fmt.Sprintf("%s makes a datatype of more than %d pieces or %d MB", k.name, maxRuns, memory.MaxData>>20)}, cpe.Fault{})
	}
	t.size += count * old.size
	old.eachRun(count, func(offset, size int64) { t.addRun(displacement+offset, size) })
}

// eachRun visits the bytes of count consecutive items.
func (t *datatype) eachRun(count int64, visit func(offset, size int64)) {
	if t.isDense() {
		visit(t.runs[0].offset, count*t.size)
		return
	}
	for i := int64(0); i < count && t.size > 0; i++ {
		for _, r := range t.runs {
			visit(i*t.extent+r.offset, r.size)
		}
	}
}

func (k *call) datatypeOf(handle int64) *datatype {
	t := k.datatypes.at(handle - firstDatatype)
	if t == nil {
		k.fail("is given %d where a datatype belongs", handle)
	}
	return t
}

func (k *call) datatype(i int) *datatype { return k.datatypeOf(k.integer(i)) }

// define stores the handle of a new datatype through the last argument. The rest is as for recipe.
func (k *call) define(t *datatype, length, addressSize int64) {
	t.recipe = k.recipe(length, addressSize)
	t.holder = holder{}
	k.set(len(k.parameters)-1, firstDatatype+k.datatypes.add(t))
}

const (
	hvectorParameters  = "int, int, MPI_Aint, MPI_Datatype, MPI_Datatype *"
	hindexedParameters = "int, const int *, const MPI_Aint *, MPI_Datatype, MPI_Datatype *"
	structParameters   = "int, const int *, const MPI_Aint *, const MPI_Datatype *, MPI_Datatype *"
)

var datatypeRoutines = []routine{
	{"Type_contiguous", "int, MPI_Datatype, MPI_Datatype *", func(k *call) { k.define(k.strided(k.datatype(1), 1, k.count(0), 0), 0, 8) }},
	{"Type_dup", "MPI_Datatype, MPI_Datatype *", func(k *call) {
		t := *k.datatype(0)
		k.define(&t, 0, 8)
		k.copyAttributes(&k.datatype(0).holder, k.integer(0), &t.holder)
	}},
	{"Type_vector", "int, int, int, MPI_Datatype, MPI_Datatype *", func(k *call) { vector(k, 4, k.datatype(3).extent) }},
	{"Type_create_hvector", hvectorParameters, func(k *call) { vector(k, 8, 1) }},
	{"Type_hvector", hvectorParameters, func(k *call) { vector(k, k.oldAddressSize(), 1) }},
	{"Type_indexed", "int, const int *, const int *, MPI_Datatype, MPI_Datatype *", func(k *call) {
		indexed(k, k.integers(1, k.count(0)), 4, k.datatype(3).extent)
	}},
	{"Type_create_indexed_block", "int, int, const int *, MPI_Datatype, MPI_Datatype *", func(k *call) {
		indexed(k, []int64{k.count(1)}, 4, k.datatype(3).extent)
	}},
	{"Type_create_hindexed_block", "int, int, const MPI_Aint *, MPI_Datatype, MPI_Datatype *", func(k *call) { indexed(k, []int64{k.count(1)}, 8, 1) }},
	{"Type_create_darray", "int, int, int, const int *, const int *, const int *, const int *, int, MPI_Datatype, MPI_Datatype *", darray},
	{"Type_create_hindexed", hindexedParameters, func(k *call) { indexed(k, k.integers(1, k.count(0)), 8, 1) }},
	{"Type_hindexed", hindexedParameters, func(k *call) { indexed(k, k.integers(1, k.count(0)), k.oldAddressSize(), 1) }},
	{"Type_create_struct", structParameters, func(k *call) { structure(k, 8) }},
	{"Type_struct", structParameters, func(k *call) { structure(k, k.oldAddressSize()) }},
	{"Type_create_subarray", "int, const int *, const int *, const int *, int, MPI_Datatype, MPI_Datatype *", subarray},
	{"Type_create_resized", "MPI_Datatype, MPI_Aint, MPI_Aint, MPI_Datatype *", func(k *call) {
		t := *k.datatype(0)
		t.lower, t.extent, t.align, t.committed = k.scalar(1, 8), k.scalar(2, 8), 1, false
		k.define(&t, 0, 8)
	}},
	{"Type_commit", "MPI_Datatype *", func(k *call) { k.datatypeOf(k.held(0)).committed = true }},
	{"Type_free", "MPI_Datatype *", func(k *call) {
		i := k.held(0) - firstDatatype
		if k.datatypeOf(k.held(0)); i < int64(len(basicTypes)) {
			k.fail("is given the predefined MPI_%s", basicTypes[i].name)
		}
		k.deleteAttributes(&k.datatypes.at(i).holder, k.held(0))
		k.finally(removal{k.held(0)})
		k.set(0, nullDatatype)
	}},
	{"Type_size", "MPI_Datatype, int *", func(k *call) { k.set(1, k.datatype(0).size) }},
	{"Type_extent", "MPI_Datatype, MPI_Aint *", func(k *call) { k.StoreInt(k.Ptr(1), k.oldAddressSize(), k.datatype(0).extent) }},
	{"Get_address", "const void *, MPI_Aint *", func(k *call) { k.StoreInt(k.Ptr(1), 8, k.Ptr(0).Addr()) }},
	{"Address", "const void *, MPI_Aint *", func(k *call) { k.StoreInt(k.Ptr(1), k.oldAddressSize(), k.Ptr(0).Addr()) }},

	{"Pack_size", "int, MPI_Datatype, MPI_Comm, int *", func(k *call) { k.set(3, k.count(0)*k.datatype(1).size) }},
	{"Pack", "const void *, int, MPI_Datatype, void *, int, int *, MPI_Comm", func(k *call) {
		data := k.pack(k.buffer(0)).data
		copy(k.Write(packedAt(k, 3, int64(len(data))), int64(len(data))), data)
	}},
	{"Unpack", "const void *, int, int *, void *, int, MPI_Datatype, MPI_Comm", func(k *call) {
		b := k.buffer(3)
		k.unpack(b, payload{data: k.Read(packedAt(k, 0, b.size()), b.size())})
	}},
}

// oldAddressSize is the size of an address in the routines of MPI 1, where Fortran uses INTEGER.
func (k *call) oldAddressSize() int64 {
	if k.fortran {
		return 4
	}
	return 8
}

// strided returns count blocks of length items each, stride bytes apart.
func (k *call) strided(old *datatype, count, length, stride int64) *datatype {
	t := new(datatype)
	for i := range count {
		k.extend(t, old, length, i*stride)
	}
	return t
}

// vector makes blocks whose stride has size bytes, and counts in units of unit bytes.
func vector(k *call, size, unit int64) {
	k.define(k.strided(k.datatype(3), k.count(0), k.count(1), k.scalar(2, size)*unit), 0, size)
}

// indexed makes blocks of the given lengths, or all of the only one. Their
// displacements have size bytes each, and count in units of unit bytes.
func indexed(k *call, lengths []int64, size, unit int64) {
	t, old := &datatype{scattered: size == 8}, k.datatype(3)
	for i, displacement := range k.array(2, k.count(0), size) {
		k.extend(t, old, lengths[i%len(lengths)], displacement*unit)
	}
	k.define(t, k.count(0), size)
}

func structure(k *call, addressSize int64) {
	t, n := &datatype{scattered: true}, k.count(0)
	lengths, types := k.integers(1, n), k.integers(3, n)
	marks := map[basicType]int64{}
	for i, displacement := range k.array(2, n, addressSize) {
		if old := k.datatypeOf(types[i]); old.element == lowerMarker || old.element == upperMarker {
			marks[old.element] = displacement
		} else {
			k.extend(t, old, lengths[i], displacement)
		}
	}
	t.extent += -t.extent & (max(t.align, 1) - 1) // the padding that ends a C structure
	if lower, ok := marks[lowerMarker]; ok {
		t.extent += t.lower - lower
		t.lower = lower
	}
	if upper, ok := marks[upperMarker]; ok {
		t.extent = upper - t.lower
		t.align = 1
	}
	k.define(t, n, addressSize)
}

func subarray(k *call) {
	n, t := k.count(0), k.datatype(5)
	sizes, counts, starts := k.integers(1, n), k.integers(2, n), k.integers(3, n)
	for _, d := range k.fastestFirst(4, n) {
		if starts[d] < 0 || starts[d]+counts[d] > sizes[d] {
			k.fail("is given %d elements from %d on, in a dimension of %d", counts[d], starts[d], sizes[d])
		}
		outer := new(datatype)
		k.extend(outer, t, counts[d], starts[d]*t.extent)
		outer.lower, outer.extent = 0, sizes[d]*t.extent
		t = outer
	}
	k.define(t, n, 8)
}

// packedAt advances the position in the packed buffer whose address, size and
// position are the arguments from i on, and returns where it was.
func packedAt(k *call, i int, size int64) memory.Pointer {
	position := k.held(i + 2)
	if position < 0 || position+size > k.integer(i+1) {
		k.fail("needs %d bytes from position %d, and the buffer has %d", size, position, k.integer(i+1))
	}
	k.set(i+2, position+size)
	return k.Ptr(i).Add(position)
}
