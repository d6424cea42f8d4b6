package decoder

import (
	"errors"
	"io"
	"strconv"
	"strings"

	"swsim/internal/host/lazy"
)

var (
	// 963: 0000004ff0410120 744 FUNC GLOBAL DEFAULT [<other>: 80] 1 slave_func
	readelfRow = lazy.Regexp(`^\d+: ([0-9a-f]{8,16}) (\w+) (FUNC|OBJECT|NOTYPE) \w+ \w+ (?:\[[^\]]*\] )?\d+ (.+)`)
	// 0000004ff042e6e0 l F .text 0000000000000068 0x80 read_int
	objdumpRow = lazy.Regexp(`^([0-9a-f]{16}) (?:[lguw!]+ )?(?:[FO] )?([._]\S+) ([0-9a-f]{16}) (?:0x\w+ |\.hidden )*(.+)`)
	// 0000004ff0410120 00000000000002e8 T slave_func /src/slave.c:22
	nmRow = lazy.Regexp(`^(?:\S+:)?([0-9a-f]{8,16}) (?:([0-9a-f]{8,16}) )?([TtWwDdBbRrGgSsVv]) (.+?)(?: \S+:\d+)?$`)

	// A disassembly has labels and instructions, and with -l, source lines.
	labelRow       = lazy.Regexp(`^([0-9a-f]{8,16}) <(.+)>:$`)
	sourceRow      = lazy.Regexp(`^(\S+\.\w+):(\d+)(?: \(discriminator \d+\))?$`)
	instructionRow = lazy.Regexp(`^([0-9a-f]{8,16}): `)
)

// ReadListing reads the saved output of nm, readelf -s, objdump -t or
// objdump -d. Only objdump -dl gives lines: the line that nm -l adds is that
// of a function's start, not of a PC inside it.
func ReadListing(r io.Reader) (Symbols, error) {
	var l listing
	var cleaned []byte
	err := eachLine(r, func(raw []byte, _ int, _ bool) {
		cleaned = clean(cleaned[:0], raw)
		l.read(string(cleaned))
	})
	if err != nil {
		return nil, err
	}
	if l.symbols == nil {
		return nil, errors.New("no symbols found: expected the output of nm, readelf -sW, objdump -t or objdump -dl; for an executable use --exe")
	}
	l.index()
	return &l.table, nil
}

type listing struct {
	table
	source   Location // of the instructions that follow
	function int      // one more than the index of the symbol being disassembled
}

func (l *listing) read(text string) {
	if m := instructionRow().FindStringSubmatch(text); m != nil {
		pc, _ := parseHex(m[1])
		l.addInstruction(pc)
	} else if m := readelfRow().FindStringSubmatch(text); m != nil {
		size, _ := strconv.ParseUint(m[2], 0, 64)
		start, _ := parseHex(m[1])
		l.add(m[1], size, m[4], m[3] == "FUNC" || m[3] == "NOTYPE" && segmentOf(start).code)
	} else if m := objdumpRow().FindStringSubmatch(text); m != nil {
		size, _ := parseHex(m[3])
		l.add(m[1], size, m[4], strings.HasPrefix(m[2], ".text") || strings.HasSuffix(m[2], "_fn") || m[2] == ".init" || m[2] == ".fini")
	} else if m := nmRow().FindStringSubmatch(text); m != nil {
		size, _ := parseHex(m[2])
		l.add(m[1], size, m[4], strings.Contains("TtWw", m[3]))
	} else if m := labelRow().FindStringSubmatch(text); m != nil {
		before := len(l.symbols)
		if l.add(m[1], 0, m[2], true); len(l.symbols) > before {
			l.source, l.function = Location{}, len(l.symbols)
		}
	} else if m := sourceRow().FindStringSubmatch(text); m != nil {
		l.source = Location{File: m[1], Line: parseNumber(m[2])}
	}
}

func (l *listing) add(address string, size uint64, name string, code bool) {
	s := symbol{name: name, size: size}
	s.start, _ = parseHex(address)
	if code {
		s.side = sideOfFunction(name)
	}
	l.addSymbol(s)
}

func (l *listing) addInstruction(pc uint64) {
	const instructionSize = 4
	end := pc + instructionSize
	if l.function > 0 && pc >= l.symbols[l.function-1].start {
		l.symbols[l.function-1].size = end - l.symbols[l.function-1].start
	}
	if n := len(l.lines); n > 0 && l.lines[n-1] == (lineRange{l.lines[n-1].start, pc, l.source.File, l.source.Line}) {
		l.lines[n-1].end = end
	} else if l.source.File != "" {
		l.lines = append(l.lines, lineRange{pc, end, l.source.File, l.source.Line})
	}
}
