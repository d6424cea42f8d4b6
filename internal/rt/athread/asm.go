package athread

import (
	"swsim/cpe"
	"swsim/internal/diag"
)

// The status registers that rcsr reads.
const (
	csrCore        = 0
	csrRow         = 1
	csrColumn      = 2
	csrGroup       = 3
	csrCycles      = 4
	csrFirstEvent  = 5 // of the counters of events, which have no model
	csrLastEvent   = 8
	csrRowEmpty    = 0x34
	csrColumnEmpty = 0x35
	csrSendFull    = 0x36
)

func (t table) addStatus() {
	cycles := func(c call) { c.ReturnInt(c.Cycles()) }
	t.addC("__asm_rtc", anyCore, cycles)
	t.addCRTS("time_cycle", proCore, cycles)
	t.addCRTS("stime_cycle", proCPE, cycles)
	t.addC("__asm_rcsr", cpeOnly, readStatus)
	t.addC("__asm_wcsr", cpeOnly, writeStatus)
	t.addC("__asm_rcid", anyCore, func(c call) { c.ReturnInt(int64(coreGroup(c.Group))) })
	t.addC("__asm_sp", anyCore, func(c call) { c.ReturnInt(c.StackAddress()) })
	t.addC("__asm_memb", anyCore, func(c call) {
		c.Fence()
		c.NoProgress()
	})
}

func (t table) addInstructions() {
	for suffix, bus := range map[string]cpe.Bus{"r": cpe.RowBus, "c": cpe.ColumnBus} {
		t["__asm_put"+suffix] = func(c *cpe.Core) {
			oldCPE.check(c)
			cpe.Send(c, bus, c.Int(0), cpe.Register{int64(c.Bits(1)), int64(c.Bits(2)), int64(c.Bits(3)), int64(c.Bits(4))})
		}
		t["__asm_get"+suffix] = func(c *cpe.Core) {
			oldCPE.check(c)
			if value := cpe.Receive(c, bus); value != nil {
				c.ReturnInt(value[:]...)
			}
		}
	}

	t.addC("__asm_rfpcr", anyCore, func(c call) { c.ReturnInt(threadsOf(c.Group).fpcr[c.ID]) })
	t.addC("__asm_wfpcr", anyCore, func(c call) {
		threadsOf(c.Group).fpcr[c.ID] = int64(c.Bits(0))
		c.Report(diag.Finding{Code: diag.FPException, Severity: diag.Note,
			Message: "wfpcr does not change swsim's arithmetic, which rounds to nearest and keeps subnormal numbers"})
	})
}

func readStatus(c call) {
	var value int
	switch number := c.Int(0); number {
	case csrCore:
		value = c.ID
	case csrRow:
		value = c.ID / cpe.Side
	case csrColumn:
		value = c.ID % cpe.Side
	case csrGroup:
		value = coreGroup(c.Group)
	case csrCycles:
		c.ReturnInt(c.Cycles())
		return
	case csrRowEmpty, csrColumnEmpty:
		c.Serialize()
		if cpe.Pending(c.Core, cpe.Bus(number-csrRowEmpty)) == 0 {
			value = 1
		}
	case csrSendFull: // a send waits in the instruction, never in a buffer
	default:
		if !isEventCounter(number) {
			c.unsupported("", "status register %#x is not supported", number)
		}
		c.Report(diag.Finding{Code: diag.Unsupported, Severity: diag.Note, Message: "swsim counts no hardware events, so this counter reads 0"})
	}
	c.NoProgress()
	c.ReturnInt(int64(value))
}

func isEventCounter(number int64) bool { return number >= csrFirstEvent && number <= csrLastEvent }

// writeStatus accepts the choice of what a counter counts, on which no result depends.
func writeStatus(c call) {
	if !isEventCounter(c.Int(0)) {
		c.unsupported("", "writing status register %#x is not supported", c.Int(0))
	}
}
