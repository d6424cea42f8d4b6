package decoder

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"strings"
	"testing"
)

var listings = map[string]string{
	"nm":    "0000004ff0410120 T slave_kernel\n0000004ff0410138 t .BB2_kernel\n0000004ff0410200 T main\n0000004ff0410300 T _etext\n                 U absent\n",
	"nm -l": "0000004ff0410120 00000000000000e0 T slave_kernel\t/src/k.c:3\r\n0000004ff0410200 0000000000000100 T main\r\n",
	"readelf": "   Num:    Value          Size Type    Bind   Vis      Ndx Name\n     1: 0000004ff0410120     0 SECTION LOCAL  DEFAULT    1 .text1\n" +
		"     2: 0000004ff0410120   224 FUNC    GLOBAL DEFAULT [<other>: 80]     1 slave_kernel\n     3: 0000004ff0410130     0 NOTYPE  LOCAL  DEFAULT    1 again\n" +
		"     4: 0000004ff0410200   256 FUNC    GLOBAL DEFAULT    3 main\n",
	"objdump -t": "0000004ff0410120 l    d  .text1\t0000000000000000 .text1\n0000004ff0410120 g     F .text1\t00000000000000e0 0x80 slave_kernel\n" +
		"0000004ff0410200 g     F .text\t0000000000000100 main\n",
	"objdump -dl": "0000004ff0410120 <slave_kernel>:\nkernel():\n/src/k.c:3\n  4ff0410120:\t00 00 00 00 \tnop\n0000004ff0410138 <.BB2_kernel>:\n/src/k.c:7\n  4ff0410160:\t00 00 00 00 \tnop\n" +
		"0000004ff0410200 <main>:\n  4ff0410204:\t00 00 00 00 \tnop\n",
}

func checkLookups(t *testing.T, name string, symbols Symbols, want map[uint64]Location) {
	for address, want := range want {
		if got, ok := symbols.Lookup(address); got != want || ok != (want != Location{}) {
			t.Errorf("%s: %#x is %+v, want %+v", name, address, got, want)
		}
	}
}

func TestListings(t *testing.T) {
	for name, text := range listings {
		symbols, err := ReadListing(strings.NewReader(text))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		inKernel := Location{Symbol: "slave_kernel", Offset: 0x40, Side: CPE}
		if name == "objdump -dl" {
			inKernel.File, inKernel.Line = "/src/k.c", 7
		}
		checkLookups(t, name, symbols, map[uint64]Location{
			0x4ff0410160: inKernel, 0x4ff0410204: {Symbol: "main", Offset: 4, Side: MPE}, 0x4ff0410100: {}, 0x4ff0900000: {},
		})
	}
	if _, err := ReadListing(strings.NewReader("no symbols here\n")); err == nil {
		t.Error("accepted a text without symbols")
	}
}

func TestSymbolsOfAnotherBuild(t *testing.T) {
	symbols, _ := ReadListing(strings.NewReader(listings["nm"]))
	c := lonelyCrash(SDLB)
	if e := decode(t, printed(t, c), symbols).Events[0]; e.Conflicts != nil || e.PCs[0].Symbol != "slave_kernel" {
		t.Errorf("with the right symbols: %s", e.Explanation())
	}
	c.Spawned += 8
	if e := decode(t, printed(t, c), symbols).Events[0]; !strings.Contains(e.Explanation(), "not the build that ran") {
		t.Errorf("with the wrong symbols: %s", e.Explanation())
	}
}

func pack(values ...any) (data []byte) {
	for _, value := range values {
		if text, ok := value.(string); ok {
			value = []byte(text)
		}
		data, _ = binary.Append(data, order, value)
	}
	return data
}

func withLength(values ...any) []byte {
	body := pack(values...)
	return pack(uint32(len(body)), body)
}

// lineTable gives 8 bytes from pc to line 10 of file, and the next 8 to line 11.
func lineTable(file string, pc uint64) []byte {
	header := withLength("\x04\x01\xfb\x0e\x0a", "\x00\x01\x01\x01\x01\x00\x00\x00\x01", "\x00", file, "\x00\x00\x00\x00", "\x00")
	return withLength(uint16(2), header, "\x00\x09\x02", pc, "\x03\x09\x01", "\x02\x02\x03\x01\x01", "\x02\x02\x00\x01\x01")
}

