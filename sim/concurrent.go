package sim

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tetratelabs/wazero/api"

	"swsim/internal/codegen"
	"swsim/internal/machine"
)

// A worker runs independent cores, one after another, on a host core. They never
// wait, so it needs no coroutine. Like a thread, it is the context of its calls.
type worker struct {
	context.Context
	engine  *engine
	enter   api.Function
	core    *machine.Core
	stack   [2]uint64
	stopped bool
}

// soloTime is how long cores run before other host cores join in. Waking one
// takes longer than a small region does.
const soloTime = 30 * time.Microsecond

// RunAll implements machine.ConcurrentExecutor.
func (e *engine) RunAll(cores []*machine.Core, returned func(*machine.Core)) {
	rank := cores[0].Rank
	if len(cores) == 1 {
		e.worker(rank, 0).run(cores[0], returned)
		return
	}
	// The first worker takes cores from the front and the others from the back,
	// which keeps them on different cache lines for longest.
	var left, back atomic.Int64
	left.Store(int64(len(cores)))
	back.Store(int64(len(cores)))
	var helpers sync.WaitGroup
	start, solo := time.Now(), !e.wasLong[cores[0].Entry]
	recruit := func() {
		for i := 1; i < min(runtime.GOMAXPROCS(0), len(cores)); i++ {
			w := e.worker(rank, i)
			helpers.Go(func() {
				for left.Add(-1) >= 0 {
					w.run(cores[back.Add(-1)], returned)
				}
			})
		}
	}
	if !solo {
		recruit()
	}
	for i := 0; left.Add(-1) >= 0; i++ {
		if e.worker(rank, 0).run(cores[i], returned); solo && time.Since(start) > soloTime {
			solo = false
			recruit()
		}
	}
	helpers.Wait()
	e.wasLong[cores[0].Entry] = time.Since(start) > 4*soloTime
}

func (e *engine) worker(rank, i int) *worker {
	for len(e.workers[rank]) <= i {
		e.workers[rank] = append(e.workers[rank], &worker{Context: context.Background(), engine: e, enter: e.instances[rank].ExportedFunction(codegen.Enter)})
	}
	return e.workers[rank][i]
}

func (w *worker) run(c *machine.Core, returned func(*machine.Core)) {
	if w.engine.interrupted.Err() != nil {
		return
	}
	w.core, w.stopped, w.stack = c, false, [2]uint64{uint64(c.Control), uint64(c.Entry)}
	err := w.enter.CallWithStack(w, w.stack[:])
	w.engine.inMachine.Lock()
	defer w.engine.inMachine.Unlock()
	if err == nil {
		returned(c)
	} else if !w.stopped {
		w.engine.fail(c, err)
	}
}

func (w *worker) hostCall(site uint32) {
	e := w.engine
	e.inMachine.Lock()
	defer e.inMachine.Unlock()
	w.stopped = !w.core.HostConcurrently(site)
	if w.core.Site.Kind == machine.SiteTick {
		e.onTick(w.core)
		w.stopped = w.stopped || e.interrupted.Err() != nil
	}
	if w.stopped {
		panic(errUnwind)
	}
}
