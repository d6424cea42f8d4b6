package native

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
)

// A Process is a running host.
type Process struct {
	*Mailbox
	cmd    *exec.Cmd
	memory *os.File
	shared []byte        // where the mailbox is mapped
	ended  chan struct{} // is closed once all that the host has started is gone
}

// Launch says how to start a host.
type Launch struct {
	Args           []string
	Dir            string
	Stdin          io.Reader
	Stdout, Stderr *os.File
	StackSize      int64
	HeapStart      int64   // the place at which swsim's own heap starts
	EntryPoints    []int64 // the addresses of the simulated functions that the host may call
}

// A State is what has come of a wait for the host.
type State uint8

const (
	Answered State = iota // its message is in the mailbox
	Busy
	Ended
)

// HasEnded reports whether the process is gone.
func (p *Process) HasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

// Status returns how a process that has ended did so: with a status, or else by a signal.
func (p *Process) Status() (status int, signal syscall.Signal) {
	how := p.cmd.ProcessState.Sys().(syscall.WaitStatus)
	if how.Signaled() {
		return 128 + int(how.Signal()), how.Signal()
	}
	return how.ExitStatus(), 0
}

// runTied runs cmd to its end, and sends the result of its start to started. The system
// ties a child's life to the thread that has started it, so that thread stays meanwhile.
func runTied(cmd *exec.Cmd, started chan<- error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	err := cmd.Start()
	started <- err
	if err != nil {
		return err
	}
	return cmd.Wait()
}

// A Mapping is a range of the host's address space.
type Mapping struct {
	Start, End uint64
	IsConstant bool   // it can only be read
	Path       string // of its file, if any
}

// IsLibrary reports whether m is part of a shared library.
func (m Mapping) IsLibrary() bool { return strings.Contains(filepath.Base(m.Path), ".so") }
