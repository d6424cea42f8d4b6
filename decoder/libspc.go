package decoder

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"swsim/internal/host/lazy"
)

// A section is a part of a libspc dump. They are printed in this order.
type section int

const (
	noSection section = iota
	exceptionSection
	spawnSection
	pcSection
	commSection
	sdlbSection
	dmaSection
	registerSection
)

var sectionTitles = [...]string{
	exceptionSection: "CPE Exception Encountered",
	spawnSection:     "Decoding CPE spots",
	pcSection:        "Decode of CPE PCs",
	commSection:      "Decode of register commiuncation status",
	sdlbSection:      "Decode of SDLB error spot",
	dmaSection:       "Decode of DMA error spot",
	registerSection:  "Decode of CPE registers",
}

const (
	dmaHappened  = "DMA Exception Happened"
	sdlbHappened = "SDLB Exception Happended"
	spawnedLabel = "Last function spawned "
	sdlbRawLabel = "TC_SDLB_ERR_SPOT"
	dmaRawLabel  = "DMACHK_FIELD"
	dmaErrLabel  = "ERR_DETECTED"
)

// A CommState says whether a CPE is blocked on register communication.
type CommState uint8

const (
	NotBlocked CommState = iota
	GetColumn
	GetRow
	Put
)

var commNames = []string{"", "GETC", "GETR", "PUT"}

// NumRegisters is the size of a CPE's register file.
const NumRegisters = 32

// Registers holds one CPE's 256-bit registers, low lane first.
type Registers [NumRegisters][4]uint64

// A fault is one CPE's exception.
type fault struct {
	cpe    int
	pc     uint64
	hasPC  bool
	vector uint64 // 0 if the text does not name the exception
}

func faultingCPEs(faults []fault) (set CPESet) {
	for _, f := range faults {
		set |= only(f.cpe)
	}
	return set
}

// A spotDump is what libspc writes to a cpe_spot.txt file.
type spotDump struct {
	spotContents
	section       section // being read
	cell          int     // a table index whose value was wrapped onto the next line
	cpe, register int     // being read in the register section
}

type spotContents struct {
	banners             [registerSection + 1]bool
	dmaFault, sdlbFault bool
	faults              []fault
	spawned             uint64
	hasSpawned          bool
	pcs                 [NumCPEs]uint64
	comm                [NumCPEs]CommState
	hasPC, hasComm      CPESet
	sdlb, dma           *spot
	registers           [NumCPEs]*Registers
	hasRegister         [NumCPEs]uint32
}

func newSpotDump() *spotDump { return &spotDump{cell: unknown, cpe: unknown, register: unknown} }

var spotFormats = [][]format{
	opening(func() block { return newSpotDump() },
		"CPE Exception Enc", "Decoding CPE", "Decode of ", "Exception Happen", ", PC=", spawnedLabel,
		" 4ff0", " 5ff0", "GETC", "GETR", "TC_SDLB_", "REQ_TYPE:", "SRC_TYPE:", dmaRawLabel, dmaErrLabel,
		"TRASFER_SIZE:", "REPLY_ADDR:", "CPE["),
	message("wrote CPE spots", `(?:NODE=([^,]*), CG=\d+\) )?wrote CPE spots to (\S+)(?: due to signal (\d+)(?: \((.*))?)?`, func(m []string) record {
		return spotNotice{node: parseNode(m[1]), path: m[2], signal: parseNumber(m[3]), vector: libspcVector(m[4])}
	}),
	message(stampLabel, stampLabel+`([0-9a-f]{16})`, func(m []string) record {
		fingerprint, _ := parseHex(m[1])
		return stamp(fingerprint)
	}),
}

// A spotNotice is the line on stdout that says where a dump went.
type spotNotice struct {
	node, signal int
	path         string
	vector       uint64
}

// A stamp ends a dump that swsim wrote, and identifies the program.
type stamp uint64

const stampLabel = "Simulated by swsim, program "

func (stamp) explain(*Event) {}

// skips reports whether a raw line only repeats a register in another
// notation. Most of a full dump is such lines.
func (d *spotDump) skips(raw []byte) bool {
	head := raw[:min(len(raw), 20)]
	return d.section == registerSection && (bytes.Contains(head, []byte("_value")) || bytes.Contains(head, []byte("B mark")))
}

var faultLine = lazy.Regexp(`CPE=(\d+), PC=(\(nil\)|0x\w*)?:? ?(.*)`)

