package mpi

import "slices"

const someParameters = "int, MPI_Request *, int *, int *, MPI_Status *"

var requestRoutines = []routine{
	{"Wait", "MPI_Request *, MPI_Status *", func(k *call) {
		if handles := k.integers(0, 1); k.await(handles) {
			k.finishAll(handles, 0, 1)
		}
	}},
	{"Waitall", "int, MPI_Request *, MPI_Status *", func(k *call) {
		if handles := k.handles(); k.await(handles) {
			k.finishAll(handles, 1, 2)
		}
	}},
	{"Test", "MPI_Request *, int *, MPI_Status *", func(k *call) { testAll(k, k.integers(0, 1), 0) }},
	{"Testall", "int, MPI_Request *, int *, MPI_Status *", func(k *call) { testAll(k, k.handles(), 1) }},
	{"Waitany", "int, MPI_Request *, int *, MPI_Status *", func(k *call) {
		if !finishAny(k, 3) {
			k.await(k.handles())
		}
	}},
	{"Testany", "int, MPI_Request *, int *, int *, MPI_Status *", func(k *call) { k.setPolled(3, finishAny(k, 4)) }},
	{"Waitsome", someParameters, func(k *call) {
		if !finishSome(k) {
			k.await(k.handles())
		}
	}},
	{"Testsome", someParameters, func(k *call) {
		if !finishSome(k) {
			k.setPolled(2, false)
		}
	}},
	{"Start", "MPI_Request *", func(k *call) { startAll(k, k.integers(0, 1)) }},
	{"Startall", "int, MPI_Request *", func(k *call) { startAll(k, k.handles()) }},
	{"Request_get_status", "MPI_Request, int *, MPI_Status *", func(k *call) {
		handle := k.integer(0)
		k.setPolled(1, !k.isPending(handle))
		if k.isReady(handle) { // it stays, so that a wait gives the same status
			k.setStatus(2, 0, k.fulfil(k.request(handle)))
		}
	}},
	{"Cancel", "MPI_Request *", func(k *call) {
		r := k.request(k.held(0))
		// Only a receive that has no message yet can be taken back.
		if i := slices.Index(k.posted, r); i >= 0 {
			k.posted = without(k.posted, i)
			r.take(&message{source: anySource, tag: cancelledTag})
		}
	}},
	{"Test_cancelled", "const MPI_Status *, int *", func(k *call) { k.setFlag(1, k.LoadInt(k.Ptr(0).Add(statusTag), 4) == cancelledTag) }},
	{"Request_free", "MPI_Request *", func(k *call) {
		if r := k.request(k.held(0)); r == nil || r.active && r.mode == receive && !r.isCancelled() || r.mode == inRound {
			k.fail("is given MPI_REQUEST_NULL, or a receive whose end the program could then never learn")
		}
		k.release(k.request(k.held(0)))
		k.requests.remove(k.held(0) - firstRequest)
		k.set(0, nullRequest)
	}},
}

// handles returns the array of requests that follows its length.
func (k *call) handles() []int64 { return k.integers(1, k.count(0)) }

// request returns that of a handle, or nil for MPI_REQUEST_NULL.
func (k *call) request(handle int64) *request {
	r := k.requests.at(handle - firstRequest)
	if r == nil && handle != nullRequest {
		k.fail("is given %d, which is no request in progress", handle)
	}
	return r
}

func (k *call) isActive(handle int64) bool {
	r := k.request(handle)
	return r != nil && r.active
}

func (k *call) isPending(handle int64) bool {
	r := k.request(handle)
	if k.isActive(handle) && r.mode == inRound {
		return r.share.round.missing > 0
	}
	return k.isActive(handle) && (r.message == nil || !r.message.released)
}

func (k *call) isReady(handle int64) bool { return k.isActive(handle) && !k.isPending(handle) }

