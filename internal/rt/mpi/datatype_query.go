package mpi

import (
	"fmt"
	"slices"
)

// combiners are in the order of their numbers. Each is listed with the routines that make its datatypes.
var combiners = [][]string{
	{"NAMED"}, {"DUP", "MPI_Type_dup"}, {"CONTIGUOUS", "MPI_Type_contiguous"}, {"VECTOR", "MPI_Type_vector"},
	{"HVECTOR", "MPI_Type_create_hvector", "MPI_Type_hvector"}, {"INDEXED", "MPI_Type_indexed"},
	{"HINDEXED", "MPI_Type_create_hindexed", "MPI_Type_hindexed"}, {"INDEXED_BLOCK", "MPI_Type_create_indexed_block"},
	{"HINDEXED_BLOCK", "MPI_Type_create_hindexed_block"}, {"STRUCT", "MPI_Type_create_struct", "MPI_Type_struct"},
	{"SUBARRAY", "MPI_Type_create_subarray"}, {"DARRAY", "MPI_Type_create_darray"}, {"RESIZED", "MPI_Type_create_resized"},
	{"F90_REAL"}, {"F90_COMPLEX"}, {"F90_INTEGER"}, {"HVECTOR_INTEGER"}, {"HINDEXED_INTEGER"}, {"STRUCT_INTEGER"},
}

// A recipe is the call that made a datatype: its arguments, sorted by their types.
type recipe struct {
	combiner            int64
	integers, addresses []int64
	datatypes           []*datatype
}

// recipe returns that of the call, whose arrays have length elements and whose addresses have a size.
func (k *call) recipe(length, addressSize int64) (r recipe) {
	r.combiner = int64(slices.IndexFunc(combiners, func(names []string) bool { return slices.Contains(names, k.name) }))
	for i, parameter := range k.parameters {
		switch parameter {
		case "int":
			r.integers = append(r.integers, k.integer(i))
		case "const int *":
			r.integers = append(r.integers, k.integers(i, length)...)
		case "MPI_Aint":
			r.addresses = append(r.addresses, k.scalar(i, addressSize))
		case "const MPI_Aint *":
			r.addresses = append(r.addresses, k.array(i, length, addressSize)...)
		case "MPI_Datatype":
			r.datatypes = append(r.datatypes, k.datatype(i))
		case "const MPI_Datatype *":
			for _, handle := range k.integers(i, length) {
				r.datatypes = append(r.datatypes, k.datatypeOf(handle))
			}
		}
	}
	return r
}

// handleOf returns the handle of a predefined datatype, or else a new one, which the program frees.
func (k *call) handleOf(t *datatype) int64 {
	if i := slices.Index(k.datatypes.items[:len(basicTypes)], t); i >= 0 {
		return firstDatatype + int64(i)
	}
	copied := *t
	copied.holder = holder{}
	return firstDatatype + k.datatypes.add(&copied)
}

// trueBounds returns the first byte that an item covers, and the one after its last.
func (t *datatype) trueBounds() (lower, upper int64) {
	for i, r := range t.runs {
		if i == 0 {
			lower, upper = r.offset, r.offset
		}
		lower = min(lower, r.offset)
		upper = max(upper, r.offset+r.size)
	}
	return lower, upper
}

// The classes of MPI_Type_match_size.
const classReal, classInteger, classComplex = 1, 2, 3

