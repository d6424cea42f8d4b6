package mpi

import (
	"cmp"
	"slices"

	"swsim/cpe"
	"swsim/internal/rt/libc"
)

// A group lists ranks of the world.
type group []int64

// rankOf returns the place of a world rank in g, or undefined.
func (g group) rankOf(world int64) int64 {
	if i := slices.Index(g, world); i >= 0 {
		return int64(i)
	}
	return undefined
}

// A communicator is shared by its members.
type communicator struct {
	ranks   group
	open    []*round // the collective calls that some members have yet to join, oldest first
	closed  int      // how many came before those
	forming []*forming
}

// A member is one rank's view of a communicator.
type member struct {
	*communicator
	rank    int64
	joined  int    // how many collective calls it has begun
	round   *round // the one that it waits in, in meet
	handler int64
	holder
	grid *grid // nil without a Cartesian topology
}

func (m *member) size() int64 { return int64(len(m.ranks)) }

func (k *call) memberOf(handle int64) *member {
	m := k.members.at(handle - firstCommunicator)
	if handle == nullCommunicator {
		k.fail("is given MPI_COMM_NULL")
	} else if m == nil {
		k.fail("is given %d where a communicator belongs", handle)
	}
	return m
}

func (k *call) member(i int) *member { return k.memberOf(k.integer(i)) }

func (k *call) checkRank(m *member, rank int64) {
	if rank < 0 || rank >= m.size() {
		k.fail("names rank %d, and the communicator has the ranks 0 to %d", rank, m.size()-1)
	}
}

var communicatorRoutines = []routine{
	{"Comm_rank", "MPI_Comm, int *", func(k *call) { k.set(1, k.member(0).rank) }},
	{"Comm_size", "MPI_Comm, int *", func(k *call) { k.set(1, k.member(0).size()) }},
	{"Comm_dup", "MPI_Comm, MPI_Comm *", duplicate},
	{"Comm_dup_with_info", "MPI_Comm, MPI_Info, MPI_Comm *", duplicate},
	{"Comm_split_type", "MPI_Comm, int, int, MPI_Info, MPI_Comm *", func(k *call) {
		switch k.integer(1) {
		case sharedMemory:
			k.split(int64(libc.Node(k.Process.Rank)), k.integer(2), nil, 4)
		case undefined:
			k.split(undefined, 0, nil, 4)
		default:
			k.fail("is given the type %d, and there is only MPI_COMM_TYPE_SHARED", k.integer(1))
		}
	}},
	{"Comm_create_group", "MPI_Comm, MPI_Group, int, MPI_Comm *", createForGroup},
	{"Comm_test_inter", "MPI_Comm, int *", func(k *call) {
		k.member(0)
		k.setFlag(1, false)
	}},
	{"Comm_get_parent", "MPI_Comm *", func(k *call) { k.set(0, nullCommunicator) }},
	{"Comm_split", "MPI_Comm, int, int, MPI_Comm *", func(k *call) { k.split(k.integer(1), k.integer(2), nil, 3) }},
	{"Comm_create", "MPI_Comm, MPI_Group, MPI_Comm *", func(k *call) {
		g := k.group(1)
		if rank := g.rankOf(int64(k.Process.Rank)); rank == undefined {
			k.split(undefined, 0, nil, 2)
		} else {
			k.split(g[0], rank, nil, 2)
		}
	}},
	{"Comm_free", "MPI_Comm *", func(k *call) {
		handle := k.held(0)
		if k.memberOf(handle); handle <= selfCommunicator {
			k.fail("is given a predefined communicator")
		}
		k.deleteAttributes(&k.memberOf(handle).holder, handle)
		k.finally(removal{handle})
		k.set(0, nullCommunicator)
	}},
	{"Comm_compare", "MPI_Comm, MPI_Comm, int *", func(k *call) {
		a, b := k.member(0), k.member(1)
		likeness := a.ranks.compare(b.ranks)
		if a != b && likeness == identical {
			likeness = congruent
		}
		k.set(2, likeness)
	}},
	{"Comm_group", "MPI_Comm, MPI_Group *", func(k *call) { k.setGroup(1, k.member(0).ranks) }},
}

func duplicate(k *call) {
	m, result := k.member(0), len(k.parameters)-1
	k.split(0, 0, m.grid, result)
	if k.State != cpe.Blocked {
		k.copyAttributes(&m.holder, k.integer(0), &k.memberOf(k.held(result)).holder)
	}
}

// A forming is a communicator of MPI_Comm_create_group that some of its members have yet to ask for.
type forming struct {
	*communicator
	tag   int64
	asked group
}

func createForGroup(k *call) {
	m, g, tag, self := k.member(0), k.group(1), k.integer(2), int64(k.Process.Rank)
	if g.rankOf(self) == undefined {
		k.set(3, nullCommunicator)
		return
	}
	if k.Stage == 0 {
		i := slices.IndexFunc(m.forming, func(f *forming) bool {
			return f.tag == tag && slices.Equal(f.ranks, g) && !slices.Contains(f.asked, self)
		})
		if i < 0 {
			i = len(m.forming)
			m.forming = append(m.forming, &forming{communicator: &communicator{ranks: g}, tag: tag})
		}
		f := m.forming[i]
		f.asked = append(f.asked, self)
		if len(f.asked) == len(g) {
			m.forming = slices.Delete(m.forming, i, i+1)
		}
		k.Saved[0] = firstCommunicator + k.members.add(&member{communicator: f.communicator, rank: g.rankOf(self)})
	}
	if k.meet(k.memberOf(k.Saved[0]), noRoot, noParts) != nil {
		k.set(3, k.Saved[0])
	}
}

