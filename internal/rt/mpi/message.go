package mpi

import (
	"fmt"
	"slices"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/memory"
)

// eagerLimit is the largest message whose standard send does not wait for its receive.
const eagerLimit = 64 << 10

// A mode is the kind of a request.
type mode uint8

const (
	receive mode = iota
	standard
	synchronous
	buffered
	inRound // a collective call
	written // a write to a file
)

// A message is a payload with its envelope.
type message struct {
	payload
	communicator *communicator
	source, tag  int64
	arrival      int64 // the cycle at which the receiver can have it
	released     bool  // its send is complete
}

// A request is a send or a receive.
type request struct {
	mode        mode
	member      *member
	buffer      buffer
	peer, tag   int64
	pos         source.Pos
	persistent  bool
	active      bool
	isFulfilled bool
	awaited     bool     // the rank is blocked on it
	message     *message // that was sent, or has been matched
	reserved    []*reserved
	share       *share // of a collective call
}

const (
	sendParameters    = "const void *, int, MPI_Datatype, int, int, MPI_Comm"
	receiveParameters = "void *, int, MPI_Datatype, int, int, MPI_Comm"
	withRequest       = ", MPI_Request *"
)

var messageRoutines = []routine{
	{"Send", sendParameters, blocking(standard)},
	{"Rsend", sendParameters, blocking(standard)},
	{"Ssend", sendParameters, blocking(synchronous)},
	{"Bsend", sendParameters, blocking(buffered)},
	{"Recv", receiveParameters + ", MPI_Status *", blocking(receive)},
	{"Isend", sendParameters + withRequest, immediate(standard)},
	{"Irsend", sendParameters + withRequest, immediate(standard)},
	{"Issend", sendParameters + withRequest, immediate(synchronous)},
	{"Ibsend", sendParameters + withRequest, immediate(buffered)},
	{"Irecv", receiveParameters + withRequest, immediate(receive)},
	{"Send_init", sendParameters + withRequest, persistent(standard)},
	{"Ssend_init", sendParameters + withRequest, persistent(synchronous)},
	{"Rsend_init", sendParameters + withRequest, persistent(standard)},
	{"Bsend_init", sendParameters + withRequest, persistent(buffered)},
	{"Recv_init", receiveParameters + withRequest, persistent(receive)},
	{"Sendrecv", "const void *, int, MPI_Datatype, int, int, " + receiveParameters + ", MPI_Status *", func(k *call) { exchange(k, 5, 8) }},
	{"Sendrecv_replace", "void *, int, MPI_Datatype, int, int, int, int, MPI_Comm, MPI_Status *", func(k *call) { exchange(k, 0, 5) }},
	{"Probe", "int, int, MPI_Comm, MPI_Status *", func(k *call) {
		if r, found := probe(k, 3); !found {
			k.block(func() string { return k.awaited(r) })
		}
	}},
	{"Iprobe", "int, int, MPI_Comm, int *, MPI_Status *", func(k *call) {
		_, found := probe(k, 4)
		k.setPolled(3, found)
	}},
	{"Get_count", "const MPI_Status *, MPI_Datatype, int *", func(k *call) {
		bytes, size := k.LoadInt(k.Ptr(0).Add(statusBytes), 4), max(k.datatype(1).size, 1)
		if k.set(2, bytes/size); bytes%size != 0 {
			k.set(2, undefined)
		}
	}},
	{"Buffer_attach", "void *, int", func(k *call) { k.attached = [2]int64{int64(k.Ptr(0)), k.count(1)} }},
	{"Buffer_detach", "void *, int *", func(k *call) {
		if k.set(1, k.attached[1]); !k.fortran {
			k.StorePtr(k.Ptr(0), memory.Pointer(k.attached[0]))
		}
		k.attached = [2]int64{}
	}},
}

// newRequest makes one whose peer and tag are the arguments from i on.
func (k *call) newRequest(mode mode, b buffer, i int, m *member) *request {
	r := &request{mode: mode, member: m, buffer: b, peer: k.integer(i), tag: k.integer(i + 1), pos: k.Pos()}
	if r.peer != procNull && (mode != receive || r.peer != anySource) {
		k.checkRank(m, r.peer)
	}
	if r.tag < 0 && (mode != receive || r.tag != anyTag) {
		k.fail("is given the negative tag %d", r.tag)
	}
	return r
}

func (k *call) plainRequest(mode mode) *request {
	return k.newRequest(mode, k.buffer(0), 3, k.member(5))
}

func (r *request) matches(m *message) bool {
	return m.communicator == r.member.communicator && (r.peer == anySource || r.peer == m.source) && (r.tag == anyTag || r.tag == m.tag)
}

func (r *request) take(m *message) { r.message, m.released = m, true }

// start activates a request, and returns it.
func (k *call) start(r *request) *request {
	r.active, r.awaited, r.message = true, false, nil
	k.Progress()
	switch {
	case r.peer == procNull:
		r.message = &message{source: procNull, tag: anyTag, released: true}
	case r.mode != receive:
		k.send(r)
	default:
		if i := slices.IndexFunc(k.unexpected, r.matches); i >= 0 {
			r.take(k.unexpected[i])
			k.unexpected = without(k.unexpected, i)
		} else {
			k.posted = append(k.posted, r)
		}
	}
	return r
}

// without removes element i of a queue, in time that grows only with i.
func without[T any](queue []*T, i int) []*T {
	copy(queue[1:], queue[:i])
	queue[0] = nil
	return queue[1:]
}

