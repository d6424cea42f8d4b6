package pthread

import (
	"slices"

	"swsim/cpe"
	"swsim/internal/memory"
	"swsim/internal/memory/race"
)

// The kinds of mutex that differ from the normal one.
const (
	recursive     = 1
	checksErrors  = 2
	serialThread  = -1 // what one of the threads at a barrier gets
	spinlockBytes = 4
)

// A lock is the state of a mutex, condition variable, barrier or semaphore.
type lock struct {
	mutex cpe.Mutex
	kind  int64
	depth int // of a recursive mutex, beyond the first time

	readers []*cpe.Core
	// written is what the writers of a read-write lock, or the posts of a semaphore, have released.
	// read is what its readers have.
	written, read race.Clock

	waiters  []*waiter
	barrier  cpe.Gathering
	count    int64 // of a barrier's threads, or a semaphore's value
	passings int64 // of the barrier, by one thread each
}

// A waiter is a thread in a wait on a condition variable.
type waiter struct {
	core             *cpe.Core
	isTimed, isWoken bool
	result           int64
}

var lockFunctions = map[string]cpe.Function{
	"pthread_mutex_init":    func(c *cpe.Core) { reset(c).kind = attribute(c, 1) },
	"pthread_mutex_lock":    lockMutex,
	"pthread_mutex_trylock": tryMutex,
	"pthread_mutex_unlock":  unlockMutex,
	"pthread_mutex_destroy": destroy,
	"pthread_spin_init":     func(c *cpe.Core) { reset(c) },
	"pthread_spin_lock":     lockMutex,
	"pthread_spin_trylock":  tryMutex,
	"pthread_spin_unlock":   unlockMutex,
	"pthread_spin_destroy":  destroy,

	"pthread_rwlock_init":    func(c *cpe.Core) { reset(c) },
	"pthread_rwlock_rdlock":  lockToRead,
	"pthread_rwlock_wrlock":  lockToWrite,
	"pthread_rwlock_unlock":  unlockEither,
	"pthread_rwlock_destroy": destroy,

	"pthread_cond_init":      func(c *cpe.Core) { reset(c) },
	"pthread_cond_wait":      func(c *cpe.Core) { waitOnCondition(c, false) },
	"pthread_cond_timedwait": func(c *cpe.Core) { waitOnCondition(c, true) },
	"pthread_cond_signal":    func(c *cpe.Core) { wake(c, 1) },
	"pthread_cond_broadcast": func(c *cpe.Core) { wake(c, cpe.MaxThreads) },
	"pthread_cond_destroy":   destroy,

	"pthread_barrier_init":    func(c *cpe.Core) { reset(c).count = c.Int(2) },
	"pthread_barrier_wait":    waitAtBarrier,
	"pthread_barrier_destroy": destroy,

	"sem_init":     func(c *cpe.Core) { reset(c).count = c.Int(2) },
	"sem_wait":     func(c *cpe.Core) { decrement(c, true) },
	"sem_trywait":  func(c *cpe.Core) { decrement(c, false) },
	"sem_post":     post,
	"sem_getvalue": func(c *cpe.Core) { c.StoreInt(c.Ptr(1), 4, lockAt(c, c.Ptr(0)).count) },
	"sem_destroy":  destroy,
}

// lockAt returns the state of the object at p. One that was initialised statically holds its kind.
func lockAt(c *cpe.Core, p memory.Pointer) *lock {
	s := stateOf(c)
	if c.Room(p) < spinlockBytes {
		c.Read(p, spinlockBytes) // to say what is wrong with it
		c.Stop(cpe.Fault{Kind: cpe.Segfault, Address: p.Addr()})
	}
	if s.locks[p.Addr()] == nil {
		s.locks[p.Addr()] = &lock{kind: int64(c.Raw(p, 1)[0])}
	}
	return s.locks[p.Addr()]
}

func reset(c *cpe.Core) *lock {
	l := lockAt(c, c.Ptr(0))
	*l = lock{}
	clear(c.Write(c.Ptr(0), spinlockBytes))
	return l
}

func destroy(c *cpe.Core) {
	l := lockAt(c, c.Ptr(0))
	if l.mutex.Holder() != nil || len(l.readers) > 0 || slices.ContainsFunc(l.waiters, func(w *waiter) bool { return !w.isWoken }) {
		misuse(c, errBusy, "destroy it after its last use", "%s destroys an object that is in use", c.Site.Callee)
	} else if len(l.waiters) == 0 && l.passings == 0 {
		delete(stateOf(c).locks, c.Ptr(0).Addr())
	}
}

func lockMutex(c *cpe.Core) {
	switch l := lockAt(c, c.Ptr(0)); {
	case l.mutex.Holder() == c && l.kind == recursive:
		l.depth++
	case l.mutex.Holder() == c && l.kind == checksErrors:
		c.ReturnInt(errDeadlock)
	default:
		l.mutex.Lock(c)
	}
}