// split divides the communicator that is the first argument by colour, in the
// order of key and then rank, and stores the new handle through argument result.
func (k *call) split(colour, key int64, topology *grid, result int) {
	m := k.member(0)
	r := k.meet(m, noRoot, func() []payload { return []payload{{colour: colour, key: key, sender: k.Process.Rank}} })
	if r == nil {
		return
	}
	if colour == undefined {
		k.set(result, nullCommunicator)
		return
	}
	if r.created == nil {
		r.created = map[int64]*communicator{}
		for _, p := range slices.SortedStableFunc(slices.Values(slices.Concat(r.parts...)), func(a, b payload) int { return cmp.Compare(a.key, b.key) }) {
			made := cmp.Or(r.created[p.colour], new(communicator))
			made.ranks, r.created[p.colour] = append(made.ranks, int64(p.sender)), made
		}
	}
	made := r.created[colour]
	k.set(result, firstCommunicator+k.members.add(&member{communicator: made, rank: made.ranks.rankOf(int64(k.Process.Rank)), grid: topology}))
}

const (
	subsetParameters = "MPI_Group, int, const int *, MPI_Group *"
	rangeParameters  = "MPI_Group, int, int (*)[3], MPI_Group *"
	pairParameters   = "MPI_Group, MPI_Group, MPI_Group *"
)

var groupRoutines = []routine{
	{"Group_size", "MPI_Group, int *", func(k *call) { k.set(1, int64(len(k.group(0)))) }},
	{"Group_rank", "MPI_Group, int *", func(k *call) { k.set(1, k.group(0).rankOf(int64(k.Process.Rank))) }},
	{"Group_incl", subsetParameters, func(k *call) { k.setGroup(3, k.subset()) }},
	{"Group_excl", subsetParameters, func(k *call) { k.setGroup(3, k.group(0).filter(k.subset(), false)) }},
	{"Group_range_incl", rangeParameters, func(k *call) { k.setGroup(3, k.ranges()) }},
	{"Group_range_excl", rangeParameters, func(k *call) { k.setGroup(3, k.group(0).filter(k.ranges(), false)) }},
	{"Group_compare", "MPI_Group, MPI_Group, int *", func(k *call) { k.set(2, k.group(0).compare(k.group(1))) }},
	{"Group_union", pairParameters, func(k *call) { k.setGroup(2, slices.Concat(k.group(0), k.group(1).filter(k.group(0), false))) }},
	{"Group_intersection", pairParameters, func(k *call) { k.setGroup(2, k.group(0).filter(k.group(1), true)) }},
	{"Group_difference", pairParameters, func(k *call) { k.setGroup(2, k.group(0).filter(k.group(1), false)) }},
	{"Group_translate_ranks", "MPI_Group, int, const int *, MPI_Group, int *", func(k *call) {
		ranks := k.integers(2, k.count(1))
		for i, rank := range ranks {
			if rank != procNull {
				ranks[i] = k.group(3).rankOf(k.worldRank(rank))
			}
		}
		k.set(4, ranks...)
	}},
	{"Group_free", "MPI_Group *", func(k *call) {
		if k.groupOf(k.held(0)); k.held(0) != emptyGroup {
			k.groups.remove(k.held(0) - firstGroup)
		}
		k.set(0, nullGroup)
	}},
}

func (k *call) groupOf(handle int64) group {
	g := k.groups.at(handle - firstGroup)
	if g == nil {
		k.fail("is given %d where a group belongs", handle)
	}
	return *g
}

func (k *call) group(i int) group { return k.groupOf(k.integer(i)) }

func (k *call) setGroup(i int, g group) {
	if len(g) == 0 {
		k.set(i, emptyGroup)
	} else {
		k.set(i, firstGroup+k.groups.add(&g))
	}
}

// worldRank returns a member of the group that is the first argument.
func (k *call) worldRank(rank int64) int64 {
	g := k.group(0)
	if rank < 0 || rank >= int64(len(g)) {
		k.fail("names rank %d of a group of %d", rank, len(g))
	}
	return g[rank]
}

// subset returns the ranks of a group that the next two arguments list.
func (k *call) subset() (chosen group) {
	for _, rank := range k.integers(2, k.count(1)) {
		chosen = append(chosen, k.worldRank(rank))
	}
	return chosen
}

// ranges is subset for triples of the first rank, the last and a stride.
func (k *call) ranges() (chosen group) {
	for triple := range slices.Chunk(k.integers(2, 3*k.count(1)), 3) {
		first, last, stride := triple[0], triple[1], triple[2]
		if stride == 0 {
			k.fail("is given the stride 0")
		}
		for rank := first; (last-rank)*stride >= 0; rank += stride {
			chosen = append(chosen, k.worldRank(rank))
		}
	}
	return chosen
}

func (g group) compare(other group) int64 {
	switch {
	case slices.Equal(g, other):
		return identical
	case len(g) == len(other) && len(g.filter(other, false)) == 0:
		return similar
	}
	return unequal
}

// filter returns the ranks of g that are in other, or those that are not.
func (g group) filter(other group, inOther bool) group {
	return slices.DeleteFunc(slices.Clone(g), func(rank int64) bool { return slices.Contains(other, rank) != inOther })
}
