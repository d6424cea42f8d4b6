package bridge

import (
	"bytes"
	"cmp"
	"slices"
	"time"

	"swsim/cpe"
	"swsim/internal/compile/exe"
	"swsim/internal/diag"
	"swsim/internal/host/native"
	"swsim/internal/ir"
	"swsim/internal/memory"
	"swsim/internal/rt/libc"
	"swsim/internal/rt/mpi"
)

// A host is the native process of one rank.
type host struct {
	*Run
	objects
	process *native.Process
	mpe     *cpe.Core

	levels      []level          // the calls that have crossed and not returned, outermost first
	values      []uint64         // the arguments or results that are crossing
	results     native.Registers // of the host's latest return
	owesMessage bool             // the mailbox holds one for the host
	isRunning   bool             // it has the turn
	polling     polling
	thread      uint16                // that has crossed last
	groups      map[uint16]*cpe.Group // of the others
	crash       []Frame               // where it has crashed
}

// A level is a call that has crossed.
type level struct {
	signature *signature
	result    memory.Pointer // where a structure is returned

	// Of a call from the host.
	entry  *entry
	frame  int64
	below  uint32           // the MPE's debug frame then
	copies []*memory.Object // of the structures that it passes

	// Of a call of the host.
	site *exe.Site
}

func (h *host) send() {
	h.Flush()
	h.giveBackGarbage()
	h.process.Message.Watching = 0
	if h.hasSpawned() {
		h.process.Message.Watching = 1
	}
	h.owesMessage = false
	h.isRunning = true
	h.process.Send()
}

// hasSpawned reports whether any CPEs have been started and not joined.
func (h *host) hasSpawned() bool {
	return slices.ContainsFunc(h.mpe.Process.Groups, func(g *cpe.Group) bool { return g.Started() != 0 })
}

// switchTo gives the MPE the core group of a thread. All the host's threads take turns on that one MPE.
func (h *host) switchTo(thread uint16) {
	if thread == h.thread {
		return
	}
	all := h.mpe.Process.Groups
	h.groups[h.thread] = h.mpe.Group
	h.thread = thread
	h.mpe.Group = cmp.Or(h.groups[thread], all[int(thread)%len(all)])
}

// answer prepares the answer to a message that is no call.
func (h *host) answer(value uint64) {
	h.process.Message.Kind = native.Return
	h.process.Message.Count = 0
	h.process.Message.Integers[0] = value
	h.owesMessage = true
}

// wait serves waitCall. It runs the host until that calls simulated code, or returns to it.
func (h *host) wait(c *cpe.Core) {
	if h.polling.stillWaits(c) {
		return
	}
	for {
		if h.owesMessage {
			h.send()
		}
		state := h.await(c)
		if h.Resumed != nil {
			h.Resumed()
		}
		switch state {
		case native.Ended:
			h.end(c)
		case native.Busy:
			c.Yield()
			c.ReturnInt(waitAgain)
			return
		}
		h.isRunning = false
		message := &h.process.Message
		h.catchUp(c, message)
		switch message.Kind {
		case native.Return:
			h.results = message.Registers
			c.ReturnInt(callIsOver)
			return
		case native.Unwind:
			h.results = native.Registers{}
			c.ReturnInt(callIsUnwound)
			return
		case native.Call:
			c.ReturnPtr(h.accept(c, message))
			return
		case native.Poll:
			h.polling.yield(h, c)
			return
		}
		h.answer(h.serve(c, message))
	}
}

// blindTime is how long a host may show no access before the CPEs run beside it. A library's code may be waiting for them.
const blindTime = time.Second

// await returns Busy only when the scheduler must have a turn.
func (h *host) await(c *cpe.Core) native.State {
	var since time.Time
	var logged uint32
	for {
		state := h.process.Await()
		if state != native.Busy {
			return state
		}
		if h.Interrupted() {
			h.locate(c)
			return state
		}
		if now := h.process.Logged.Load(); since.IsZero() || now != logged {
			since = time.Now()
			logged = now
		}
		if c.Process.HasRunningCPEs() && (time.Since(since) > blindTime || h.polling.isBlind) {
			h.polling.isBlind = true
			return state
		}
	}
}

