package decoder

import (
	"fmt"
	"strings"
)

const (
	returnAddressRegister = 26
	stackPointerRegister  = 30
	cpeExceptionSignal    = 55
)

// faulted tells the dump of an exception from one that the user asked for,
// whose SDLB and DMA sections hold leftovers. When the start is cut off, the
// two sections decide: a requested dump has both, and the communication table.
func (d *spotDump) faulted() bool {
	if d.banners[exceptionSection] || d.dmaFault || d.sdlbFault || d.faults != nil {
		return true
	}
	requested := d.banners[commSection] || d.hasComm != 0 || d.sdlb != nil && d.dma != nil
	return !requested && (d.sdlb != nil || d.dma != nil)
}

func (d *spotDump) explain(e *Event) {
	if d.section == registerSection && d.onlyRegisterHeaders() {
		return
	}
	e.Side, e.dump = CPE, true
	if d.hasSpawned {
		e.explainSpawned(d.spawned)
	}
	if d.faulted() {
		d.explainFault(e)
	} else {
		d.explainSnapshot(e)
	}
	e.groupPCs(&d.pcs, d.hasPC)
	e.explainCluster(&d.comm)
	d.explainRegisters(e)
	d.explainMissing(e)
	e.adviseOnKind()
}

// onlyRegisterHeaders guards against a program that prints "CPE[3]:" itself.
func (c *spotContents) onlyRegisterHeaders() bool {
	return c.banners == [len(c.banners)]bool{} && c.hasRegister == [NumCPEs]uint32{} &&
		c.hasPC == 0 && c.faults == nil && c.sdlb == nil && c.dma == nil && !c.sdlbFault && !c.dmaFault
}

func (d *spotDump) explainFault(e *Event) {
	e.Kind, e.Summary = OtherException, "a CPE exception, but the text ends before saying which"
	if d.faults != nil {
		e.explainFaults(d.faults, sw5Trap)
	}
	if d.dmaFault || d.dma != nil && !d.sdlbFault {
		e.Kind, e.Summary = DMADescriptor, "the hardware rejected a DMA transfer"
		if d.dma != nil {
			d.dma.explainDMA(e)
		} else {
			e.missing("The DMA section, which names the CPE and shows the descriptor.")
		}
	}
	if d.sdlbFault || d.sdlb != nil && !d.dmaFault {
		e.Kind, e.Summary = SDLB, "a CPE used a main-memory address that is unmapped or forbidden"
		if d.sdlb != nil {
			d.sdlb.explainSDLB(e)
		} else {
			e.missing("The SDLB section, which names the CPE and the address.")
		}
	}
	for _, cpe := range (e.CPEs &^ faultingCPEs(d.faults) & d.hasPC).List() {
		e.identity += fmt.Sprintf(" %x", d.pcs[cpe])
		e.fact("CPE %d is at %s. That PC was read after the fault, so the faulting instruction may be a little earlier.", cpe, e.describeCode(d.pcs[cpe]))
	}
}

func (d *spotDump) explainSnapshot(e *Event) {
	e.Kind, e.Summary = Snapshot, "a snapshot of the CPEs, with no exception in it"
	e.identity = fmt.Sprint(d.pcs, d.comm)
	if !d.banners[commSection] && d.hasComm == 0 {
		e.Summary = "a part of a CPE dump, which does not say whether anything faulted"
		return
	}
	e.fact("Only a dump that was asked for (bsignal -s 30) has the register-communication table.")
	if d.sdlb == nil && d.dma == nil {
		return
	}
	e.fact("Such a dump always prints the SDLB and DMA registers, so their contents prove no fault.")
	if d.sdlb != nil {
		if address, _ := d.sdlb.value(sdlbAddress); address != 0 {
			e.fact("The SDLB register, perhaps left from an earlier job, holds: %s.", d.sdlb.list(sdlbFields))
		}
	}
	if d.dma != nil && d.dma.errors != 0 {
		e.fact("The DMA registers, perhaps left from an earlier job, hold a descriptor in which %s: %s.", d.dma.errors, d.dma.list(dmaFields))
	}
}

