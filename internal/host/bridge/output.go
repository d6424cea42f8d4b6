package bridge

import (
	"errors"
	"io"
	"os"
	"sync"
)

// A FileWriter is a writer whose file a host may write to directly.
type FileWriter interface {
	// File returns nil if it may not.
	File() *os.File
}

// An Output keeps what the hosts print in order with what simulated code prints. Each side flushes before the
// other runs. Where a host cannot write to the file itself, its pipe is emptied before simulated code writes.
type Output struct {
	lock    sync.Mutex
	streams [2]*stream
	relays  sync.WaitGroup
}

type stream struct {
	*Output
	to     io.Writer
	file   *os.File // that the hosts write to
	pipe   *os.File // its other end, if it is not to's own
	buffer []byte
}

func newOutput(writers ...io.Writer) (*Output, error) {
	o := new(Output)
	for i, w := range writers {
		s := &stream{Output: o, to: w}
		o.streams[i] = s
		switch w := w.(type) {
		case *os.File:
			s.file = w
		case FileWriter:
			s.file = w.File()
		}
		if s.file != nil {
			continue
		}
		var err error
		s.pipe, s.file, err = os.Pipe()
		if err != nil {
			return nil, err
		}
		s.buffer = make([]byte, 64<<10)
	}
	for _, s := range o.streams {
		if s.pipe != nil {
			o.relays.Go(s.relay)
		}
	}
	return o, nil
}

// relay empties the pipe whenever it has something, until it is closed.
func (s *stream) relay() {
	conn, _ := s.pipe.SyscallConn() // a pipe has one
	_ = conn.Read(func(fd uintptr) (isOver bool) {
		s.lock.Lock()
		defer s.lock.Unlock()
		return s.copyWaiting(fd)
	})
}

// copyWaiting copies what the pipe holds now, and reports whether nothing more can come.
func (s *stream) copyWaiting(fd uintptr) (isOver bool) {
	for {
		n, wouldWait := readNow(fd, s.buffer)
		if n <= 0 {
			return !wouldWait
		}
		_, _ = s.to.Write(s.buffer[:n]) // the writer's owner learns of a failure
	}
}

func (o *Output) drain() {
	for _, s := range o.streams {
		if s.pipe != nil {
			conn, _ := s.pipe.SyscallConn() // a pipe has one
			_ = conn.Control(func(fd uintptr) { s.copyWaiting(fd) })
		}
	}
}

func (s *stream) Write(data []byte) (int, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.drain()
	return s.to.Write(data)
}

func (o *Output) close() {
	o.lock.Lock()
	o.drain()
	o.lock.Unlock()
	for _, s := range o.streams {
		if s.pipe != nil {
			_ = errors.Join(s.file.Close(), s.pipe.Close()) // they hold nothing
		}
	}
	o.relays.Wait()
}
