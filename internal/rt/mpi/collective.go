package mpi

import "strings"

// A share is one member's part in a collective call: what it contributes, and where the results go.
type share struct {
	member     *member
	root       int64
	parts      []payload
	deliveries []*delivery
	round      *round
}

// A delivery is a receive whose message comes from a round.
type delivery struct {
	request
	from int64 // the member whose part it takes
	// If reduced is not 0, it takes the reduction over that many members instead, less its first skipped items.
	reduced, skipped int64
	reducer          reducer
}

func (k *call) newDelivery(s *share, b buffer) *delivery {
	d := &delivery{request: request{mode: receive, member: s.member, buffer: b, pos: k.Pos()}}
	s.deliveries = append(s.deliveries, d)
	return d
}

const (
	sendPiece     = "const void *, int, MPI_Datatype, "
	sendPieces    = "const void *, const int *, const int *, MPI_Datatype, "
	receivePiece  = "void *, int, MPI_Datatype, "
	receivePieces = "void *, const int *, const int *, MPI_Datatype, "
	typedPieces   = "void *, const int *, const int *, const MPI_Datatype *, "
	reduction     = "const void *, void *, int, MPI_Datatype, MPI_Op, "
)

// A collective has a blocking and a non-blocking routine.
type collective struct {
	name, parameters string
	plan             func(k *call) *share
}

var collectives = []collective{
	{"Barrier", "MPI_Comm", func(k *call) *share { return &share{member: k.member(0), root: noRoot} }},
	{"Bcast", receivePiece + "int, MPI_Comm", broadcast},
	{"Gather", sendPiece + receivePiece + "int, MPI_Comm", func(k *call) *share { return gather(k, k.rooted(2*even), even) }},
	{"Gatherv", sendPiece + receivePieces + "int, MPI_Comm", func(k *call) *share { return gather(k, k.rooted(even+varying), varying) }},
	{"Allgather", sendPiece + receivePiece + "MPI_Comm", func(k *call) *share { return gather(k, k.rootless(2*even), even) }},
	{"Allgatherv", sendPiece + receivePieces + "MPI_Comm", func(k *call) *share { return gather(k, k.rootless(even+varying), varying) }},
	{"Scatter", sendPiece + receivePiece + "int, MPI_Comm", func(k *call) *share { return scatter(k, even) }},
	{"Scatterv", sendPieces + receivePiece + "int, MPI_Comm", func(k *call) *share { return scatter(k, varying) }},
	{"Alltoall", sendPiece + receivePiece + "MPI_Comm", func(k *call) *share { return allToAll(k, even, k.pieces) }},
	{"Alltoallv", sendPieces + receivePieces + "MPI_Comm", func(k *call) *share { return allToAll(k, varying, k.pieces) }},
	{"Alltoallw", "const " + typedPieces + typedPieces + "MPI_Comm", func(k *call) *share { return allToAll(k, varying, k.typedPieces) }},
	{"Reduce", reduction + "int, MPI_Comm", reduce},
	{"Allreduce", reduction + "MPI_Comm", func(k *call) *share { return reduceOnAll(k, (*member).size) }},
	{"Scan", reduction + "MPI_Comm", func(k *call) *share { return reduceOnAll(k, func(m *member) int64 { return m.rank + 1 }) }},
	{"Exscan", reduction + "MPI_Comm", func(k *call) *share { return reduceOnAll(k, func(m *member) int64 { return m.rank }) }},
	{"Reduce_scatter", "const void *, void *, const int *, MPI_Datatype, MPI_Op, MPI_Comm", func(k *call) *share { return reduceScatter(k, varying) }},
	{"Reduce_scatter_block", reduction + "MPI_Comm", func(k *call) *share { return reduceScatter(k, even) }},
}

func collectiveRoutines() (all []routine) {
	for _, c := range collectives {
		all = append(all, routine{c.name, c.parameters, c.blocking}, routine{"I" + strings.ToLower(c.name), c.parameters + withRequest, c.immediate})
	}
	return all
}

