// Package pthread is POSIX threads for the MPE.
//
// A thread is a core of its own, so it takes turns with the others and its races are found
// like theirs. Each new thread goes to the core group that has the fewest, whose CPEs its
// athread calls then start.
package pthread

import (
	"fmt"
	"maps"
	"slices"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/ir"
	"swsim/internal/memory"
)

// The error numbers of the Sunway's Linux.
const (
	errNotPermitted = 1
	errNoThread     = 3
	errBusy         = 16
	errInvalid      = 22
	errDeadlock     = 35
	errTimedOut     = 110
)

// mainID is the pthread_t of main. Each new thread has the next.
const mainID = 1

type thread struct {
	core       *cpe.Core
	id         int64
	isDetached bool
	copies     map[*ir.Global]*memory.Object // of __thread variables
	specific   map[int64]memory.Pointer      // by key
}

// state is the library's data in one rank.
type state struct {
	threads []*thread // that have not been joined, with main first
	created int64
	keys    int64
	locks   map[int64]*lock // by address
}

var slot = cpe.NewSlot[state]()

func stateOf(c *cpe.Core) *state {
	s := slot.Of(&c.Process.Slots)
	if s.threads == nil {
		s.threads = []*thread{newThread(c.Process.Main(), mainID)}
		s.locks = map[int64]*lock{}
	}
	return s
}

func newThread(c *cpe.Core, id int64) *thread {
	return &thread{core: c, id: id, copies: map[*ir.Global]*memory.Object{}, specific: map[int64]memory.Pointer{}}
}

func (s *state) find(matches func(*thread) bool) *thread {
	if i := slices.IndexFunc(s.threads, matches); i >= 0 {
		return s.threads[i]
	}
	return nil
}

// self returns the caller's thread. The handler of a signal counts as main, which it interrupts.
func self(c *cpe.Core) *thread {
	s := stateOf(c)
	if t := s.find(func(t *thread) bool { return t.core == c }); t != nil {
		return t
	}
	return s.threads[0]
}

// Library returns the functions of pthread.h and semaphore.h.
func Library() cpe.Library {
	all := map[string]cpe.Function{
		"pthread_create": create,
		"pthread_join":   join,
		"pthread_exit":   exit,
		"pthread_detach": detach,
		"pthread_self":   func(c *cpe.Core) { c.ReturnInt(self(c).id) },
		"pthread_equal": func(c *cpe.Core) {
			if c.Int(0) == c.Int(1) {
				c.ReturnInt(1)
			}
		},
		"pthread_cancel": func(c *cpe.Core) {
			refuse(c, "pthread_cancel is not supported", "let the thread test a flag under a mutex")
		},

		"pthread_key_create":  createKey,
		"pthread_setspecific": func(c *cpe.Core) { self(c).specific[c.Int(0)] = c.Ptr(1) },
		"pthread_getspecific": func(c *cpe.Core) { c.ReturnPtr(self(c).specific[c.Int(0)]) },
		"__swsim_thread_copy": ownCopy,
	}
	// An attribute object is one word, which holds the only attribute that matters here.
	for _, name := range []string{"pthread_attr_init", "pthread_mutexattr_init"} {
		all[name] = func(c *cpe.Core) { c.StoreInt(c.Ptr(0), wordSize, 0) }
	}
	for _, name := range []string{"pthread_attr_setdetachstate", "pthread_mutexattr_settype"} {
		all[name] = func(c *cpe.Core) { c.StoreInt(c.Ptr(0), wordSize, c.Int(1)) }
	}
	for _, name := range []string{"pthread_attr_destroy", "pthread_attr_setstacksize", "pthread_attr_setscope", "pthread_mutexattr_destroy", "pthread_key_delete"} {
		all[name] = func(*cpe.Core) {}
	}
	maps.Copy(all, lockFunctions)
	for name, f := range all {
		all[name] = onMPE(f)
	}
	return cpe.Library{Functions: all, Idle: timeOut}
}

const wordSize = 8

// attribute returns the word of the attribute object in an argument, or 0 for none.
func attribute(c *cpe.Core, i int) int64 {
	if c.Ptr(i).IsNull() {
		return 0
	}
	return c.LoadInt(c.Ptr(i), wordSize)
}

func onMPE(f cpe.Function) cpe.Function {
	return func(c *cpe.Core) {
		if !c.IsMPE() {
			c.Trap(diag.Finding{Code: diag.Link, Message: fmt.Sprintf("%s calls %s, which only the MPE can", c, c.Site.Callee),
				Fix: "move the call to the MPE's code"}, cpe.Fault{Kind: cpe.IllegalInstruction})
		}
		f(c)
	}
}

