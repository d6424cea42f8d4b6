package format

import (
	"bytes"
	"strconv"
)

// A decimal is the magnitude 0.digits times ten to the power exp. Zero has no digits.
type decimal struct {
	digits []byte
	exp    int
}

func (m Modes) roundsToNearest() bool {
	return m.Rounding != 'U' && m.Rounding != 'D' && m.Rounding != 'Z' && m.Rounding != 'C'
}

// roundsAway reports whether any remainder adds to the magnitude of x.
func (m Modes) roundsAway(x Real) bool {
	return m.Rounding == 'U' && x.value > 0 || m.Rounding == 'D' && x.value < 0
}

func nearest(x Real, n int) decimal {
	if x.value == 0 {
		return decimal{}
	}
	mantissa, exponent, _ := bytes.Cut(x.scientific(min(n, x.exactDigits())), []byte("e"))
	exp, _ := strconv.Atoi(string(exponent))
	if len(mantissa) > 1 {
		mantissa[1] = mantissa[0]
		mantissa = mantissa[1:]
	}
	return decimal{bytes.TrimRight(mantissa, "0"), exp + 1}
}

// exponent returns the exp of x before any rounding.
func exponent(x Real) int {
	if d := nearest(x, 17); len(d.digits) != 1 {
		return d.exp
	}
	return nearest(x, x.exactDigits()).exp // 17 digits may have carried
}

// significant rounds x to n digits, which may be none or fewer than none.
func (m Modes) significant(x Real, n int) decimal {
	if n > 0 && m.roundsToNearest() {
		return nearest(x, n)
	}
	d := nearest(x, x.exactDigits())
	if n >= len(d.digits) || x.value == 0 {
		return d
	}
	var up bool
	switch m.Rounding {
	case 'U', 'D':
		up = m.roundsAway(x)
	case 'Z':
	case 'C':
		up = n >= 0 && d.digits[n] >= '5'
	default:
		up = n == 0 && string(d.digits) > "5"
	}
	kept := d.digits[:max(n, 0)]
	if !up {
		return decimal{kept, d.exp}
	}
	if kept = bytes.TrimRight(kept, "9"); len(kept) == 0 {
		return decimal{[]byte("1"), d.exp + 1 - min(n, 0)}
	}
	kept[len(kept)-1]++
	return decimal{kept, d.exp}
}

// appendDigits appends the digits from one place up to another, with zeros where it has none.
func (d decimal) appendDigits(out []byte, from, to int) []byte {
	for i := from; i < to; i++ {
		if i >= 0 && i < len(d.digits) {
			out = append(out, d.digits[i])
		} else {
			out = append(out, '0')
		}
	}
	return out
}
