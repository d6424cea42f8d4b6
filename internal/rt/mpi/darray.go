package mpi

import "slices"

// The ways in which MPI_Type_create_darray spreads a dimension, and the argument that asks for the usual block size.
const (
	distributeBlock, distributeCyclic, distributeNone = 121, 122, 123
	defaultBlock                                      = -49767
)

// darray makes the datatype of one rank's part of an array that is spread over a grid.
func darray(k *call) {
	n, t := k.count(2), k.datatype(8)
	sizes, ways, blocks, g := k.integers(3, n), k.integers(4, n), k.integers(5, n), grid{extents: k.integers(6, n)}
	cells := int64(1)
	for _, extent := range g.extents {
		cells *= max(extent, 0)
	}
	if cells != k.count(0) || k.count(1) >= cells {
		k.fail("is given rank %d of %d, and the grid %v", k.count(1), k.count(0), g.extents)
	}
	at := g.coordinates(k.count(1))
	for _, d := range k.fastestFirst(7, n) {
		block := blocks[d]
		switch {
		case ways[d] == distributeNone, ways[d] == distributeBlock && block == defaultBlock:
			block = (sizes[d] + g.extents[d] - 1) / g.extents[d]
		case ways[d] == distributeCyclic && block == defaultBlock:
			block = 1
		}
		if block <= 0 || ways[d] != distributeCyclic && block*g.extents[d] < sizes[d] {
			k.fail("cannot spread %d elements over %d ranks in blocks of %d", sizes[d], g.extents[d], block)
		}
		outer := new(datatype)
		for start := at[d] * block; start < sizes[d]; start += block * g.extents[d] {
			k.extend(outer, t, min(block, sizes[d]-start), start*t.extent)
		}
		outer.lower, outer.extent = 0, sizes[d]*t.extent
		t = outer
	}
	k.define(t, n, 8)
}

// fastestFirst returns the numbers of n dimensions, for the order that is argument i.
func (k *call) fastestFirst(i int, n int64) (dims []int64) {
	order := k.integer(i)
	if n == 0 || order != orderC && order != orderFortran {
		k.fail("is given no dimensions, or no valid order")
	}
	for d := range n {
		dims = append(dims, d)
	}
	if order == orderC {
		slices.Reverse(dims)
	}
	return dims
}
