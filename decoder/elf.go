package decoder

import (
	"debug/dwarf"
	"debug/elf"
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

// addLines reads the line table of every compilation unit that can be read.
//
// The abbreviation table of the vendor's start-up code has no terminator,
// which ends any walk over all units. So this steps from unit to unit by their
// lengths, with a fresh reader for each. It also indexes all rows, since the
// units of sw5cc have no address ranges to search by.
func (t *table) addLines(f *elf.File) {
	section := f.Section(".debug_info")
	if section == nil {
		return
	}
	info, err := section.Data()
	if err != nil {
		return
	}
	data, err := f.DWARF()
	if err != nil {
		return
	}
	const lengthSize, headerSize = 4, 11
	for unit := 0; unit+headerSize < len(info); unit += lengthSize + int(f.ByteOrder.Uint32(info[unit:])) {
		first := unit + headerSize
		if version := f.ByteOrder.Uint16(info[unit+lengthSize:]); version >= 5 {
			first++
		}
		entries := data.Reader()
		entries.Seek(dwarf.Offset(first))
		entry, err := entries.Next()
		if err != nil || entry == nil {
			continue
		}
		if rows, err := data.LineReader(entry); err == nil && rows != nil {
			t.addRows(rows)
		}
	}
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
