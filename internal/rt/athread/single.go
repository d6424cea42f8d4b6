package athread

import (
	"swsim/cpe"
	"swsim/internal/diag"
)

// These are the calls for one thread at a time. Thread n runs on CPE n.

func create(c call) {
	thread := c.thread(0)
	if c.Group.Started()&thread != 0 {
		c.misuse(diag.Error, "call athread_wait for it first", "athread_create fails, since thread %d is in use", c.integer(0))
		c.ReturnInt(errInvalid)
		return
	}
	threadsOf(c.Group).created |= thread
	c.spawn(c.Group, thread, 1)
}

// onThread checks the number of the thread that a call is about.
func onThread(f func(c call, thread uint64)) func(call) {
	return func(c call) {
		switch thread := c.thread(0); {
		case thread&firstCPEs(available(c.Group)) == 0:
			c.ReturnInt(errInvalid)
		case thread&(c.Group.Started()|threadsOf(c.Group).created) == 0:
			c.ReturnInt(errNoThread)
		default:
			f(c, thread)
		}
	}
}

func wait(c call, thread uint64) {
	if c.Group.Started()&thread == 0 {
		c.ReturnInt(errNoThread)
		return
	}
	c.join(thread)
}

func end(c call, thread uint64) {
	if c.Group.Started()&thread != 0 {
		c.misuse(diag.Error, "call athread_wait for it first", "athread_end fails, since %s may still be running", cpe.CPEList(thread))
		c.ReturnInt(errInvalid)
		return
	}
	s := threadsOf(c.Group)
	s.created &^= thread
	if !c.Job.Config.Chip.Pro {
		s.retired |= thread
	}
}

func cancel(c call, thread uint64) {
	threadsOf(c.Group).created &^= thread
	c.Group.Cancel(thread)
	c.joined(c.Group, thread&c.Group.Started())
}