func (d *spotDump) explainMissing(e *Event) {
	if !d.banners[exceptionSection] && !d.banners[spawnSection] {
		e.missing("The start of the dump, which lists the exceptions, if there were any.")
	}
	if !d.hasSpawned {
		e.missing("The last function spawned.")
	}
	if d.hasPC == 0 {
		e.missing("The table of PCs.")
	} else if d.hasPC != allCPEs {
		e.missing("The %s of %v.", plural((^d.hasPC).Len(), "PC", "PCs"), ^d.hasPC)
	}
	if (d.banners[commSection] || d.hasComm != 0) && d.hasComm != allCPEs {
		e.missing("The register-communication state of %v.", ^d.hasComm)
	}
	var lost CPESet
	for cpe, has := range d.hasRegister {
		if has != 1<<NumRegisters-1 {
			lost |= only(cpe)
		}
	}
	if lost == allCPEs && d.hasRegister == [NumCPEs]uint32{} {
		e.missing("The registers, which end a full dump and would give each CPE's stack pointer and caller.")
	} else if lost != 0 {
		e.missing("Some or all registers of %v.", lost)
	}
}

// explainRegisters shows the registers that matter of the first few CPEs of interest.
func (d *spotDump) explainRegisters(e *Event) {
	const maxShown = 3
	shown := 0
	for cpe, registers := range d.registers {
		if registers == nil || e.CPEs != 0 && !e.CPEs.Has(cpe) || shown == maxShown {
			continue
		}
		shown++
		has := func(register int) bool { return d.hasRegister[cpe]&(1<<register) != 0 }
		if has(returnAddressRegister) {
			e.fact("CPE %d's return address (ra) is %s.", cpe, e.describeCode(registers[returnAddressRegister][0]))
		}
		if sp := registers[stackPointerRegister][0]; has(stackPointerRegister) && int64(sp) <= 0 {
			e.fact("CPE %d's stack pointer is %d: its stack has run off the bottom of LDM.", cpe, int64(sp))
			e.advise(LDMOverflow)
		} else if has(stackPointerRegister) {
			e.fact("CPE %d's stack pointer is %s.", cpe, e.describeData(sp))
		}
		for n, lanes := range registers {
			if e.Address != nil && has(n) && lanes[0]>>4 == *e.Address>>4 {
				e.fact("CPE %d's register $%d holds %#x, which matches the faulting address.", cpe, n, lanes[0])
			}
		}
	}
}

// list gives the known fields as libspc labels them.
func (s *spot) list(fields []*field) string {
	var parts []string
	for _, f := range fields {
		if value, ok := s.value(f); ok && f.text(value) != "" {
			parts = append(parts, f.label+" "+f.text(value))
		}
	}
	return strings.Join(parts, ", ")
}

// culprit records the CPE that a section names, and returns it for a sentence.
func (s *spot) culprit(e *Event, f *field) string {
	cpe, ok := s.value(f)
	if !ok {
		return "a CPE"
	}
	e.CPEs |= only(int(cpe))
	return only(int(cpe)).String()
}

func (s *spot) explainSDLB(e *Event) {
	s.check(e, "SDLB", sdlbFields)
	who, verb := s.culprit(e, sdlbCPE), "accessed"
	if request, ok := s.value(sdlbRequest); ok && sdlbRequest.text(request) != "" {
		e.Access = sdlbRequest.text(request)
		verb = [...]string{"read from", "wrote to", "did a fetch-and-add on", "did an atomic increment of", "did an atomic decrement of"}[request]
	}
	source, _ := s.value(sdlbSource)
	switch source {
	case fromCPE:
		e.fact("The access was a load, store or atomic of %s itself, not a DMA transfer.", who)
	case fromFetch:
		e.fact("The request came from the ibox, which probably means the fetch of an instruction.")
		e.advise(IllegalInstruction)
	case fromDMA:
		who = "a DMA transfer of " + who
		e.cause("The transfer's main-memory address, length or stride takes it past its array.")
	}
	if outside, _ := s.value(sdlbOutOfRange); outside != 0 {
		e.fact("Address translation (the SDLB) refused it as out of range: nothing is mapped there for the CPEs.")
	}
	if forbidden, _ := s.value(sdlbForbidden); forbidden != 0 {
		e.fact("Address translation (the SDLB) refused it for lack of permission.")
	}
	bits, ok := s.value(sdlbAddress)
	if !ok {
		e.Summary = fmt.Sprintf("%s %s a main-memory address that is unmapped or forbidden", who, verb)
		return
	}
	address := bits << sdlbAddress.shift
	e.Address = &address
	e.Summary = fmt.Sprintf("%s %s %s", who, verb, e.describeData(address))
	e.fact("The hardware drops the low 4 bits, so the address is between %#x and %#x.", address, address+15)
	e.explainBadAddress(address)
}