// vendorELF builds an executable with the defect of real ones: the first
// abbreviation table has no terminator, and the second reuses its code.
func vendorELF(machine elf.Machine, kind elf.Type) []byte {
	const (
		inlineName = "\x01\x11\x00\x03\x08\x10\x06\x00\x00"
		pooledName = "\x01\x11\x00\x03\x0e\x10\x06\x00\x00\x00"
		mpeText    = CPEText + 0x10
		function   = byte(elf.STT_FUNC)
	)
	cpeLines := lineTable("k.c", CPEText)
	sections := []struct {
		name  string
		kind  elf.SectionType
		flags elf.SectionFlag
		data  []byte
	}{
		{},
		{".text1", elf.SHT_PROGBITS, elf.SHF_EXECINSTR, nil},
		{".text", elf.SHT_PROGBITS, elf.SHF_EXECINSTR, nil},
		{".strtab", elf.SHT_STRTAB, 0, []byte("\x00slave_k\x00main\x00.BB1\x00")},
		{".symtab", elf.SHT_SYMTAB, 0, pack(elf.Sym64{},
			elf.Sym64{Name: 1, Info: function, Shndx: 1, Value: CPEText, Size: 16},
			elf.Sym64{Name: 14, Shndx: 1, Value: CPEText + 4},
			elf.Sym64{Name: 9, Info: function, Shndx: 2, Value: mpeText, Size: 16})},
		{".debug_abbrev", elf.SHT_PROGBITS, 0, pack(inlineName, pooledName)},
		{".debug_str", elf.SHT_PROGBITS, 0, pack("m.c\x00")},
		{".debug_line", elf.SHT_PROGBITS, 0, pack(cpeLines, lineTable("m.c", mpeText))},
		{".debug_info", elf.SHT_PROGBITS, 0, pack(
			withLength(uint16(2), uint32(0), "\x08\x01k.c\x00", uint32(0)),
			withLength(uint16(2), uint32(len(inlineName)), "\x08\x01", uint32(0), uint32(len(cpeLines))))},
		{".shstrtab", elf.SHT_STRTAB, 0, nil},
	}
	const headerSize = 64
	var names, body, headers []byte
	for _, s := range sections {
		nameAt := len(names)
		if names = pack(names, s.name, "\x00"); s.name == ".shstrtab" {
			s.data = names
		}
		headers = pack(headers, elf.Section64{Name: uint32(nameAt), Type: uint32(s.kind), Flags: uint64(s.flags),
			Off: uint64(headerSize + len(body)), Size: uint64(len(s.data)), Link: 3})
		body = append(body, s.data...)
	}
	return pack(elf.Header64{Ident: [16]byte{0x7f, 'E', 'L', 'F', 2, 1, 1}, Type: uint16(kind), Machine: uint16(machine), Version: 1,
		Shoff: uint64(headerSize + len(body)), Shentsize: 64, Shnum: uint16(len(sections)), Shstrndx: uint16(len(sections) - 1)}, body, headers)
}

func TestELF(t *testing.T) {
	file := vendorELF(0x9906, elf.ET_EXEC)
	symbols, err := ReadELF(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	checkLookups(t, "ELF", symbols, map[uint64]Location{
		CPEText + 4: {"slave_k", 4, CPE, "k.c", 10}, CPEText + 8: {"slave_k", 8, CPE, "k.c", 11},
		CPEText + 0x10: {"main", 0, MPE, "m.c", 10}, CPEText + 0x20: {},
	})
	for want, file := range map[string][]byte{
		"not a Sunway executable":   vendorELF(elf.EM_X86_64, elf.ET_EXEC),
		"not the linked executable": vendorELF(0x9906, elf.ET_REL),
		"not a whole ELF":           file[:100],
	} {
		if _, err := ReadELF(bytes.NewReader(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzELF(f *testing.F) {
	f.Add(vendorELF(0x9906, elf.ET_EXEC))
	f.Fuzz(func(t *testing.T, file []byte) {
		if symbols, err := ReadELF(bytes.NewReader(file)); err == nil {
			if at, ok := symbols.Lookup(CPEText); ok == (at == Location{}) {
				t.Fatalf("Lookup gives %+v, %v", at, ok)
			}
		}
	})
}

func TestNamesCannotSteerTheTerminal(t *testing.T) {
	symbols := &table{
		symbols: []symbol{{"slave_\x1b[2J", CPEText, 1 << 20, CPE}},
		lines:   []lineRange{{CPEText, CPEText + 1<<20, "k\u009b.c", 1}},
	}
	text := decode(t, printed(t, lonelyCrash(SDLB)), symbols).Events[0].Explanation()
	if !strings.Contains(text, "slave_\ufffd[2J") || strings.ContainsAny(text, "\x1b\u009b") {
		t.Errorf("%q", text)
	}
}