func (d *spotDump) take(l line) bool {
	if d.takeRegister(l.text) {
		return true
	}
	for s := exceptionSection; s <= registerSection && l.hasKeyword; s++ {
		if strings.Contains(l.text, sectionTitles[s]) {
			if d.section >= s {
				return false
			}
			d.section, d.banners[s] = s, true
			return true
		}
	}
	if _, text, ok := strings.Cut(l.text, spawnedLabel); ok {
		if d.hasSpawned || !d.enter(spawnSection) {
			return false
		}
		d.spawned, d.hasSpawned = parsePC(text)
		return true
	}
	return l.hasKeyword && d.takeException(l.text) || d.takeRow(l.text) || d.takeField(l)
}

// enter moves on to section s, whose banner may be lost, unless it is past.
func (d *spotDump) enter(s section) bool {
	if d.section > s {
		return false
	}
	d.section = s
	return true
}

func (d *spotDump) takeException(text string) bool {
	if d.section > exceptionSection {
		return false
	}
	switch m := faultLine().FindStringSubmatch(text); {
	case strings.Contains(text, dmaHappened):
		d.dmaFault = true
	case strings.Contains(text, "SDLB Exception Happen"):
		d.sdlbFault = true
	case m != nil:
		cpe, ok := parseCPE(m[1])
		if !ok || faultingCPEs(d.faults).Has(cpe) {
			return false
		}
		f := fault{cpe: cpe, vector: libspcVector(m[3])}
		f.pc, f.hasPC = parsePC(strings.Replace(m[2], "(nil)", "0", 1))
		d.faults = append(d.faults, f)
	default:
		return false
	}
	return d.enter(exceptionSection)
}

type cell struct {
	cpe   int
	value string
}

// cells returns the last run of "index: value" cells with consecutive indices.
// That leaves out a prefix on the line, and an index that lost its first digit.
func (d *spotDump) cells(text string) (run []cell) {
	if d.cell != unknown {
		run = []cell{{cpe: d.cell}}
	}
	for word := range strings.FieldsSeq(text) {
		index, isIndex := strings.CutSuffix(word, ":")
		last := len(run) - 1
		if cpe, ok := parseCPE(index); isIndex && ok {
			if last >= 0 && run[last].cpe != cpe-1 {
				run = run[:0]
			}
			run = append(run, cell{cpe: cpe})
		} else if last >= 0 && run[last].value == "" {
			run[last].value = word
		}
	}
	return run
}

func (d *spotDump) takeRow(text string) bool {
	if d.section > commSection {
		return false
	}
	row := d.cells(text)
	d.cell = unknown
	return len(row) > 0 && (d.takePCs(row) || d.takeComm(row))
}

func (d *spotDump) takePCs(row []cell) bool {
	var found CPESet
	inText := 0
	pcs := d.pcs
	for _, c := range row {
		if pc, ok := parsePC(c.value); ok {
			pcs[c.cpe] = pc
			found |= only(c.cpe)
			if segmentOf(pc).code {
				inText++
			}
		}
	}
	// Away from its banner, a row must be unmistakable.
	expected := d.section == pcSection && (inText > 0 || len(row) == clusterSide)
	if found == 0 || found&d.hasPC != 0 || !expected && inText < 3 || !d.enter(pcSection) {
		return false
	}
	d.pcs, d.hasPC = pcs, d.hasPC|found
	if last := row[len(row)-1]; last.value == "" {
		d.cell = last.cpe
	}
	return true
}

func (d *spotDump) takeComm(row []cell) bool {
	var found CPESet
	comm := d.comm
	for i, c := range row {
		state := slices.Index(commNames, c.value)
		last := i == len(row)-1
		switch {
		case state < 0 && !last:
			return false
		case state > 0, state == 0 && (!last || c.cpe%clusterSide == clusterSide-1):
			comm[c.cpe] = CommState(state)
			found |= only(c.cpe)
		}
	}
	if found == 0 || found&d.hasComm != 0 || d.section != commSection && len(row) < clusterSide || !d.enter(commSection) {
		return false
	}
	d.comm, d.hasComm = comm, d.hasComm|found
	return true
}

