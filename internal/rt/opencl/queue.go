package opencl

import (
	"fmt"
	"maps"
	"slices"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/memory"
)

const (
	outOfOrder = 1 << iota
	profiling
)

type queue struct {
	context, properties int64
	// after holds, for each queue, the last of its commands that the next one here follows.
	after map[*queue]int64
}

func (*queue) invalid() status { return invalidQueue }

// An event stands for a command.
type event struct {
	queue      *queue
	after      map[*queue]int64 // with the command itself
	start, end int64            // in nanoseconds
}

func (*event) invalid() status { return invalidEvent }

var queueFunctions = map[string]cpe.Function{
	"clCreateCommandQueue": returnsPointer(func(c call) memory.Pointer { return c.newQueue(c.Int(2)) }),
	"clCreateCommandQueueWithProperties": returnsPointer(func(c call) memory.Pointer {
		if list := c.Ptr(2); !list.IsNull() && c.LoadInt(list, wordSize) == queueProperties {
			return c.newQueue(c.LoadInt(list.Add(wordSize), wordSize))
		}
		return c.newQueue(0)
	}),
	"clEnqueueMarkerWithWaitList":  returnsStatus(func(c call) { c.finish(c.enqueue(1), 3) }),
	"clEnqueueBarrierWithWaitList": returnsStatus(func(c call) { c.finish(c.enqueue(1), 3) }),
	"clEnqueueBarrier":             returnsStatus(func(c call) { lookUp[*queue](c, c.Int(0)) }),
	"clFlush":                      returnsStatus(func(c call) { lookUp[*queue](c, c.Int(0)) }),
	"clFinish":                     returnsStatus(func(c call) { c.await(lookUp[*queue](c, c.Int(0)).after) }),
	"clWaitForEvents": returnsStatus(func(c call) {
		for _, e := range c.events(0) {
			c.await(e.after)
		}
	}),
}

func (c call) newQueue(properties int64) memory.Pointer {
	lookUp[*context](c, c.Int(0))
	c.checkDevice(c.Int(1))
	if properties&outOfOrder != 0 {
		refuse(c.Core, "a queue that runs out of order")
	}
	return c.newHandle(&queue{c.Int(0), properties, map[*queue]int64{}})
}

// events reads a list from two arguments, its length and its address.
func (c call) events(arg int) (list []*event) {
	for i := range c.Int(arg) {
		list = append(list, lookUp[*event](c, c.LoadInt(c.Ptr(arg+1).Add(i*wordSize), wordSize)))
	}
	return list
}

func (c call) nanoseconds() int64 { return int64(c.Seconds() * 1e9) }

// enqueue starts a command on the queue in the first argument. The list of events that it waits for starts at another.
func (c call) enqueue(listArg int) *event {
	q := lookUp[*queue](c, c.Int(0))
	for _, earlier := range c.events(listArg) {
		for other, command := range earlier.after {
			q.after[other] = max(q.after[other], command)
		}
	}
	c.commands++
	q.after[q] = c.commands
	return &event{queue: q, after: maps.Clone(q.after), start: c.nanoseconds()}
}

// finish ends a command, and gives the host its event if an argument asks for that.
func (c call) finish(e *event, eventArg int) {
	e.end = c.nanoseconds()
	if !c.Ptr(eventArg).IsNull() {
		c.StoreInt(c.Ptr(eventArg), wordSize, int64(c.newHandle(e)))
	}
}

// await ends the transfers among some commands.
func (c call) await(commands map[*queue]int64) {
	c.pending = slices.DeleteFunc(c.pending, func(t *transfer) bool {
		isOver := t.command <= commands[t.queue]
		if isOver {
			c.Process.Unwatch(t.object, t)
		}
		return isOver
	})
}

// A transfer is the host's memory of a read or write that does not block, until the host has waited for it.
type transfer struct {
	queue    *queue
	command  int64
	pos      source.Pos
	object   *memory.Object
	from, to int64 // addresses
	fills    bool
}

// leavePending makes the host's use of some memory a race until it waits for e.
func (c call) leavePending(e *event, p memory.Pointer, size int64, fills bool) {
	if o := c.ObjectOf(p); o != nil && !o.Freed {
		t := &transfer{e.queue, e.after[e.queue], c.Pos(), o, p.Addr(), p.Addr() + size, fills}
		c.pending = append(c.pending, t)
		c.Process.Watch(o, t)
	}
}

// Accessed implements cpe.Watcher.
func (t *transfer) Accessed(c *cpe.Core, a *cpe.Access) bool {
	isCommand := a.Transfer || !c.IsMPE() // which its queue orders
	if isCommand || !a.Write && !t.fills || a.Ptr.Addr() >= t.to || a.Ptr.Addr()+a.Size <= t.from || t.object.Freed {
		return false
	}
	if !a.IsRange {
		c.Report(diag.Finding{Code: diag.Race, Variable: a.Name(),
			Message: fmt.Sprintf("%s uses %s before a transfer that does not block is known to have ended", c, a.Element(0)),
			Related: []diag.Related{{Pos: t.pos, Message: "the transfer is enqueued here"}},
			Fix:     "pass CL_TRUE for blocking, or first call clFinish or clWaitForEvents"})
		c.Process.Unwatch(t.object, t)
	}
	return true
}
