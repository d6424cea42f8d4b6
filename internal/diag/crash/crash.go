// Package crash turns the state of a simulated job into the dump that the real
// machine would print, and maps the PCs in such a dump back to source lines.
//
// There is no Sunway machine code, so PCs are made up (see Text). They can be
// worked out again from the sources alone, and the dump carries a fingerprint
// that shows whether those are the same.
package crash

import (
	"errors"

	"swsim/cpe"
	"swsim/decoder"
	"swsim/internal/ir"
)

// kinds holds the faults of a CPE that the hardware traps.
var kinds = map[cpe.FaultKind]decoder.Kind{
	cpe.Segfault:           decoder.SDLB,
	cpe.SDLBFault:          decoder.SDLB,
	cpe.LDMFault:           decoder.LDMAccess,
	cpe.UnalignedFault:     decoder.Unaligned,
	cpe.DivideFault:        decoder.FPException,
	cpe.IllegalInstruction: decoder.IllegalInstruction,
	cpe.DMAFault:           decoder.DMADescriptor,
	cpe.SyncFault:          decoder.Synchronization,
	cpe.RegisterFault:      decoder.OtherException,
}

// Of returns the dump of the fault that ended a job, or says why there is none.
// prog is the program as it was given to the simulator.
func Of(prog *ir.Program, job *cpe.Job) (*decoder.Crash, error) {
	fault := job.Fault
	if fault == nil || fault.Kind == cpe.Halted {
		return nil, errors.New("no CPE hit a fault that the hardware would trap")
	}
	if fault.Core == cpe.MPE {
		return nil, errors.New("the fault is the MPE's, and dumps are of CPEs")
	}
	text := NewText(prog, job.Config.Chip)
	dump := text.snapshot(job.Ranks[fault.Rank].Cores[fault.Number].Group)
	dump.Kind, dump.CPEs = kinds[fault.Kind], 1<<fault.Core
	if site := fault.Site; site != nil && site.Func != nil {
		dump.PCs[fault.Core] = text.pc(site.Func, site.Pos)
	}
	switch dump.Kind {
	case decoder.SDLB:
		dump.SDLB = decoder.SDLBFault{Address: uint64(fault.Address), ByDMA: fault.Transfer}
		if fault.Write {
			dump.SDLB.Access = decoder.Write
		}
	case decoder.FPException:
		dump.FP = decoder.DivisionByZero
	case decoder.DMADescriptor:
		dump.DMA = decoder.ReadDMAFault(decoder.DMAErrors(fault.Checks), fault.Descriptor)
	}
	return dump, nil
}

// Snapshot returns the dump that shows where the CPEs of one rank stand, as is
// taken of a job that hangs.
func Snapshot(prog *ir.Program, m *cpe.Group) *decoder.Crash {
	return NewText(prog, m.Job.Config.Chip).snapshot(m)
}

func (t *Text) snapshot(m *cpe.Group) *decoder.Crash {
	dump := &decoder.Crash{Pro: m.Job.Config.Chip.Pro, Kind: decoder.Snapshot, Program: t.fingerprint}
	if len(m.Process.Groups) > 1 {
		dump.Group = &m.Number
	}
	entry := func(i int) uint64 { return t.pc(m.Job.Image.Funcs[i], m.Job.Image.Funcs[i].Pos) }
	if m.Job.Image.Funcs[m.LastSpawned].Side == ir.CPE {
		dump.Spawned = entry(m.LastSpawned)
	}
	for i, c := range m.Cores[:cpe.CPEs] {
		switch {
		case c.State == cpe.Idle:
			dump.PCs[i] = t.start
		case c.UserSite().Func == nil:
			dump.PCs[i] = entry(c.Entry)
		default:
			dump.PCs[i] = t.pc(c.UserSite().Func, c.Pos())
		}
		if c.State == cpe.Blocked {
			dump.Comm[i] = commStates[c.Wait.Register]
		}
	}
	return dump
}

var commStates = [...]decoder.CommState{
	0:                       decoder.NotBlocked,
	cpe.Sending:             decoder.Put,
	cpe.ReceivingFromRow:    decoder.GetRow,
	cpe.ReceivingFromColumn: decoder.GetColumn,
}
