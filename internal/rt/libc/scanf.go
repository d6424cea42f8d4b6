package libc

import (
	"bytes"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/memory"
)

var scanFunctions = withListVariants(map[string]func(c *cpe.Core, list bool) int64{
	"scanf":  func(c *cpe.Core, list bool) int64 { return scan(c, streamAt(c, stdinHandle), 0, list) },
	"fscanf": func(c *cpe.Core, list bool) int64 { return scan(c, streamArg(c, 0), 1, list) },
	"sscanf": func(c *cpe.Core, list bool) int64 {
		return scan(c, &stream{readable: true, unread: textArg(c, 0)}, 1, list)
	},
})

// A scanner is one call of scanf.
type scanner struct {
	*arguments
	in       *stream
	consumed int64
	assigned int64
}

// scan reads by the format that is argument i.
func scan(c *cpe.Core, in *stream, i int, list bool) int64 {
	s := scanner{arguments: argumentsAfter(c, i, list), in: in}
	for format, matched := textArg(c, i), true; len(format) > 0; {
		switch b := format[0]; {
		case isSpace(b):
			s.skipSpaces()
			format = format[1:]
		case b != '%':
			matched, format = s.literal(b), format[1:]
		default:
			matched, format = s.convert(format[1:])
		}
		if !matched {
			if s.assigned == 0 && in.peek(c, 0) == eof {
				return eof
			}
			break
		}
	}
	return s.assigned
}

func (s *scanner) consume(n int) []byte {
	s.consumed += int64(n)
	return s.in.take(n)
}

// span consumes up to limit bytes that satisfy wanted.
func (s *scanner) span(limit int64, wanted func(byte) bool) []byte {
	n := 0
	for int64(n) < limit && s.in.peek(s.c, n) != eof && wanted(s.in.unread[n]) {
		n++
	}
	return s.consume(n)
}

func (s *scanner) skipSpaces() { s.span(noLimit, isSpace) }

func (s *scanner) literal(want byte) bool {
	return len(s.span(1, func(b byte) bool { return b == want })) == 1
}

// convert carries out the conversion at the start of spec, and returns what follows it.
func (s *scanner) convert(spec []byte) (matched bool, rest []byte) {
	var v conversion
	v.flags, rest = leading(spec, "*'")
	v.width, rest = leadingNumber(rest)
	rest = v.parseEnd(rest)
	if v.width == 0 {
		if v.width = noLimit; v.verb == 'c' {
			v.width = 1
		}
	}
	if v.verb != 'c' && v.verb != '[' && v.verb != 'n' {
		s.skipSpaces()
	}
	c, number := s.c, &cursor{c: s.c, in: s.in, limit: v.width}
	var store func(p memory.Pointer)
	switch v.verb {
	case '%':
		return s.literal('%'), rest
	case 'n':
		if !v.has('*') {
			c.StoreInt(s.pointer(v.verb), v.size, s.consumed)
		}
		return true, rest
	case 'd', 'i', 'u', 'o', 'x', 'X', 'p':
		base := v.base()
		if v.verb == 'i' {
			base = 0
		} else if v.verb == 'p' {
			v.size = 8
		}
		var n int64
		n, matched = number.integer(base, v.verb == 'd' || v.verb == 'i')
		store = func(p memory.Pointer) { c.StoreInt(p, v.size, n) }
	case 'e', 'E', 'f', 'F', 'g', 'G', 'a', 'A':
		var x float64
		size := max(v.size, 4)
		x, matched = number.float(8 * int(size))
		store = func(p memory.Pointer) { c.StoreFloat(p, size, x) }
	case 'c':
		field := s.span(v.width, func(byte) bool { return true })
		matched, store = len(field) > 0, func(p memory.Pointer) { copy(c.Write(p, int64(len(field))), field) }
	case 's', '[':
		wanted := func(b byte) bool { return !isSpace(b) }
		if v.verb == '[' {
			wanted, rest = scanSet(rest)
		}
		field := s.span(v.width, wanted)
		matched, store = len(field) > 0, func(p memory.Pointer) { storeText(c, p, field) }
	case 'm', '$':
		report(c, diag.Error, diag.Unsupported, "", "does not take %q in a conversion in swsim", v.verb)
	}
	s.consume(number.at)
	if matched && !v.has('*') {
		store(s.pointer(v.verb))
		s.assigned++
	}
	return matched, rest
}

// scanSet parses what follows %[, and returns the test for its members.
func scanSet(spec []byte) (contains func(byte) bool, rest []byte) {
	spec, negated := bytes.CutPrefix(spec, []byte("^"))
	var members [256]bool
	i := 0
	for ; i < len(spec) && (i == 0 || spec[i] != ']'); i++ {
		low, high := spec[i], spec[i]
		if low == '-' && i > 0 && i+1 < len(spec) && spec[i+1] != ']' && spec[i-1] <= spec[i+1] {
			low, high = spec[i-1], spec[i+1]
		}
		for b := int(low); b <= int(high); b++ {
			members[b] = true
		}
	}
	return func(b byte) bool { return members[b] != negated }, spec[min(i+1, len(spec)):]
}
