package decoder

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"math/bits"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxLine is how much of a line is read. Of a longer one only the end counts:
// a message ends its line, so what precedes it is the program's own output.
const MaxLine = 16 << 10

const (
	readBuffer = 256 << 10
	escape     = 0x1b
)

// eachLine calls visit with each line of r and its number. A carriage return
// also ends a line, as on a terminal, but does not count as a new one. ended
// is false for a last line without a newline.
func eachLine(r io.Reader, visit func(line []byte, number int, ended bool)) error {
	in := bufio.NewReaderSize(r, readBuffer)
	var carried []byte
	for number := 1; ; {
		text, err := in.ReadSlice('\n')
		if len(carried) > 0 {
			carried = append(carried, text...)
			text = carried
		}
		for {
			i := bytes.IndexByte(text, '\r')
			if i < 0 {
				break
			}
			visit(lineEnd(text[:i]), number, true)
			text = text[i+1:]
		}
		if err == bufio.ErrBufferFull {
			carried = append(carried[:0], lineEnd(text)...)
			continue
		}
		visit(lineEnd(bytes.TrimSuffix(text, []byte{'\n'})), number, err == nil)
		carried = carried[:0]
		number++
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func lineEnd(line []byte) []byte { return line[max(0, len(line)-MaxLine):] }

// clean appends line to dst without colours, control bytes and quoting, and
// with one space for each run of blanks or undecodable bytes.
func clean(dst, line []byte) []byte {
	blank := false
	for i := 0; i < len(line); {
		r, size := rune(line[i]), 1
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRune(line[i:])
		}
		switch {
		case r == ' ':
			blank = true
		case r == '>' && len(dst) == 0:
		case r > ' ' && r < unicode.MaxASCII:
			if blank && len(dst) > 0 {
				dst = append(dst, ' ')
			}
			dst, blank = append(dst, byte(r)), false
		case r == escape:
			size = escapeLength(line[i:])
		case r == utf8.RuneError || unicode.IsSpace(r):
			blank = true
		case r > unicode.MaxASCII && unicode.IsGraphic(r):
			if blank && len(dst) > 0 {
				dst = append(dst, ' ')
			}
			dst, blank = append(dst, line[i:i+size]...), false
		}
		i += size
	}
	return dst
}

// escapeLength measures the terminal control sequence that text starts with.
func escapeLength(text []byte) int {
	n := 1
	if n < len(text) && (text[n] == '[' || text[n] == '(') {
		for n++; n < len(text) && text[n] < '@'; n++ {
		}
		n++
	}
	return min(n, len(text))
}

// A sieve finds which of up to 64 keywords a line holds, in one pass. It
// looks up each four bytes by their hash, so keywords have at least four.
type sieve struct {
	keywords [][]byte
	starting [1 << sieveBits]uint64 // the keywords whose start has this hash
}

const sieveBits = 12

func sieveHash(window uint32) uint32 { return window * 0x9e3779b1 >> (32 - sieveBits) }

func (s *sieve) add(keyword string) {
	s.starting[sieveHash(binary.BigEndian.Uint32([]byte(keyword)))] |= 1 << len(s.keywords)
	s.keywords = append(s.keywords, []byte(keyword))
}

// hidesKeyword marks the bytes that clean would remove from the middle of a
// keyword: NUL, escape, tab, and parts of the non-breaking and wide spaces.
var hidesKeyword = [256]uint8{0: 1, escape: 1, '\t': 1, 0xa0: 1, 0x80: 1}

// find returns the set of keywords in line, and whether cleaning may show more.
func (s *sieve) find(line []byte) (found uint64, dirty bool) {
	var window uint32
	var hidden uint8
	for i, b := range line {
		window = window<<8 | uint32(b)
		hidden |= hidesKeyword[b]
		if candidates := s.starting[sieveHash(window)]; candidates != 0 && i >= 3 {
			found |= s.confirm(candidates, line[i-3:])
		}
	}
	return found, hidden != 0
}

func (s *sieve) confirm(candidates uint64, text []byte) (found uint64) {
	for ; candidates != 0; candidates &= candidates - 1 {
		if k := bits.TrailingZeros64(candidates); bytes.HasPrefix(text, s.keywords[k]) {
			found |= 1 << k
		}
	}
	return found
}

func parseHex(text string) (uint64, bool) {
	n, err := strconv.ParseUint(strings.TrimPrefix(text, "0x"), 16, 64)
	return n, err == nil
}

// parsePC is parseHex, but refuses a text address that lost its last digits.
func parsePC(text string) (uint64, bool) {
	digits := strings.TrimPrefix(text, "0x")
	starts := func(prefix string) bool {
		return strings.HasPrefix(digits, prefix) || strings.HasPrefix(prefix, digits)
	}
	if starts("4ffff") && len(digits) < 12 || (starts("4ff") || starts("5ff")) && len(digits) < 10 {
		return 0, false
	}
	return parseHex(digits)
}

// unknown stands for a rank, node or CPE that the text does not give.
const unknown = -1

// parseNumber reads a decimal number that is not negative, or gives unknown.
func parseNumber(text string) int {
	if text == "" || text[0] > '9' {
		return unknown // spares most words the cost of an error
	}
	n, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return unknown
	}
	return int(n)
}

// parseNode reads the number that ends a host name such as vn021572.
func parseNode(host string) int { return parseNumber(strings.TrimLeftFunc(host, unicode.IsLetter)) }

func parseCPE(text string) (int, bool) {
	n := parseNumber(text)
	return n, n != unknown && n < NumCPEs
}