func tryMutex(c *cpe.Core) {
	switch l := lockAt(c, c.Ptr(0)); {
	case l.mutex.Holder() == c && l.kind == recursive:
		l.depth++
	case !l.mutex.TryLock(c):
		fail(c, errBusy)
	}
}

// fail returns the result of an attempt that changes nothing, and that a loop may repeat.
func fail(c *cpe.Core, result int64) {
	c.NoProgress()
	c.Yield()
	c.ReturnInt(result)
}

func unlockMutex(c *cpe.Core) {
	switch l := lockAt(c, c.Ptr(0)); {
	case l.mutex.Holder() == c && l.depth > 0:
		l.depth--
	case l.mutex.Holder() != c && l.kind != 0:
		c.ReturnInt(errNotPermitted)
	default:
		l.mutex.Release(c)
		c.Yield() // or a loop that takes the lock again would starve those that wait
	}
}

// lockToRead orders a reader after the writers, and not after the other readers.
func lockToRead(c *cpe.Core) {
	l := lockAt(c, c.Ptr(0))
	if writer := l.mutex.Holder(); writer != nil {
		c.Block(cpe.Wait{What: "to take a lock that " + writer.String() + " holds"})
		return
	}
	l.readers = append(l.readers, c)
	c.Thread.AcquireFrom(&l.written)
}

func lockToWrite(c *cpe.Core) {
	l := lockAt(c, c.Ptr(0))
	if len(l.readers) > 0 {
		c.Block(cpe.Wait{What: "to take a lock that " + l.readers[0].String() + " holds"})
	} else if l.mutex.Lock(c) {
		c.Thread.AcquireFrom(&l.read)
	}
}

func unlockEither(c *cpe.Core) {
	l := lockAt(c, c.Ptr(0))
	if i := slices.Index(l.readers, c); i >= 0 {
		l.readers = slices.Delete(l.readers, i, i+1)
		c.Thread.ReleaseInto(&l.read)
	} else {
		c.Thread.ReleaseInto(&l.written)
		l.mutex.Release(c)
	}
	c.Yield()
}

// waitOnCondition orders nothing by itself. The mutex does that.
func waitOnCondition(c *cpe.Core, isTimed bool) {
	condition, mutex := lockAt(c, c.Ptr(0)), &lockAt(c, c.Ptr(1)).mutex
	if c.Stage == 0 {
		if !mutex.Unlock(c) {
			misuse(c, errNotPermitted, "lock the mutex before the wait", "%s waits on a condition without holding its mutex", c)
			return
		}
		c.Stage++
		condition.waiters = append(condition.waiters, &waiter{core: c, isTimed: isTimed})
	}
	i := slices.IndexFunc(condition.waiters, func(w *waiter) bool { return w.core == c })
	switch {
	case i < 0:
		misuse(c, errInvalid, "initialise it once, before any wait", "a condition variable is initialised while %s waits on it", c)
	case !condition.waiters[i].isWoken:
		c.Block(cpe.Wait{What: "on a condition variable"})
	case mutex.Lock(c):
		c.ReturnInt(condition.waiters[i].result)
		condition.waiters = slices.Delete(condition.waiters, i, i+1)
	}
}

func wake(c *cpe.Core, count int) {
	for _, w := range lockAt(c, c.Ptr(0)).waiters {
		if !w.isWoken && count > 0 {
			w.isWoken = true
			count--
		}
	}
}

// timeOut ends the timed waits, when nothing else can happen.
func timeOut(g *cpe.Group) (woke bool) {
	for _, l := range slot.Of(&g.Process.Slots).locks {
		for _, w := range l.waiters {
			if w.isTimed && !w.isWoken {
				w.isWoken = true
				w.result = errTimedOut
				woke = true
			}
		}
	}
	return woke
}

func waitAtBarrier(c *cpe.Core) {
	l := lockAt(c, c.Ptr(0))
	if l.count <= 0 {
		misuse(c, errInvalid, "call pthread_barrier_init first", "%s waits at a barrier that is not initialised", c)
		return
	}
	if !l.barrier.Wait(c, int(l.count), "at a barrier of threads") {
		return
	}
	if l.passings == 0 {
		c.ReturnInt(serialThread)
	}
	l.passings = (l.passings + 1) % l.count
}

func decrement(c *cpe.Core, waits bool) {
	switch l := lockAt(c, c.Ptr(0)); {
	case l.count > 0:
		l.count--
		c.Thread.AcquireFrom(&l.written)
	case waits:
		c.Block(cpe.Wait{What: "on a semaphore"})
	default:
		fail(c, -1)
	}
}

func post(c *cpe.Core) {
	l := lockAt(c, c.Ptr(0))
	l.count++
	c.Thread.ReleaseInto(&l.written)
}
