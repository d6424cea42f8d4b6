package athread

import (
	"swsim/cpe"
	"swsim/internal/diag"
)

// The scopes of athread_syn.
const (
	rowScope = iota
	columnScope
	arrayScope
	peerScope // of the Pro, where the mask is the number of the other CPE
)

// groups gives the rows and columns of the Pro's named sets of CPEs.
var groups = map[string]struct{ rows, columns int }{
	"array": {8, 8}, "row": {1, 8}, "col": {8, 1},
	"2spe": {1, 2}, "4spe": {1, 4}, "8spe": {1, 8}, "16spe": {2, 8}, "32spe": {4, 8},
	"1spc": {2, 2}, "2spc": {2, 4}, "4spc": {2, 8}, "8spc": {4, 8},
}

func (t table) addBarriers() {
	synchronize := func(c call) { c.barrier(c.integer(0), c.integer(1)) }
	peer := func(c call) { cpe.Barrier(c.Core, c.Mask()|cpe.Peer(c.Core, c.integer(0))) }
	t.add("athread_syn", cpeOnly, synchronize)
	t.add("athread_ssync", proCPE, synchronize)
	t.addC("__asm_synr", cpeOnly, func(c call) { c.barrier(rowScope, c.Int(0)) })
	t.addC("__asm_sync", cpeOnly, func(c call) { c.barrier(columnScope, c.Int(0)) })
	t.addC("__asm_synp", proCPE, peer)
	t.addCRTS("ssync_sldm", proCPE, func(c call) { cpe.Barrier(c.Core, sharers(c.Core)) })
	t.addCRTS("ssync_peer", proCPE, peer)
	for name, g := range groups {
		t.addCRTS("ssync_"+name, proCPE, func(c call) { cpe.Barrier(c.Core, cpe.Block(c.Core, g.rows, g.columns)) })
	}
}

// addLocks also adds the meeting with the MPE, which is more than a barrier.
func (t table) addLocks() {
	t.addCRTS("ssync_master_array", proCPE, func(c call) { cpe.MeetMaster(c.Core) })
	t.addCRTS("sync_master_array", onMPE|onPro, func(c call) { cpe.MeetMaster(c.Core) })
	for name, g := range groups {
		t.addCRTS("smutex_lock_"+name, proCPE, func(c call) { cpe.Lock(c.Core, cpe.Block(c.Core, g.rows, g.columns)) })
		t.addCRTS("smutex_unlock_"+name, proCPE, func(c call) { cpe.Unlock(c.Core, cpe.Block(c.Core, g.rows, g.columns)) })
	}
	t.add("athread_lock", proCore, func(c call) { cpe.LockWord(c.Core, c.Ptr(0)) })
	t.add("athread_unlock", proCore, func(c call) { cpe.UnlockWord(c.Core, c.Ptr(0)) })
}

func (c call) barrier(scope, mask int64) {
	if scope == peerScope && c.Job.Config.Chip.Pro {
		cpe.Barrier(c.Core, c.Mask()|cpe.Peer(c.Core, mask))
		return
	}
	switch scope {
	case rowScope:
		cpe.Barrier(c.Core, cpe.OwnRow(c.Core)&cpe.Columns(uint8(mask)))
	case columnScope:
		cpe.Barrier(c.Core, cpe.OwnColumn(c.Core)&cpe.Rows(uint8(mask)))
	case arrayScope:
		cpe.Barrier(c.Core, cpe.Rows(uint8(mask))&cpe.Columns(uint8(mask>>8)))
	default:
		c.misuse(diag.Error, "give ROW_SCOPE, COL_SCOPE or ARRAY_SCOPE, and then the mask", "there is no barrier scope %d", scope)
		c.ReturnInt(errInvalid)
	}
}
