package machine

import (
	"context"
	"math/bits"
	"sync"
	"sync/atomic"
	"time"

	"swsim/internal/diag"
	"swsim/internal/parallel"
	"swsim/internal/race"
)

// Sharing is what the spawner promises about the CPEs that it has just started.
type Sharing uint8

const (
	Interacting Sharing = iota // nothing
	Isolated                   // they meet only in memory, and in Shared functions
	Independent                // they meet only in memory, and cannot race there
)

// A mode says whether a core has the machine to itself, and if not, what makes
// the result that of the canonical order.
type mode uint8

const (
	inTurn    mode = iota
	alongside      // it is Independent of the others
	onTrial        // it is Isolated, and its footprint will tell
	early          // it runs ahead of its turn, and its accesses are checked afterwards
)

// maxWorkers is the most host cores that one job uses.
const maxWorkers = 16

// A crew is the host cores of a job, which are its workers.
type crew struct {
	size       int
	footprints []*race.Footprint // by worker
	lock       sync.Mutex
	helpers    []parallel.Helper
}

// Exclusive keeps other cores from the state that they share, until this call of
// the host ends. A Private function calls it before it touches any.
func (c *Core) Exclusive() {
	if c.mode != inTurn && !c.locked {
		c.crew.lock.Lock()
		c.locked = true
	}
}

func (c *Core) release() {
	if c.locked {
		c.locked = false
		c.crew.lock.Unlock()
	}
}

// soloTime is how long cores run before other host cores join in. Waking one
// takes longer than a small region does.
const soloTime = 30 * time.Microsecond

// share calls run for each core in a mode, on all host cores: at once if the work
// is known to be long. It reports whether it was.
func (m *Machine) share(cores []*Core, how mode, isLong bool, run func(*Core)) bool {
	m.forgetUntagged()
	serve := func(worker int, c *Core) {
		if m.isSpoiled() {
			return
		}
		c.mode, c.worker, c.hostObjects = how, worker, [len(c.hostObjects)]*Object{}
		c.useLog(worker)
		run(c)
		c.mode, c.worker = inTurn, 0
		c.useLog(0)
	}
	// The first worker takes cores from the front and the others from the back,
	// which keeps them on different cache lines for longest.
	var left, back atomic.Int64
	left.Store(int64(len(cores)))
	back.Store(int64(len(cores)))
	var helpers []parallel.Helper
	recruit := func() {
		helpers = m.crew.helpers[:max(min(m.workersFor(how), len(cores)), 1)-1]
		for i := range helpers {
			helpers[i].Offer(func() {
				for left.Add(-1) >= 0 {
					serve(1+i, cores[back.Add(-1)])
				}
			})
		}
	}
	start, solo := time.Now(), !isLong && !m.Speculation.isEager()
	if !solo {
		recruit()
	}
	for i := 0; left.Add(-1) >= 0; i++ {
		if serve(0, cores[i]); solo && time.Since(start) > soloTime {
			solo = false
			recruit()
		}
	}
	for i := range helpers {
		helpers[i].Withdraw()
	}
	return time.Since(start) > 2*soloTime
}

// inOrder returns the started CPEs that pass a test, in the order of their turns.
// The result is valid until the next call.
func (m *Machine) inOrder(first int, wanted func(*Core) bool) []*Core {
	m.chosen = m.chosen[:0]
	for rest := bits.RotateLeft64(m.started, -first); rest != 0; rest &= rest - 1 {
		if c := m.Cores[(bits.TrailingZeros64(rest)+first)%CPEs]; wanted(c) {
			m.chosen = append(m.chosen, c)
		}
	}
	return m.chosen
}

// withheld is what a core has to say while it runs alongside others.
type withheld struct {
	findings diag.List
	fault    *Fault
}

func (c *Core) withhold() *withheld {
	if c.withheld == nil {
		c.withheld = new(withheld)
	}
	return c.withheld
}

// runToEnd runs CPEs that never wait until they have all returned. Their findings
// are then taken in the order of the cores, as if they had run one after another.
func (m *Machine) runToEnd(ctx context.Context, executor Executor, how mode) {
	m.Sharing, m.progress = Interacting, true
	cores := m.inOrder(0, func(*Core) bool { return true })
	k := m.kernel()
	k.wasLong = m.share(cores, how, k.wasLong, func(c *Core) {
		for ctx.Err() == nil && !m.isSpoiled() && !c.halted {
			if executor.Resume(c, c.beginTurn()) {
				c.guarded(c.finish)
				break
			}
			if c.State == Blocked || c.State == Spinning && c.spins >= settleRounds {
				c.guarded(c.Entangle) // it is stuck, which its turns will show
				break
			}
		}
		if how == onTrial {
			c.footprint().End()
		}
	})
	var fault *Fault
	for _, c := range cores {
		if c.withheld != nil && fault == nil {
			m.Findings.Merge(&c.withheld.findings)
			fault = c.withheld.fault
		}
		c.withheld, m.stopped = nil, m.stopped || c.halted
	}
	if clear(m.concurrentRepeats); fault != nil {
		m.Job.Fault = fault
	}
}
