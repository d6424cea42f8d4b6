package libc

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/host/vfs"
	"swsim/internal/memory"
)

// A console is one of the job's standard streams.
type console uint8

const (
	stdin console = iota + 1
	stdout
	stderr
)

// A FILE pointer is firstHandle plus the file descriptor, as stdio.h has it.
const (
	firstHandle  memory.Pointer = 256
	stdinHandle                 = firstHandle
	stdoutHandle                = firstHandle + 1
	stderrHandle                = firstHandle + 2
	maxStreams                  = 1024
	bufferSize                  = 64 << 10
	maxLookahead                = 1 << 30 // one line or word, like a Fortran record
	eof                         = -1
)

// A stream is an open file, a console, or the string that sscanf reads. It
// serves both the FILE and its descriptor.
type stream struct {
	file               vfs.File
	console            console
	readable, writable bool
	unread             []byte // fetched from the file and not yet consumed
	unwritten          []byte
	atEnd, failed      bool
}

// streamAt returns the stream of a FILE pointer. For one that has been closed it
// reports that, and returns a stream on which everything fails.
func streamAt(c *cpe.Core, handle memory.Pointer) *stream {
	s := stateOf(c)
	fd := handle.Addr() - firstHandle.Addr()
	switch {
	case fd < 0 || fd >= int64(len(s.streams)):
		f := diag.Finding{Code: diag.Runtime, Message: c.Site.Callee + " is given a pointer that is not an open FILE"}
		if handle.IsNull() {
			f.Message, f.Fix = c.Site.Callee+" is given a null FILE pointer", "test the result of fopen before using it"
			if s.failedOpen != "" {
				f.Details = []string{s.failedOpen}
			}
		}
		c.Trap(f, cpe.Fault{Kind: cpe.Segfault, Address: handle.Addr()})
	case s.streams[fd] != nil:
		return s.streams[fd]
	case handle > stderrHandle:
		report(c, diag.Error, diag.UseAfterFree, "close the file once, after its last use", "is given a FILE that has been closed")
	}
	return new(stream)
}

func streamArg(c *cpe.Core, i int) *stream { return streamAt(c, c.Ptr(i)) }

// descriptor returns the stream of a file descriptor, or one on which everything fails.
func descriptor(c *cpe.Core, fd int64) *stream {
	if streams := stateOf(c).streams; fd >= 0 && fd < int64(len(streams)) && streams[fd] != nil {
		return streams[fd]
	}
	return new(stream)
}

// adopt gives a stream the lowest free descriptor, and returns that or -1.
func adopt(c *cpe.Core, opened *stream) int64 {
	s := stateOf(c)
	fd := slices.Index(s.streams, nil)
	if fd < 0 {
		fd, s.streams = len(s.streams), append(s.streams, nil)
	}
	if s.streams[fd] = opened; fd >= maxStreams {
		closeDescriptor(c, int64(fd))
		return status(c, errTooManyOpen)
	}
	return int64(fd)
}

func standardStream(which console) *stream {
	return &stream{console: which, readable: which == stdin, writable: which != stdin}
}

func closeDescriptor(c *cpe.Core, fd int64) int64 {
	s := descriptor(c, fd)
	if !s.readable && !s.writable {
		return status(c, errBadFile)
	}
	stateOf(c).streams[fd] = nil
	if s.file == nil {
		return 0
	}
	return s.flush(c) | status(c, s.file.Close())
}

func (s *stream) check(c *cpe.Core, err error) int64 {
	s.failed = s.failed || err != nil
	return status(c, err)
}

// fill fetches more input, and reports whether there was any.
func (s *stream) fill(c *cpe.Core) bool {
	var from io.Reader
	switch {
	case !s.readable:
		s.check(c, errBadFile)
		return false
	case s.file != nil:
		s.flush(c)
		from = s.file
	case s.console == stdin && c.Process.Rank == 0: // as under mpirun, the other ranks have no input
		from = c.Job.Config.Stdin
	}
	if from == nil {
		s.atEnd = true
		return false
	}
	if len(s.unread) > maxLookahead {
		c.Trap(diag.Finding{Code: diag.Limit, Message: fmt.Sprintf("%s reads a line or word longer than the limit of %d MB", c.Site.Callee, maxLookahead>>20)}, cpe.Fault{})
	}
	if n := len(s.unread); cap(s.unread)-n < bufferSize {
		// Growing fourfold leaves little garbage behind a long line.
		s.unread = append(make([]byte, 0, min(4*n, maxLookahead)+bufferSize), s.unread...)
	}
	n, err := io.ReadAtLeast(from, s.unread[len(s.unread):cap(s.unread)], 1)
	s.unread = s.unread[:len(s.unread)+n]
	if s.atEnd = err == io.EOF; !s.atEnd {
		s.check(c, err)
	}
	return n > 0
}

