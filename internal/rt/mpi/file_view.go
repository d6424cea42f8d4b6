package mpi

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"
)

// The places that a seek counts from.
const seekSet, seekCurrent, seekEnd = 600, 602, 604

// A view is the bytes of a file that a rank sees: those of one item of a datatype after another.
type view struct {
	displacement int64
	unit, tile   *datatype // which the standard calls the etype and the filetype
	before       []int64   // for each run of the tile, the bytes in those before it
}

func newView(displacement int64, unit, tile *datatype) view {
	v := view{displacement: displacement, unit: unit, tile: tile}
	var total int64
	for _, r := range tile.runs {
		v.before = append(v.before, total)
		total += r.size
	}
	return v
}

// runAt returns the bytes of the file that follow each other from a position of the view on.
func (v view) runAt(position int64) run {
	if v.tile.isDense() || v.tile.size == 0 {
		offset, _ := v.tile.trueBounds()
		return run{v.displacement + offset + position, math.MaxInt64}
	}
	within := position % v.tile.size
	i, isStart := slices.BinarySearch(v.before, within)
	if !isStart {
		i--
	}
	r, skipped := v.tile.runs[i], within-v.before[i]
	return run{v.displacement + position/v.tile.size*v.tile.extent + r.offset + skipped, r.size - skipped}
}

// end returns the first position that lies past the end of a file of a size.
func (v view) end(size int64) int64 {
	return int64(sort.Search(int(size), func(position int) bool { return v.runAt(int64(position)).offset >= size }))
}

var viewRoutines = []routine{
	{"File_set_view", "MPI_File, MPI_Offset, MPI_Datatype, MPI_Datatype, const char *, MPI_Info", setView},
	{"File_get_view", "MPI_File, MPI_Offset *, MPI_Datatype *, MPI_Datatype *, char *", func(k *call) {
		v := k.file(0).view
		k.StoreInt(k.Ptr(1), 8, v.displacement)
		k.set(2, k.handleOf(v.unit))
		k.set(3, k.handleOf(v.tile))
		k.storeText(4, "native")
	}},
	{"File_seek", "MPI_File, MPI_Offset, int", func(k *call) {
		f := k.file(0)
		f.position = k.sought(f, f.position)
	}},
	{"File_seek_shared", "MPI_File, MPI_Offset, int", func(k *call) {
		f := k.file(0)
		if r := k.meet(f.member, noRoot, noParts); r != nil && r.opened == nil {
			r.opened = f.opening
			f.shared = k.sought(f, f.shared)
		}
	}},
	{"File_get_position", "MPI_File, MPI_Offset *", func(k *call) { k.StoreInt(k.Ptr(1), 8, k.file(0).position/k.file(0).view.unit.size) }},
	{"File_get_position_shared", "MPI_File, MPI_Offset *", func(k *call) { k.StoreInt(k.Ptr(1), 8, k.file(0).shared/k.file(0).view.unit.size) }},
	{"File_get_byte_offset", "MPI_File, MPI_Offset, MPI_Offset *", func(k *call) {
		k.StoreInt(k.Ptr(2), 8, k.file(0).view.runAt(k.position(k.file(0))).offset)
	}},
}

func setView(k *call) {
	f, unit, tile := k.file(0), k.datatype(2), k.datatype(3)
	displacement := k.scalar(1, 8)
	isInOrder := slices.IsSortedFunc(tile.runs, func(a, b run) int { return cmp.Compare(a.offset, b.offset) })
	switch format := strings.ToLower(k.text(4)); {
	case format != "native" && format != "internal":
		k.refuse(fmt.Sprintf("the data representation %q", format))
	case !unit.committed || !tile.committed:
		k.fail("is given a datatype that has not been through MPI_Type_commit")
	case unit.size == 0 || tile.size%unit.size != 0:
		k.fail("is given a file type of %d bytes, which is not made of elements of %d", tile.size, unit.size)
	case displacement < 0 || !isInOrder || len(tile.runs) > 0 && tile.runs[0].offset < 0:
		k.fail("is given displacements that are negative or that fall")
	}
	r := k.meet(f.member, noRoot, noParts)
	if r == nil {
		return
	}
	if r.opened == nil {
		r.opened = f.opening
		f.shared = 0
	}
	f.view = newView(displacement, unit, tile)
	f.position = 0
}

// position returns the second argument, which counts elements, in bytes.
func (k *call) position(f *file) int64 {
	offset := k.scalar(1, 8)
	if offset < 0 || offset > math.MaxInt64/2/max(f.view.tile.extent, f.view.unit.size) {
		k.fail("is given the offset %d", offset)
	}
	return offset * f.view.unit.size
}

// sought returns where a seek leads from the current position.
func (k *call) sought(f *file, current int64) int64 {
	unit := f.view.unit.size
	position := k.scalar(1, 8) * unit
	switch k.integer(2) {
	case seekSet:
	case seekCurrent:
		position += current
	case seekEnd:
		position += (f.view.end(k.size(f)) + unit - 1) / unit * unit
	default:
		k.fail("is given %d, which is none of MPI_SEEK_SET, MPI_SEEK_CUR and MPI_SEEK_END", k.integer(2))
	}
	if position < 0 {
		k.fail("seeks to before the start of the view")
	}
	return position
}
