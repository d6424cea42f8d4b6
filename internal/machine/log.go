package machine

import (
	"encoding/binary"
	"unsafe"

	"swsim/internal/race"
)

// While each iteration of a speculation counts as a thread, the log holds a race.Point for each access.
const (
	PointPlace     = int64(unsafe.Offsetof(race.Point{}.Place))
	PointIteration = int64(unsafe.Offsetof(race.Point{}.Iteration))
	PointKind      = int64(unsafe.Offsetof(race.Point{}.Kind))
	PointSize      = int64(unsafe.Sizeof(race.Point{}))
)

// KindOfPoint returns the Kind of a race.Point.
func KindOfPoint(size int64, write bool) int64 { return 2*size + int64(useOf(write)) }

func useOf(write bool) race.Use {
	if write {
		return race.Write
	}
	return race.Read
}

// useWorker gives the core a worker, and its empty access log.
func (c *Core) useWorker(w *worker) {
	c.worker = w
	c.logStart = uint32(logs + w.number*logStride)
	c.control.logCursor = c.logStart
	c.control.logEnd = c.logStart + logSize
	c.control.logsPoints = 0
	c.control.savePhase = 0
	switch c.schedule {
	case Independent:
		c.control.logEnd = c.logStart // it may stop in Serialize, and the worker go on
	case Speculative:
		c.control.savePhase = c.phase
		if c.speculation.byIteration {
			c.control.logsPoints = 1
		}
	}
}

// flushLog checks the accesses that generated code has only logged: those that
// were in bounds, to a main-memory object that is tracked and not watched.
func (c *Core) flushLog() {
	log := c.Memory[c.logStart:c.control.logCursor]
	c.control.logCursor = c.logStart
	if c.control.logsPoints != 0 {
		points := unsafe.Slice((*race.Point)(unsafe.Pointer(unsafe.SliceData(log))), int64(len(log))/PointSize)
		c.worker.footprint.AddPoints(points)
		if c.worker.footprint.Overlaps() {
			c.abort()
		}
		return
	}
	current := c.Site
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
			c.list.add(object, race.Bytes(object.Offset(p), site.Size), site, site.Write)
			continue
		case c.schedule == Serial && object.shadow != nil && c.Race.Quick(c.Thread, object.shadow, object.Offset(p), site.Size, site.ID, site.Write):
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
		c.iteration = n
		if c.schedule != Speculative {
			c.Thread.SetIteration(n)
		}
	}
}
