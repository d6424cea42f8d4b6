package mpi

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"

	"swsim/internal/diag"
)

// The operators, in the order of their handles and of operatorNames.
const (
	opMax = iota
	opMin
	opSum
	opProduct
	opLogicalAnd
	opLogicalOr
	opLogicalXor
	opBitAnd
	opBitOr
	opBitXor
	opMaxLoc
	opMinLoc
	opUser
)

var operatorNames = []string{"MAX", "MIN", "SUM", "PROD", "LAND", "LOR", "LXOR", "BAND", "BOR", "BXOR", "MAXLOC", "MINLOC"}

// allows reports whether an operator is defined on the type.
func (b basicType) allows(op int64) bool {
	switch {
	case b.index.size > 0:
		return op >= opMaxLoc
	case b.value.class == complexNumber:
		return op == opSum || op == opProduct
	case b.value.class == floating:
		return op <= opProduct
	}
	return b.value.class != raw && op < opMaxLoc
}

// contribute gives s count items of a reduction's send buffer.
func (k *call) contribute(s *share, count int64) reducer {
	with := k.reducer(4, 3)
	from := 0
	if k.is(0, inPlace) && s.receivesAll() {
		from = 1
	}
	p := k.pack(k.bufferOf(from, count, 3))
	p.operator = with.operator
	s.parts = []payload{p}
	return with
}

// expect plans to store count items of the reduction over the first n members.
func (k *call) expect(s *share, with reducer, count, n int64) *delivery {
	d := k.newDelivery(s, k.bufferOf(1, count, 3))
	d.reduced = n
	d.reducer = with
	return d
}

func (k *call) deliverReduction(r *round, d *delivery) {
	size := d.buffer.datatype.size
	own := func(p payload) payload {
		p.data = p.data[d.skipped*size:][:d.buffer.size()]
		return p
	}
	k.checkOperands(r)
	d.message = &message{payload: own(r.parts[0][0])}
	k.release(&d.request)
	if d.reducer.operator != opUser {
		k.unpack(d.buffer, own(combined(r, d.reduced)))
		return
	}
	var operands []payload
	for _, parts := range r.parts[:d.reduced] {
		operands = append(operands, own(parts[0]))
	}
	k.reduceByUser(d.reducer, operands, d.buffer)
}

func (k *call) checkOperands(r *round) {
	if r.reducedCount > 0 {
		return // another member has done so
	}
	first := r.parts[0][0]
	for _, parts := range r.parts[1:] {
		next := parts[0]
		isSameType := next.element.value.size == first.element.value.size && next.element.agreesWith(first.element)
		if len(next.data) != len(first.data) || next.operator != first.operator || !isSameType {
			k.disagree(r, diag.Runtime, "%s has a different count, datatype or operator on rank %d than on rank %d", k.name, next.sender, first.sender)
		}
	}
}

// combined returns the reduction over the first n members, in the order of their ranks.
func combined(r *round, n int64) payload {
	if r.reducedCount == 0 || r.reducedCount > n {
		r.reduced, r.reducedCount = r.parts[0][0], 1
		r.reduced.data = bytes.Clone(r.reduced.data)
	}
	for ; r.reducedCount < n; r.reducedCount++ {
		r.reduced.absorb(r.parts[r.reducedCount][0])
	}
	return r.reduced
}

// absorb applies the operator of p to its items and those of next, and keeps the results.
func (p payload) absorb(next payload) {
	size := int(p.element.value.size + p.element.index.size)
	for i := 0; i < len(p.data); i += size {
		p.element.combine(p.operator, p.data[i:], next.data[i:])
	}
}

func reduce(k *call) *share {
	s := k.rooted(5)
	with := k.contribute(s, k.count(2))
	if s.isRoot() {
		k.expect(s, with, k.count(2), s.member.size())
	}
	return s
}

// reduceOnAll gives each member the reduction over as many members as included says.
func reduceOnAll(k *call, included func(m *member) int64) *share {
	s := k.rootless(5)
	with := k.contribute(s, k.count(2))
	if n := included(s.member); n > 0 {
		k.expect(s, with, k.count(2), n)
	}
	return s
}

func reduceScatter(k *call, cut layout) *share {
	s := k.rootless(5)
	var before, mine, total int64
	for j := range s.member.size() {
		var count int64
		if cut == even {
			count = k.count(2)
		} else {
			count = k.notNegative(k.LoadInt(k.Ptr(2).Add(4*j), 4))
		}
		if j == s.member.rank {
			before, mine = total, count
		}
		total += count
	}
	k.expect(s, k.contribute(s, total), mine, s.member.size()).skipped = before
	return s
}

// combine applies an operator to the items that start x and y, and leaves the result in x.
func (b basicType) combine(op int64, x, y []byte) {
	n := b.value
	switch {
	case op == opMax || op == opMin || op >= opMaxLoc:
		order := n.compare(y, x)
		if op == opMin || op == opMinLoc {
			order = -order
		}
		if order > 0 || order == 0 && op >= opMaxLoc && b.index.compare(y[n.size:], x[n.size:]) < 0 {
			copy(x, y[:n.size+b.index.size])
		}
	case n.class == complexNumber:
		part := number{floating, n.size / 2}
		z := arithmetic(op, complex(part.float(x), part.float(x[part.size:])), complex(part.float(y), part.float(y[part.size:])))
		part.putFloat(x, real(z))
		part.putFloat(x[part.size:], imag(z))
	case n.class == floating:
		n.putFloat(x, arithmetic(op, n.float(x), n.float(y)))
	default:
		n.putBits(x, integerOperation(op, n.bits(x), n.bits(y)))
	}
}

func arithmetic[T uint64 | float64 | complex128](op int64, x, y T) T {
	if op == opSum {
		return x + y
	}
	return x * y
}

func integerOperation(op int64, x, y uint64) uint64 {
	if op >= opLogicalAnd && op <= opLogicalXor {
		op, x, y = op-opLogicalAnd+opBitAnd, min(x, 1), min(y, 1)
	}
	switch op {
	case opBitAnd:
		return x & y
	case opBitOr:
		return x | y
	case opBitXor:
		return x ^ y
	}
	return arithmetic(op, x, y)
}

func (n number) bits(data []byte) uint64 {
	var word [8]byte
	copy(word[:n.size], data)
	return binary.LittleEndian.Uint64(word[:])
}

func (n number) putBits(data []byte, bits uint64) {
	var word [8]byte
	binary.LittleEndian.PutUint64(word[:], bits)
	copy(data, word[:n.size])
}

func (n number) float(data []byte) float64 {
	if n.size == 4 {
		return float64(math.Float32frombits(uint32(n.bits(data))))
	}
	return math.Float64frombits(n.bits(data))
}

func (n number) putFloat(data []byte, x float64) {
	if n.size == 4 {
		n.putBits(data, uint64(math.Float32bits(float32(x))))
	} else {
		n.putBits(data, math.Float64bits(x))
	}
}

func (n number) compare(x, y []byte) int {
	switch unused := 64 - 8*n.size; n.class {
	case floating:
		return cmp.Compare(n.float(x), n.float(y))
	case signed:
		return cmp.Compare(int64(n.bits(x)<<unused), int64(n.bits(y)<<unused))
	}
	return cmp.Compare(n.bits(x), n.bits(y))
}
