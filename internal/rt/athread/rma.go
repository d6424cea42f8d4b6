package athread

import (
	"swsim/cpe"
	"swsim/dma"
	"swsim/internal/diag"
	"swsim/internal/ir"
)

func (t table) addRMA() {
	for name, op := range map[string]dma.Op{"get": dma.Get, "put": dma.Put} {
		t.addCRTS("rma_"+name, proCPE, func(c call) {
			dma.RMA(c.Core, &dma.Copy{Op: op, Local: c.Ptr(0), Size: c.integer(1),
				CPEs: cpe.Peer(c.Core, c.integer(2)), Remote: c.Ptr(3), RemoteReply: c.Ptr(4)}, true)
		})
		t.addCRTS("rma_i"+name, proCPE, func(c call) {
			dma.RMA(c.Core, &dma.Copy{Op: op, Local: c.Ptr(0), LocalReply: c.Ptr(1), Size: c.integer(2),
				CPEs: cpe.Peer(c.Core, c.integer(3)), Remote: c.Ptr(4), RemoteReply: c.Ptr(5)}, false)
		})
	}
	for _, s := range scopes {
		members := func(c call) uint64 { return s.members(c.Core) }
		t.addCast(s.prefix+"bcast", members, castArgs{size: 2, remoteReply: 3})
		if s.prefix == "" {
			t.addCast("ibcast", members, castArgs{localReply: 2, size: 3, remoteReply: 4})
		} else {
			t.addCast(s.prefix+"ibcast", members, castArgs{size: 2, localReply: 3, remoteReply: 4})
		}
		for _, suffix := range []string{"", "_other"} {
			t.addCRTS("rma_"+s.prefix+"bcast_coll"+suffix, proCPE, func(c call) {
				root, to := s.root(c.Core, c.integer(3)), c.Ptr(0)
				if suffix != "" && root == c.ID {
					to = c.Ptr(1)
				}
				dma.Share(c.Core, members(c), root, to, c.Ptr(1), c.integer(2))
			})
		}
	}
	for prefix, lines := range map[string]func(uint8) uint64{"row_": cpe.Rows, "col_": cpe.Columns} {
		t.addCast(prefix+"mcast", func(c call) uint64 { return lines(uint8(c.integer(3))) }, castArgs{size: 2, remoteReply: 4})
		t.addCast(prefix+"imcast", func(c call) uint64 { return lines(uint8(c.integer(4))) }, castArgs{size: 2, localReply: 3, remoteReply: 5})
	}
}

// castArgs are the places of the arguments that follow a broadcast's destination
// and source. A call with no local reply word waits.
type castArgs struct{ size, localReply, remoteReply int }

// addCast adds a broadcast, and its form that leaves the sender out.
func (t table) addCast(name string, targets func(c call) uint64, at castArgs) {
	for _, suffix := range []string{"", "_other"} {
		t.addCRTS("rma_"+name+suffix, proCPE, func(c call) {
			r := dma.Copy{Op: dma.Put, Remote: c.Ptr(0), Local: c.Ptr(1), Size: c.integer(at.size), CPEs: targets(c), RemoteReply: c.Ptr(at.remoteReply)}
			if suffix != "" {
				r.CPEs &^= c.Mask()
			}
			if at.localReply != 0 {
				r.LocalReply = c.Ptr(at.localReply)
			}
			dma.RMA(c.Core, &r, at.localReply == 0)
		})
	}
}

// reducible lists the types of a reduction by the vendor's numbers. Count is the lanes.
var reducible = map[int64]dma.Reduction{
	0: {Type: ir.I32, Count: 1}, 1: {Type: ir.I32, Count: 1, Unsigned: true},
	2: {Type: ir.I64, Count: 1}, 3: {Type: ir.I64, Count: 1, Unsigned: true},
	4: {Type: ir.F32, Count: 1}, 5: {Type: ir.F64, Count: 1},
	6: {Type: ir.I32, Count: 8}, 7: {Type: ir.I32, Count: 8, Unsigned: true},
	8: {Type: ir.I64, Count: 4}, 9: {Type: ir.I64, Count: 4, Unsigned: true},
	10: {Type: ir.F32, Count: 4}, 11: {Type: ir.F64, Count: 4},
	12: {Type: ir.I32, Count: 16}, 13: {Type: ir.I32, Count: 16, Unsigned: true},
	14: {Type: ir.I64, Count: 8}, 15: {Type: ir.I64, Count: 8, Unsigned: true},
	16: {Type: ir.F32, Count: 8}, 17: {Type: ir.F64, Count: 8},
}

func (t table) addCollectives() {
	reduce := func(c call) {
		r, known := reducible[c.integer(3)]
		r.Operator, r.Count = dma.Operator(c.integer(4)), r.Count*c.integer(2)
		onBits := r.Operator >= dma.And && r.Operator <= dma.Eqv
		if !known || r.Operator < dma.Add || r.Operator > dma.Max || onBits && r.Type.IsFloat() {
			c.misuse(diag.Error, "give a type such as CRTS_double, and then an operation such as OP_add",
				"there is no reduction of type %d with operation %d", c.integer(3), r.Operator)
			c.Stop(cpe.Fault{Kind: cpe.Halted})
		}
		dma.Reduce(c.Core, r, c.Ptr(1), c.Ptr(0))
	}
	allToAll := func(c call) { dma.AllToAll(c.Core, c.Ptr(1), c.Ptr(0), c.integer(2)) }
	t.add("CRTS_scoll_redurt", proCPE, reduce)
	t.add("athread_redurt", proCPE, reduce)
	t.add("CRTS_scoll_alltoall", proCPE, allToAll)
	t.add("athread_alltoall", proCPE, allToAll)
}
