package decoder

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"
)

// Symbols names the addresses of one program.
type Symbols interface {
	// Lookup reports what is known of a PC or a data address, if anything is.
	Lookup(address uint64) (Location, bool)
}

// A Location is a place in a program. Any part may be absent.
type Location struct {
	Symbol string // the function, or for a data address the variable
	Offset uint64 // from the start of Symbol
	Side   Side   // whose code it is; empty for data
	File   string
	Line   int
}

func (l Location) String() string {
	name := l.Symbol
	if l.Offset != 0 {
		name += fmt.Sprintf("+%#x", l.Offset)
	}
	switch {
	case l.File == "":
		return name
	case name == "":
		return fmt.Sprintf("%s:%d", l.File, l.Line)
	}
	return fmt.Sprintf("%s at %s:%d", name, l.File, l.Line)
}

// cpePrefix starts the name of every function of CPE code.
const cpePrefix = "slave_"

func sideOfFunction(name string) Side {
	if strings.HasPrefix(name, cpePrefix) {
		return CPE
	}
	return MPE
}

type symbol struct {
	name        string
	start, size uint64 // a size of 0 is not known
	side        Side
}

// A lineRange is the code of one source line.
type lineRange struct {
	start, end uint64
	file       string
	line       int
}

// A table is the Symbols of an executable or a listing.
type table struct {
	symbols []symbol
	lines   []lineRange
}

// addSymbol leaves out the labels that the compilers put inside functions.
func (t *table) addSymbol(s symbol) {
	if s.name != "" && s.start != 0 && !strings.ContainsAny(s.name[:1], ".$") {
		t.symbols = append(t.symbols, s)
	}
}

// index prepares for Lookup. Of aliases it keeps one with a size, and then
// the shortest name, which is the one that programs call.
func (t *table) index() {
	slices.SortFunc(t.symbols, func(a, b symbol) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.size, a.size), len(a.name)-len(b.name), cmp.Compare(a.name, b.name))
	})
	t.symbols = slices.CompactFunc(t.symbols, func(a, b symbol) bool { return a.start == b.start })
	kept := t.symbols[:0]
	for i, s := range t.symbols {
		if n := len(kept); n > 0 && s.size == 0 && s.start-kept[n-1].start < kept[n-1].size {
			continue // a label inside the previous symbol
		}
		if s.size == 0 {
			s.size = 1
			if i+1 < len(t.symbols) && segmentOf(t.symbols[i+1].start) == segmentOf(s.start) {
				s.size = t.symbols[i+1].start - s.start
			}
		}
		kept = append(kept, s)
	}
	t.symbols = kept
	slices.SortStableFunc(t.lines, func(a, b lineRange) int { return cmp.Compare(a.start, b.start) })
}

func (t *table) Lookup(address uint64) (at Location, ok bool) {
	if i := sort.Search(len(t.symbols), func(i int) bool { return t.symbols[i].start > address }); i > 0 {
		if s := t.symbols[i-1]; address-s.start < s.size {
			at = Location{Symbol: s.name, Offset: address - s.start, Side: s.side}
		}
	}
	if i := sort.Search(len(t.lines), func(i int) bool { return t.lines[i].start > address }); i > 0 {
		if r := t.lines[i-1]; address < r.end {
			at.File, at.Line = r.file, r.line
		}
	}
	return at, at != Location{}
}