func (d *spotDump) takeField(l line) bool {
	colon := strings.LastIndexByte(l.text, ':')
	if colon < 0 {
		return false
	}
	label, text := l.text[:colon], strings.TrimPrefix(l.text[colon+1:], " ")
	label = label[strings.LastIndexByte(label, ' ')+1:]
	switch {
	case label == sdlbRawLabel:
		return d.sdlb == nil && d.enterSpot(sdlbSection, &d.sdlb) && d.sdlb.takeSDLBRegister(text)
	case strings.HasPrefix(label, dmaRawLabel):
		return d.enterSpot(dmaSection, &d.dma) && d.dma.takeDMARegister(parseNumber(label[len(dmaRawLabel):]), text, l.ended)
	case label == dmaErrLabel:
		return d.enterSpot(dmaSection, &d.dma) && d.dma.takeError(text, l.ended)
	}
	labelled := func(f *field) bool { return f.label == label }
	if i := slices.IndexFunc(sdlbFields, labelled); i >= 0 && d.enterSpot(sdlbSection, &d.sdlb) {
		return d.sdlb.takeLine(sdlbFields[i], text, l.ended)
	}
	// Labels such as MODE are too common to believe outside their section.
	i := slices.IndexFunc(dmaFields, labelled)
	return i >= 0 && (d.section == dmaSection || d.section == noSection) &&
		d.enterSpot(dmaSection, &d.dma) && d.dma.takeLine(dmaFields[i], text, l.ended)
}

func (d *spotDump) enterSpot(s section, contents **spot) bool {
	if !d.enter(s) {
		return false
	}
	if *contents == nil {
		*contents = newSpot()
	}
	return true
}

// takeSDLBRegister believes only a value that names a source. One that lost
// digits, like one that recorded no fault, has zeros there.
func (s *spot) takeSDLBRegister(text string) bool {
	value, _ := parseHex(text)
	if raw := (rawBits{value}); raw.get(sdlbSource) != 0 {
		s.raw, s.known = raw, rawBits{math.MaxUint64}
	}
	return true
}

// takeDMARegister knows that libspc prints only the low 32 bits, but uses all
// 64 if it is given more.
func (s *spot) takeDMARegister(n int, text string, ended bool) bool {
	if n < 0 || n > 2 || s.known[n] != 0 {
		return false
	}
	if value, ok := parseHex(text); ok && (ended || len(text) == 8 || len(text) == 16) {
		s.raw[n], s.known[n] = value, math.MaxUint32
		if len(strings.TrimPrefix(text, "0x")) > 8 {
			s.known[n] = math.MaxUint64
		}
	}
	return true
}

func (s *spot) takeError(text string, ended bool) bool {
	for bit, e := range dmaErrorTexts {
		if text == e.libspc && (ended || text != "") {
			s.errors |= 1 << bit
		}
	}
	return true
}

func (s *spot) takeLine(f *field, text string, ended bool) bool {
	if _, repeated := s.lines[f]; repeated {
		return false
	}
	raw := f.text(s.raw.get(f))
	cutShort := s.known.get(f) == f.mask() && text != raw && strings.HasPrefix(raw, text)
	mayBeCut := !ended && f.names == nil && f != dmaPC && !strings.HasSuffix(text, ")")
	if value, ok := f.parse(text); ok && !cutShort && !mayBeCut {
		s.lines[f] = value
	}
	return true
}

// takeRegister reads "CPE[07]:", "$30( sp ):" and "hex : ...".
func (d *spotDump) takeRegister(text string) bool {
	if _, rest, ok := strings.Cut(text, "CPE["); ok && strings.HasSuffix(rest, "]:") {
		cpe, ok := parseCPE(strings.TrimSuffix(rest, "]:"))
		if !ok || cpe <= d.cpe {
			return false
		}
		d.cpe, d.register = cpe, unknown
		return d.enter(registerSection)
	}
	if d.cpe == unknown {
		return false
	}
	if _, rest, ok := strings.Cut(text, "$"); ok && strings.HasSuffix(rest, "):") {
		number, _, _ := strings.Cut(rest, "(")
		register := parseNumber(number)
		if register <= d.register || register >= NumRegisters {
			d.cpe = unknown // its header was cut out
			return false
		}
		d.register = register
		return true
	}
	const laneDigits = 16
	_, digits, ok := strings.Cut(text, "hex : ")
	if !ok || d.register == unknown || len(digits) != 4*laneDigits {
		return false
	}
	var lanes [4]uint64
	for i := range lanes {
		if lanes[3-i], ok = parseHex(digits[i*laneDigits:][:laneDigits]); !ok {
			return false
		}
	}
	if d.registers[d.cpe] == nil {
		d.registers[d.cpe] = new(Registers)
	}
	d.registers[d.cpe][d.register] = lanes
	d.hasRegister[d.cpe] |= 1 << d.register
	return true
}
