package mpi

import (
	"fmt"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/memory"
)

// A buffer is count items of a datatype in the program's memory.
type buffer struct {
	start    memory.Pointer
	count    int64
	datatype *datatype
}

func (b buffer) size() int64 { return b.count * b.datatype.size }

// at returns count items that start a number of items into b.
func (b buffer) at(displacement, count int64) buffer {
	return buffer{b.start.Add(displacement * b.datatype.extent), count, b.datatype}
}

// A payload is data on its way between ranks.
type payload struct {
	data        []byte
	element     basicType
	operator    int64 // of a reduction; all of the program's own are opUser
	colour, key int64 // of a split
	sender      int   // in the world
	pos         source.Pos
	holdsUnset  bool
}

// buffer returns the one whose address, count and datatype are the arguments from i on.
func (k *call) buffer(i int) buffer { return k.bufferOf(i, k.integer(i+1), i+2) }

func (k *call) bufferOf(address int, count int64, datatype int) buffer {
	return k.typedBuffer(address, count, k.datatype(datatype))
}

func (k *call) typedBuffer(address int, count int64, t *datatype) buffer {
	b := buffer{k.Ptr(address), k.notNegative(count), t}
	switch {
	case !b.datatype.committed:
		k.fail("is given a datatype that has not been through MPI_Type_commit")
	case k.is(address, inPlace):
		k.fail("is given MPI_IN_PLACE where it needs a buffer")
	case k.is(address, bottom):
		b.start = 0
	}
	return b
}

// address returns where a run of b lies. The displacements of a structure may be
// differences between the addresses of separate variables.
func (k *call) address(b buffer, offset int64) memory.Pointer {
	p := b.start.Add(offset)
	if b.datatype.scattered && k.Room(p) == 0 && k.ObjectAt(p.Addr()) != nil {
		return memory.Pointer(p.Addr())
	}
	return p
}

func (k *call) pack(b buffer) payload {
	if b.size() > memory.MaxData {
		k.fail("is given %d bytes, which is more than the rank's memory", b.size())
	}
	k.packed = append(k.packed, b)
	p := payload{element: b.datatype.element, sender: k.Process.Rank, pos: k.Pos()}
	b.datatype.eachRun(b.count, func(offset, size int64) {
		from := k.address(b, offset)
		p.data = append(p.data, k.Read(from, size)...)
		p.holdsUnset = p.holdsUnset || k.HoldsUnset(from, size)
	})
	return p
}

// unpack stores a payload, which may be shorter than the buffer.
func (k *call) unpack(b buffer, p payload) {
	if len(p.data) == 0 {
		return
	}
	if int64(len(p.data)) > b.size() {
		k.Trap(p.tooLong(k.name, b), cpe.Fault{})
	}
	if sent, wanted := p.element, b.datatype.element; !sent.agreesWith(wanted) {
		k.Report(p.finding(diag.Warning, "use one datatype on both sides; MPI does not convert",
			"%s takes as MPI_%s what rank %d sends as MPI_%s", k.name, wanted.name, p.sender, sent.name))
	}
	if p.holdsUnset {
		k.NoteUnset(b.start)
	}
	rest := p.data
	b.datatype.eachRun((int64(len(rest))-1)/b.datatype.size+1, func(offset, size int64) {
		size = min(size, int64(len(rest)))
		rest = rest[copy(k.Write(k.address(b, offset), size), rest):]
	})
}

func (p payload) tooLong(receiver string, b buffer) diag.Finding {
	return p.finding(diag.Error, "receive at least as much as is sent",
		"%s has room for %d bytes, and rank %d sends %d", receiver, b.size(), p.sender, len(p.data))
}

func (p payload) finding(severity diag.Severity, fix, format string, args ...any) diag.Finding {
	return diag.Finding{Code: diag.Runtime, Severity: severity, Message: fmt.Sprintf(format, args...), Fix: fix,
		Related: []diag.Related{{Pos: p.pos, Message: "it is sent here"}}}
}

// agreesWith reports whether data of one type keeps its meaning as the other.
// Bytes and mixtures agree with everything.
func (b basicType) agreesWith(other basicType) bool {
	part := func(n number) number {
		switch n.class {
		case complexNumber:
			return number{floating, n.size / 2}
		case unsigned:
			return number{signed, n.size}
		}
		return n
	}
	return b.value.size <= 1 || other.value.size <= 1 || part(b.value) == part(other.value)
}
