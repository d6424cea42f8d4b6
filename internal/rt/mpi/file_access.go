package mpi

import (
	"errors"
	"io"

	"swsim/internal/memory"
)

// A pointer says where in a view an access starts.
type pointer uint8

const (
	ownPointer pointer = iota
	givenOffset
	sharedPointer
)

// A fileAccess is one of the routines that read or write.
type fileAccess struct {
	pointer                           pointer
	writes, isCollective, isImmediate bool
}

func accessRoutines() (all []routine) {
	for _, form := range []struct {
		suffix string
		fileAccess
	}{
		{"", fileAccess{}},
		{"_all", fileAccess{isCollective: true}},
		{"_at", fileAccess{pointer: givenOffset}},
		{"_at_all", fileAccess{pointer: givenOffset, isCollective: true}},
		{"_shared", fileAccess{pointer: sharedPointer}},
		{"_ordered", fileAccess{pointer: sharedPointer, isCollective: true}},
	} {
		for _, verb := range []string{"read", "write"} {
			a, parameters := form.fileAccess, "MPI_File, "
			a.writes = verb == "write"
			if a.pointer == givenOffset {
				parameters += "MPI_Offset, "
			}
			if a.writes {
				parameters += "const "
			}
			parameters += receivePiece
			all = append(all, routine{"File_" + verb + form.suffix, parameters + "MPI_Status *", a.run})
			if !a.isCollective {
				a.isImmediate = true
				all = append(all, routine{"File_i" + verb + form.suffix, parameters + "MPI_Request *", a.run})
			}
		}
	}
	return all
}

func (a fileAccess) run(k *call) {
	f, last := k.file(0), len(k.parameters)-1
	b := k.buffer(last - 3)
	switch {
	case a.writes && f.mode&modeReadOnly != 0:
		k.fail("is given a file that is open only for reading")
	case !a.writes && f.mode&modeWriteOnly != 0:
		k.fail("is given a file that is open only for writing")
	case b.size() > memory.MaxData || b.size()%f.view.unit.size != 0 || b.size() > 0 && f.view.tile.size == 0:
		k.fail("is given %d bytes, which do not fit the elements of the file's view", b.size())
	}
	if k.Stage == 0 {
		isOrdered := a.isCollective && a.pointer == sharedPointer
		if isOrdered && !f.member.isNext() {
			k.block(func() string { return "for the ranks before it" })
			return
		}
		k.Saved[0] = a.begin(k, f, b)
	}
	if a.isCollective && k.meet(f.member, noRoot, noParts) == nil {
		return
	}
	if a.isImmediate {
		k.set(last, k.Saved[0])
		k.reserve(k.request(k.Saved[0]))
		return
	}
	m, _ := k.complete(k.Saved[0])
	k.setStatus(last, 0, m)
}

// begin makes the access, and returns a request that is ready. What is read reaches the buffer when that completes.
func (a fileAccess) begin(k *call, f *file, b buffer) int64 {
	m := &message{source: anySource, tag: anyTag, released: true, arrival: k.Cycles() + k.transferCycles(int(b.size()))}
	r := &request{mode: receive, buffer: b, pos: k.Pos(), active: true, message: m}
	position := &f.position
	switch a.pointer {
	case givenOffset:
		position = new(k.position(f))
	case sharedPointer:
		position = &f.shared
	}
	if a.writes {
		r.mode = written
		m.payload = k.pack(b)
	} else {
		m.data = make([]byte, b.size())
	}
	done, err := f.transfer(*position, m.data, a.writes)
	k.fileError(f.isFatal, f.path, err)
	*position += b.size()
	m.data = m.data[:done]
	k.Progress()
	return firstRequest + k.requests.add(r)
}

// transfer reads or writes data from a position of the view on, and returns how much. A read stops at the end of the file.
func (f *file) transfer(position int64, data []byte, writes bool) (done int, err error) {
	for done < len(data) && err == nil {
		r := f.view.runAt(position + int64(done))
		part := data[done:][:min(r.size, int64(len(data)-done))]
		if _, err := f.file.Seek(r.offset, io.SeekStart); err != nil {
			return done, err
		}
		var n int
		if writes {
			n, err = f.file.Write(part)
		} else {
			n, err = io.ReadFull(f.file, part)
		}
		done += n
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return done, err
}
