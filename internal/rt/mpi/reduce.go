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

// meetToReduce is meet with count items of a reduction's send buffer.
func (k *call) meetToReduce(m *member, root, count int64) *round {
	op, element := k.integer(4)-firstOperator, k.datatype(3).element
	if op < 0 || op >= int64(len(operatorNames)) {
		k.fail("is given %d where an operator belongs", k.integer(4))
	}
	if !element.allows(op) {
		k.fail("cannot apply MPI_%s to this datatype", operatorNames[op])
	}
	return k.meet(m, root, func() []payload {
		from := 0
		if k.is(0, inPlace) && (root == noRoot || root == m.rank) {
			from = 1
		}
		p := k.pack(k.bufferOf(from, count, 3))
		p.operator = op
		return []payload{p}
	})
}

// combined returns the reduction over the first n members, in the order of their ranks.
func (k *call) combined(r *round, n int64) payload {
	if r.reducedCount == 0 || r.reducedCount > n {
		r.reduced, r.reducedCount = r.parts[0][0], 1
		r.reduced.data = bytes.Clone(r.reduced.data)
	}
	for total := r.reduced; r.reducedCount < n; r.reducedCount++ {
		next := r.parts[r.reducedCount][0]
		if len(next.data) != len(total.data) || next.operator != total.operator || next.element.value.size != total.element.value.size ||
			!next.element.agreesWith(total.element) {
			k.disagree(r, diag.Runtime, "%s has a different count, datatype or operator on rank %d than on rank %d", k.name, next.sender, total.sender)
		}
		size := int(total.element.value.size + total.element.index.size)
		for i := 0; i < len(total.data); i += size {
			total.element.combine(total.operator, total.data[i:], next.data[i:])
		}
	}
	return r.reduced
}

func reduce(k *call) {
	m, root := k.rooted(5)
	if r := k.meetToReduce(m, root, k.count(2)); r != nil && m.rank == root {
		k.unpack(k.bufferOf(1, k.count(2), 3), k.combined(r, m.size()))
	}
}

// reduceOnAll gives each member the reduction over as many members as included says.
func reduceOnAll(k *call, included func(m *member) int64) {
	m := k.member(5)
	if r := k.meetToReduce(m, noRoot, k.count(2)); r != nil && included(m) > 0 {
		k.unpack(k.bufferOf(1, k.count(2), 3), k.combined(r, included(m)))
	}
}

func reduceScatter(k *call, cut layout) {
	m := k.member(5)
	var before, mine, total int64
	for j := range m.size() {
		var count int64
		if cut == even {
			count = k.count(2)
		} else {
			count = k.notNegative(k.LoadInt(k.Ptr(2).Add(4*j), 4))
		}
		if j == m.rank {
			before, mine = total, count
		}
		total += count
	}
	if r := k.meetToReduce(m, noRoot, total); r != nil {
		b, p := k.bufferOf(1, mine, 3), k.combined(r, m.size())
		p.data = p.data[before*b.datatype.size:][:b.size()]
		k.unpack(b, p)
	}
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
