package decoder

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func printed(t testing.TB, c *Crash) string {
	var text strings.Builder
	if err := c.Print(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

var crashes = rapid.Custom(func(t *rapid.T) *Crash {
	u64 := func() uint64 { return rapid.Uint64().Draw(t, "bits") }
	upTo := func(n int) int { return rapid.IntRange(0, n).Draw(t, "choice") }
	c := &Crash{
		Pro:  upTo(3) == 0,
		Kind: rapid.SampledFrom(append(slices.Sorted(maps.Keys(exceptionBits)), Snapshot, SDLB, DMADescriptor)).Draw(t, "kind"),
		CPEs: CPESet(u64()) | only(upTo(63)),
		FP:   FPTrap(upTo(3)),
		SDLB: SDLBFault{Access(upTo(4)), u64(), upTo(1) == 0, upTo(1) == 0},
		DMA: DMAFault{DMAErrors(u64()), DMAOp(upTo(5)), DMAMode(upTo(4)), int64(u64()), int64(u64()), int64(u64()),
			u64(), u64(), u64(), uint8(u64())},
		Node: upTo(40959), Program: u64(),
	}
	base := uint64(CPEText)
	if c.Pro {
		base = ProCPEText
	}
	c.Spawned = base + 4*uint64(upTo(1<<18))
	for cpe := range NumCPEs {
		c.PCs[cpe], c.Comm[cpe] = base+4*uint64(upTo(1<<18)), CommState(upTo(3))
	}
	if upTo(30) == 17 {
		c.Regs = new([NumCPEs]Registers)
		for range 50 {
			c.Regs[upTo(63)][upTo(31)][upTo(3)] = u64()
		}
	}
	return c
})

func TestPrintThenParseIsIdentity(t *testing.T) {
	for seed := range 400 {
		c := crashes.Example(seed)
		if seed == 0 {
			c.Pro, c.Regs = false, &[NumCPEs]Registers{63: {30: {1, 2, 3, 1 << 63}}}
		}
		text := printed(t, c)
		var got []any
		if err := parse(strings.NewReader(text), func(r record, _ int) {
			if d, ok := r.(*spotDump); ok {
				got = append(got, &d.spotContents)
			} else {
				got = append(got, r)
			}
		}); err != nil {
			t.Fatal(err)
		}
		want := []any{c.spotContents()}
		if c.Pro && c.Kind != Snapshot {
			want[0] = c.proReport()
		}
		if c.Program != 0 {
			want = append(want, stamp(c.Program))
		}
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: parsed\n%+v\nwant\n%+v\nfrom\n%.4000s", seed, got[0], want[0], text)
		}
		r := decode(t, text, nil)
		if c.Program != 0 && !slices.Equal(r.Programs, []uint64{c.Program}) {
			t.Fatalf("seed %d: programs %x, want %x", seed, r.Programs, c.Program)
		}
		if kind := r.Events[0].Kind; len(r.Events) != 1 || kind != c.Kind && (c.Kind != LDMOverflow || kind != LDMAccess) {
			t.Fatalf("seed %d: %d events, the first of kind %s, want one of kind %s", seed, len(r.Events), kind, c.Kind)
		}
	}
}

// A paste that is cut at any byte may say less than the whole, but nothing else.
func TestCutDumpsSayNothingFalse(t *testing.T) {
	pro := &Crash{Pro: true, Kind: SDLB, CPEs: only(38), SDLB: SDLBFault{Address: 0x7123456780}}
	pro.PCs[38] = ProCPEText
	unaligned := lonelyCrash(Unaligned)
	for _, c := range []*Crash{lonelyCrash(SDLB), lonelyCrash(DMADescriptor), unaligned, pro} {
		text := printed(t, c)
		whole := decode(t, text, nil).Events[0]
		for cut := range len(text) {
			for _, part := range []string{text[:cut], text[cut:]} {
				events := decode(t, part, nil).Events
				if len(events) > 1 {
					t.Fatalf("%d events in\n%s", len(events), part)
				}
				for _, e := range events {
					wrongPC := slices.ContainsFunc(e.PCs, func(g PCGroup) bool {
						return slices.ContainsFunc(g.CPEs.List(), func(cpe int) bool { return c.PCs[cpe] != g.PC })
					})
					wrongKind := e.Kind != whole.Kind && e.Kind != OtherException && e.Kind != Snapshot
					if wrongPC || wrongKind || e.CPEs&^whole.CPEs != 0 || e.Conflicts != nil || e.Address != nil && *e.Address != *whole.Address {
						t.Fatalf("%s\nfrom\n%s", e.Explanation(), part)
					}
					if len(e.PCs) < len(whole.PCs) && e.Missing == nil {
						t.Fatalf("nothing is said to be missing from\n%s", part)
					}
				}
			}
		}
	}
}

// lonelyCrash has CPE 13 at fault, and the others in a spin loop.
func lonelyCrash(kind Kind) *Crash {
	c := &Crash{
		Kind: kind, CPEs: only(13), Spawned: CPEText,
		SDLB: SDLBFault{Address: 0x7000123450},
		DMA:  DMAFault{Errors: DMASizeUnaligned, Op: DMAGet, Size: 1022, BlockSize: 512, Stride: 0x123400, Memory: 0x5000abcde0, LDM: 0x1240, Reply: 0xf128},
	}
	for cpe := range c.PCs {
		c.PCs[cpe] = CPEText + 0x1000 + uint64(cpe%3/2*8)
	}
	c.PCs[13] = CPEText + 0x40
	return c
}

// The expected text is worked out from libspc's formats and bit layouts.
func TestPrintedLayout(t *testing.T) {
	withRegisters := lonelyCrash(Snapshot)
	withRegisters.Comm[1], withRegisters.Comm[2] = GetRow, Put
	withRegisters.Regs = &[NumCPEs]Registers{{30: {0x3ff0000000000000, 0, 0, 1}}}
	for c, parts := range map[*Crash][]string{
		lonelyCrash(SDLB): {
			"\n|" + strings.Repeat(" ", 27) + "CPE Exception Encountered" + strings.Repeat(" ", 26) + "|\n",
			"\n  0:  4ff0411120   1:  4ff0411120   2:  4ff0411128 ",
			"\nTC_SDLB_ERR_SPOT: 28000d7000123450\nREQ_TYPE: read\nTC_SDLB_REQ_ADDR: 7000123450\nSRC_PE: 13\nGRAIN: 1\nSRC_TYPE: cpe\nOUT_OF_RANGE: yes\nOUT_OF_PERM: no\n\n\n",
		},
		lonelyCrash(DMADescriptor): {
			"\nDMACHK_FIELD0: 3fe\nDMACHK_FIELD1: 2340000f\nDMACHK_FIELD2: 2405000a\nERR_DETECTED: size unaligned\nSRC_PE: 13\nTRASFER_SIZE: 1022 (0x3fe)\n",
			"\nOP: DMA_GET\nMODE: PE_MODE\nREPLY_ADDR: f128\n", "\nMEM_ADDR: 5000abcde0\nLDM_ADDR: 1240\nDMA_PC[24:2]: 0x104058\n",
		},
		lonelyCrash(FPException): {"\nCPE=13, PC=0x4ff0410160: Invalid Operation\n"},
		withRegisters: {
			"\n  0:       1: GETR  2:  PUT  3:     ", "\n   $0(  v0  ):\n", "\n  $15(s6/fp ):\n", "\n  $24( t10  ):\n",
			"\n  $30(  sp  ):\n    hex           : 0000000000000001" + strings.Repeat("0", 32) + "3ff0000000000000\n",
			"\n    doublev4_value: 1.000000e+00, 0.000000e+00, ",
		},
	} {
		text := printed(t, c)
		for _, part := range parts {
			if !strings.Contains(text, part) {
				t.Errorf("%s: no %q in\n%.3000s", c.Kind, part, text)
			}
		}
	}
}

func TestPrintRefusesWhatNoDumpShows(t *testing.T) {
	for _, c := range []Crash{{Kind: Segfault, CPEs: 1}, {Kind: SDLB}} {
		if err := c.Print(new(strings.Builder)); err == nil {
			t.Errorf("printed %s on %v", c.Kind, c.CPEs)
		}
	}
}
