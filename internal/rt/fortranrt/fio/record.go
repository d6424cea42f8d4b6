package fio

import (
	"bytes"

	"swsim/internal/rt/fortranrt/format"
)

// A record is the formatted record that a statement is reading or writing.
type record struct {
	*Statement
	writing bool
	text    []byte
	column  int
	// margin is where the statement came in. Tabs count from there, and what is
	// before it has been written already.
	margin     int
	childStart int   // where a child statement came in, from which its tabs count
	isSpent    bool  // a child statement has read its end, so the next child starts on a new one
	putEnd     int   // the column after the last field that was written
	start      int64 // of an input record in its file
	limit      int64 // of an output record's length
}

// firstRecord returns the record that the last statement left unfinished, or a new one.
func (s *Statement) firstRecord() *record {
	if s.Parent != nil {
		s.current = s.Parent.current.lend(s)
	} else {
		s.current = s.openRecord()
	}
	return s.current
}

func (s *Statement) openRecord() *record {
	r := &record{Statement: s, writing: s.verb == Write, limit: MaxRecord}
	if s.unit == nil {
		r.limit = s.Internal.Length
	} else if r.limit = min(r.limit, s.unit.recl); s.unit.unfinished != nil {
		last := s.unit.unfinished
		if last.writing && !r.writing {
			s.unit.finishRecord()
		} else {
			s.unit.unfinished = nil
			r.resume(last)
			return r
		}
	}
	if !r.writing {
		r.load()
	}
	return r
}

func (r *record) resume(last *record) {
	r.text, r.column, r.margin, r.start = last.text, last.column, last.column, last.start
	if r.writing && !last.writing {
		r.text = r.text[:min(r.column, len(r.text))]
		r.margin = len(r.text)
		r.unit.seek(r.start + int64(r.margin))
	}
}

// load reads the next record.
func (r *record) load() {
	if !r.tryLoad() {
		r.failAtEnd()
	}
}

func (r *record) failAtEnd() {
	if r.unit != nil {
		r.unit.failAtEnd()
	}
	failAtEnd()
}

func (r *record) tryLoad() (ok bool) {
	r.text, r.column, r.margin = nil, 0, 0
	r.childStart = 0
	r.isSpent = false
	switch u, file := r.unit, r.Internal; {
	case u == nil:
		if ok = file.next < file.Records; ok {
			r.text = file.Record(file.next)
			file.next++
		}
		return ok
	case u.isDirect():
		r.text = u.readDirect()
		return true
	default:
		r.start = u.pos
		if r.text, ok = u.readLine(); r.start == 0 {
			r.text = bytes.TrimPrefix(r.text, []byte("\xef\xbb\xbf"))
		}
		return ok
	}
}

// advance goes on to the next record.
func (r *record) advance() {
	if !r.writing {
		r.load()
		return
	}
	switch u, file := r.unit, r.Internal; {
	case u == nil:
		if file.next >= file.Records {
			failAtEnd()
		}
		Assign(file.Record(file.next), r.text)
		file.next++
	case u.isDirect():
		u.writeDirect(r.text, ' ')
	default:
		r.text = append(r.text, '\n')
		r.writeOut(len(r.text))
	}
	r.text, r.column, r.margin, r.putEnd = r.text[:0], 0, 0, 0
	r.childStart = 0
}

// writeOut writes the text from the margin up to end.
func (r *record) writeOut(end int) {
	r.unit.write(r.text[r.margin:end])
	r.unit.truncate()
	r.margin = end
}

// finish ends the statement's use of the record, and leaves it unless told to stay.
func (r *record) finish(stay bool) {
	if r.Parent != nil {
		return
	}
	if stay && r.unit != nil && !r.unit.isDirect() {
		if r.unit.unfinished = r; r.writing {
			// As in gfortran, a last tab to the left has no effect. What lies past
			// the column is held back, since the next statement may overwrite it.
			r.column = max(r.column, r.putEnd)
			r.writeOut(min(r.column, len(r.text)))
		}
	} else if r.writing {
		r.advance()
	}
}

// put writes a field at the present column.
func (r *record) put(field []byte) {
	end := r.column + len(field)
	if int64(end) > r.limit {
		r.overflow(end)
	}
	if r.column > len(r.text) {
		r.text = append(r.text, format.Blanks(r.column-len(r.text))...)
	}
	overlap := copy(r.text[r.column:], field)
	r.text, r.column, r.putEnd = append(r.text, field[overlap:]...), end, end
}

func (r *record) overflow(end int) {
	checkRecordSize(int64(end))
	if r.unit == nil {
		r.advance()
	} else if r.unit.isDirect() {
		fail(directTooLong, "Write exceeds length of DIRECT access record")
	}
	fail(EndOfRecord, "End of record")
}

func (r *record) putString(text string) { r.put([]byte(text)) }

// rest returns what has not been read.
func (r *record) rest() []byte { return r.text[min(r.column, len(r.text)):] }
