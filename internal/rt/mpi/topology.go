package mpi

// A grid is a Cartesian topology. The last dimension varies fastest.
type grid struct {
	extents  []int64
	periodic []int64 // not 0 where the dimension wraps around
}

func (g *grid) coordinates(rank int64) []int64 {
	at := make([]int64, len(g.extents))
	for d := len(at) - 1; d >= 0; d-- {
		at[d], rank = rank%g.extents[d], rank/g.extents[d]
	}
	return at
}

// rankAt returns the rank at some coordinates, or procNull if they are off the grid.
func (g *grid) rankAt(at []int64) (rank int64) {
	for d, extent := range g.extents {
		wrapped := (at[d]%extent + extent) % extent
		if wrapped != at[d] && g.periodic[d] == 0 {
			return procNull
		}
		rank = rank*extent + wrapped
	}
	return rank
}

func (g *grid) dimensions() int64 { return int64(len(g.extents)) }

// gridded returns the member of the first argument, which must have a grid.
func (k *call) gridded() (*member, *grid) {
	m := k.member(0)
	if m.grid == nil {
		k.fail("is given a communicator that did not come from MPI_Cart_create")
	}
	return m, m.grid
}

var topologyRoutines = []routine{
	{"Dims_create", "int, int, int *", dimsCreate},
	{"Cart_create", "MPI_Comm, int, const int *, const int *, int, MPI_Comm *", cartCreate},
	{"Cart_sub", "MPI_Comm, const int *, MPI_Comm *", cartSub},
	{"Cart_shift", "MPI_Comm, int, int, int *, int *", cartShift},
	{"Cart_coords", "MPI_Comm, int, int, int *", func(k *call) {
		m, g := k.gridded()
		k.checkRank(m, k.integer(1))
		k.set(3, g.coordinates(k.integer(1))...)
	}},
	{"Cart_rank", "MPI_Comm, const int *, int *", func(k *call) {
		_, g := k.gridded()
		at := k.integers(1, g.dimensions())
		if g.rankAt(at) == procNull {
			k.fail("is given the coordinates %v, which are off the grid %v", at, g.extents)
		}
		k.set(2, g.rankAt(at))
	}},
	{"Cart_get", "MPI_Comm, int, int *, int *, int *", func(k *call) {
		m, g := k.gridded()
		k.set(2, g.extents...)
		k.set(3, g.periodic...)
		k.set(4, g.coordinates(m.rank)...)
	}},
	{"Topo_test", "MPI_Comm, int *", func(k *call) {
		k.set(1, undefined)
		if k.member(0).grid != nil {
			k.set(1, cartesian)
		}
	}},
	{"Cartdim_get", "MPI_Comm, int *", func(k *call) {
		_, g := k.gridded()
		k.set(1, g.dimensions())
	}},
}

func cartCreate(k *call) {
	m, g := k.member(0), &grid{k.integers(2, k.count(1)), k.integers(3, k.count(1))}
	cells := int64(1)
	for _, extent := range g.extents {
		if cells *= extent; cells <= 0 || cells > m.size() {
			k.fail("cannot make the grid %v from %d ranks", g.extents, m.size())
		}
	}
	if m.rank < cells {
		k.split(0, 0, g, 5)
	} else {
		k.split(undefined, 0, nil, 5)
	}
}

func cartSub(k *call) {
	m, g := k.gridded()
	sub, origin := new(grid), g.coordinates(m.rank)
	for d, kept := range k.integers(1, g.dimensions()) {
		if kept != 0 {
			sub.extents, sub.periodic, origin[d] = append(sub.extents, g.extents[d]), append(sub.periodic, g.periodic[d]), 0
		}
	}
	k.split(g.rankAt(origin), 0, sub, 2)
}

func cartShift(k *call) {
	m, g := k.gridded()
	d, distance := k.integer(1), k.integer(2)
	if d < 0 || d >= g.dimensions() {
		k.fail("names direction %d, and the grid has the directions 0 to %d", d, g.dimensions()-1)
	}
	for i, step := range []int64{-distance, distance} {
		at := g.coordinates(m.rank)
		at[d] += step
		k.set(3+i, g.rankAt(at))
	}
}

func dimsCreate(k *call) {
	cells, extents, open := k.count(0), k.integers(2, k.count(1)), 0
	for _, extent := range extents {
		switch {
		case extent == 0:
			open++
		case extent > 0 && cells%extent == 0:
			cells /= extent
		default:
			cells = 0
		}
	}
	factors, ok := balancedFactors(cells, open, cells)
	if !ok {
		k.fail("cannot spread %d ranks over the dimensions %v", k.integer(0), extents)
	}
	for d := range extents {
		if extents[d] == 0 {
			extents[d], factors = factors[0], factors[1:]
		}
	}
	k.set(2, extents...)
}

// balancedFactors writes n as a product of count factors of at most limit, in
// falling order and with the earlier ones as small as possible.
func balancedFactors(n int64, count int, limit int64) (factors []int64, ok bool) {
	if count == 0 || n == 0 {
		return nil, n == 1
	}
	for first := int64(1); first <= min(limit, n); first++ {
		if n%first != 0 || first == 1 && n > 1 {
			continue
		}
		if rest, ok := balancedFactors(n/first, count-1, first); ok {
			return append([]int64{first}, rest...), true
		}
	}
	return nil, false
}