// await reports whether all the requests can complete, and blocks if not.
func (k *call) await(handles []int64) bool {
	i := slices.IndexFunc(handles, k.isPending)
	if i >= 0 {
		r := k.request(handles[i])
		r.awaited = true
		k.block(func() string { return k.awaited(r) })
	}
	return i < 0
}

func (r *request) isCancelled() bool { return r.message != nil && r.message.tag == cancelledTag }

// fulfil stores what a request that is not pending has received, unless that is done. It returns the message for its status.
func (k *call) fulfil(r *request) *message {
	if !r.isFulfilled {
		r.isFulfilled = true
		switch r.mode {
		case inRound:
			k.deliver(r.share)
		case receive:
			k.release(r)
			k.checkRoom(r)
			k.noteWildcard(r)
			k.unpack(r.buffer, r.message.payload)
		default:
			k.release(r)
		}
	}
	if r.mode != receive && r.mode != written {
		return &message{source: anySource, tag: anyTag}
	}
	k.AdvanceTo(r.message.arrival)
	return r.message
}

// complete ends a request that is not pending. It returns the message for its
// status, and what the handle becomes.
func (k *call) complete(handle int64) (m *message, after int64) {
	if !k.isActive(handle) {
		return &message{source: anySource, tag: anyTag}, handle
	}
	r := k.request(handle)
	m = k.fulfil(r)
	r.active = false
	r.isFulfilled = false
	r.message = nil
	if r.persistent {
		return m, handle
	}
	k.requests.remove(handle - firstRequest)
	return m, nullRequest
}

// finish completes element j of the requests that are argument i.
func (k *call) finish(handles []int64, i, j int) *message {
	m, after := k.complete(handles[j])
	k.StoreInt(k.Ptr(i).Add(4*int64(j)), 4, after)
	return m
}

func (k *call) finishAll(handles []int64, requests, statuses int) {
	for j := range handles {
		k.setStatus(statuses, j, k.finish(handles, requests, j))
	}
}

// setPolled sets the flag of a poll. If that found nothing, the other ranks get a turn.
func (k *call) setPolled(i int, found bool) {
	if k.setFlag(i, found); !found {
		k.NoProgress()
		k.Yield()
	}
}

func testAll(k *call, handles []int64, requests int) {
	done := !slices.ContainsFunc(handles, k.isPending)
	if k.setPolled(requests+1, done); done {
		k.finishAll(handles, requests, requests+2)
	}
}

// index returns how the program's language numbers element j of an array.
func (k *call) index(j int) int64 {
	if k.fortran {
		j++
	}
	return int64(j)
}

// finishAny completes one request. It returns false if all the active ones are pending.
func finishAny(k *call, status int) bool {
	handles := k.handles()
	if j := slices.IndexFunc(handles, k.isReady); j >= 0 {
		k.setStatus(status, 0, k.finish(handles, 1, j))
		k.set(2, k.index(j))
		return true
	}
	k.set(2, undefined)
	k.setStatus(status, 0, &message{source: anySource, tag: anyTag})
	return !slices.ContainsFunc(handles, k.isActive)
}

// finishSome is finishAny for every request that is ready.
func finishSome(k *call) bool {
	handles := k.handles()
	if !slices.ContainsFunc(handles, k.isActive) {
		k.set(2, undefined)
		return true
	}
	var indices []int64
	for j, handle := range handles {
		if k.isReady(handle) {
			k.setStatus(4, len(indices), k.finish(handles, 1, j))
			indices = append(indices, k.index(j))
		}
	}
	k.set(2, int64(len(indices)))
	k.set(3, indices...)
	return len(indices) > 0
}

func startAll(k *call, handles []int64) {
	for _, handle := range handles {
		r := k.request(handle)
		if r == nil || r.active {
			k.fail("is given a request that is null or still in progress")
		}
		k.reserve(k.start(r))
	}
}

func (r *request) fillsBuffer() bool {
	return r.mode == receive && r.peer != procNull && !r.isCancelled() || r.mode == inRound && len(r.share.deliveries) > 0
}
