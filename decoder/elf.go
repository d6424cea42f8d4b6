package decoder

import (
	"debug/dwarf"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// sunwayMachines are the values of e_machine in Sunway executables.
var sunwayMachines = []elf.Machine{0x9906, 0x9916, elf.EM_ALPHA}

// ReadELF reads the symbols and line tables of a Sunway executable.
func ReadELF(r io.ReaderAt) (Symbols, error) {
	f, err := elf.NewFile(r)
	switch {
	case err != nil:
		return nil, fmt.Errorf("not a whole ELF executable (%w); for a listing from nm, readelf or objdump use --symbols", err)
	case !slices.Contains(sunwayMachines, f.Machine):
		return nil, fmt.Errorf("not a Sunway executable: it is built for %v", f.Machine)
	case f.Type != elf.ET_EXEC && f.Type != elf.ET_DYN:
		return nil, errors.New("an object or core file, not the linked executable that ran")
	}
	t := new(table)
	symbols, err := f.Symbols()
	if err != nil && !errors.Is(err, elf.ErrNoSymbols) {
		return nil, fmt.Errorf("damaged symbol table: %w", err)
	}
	for _, s := range symbols {
		kind := elf.ST_TYPE(s.Info)
		if int(s.Section) >= len(f.Sections) || kind > elf.STT_FUNC {
			continue
		}
		var side Side
		if section := f.Sections[s.Section]; strings.HasPrefix(section.Name, ".text1") {
			side = CPE
		} else if section.Flags&elf.SHF_EXECINSTR != 0 {
			side = MPE
		} else if kind != elf.STT_OBJECT {
			continue
		}
		t.addSymbol(symbol{s.Name, s.Value, s.Size, side})
	}
	t.addLines(f)
	if t.symbols == nil && t.lines == nil {
		return nil, errors.New("the executable is stripped: it has no symbols and no line tables")
	}
	t.index()
	return t, nil
}

// addLines indexes the rows of every line table, since the units of sw5cc have
// no address ranges to search by. Each unit gets a fresh reader, so that one
// that is damaged costs only its own lines.
func (t *table) addLines(f *elf.File) {
	read := func(name string) []byte {
		section := f.Section(".debug_" + name)
		if section == nil {
			return nil
		}
		data, _ := section.Data() // a section that is cut off reads as far as it goes
		return data
	}
	info := read("info")
	units := findUnits(info)
	abbrev := terminateAbbreviations(read("abbrev"), units)
	data, err := dwarf.New(abbrev, nil, nil, info, read("line"), nil, nil, read("str"))
	if err != nil {
		return
	}
	for _, name := range []string{"addr", "line_str", "str_offsets", "rnglists"} {
		if data.AddSection(".debug_"+name, read(name)) != nil {
			return
		}
	}
	for _, u := range units {
		entries := data.Reader()
		entries.Seek(u.firstEntry)
		entry, err := entries.Next()
		if err != nil || entry == nil {
			continue
		}
		if rows, err := data.LineReader(entry); err == nil && rows != nil {
			t.addRows(rows)
		}
	}
}

// A unit is the header of a compilation unit in .debug_info.
type unit struct {
	firstEntry   dwarf.Offset
	abbrevOffset []byte // the header's own bytes
}

var order = binary.LittleEndian

func findUnits(info []byte) (units []unit) {
	const lengthSize, headerSize = 4, 11
	for at := 0; at+headerSize < len(info); at += lengthSize + int(order.Uint32(info[at:])) {
		u := unit{dwarf.Offset(at + headerSize), info[at+6:]}
		if version := order.Uint16(info[at+lengthSize:]); version >= 5 {
			u = unit{u.firstEntry + 1, info[at+8:]}
		}
		units = append(units, u)
	}
	return units
}

// terminateAbbreviations returns .debug_abbrev with a terminator after each
// table, and points the units at the new places. Some tables of the vendor's
// runtime have none, so a reader runs on into the next, whose codes override theirs.
func terminateAbbreviations(abbrev []byte, units []unit) (repaired []byte) {
	var starts []uint32
	for _, u := range units {
		starts = append(starts, order.Uint32(u.abbrevOffset))
	}
	slices.Sort(starts)
	starts = slices.Compact(starts)
	copied := 0
	for _, start := range starts {
		end := min(int(start), len(abbrev))
		repaired, copied = append(append(repaired, abbrev[copied:end]...), 0), end
	}
	for _, u := range units {
		start := order.Uint32(u.abbrevOffset)
		earlier, _ := slices.BinarySearch(starts, start)
		order.PutUint32(u.abbrevOffset, start+uint32(earlier)+1)
	}
	return append(append(repaired, abbrev[copied:]...), 0)
}

func (t *table) addRows(rows *dwarf.LineReader) {
	var previous, row dwarf.LineEntry
	for rows.Next(&row) == nil {
		if previous.File != nil && !previous.EndSequence && previous.Line > 0 && previous.Address < row.Address {
			t.lines = append(t.lines, lineRange{previous.Address, row.Address, previous.File.Name, previous.Line})
		}
		previous = row
	}
}
