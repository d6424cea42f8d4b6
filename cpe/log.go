package cpe

import (
	"encoding/binary"
	"unsafe"

	"swsim/internal/memory"
	"swsim/internal/memory/race"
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
	c.parallel.worker = w
	c.checks.logStart = uint32(memory.Logs + w.number*memory.LogStride)
	c.control.logCursor = c.checks.logStart
	c.control.logEnd = c.checks.logStart + memory.LogSize
	c.control.logsPoints = 0
	c.control.savePhase = 0
	switch c.parallel.schedule {
	case Independent:
		c.control.logEnd = c.checks.logStart // it may stop in Serialize, and the worker go on
	case Speculative:
		c.control.savePhase = c.Group.phase
		if c.Group.speculation.byIteration {
			c.control.logsPoints = 1
		}
	}
}

// flushLog checks the accesses that generated code has only logged: those that
// were in bounds, to a main-memory object that is tracked and not watched.
func (c *Core) flushLog() {
	log := c.Memory.Bytes[c.checks.logStart:c.control.logCursor]
	c.control.logCursor = c.checks.logStart
	if c.control.logsPoints != 0 {
		points := unsafe.Slice((*race.Point)(unsafe.Pointer(unsafe.SliceData(log))), int64(len(log))/PointSize)
		c.parallel.worker.footprint.AddPoints(points)
		return
	}
	current := c.Site
	if c.IsMPE() {
		c.Group.mpeTracked = true
	}
	var object *memory.Object
	for len(log) >= LogHeader {
		site := c.Job.Image.Sites[word(log[LogSite:])&^LogSame]
		place := word(log[LogAddress:])
		id := word(log[LogObject:])
		entry := log[:LogHeader+4*len(site.Ref.Index)]
		log = log[len(entry):]
		p := memory.NewPointer(id, memory.SharedSegment+int64(place))
		if object == nil || object.Start.ID() != id && (id != 0 || !object.Contains(p, 1)) {
			object = c.ObjectOf(p)
		}
		c.enterIteration(int64(int32(word(entry[LogIteration:]))))
		// A stack object may have given way to another since.
		if object == nil || !object.Contains(p, site.Size) {
			continue
		}
		switch {
		case c.InFlight > 0 || site.Ref.Atomic || len(c.Group.flags.hasUnfenced) > 0 || c.Job.Config.CacheSize != 0:
		case c.lists() && c.Memory.Bytes[memory.GatherMarks+site.ID] != 0:
			c.gather(object, site)
			continue
		case c.lists():
			c.parallel.list.add(object, race.Bytes(object.Offset(p), site.Size), site, site.Write)
			continue
		case c.parallel.schedule == Serial && object.Shadow != nil && c.Group.Race.Quick(c.Thread, object.Shadow, object.Offset(p), site.Size, site.ID, site.Write):
			continue
		}
		a := c.checks.access.Reset(site, p, site.Size, site.Write, object)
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
	if n != c.checks.iteration {
		c.checks.iteration = n
		if c.parallel.schedule != Speculative {
			c.Thread.SetIteration(n)
		}
	}
}

// An entry of the access log, which is followed by an i32 for each subscript.
const (
	LogSite      = 0  // i32, with LogSame
	LogAddress   = 4  // i32: a place in linear memory
	LogObject    = 8  // i32
	LogIteration = 12 // i32
	LogHeader    = 16
	LogSame      = 1 << 30 // the store leaves memory as it was
)
