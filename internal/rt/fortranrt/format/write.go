package format

import (
	"bytes"
	"math"
	"math/big"
	"slices"
	"strconv"

	"swsim/internal/rt/fortranrt/quad"
)

// Blanks returns n blanks, or none if n is negative.
func Blanks(n int) []byte { return bytes.Repeat([]byte{' '}, max(n, 0)) }

// justify puts text at the right of a field, or fills that with asterisks. The
// width 0 fits anything.
func justify(text []byte, w int) []byte {
	if w > 0 && len(text) > w {
		return bytes.Repeat([]byte{'*'}, w)
	}
	return append(Blanks(w-len(text)), text...)
}

func (m Modes) sign(negative bool) []byte {
	switch {
	case negative:
		return []byte{'-'}
	case m.Plus:
		return []byte{'+'}
	}
	return nil
}

func zeroPadded(digits string, n int) []byte {
	return append(bytes.Repeat([]byte{'0'}, max(n-len(digits), 0)), digits...)
}

func wholeNumber(sign []byte, digits string, w, minDigits int) []byte {
	if digits == "0" && minDigits == 0 {
		return Blanks(max(w, 1))
	}
	return justify(append(sign, bytes.ToUpper(zeroPadded(digits, minDigits))...), w)
}

// Integer returns the field of Iw.d.
func (m Modes) Integer(n int64, w, d int) []byte {
	magnitude := uint64(n)
	if n < 0 {
		magnitude = -magnitude
	}
	return wholeNumber(m.sign(n < 0), strconv.FormatUint(magnitude, 10), w, d)
}

// Bits returns the field of a B, O or Z descriptor.
func Bits(data []byte, d *Descriptor) []byte {
	highFirst := slices.Clone(data)
	slices.Reverse(highFirst)
	return wholeNumber(nil, new(big.Int).SetBytes(highFirst).Text(d.Base()), d.W, d.D)
}

// Logical returns the field of Lw.
func Logical(value bool, w int) []byte {
	if value {
		return justify([]byte{'T'}, w)
	}
	return justify([]byte{'F'}, w)
}

// Character returns the field of Aw.
func Character(text []byte, w int) []byte {
	if w <= 0 {
		return text
	}
	return justify(text[:min(w, len(text))], w)
}

// DefaultReal returns the G descriptor that shows every digit of a real of this size.
func DefaultReal(size int) Descriptor {
	switch size {
	case 4:
		return Descriptor{Kind: "G", W: 16, D: 9, E: 2}
	case quad.Size:
		return Descriptor{Kind: "G", W: 45, D: 36, E: 4}
	}
	return Descriptor{Kind: "G", W: 25, D: 17, E: 3}
}

// ListReal returns the field of a real in list-directed output.
func (m Modes) ListReal(x Real) []byte {
	d := DefaultReal(x.size)
	if m.Scale = 1; x.isFinite() {
		if field := m.general(x, d); field != nil {
			return field
		}
	}
	d.Kind, d.D = "ES", d.D-1
	field, _ := m.Real(x, d)
	return field
}

// ListComplex returns a complex number as list-directed output has it, without padding.
func (m Modes) ListComplex(re, im Real) []byte {
	m.Scale = 1
	part := func(x Real) []byte {
		d := DefaultReal(x.size)
		d.W = 0
		field, _ := m.Real(x, d)
		return field
	}
	return bytes.Join([][]byte{{'('}, part(re), {m.Separator()}, part(im), {')'}}, nil)
}

// Real returns the field of an F, E, D, ES, EN or G descriptor.
func (m Modes) Real(x Real, d Descriptor) ([]byte, error) {
	showsAll := d.D == Absent || d.W == 0 && d.D == 0 && d.Kind != "F"
	if d.W == Absent {
		d.W, d.D = DefaultReal(x.size).W, DefaultReal(x.size).D-2
	} else if showsAll {
		d.D = DefaultReal(x.size).D
	}
	switch {
	case !x.isFinite():
		return m.notFinite(x, d.W), nil
	case d.Kind == "F":
		return m.fixed(x, d.W, d.D, false), nil
	case d.Kind == "G":
		if field := m.general(x, d); field != nil {
			return field, nil
		} else if showsAll && m.Scale > 0 {
			d.D--
		}
	}
	if d.Kind != "ES" && d.Kind != "EN" && (m.Scale <= -d.D || m.Scale > d.D+1) {
		if d.D == 0 && m.Scale == 0 {
			return nil, Error("Precision not greater than zero in format specifier 'E' or 'D'")
		}
		return nil, Error("Scale factor out of range in format specifier 'E' or 'D'")
	}
	return m.exponential(x, d), nil
}

func (m Modes) notFinite(x Real, w int) []byte {
	if math.IsNaN(x.value) {
		return justify([]byte("NaN"), w)
	}
	sign := m.sign(x.value < 0)
	if x.value > 0 && w == len("Inf") {
		sign = nil
	}
	if w >= len(sign)+len("Infinity") {
		return justify(append(sign, "Infinity"...), w)
	}
	return justify(append(sign, "Inf"...), w)
}

