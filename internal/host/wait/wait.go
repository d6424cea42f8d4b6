// Package wait lets a context end a simulated program's wait for a pipe, a
// terminal or a device.
//
// The host cannot take back such a call, so it is made on a goroutine of its own.
// When the context ends first, the program gets ErrCut and the call goes on. If the
// program makes the call again, as it does under the debugger, it gets that
// call's result, so no input is lost.
package wait

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"

	"golang.org/x/term"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/host/vfs"
)

// ErrCut is the error of a wait whose context has ended.
var ErrCut = errors.New("the wait was cut short")

// A Guard ends the waits of one job.
type Guard struct {
	// Context may be replaced between two waits.
	Context context.Context
	// OnCut, if set, is told of each wait that is cut.
	OnCut func()
	// Awaited names what the first wait that was cut was for, and Standings says
	// where the cores were then. Only a job that has Library sets them.
	Awaited   string
	Standings []cpe.Standing

	job *cpe.Job
}

// Library makes a job end at a wait that is cut, and drops what it would make of the error.
func (g *Guard) Library() cpe.Library {
	return cpe.Library{
		Start:   func(m *cpe.Group) { g.job = m.Job },
		Finding: func(*cpe.Core, *diag.Finding, *cpe.Access) bool { return g.Awaited == "" },
	}
}

func (g *Guard) cut(name string) error {
	if g.OnCut != nil {
		g.OnCut()
	}
	if g.job != nil && g.Awaited == "" {
		g.Awaited, g.Standings = name, g.job.Standings()
		g.job.Stopped = true
	}
	return ErrCut
}

// A call is a request to the host that may be in progress.
type call[T any] struct {
	done  chan error // nil if it is not
	value T
}

// await starts request unless the call is in progress, and waits for its result.
func (c *call[T]) await(g *Guard, name string, request func() (T, error)) (none T, err error) {
	if c.done == nil && g.Context.Err() == nil {
		c.done = make(chan error, 1)
		go func() {
			var err error
			c.value, err = request()
			c.done <- err
		}()
	}
	select {
	case err := <-c.done:
		c.done = nil
		return c.value, err
	case <-g.Context.Done():
		return none, g.cut(name)
	}
}

type reader struct {
	guard   *Guard
	name    string
	source  io.Reader
	reading call[[]byte]
	unread  []byte
	err     error // that follows unread
}

// Stdin guards standard input.
func (g *Guard) Stdin(source io.Reader) io.Reader {
	return &reader{guard: g, name: "standard input", source: source}
}

func (r *reader) Read(p []byte) (int, error) {
	if len(r.unread) == 0 && r.err == nil {
		// A read of a terminal that went on would take the debugger's next command.
		if file, ok := r.source.(*os.File); ok && term.IsTerminal(int(file.Fd())) && !awaitLine(r.guard.Context, file) {
			return 0, r.guard.cut(r.name)
		}
		size := len(p)
		r.unread, r.err = r.reading.await(r.guard, r.name, func() ([]byte, error) {
			buffer := make([]byte, size)
			n, err := r.source.Read(buffer)
			return buffer[:n], err
		})
	}
	n := copy(p, r.unread)
	if r.unread = r.unread[n:]; n > 0 {
		return n, nil
	}
	err := r.err
	r.err = nil
	return 0, err
}

type files struct {
	vfs.Files
	guard   *Guard
	opening map[opening]*call[vfs.File]
}

type opening struct {
	path string
	flag int
}

// Files guards the pipes and devices among a program's files.
func (g *Guard) Files(all vfs.Files) vfs.Files {
	return files{all, g, map[opening]*call[vfs.File]{}}
}

func (f files) Open(path string, flag int) (vfs.File, error) {
	if info, err := f.Stat(path); err != nil || info.Mode()&(os.ModeNamedPipe|os.ModeDevice) == 0 || path == os.DevNull {
		return f.Files.Open(path, flag)
	}
	key := opening{path, flag}
	if f.opening[key] == nil {
		f.opening[key] = new(call[vfs.File])
	}
	opened, err := f.opening[key].await(f.guard, path, func() (vfs.File, error) { return f.Files.Open(path, flag) })
	if err != nil {
		return nil, err
	}
	return &file{File: opened, input: reader{guard: f.guard, name: path, source: opened}}, nil
}

type file struct {
	vfs.File
	input   reader
	writing call[int]
}

func (f *file) Read(p []byte) (int, error) { return f.input.Read(p) }

func (f *file) Write(p []byte) (int, error) {
	data := bytes.Clone(p) // the write may outlive p
	n, err := f.writing.await(f.input.guard, f.input.name, func() (int, error) { return f.File.Write(data) })
	return min(n, len(p)), err
}
