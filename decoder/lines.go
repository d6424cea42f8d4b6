package decoder

import (
	"bufio"
	"bytes"
	"io"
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
