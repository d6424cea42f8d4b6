package decoder

import (
	"strings"

	"swsim/internal/host/lazy"
)

var stockFormats = [][]format{
	opening(func() block { return new(speReport) }, "SPE ", "shot pc is", "slave_bitmap", "ldm stack underflow"),
	opening(func() block { return &cgReport{node: unknown} }, "exception !", "NO SPE EXCEPTION", "SDLB transform exc"),
}

// A speReport is the SW26010 runtime's report of exceptions on single CPEs.
type speReport struct {
	faults       []fault
	orphanPC     bool   // a PC whose "SPE n" line is cut off
	dmaType      string // empty if absent, like the next two
	stackPointer string
	stackSize    string
	stopped      CPESet
	complete     bool
}

var (
	speLine       = lazy.Regexp(`SPE (\d+) exception`)
	shotLine      = lazy.Regexp(`shot pc is :(?: (\w+)|$)`)
	dmaTypeLine   = lazy.Regexp(`DMA exception type is (-?\d+)`)
	underflowLine = lazy.Regexp(`ldm stack underflow, the stack pointer is now (-?\d+)\.`)
	preservedLine = lazy.Regexp(`Preserved stack is (\d+)B`)
	bitmapLine    = lazy.Regexp(`slave_bitmap 0x(-1|[0-9a-f]+) w`)
)

func (r *speReport) take(l line) bool {
	var last *fault
	if len(r.faults) > 0 {
		last = &r.faults[len(r.faults)-1]
	}
	var value string
	switch {
	case r.complete:
		return false
	case capture(speLine, l.text, &value):
		cpe, ok := parseCPE(value)
		if !ok || faultingCPEs(r.faults).Has(cpe) {
			return false
		}
		r.faults = append(r.faults, fault{cpe: cpe})
	case capture(shotLine, l.text, &value):
		if last == nil || last.hasPC {
			r.orphanPC = true
		} else {
			last.pc, last.hasPC = parsePC(value)
		}
	case capture(bitmapLine, l.text, &value):
		mask, ok := parseHex(value)
		if r.stopped, r.complete = CPESet(mask), true; !ok {
			r.stopped = allCPEs
		}
	case capture(dmaTypeLine, l.text, &r.dmaType),
		capture(underflowLine, l.text, &r.stackPointer),
		capture(preservedLine, l.text, &r.stackSize):
	case last != nil && last.vector == 0 && vendorVector(l.text) != 0:
		last.vector = vendorVector(l.text)
	default:
		return false
	}
	return true
}

func (r *speReport) explain(e *Event) {
	e.Side, e.Kind, e.Summary = CPE, OtherException, "a CPE exception"
	reported := faultingCPEs(r.faults)
	if r.faults != nil {
		e.explainFaults(r.faults, sw5Trap)
	} else if r.stopped != 0 {
		e.Summary = r.stopped.String() + " stopped on an exception"
	}
	e.CPEs |= r.stopped
	if r.stackPointer != "" {
		who := "a CPE"
		if e.CPEs != 0 {
			who = e.CPEs.String()
		}
		e.Kind, e.Summary = LDMOverflow, "the stack of "+who+" ran off the bottom of LDM"
		e.fact("The stack pointer is %s.", r.stackPointer)
	}
	if r.stackSize != "" {
		e.fact("%s bytes of LDM were reserved for the stack.", r.stackSize)
	}
	if r.dmaType != "" {
		e.fact("The runtime gives DMA exception type %s.", r.dmaType)
		if errors := DMAErrors(max(0, parseNumber(r.dmaType))) & allDMAErrors; errors != 0 {
			e.cause("If that number is the DMA check register, which is not established, then %v.", errors)
		}
	}
	if lost := r.stopped &^ reported; lost != 0 {
		e.missing("The report of %v, which the final mask lists as stopped.", lost)
	} else if r.orphanPC {
		e.missing("The line that says which CPE one of the PCs belongs to.")
	}
	if extra := reported &^ r.stopped; r.complete && extra != 0 {
		e.conflict("%s reported, but not in the mask of stopped CPEs. The output of several ranks may be mixed.", extra.are())
	}
	if r.complete {
		e.fact("After this report the runtime exits with status 0, so the job can look successful.")
	} else {
		e.missing("The report's last line (slave_bitmap), so more CPEs may have faulted.")
	}
	e.groupFaultPCs(r.faults)
	e.adviseOnKind()
}

// A cgReport is the SW26010 runtime's report of a fault of the core group.
type cgReport struct {
	node            int
	vector          uint64
	headed, unnamed bool
	complete        bool
}

var cgLine = lazy.Regexp(`CG ([\w.-]+) exception !`)

func (r *cgReport) take(l line) bool {
	named := r.vector != 0 || r.unnamed
	var host string
	switch {
	case r.complete:
		return false
	case capture(cgLine, l.text, &host):
		if r.headed || named {
			return false
		}
		r.headed, r.node = true, parseNode(host)
	case strings.Contains(l.text, "ERROR, NO SPE EXCEPTION"):
		r.complete = true
	case !named && strings.Contains(l.text, "Unknown Exception"):
		r.unnamed = true
	case !named && vendorVector(l.text) != 0:
		r.vector = vendorVector(l.text)
	default:
		return false
	}
	return true
}

func (r *cgReport) explain(e *Event) {
	t := unnamedTrap
	switch {
	case r.vector != 0:
		t = sw5Trap(setBits(r.vector)[0])
	case r.unnamed:
		t.meaning = "an exception that the runtime calls unknown"
		e.fact("The runtime has no name for this exception. Ignore any garbage after its message.")
		e.cause("The text does not show the cause. Faults of the whole core group usually come from a bad main-memory address or a DMA transfer.")
	default:
		e.missing("The line that names the exception.")
	}
	e.Side, e.Kind, e.node = CPE, t.kind, r.node
	e.Summary = "the CPEs of a core group hit " + t.meaning
	if r.headed || r.complete {
		e.fact("The fault is reported for the core group as a whole, and is not pinned on one CPE.")
		e.fact("After this report the runtime loops forever, so the job hangs until it is killed.")
		e.missing("The CPE, its PC and the address: the vendor's runtime does not print them.")
	} else {
		e.missing("The line before, which says whether one CPE or the core group faulted.")
	}
	if r.complete {
		e.fact("\"NO SPE EXCEPTION\" does not clear the CPEs: it only means that none of them has an exception of its own.")
	}
	e.adviseOnKind()
	e.step("On the machine, link libspc.a and run again: its dump gives the CPE, the address and all 64 PCs.")
}
