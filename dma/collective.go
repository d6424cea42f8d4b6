package dma

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/ir"
	"swsim/internal/memory"
)

// collective is the state of the collective operation in progress.
type collective struct {
	offers  [cpe.CPEs][]byte
	reduced []byte // the result of a reduction; empty until it is known
}

// exchange runs a collective in two barriers. Before the first, c offers size
// bytes from its own memory. Between them, take uses the offers of all members.
func exchange(c *cpe.Core, members uint64, from memory.Pointer, size int64, take func(s *collective)) bool {
	const offering, gathering, parting = 0, 1, 2
	s := &engineOf(c.Group).collective
	if c.Stage == offering {
		c.Stage = gathering
		s.reduced = s.reduced[:0]
		s.offers[c.ID] = append(s.offers[c.ID][:0], c.Read(from, size)...)
	}
	if c.Stage == gathering {
		if !cpe.Rendezvous(c, members) {
			return false
		}
		c.Stage = parting
		take(s)
	}
	return cpe.Rendezvous(c, members)
}

// offer returns what a CPE has offered, which c expects to be size bytes.
func (s *collective) offer(c *cpe.Core, id int, size int64) []byte {
	if int64(len(s.offers[id])) != size {
		c.Trap(diag.Finding{Code: diag.Runtime,
			Message: fmt.Sprintf("%s expects %d bytes from %s in %s, which gives %d", c, size, cpe.CoreName(id), c.Site.Callee, len(s.offers[id])),
			Fix:     "make the same call, with the same length and root, on every CPE"}, cpe.Fault{Kind: cpe.Halted})
	}
	return s.offers[id]
}

// Share copies size bytes from the LDM of root to that of every member.
func Share(c *cpe.Core, members uint64, root int, to, from memory.Pointer, size int64) bool {
	ExamineBuffer(c, to, size)
	var offered int64
	if c.ID == root {
		ExamineBuffer(c, from, size)
		offered = size
	}
	return exchange(c, members, from, offered, func(s *collective) {
		copy(c.Write(to, size), s.offer(c, root, size))
		c.Spend(RemoteCycles(size))
	})
}

// FetchForAll gets data from main memory into the LDM of every member. The
// arguments of the first member count.
func FetchForAll(c *cpe.Core, members uint64, to, memory memory.Pointer, shape Shape) bool {
	const entering, fetching, sharing = 0, 1, 2
	root, step := bits.TrailingZeros64(members), &c.Saved[0]
	if *step == entering {
		if !cpe.Rendezvous(c, members) {
			return false
		}
		*step = fetching
	}
	if *step == fetching && c.ID == root && !Move(c, Get, memory, to, shape) {
		return false
	}
	*step = sharing
	return Share(c, members, root, to, to, shape.Size)
}

// AllToAll sends unit k of each CPE's data to CPE k.
func AllToAll(c *cpe.Core, to, from memory.Pointer, unit int64) bool {
	size := unit * cpe.CPEs
	return exchange(c, cpe.All, from, size, func(s *collective) {
		target := c.Write(to, size)
		for id := range cpe.CPEs {
			copy(target[int64(id)*unit:], s.offer(c, id, size)[int64(c.ID)*unit:][:unit])
		}
		c.Spend(cpe.CPEs * RemoteCycles(unit))
	})
}

// An Operator combines the values of a reduction. The numbers are the vendor's.
type Operator int64

const (
	Add Operator = iota + 1
	And
	Or
	Xor
	Eqv
	Min
	Max
)

// A Reduction combines Count values of a type from every CPE.
type Reduction struct {
	Operator Operator
	Type     ir.Scalar // I32, I64, F32 or F64
	Unsigned bool
	Count    int64
}

// reductionSteps is the depth of a tree over all CPEs.
const reductionSteps = 6

// Reduce gives every CPE the result of a reduction, combined in the order of the CPEs.
func Reduce(c *cpe.Core, r Reduction, to, from memory.Pointer) bool {
	size := r.Count * r.Type.Size()
	return exchange(c, cpe.All, from, size, func(s *collective) {
		s.offer(c, 0, size)
		if len(s.reduced) == 0 {
			s.reduced = append(s.reduced, s.offers[0]...)
			for id := 1; id < cpe.CPEs; id++ {
				r.fold(s.reduced, s.offer(c, id, size))
			}
		}
		copy(c.Write(to, size), s.reduced)
		c.Spend(reductionSteps * RemoteCycles(size))
	})
}

// fold combines each of values into its place in results.
func (r Reduction) fold(results, values []byte) {
	le := binary.LittleEndian
	for at := 0; at < len(results); at += int(r.Type.Size()) {
		x, y := results[at:], values[at:]
		switch {
		case r.Type == ir.F32:
			le.PutUint32(x, math.Float32bits(combine(r.Operator, math.Float32frombits(le.Uint32(x)), math.Float32frombits(le.Uint32(y)))))
		case r.Type == ir.F64:
			le.PutUint64(x, math.Float64bits(combine(r.Operator, math.Float64frombits(le.Uint64(x)), math.Float64frombits(le.Uint64(y)))))
		case r.Type == ir.I32 && r.Unsigned:
			le.PutUint32(x, combineBits(r.Operator, le.Uint32(x), le.Uint32(y)))
		case r.Type == ir.I32:
			le.PutUint32(x, uint32(combineBits(r.Operator, int32(le.Uint32(x)), int32(le.Uint32(y)))))
		case r.Unsigned:
			le.PutUint64(x, combineBits(r.Operator, le.Uint64(x), le.Uint64(y)))
		default:
			le.PutUint64(x, uint64(combineBits(r.Operator, int64(le.Uint64(x)), int64(le.Uint64(y)))))
		}
	}
}

type integer interface {
	int32 | uint32 | int64 | uint64
}

func combine[T integer | float32 | float64](op Operator, x, y T) T {
	switch op {
	case Min:
		return min(x, y)
	case Max:
		return max(x, y)
	}
	return x + y
}

func combineBits[T integer](op Operator, x, y T) T {
	switch op {
	case And:
		return x & y
	case Or:
		return x | y
	case Xor:
		return x ^ y
	case Eqv:
		return ^(x ^ y)
	}
	return combine(op, x, y)
}

// RMA starts a transfer between LDMs, and with wait set also waits for the local
// end of it. It uses c.Stage.
func RMA(c *cpe.Core, r *Copy, wait bool) bool {
	if c.Stage > 0 {
		FinishCopy(c)
		return true
	}
	StartCopy(c, r)
	if wait {
		// The other CPEs get a turn while it is in flight.
		c.Stage++
		c.Block(cpe.Wait{What: "for an RMA"})
	}
	return !wait
}
