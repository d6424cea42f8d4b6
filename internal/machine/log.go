package machine

import (
	"encoding/binary"

	"swsim/internal/race"
)

// useLog gives the core the empty access log of a worker.
func (c *Core) useLog(worker int) {
	c.logStart = uint32(logs + worker*logStride)
	c.control.logCursor = c.logStart
	c.control.logEnd = c.logStart + logSize
	if c.control.onTrial = 0; c.mode == onTrial {
		c.control.onTrial = 1
	}
}

// flushLog checks the accesses that generated code has only listed: those that
// were in bounds, to a main-memory object that is tracked and not watched.
func (c *Core) flushLog() {
	log, current := c.Memory[c.logStart:c.control.logCursor], c.Site
	c.control.logCursor = c.logStart
	if c.mode == onTrial {
		c.traceLog(log)
		return
	}
	if c.IsMPE() {
		c.mpeTracked = true
	}
	var object *Object
	for len(log) >= LogHeader {
		site, place, id := c.Image.Sites[word(log[LogSite:])&^LogSame], word(log[LogAddress:]), word(log[LogObject:])
		entry := log[:LogHeader+4*len(site.Ref.Index)]
		log = log[len(entry):]
		p := NewPointer(id, SharedSegment+int64(place))
		if object == nil || object.Start.object() != id && (id != 0 || !object.Contains(p, 1)) {
			object = c.ObjectOf(p)
		}
		c.enterIteration(int64(int32(word(entry[LogIteration:]))))
		// A stack object may have given way to another since.
		if object == nil || !object.Contains(p, site.Size) {
			continue
		}
		switch {
		case c.InFlight > 0 || site.Ref.Atomic:
		case c.lists() && c.Memory[GatherMarks+site.ID] != 0:
			c.gather(object, site)
			continue
		case c.lists():
			c.list(object, race.Bytes(object.Offset(p), site.Size), site, site.Write)
			continue
		case c.mode == inTurn && object.shadow != nil && c.Race.Quick(c.Thread, object.shadow, object.Offset(p), site.Size, site.ID, site.Write):
			continue
		}
		a := c.access.Reset(site, p, site.Size, site.Write, object)
		a.Same = word(entry[LogSite:])&LogSame != 0
		for subs := entry[LogHeader:]; len(subs) > 0; subs = subs[4:] {
			a.Subs = append(a.Subs, int64(int32(word(subs))))
		}
		c.Site = site
		c.Record(a)
	}
	c.Site = current
}

func word(b []byte) uint32 { return binary.LittleEndian.Uint32(b) }

func (c *Core) enterIteration(n int64) {
	if n != c.iteration {
		if c.iteration = n; c.mode != onTrial {
			c.Thread.SetIteration(n)
		}
	}
}
