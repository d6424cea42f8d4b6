package parallel

import (
	"sync"
	"sync/atomic"
	"time"
)

// A Helper does short pieces of work on another host core, one at a time. Waking a
// thread takes as long as such a piece, so both sides spin for a while before they sleep.
type Helper struct {
	state atomic.Int32
	work  func()
	busy  sync.Mutex // held while it works
	_     [64]byte   // keeps the states of neighbours on different cache lines
}

const (
	absent int32 = iota
	waiting
	offered
	working
)

// patience is how long either side spins.
const patience = 200 * time.Microsecond

// Offer gives it work, which it may begin at any time until Withdraw.
func (h *Helper) Offer(work func()) {
	h.work = work
	if h.state.Swap(offered) == absent {
		go h.serve()
	}
}

// Withdraw takes back the work that was offered, or else waits until it is done.
func (h *Helper) Withdraw() {
	if !h.state.CompareAndSwap(offered, waiting) && !h.spinWhile(working) {
		h.busy.Lock()
		defer h.busy.Unlock()
	}
	h.work = nil
}

func (h *Helper) serve() {
	for h.spinWhile(waiting) || !h.state.CompareAndSwap(waiting, absent) {
		h.busy.Lock()
		if h.state.CompareAndSwap(offered, working) {
			h.work()
			h.state.Store(waiting)
		}
		h.busy.Unlock()
	}
}

// spinWhile reports whether a state has ended in good time.
func (h *Helper) spinWhile(state int32) bool {
	for start := time.Now(); h.state.Load() == state; {
		if time.Since(start) > patience {
			return false
		}
	}
	return true
}
