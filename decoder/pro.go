package decoder

import (
	"cmp"
	"fmt"
	"strings"

	"swsim/internal/host/lazy"
)

// A proReport is an exception on the CPEs of a SW26010-Pro.
type proReport struct {
	unit        string // SCORE for single CPEs, SARRAY for the cluster; empty if absent
	array, node int
	mask        CPESet
	cores       []proCore
	vector      uint64
}

// A proCore is a "slave core" line.
type proCore struct {
	fault        // its vector is the unit's own, whose bits are not known
	unit, detail string
}

// faults trusts the name on a core's own line over the vector, which is for all cores.
func (r *proReport) faults() (faults []fault) {
	for _, c := range r.cores {
		faults = append(faults, fault{c.cpe, c.pc, c.hasPC, cmp.Or(namedVector(c.unit), r.vector)})
	}
	return faults
}

// namedVector returns the bit of an exception that is given by name, such as ACV1, or 0.
func namedVector(name string) uint64 {
	families := []struct {
		prefix       string
		first, count uint64
	}{{"OVPC", 15, 2}, {"ACV", 20, 15}, {"IACV", 35, 2}}
	for _, family := range families {
		digit, found := strings.CutPrefix(name, family.prefix)
		n, ok := parseHex(digit)
		if found && ok && n < family.count {
			return 1 << (family.first + n)
		}
	}
	if name == "UNALIGN" {
		return 1
	}
	return 0
}

var detailAddress = lazy.Regexp(`\(address (0x[0-9a-f]{1,16})\)`)

func (r *proReport) explain(e *Event) {
	e.Side, e.Kind, e.node = CPE, OtherException, r.node
	faults := r.faults()
	detailed := faultingCPEs(faults)
	for _, cpe := range (r.mask &^ detailed).List() {
		faults = append(faults, fault{cpe: cpe, vector: r.vector})
	}
	switch {
	case faults != nil:
		e.explainFaults(faults, proTrap)
	case r.vector != 0:
		t := proTrap(setBits(r.vector)[0])
		e.Kind, e.Summary = t.kind, "the CPEs hit "+t.meaning
		e.missing("Which CPE faulted, and its PC.")
	case r.unit == "SARRAY":
		e.Summary = "the CPE cluster as a whole faulted (UNIT_SARRAY)"
		e.fact("The fault is reported for the whole array of CPEs, not for one of them.")
		e.cause("A DMA transfer that runs past its array in main memory, above all if only large inputs fail. Check index arithmetic for overflow.")
		e.missing("The CPE, its PC and the address: this message does not give them.")
	default:
		e.Summary = "a CPE exception"
		e.missing("Which CPE faulted, and its PC.")
	}
	e.fact("This is the message format of the SW26010-Pro.")
	if r.mask != 0 {
		e.fact("The core map %#x names %v.", uint64(r.mask), r.mask)
		if extra := detailed &^ r.mask; extra != 0 {
			e.conflict("%s reported, but not in the core map. The lines may belong to different failures.", extra.are())
		}
	}
	for _, bit := range setBits(r.vector) {
		e.fact("Bit %d of the exception vector %#x means %s.", bit, r.vector, proTrap(bit).meaning)
	}
	if r.vector == 0 && (len(faults) == 0 || faults[0].vector == 0) {
		e.missing("The \"Exception Vector\" line, which gives the kind of exception.")
	}
	r.explainDetails(e)
	e.groupFaultPCs(faults)
	e.adviseOnKind()
}

func (r *proReport) explainDetails(e *Event) {
	var details []string
	cpes := map[string]CPESet{}
	for _, c := range r.cores {
		if c.detail == "" {
			continue
		}
		detail := fmt.Sprintf("%s: %s", c.unit, c.detail)
		if cpes[detail] == 0 {
			details = append(details, detail)
		}
		cpes[detail] |= only(c.cpe)
	}
	for _, detail := range details {
		e.identity += detail
		e.fact("The report for %v reads %q.", cpes[detail], detail)
		if strings.HasPrefix(detail, "DMA") && e.Kind == OtherException {
			e.Kind = DMADescriptor
		}
		var digits string
		if e.Kind == SDLB && capture(detailAddress, detail, &digits) {
			address, _ := parseHex(digits)
			e.Address = &address
			e.fact("The address is %s.", e.describeData(address))
			e.explainBadAddress(address)
		}
		if strings.HasPrefix(detail, "ACV1:") {
			e.cause("If the PC is near the start of a function, the usual cause is a stack that outgrew LDM.")
		}
		if strings.Contains(detail, proAlignmentDetail) {
			e.fact("So the LDM side of a transfer was not aligned to 4 bytes.")
			e.cause("This message has also been seen with a length of 0, with a buffer from malloc instead of ldm_malloc, and when LDM ran out.")
			e.step("Check the result of each ldm_malloc, and that every buffer is freed.")
		}
	}
}

const proAlignmentDetail = "accessed local LDM with 1B/2B alignment"
