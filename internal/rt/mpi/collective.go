package mpi

import (
	"fmt"
	"strings"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
)

// A round is one collective call on a communicator.
type round struct {
	// The first member to arrive says what the call is.
	name      string
	root      int64
	firstRank int
	pos       source.Pos

	parts        [][]payload // by member: one for all the others, or one for each
	arrived      []bool
	missing      int
	latest       int64   // the cycle of the last arrival
	reduced      payload // the reduction over the first reducedCount members
	reducedCount int64
	created      map[int64]*communicator // by colour
}

const noRoot = -1

func noParts() []payload { return nil }

// meet joins the member's next round with what contribute returns. It blocks
// and returns nil until every member has joined.
func (k *call) meet(m *member, root int64, contribute func() []payload) *round {
	if k.Stage == 0 {
		k.Stage = 1
		k.join(m, root, contribute())
	}
	r := m.round
	if r.missing > 0 {
		k.block(func() string { return "for " + absent(m, r) })
		return nil
	}
	m.round = nil
	k.AdvanceTo(r.latest)
	return r
}

func (k *call) join(m *member, root int64, parts []payload) {
	if m.open == nil {
		size := len(m.ranks)
		m.open = &round{name: k.name, root: root, firstRank: k.Process.Rank, pos: k.Pos(), parts: make([][]payload, size), arrived: make([]bool, size), missing: size}
	}
	r := m.open
	switch {
	case r.name != k.name:
		k.disagree(r, diag.Deadlock, "rank %d calls %s while rank %d waits for it in %s", k.Process.Rank, k.name, r.firstRank, r.name)
	case r.root != root:
		k.disagree(r, diag.Runtime, "%s has the root %d on rank %d, and %d on rank %d", k.name, root, k.Process.Rank, r.root, r.firstRank)
	}
	bytes := 0
	for _, p := range parts {
		bytes += len(p.data)
	}
	m.round, r.parts[m.rank], r.arrived[m.rank] = r, parts, true
	r.latest = max(r.latest, k.Cycles()+k.transferCycles(bytes))
	if r.missing--; r.missing == 0 {
		m.open = nil
	}
	k.Progress()
}

func (k *call) disagree(r *round, code diag.Code, format string, args ...any) {
	k.Trap(diag.Finding{Code: code, Message: fmt.Sprintf(format, args...),
		Related: []diag.Related{{Pos: r.pos, Message: fmt.Sprintf("rank %d calls %s here", r.firstRank, r.name)}},
		Fix:     "make every rank of the communicator call the same collectives, in the same order and with matching arguments"}, cpe.Fault{})
}

