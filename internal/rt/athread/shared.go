package athread

import (
	"math"

	"swsim/cpe"
	"swsim/dma"
	"swsim/internal/diag"
	"swsim/internal/ir"
	"swsim/internal/memory"
)

// The CPEs of the Pro can pool a part of their LDM. swsim keeps each pool's copy of a variable
// in main memory, where races on it are found as on any other.

// sharedLDM holds a group's copies of each variable, by pool.
type sharedLDM map[*ir.Global][]*memory.Object

// sharers returns the CPEs that pool their LDM with c.
func sharers(c *cpe.Core) uint64 {
	rows, columns := c.Job.Config.SharedLDM.Block()
	return cpe.Block(c, rows, columns)
}

// poolOf returns the number of the pool of a CPE.
func poolOf(c *cpe.Core) int {
	rows, columns := c.Job.Config.SharedLDM.Block()
	return c.ID/cpe.Side/rows*(cpe.Side/columns) + c.ID%cpe.Side/columns
}

func startSharedLDM(g *cpe.Group) {
	s, main := threadsOf(g), g.Process.Main()
	s.sharedLDM = sharedLDM{}
	for _, static := range g.Job.Image.Statics {
		if global := static.Global; global.SharedLDM {
			main.Guarded(func() {
				for range poolOf(g.Cores[cpe.CPEs-1]) + 1 {
					s.sharedLDM[global] = append(s.sharedLDM[global], main.CopyStatic(global))
				}
			})
		}
	}
}

func (t table) addSharedLDM() {
	t.addC("__swsim_shared_copy", proCPE, func(c call) {
		original := c.ObjectOf(c.Ptr(0))
		if original == nil || threadsOf(c.Group).sharedLDM[original.Global] == nil {
			c.unsupported("", "%s is for variables in shared LDM", calleeName(c.Core))
		}
		c.NoProgress()
		c.ReturnPtr(threadsOf(c.Group).sharedLDM[original.Global][poolOf(c.Core)].Start.Add(original.Offset(c.Ptr(0))))
	})
	t.addCRTS("memcpy_sldm", proCPE, copyTogether)
	t.addCRTS("sldm_get", proCPE, func(c call) { c.Transfer(c.Ptr(0), c.Ptr(1), c.integer(2)) })
	for name, answer := range map[string]func(c call) int64{
		"athread_get_cache_size":    func(c call) int64 { return c.Job.Config.CacheSize >> 10 },
		"athread_get_ldmshare_size": func(c call) int64 { return c.Job.Config.SharedLDM.Size >> 10 },
		"athread_get_ldmshare_mode": func(c call) int64 { return int64(c.Job.Config.SharedLDM.Mode) },
	} {
		t.add(name, proCore, func(c call) { c.ReturnInt(answer(c)) })
	}
	t.add("CRTS_smng_get_sldm_id", proCPE, func(c call) { c.ReturnInt(int64(poolOf(c.Core))) })
}

func (t table) addCache() {
	t.add("flush_slave_cache", proCPE, func(c call) { c.FlushCache(0, math.MaxInt64) })
	t.add("evict_slave_cache_cont", proCPE, func(c call) { c.FlushCache(c.Int(0), c.Int(1)+1) })
}

func (c call) isShared(p memory.Pointer) bool {
	if p.IsLocal() {
		return false
	}
	o := c.ObjectOf(p)
	return o != nil && o.Global != nil && o.Global.SharedLDM
}

// copyTogether is a copy that all the CPEs of a pool call for. The first makes it, between two barriers.
func copyTogether(c call) {
	const toMemory = 0x9000_2000
	members := sharers(c.Core)
	if c.Stage == 0 {
		if !cpe.Rendezvous(c.Core, members) {
			return
		}
		c.Stage++
		shared := c.Ptr(0)
		if uint32(c.integer(3)) == toMemory {
			shared = c.Ptr(1)
		}
		if !c.isShared(shared) {
			c.misuse(diag.Error, "give the destination, the source, the length, and MEM_TO_LDM or LDM_TO_MEM", "the LDM side of %s is not in shared LDM", calleeName(c.Core))
		}
		if members&(c.Mask()-1) == 0 {
			c.Transfer(c.Ptr(0), c.Ptr(1), c.integer(2))
		}
	}
	cpe.Rendezvous(c.Core, members)
}

// moveShared makes a transfer at once if its buffer is in shared LDM, and reports whether it is.
func (c call) moveShared(d dma.Descriptor, reply memory.Pointer) bool {
	const replySize = 4
	if !c.isShared(d.Local) {
		return false
	}
	c.Serialize()
	block := d.Size
	if d.Block > 0 && d.Stride != 0 {
		block = d.Block
	}
	for done := int64(0); done < d.Size; done += block {
		to, from := d.Local.Add(done), d.Memory.Add(done/block*(block+d.Stride))
		if d.Op == dma.Put {
			to, from = from, to
		}
		c.Transfer(to, from, min(block, d.Size-done))
	}
	if !reply.IsNull() {
		c.StoreInt(reply, replySize, c.LoadInt(reply, replySize)+1)
	}
	return true
}