func (k *call) send(r *request) {
	m := &message{payload: k.pack(r.buffer), communicator: r.member.communicator, source: r.member.rank, tag: r.tag}
	if r.mode == buffered && int64(len(m.data)) > k.attached[1] {
		k.fail("sends %d bytes, and MPI_Buffer_attach has provided %d", len(m.data), k.attached[1])
	}
	m.arrival = k.Cycles() + k.transferCycles(len(m.data))
	m.released = r.mode == buffered || r.mode == standard && len(m.data) <= eagerLimit
	r.message = m
	to := processOf(k.Job.Ranks[r.member.ranks[r.peer]])
	if i := slices.IndexFunc(to.posted, func(posted *request) bool { return posted.matches(m) }); i >= 0 {
		to.posted[i].take(m)
		to.posted = without(to.posted, i)
	} else {
		to.unexpected = append(to.unexpected, m)
	}
}

// bufferStuckSend lets one large standard send complete when no rank can go on,
// as a library with larger buffers would.
func bufferStuckSend(m *cpe.Group) bool {
	mpe := m.Cores[cpe.MPE]
	for _, r := range processOf(m.Process).requests.items {
		if r == nil || r.mode != standard || !r.active || r.message.released || !r.awaited {
			continue
		}
		r.message.released = true
		mpe.Report(diag.Finding{Code: diag.Deadlock, Severity: diag.Warning, Pos: r.pos,
			Message: fmt.Sprintf("this send of %d bytes to rank %d hangs unless the MPI library buffers it", len(r.message.data), r.member.ranks[r.peer]),
			Details: []string{fmt.Sprintf("no rank can go on, assuming that only messages of up to %d KB are buffered", eagerLimit>>10)},
			Fix:     "post the receive first with MPI_Irecv, or use MPI_Sendrecv"})
		return true
	}
	return false
}

// awaited says what an incomplete request waits for. Ranks are those of the world.
func (k *call) awaited(r *request) string {
	if r.mode == inRound {
		return "for " + absent(r.member, r.share.round)
	}
	peer, tag := "any rank", "any tag"
	if r.peer != anySource {
		peer = fmt.Sprint("rank ", r.member.ranks[r.peer])
	}
	if r.tag != anyTag {
		tag = fmt.Sprint("tag ", r.tag)
	}
	if r.mode != receive {
		return fmt.Sprintf("for %s to receive its message with %s", peer, tag)
	}
	text := fmt.Sprintf("for a message from %s with %s", peer, tag)
	if len(k.unexpected) > 0 {
		m := k.unexpected[0]
		text += fmt.Sprintf("; one from rank %d with tag %d, sent at %s, does not match", m.sender, m.tag, m.pos.FileLine())
	}
	return text
}

// hidden starts a request that a blocking call keeps in Saved[i].
func (k *call) hidden(i int, r *request) {
	k.Stage, k.Saved[i] = 1, firstRequest+k.requests.add(k.start(r))
}

func blocking(mode mode) func(k *call) {
	return func(k *call) {
		if k.Stage == 0 {
			k.hidden(0, k.plainRequest(mode))
		}
		if !k.await(k.Saved[:1]) {
			return
		}
		if m, _ := k.complete(k.Saved[0]); mode == receive {
			k.setStatus(6, 0, m)
		}
	}
}

func immediate(mode mode) func(k *call) {
	return func(k *call) {
		r := k.start(k.plainRequest(mode))
		k.set(6, firstRequest+k.requests.add(r))
		k.reserve(r)
	}
}

func persistent(mode mode) func(k *call) {
	return func(k *call) {
		r := k.plainRequest(mode)
		r.persistent = true
		k.set(6, firstRequest+k.requests.add(r))
	}
}

// exchange serves MPI_Sendrecv, given where the arguments for the receive's buffer and source are.
func exchange(k *call, buffer, source int) {
	if k.Stage == 0 {
		m := k.member(source + 2)
		k.hidden(0, k.newRequest(standard, k.buffer(0), 3, m))
		r := k.newRequest(receive, k.buffer(buffer), source, m)
		if buffer != 0 && r.peer != procNull {
			k.checkApart(r.buffer, "use MPI_Sendrecv_replace, or two buffers", false)
		}
		k.hidden(1, r)
	}
	if k.await(k.Saved[:2]) {
		k.complete(k.Saved[0])
		m, _ := k.complete(k.Saved[1])
		k.setStatus(source+3, 0, m)
	}
}

// probe looks for a message, and describes it in a status argument.
func probe(k *call, status int) (r *request, found bool) {
	r = k.newRequest(receive, buffer{}, 0, k.member(2))
	m := &message{source: procNull, tag: anyTag}
	if r.peer != procNull {
		i := slices.IndexFunc(k.unexpected, r.matches)
		if i < 0 {
			return r, false
		}
		m = k.unexpected[i]
	}
	k.AdvanceTo(m.arrival)
	k.setStatus(status, 0, m)
	return r, true
}

// setStatus describes m in element j of the statuses that are argument i.
func (k *call) setStatus(i, j int, m *message) {
	if k.is(i, statusIgnore) {
		return
	}
	for field, v := range [...]int64{m.source, m.tag, 0, int64(len(m.data))} {
		k.StoreInt(k.Ptr(i).Add(int64(statusSize*j+4*field)), 4, v)
	}
}
