package accrt

import (
	"bytes"
	"fmt"
	"math"

	"swsim/cpe"
	"swsim/dma"
	"swsim/internal/diag"
	"swsim/internal/front/directive"
	"swsim/internal/memory"
	"swsim/ldm"
)

// hugePiece is the size at which the bytes of a piece stop being counted.
const hugePiece = 1 << 50

func fetch(c *cpe.Core) {
	b := bufferOf(c)
	b.base = c.Ptr(1)
	size := b.ElemSize
	for i := range b.dims {
		d, n := &b.dims[i], b.sourceOrder(i)
		arg := 2 + 5*n
		d.Dim, d.lower, d.stride, d.held = &b.Dims[n], c.Int(arg), c.Int(arg+2), span{c.Int(arg + 3), c.Int(arg + 4)}
		d.declared = (span{d.lower, d.lower + c.Int(arg+1) - 1})
		if c.Int(arg+1) < 0 {
			d.declared.hi = math.MaxInt64 / 2
		}
		d.packed, d.moved = size, d.held
		size = int64(min(float64(size)*float64(d.held.count()), hugePiece))
	}
	if b.base.IsNull() { // absent or not allocated
		size = 0
	}
	var results [16]int64
	if len(b.dims) >= len(results) {
		refuse(c, "%s has more than %d dimensions", b.Name, len(results)-1)
	}
	inLDM, start := b.reserve(c, size), b.base
	for i, d := range b.dims {
		results[1+b.sourceOrder(i)] = d.packed
		if !inLDM {
			results[1+b.sourceOrder(i)], start = d.stride, start.Add((d.held.lo-d.lower)*d.stride)
		}
	}
	if inLDM {
		start = b.object.Start
		b.fill(c, size)
	} else {
		b.chargeUnmoved(c, size)
	}
	results[0] = int64(start)
	c.ReturnInt(results[:1+len(b.dims)]...)
}

// chargeUnmoved spends the time of the transfers of a piece that does not fit, so that an overflow never looks faster.
func (b *buffer) chargeUnmoved(c *cpe.Core, size int64) {
	size = min(size, c.Job.Config.Chip.MainSize)
	if b.Fetches {
		dma.Charge(c, dma.Get, b.Name, size, size)
	}
	if b.Stores {
		dma.Charge(c, dma.Put, b.Name, size, size)
	}
}

func (b *buffer) fill(c *cpe.Core, size int64) {
	start := b.object.Start
	if !b.Fetches && b.SizeOnly {
		return
	}
	if !b.Fetches {
		c.Pad.MakeUnset(start, size, b.origin)
		if b.Stores {
			c.Pad.ChangeFlags(start, size, 0, ldm.Unfetched)
		}
		for at := int64(0); at < size && len(b.Padding) > 0; at += b.ElemSize {
			for _, offset := range b.Padding {
				c.Pad.ChangeFlags(start.Add(at+min(max(offset, 0), b.ElemSize-1)), 1, ldm.StoreClears, 0)
			}
		}
		return
	}
	switch {
	case b.SizeOnly:
	case b.IsOnlyRead:
		c.Pad.ChangeFlags(start, size, ldm.StoreClears, 0)
	default:
		c.Pad.ChangeFlags(start, size, ldm.StoreClears, ldm.Clean)
	}
	moved, block := b.eachRun(c, func(o *memory.Object, main, local memory.Pointer, n int64) {
		if b.SizeOnly {
			return
		}
		copy(c.Raw(local, n), c.Raw(main, n))
		if !main.IsLocal() && cpe.MayHoldUnset(c.Raw(local, n), o) {
			c.FlagUnset(c, local, o, main, n)
		}
	})
	dma.Charge(c, dma.Get, b.Name, moved, block)
	if moved < size {
		b.checkSection(c, false)
	}
}

// eachRun visits the contiguous runs of the spans in dim.moved that lie in the
// array, and returns their bytes and the size of the blocks that DMA would move.
func (b *buffer) eachRun(c *cpe.Core, visit func(o *memory.Object, main, local memory.Pointer, size int64)) (total, block int64) {
	main, local, size := b.base, b.object.Start, b.ElemSize
	merged := 0 // the dimensions that one run spans
	for i := range b.dims {
		d := &b.dims[i]
		d.moved = d.moved.within(d.held).within(d.declared)
		if d.moved.count() == 0 || b.base.IsNull() {
			return 0, 0
		}
		main, local = main.Add((d.moved.lo-d.lower)*d.stride), local.Add((d.moved.lo-d.held.lo)*d.packed)
		if merged == i && (d.moved.count() == 1 || d.stride == size && d.packed == size) {
			merged, size = i+1, size*d.moved.count()
		}
	}
	object := c.ObjectOf(b.base)
	if object == nil {
		object = c.ObjectOf(main)
	}
	if object == nil || object.Freed {
		return 0, 0
	}
	var walk func(level int, main, local memory.Pointer)
	walk = func(level int, main, local memory.Pointer) {
		if level > merged {
			d := &b.dims[level-1]
			for i := range d.moved.count() {
				walk(level-1, main.Add(i*d.stride), local.Add(i*d.packed))
			}
			return
		}
		offset := object.Offset(main)
		skip := max(0, -offset)
		if n := min(size, object.Size-offset) - skip; n > 0 {
			if !b.object.Contains(local.Add(skip), n) { // only edited IR can do this
				refuse(c, "the bounds that %s is given for %s do not fit its piece", c.Site.Callee, b.Name)
			}
			visit(object, main.Add(skip), local.Add(skip), n)
			total += n
		}
	}
	walk(len(b.dims), main, local)
	if b.Swapped {
		size = total
	}
	return total, size
}

