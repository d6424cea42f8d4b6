package bridge

import (
	"bytes"
	"fmt"
	"slices"
	"time"

	"swsim/cpe"
	"swsim/internal/host/native"
	"swsim/internal/ir"
	"swsim/internal/memory"
)

// recordAccesses shows the race detector what the host has touched while CPEs were running.
func (h *host) recordAccesses(c *cpe.Core, log []native.Access) {
	if !h.hasSpawned() {
		return
	}
	for _, logged := range log {
		addr := memory.SharedSegment + int64(logged.Place)
		end := addr + int64(logged.Size)
		for addr < end { // neighbours may share an entry
			if block := h.blockAt(addr); block != nil && block.State == native.Freed && block.Object == 0 {
				break // no CPE has seen it
			}
			o := c.ObjectAt(addr)
			if o == nil || o.Freed || !o.Contains(memory.Pointer(addr), 1) {
				break
			}
			size := min(end, o.Start.Addr()+o.Size) - addr
			h.recordAccess(c, logged, o, o.Start.Add(addr-o.Start.Addr()), size)
			addr += size
		}
	}
}

func (h *host) recordAccess(c *cpe.Core, logged native.Access, o *memory.Object, p memory.Pointer, size int64) {
	site := h.siteOf(siteKey{trace: logged.Trace, access: logged.Kind})
	if logged.Kind == native.Update {
		c.SetCaller(site)
		c.Atomic(p, size, false)
		return
	}
	c.Record(&cpe.Access{Site: site, Ptr: p, Size: size, Write: site.Write, Object: o})
}

// polling follows a host that waits for the CPEs by reading memory.
type polling struct {
	log   []native.Access // of its last turn
	words []byte          // what it has seen there
	since time.Time       // nothing has changed
	// isBlind says that it shows no accesses, and the CPEs run beside it.
	isBlind bool
}

// stuckTime is how long a host must do nothing but read the same values before it counts as waiting.
// Its loop may count turns or watch the clock in registers, which swsim cannot see.
const stuckTime = 3 * time.Second

// yield gives the CPEs a turn.
func (p *polling) yield(h *host, c *cpe.Core) {
	message := &h.process.Message
	log := h.process.Log[:min(int(message.Count), len(h.process.Log))]
	writes := slices.ContainsFunc(log, func(a native.Access) bool { return a.Kind == native.Write || a.Kind == native.SignallingWrite })
	c.SetCaller(h.siteOf(siteKey{trace: message.Trace}))
	h.answer(0)
	if writes || !slices.Equal(log, p.log) || !bytes.Equal(p.words, p.read(c)) || h.process.Threads.Load() > 0 {
		p.log = append(p.log[:0], log...)
		p.words = p.read(c)
		p.since = time.Now()
	}
	if time.Since(p.since) > stuckTime {
		p.block(c)
		return
	}
	c.Yield()
	c.ReturnInt(waitAgain)
}

// read returns what the host polls.
func (p *polling) read(c *cpe.Core) (words []byte) {
	for _, a := range p.log {
		start := memory.Pointer(memory.SharedSegment + int64(a.Place))
		if a.Kind >= native.PollingRead && c.IsMapped(start, int64(a.Size)) {
			words = append(words, c.Raw(start, int64(a.Size))...)
		}
	}
	return words
}

func (p *polling) block(c *cpe.Core) {
	c.Stage = 1
	what := "memory"
	if i := slices.IndexFunc(p.log, func(a native.Access) bool { return a.Kind >= native.PollingRead }); i >= 0 {
		addr := memory.SharedSegment + int64(p.log[i].Place)
		if o := c.ObjectAt(addr); o != nil {
			what = o.Element(addr-o.Start.Addr(), ir.C)
		}
	}
	c.Block(cpe.Wait{What: fmt.Sprintf("in a loop for %s to change", what)})
}

// stillWaits blocks again, if this call of wait has blocked and nothing has changed since.
func (p *polling) stillWaits(c *cpe.Core) bool {
	if c.Stage == 0 || !bytes.Equal(p.words, p.read(c)) && !c.Diagnosing() {
		return false
	}
	p.block(c)
	return true
}