func refuse(c *cpe.Core, message, fix string) {
	c.Trap(diag.Finding{Code: diag.Unsupported, Message: message, Fix: fix}, cpe.Fault{Kind: cpe.Halted})
}

func misuse(c *cpe.Core, result int64, fix, format string, args ...any) {
	c.Report(diag.Finding{Code: diag.Runtime, Message: fmt.Sprintf(format, args...), Fix: fix})
	c.ReturnInt(result)
}

func create(c *cpe.Core) {
	s := stateOf(c)
	entry := c.MPEFunction(c.Ptr(2))
	core := c.Process.FreeThread()
	if core == nil {
		core = s.recycleDetached()
	}
	if core == nil {
		c.Trap(diag.Finding{Code: diag.Limit, Fix: "join some before starting more",
			Message: fmt.Sprintf("swsim holds at most %d threads for each rank", cpe.MaxThreads)}, cpe.Fault{Kind: cpe.Halted})
	}
	s.created++
	t := newThread(core, mainID+s.created)
	t.isDetached = attribute(c, 1) != 0
	group := s.emptiestGroup(c.Process)
	s.threads = append(s.threads, t)
	c.StoreInt(c.Ptr(0), wordSize, t.id)
	c.StartThread(core, group, entry, c.Bits(3))
}

// recycleDetached returns the core of a detached thread that has ended, or nil.
func (s *state) recycleDetached() *cpe.Core {
	t := s.find(func(t *thread) bool { return t.isDetached && t.core.State == cpe.Idle })
	if t == nil {
		return nil
	}
	s.forget(t)
	return t.core
}

func (s *state) forget(t *thread) {
	s.threads = slices.DeleteFunc(s.threads, func(other *thread) bool { return other == t })
}

// emptiestGroup returns the group with the fewest threads. Main's comes last, so that four
// threads get all four groups whether main is one of them or only waits.
func (s *state) emptiestGroup(p *cpe.Process) *cpe.Group {
	counts := map[*cpe.Group]int{}
	for _, t := range s.threads {
		counts[t.core.Group]++
	}
	return slices.MinFunc(p.Groups, func(a, b *cpe.Group) int { return counts[a] - counts[b] })
}

// joinable returns the thread that the first argument names, or reports that there is none.
func joinable(c *cpe.Core) *thread {
	t := stateOf(c).find(func(t *thread) bool { return t.id == c.Int(0) })
	if t == nil || t.isDetached {
		misuse(c, errNoThread, "join or detach each thread once", "%s is given a thread that does not exist, or that has been joined or detached", c.Site.Callee)
		return nil
	}
	return t
}

func join(c *cpe.Core) {
	t := joinable(c)
	switch {
	case t == nil:
	case t.core == c || t.id == mainID:
		misuse(c, errDeadlock, "join only other threads that pthread_create has started", "%s joins %s", c, t.core)
	case c.JoinThread(t.core):
		stateOf(c).forget(t)
		if !c.Ptr(1).IsNull() {
			c.StoreInt(c.Ptr(1), wordSize, t.core.Result())
		}
	}
}

func detach(c *cpe.Core) {
	if t := joinable(c); t != nil && t.id != mainID {
		t.isDetached = true
	}
}

// exit ends a thread. The process outlives main until the others have ended too.
func exit(c *cpe.Core) {
	if c != c.Process.Main() {
		c.EndThread(int64(c.Bits(0)))
	}
	if stateOf(c).find(func(t *thread) bool { return t.core != c && t.core.State != cpe.Idle }) == nil {
		c.Exit(0)
	}
	c.Block(cpe.Wait{What: "for the other threads to end", Follows: true})
}

func createKey(c *cpe.Core) {
	const keySize = 4
	if !c.Ptr(1).IsNull() {
		c.Report(diag.Finding{Code: diag.Unsupported, Severity: diag.Warning, Message: "swsim does not call the destructor of a key when a thread ends"})
	}
	s := stateOf(c)
	s.keys++
	c.StoreInt(c.Ptr(0), keySize, s.keys)
}

// ownCopy returns the caller's copy of a __thread variable. Main has the original.
func ownCopy(c *cpe.Core) {
	t, p := self(c), c.Ptr(0)
	original := c.ObjectOf(p)
	c.NoProgress()
	if t.id == mainID || original == nil || original.Global == nil {
		c.ReturnPtr(p)
		return
	}
	if t.copies[original.Global] == nil {
		t.copies[original.Global] = c.CopyStatic(original.Global)
	}
	c.ReturnPtr(t.copies[original.Global].Start.Add(original.Offset(p)))
}
