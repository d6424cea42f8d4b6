package fio

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// A File is an open file.
type File interface {
	io.ReadWriteSeeker
	io.Closer
	Truncate(size int64) error
}

// A stream buffers a file, or one of the standard streams, and knows its position.
type stream struct {
	file   File // nil for a standard stream
	source io.Reader
	sink   io.Writer
	reader *bufio.Reader // nil unless the last transfer was a read
	output []byte        // not yet written
	pos    int64
	size   int64
	isPipe bool // it cannot seek, and its size is not known
}

const streamBuffer = 64 << 10

func newStream(file File) *stream {
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return &stream{file: file, source: file, sink: file, isPipe: true}
	}
	s := &stream{file: file, source: file, sink: file, pos: size, size: size}
	s.seek(0)
	return s
}

func (s *stream) flush() {
	if pending := s.output; len(pending) > 0 {
		s.output = s.output[:0]
		_, err := s.sink.Write(pending)
		check(err)
	}
}

func (s *stream) seek(pos int64) {
	if pos != s.pos {
		s.moveFile(pos)
	}
}

func (s *stream) moveFile(pos int64) {
	if s.file == nil || s.isPipe {
		fail(systemError, "Illegal seek")
	}
	s.flush()
	_, err := s.file.Seek(pos, io.SeekStart)
	check(err)
	s.pos, s.reader = pos, nil
}

func (s *stream) write(data []byte) {
	if s.reader != nil && !s.isPipe {
		s.moveFile(s.pos)
	}
	s.output = append(s.output, data...)
	s.pos += int64(len(data))
	if s.size = max(s.size, s.pos); len(s.output) >= streamBuffer {
		s.flush()
	}
}

// truncate ends the file at the present position.
func (s *stream) truncate() {
	if s.file != nil && !s.isPipe && s.pos < s.size {
		s.flush()
		check(s.file.Truncate(s.pos))
		s.size = s.pos
	}
}

func (s *stream) input() *bufio.Reader {
	if s.reader == nil {
		s.flush()
		s.reader = bufio.NewReader(s.source)
	}
	return s.reader
}

// read fills data as far as the file goes, and returns how far that is.
func (s *stream) read(data []byte) int {
	n, err := io.ReadFull(s.input(), data)
	if !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		check(err)
	}
	s.pos += int64(n)
	return n
}

// readLine returns the next line without its ending, or false at the end of the file.
func (s *stream) readLine() (line []byte, ok bool) {
	var parts [][]byte // joined only at the end, so that an endless line takes no more than the limit
	for start := s.pos; ; {
		part, err := s.input().ReadSlice('\n')
		s.pos += int64(len(part))
		switch {
		case err == nil || errors.Is(err, io.EOF):
			line = bytes.Join(append(parts, part), nil)
			return bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r")), len(line) > 0
		case !errors.Is(err, bufio.ErrBufferFull):
			check(err)
		}
		checkRecordSize(s.pos - start)
		parts = append(parts, bytes.Clone(part))
	}
}

func checkRecordSize(size int64) {
	if size > MaxRecord {
		fail(systemError, "Record longer than the limit of %d MB", MaxRecord>>20)
	}
}

// backLine moves to the start of the line that ends at the present position.
func (s *stream) backLine() {
	var block [256]byte
	for end := s.pos - 1; end > 0; end -= int64(len(block)) {
		start := max(0, end-int64(len(block)))
		s.seek(start)
		if i := bytes.LastIndexByte(block[:s.read(block[:end-start])], '\n'); i >= 0 {
			s.seek(start + int64(i) + 1)
			return
		}
	}
	s.seek(0)
}