// begin returns the handle of a new request for the call.
func (c collective) begin(k *call) int64 {
	s := c.plan(k)
	k.checkShare(s)
	s.round = k.join(s.member, s.root, s.parts)
	return firstRequest + k.requests.add(&request{mode: inRound, member: s.member, share: s, pos: k.Pos(), active: true})
}

func (c collective) blocking(k *call) {
	if k.Stage == 0 {
		k.Stage = 1
		k.Saved[0] = c.begin(k)
	}
	if k.await(k.Saved[:1]) {
		k.complete(k.Saved[0])
	}
}

func (c collective) immediate(k *call) {
	handle := c.begin(k)
	k.set(len(k.parameters)-1, handle)
	for _, d := range k.request(handle).share.deliveries {
		k.reserve(&d.request)
	}
}

// deliver stores the results of a round that every member has joined.
func (k *call) deliver(s *share) {
	k.AdvanceTo(s.round.latest)
	for _, d := range s.deliveries {
		if d.reduced > 0 {
			k.deliverReduction(s.round, d)
			continue
		}
		d.message = &message{payload: s.round.part(d.from, s.member.rank)}
		k.release(&d.request)
		k.checkAmount(d)
		k.unpack(d.buffer, d.message.payload)
	}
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

// typedPieces is pieces for MPI_Alltoallw, where each has its own datatype, and displacements are in bytes.
func (k *call) typedPieces(i int, _ layout, m *member) (pieces []buffer) {
	counts, displacements := k.integers(i+1, m.size()), k.integers(i+2, m.size())
	for j, handle := range k.integers(i+3, m.size()) {
		if counts[j] == 0 {
			handle = firstDatatype // it need not be valid
		}
		b := k.typedBuffer(i, counts[j], k.datatypeOf(handle))
		b.start = b.start.Add(displacements[j])
		pieces = append(pieces, b)
	}
	return pieces
}

// rooted returns an empty share of a call whose root is argument i, and whose communicator is the next.
func (k *call) rooted(i int) *share {
	s := &share{member: k.member(i + 1), root: k.integer(i)}
	k.checkRank(s.member, s.root)
	return s
}

// rootless is rooted for a call that has only a communicator.
func (k *call) rootless(i int) *share { return &share{member: k.member(i), root: noRoot} }

func (s *share) isRoot() bool { return s.member.rank == s.root }

// receivesAll reports whether the member gets the result of a gather or a reduction.
func (s *share) receivesAll() bool { return s.root == noRoot || s.isRoot() }

func broadcast(k *call) *share {
	s := k.rooted(3)
	if s.isRoot() {
		s.parts = k.packAll(k.buffer(0))
	} else {
		k.newDelivery(s, k.buffer(0)).from = s.root
	}
	return s
}

func scatter(k *call, cut layout) *share {
	s := k.rooted(cut + even)
	if s.isRoot() {
		s.parts = k.packAll(k.pieces(0, cut, s.member)...)
	}
	if !s.isRoot() || !k.is(cut, inPlace) {
		k.newDelivery(s, k.buffer(cut)).from = s.root
	}
	return s
}

func gather(k *call, s *share, cut layout) *share {
	if !s.receivesAll() {
		s.parts = k.packAll(k.buffer(0))
		return s
	}
	pieces := k.pieces(even, cut, s.member)
	if k.is(0, inPlace) {
		s.parts = k.packAll(pieces[s.member.rank])
	} else {
		s.parts = k.packAll(k.buffer(0))
	}
	k.collect(s, pieces)
	return s
}

func allToAll(k *call, cut layout, piecesAt func(int, layout, *member) []buffer) *share {
	s := k.rootless(2 * cut)
	pieces := piecesAt(cut, cut, s.member)
	if k.is(0, inPlace) {
		s.parts = k.packAll(pieces...)
	} else {
		s.parts = k.packAll(piecesAt(0, cut, s.member)...)
	}
	k.collect(s, pieces)
	return s
}

// collect plans to store what each member contributes for this one.
func (k *call) collect(s *share, pieces []buffer) {
	for from, piece := range pieces {
		k.newDelivery(s, piece).from = int64(from)
	}
}