// absent names the ranks, in the world, that have not joined a round.
func absent(m *member, r *round) string {
	const most = 8
	var names []string
	for i, arrived := range r.arrived {
		if !arrived {
			names = append(names, fmt.Sprint(m.ranks[i]))
		}
	}
	switch {
	case len(names) == 1:
		return "rank " + names[0]
	case len(names) > most:
		return fmt.Sprintf("ranks %s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return "ranks " + strings.Join(names, ", ")
}

// part returns what one member has contributed for another.
func (r *round) part(from, to int64) payload { return r.parts[from][int(to)%len(r.parts[from])] }

const (
	sendPiece     = "const void *, int, MPI_Datatype, "
	sendPieces    = "const void *, const int *, const int *, MPI_Datatype, "
	receivePiece  = "void *, int, MPI_Datatype, "
	receivePieces = "void *, const int *, const int *, MPI_Datatype, "
	reduction     = "const void *, void *, int, MPI_Datatype, MPI_Op, "
)

var collectiveRoutines = []routine{
	{"Barrier", "MPI_Comm", func(k *call) { k.meet(k.member(0), noRoot, noParts) }},
	{"Bcast", receivePiece + "int, MPI_Comm", broadcast},
	{"Gather", sendPiece + receivePiece + "int, MPI_Comm", func(k *call) { gather(k, even, true) }},
	{"Gatherv", sendPiece + receivePieces + "int, MPI_Comm", func(k *call) { gather(k, varying, true) }},
	{"Allgather", sendPiece + receivePiece + "MPI_Comm", func(k *call) { gather(k, even, false) }},
	{"Allgatherv", sendPiece + receivePieces + "MPI_Comm", func(k *call) { gather(k, varying, false) }},
	{"Scatter", sendPiece + receivePiece + "int, MPI_Comm", func(k *call) { scatter(k, even) }},
	{"Scatterv", sendPieces + receivePiece + "int, MPI_Comm", func(k *call) { scatter(k, varying) }},
	{"Alltoall", sendPiece + receivePiece + "MPI_Comm", func(k *call) { allToAll(k, even) }},
	{"Alltoallv", sendPieces + receivePieces + "MPI_Comm", func(k *call) { allToAll(k, varying) }},
	{"Reduce", reduction + "int, MPI_Comm", reduce},
	{"Allreduce", reduction + "MPI_Comm", func(k *call) { reduceOnAll(k, (*member).size) }},
	{"Scan", reduction + "MPI_Comm", func(k *call) { reduceOnAll(k, func(m *member) int64 { return m.rank + 1 }) }},
	{"Exscan", reduction + "MPI_Comm", func(k *call) { reduceOnAll(k, func(m *member) int64 { return m.rank }) }},
	{"Reduce_scatter", "const void *, void *, const int *, MPI_Datatype, MPI_Op, MPI_Comm", func(k *call) { reduceScatter(k, varying) }},
	{"Reduce_scatter_block", reduction + "MPI_Comm", func(k *call) { reduceScatter(k, even) }},
}

// A layout says how a buffer is cut into a piece for each member. Its value is
// the number of arguments that describe such a buffer.
type layout = int

const (
	even    layout = 3 // address, count, datatype
	varying layout = 4 // address, counts, displacements, datatype
)

// pieces returns the piece for each member of the buffer whose arguments start at i.
func (k *call) pieces(i int, cut layout, m *member) (pieces []buffer) {
	if cut == even {
		b := k.buffer(i)
		for j := range m.size() {
			pieces = append(pieces, b.at(j*b.count, b.count))
		}
		return pieces
	}
	b, counts := k.bufferOf(i, 0, i+3), k.integers(i+1, m.size())
	for j, displacement := range k.integers(i+2, m.size()) {
		pieces = append(pieces, b.at(displacement, k.notNegative(counts[j])))
	}
	return pieces
}

func (k *call) packAll(buffers ...buffer) (parts []payload) {
	for _, b := range buffers {
		parts = append(parts, k.pack(b))
	}
	return parts
}

// rooted returns the member and the root, which is argument i.
func (k *call) rooted(i int) (m *member, root int64) {
	m, root = k.member(i+1), k.integer(i)
	k.checkRank(m, root)
	return m, root
}

// packAtRoot contributes the buffers on the root, and nothing elsewhere.
func (k *call) packAtRoot(m *member, root int64, buffers func() []buffer) func() []payload {
	if m.rank != root {
		return noParts
	}
	return func() []payload { return k.packAll(buffers()...) }
}

func broadcast(k *call) {
	m, root := k.rooted(3)
	if r := k.meet(m, root, k.packAtRoot(m, root, func() []buffer { return []buffer{k.buffer(0)} })); r != nil && m.rank != root {
		k.unpack(k.buffer(0), r.part(root, m.rank))
	}
}

func scatter(k *call, cut layout) {
	m, root := k.rooted(cut + even)
	r := k.meet(m, root, k.packAtRoot(m, root, func() []buffer { return k.pieces(0, cut, m) }))
	if r != nil && !(m.rank == root && k.is(cut, inPlace)) {
		k.unpack(k.buffer(cut), r.part(root, m.rank))
	}
}

func gather(k *call, cut layout, hasRoot bool) {
	var m *member
	root := int64(noRoot)
	if hasRoot {
		m, root = k.rooted(even + cut)
	} else {
		m = k.member(even + cut)
	}
	receives := !hasRoot || m.rank == root
	r := k.meet(m, root, func() []payload {
		if receives && k.is(0, inPlace) {
			return k.packAll(k.pieces(even, cut, m)[m.rank])
		}
		return k.packAll(k.buffer(0))
	})
	if r != nil && receives {
		k.collect(r, m, k.pieces(even, cut, m))
	}
}

func allToAll(k *call, cut layout) {
	m := k.member(2 * cut)
	r := k.meet(m, noRoot, func() []payload {
		if k.is(0, inPlace) {
			return k.packAll(k.pieces(cut, cut, m)...)
		}
		return k.packAll(k.pieces(0, cut, m)...)
	})
	if r != nil {
		k.collect(r, m, k.pieces(cut, cut, m))
	}
}

// collect stores what each member has contributed for m.
func (k *call) collect(r *round, m *member, pieces []buffer) {
	for from, piece := range pieces {
		k.unpack(piece, r.part(int64(from), m.rank))
	}
}
