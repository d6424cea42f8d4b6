package athread

import (
	"encoding/binary"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/memory"
)

// A CPE can have the MPE run a handler. That runs here on a thread of its own, one at a time,
// while the CPE waits. So its races with the code that it interrupts are found.

type signals struct {
	handlers map[int64]int // functions, by the number of the signal
	turn     cpe.Mutex
	thread   *cpe.Core
	info     *memory.Object
}

var signalSlot = cpe.NewSlot[signals]()

// customSignal is that of CRTS_ssig_host.
const customSignal = 45

// The layout of a siginfo_t.
const (
	infoCPE   = 16
	infoGroup = 20
	infoValue = 32
	infoSize  = 40
)

func (t table) addSignals() {
	install := func(c call, number int64, handler memory.Pointer) {
		s := signalSlot.Of(&c.Process.Slots)
		if s.handlers == nil {
			s.handlers = map[int64]int{}
			s.info = c.Malloc(infoSize, "the siginfo_t")
		}
		s.handlers[number] = c.MPEFunction(handler)
	}
	t.addC("athread_signal", mpeOnly, func(c call) { install(c, c.integer(0), c.Ptr(1)) })
	t.addC("CRTS_sig_user_init", onMPE|onPro, func(c call) { install(c, customSignal, c.Ptr(0)) })
	t.addC("athread_expt_signal", mpeOnly, func(c call) {
		c.Report(diag.Finding{Code: diag.Unsupported, Severity: diag.Note, Message: "swsim reports a CPE's exception itself, and does not run this handler"})
	})
	for _, name := range []string{"athread_sigqueue", "athread_sigsend"} {
		t.addC(name, cpeOnly, func(c call) { c.signal(c.integer(1), c.signalValue(), true) })
	}
	t.addC("CRTS_ssig_host", proCPE, func(c call) { c.signal(customSignal, c.Bits(0), false) })
}

// signalValue returns the third argument. A union sigval arrives as the address of a copy.
func (c call) signalValue() uint64 {
	const size = 8
	if o := c.ObjectOf(c.Ptr(2)); o != nil && o.Kind == memory.StackObject && o.Name == "" && o.Size == size {
		return binary.LittleEndian.Uint64(c.Raw(o.Start, size))
	}
	return c.Bits(2)
}

// signal runs a handler, which takes either a siginfo_t or the value itself. It uses c.Stage.
func (c call) signal(number int64, value uint64, takesInfo bool) {
	s := signalSlot.Of(&c.Process.Slots)
	handler, isInstalled := s.handlers[number]
	if !isInstalled || s.info == nil {
		c.misuse(diag.Error, "install one on the MPE before the spawn", "%s sends signal %d, which has no handler", c.Core, number)
		c.ReturnInt(errInvalid)
		return
	}
	if c.Stage == 0 {
		if !s.turn.Lock(c.Core) {
			return
		}
		c.Stage++
		s.thread = c.Process.FreeThread()
		if s.thread == nil {
			c.unsupported("", "a signal is not supported while the process has %d threads", cpe.MaxThreads)
		}
		args := []uint64{value}
		if takesInfo {
			info := c.Raw(s.info.Start, infoSize)
			binary.LittleEndian.PutUint32(info, uint32(number))
			binary.LittleEndian.PutUint32(info[infoCPE:], uint32(c.ID))
			binary.LittleEndian.PutUint32(info[infoGroup:], uint32(coreGroup(c.Group)))
			binary.LittleEndian.PutUint64(info[infoValue:], value)
			args = []uint64{uint64(number), uint64(s.info.Start)}
		}
		c.StartThread(s.thread, c.Group, handler, args...)
	}
	if c.JoinThread(s.thread) {
		s.turn.Unlock(c.Core)
	}
}