func (s *spot) explainDMA(e *Event) {
	s.check(e, "DMA", dmaFields)
	e.Summary = "the hardware rejected a DMA transfer of " + s.culprit(e, dmaCPE)
	if s.errors != 0 {
		e.Summary += ": " + s.errors.String()
	} else {
		e.missing("The %s lines, which give the hardware's objection.", dmaErrLabel)
	}
	if op, ok := s.value(dmaOp); ok && op < 4 {
		e.Access = [...]string{"write", "read"}[op%2]
	}
	if fields := s.list(dmaFields[1 : len(dmaFields)-1]); fields != "" {
		e.fact("The descriptor (addresses and mask in hex): %s.", fields)
	}
	if address, ok := s.value(dmaMemory); ok {
		e.Address = &address
		e.fact("Its main-memory address is %s.", e.describeData(address))
	}
	s.checkDescriptor(e)
	if pc, ok := s.value(dmaPC); ok && pc != 0 {
		e.cause("The transfer was probably issued at %s. How DMA_PC encodes the address is a guess.", e.describeCode(textBase+4*pc))
	}
}

// checkDescriptor finds the offending values in the descriptor itself.
func (s *spot) checkDescriptor(e *Event) {
	for bit, f := range []*field{dmaLDM, dmaMemory, dmaSize, dmaBlock, dmaStride} {
		value, ok := s.value(f)
		flagged := s.errors&(DMALDMUnaligned<<bit) != 0
		if ok && value%4 != 0 {
			e.fact("%s %s is not a multiple of 4.", f.label, f.text(value))
		} else if ok && flagged {
			e.conflict("The hardware reports %q, but %s %s is a multiple of 4.", dmaErrorTexts[bit].libspc, f.label, f.text(value))
		}
	}
	size, hasSize := s.value(dmaSize)
	start, hasStart := s.value(dmaLDM)
	mode, hasMode := s.value(dmaMode)
	switch negative := uint64(1) << (dmaSize.size - 1); {
	case hasSize && size == 0:
		e.cause("A CPE whose share of the work is empty still issues its transfer. Skip it when the length is 0.")
	case size >= negative:
		e.fact("As a signed 24-bit number, the length is %d.", int64(size)-int64(2*negative))
	case hasSize && hasStart && hasMode && DMAMode(mode) <= BroadcastMode && start+size > ldmSize:
		e.fact("%d bytes from LDM address %#x end %d bytes past the 64 KB of LDM.", size, start, start+size-ldmSize)
	}
}

func (n spotNotice) explain(e *Event) {
	e.Side, e.notice, e.node = CPE, true, n.node
	e.Signal = max(n.signal, 0)
	switch {
	case n.vector != 0:
		t := sw5Trap(setBits(n.vector)[0])
		e.Kind, e.Summary = t.kind, "the CPEs hit "+t.meaning
		e.fact("libspc reports: %s.", libspcNames(n.vector))
	case n.signal == cpeExceptionSignal || n.signal == unknown:
		e.Kind, e.Summary = OtherException, "libspc wrote a dump of the CPEs"
	default:
		e.Kind, e.Summary = Snapshot, fmt.Sprintf("libspc wrote a snapshot of the CPEs on signal %d", n.signal)
	}
	e.missing("The dump itself, with the CPEs, PCs and addresses. It went to a file.")
	e.step("Run swsim decode on %s.", n.path)
}
