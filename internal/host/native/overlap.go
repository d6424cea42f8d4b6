package native

import (
	"bytes"
	"cmp"
	"debug/elf"
	"encoding/binary"
	"slices"
	"strings"
)

// StartsThreads reports whether an input does so, by POSIX, the C++ library or OpenMP.
func (in *Input) StartsThreads() bool {
	return slices.ContainsFunc(in.Needs(), func(name string) bool {
		return name == "pthread_create" || name == "thrd_create" || name == "__kmpc_fork_call" ||
			strings.HasPrefix(name, "GOMP_parallel") || strings.HasPrefix(name, "_ZNSt6thread15_M_start_thread")
	})
}

// AlwaysFollows reports whether each use that an input makes of a first function is a call, with a call of
// a second one straight after it. Between a spawn and a join, for instance, the host then touches nothing.
func (in *Input) AlwaysFollows(isFirst, isSecond func(name string) bool) bool {
	if len(in.Objects) == 0 {
		return !slices.ContainsFunc(in.Needs(), isFirst)
	}
	return !slices.ContainsFunc(in.Objects, func(o *Object) bool {
		return slices.ContainsFunc(o.needs(), isFirst) && !o.alwaysFollows(isFirst, isSecond)
	})
}

func (o *Object) alwaysFollows(isFirst, isSecond func(name string) bool) bool {
	file, err := elf.NewFile(bytes.NewReader(o.Code))
	if err != nil {
		return false
	}
	symbols, _ := file.Symbols() // needs has read them
	for _, section := range file.Sections {
		if section.Type != elf.SHT_RELA || int(section.Info) >= len(file.Sections) {
			continue
		}
		target := file.Sections[section.Info]
		if target.Flags&elf.SHF_ALLOC == 0 {
			continue
		}
		references := readReferences(section, symbols)
		code, _ := target.Data() // without it no reference is a call
		for i, first := range references {
			if !isFirst(first.name) {
				continue
			}
			if i+1 == len(references) || !isSecond(references[i+1].name) || !areAdjacentCalls(code, first.offset, references[i+1].offset) {
				return false
			}
		}
	}
	return true
}

// A reference is a place in a section that the linker fills with the address of a name.
type reference struct {
	name   string
	offset uint64
}

// readReferences returns those of a section of relocations, in order.
func readReferences(section *elf.Section, symbols []elf.Symbol) (references []reference) {
	data, _ := section.Data() // the linker will say what is wrong with it
	relocations := make([]elf.Rela64, len(data)/binary.Size(elf.Rela64{}))
	_, _ = binary.Decode(data, binary.LittleEndian, relocations) // they fit
	for _, r := range relocations {
		if number := int(elf.R_SYM64(r.Info)); number > 0 && number <= len(symbols) {
			references = append(references, reference{symbols[number-1].Name, r.Off})
		}
	}
	slices.SortFunc(references, func(a, b reference) int { return cmp.Compare(a.offset, b.offset) })
	return references
}

// areAdjacentCalls reports whether two offsets are the operands of successive call instructions.
func areAdjacentCalls(code []byte, first, second uint64) bool {
	const opcode, size = 0xe8, 5
	return first > 0 && second == first+size && second <= uint64(len(code)) && code[first-1] == opcode && code[second-1] == opcode
}
