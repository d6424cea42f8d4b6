package build

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"os"
	"slices"

	"swsim/internal/host/native"
	"swsim/internal/ir"
	"swsim/internal/ir/link"
)

// An object file of the stand-ins is ELF for no processor. It has the IR in a section, and a table
// of symbols beside it for nm, ar and libtool. The system's linker refuses it, as it should.

const irSection = ".swsim"

// The sections of an object, by their numbers.
var objectSections = []struct {
	name  string
	kind  elf.SectionType
	flags elf.SectionFlag
}{
	{}, {".text", elf.SHT_PROGBITS, elf.SHF_ALLOC | elf.SHF_EXECINSTR}, {".data", elf.SHT_PROGBITS, elf.SHF_ALLOC | elf.SHF_WRITE},
	{irSection, elf.SHT_PROGBITS, 0}, {".symtab", elf.SHT_SYMTAB, 0}, {".strtab", elf.SHT_STRTAB, 0},
}

const textNumber, dataNumber, irNumber, symbolsNumber, namesNumber = 1, 2, 3, 4, 5

// Object returns the object file of some units, whose IR is text.
func Object(units []*ir.Unit, text []byte) []byte {
	names := []byte{0}
	addName := func(name string) uint32 {
		start := len(names)
		names = append(append(names, name...), 0)
		return uint32(start)
	}
	table := []elf.Sym64{{}}
	for _, s := range link.Symbols(units) {
		entry := elf.Sym64{Name: addName(s.Name), Info: elf.ST_INFO(elf.STB_GLOBAL, elf.STT_FUNC), Shndx: textNumber}
		if s.Data != nil {
			entry = elf.Sym64{Name: entry.Name, Info: elf.ST_INFO(elf.STB_GLOBAL, elf.STT_OBJECT), Shndx: dataNumber, Size: uint64(s.Data.Size)}
		}
		switch s.Linkage {
		case ir.Imported:
			entry = elf.Sym64{Name: entry.Name, Info: elf.ST_INFO(elf.STB_GLOBAL, elf.STT_NOTYPE)}
		case ir.Common:
			entry.Shndx = uint16(elf.SHN_COMMON)
			entry.Value = uint64(s.Data.Align)
		case ir.Weak:
			entry.Info = elf.ST_INFO(elf.STB_WEAK, elf.ST_TYPE(entry.Info))
		}
		table = append(table, entry)
	}
	sections := make([]elf.Section64, len(objectSections))
	for i, s := range objectSections[1:] {
		sections[1+i] = elf.Section64{Name: addName(s.name), Type: uint32(s.kind), Flags: uint64(s.flags), Addralign: 1}
	}
	symbols, _ := binary.Append(nil, binary.LittleEndian, table) // its type has a fixed size, as do those below
	sections[symbolsNumber].Link = namesNumber
	sections[symbolsNumber].Info = 1 // the first that is not local
	sections[symbolsNumber].Entsize = elf.Sym64Size

	header := elf.Header64{Type: uint16(elf.ET_REL), Version: uint32(elf.EV_CURRENT), Shnum: uint16(len(sections)), Shstrndx: namesNumber}
	copy(header.Ident[:], append([]byte(elf.ELFMAG), byte(elf.ELFCLASS64), byte(elf.ELFDATA2LSB), byte(elf.EV_CURRENT)))
	header.Ehsize = uint16(binary.Size(header))
	header.Shentsize = uint16(binary.Size(sections[0]))
	header.Shoff = uint64(header.Ehsize)
	start := header.Shoff + uint64(binary.Size(sections))
	var contents []byte
	add := func(number int, data []byte) {
		sections[number].Off = start + uint64(len(contents))
		sections[number].Size = uint64(len(data))
		contents = append(contents, data...)
	}
	add(symbolsNumber, symbols)
	add(namesNumber, names)
	add(irNumber, text)
	file, _ := binary.Append(nil, binary.LittleEndian, header)
	file, _ = binary.Append(file, binary.LittleEndian, sections)
	return append(file, contents...)
}

// isOwnObject reports whether a file starts as Object makes one.
func isOwnObject(head []byte) bool {
	var header elf.Header64
	_, err := binary.Decode(head, binary.LittleEndian, &header)
	return err == nil && native.IsELF(head) && elf.Machine(header.Machine) == elf.EM_NONE
}

// textOfObject undoes Object.
func textOfObject(name string, data []byte) ([]byte, error) {
	file, err := elf.NewFile(bytes.NewReader(data))
	if err == nil && file.Section(irSection) != nil && file.Section(irSection).Flags&elf.SHF_COMPRESSED == 0 {
		if text, err := file.Section(irSection).Data(); err == nil {
			return text, nil
		}
	}
	return nil, fmt.Errorf("%s is damaged: build it again", name)
}

// isForRealMachine reports whether a library holds the code of another processor.
func isForRealMachine(path string) bool {
	data, _ := os.ReadFile(path) // its reader will report an error
	entries, _ := unpack(data)
	return slices.ContainsFunc(append(entries, entry{data: data}), func(e entry) bool {
		return native.IsELF(e.data) && !isOwnObject(e.data) && native.FormatOf(e.data) == native.Unusable
	})
}