// catchUp follows what the host has done in its turn.
func (h *host) catchUp(c *cpe.Core, message *native.Message) {
	h.switchTo(message.Thread)
	if message.Kind != native.Return && message.Kind != native.Unwind {
		h.moveTo(int64(message.Frame))
	}
	h.recordAccesses(c, h.process.Log[:min(int(message.Count), len(h.process.Log))])
	h.removeFreed(c)
	h.resizeVectors()
	if message.Kind != native.Poll {
		h.polling = polling{}
	}
}

// serve returns the answer to a message that is no call.
func (h *host) serve(c *cpe.Core, message *native.Message) uint64 {
	own := c.Site
	defer func() { c.Site = own }()
	p := memory.Pointer(message.Target)
	text := h.process.Text[:]
	switch message.Kind {
	case native.Free, native.BadFree:
		c.Site = h.siteOf(siteKey{trace: message.Trace, callee: "free or delete"})
		libc.Free(c, c.Identify(p))
	case native.Measure:
		return uint64(c.Room(p))
	case native.NoRoom:
		c.Site = h.siteOf(siteKey{trace: message.Trace})
		return uint64(libc.Malloc(c, int64(message.Target)).Addr())
	case native.Join:
		clear(text)
		copy(text, h.Peers.Join(int(message.Integers[0]), int(message.Integers[1]), message.Integers[2] != 0))
	case native.Meet:
		h.Peers.Meet(string(bytes.TrimRight(text, "\x00")))
	case native.Leave:
		h.Peers.Leave()
	case native.Abort:
		c.Site = h.siteOf(siteKey{trace: message.Trace})
		mpi.Abort(c, int64(int32(message.Target)))
	}
	return 0
}

// A siteKey tells apart the sites of native code.
type siteKey struct {
	trace  uint32
	host   *host // whose trace it is
	access native.AccessKind
	callee string
}

// siteOf returns the site of the innermost line of a trace that is the user's.
func (h *host) siteOf(key siteKey) *exe.Site {
	key.host = h
	if site := h.sites[key]; site != nil {
		return site
	}
	pos, function := h.program.sources.userLine(h.process.Trace(key.trace))
	site := exe.Site{Kind: exe.SiteAccess, Pos: pos, Func: &ir.Func{Name: function, Display: function, Language: ir.C}, Callee: key.callee, Align: 1,
		Ref:   &ir.Ref{Volatile: key.access == native.SignallingWrite},
		Write: key.access != native.Read && key.access != native.PollingRead, Polls: key.access == native.PollingRead}
	h.sites[key] = h.mpe.Job.AddSite(site)
	return h.sites[key]
}

// finish lets a host that simulated code has ended run its destructors, and write out its files.
func finish(g *cpe.Group) {
	h := g.Process.Native.(*host)
	if h.isRunning || !g.Process.Exited || g.Job.Stopped {
		return
	}
	h.process.Message = native.Message{Kind: native.Exit, Target: uint64(g.Process.Status)}
	for {
		h.send()
		state := native.Busy
		for state == native.Busy && !h.Interrupted() {
			state = h.process.Await()
		}
		if state != native.Answered {
			return
		}
		message := &h.process.Message
		if e := h.entries[int64(message.Target)]; message.Kind == native.Call && e != nil {
			h.mpe.Report(diag.Finding{Code: diag.Unsupported, Severity: diag.Warning, Pos: h.siteOf(siteKey{trace: message.Trace}).Pos,
				Message: "native code calls " + e.function.Display + " after simulated code has ended the program, so it is ended here",
				Fix:     "end the program in native code"})
			return
		}
		h.mpe.Guarded(func() { h.answer(h.serve(h.mpe, message)) })
	}
}