// peek returns the unread byte at an offset, or eof.
func (s *stream) peek(c *cpe.Core, offset int) int {
	for offset >= len(s.unread) {
		if !s.fill(c) {
			return eof
		}
	}
	return int(s.unread[offset])
}

// take consumes bytes that peek has seen.
func (s *stream) take(n int) []byte {
	taken := s.unread[:n]
	s.unread = s.unread[n:]
	return taken
}

func (s *stream) getByte(c *cpe.Core) int64 {
	if s.peek(c, 0) == eof {
		return eof
	}
	return int64(s.take(1)[0])
}

// takeThrough consumes up to limit bytes, and stops after the delimiter.
func (s *stream) takeThrough(c *cpe.Core, delimiter byte, limit int64) []byte {
	n := 0
	for int64(n) < limit && (n == 0 || s.unread[n-1] != delimiter) && s.peek(c, n) != eof {
		n++
	}
	return s.take(n)
}

// readInto moves up to size bytes into memory, and returns how many there were.
func (s *stream) readInto(c *cpe.Core, p memory.Pointer, size int64) (done int64) {
	for done < size && s.peek(c, 0) != eof {
		n := min(size-done, int64(len(s.unread)))
		copy(c.Write(p.Add(done), n), s.take(int(n)))
		done += n
	}
	return done
}

// write returns the number of bytes, or -1 on an error.
func (s *stream) write(c *cpe.Core, data []byte) int64 {
	var err error
	switch {
	case !s.writable:
		err = errBadFile
	case s.console == stdout:
		_, err = c.Job.Config.Stdout.Write(data)
	case s.console == stderr:
		_, err = c.Job.Config.Stderr.Write(data)
	default:
		if len(s.unread) > 0 {
			s.seek(c, 0, io.SeekCurrent)
		}
		if s.unwritten = append(s.unwritten, data...); len(s.unwritten) >= bufferSize && s.flush(c) < 0 {
			return -1
		}
	}
	return int64(len(data)) | s.check(c, err)
}

func (s *stream) flush(c *cpe.Core) int64 {
	if len(s.unwritten) == 0 {
		return 0
	}
	_, err := s.file.Write(s.unwritten)
	s.unwritten = s.unwritten[:0]
	return s.check(c, err)
}

func flushAll(c *cpe.Core) (result int64) {
	for _, s := range stateOf(c).streams {
		if s != nil {
			result |= s.flush(c)
		}
	}
	return result
}

// tell returns the position, or -1.
func (s *stream) tell(c *cpe.Core) int64 {
	if s.file == nil {
		return status(c, errCannotSeek)
	}
	s.flush(c)
	position, err := s.file.Seek(0, io.SeekCurrent)
	return (position - int64(len(s.unread))) | status(c, err)
}

// seek returns the new position, or -1.
func (s *stream) seek(c *cpe.Core, offset, whence int64) int64 {
	switch {
	case s.file == nil:
		return status(c, errCannotSeek)
	case whence < io.SeekStart || whence > io.SeekEnd:
		return status(c, errInvalid)
	case whence == io.SeekCurrent:
		offset -= int64(len(s.unread))
	}
	s.flush(c)
	position, err := s.file.Seek(offset, int(whence))
	if err == nil {
		s.unread, s.atEnd = s.unread[:0], false
	}
	return position | status(c, err)
}

// Print writes text to a FILE for another library.
func Print(c *cpe.Core, handle memory.Pointer, text []byte) { streamAt(c, handle).write(c, text) }

// WriteFile replaces a file for another library, and returns 0 or -1.
func WriteFile(c *cpe.Core, path string, text []byte) int64 {
	file, err := c.Process.Files.Open(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC)
	if err != nil {
		return pathStatus(c, path, err)
	}
	_, err = file.Write(text)
	return status(c, errors.Join(err, file.Close()))
}