var datatypeQueries = []routine{
	{"Type_size_x", "MPI_Datatype, MPI_Count *", func(k *call) { k.StoreInt(k.Ptr(1), 8, k.datatype(0).size) }},
	{"Type_lb", "MPI_Datatype, MPI_Aint *", func(k *call) { k.StoreInt(k.Ptr(1), k.oldAddressSize(), k.datatype(0).lower) }},
	{"Type_ub", "MPI_Datatype, MPI_Aint *", func(k *call) {
		k.StoreInt(k.Ptr(1), k.oldAddressSize(), k.datatype(0).lower+k.datatype(0).extent)
	}},
	{"Type_get_extent", "MPI_Datatype, MPI_Aint *, MPI_Aint *", getExtent},
	{"Type_get_extent_x", "MPI_Datatype, MPI_Count *, MPI_Count *", getExtent},
	{"Type_get_true_extent", "MPI_Datatype, MPI_Aint *, MPI_Aint *", getTrueExtent},
	{"Type_get_true_extent_x", "MPI_Datatype, MPI_Count *, MPI_Count *", getTrueExtent},
	{"Get_elements", "const MPI_Status *, MPI_Datatype, int *", func(k *call) { k.set(2, k.elements()) }},
	{"Get_elements_x", "const MPI_Status *, MPI_Datatype, MPI_Count *", func(k *call) { k.StoreInt(k.Ptr(2), 8, k.elements()) }},
	{"Type_get_envelope", "MPI_Datatype, int *, int *, int *, int *", func(k *call) {
		r := k.datatype(0).recipe
		for i, n := range []int{len(r.integers), len(r.addresses), len(r.datatypes), int(r.combiner)} {
			k.set(1+i, int64(n))
		}
	}},
	{"Type_get_contents", "MPI_Datatype, int, int, int, int *, MPI_Aint *, MPI_Datatype *", getContents},
	{"Type_match_size", "int, int, MPI_Datatype *", func(k *call) {
		prefix := map[int64]string{classReal: "REAL", classInteger: "INTEGER", classComplex: "COMPLEX"}[k.integer(0)]
		k.setSized(2, prefix, k.integer(1))
	}},
	{"Type_create_f90_real", "int, int, MPI_Datatype *", func(k *call) { k.setSized(2, "REAL", k.realSize()) }},
	{"Type_create_f90_complex", "int, int, MPI_Datatype *", func(k *call) { k.setSized(2, "COMPLEX", 2*k.realSize()) }},
	{"Type_create_f90_integer", "int, MPI_Datatype *", func(k *call) {
		doublings, _ := slices.BinarySearch([]int64{2, 4, 9, 18}, k.integer(0))
		k.setSized(1, "INTEGER", 1<<doublings)
	}},
}

func getExtent(k *call) {
	k.StoreInt(k.Ptr(1), 8, k.datatype(0).lower)
	k.StoreInt(k.Ptr(2), 8, k.datatype(0).extent)
}

func getTrueExtent(k *call) {
	lower, upper := k.datatype(0).trueBounds()
	k.StoreInt(k.Ptr(1), 8, lower)
	k.StoreInt(k.Ptr(2), 8, upper-lower)
}

func (k *call) elements() int64 {
	t, bytes := k.datatype(1), k.LoadInt(k.Ptr(0).Add(statusBytes), 4)
	switch size := t.element.value.size; {
	case bytes <= 0 || t.size == 0:
		return 0
	case bytes%t.size == 0:
		return bytes / t.size * t.elements
	case size == 0 || t.element.index.size > 0:
		k.refuse("a part of an item of mixed types")
	case bytes%size == 0:
		return bytes / size
	}
	return undefined
}

func getContents(k *call) {
	r := k.datatype(0).recipe
	if k.count(1) < int64(len(r.integers)) || k.count(2) < int64(len(r.addresses)) || k.count(3) < int64(len(r.datatypes)) {
		k.fail("needs room for %d integers, %d addresses and %d datatypes", len(r.integers), len(r.addresses), len(r.datatypes))
	}
	k.set(4, r.integers...)
	for i, address := range r.addresses {
		k.StoreInt(k.Ptr(5).Add(8*int64(i)), 8, address)
	}
	var handles []int64
	for _, t := range r.datatypes {
		handles = append(handles, k.handleOf(t))
	}
	k.set(6, handles...)
}

// realSize returns the bytes of the real that has the precision and range of the first two arguments.
func (k *call) realSize() int64 {
	switch precision, exponents := k.integer(0), k.integer(1); {
	case precision <= 6 && exponents <= 37:
		return 4
	case precision <= 15 && exponents <= 307:
		return 8
	}
	return 16
}

// setSized stores the handle of a Fortran datatype such as MPI_REAL8.
func (k *call) setSized(i int, prefix string, size int64) {
	found := slices.IndexFunc(basicTypes, func(b basicType) bool { return b.name == fmt.Sprint(prefix, size) })
	if found < 0 {
		k.fail("finds no such datatype of %d bytes", size)
	}
	k.set(i, firstDatatype+int64(found))
}
