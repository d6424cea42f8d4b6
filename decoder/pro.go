package decoder

import (
	"fmt"
	"strings"

	"swsim/internal/lazy"
)

var proFormats = [][]format{
	opening(func() block { return &proReport{node: unknown} }, "UNIT_S", "slave core ", "Exception Vector"),
}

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

var (
	unitLine      = lazy.Regexp(`UNIT_(SCORE|SARRAY) exception(?:.*?array=(\d+))?(?:, core_map=(0x[0-9a-f]+),)?(?:.* on cpu (\w+)\.)?`)
	coreLine      = lazy.Regexp(`slave core (\d+): ([^,]*), vector=(\w*)(?:, PC=(0x\w*)(?:: (.*?)\.?$)?)?`)
	detailAddress = lazy.Regexp(`\(address (0x[0-9a-f]{1,16})\)`)
	vectorLine    = lazy.Regexp(`Exception Vector=(0x[0-9a-f]+)(\.?)`)
)

func (r *proReport) faults() (faults []fault) {
	for _, c := range r.cores {
		faults = append(faults, fault{c.cpe, c.pc, c.hasPC, r.vector})
	}
	return faults
}

func (r *proReport) take(l line) bool {
	if !l.hasKeyword {
		return false
	}
	if m := unitLine().FindStringSubmatch(l.text); m != nil {
		if r.unit != "" || r.cores != nil || r.vector != 0 {
			return false
		}
		mask, _ := parseHex(m[3])
		r.unit, r.array, r.mask, r.node = m[1], parseNumber(m[2]), CPESet(mask), parseNode(m[4])
		return true
	}
	if m := coreLine().FindStringSubmatch(l.text); m != nil {
		cpe, ok := parseCPE(m[1])
		if !ok || faultingCPEs(r.faults()).Has(cpe) || r.vector != 0 && !r.mask.Has(cpe) {
			return false
		}
		c := proCore{fault: fault{cpe: cpe}, unit: m[2], detail: m[5]}
		c.vector, _ = parseHex(m[3])
		c.pc, c.hasPC = parsePC(m[4])
		r.cores = append(r.cores, c)
		return true
	}
	m := vectorLine().FindStringSubmatch(l.text)
	if m == nil || r.vector != 0 && r.mask == 0 {
		return false
	}
	// Without its full stop, a vector may have lost zeros and name other bits.
	if vector, _ := parseHex(m[1]); m[2] != "" || l.ended {
		r.vector |= vector
	}
	return true
}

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
	if r.vector == 0 {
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
		if strings.Contains(detail, proAlignmentDetail) {
			e.fact("So the LDM side of a transfer was not aligned to 4 bytes.")
			e.cause("This message has also been seen with a length of 0, with a buffer from malloc instead of ldm_malloc, and when LDM ran out.")
			e.step("Check the result of each ldm_malloc, and that every buffer is freed.")
		}
	}
}

const proAlignmentDetail = "accessed local LDM with 1B/2B alignment"
