package foreign

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Load maps a relocatable object that is position-independent, has no variables, and needs no other.
func Load(contents []byte) (*Object, error) {
	file, err := elf.NewFile(bytes.NewReader(contents))
	if err != nil {
		return nil, err
	}
	if file.Type != elf.ET_REL || file.Machine != elf.EM_X86_64 || file.Class != elf.ELFCLASS64 {
		return nil, fmt.Errorf("the file is %v for %v", file.Type, file.Machine)
	}
	l := loader{file: file, offsets: map[elf.SectionIndex]uint64{}}
	if l.symbols, err = file.Symbols(); err != nil {
		return nil, err
	}
	if err := l.layOut(); err != nil {
		return nil, err
	}
	for _, section := range file.Sections {
		if err := l.relocate(section); err != nil {
			return nil, err
		}
	}
	return l.object()
}

type loader struct {
	file    *elf.File
	symbols []elf.Symbol
	image   []byte
	offsets map[elf.SectionIndex]uint64 // of the sections in the image
}

func (l *loader) layOut() error {
	for i, section := range l.file.Sections {
		if section.Flags&elf.SHF_ALLOC == 0 || section.Size == 0 {
			continue
		}
		if section.Flags&elf.SHF_WRITE != 0 {
			return fmt.Errorf("the section %s has variables", section.Name)
		}
		data, err := section.Data()
		if err != nil {
			return err
		}
		padding := -uint64(len(l.image)) & (max(section.Addralign, 1) - 1)
		l.image = append(l.image, make([]byte, padding)...)
		l.offsets[elf.SectionIndex(i)] = uint64(len(l.image))
		l.image = append(l.image, data...)
	}
	return nil
}

// relocate applies a section of relocations, and passes over any other.
func (l *loader) relocate(section *elf.Section) error {
	target, isLoaded := l.offsets[elf.SectionIndex(section.Info)]
	if section.Type != elf.SHT_RELA || !isLoaded {
		return nil
	}
	relocations := make([]elf.Rela64, section.Size/uint64(unsafe.Sizeof(elf.Rela64{})))
	if err := binary.Read(section.Open(), binary.LittleEndian, relocations); err != nil {
		return err
	}
	for _, r := range relocations {
		kind := elf.R_X86_64(elf.R_TYPE64(r.Info))
		if kind != elf.R_X86_64_PC32 && kind != elf.R_X86_64_PLT32 {
			return fmt.Errorf("it has a relocation of the kind %v", kind)
		}
		symbol := l.symbols[elf.R_SYM64(r.Info)-1]
		start, isDefined := l.offsets[symbol.Section]
		if !isDefined {
			return fmt.Errorf("it needs %s", symbol.Name)
		}
		place := target + r.Off
		binary.LittleEndian.PutUint32(l.image[place:], uint32(start+symbol.Value+uint64(r.Addend)-place))
	}
	return nil
}

func (l *loader) object() (*Object, error) {
	memory, err := unix.Mmap(-1, 0, len(l.image), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return nil, err
	}
	copy(memory, l.image)
	o := &Object{memory, map[string]Function{}}
	if err := unix.Mprotect(memory, unix.PROT_READ|unix.PROT_EXEC); err != nil {
		o.Close()
		return nil, err
	}
	for _, symbol := range l.symbols {
		if start, isDefined := l.offsets[symbol.Section]; isDefined && elf.ST_TYPE(symbol.Info) == elf.STT_FUNC {
			o.symbols[symbol.Name] = Function(unsafe.Pointer(&memory[start+symbol.Value]))
		}
	}
	return o, nil
}

// Close releases the code, which must not be running.
func (o *Object) Close() { _ = unix.Munmap(o.memory) } // it cannot fail for a whole mapping
