package decoder

import (
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// A field is one decoded line of libspc's SDLB or DMA section, and the bits
// of the raw registers that it comes from. The registers count as one long
// number, lowest first, so a field can span two of them.
type field struct {
	label     string
	low, size int
	format    string   // for a number; it may use the value twice
	names     []string // for a choice
	shift     int      // the printed value is the bits shifted left by this
}

const (
	asHex     = "%x"
	asDecimal = "%d"
	asBoth    = "%d (0x%[1]x)"
)

var (
	noYes = []string{"no", "yes"}

	sdlbRequest    = &field{label: "REQ_TYPE", low: 0, size: 4, names: []string{"read", "write", "faa", "updt+", "updt-"}}
	sdlbAddress    = &field{label: "TC_SDLB_REQ_ADDR", low: 4, size: 35, format: asHex, shift: 4}
	sdlbCPE        = &field{label: "SRC_PE", low: 40, size: 6, format: asDecimal}
	sdlbGrain      = &field{label: "GRAIN", low: 46, size: 2, names: []string{"1", "2", "4", "8"}}
	sdlbSource     = &field{label: "SRC_TYPE", low: 59, size: 2, names: []string{"", "cpe", "ibox", "dma"}}
	sdlbOutOfRange = &field{label: "OUT_OF_RANGE", low: 61, size: 1, names: noYes}
	sdlbForbidden  = &field{label: "OUT_OF_PERM", low: 62, size: 1, names: noYes}

	sdlbFields = []*field{sdlbRequest, sdlbAddress, sdlbCPE, sdlbGrain, sdlbSource, sdlbOutOfRange, sdlbForbidden}

	// The CPE's number lies in a fourth register, which libspc does not print.
	dmaCPE    = &field{label: "SRC_PE", low: 208, size: 6, format: asDecimal}
	dmaSize   = &field{label: "TRASFER_SIZE", low: 0, size: 24, format: asBoth}
	dmaBlock  = &field{label: "BSIZE", low: 24, size: 20, format: asBoth}
	dmaOp     = &field{label: "OP", low: 44, size: 4, names: []string{"DMA_PUT", "DMA_GET", "DMA_PUT_P", "DMA_GET_P", "", "DMA_BARRIER"}}
	dmaMode   = &field{label: "MODE", low: 48, size: 4, names: []string{"PE_MODE", "BCAST_MODE", "ROW_MODE", "BROW_MODE", "RANK_MODE"}}
	dmaReply  = &field{label: "REPLY_ADDR", low: 52, size: 16, format: asHex}
	dmaMask   = &field{label: "BCAST_MASK", low: 68, size: 8, format: asHex}
	dmaStride = &field{label: "STRIDE", low: 76, size: 32, format: asBoth}
	dmaMemory = &field{label: "MEM_ADDR", low: 108, size: 40, format: asHex}
	dmaLDM    = &field{label: "LDM_ADDR", low: 148, size: 16, format: asHex}
	dmaPC     = &field{label: "DMA_PC[24:2]", low: 164, size: 22, format: "0x%x"}

	dmaFields = []*field{dmaCPE, dmaSize, dmaBlock, dmaOp, dmaMode, dmaReply, dmaMask, dmaStride, dmaMemory, dmaLDM, dmaPC}
)

// The values of sdlbSource.
const (
	fromCPE = 1 + iota
	fromFetch
	fromDMA
)

func (f *field) mask() uint64 { return 1<<f.size - 1 }

// text gives the field's bits as libspc prints them.
func (f *field) text(value uint64) string {
	switch {
	case f.names == nil:
		return fmt.Sprintf(f.format, value<<f.shift)
	case value < uint64(len(f.names)):
		return f.names[value]
	}
	return ""
}

// parse is the inverse of text.
func (f *field) parse(text string) (value uint64, ok bool) {
	word, _, _ := strings.Cut(text, " ")
	if f.names != nil {
		i := slices.Index(f.names, word)
		return uint64(i), i >= 0 && word != ""
	}
	if f.format == asDecimal || f.format == asBoth {
		n, err := strconv.ParseInt(word, 10, 64)
		return uint64(n) & f.mask(), err == nil && (f.format == asBoth || uint64(n) <= f.mask())
	}
	value, ok = parseHex(word)
	return value >> f.shift & f.mask(), ok
}

// rawBits are the registers behind a section.
type rawBits [4]uint64

func (r *rawBits) get(f *field) uint64 {
	word, bit := f.low/64, f.low%64
	value := r[word] >> bit
	if bit+f.size > 64 {
		value |= r[word+1] << (64 - bit)
	}
	return value & f.mask()
}

func (r *rawBits) set(f *field, value uint64) {
	word, bit := f.low/64, f.low%64
	r[word] |= value << bit
	if bit+f.size > 64 {
		r[word+1] |= value >> (64 - bit)
	}
}

// A spot is an SDLB or DMA section: some raw bits, some decoded lines.
type spot struct {
	raw, known rawBits // known masks the bits of raw that the text gives
	lines      map[*field]uint64
	errors     DMAErrors
}

func newSpot() *spot { return &spot{lines: map[*field]uint64{}} }

// value reads a field from the raw register if that holds all of it, since
// the decoded lines derive from the register, and otherwise from its line.
func (s *spot) value(f *field) (uint64, bool) {
	if s.known.get(f) == f.mask() {
		return s.raw.get(f), true
	}
	value, ok := s.lines[f]
	return value, ok
}

// check tells e where lines and raw bits disagree, and which fields are lost.
func (s *spot) check(e *Event, section string, fields []*field) {
	var lost []string
	for _, f := range fields {
		known, raw := s.known.get(f), s.raw.get(f)
		line, printed := s.lines[f]
		switch {
		case printed && line&known == raw:
		case printed && known == f.mask():
			e.conflict("%s reads %s, but the raw register gives %s. The register's value is used here.", f.label, f.text(line), f.text(raw))
		case printed:
			e.conflict("%s reads %s, but the raw register gives %s. The line's value is used here.", f.label, f.text(line), partly(raw, known))
		case known == 0:
			lost = append(lost, f.label)
		case known != f.mask():
			lost = append(lost, fmt.Sprintf("%s (the raw register gives only %s)", f.label, partly(raw, known)))
		}
	}
	if lost != nil {
		e.missing("From the %s section: %s.", section, strings.Join(lost, ", "))
	}
}

func partly(raw, known uint64) string {
	return fmt.Sprintf("%#x in bits %d-%d", raw, bits.TrailingZeros64(known), bits.Len64(known)-1)
}

// DMAErrors is the set of objections that the hardware has to a descriptor.
type DMAErrors uint16

const (
	DMALDMUnaligned DMAErrors = 1 << iota
	DMAMemoryUnaligned
	DMASizeUnaligned
	DMABlockUnaligned
	DMAStrideUnaligned
	DMAPhysical
	DMASizeNotPositive
	dmaUnnamedError
	DMAInvalidOp
	DMAInvalidMode
	DMAInvalidOpAndMode
	DMABadReply
	DMALDMOverflow
	DMAEmptyMask
	DMANotConnected

	allDMAErrors = 2*DMANotConnected - 1
)

// String gives the objections in plain words.
func (errors DMAErrors) String() string {
	var reasons []string
	for _, bit := range setBits(uint64(errors & allDMAErrors)) {
		reasons = append(reasons, dmaErrorTexts[bit].meaning)
	}
	return strings.Join(reasons, ", and ")
}

// dmaErrorTexts is indexed by bit number.
var dmaErrorTexts = [...]struct{ libspc, meaning string }{
	{"LDM unaligned", "the LDM address is not a multiple of 4"},
	{"MEM unaligned", "the main-memory address is not a multiple of 4"},
	{"size unaligned", "the length is not a multiple of 4"},
	{"bsize unaligned", "the block size is not a multiple of 4"},
	{"stride unaligned", "the stride is not a multiple of 4"},
	{"GET_P/PUT_P occur", "the operation is GET_P or PUT_P"},
	{"size non positive", "the length is zero or negative"},
	{"", "it fails a check that has no name"},
	{"invalid OP", "the operation is invalid"},
	{"invalid MODE", "the mode is invalid"},
	{"invalid OP+MODE", "the mode does not allow this operation"},
	{"reply overflow/unaligned", "the reply word is outside LDM or unaligned"},
	{"LDM overflow", "the transfer runs past the end of LDM"},
	{"bcast vec=0", "the broadcast mask is empty"},
	{"not connected", "its target is not connected"},
}