// general returns the field of a G descriptor, or nil if x needs an exponent.
func (m Modes) general(x Real, d Descriptor) []byte {
	whole := 1
	if x.value != 0 {
		whole = m.wholeDigits(x, d.D)
	}
	if d.D == 0 || whole < 0 || whole > d.D {
		return nil
	}
	if m.Scale = 0; d.W == 0 {
		return m.fixed(x, 0, d.D-whole, true)
	}
	blanks := 4
	if d.E > 0 {
		blanks = d.E + 2
	}
	if field := m.fixed(x, max(d.W-blanks, 1), d.D-whole, false); field[0] != '*' {
		return append(field, Blanks(blanks)...)
	}
	return bytes.Repeat([]byte{'*'}, d.W)
}

// wholeDigits returns the digits that x has before its point under Gw.digits.
// Like gfortran, it finds the standard's boundaries in the precision of x, so
// that 9.995 counts as 10.0.
func (m Modes) wholeDigits(x Real, digits int) int {
	if x.exact != nil {
		// gfortran's lowest boundary is the 0.1 of a double, which is a little more.
		if new(big.Float).Abs(x.exact).Cmp(big.NewFloat(0.1)) < 0 {
			return -1
		}
		return m.significant(x, digits).exp
	}
	narrow := func(y float64) float64 { return y }
	if x.size == 4 {
		narrow = func(y float64) float64 { return float64(float32(y)) }
	}
	carry := 0.5 // the part of the last place from which rounding goes up
	if m.roundsAway(x) {
		carry = 1
	} else if m.Rounding == 'U' || m.Rounding == 'D' || m.Rounding == 'Z' {
		carry = 0
	}
	top, magnitude := narrow(math.Pow10(digits)), math.Abs(x.value)
	if gap := narrow(top - magnitude); gap < carry || gap == carry && carry < 1 {
		return digits + 1
	}
	fraction := narrow(1 - narrow(carry/top))
	whole := -1
	for whole < digits && magnitude >= narrow(narrow(math.Pow10(whole))*fraction) {
		whole++
	}
	return whole
}

func (m Modes) fixed(x Real, w, places int, wantZero bool) []byte {
	d := m.significant(x, exponent(x)+m.Scale+places)
	whole := 0
	if len(d.digits) > 0 {
		whole = d.exp + m.Scale
	}
	text := append(d.appendDigits(nil, 0, whole), m.Point())
	text = d.appendDigits(text, whole, whole+places)
	return m.signed(x, text, w, wantZero || places == 0)
}

// signed adds the sign to a number, and a zero before its point if there is room or need.
func (m Modes) signed(x Real, text []byte, w int, needsZero bool) []byte {
	field := m.sign(math.Signbit(x.value))
	if text[0] == m.Point() && (needsZero || len(field)+len(text) < w) {
		field = append(field, '0')
	}
	return justify(append(field, text...), w)
}

func (m Modes) exponential(x Real, desc Descriptor) []byte {
	// The mantissa has this many digits before its point, or zeros after it.
	whole, places := m.Scale, desc.D
	switch {
	case desc.Kind == "ES":
		whole = 1
	case desc.Kind == "EN":
		whole = engineering(x, exponent(x))
	case m.Scale > 0:
		places -= m.Scale - 1
	}
	d := m.significant(x, whole+places)
	if desc.Kind == "EN" {
		whole = engineering(x, d.exp)
	}
	exp := d.exp - whole
	if x.value == 0 {
		exp = 0
	}
	text := append(d.appendDigits(nil, 0, whole), m.Point())
	text = d.appendDigits(text, whole, whole+places)
	suffix, fits := exponentField(exp, desc)
	if !fits {
		return bytes.Repeat([]byte{'*'}, max(desc.W, 1))
	}
	return m.signed(x, append(text, suffix...), desc.W, desc.W == 0)
}

// engineering returns the digits before the point that make the exponent a multiple of 3.
func engineering(x Real, exp int) int {
	if x.value == 0 {
		return 1
	}
	return ((exp-1)%3+3)%3 + 1
}

func exponentField(exp int, d Descriptor) (field []byte, fits bool) {
	field = []byte("E+")
	if d.Kind == "D" {
		field[0] = 'D'
	}
	if exp < 0 {
		field[1] = '-'
	}
	digits := strconv.Itoa(max(exp, -exp))
	switch {
	case d.W == 0 && exp == 0:
		return nil, true
	case d.E > 0:
		return append(field, zeroPadded(digits, d.E)...), len(digits) <= d.E
	case d.E == 0 || d.W == 0:
		return append(field, digits...), true
	case len(digits) > 2:
		return append(field[1:], digits...), len(digits) == 3
	}
	return append(field, zeroPadded(digits, 2)...), true
}
