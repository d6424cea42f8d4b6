package decoder

import (
	"fmt"
	"strings"
	"unicode"
)

// Where the CPE code of an executable starts on each chip. A simulated
// program that numbers its PCs from here has them in the real range.
const (
	CPEText    = imageBase + 0x120
	ProCPEText = proImageBase + 0x120
)

const (
	ldmSize      = 64 << 10
	privateBase  = 0x2000000000
	textBase     = 0x4ff0000000
	imageBase    = textBase + 0x410000
	sharedBase   = 0x5000000000
	sharedEnd    = sharedBase + 8<<30
	proTextBase  = 0x4ffff0000000
	proImageBase = proTextBase + 0x410000
)

// A segment is a range of the address map.
type segment struct {
	start, end uint64
	name       string
	code       bool // in a text segment
	image      bool // where an executable is loaded
}

// segments holds the maps of both chips, which do not overlap. The first
// match counts. Where a size is not known, the range is a generous one.
var segments = []segment{
	{start: 0, end: ldmSize, name: "the range of a CPE's own LDM"},
	{start: 0x120000000, end: 0x130000000, name: "the loader, or a program for the MPE alone", image: true},
	{start: privateBase, end: privateBase + 4<<30, name: "a CPE's private memory"},
	{start: textBase + 0x400, end: textBase + 0x800, name: "the stub through which CPEs make system calls", code: true, image: true},
	{start: textBase, end: imageBase, name: "the text segment, below the start of the program", code: true},
	{start: imageBase, end: sharedBase, name: "the program's text segment", code: true, image: true},
	{start: sharedBase, end: sharedEnd, name: "shared data (globals and the heap)"},
	{start: 0x5ff0000000, end: 0x6000000000, name: "the text segment of all-share mode", code: true, image: true},
	{start: 0x6000000000, end: 0x6000000000 + 32<<30, name: "cross space (the data of all-share mode)"},
	{start: 0x8000000000, end: 0xc000000000, name: "I/O space (the MPE's window on LDMs and control registers)"},

	{start: 0x400000000000, end: 0x410000000000, name: "private memory of the SW26010-Pro"},
	{start: proTextBase, end: proImageBase, name: "the SW26010-Pro's text segment, below the start of the program", code: true},
	{start: proImageBase, end: proTextBase + 64<<20, name: "the program's text segment (SW26010-Pro)", code: true, image: true},
	{start: 0x500000000000, end: 0x510000000000, name: "shared data of the SW26010-Pro (globals, the heap and the MPE's stack)"},
	{start: 0x580000000000, end: 0x590000000000, name: "cross space of the SW26010-Pro"},
}

var noSegment = segment{name: "no known segment"}

func segmentOf(address uint64) segment {
	for _, s := range segments {
		if s.start <= address && address < s.end {
			return s
		}
	}
	return noSegment
}

func (e *Event) lookup(address uint64) Location {
	if e.symbols == nil {
		return Location{}
	}
	at, _ := e.symbols.Lookup(address)
	at.Symbol, at.File = printable(at.Symbol), printable(at.File)
	return at
}

// printable keeps names from an executable from steering a terminal.
func printable(name string) string {
	return strings.Map(func(c rune) rune {
		if !unicode.IsGraphic(c) {
			return unicode.ReplacementChar
		}
		return c
	}, name)
}

// describeData places an address: "0x5000004040, in shared data (a+0x10)".
func (e *Event) describeData(address uint64) string {
	text := fmt.Sprintf("%#x, in %s", address, segmentOf(address).name)
	if at := e.lookup(address); at.Symbol != "" {
		text += ": " + at.String()
	}
	return text
}

// describeCode places a PC, as exactly as the symbols allow.
func (e *Event) describeCode(pc uint64) string {
	return fmt.Sprintf("%#x, %s", pc, e.placeCode(pc))
}

func (e *Event) placeCode(pc uint64) string {
	at, s := e.lookup(pc), segmentOf(pc)
	switch {
	case at.Side != "":
		return fmt.Sprintf("in %v, %s code", at, at.Side.name())
	case at != Location{}:
		return "in " + at.String()
	case s.image && e.Spawned != nil && segmentOf(e.Spawned.PC) == s:
		return fmt.Sprintf("%+#x from the last function spawned", int64(pc-e.Spawned.PC))
	case s.image && e.symbols != nil:
		return "in " + s.name + ", but in no function of this executable"
	}
	return "in " + s.name
}

// explainBadAddress says what an address that the SDLB refused suggests.
func (e *Event) explainBadAddress(address uint64) {
	switch s := segmentOf(address); {
	case address < ldmSize:
		e.cause("A null pointer with a small offset, or an LDM address used as a main-memory address, as when the two are swapped in a DMA call.")
	case s.code:
		e.cause("A store to a constant, such as a literal passed as a Fortran argument, or a function's address used as data.")
	case s != noSegment:
		e.cause("The segment is mapped only as far as the job asked, so this is probably an index past the end of an array, or freed memory.")
	case address-privateBase >= sharedBase && address-privateBase < sharedEnd:
		e.cause("The address equals the base of CPE private memory, %#x, plus the shared address %#x. So a shared variable may have been addressed as a thread-local one, as can happen when the link mixes two runtimes or two definitions of a symbol.", privateBase, address-privateBase)
		e.step("Link without -zmuldefs (--allow-multiple-definition), and look at the duplicate symbols that the linker then reports.")
	case address >= 1<<28 && address < 1<<32:
		e.cause("The address fits in 32 bits: a pointer may have passed through an int, or come from an undeclared function.")
	}
}
