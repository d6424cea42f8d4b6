package directive

import "strings"

// A span is a piece of a directive's text, with its offset in the whole.
type span struct {
	text   string
	offset int
}

const blanks = " \t\r\n\f\v"

func (s span) from(i int) span { return span{s.text[i:], s.offset + i}.trim() }
func (s span) upTo(i int) span { return span{s.text[:i], s.offset}.trim() }
func (s span) empty() bool     { return s.text == "" }

func (s span) trim() span {
	rest := strings.TrimLeft(s.text, blanks)
	return span{strings.TrimRight(rest, blanks), s.offset + len(s.text) - len(rest)}
}

func (s span) startsWith(prefix string) bool { return strings.HasPrefix(s.text, prefix) }

func isNameByte(c byte) bool {
	return c == '_' || c == '$' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

func isName(s string) bool {
	name, rest := span{text: s}.word()
	return !name.empty() && rest.empty() && (s[0] < '0' || s[0] > '9')
}

// word splits off the leading name or number.
func (s span) word() (word, rest span) {
	n := 0
	for n < len(s.text) && isNameByte(s.text[n]) {
		n++
	}
	return s.upTo(n), s.from(n)
}

// find returns the index of the first byte outside brackets and quotes that is
// one of wanted, or -1. The colon of a C conditional does not count.
func (s span) find(wanted string) int {
	depth, conditionals := 0, 0
	var quote byte
	for i := range len(s.text) {
		switch c := s.text[i]; {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case depth == 0 && c == '?':
			conditionals++
		case depth == 0 && c == ':' && conditionals > 0:
			conditionals--
		case depth == 0 && strings.IndexByte(wanted, c) >= 0:
			return i
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		}
	}
	return -1
}

// cut splits s at the first of separators.
func (s span) cut(separators string) (before, after span, found bool) {
	if i := s.find(separators); i >= 0 {
		return s.upTo(i), s.from(i + 1), true
	}
	return s, s.from(len(s.text)), false
}

func (s span) split(separators string) []span {
	var parts []span
	for more := true; more; {
		var part span
		part, s, more = s.cut(separators)
		parts = append(parts, part)
	}
	return parts
}

// group splits off the brackets that s starts with.
func (s span) group() (inside, rest span, closed bool) {
	if s.startsWith("[") {
		return s.from(1).cut("]")
	}
	return s.from(1).cut(")")
}
