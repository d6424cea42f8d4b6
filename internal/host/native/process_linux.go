package native

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// toolCommand returns a command that ends, with all that it has started, if swsim dies.
func toolCommand(program string, args []string) *exec.Cmd {
	const script = `trap 'kill -KILL 0' TERM; exec 3<&0; "$@" <&3 & wait $!`
	cmd := exec.Command("/bin/sh", append([]string{"-c", script, "sh", program}, args...)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
	return cmd
}

// tie makes a command get SIGTERM if swsim dies.
func tie(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM} }

func memoryFile(name string) (*os.File, error) {
	fd, err := unix.MemfdCreate(name, unix.MFD_CLOEXEC)
	return os.NewFile(uintptr(fd), name), err
}

// pathOf returns a path at which a child can open a file. Passing it as a descriptor
// might displace one that mpirun has left for the host.
func pathOf(file *os.File) string { return fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), file.Fd()) }

// Start replaces the window of a zeroed linear memory with memory that is shared, and starts a host on that.
// When it returns, the host's variables are there, and the host waits for the first Send to run any of its code.
func Start(e *Executable, linear []byte, launch Launch) (*Process, error) {
	p := &Process{ended: make(chan struct{})}
	err := p.share(linear)
	if err == nil {
		err = p.start(e, launch)
	}
	if err != nil {
		p.Close()
		return nil, fmt.Errorf("cannot start the native code: %w", err)
	}
	return p, nil
}

func (p *Process) share(linear []byte) (err error) {
	const access = unix.PROT_READ | unix.PROT_WRITE
	p.memory, err = memoryFile("swsim")
	if err != nil {
		return err
	}
	if err := p.memory.Truncate(WindowEnd); err != nil {
		return err
	}
	fd := int(p.memory.Fd())
	if _, err := unix.MmapPtr(fd, WindowStart, unsafe.Pointer(&linear[WindowStart]), WindowEnd-WindowStart, access, unix.MAP_SHARED|unix.MAP_FIXED); err != nil {
		return err
	}
	p.shared, err = unix.Mmap(fd, 0, int(unsafe.Sizeof(*p.Mailbox)), access, unix.MAP_SHARED)
	p.Mailbox = (*Mailbox)(unsafe.Pointer(unsafe.SliceData(p.shared)))
	return err
}

func (p *Process) start(e *Executable, launch Launch) error {
	if len(launch.EntryPoints) > StackWords {
		return fmt.Errorf("the addresses of more than %d simulated functions are taken", StackWords)
	}
	program, err := memoryFile("host")
	if err != nil {
		return err
	}
	defer program.Close()
	if _, err := program.Write(e.code); err != nil {
		return err
	}
	p.stackSize = uint64(launch.StackSize)
	p.Frontier.Store(uint64(launch.HeapStart)<<32 | WindowEnd)
	if runtime.NumCPU() > 1 {
		p.spins = 1
	}
	cmd := &exec.Cmd{Path: pathOf(program), Args: launch.Args, Dir: launch.Dir, Stdin: launch.Stdin, Stdout: launch.Stdout, Stderr: launch.Stderr,
		WaitDelay: time.Millisecond}
	tie(cmd)
	cmd.Env = append(cmd.Environ(), "SWSIM_BRIDGE="+pathOf(p.memory), "GFORTRAN_UNBUFFERED_PRECONNECTED=y")
	started := make(chan error, 1)
	go func() {
		_ = runTied(cmd, started) // Status tells how it has ended
		p.wake()
		close(p.ended)
	}()
	if err := <-started; err != nil {
		return err
	}
	p.cmd = cmd
	state := Busy
	for state == Busy {
		state = p.Await()
	}
	switch {
	case state == Ended:
		return errors.New("it has ended at once, perhaps for lack of a shared library")
	case p.version != version:
		return errors.New("it was linked by another release of swsim: link it again")
	}
	for i, addr := range launch.EntryPoints {
		p.Stack[i] = uint64(addr)
	}
	p.Message = Message{Kind: Return}
	p.Message.Integers[0] = uint64(len(launch.EntryPoints))
	return nil
}

const (
	futexWait = 0
	futexWake = 1
)

func (p *Process) wake() {
	_, _, _ = unix.RawSyscall6(unix.SYS_FUTEX, uintptr(unsafe.Pointer(&p.turn)), futexWake, 1, 0, 0, 0) // it cannot fail
}

// Send gives the host the message in the mailbox, and the turn.
func (p *Process) Send() {
	p.turn.Store(hostsTurn)
	if p.sleeps[hostsTurn].Load() != 0 {
		p.wake()
	}
}

// A short call is over before a sleep could begin. Yielding serves where the two share a processor.
const (
	spinLoads = 4000
	yieldTime = 100 * time.Microsecond
	sleepTime = 20 * time.Millisecond
)

// Await waits for the turn, but only for a moment.
func (p *Process) Await() State {
	for range spinLoads * p.spins {
		if p.turn.Load() == swsimsTurn {
			return Answered
		}
	}
	for start := time.Now(); p.turn.Load() != swsimsTurn && time.Since(start) < yieldTime; {
		_, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0) // it cannot fail
	}
	if p.turn.Load() != swsimsTurn && !p.HasEnded() {
		timeout := unix.NsecToTimespec(int64(sleepTime))
		p.sleeps[swsimsTurn].Store(1)
		_, _, _ = unix.Syscall6(unix.SYS_FUTEX, uintptr(unsafe.Pointer(&p.turn)), futexWait, hostsTurn, uintptr(unsafe.Pointer(&timeout)), 0, 0) // the turn is read again
		p.sleeps[swsimsTurn].Store(0)
	}
	switch {
	case p.turn.Load() == swsimsTurn:
		return Answered
	case p.HasEnded():
		return Ended
	}
	return Busy
}

// whereSignal is WHERE_SIGNAL of runtime/crash.c.
const whereSignal = 62

// AskWhere makes a host that is busy fill in the Backtrace, and reports whether it has.
func (p *Process) AskWhere() bool {
	const patience = 200 * time.Millisecond
	if p.HasEnded() || p.pid == 0 || unix.Tgkill(int(p.pid), int(p.pid), whereSignal) != nil {
		return false
	}
	for start := time.Now(); time.Since(start) < patience; time.Sleep(time.Millisecond) {
		if p.Backtrace.Signal.CompareAndSwap(whereSignal, 0) {
			return true
		}
	}
	return false
}

// Mappings returns those of the host.
func (p *Process) Mappings() (all []Mapping) {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/maps", p.pid)) // a host that has ended has none
	for line := range strings.Lines(string(text)) {
		var m Mapping
		var access, ignored string
		_, _ = fmt.Sscanf(line, "%x-%x %s %s %s %s %s", &m.Start, &m.End, &access, &ignored, &ignored, &ignored, &m.Path) // the path may be missing
		m.IsConstant = access == "r--p"
		all = append(all, m)
	}
	return all
}

// ReadAt copies memory of the host that is outside the window.
func (p *Process) ReadAt(into []byte, addr uint64) error {
	file, err := os.Open(fmt.Sprintf("/proc/%d/mem", p.pid))
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = file.ReadAt(into, int64(addr))
	return err
}

// Close ends the host, and all that it has started.
func (p *Process) Close() {
	if p.cmd != nil {
		_ = p.cmd.Process.Signal(syscall.SIGTERM) // it may have ended
		<-p.ended
	}
	if p.shared != nil {
		_ = unix.Munmap(p.shared) // it only frees memory
	}
	_ = p.memory.Close() // likewise
}
