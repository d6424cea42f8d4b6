package libc

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A conversion is one % directive of printf or scanf.
type conversion struct {
	flags     string
	width     int64 // 0 if absent
	precision int64 // negative if absent
	size      int64 // of the integer that its length modifier names
	verb      byte  // 0 if the format ends first
}

func (v conversion) has(flag byte) bool { return strings.IndexByte(v.flags, flag) >= 0 }

// leading splits off the bytes at the start of format that are in set.
func leading(format []byte, set string) (prefix string, rest []byte) {
	rest = bytes.TrimLeft(format, set)
	return string(format[:len(format)-len(rest)]), rest
}

// leadingNumber splits off decimal digits. No digits are 0.
func leadingNumber(format []byte) (n int64, rest []byte) {
	digits, rest := leading(format, "0123456789")
	n, _ = strconv.ParseInt(digits, 10, 32) // too many saturate
	return n, rest
}

// parseEnd reads the length modifier and the verb, and returns what follows.
func (v *conversion) parseEnd(format []byte) []byte {
	length, format := leading(format, "hlLqjzt")
	switch length {
	case "":
		v.size = 4
	case "hh":
		v.size = 1
	case "h":
		v.size = 2
	default:
		v.size = 8
	}
	if len(format) == 0 {
		return nil
	}
	v.verb = format[0]
	return format[1:]
}

// pad appends prefix and body, filled to the width. Zeros go between the two.
func (v conversion) pad(out []byte, prefix, body string, mayUseZeros bool) []byte {
	missing := max(0, int(v.width)-len(prefix)-len(body))
	switch {
	case v.has('-'):
		body += strings.Repeat(" ", missing)
	case v.has('0') && mayUseZeros:
		prefix += strings.Repeat("0", missing)
	default:
		prefix = strings.Repeat(" ", missing) + prefix
	}
	return append(append(out, prefix...), body...)
}

func (v conversion) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case v.has('+'):
		return "+"
	case v.has(' '):
		return " "
	}
	return ""
}

// base returns the radix of an integer conversion.
func (v conversion) base() int {
	switch v.verb {
	case 'o':
		return 8
	case 'x', 'X', 'p':
		return 16
	}
	return 10
}

func (v conversion) appendInteger(out []byte, bits uint64) []byte {
	unused, prefix := 64-8*v.size, ""
	if v.verb == 'd' || v.verb == 'i' {
		n := int64(bits) << unused >> unused
		prefix, bits = v.sign(n < 0), uint64(max(n, -n))
	} else {
		bits = bits << unused >> unused
	}
	digits := strconv.FormatUint(bits, v.base())
	if bits == 0 && v.precision == 0 {
		digits = ""
	}
	digits = strings.Repeat("0", max(0, int(v.precision)-len(digits))) + digits
	switch {
	case v.has('#') && v.base() == 16 && bits != 0:
		prefix = "0" + string(v.verb)
	case v.has('#') && v.base() == 8 && !strings.HasPrefix(digits, "0"):
		digits = "0" + digits
	}
	if v.verb == 'X' {
		digits = strings.ToUpper(digits)
	}
	return v.pad(out, prefix, digits, v.precision < 0)
}

func (v conversion) appendFloat(out []byte, x float64) []byte {
	prefix, body, verb := v.sign(math.Signbit(x)), "", v.verb|0x20
	finite := !math.IsNaN(x) && !math.IsInf(x, 0)
	switch {
	case math.IsNaN(x):
		body = "nan"
	case !finite:
		body = "inf"
	case verb == 'a':
		prefix, body = prefix+"0x", v.hexadecimal(math.Abs(x))
	default:
		body = v.decimal(math.Abs(x), verb)
	}
	if v.verb != verb {
		prefix, body = strings.ToUpper(prefix), strings.ToUpper(body)
	}
	return v.pad(out, prefix, body, finite)
}

// decimal writes a finite x that is not negative, under %e, %f or %g.
func (v conversion) decimal(x float64, verb byte) string {
	precision := int(v.precision)
	if precision < 0 {
		precision = 6
	}
	style := verb
	if verb == 'g' {
		style, precision = 'e', max(precision, 1)-1
		_, power, _ := strings.Cut(strconv.FormatFloat(x, 'e', precision, 64), "e")
		if exponent, _ := strconv.Atoi(power); exponent >= -4 && exponent <= precision {
			style, precision = 'f', precision-exponent
		}
	}
	digits := strconv.FormatFloat(x, style, precision, 64)
	end := len(digits)
	if style == 'e' {
		end = strings.IndexByte(digits, 'e')
	}
	switch {
	case v.has('#') && precision == 0:
		return digits[:end] + "." + digits[end:]
	case verb == 'g' && !v.has('#') && precision > 0:
		return strings.TrimSuffix(strings.TrimRight(digits[:end], "0"), ".") + digits[end:]
	}
	return digits
}

// hexadecimal writes a finite x that is not negative under %a, without the 0x.
func (v conversion) hexadecimal(x float64) string {
	const fractionDigits = 13
	mantissa, exponent := math.Float64bits(x)&(1<<52-1), int(math.Float64bits(x)>>52)-1023
	switch {
	case x == 0:
		exponent = 0
	case exponent < -1022:
		exponent = -1022
	default:
		mantissa |= 1 << 52
	}
	if v.precision >= 0 && v.precision < fractionDigits {
		unit := float64(uint64(1) << (4 * (fractionDigits - v.precision)))
		mantissa = uint64(math.RoundToEven(float64(mantissa)/unit) * unit)
	}
	fraction := strings.TrimRight(fmt.Sprintf("%013x", mantissa&(1<<52-1)), "0")
	fraction += strings.Repeat("0", max(0, int(v.precision)-len(fraction)))
	if fraction != "" || v.has('#') {
		fraction = "." + fraction
	}
	return fmt.Sprintf("%x%sp%+d", mantissa>>52, fraction, exponent)
}
