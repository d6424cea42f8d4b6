package format

import (
	"strconv"
	"strings"

	"swsim/internal/rt/fortranrt/quad"
)

// squeeze removes the blanks of a numeric field, or makes zeros of all but the leading ones.
func (m Modes) squeeze(field []byte) string {
	blank := ""
	if m.BlankZero {
		blank = "0"
	}
	return strings.ReplaceAll(strings.TrimLeft(string(field), " \t"), " ", blank)
}

// ReadInteger converts a field to an integer of size bytes. Its error wraps
// strconv.ErrSyntax or strconv.ErrRange.
func (m Modes) ReadInteger(field []byte, base, size int) (int64, error) {
	text := m.squeeze(field)
	if text == "" || len(field) > 1 && (text == "+" || text == "-") {
		return 0, nil
	}
	if base != 10 && isAlphanumeric(text[0]) {
		bits, err := strconv.ParseUint(text, base, 8*size)
		return int64(bits), err
	}
	return strconv.ParseInt(text, base, 8*size)
}

func isAlphanumeric(c byte) bool { return isDigit(c) || 'A' <= upper(c) && upper(c) <= 'Z' }

// ReadLogical converts a field such as "T" or ".false.".
func ReadLogical(field []byte) (value, ok bool) {
	text := strings.TrimPrefix(strings.TrimLeft(string(field), " "), ".")
	if text == "" {
		return false, false
	}
	c := upper(text[0])
	return c == 'T', c == 'T' || c == 'F'
}

func cutDigits(text string) (digits, rest string) {
	rest = strings.TrimLeft(text, "0123456789")
	return text[:len(text)-len(rest)], rest
}

func cutSign(text string) (sign, rest string) {
	if text != "" && (text[0] == '+' || text[0] == '-') {
		return text[:1], text[1:]
	}
	return "", text
}

// ReadReal converts a field to a real of size bytes. A field without a point
// has one before its last places digits.
func (m Modes) ReadReal(field []byte, places, size int) (x float64, ok bool) {
	text, ok := m.realText(field, places)
	x, _ = strconv.ParseFloat(text, 8*size) // one that is too large is infinite
	return x, ok
}

// ReadQuad is ReadReal for a real of 16 bytes.
func (m Modes) ReadQuad(field []byte, places int) (x quad.Number, ok bool) {
	text, ok := m.realText(field, places)
	if text == "NaN" || !ok {
		return quad.NaN, ok
	}
	return quad.Parse(text), true
}

// realText returns the number in a field as Go writes it.
func (m Modes) realText(field []byte, places int) (text string, ok bool) {
	sign, word := cutSign(strings.ToUpper(strings.TrimSpace(string(field))))
	switch {
	case word == "INF" || word == "INFINITY":
		return sign + "Inf", true
	case word == "NAN" || strings.HasPrefix(word, "NAN(") && strings.HasSuffix(word, ")"):
		return "NaN", true
	}
	sign, text = cutSign(m.squeeze(field))
	if text == "" {
		return "0", true
	} else if strings.IndexByte("EDQ+-", upper(field[len(field)-1])) >= 0 {
		return "", false
	}
	whole, text := cutDigits(text)
	fraction, exp := "", -max(places, 0)
	if text != "" && text[0] == m.Point() {
		fraction, text = cutDigits(text[1:])
		exp = 0
	}
	if text == "" {
		exp -= m.Scale
	} else if written, ok := readExponent(text); ok {
		exp += written
	} else {
		return "", false
	}
	return sign + "0" + whole + "." + fraction + "e" + strconv.Itoa(exp), true
}

// readExponent converts "E5", "d-3" or "+12".
func readExponent(text string) (int, bool) {
	if c := upper(text[0]); c == 'E' || c == 'D' || c == 'Q' {
		text = text[1:]
	}
	if _, digits := cutSign(text); digits == "" {
		return 0, true
	}
	exp, err := strconv.ParseInt(text, 10, 32)
	return int(exp), err == nil
}
