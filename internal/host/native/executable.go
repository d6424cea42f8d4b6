package native

import (
	"bytes"
	"cmp"
	"compress/flate"
	"debug/elf"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"
)

// An Executable is the native part of a program.
type Executable struct {
	SystemMPI bool
	// StartsThreads says that the program's own code does. It is not known of a shared library.
	StartsThreads bool
	// Exports holds the address of the stub of each simulated function that native code uses.
	Exports map[string]int64
	// Imports holds the address of each native function or variable that simulated code uses.
	Imports map[string]int64
	// Variables are those that simulated code can name.
	Variables map[string]Extent
	// End is the address after the last of its code and data.
	End int64

	code            []byte
	file            *elf.File
	text            Extent
	functions, data []Extent // in order of address
}

// An Extent is a range of the executable.
type Extent struct {
	Name        string // for the linker; "" if no symbol covers it
	Start, Size int64
}

// End returns the address after the extent.
func (e Extent) End() int64 { return e.Start + e.Size }

func newExecutable(code []byte, systemMPI bool) (*Executable, error) {
	file, err := elf.NewFile(bytes.NewReader(code))
	if err != nil {
		return nil, err
	}
	if file.Type != elf.ET_EXEC {
		return nil, errors.New("the system's linker has not fixed the address of the program: swsim needs GNU ld")
	}
	symbols, err := file.Symbols()
	if err != nil {
		return nil, err
	}
	e := &Executable{SystemMPI: systemMPI, Exports: map[string]int64{}, Imports: map[string]int64{}, Variables: map[string]Extent{}, code: code, file: file}
	for _, segment := range file.Progs {
		if segment.Type == elf.PT_LOAD {
			e.End = max(e.End, int64(segment.Vaddr+segment.Memsz))
		}
		if segment.Type == elf.PT_LOAD && segment.Flags&elf.PF_X != 0 {
			e.text = Extent{Start: int64(segment.Vaddr), Size: int64(segment.Memsz)}
		}
	}
	defined := map[string]int64{}
	for _, s := range symbols {
		if s.Section != elf.SHN_UNDEF && s.Value >= ImageStart {
			e.addSymbol(s, defined)
		}
	}
	for name := range e.Imports {
		e.Imports[name] = cmp.Or(defined[name], e.Imports[name]) // so that both sides know it by one address
	}
	byStart := func(a, b Extent) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.Size, b.Size)) }
	slices.SortStableFunc(e.functions, byStart)
	slices.SortStableFunc(e.data, byStart)
	return e, nil
}

func (e *Executable) addSymbol(s elf.Symbol, defined map[string]int64) {
	name, _, _ := strings.Cut(s.Name, "@") // and its version
	whole, _, _ := strings.Cut(name, ".")  // a function has parts, such as f.cold, and a static variable a number
	extent := Extent{whole, int64(s.Value), int64(s.Size)}
	if exported, isExport := strings.CutPrefix(name, exportPrefix); isExport {
		e.Exports[exported] = extent.Start
	}
	if imported, isImport := strings.CutPrefix(name, importPrefix); isImport {
		e.Imports[imported] = extent.Start
	}
	e.StartsThreads = e.StartsThreads || name == threadsSymbol
	isGlobal := elf.ST_BIND(s.Info) != elf.STB_LOCAL || elf.ST_VISIBILITY(s.Other) == elf.STV_HIDDEN
	switch elf.ST_TYPE(s.Info) {
	case elf.STT_FUNC:
		e.functions = append(e.functions, extent)
		if isGlobal {
			defined[name] = extent.Start
		}
	case elf.STT_OBJECT, elf.STT_COMMON:
		e.data = append(e.data, extent)
		if isGlobal {
			e.Variables[name] = extent
		}
	}
}

// startsAfter returns the index of the first extent that starts after an address.
func startsAfter(extents []Extent, addr int64) int {
	i, _ := slices.BinarySearchFunc(extents, addr+1, func(e Extent, addr int64) int { return cmp.Compare(e.Start, addr) })
	return i
}

// FunctionAt returns the function that holds an address, or the zero Extent.
func (e *Executable) FunctionAt(addr int64) Extent {
	if i := startsAfter(e.functions, addr); i > 0 && addr < e.functions[i-1].End() {
		return e.functions[i-1]
	}
	return Extent{}
}

// IsCode reports whether an address is among the executable's instructions.
func (e *Executable) IsCode(addr int64) bool { return e.text.Start <= addr && addr < e.text.End() }

// DataAt returns the variable that holds an address. Literals have no symbols, so one
// among the constants gets all the room between the nearest that have.
func (e *Executable) DataAt(addr int64) (Extent, bool) {
	next := startsAfter(e.data, addr)
	if next > 0 && addr < e.data[next-1].End() {
		return e.data[next-1], true
	}
	for _, section := range e.file.Sections {
		start, end := int64(section.Addr), int64(section.Addr+section.Size)
		if addr < start || addr >= end || section.Flags&(elf.SHF_ALLOC|elf.SHF_WRITE|elf.SHF_EXECINSTR) != elf.SHF_ALLOC {
			continue
		}
		if next > 0 {
			start = max(start, e.data[next-1].End())
		}
		if next < len(e.data) {
			end = min(end, e.data[next].Start)
		}
		return Extent{Start: start, Size: end - start}, true
	}
	return Extent{}, false
}

// Demangle returns the name that the source has for a symbol.
func Demangle(symbol string) string {
	name := demangle.Filter(symbol, demangle.NoParams, demangle.NoTemplateParams, demangle.NoClones)
	return strings.TrimPrefix(name, "(anonymous namespace)::")
}

// A stored is an Executable in a linked program.
type stored struct {
	Code      []byte
	SystemMPI bool
}

// AttachTo returns the text of a program with the executable after it.
func (e *Executable) AttachTo(text []byte) []byte {
	level := flate.BestSpeed
	if len(e.code) < 1<<20 {
		level = flate.NoCompression // CMake reads strings from its test programs
	}
	return attach(text, stored{e.code, e.SystemMPI}, level)
}

// Detach undoes AttachTo. The executable is nil if the file has none.
func Detach(name string, file []byte) (text []byte, e *Executable, err error) {
	text, attached, err := detach[stored](file)
	if err == nil && attached != nil {
		e, err = newExecutable(attached.Code, attached.SystemMPI)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s is damaged: %w", name, err)
	}
	return text, e, nil
}
