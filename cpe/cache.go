package cpe

import (
	"fmt"
	"slices"

	"swsim/internal/compile/exe"
	"swsim/internal/diag"
	"swsim/internal/memory"
	"swsim/internal/memory/race"
)

// The Pro can use a part of each CPE's LDM as a cache of main memory. swsim's memory is always
// coherent, so values do not depend on the cache. This file follows what a cache would hold if it
// were not coherent and wrote whole lines back, and warns where the program could then go wrong.

// CacheLine is the bytes that the cache is assumed to fetch and write back together.
const CacheLine = 256

var cacheAssumption = fmt.Sprintf("swsim assumes that the CPE cache is not coherent, and writes lines of %d bytes back when it is flushed; this run used the right values", CacheLine)

// lineBytes is a set of the bytes of a line.
type lineBytes [CacheLine / 64]uint64

func bytesBetween(from, to int64) (set lineBytes) {
	for i := range set {
		low, high := min(max(from-64*int64(i), 0), 64), min(max(to-64*int64(i), 0), 64)
		set[i] = (1<<high - 1) &^ (1<<low - 1)
	}
	return set
}

func (set *lineBytes) add(other lineBytes) {
	for i := range set {
		set[i] |= other[i]
	}
}

func (set *lineBytes) remove(other lineBytes) {
	for i := range set {
		set[i] &^= other[i]
	}
}

func (set lineBytes) meets(other lineBytes) bool {
	before := set
	set.remove(other)
	return set != before
}

// A cachedLine is one CPE's copy of a line.
type cachedLine struct {
	holder  *Core
	address int64
	dirty   lineBytes // that it has stored, and memory lacks
	stale   lineBytes // that have been stored elsewhere, and it lacks
	stored  cacheWrite
	missed  cacheWrite
	// droppedAt is the holder's tick when it wrote the line back, or 0. Until another core
	// is ordered after that, the line may for all it knows still be there.
	droppedAt uint64
}

// A cacheWrite is the latest store that made some bytes dirty or stale.
type cacheWrite struct {
	core *Core
	site *exe.Site
}

// followCache notes an access to main memory. A direct one of a CPE goes through its cache.
func (c *Core) followCache(o *memory.Object, span race.Span, site *exe.Site, write, direct bool) {
	if o.Uncached || o.Global != nil && (o.Global.Uncached || o.Global.SharedLDM) || memory.IsLocalPlace(uint32(o.Start)) {
		return
	}
	for piece := range span.Count {
		from := o.Start.Addr() + span.Offset + piece*span.Stride
		for line := from &^ (CacheLine - 1); line < from+span.Size; line += CacheLine {
			use := cacheUse{c, o, site, max(from, line) - o.Start.Addr(), line, bytesBetween(from-line, from+span.Size-line)}
			if direct && !c.IsMPE() {
				use.throughCache(write)
			} else {
				use.pastCache(write)
			}
		}
	}
}

// A cacheUse is the part of an access that lies in one line.
type cacheUse struct {
	core   *Core
	object *memory.Object
	site   *exe.Site
	offset int64 // in the object
	line   int64
	bytes  lineBytes
}

// copies yields the copies of the line that may exist, as far as the core can know.
func (u cacheUse) copies(yield func(*cachedLine) bool) {
	c := u.core
	for _, held := range c.Process.cached[u.line] {
		isGone := held.droppedAt != 0 && c.Group.Race.Knows(c.Thread, held.holder.Number, held.droppedAt)
		if !isGone && !yield(held) {
			return
		}
	}
}

func (u cacheUse) throughCache(write bool) {
	own := u.ownCopy()
	if !write {
		if own.stale.meets(u.bytes) {
			u.warnStale(own.missed)
		}
		return
	}
	for other := range u.copies {
		if other != own && other.dirty != (lineBytes{}) && !other.dirty.meets(u.bytes) {
			u.warn(other.stored, "%s writes %s, in a line of the cache that %s also writes, so one may undo the other's store",
				"write it by DMA, declare it __uncached, or give each CPE whole lines")
		}
	}
	u.pastCache(true)
	own.stale.remove(u.bytes)
	own.dirty.add(u.bytes)
	own.stored = cacheWrite{u.core, u.site}
}

func (u cacheUse) pastCache(write bool) {
	for held := range u.copies {
		if write {
			held.stale.add(u.bytes)
			held.missed = cacheWrite{u.core, u.site}
		} else if held.dirty.meets(u.bytes) {
			u.warnStale(held.stored)
		}
	}
}

// ownCopy returns the core's copy of the line, which it fetches if need be. The oldest line makes room.
func (u cacheUse) ownCopy() *cachedLine {
	c := u.core
	for held := range u.copies {
		if held.holder == c {
			return held
		}
	}
	own := &cachedLine{holder: c, address: u.line}
	for other := range u.copies {
		if other.dirty != (lineBytes{}) {
			own.stale.add(other.dirty)
			own.missed = other.stored
		}
	}
	if int64(len(c.checks.cache)) >= c.Job.Config.CacheSize/CacheLine {
		c.Process.evict(c.checks.cache[0])
		c.checks.cache = c.checks.cache[1:]
	}
	c.checks.cache = append(c.checks.cache, own)
	c.Process.cached[u.line] = append(c.Process.cached[u.line], own)
	return own
}

// evict drops a line. The last dirty copy of each stays on record for the rest of the phase.
func (p *Process) evict(line *cachedLine) {
	isDirty := line.dirty != lineBytes{}
	rest := slices.DeleteFunc(p.cached[line.address], func(held *cachedLine) bool { return held == line || isDirty && held.droppedAt != 0 })
	if isDirty {
		line.droppedAt = line.holder.Thread.Now()
		rest = append(rest, line)
	}
	p.cached[line.address] = rest
	if len(rest) == 0 {
		delete(p.cached, line.address)
	}
}

// FlushCache writes back and drops the core's lines that meet a range of addresses.
func (c *Core) FlushCache(from, to int64) {
	c.checks.cache = slices.DeleteFunc(c.checks.cache, func(line *cachedLine) bool {
		meets := line.address+CacheLine > from && line.address < to
		if meets {
			c.Process.evict(line)
		}
		return meets
	})
}

func (u cacheUse) warnStale(store cacheWrite) {
	u.warn(store, "%s reads %s, and may get its value from before %s wrote it",
		"call flush_slave_cache after the store and before the read, declare it __uncached, or use DMA for both")
}

func (u cacheUse) warn(store cacheWrite, format, fix string) {
	c := u.core
	c.once(repeat{site: u.site.ID, other: store.site.ID, cached: true}, c.Mask(), func() {
		pos, language := u.site.Pos, u.site.Func.Language
		c.Report(diag.Finding{Code: diag.Cache, Severity: diag.Warning, Pos: pos, Variable: u.object.Name, Fix: fix,
			Message: fmt.Sprintf(format, c, u.object.Element(u.offset, language), store.core),
			Related: []diag.Related{{Pos: store.site.Pos, Message: store.core.String() + " writes here"}},
			Details: []string{cacheAssumption}})
	})
}
