package fio

import (
	"encoding/binary"
	"slices"
)

// markerSize is the size of the length that stands before and after a sequential record.
const markerSize = 4

// An unformatted transfer holds a whole record, except under stream access.
type unformatted struct {
	*Statement
	data  []byte
	swaps bool
}

func (u *unit) swapsBytes() bool {
	return u.options["convert"] == "BIG_ENDIAN" || u.options["convert"] == "SWAP"
}

func (u *unit) byteOrder() binary.ByteOrder {
	if u.swapsBytes() {
		return binary.BigEndian
	}
	return binary.LittleEndian
}

func failCorrupt() { fail(corruptFile, "Unformatted file structure has been corrupted") }

func failPastRecord() { fail(shortRecord, "I/O past end of record on unformatted file") }

func (u *unit) readMarker() int64 {
	var marker [markerSize]byte
	if n := u.read(marker[:]); n == 0 {
		u.failAtEnd()
	} else if n < markerSize {
		failCorrupt()
	}
	return int64(u.byteOrder().Uint32(marker[:]))
}

func (s *Statement) startUnformatted() transfer {
	if s.Parent != nil {
		return borrowed{s.Parent.transfer}
	}
	u := s.unit
	t := &unformatted{Statement: s, swaps: u.swapsBytes()}
	switch {
	case s.verb == Write || u.isStream():
	case u.isDirect():
		t.data = u.readDirect()
	default:
		size := u.readMarker()
		if !u.isPipe && size+markerSize > u.size-u.pos {
			failCorrupt()
		}
		checkRecordSize(size)
		t.data = make([]byte, size)
		if u.read(t.data) < len(t.data) {
			failCorrupt()
		}
		u.readMarker()
		t.data = t.data[:min(size, u.recl)]
	}
	return t
}

func (t *unformatted) item(it Item) {
	if t.verb == Write {
		if t.swaps {
			it.Data = slices.Clone(it.Data)
			swap(it)
		}
		t.write(it.Data)
		return
	}
	if t.read(it.Data); t.swaps {
		swap(it)
	}
}

func swap(it Item) {
	if it.Type == Complex {
		re, im := it.parts()
		swap(re)
		swap(im)
	} else if it.Type != Character {
		slices.Reverse(it.Data)
	}
}

func (t *unformatted) write(data []byte) {
	switch size := int64(len(t.data) + len(data)); {
	case t.unit.isStream():
		t.unit.write(data)
	case t.unit.isDirect() && size > t.unit.recl:
		fail(directTooLong, "Write exceeds length of DIRECT access record")
	case size > t.unit.recl:
		failPastRecord()
	default:
		checkRecordSize(size)
		t.data = append(t.data, data...)
	}
}

func (t *unformatted) read(data []byte) {
	if t.unit.isStream() {
		if t.unit.read(data) < len(data) {
			failAtEnd()
		}
		return
	}
	n := copy(data, t.data)
	if t.data = t.data[n:]; n < len(data) {
		failPastRecord()
	}
}

func (t *unformatted) end() {
	switch u := t.unit; {
	case t.verb == Read || u.isStream():
	case u.isDirect():
		u.writeDirect(t.data, 0)
	default:
		var marker [markerSize]byte
		u.byteOrder().PutUint32(marker[:], uint32(len(t.data)))
		u.write(marker[:])
		u.write(t.data)
		u.write(marker[:])
		u.truncate()
	}
}