// checkSection reports a section that the user wrote and that leaves the array.
func (b *buffer) checkSection(c *cpe.Core, write bool) {
	for i, d := range b.dims {
		declared := d.declared
		if room := c.Room(b.base); declared.hi >= math.MaxInt64/2 && room > 0 && d.stride > 0 {
			declared.hi = d.lower + (room-1)/d.stride
			declared.lo = d.lower - c.ObjectOf(b.base).Offset(b.base)/d.stride
		}
		if !d.Explicit || d.held.count() == 0 || d.held.within(declared) == d.held || !b.isNews(c, "section", c.Site) {
			continue
		}
		f := diag.Finding{Code: diag.OutOfBounds, Variable: b.Name,
			Message: fmt.Sprintf("%s writes back %d:%d of subscript %d of %s, which runs from %d to %d",
				b.Clause, d.held.lo, d.held.hi, b.sourceOrder(i)+1, b.Name, declared.lo, declared.hi),
			Fix: "keep the section within " + b.spellRange(declared)}
		if !write {
			f.Severity = diag.Warning
			f.Message = fmt.Sprintf("%s fetches %d:%d of subscript %d of %s, which runs from %d to %d",
				b.Clause, d.held.lo, d.held.hi, b.sourceOrder(i)+1, b.Name, declared.lo, declared.hi)
			f.Details = []string{"this is probably harmless while the excess is never used, and the memory there is mapped"}
		}
		if write || !b.Stores {
			c.Report(f)
		}
	}
}

func store(c *cpe.Core) {
	b := bufferOf(c)
	if b.object == nil || len(b.dims) > 0 && b.dims[0].Dim == nil {
		return
	}
	size := b.ElemSize
	for i := range b.dims {
		d, arg := &b.dims[i], 1+4*b.sourceOrder(i)
		d.moved, d.looped = span{c.Int(arg), c.Int(arg + 1)}, span{c.Int(arg + 2), c.Int(arg + 3)}
		size *= d.moved.count()
	}
	if !b.Stores {
		b.eachRun(c, func(o *memory.Object, main, local memory.Pointer, n int64) { b.discard(c, o, main, local, n) })
		return
	}
	moved, block := b.eachRun(c, func(o *memory.Object, main, local memory.Pointer, n int64) { b.writeBack(c, o, main, local, n) })
	dma.Charge(c, dma.Put, b.Name, moved, block)
	if moved < size {
		b.checkSection(c, true)
	}
}

const untouched = ldm.Clean | ldm.Unfetched

// stretches visits the parts of a run of LDM that the CPE has and has not stored to.
func stretches(c *cpe.Core, local memory.Pointer, size int64, visit func(offset, size int64, flags ldm.Flags)) {
	if c.Pad.FlagsIn(local, size)&untouched == 0 {
		visit(0, size, 0)
		return
	}
	shadow := c.Pad.Shadow(local, size)
	for start, end := int64(0), int64(0); start < size; start = end {
		flags := ldm.Flags(shadow[start]) & untouched
		for end = start + 1; end < size && ldm.Flags(shadow[end])&untouched == flags; {
			end++
		}
		visit(start, end-start, flags)
	}
}

func (b *buffer) writeBack(c *cpe.Core, o *memory.Object, main, local memory.Pointer, size int64) {
	stretches(c, local, size, func(offset, n int64, flags ldm.Flags) {
		switch {
		case flags&ldm.Unfetched != 0:
			b.reportUnwritten(c, b.object.Offset(local)+offset, n)
		case flags != 0 || b.Escapes:
			// Putting back an old value conflicts with exactly the stores that a read would.
			c.Record(&cpe.Access{Site: c.Site, Ptr: main.Add(offset), Size: n, Write: flags == 0, Object: o, Transfer: true})
		}
	})
	if c.Pad.FlagsIn(local, size)&ldm.Unset != 0 {
		c.Process.LeakUnset()
	}
	c.WillOverwrite(main, size)
	copy(c.Raw(main, size), c.Raw(local, size))
}

// discard remembers the results that a copyin piece takes with it.
func (b *buffer) discard(c *cpe.Core, o *memory.Object, main, local memory.Pointer, size int64) {
	if main.IsLocal() {
		return
	}
	stretches(c, local, size, func(offset, n int64, flags ldm.Flags) {
		for end := offset + n; flags == 0 && offset < end; offset += b.ElemSize {
			n := min(b.ElemSize, end-offset)
			isAssigned := b.Fetches || c.Pad.FlagsIn(local.Add(offset), n)&ldm.Unset == 0
			if isAssigned && !bytes.Equal(c.Raw(main.Add(offset), n), c.Raw(local.Add(offset), n)) {
				staleOf(c, o, cause{piece: b.piece}).mark(c, o.Offset(main)+offset, n)
			}
		}
	})
}

// becomesCopy is the repair of a clause that moves too little.
func (p *piece) becomesCopy() (fix string, repair *diag.Repair) {
	repair = &diag.Repair{Directive: p.Directive.In(p.pos), Variable: p.Name, From: string(p.Clause), To: string(directive.Copy)}
	if p.Overlaps {
		repair.To = ""
		return fmt.Sprintf("take %s out of %s: no spread index cuts it, so each CPE holds all of it", p.Name, p.Clause), repair
	}
	return fmt.Sprintf("write copy(%s) in place of %s(%s)", p.Name, p.Clause, p.Name), repair
}
