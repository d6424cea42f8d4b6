package libc

import (
	"math"
	"math/bits"
	"strconv"
	"strings"

	"swsim/cpe"
	"swsim/internal/memory"
)

var numberFunctions = functions{
	"atoi": returning(atol), "atol": returning(atol), "atoll": returning(atol),
	"strtol": strtol(true), "strtoll": strtol(true), "strtoimax": strtol(true),
	"strtoul": strtol(false), "strtoull": strtol(false), "strtoumax": strtol(false),
	"atof":   func(c *cpe.Core) { c.ReturnFloat(floatArg(c, 0, 64)) },
	"strtod": strtod(64), "strtold": strtod(64), "strtof": strtod(32),
	"abs": returning(abs), "labs": returning(abs), "llabs": returning(abs), "imaxabs": returning(abs),
	"ffs": func(c *cpe.Core) { c.ReturnInt(int64(bits.TrailingZeros32(uint32(c.Int(0)))+1) % 33) },
}

func abs(c *cpe.Core) int64 { return max(c.Int(0), -c.Int(0)) }

// A cursor reads a number from a stream, without consuming it.
type cursor struct {
	c          *cpe.Core
	in         *stream
	at         int
	limit      int64
	outOfRange bool
}

// peek returns a byte after the cursor, in lower case, or 0 at the end.
func (r *cursor) peek(offset int) byte {
	if int64(r.at+offset) >= r.limit {
		return 0
	}
	return byte(toLower(int64(max(r.in.peek(r.c, r.at+offset), 0))))
}

// accept moves past word, if it comes next in either case.
func (r *cursor) accept(word string) bool {
	for i := range len(word) {
		if r.peek(i) != word[i] {
			return false
		}
	}
	r.at += len(word)
	return true
}

func (r *cursor) sign() (negative bool) { return !r.accept("+") && r.accept("-") }

// digit returns the value of the byte at an offset, and whether it is a digit of the base.
func (r *cursor) digit(offset, base int) (uint64, bool) {
	value := strings.IndexByte("0123456789abcdefghijklmnopqrstuvwxyz"[:base], r.peek(offset))
	return uint64(value), value >= 0
}

func (r *cursor) skipDigits(base int) (count int) {
	for ; ; count, r.at = count+1, r.at+1 {
		if _, ok := r.digit(0, base); !ok {
			return count
		}
	}
}

// hexPrefix moves past a 0x that digits follow.
func (r *cursor) hexPrefix(mayHavePoint bool) bool {
	if r.peek(0) != '0' || r.peek(1) != 'x' {
		return false
	}
	_, ok := r.digit(2+int(truth(mayHavePoint && r.peek(2) == '.')), 16)
	return ok && r.accept("0x")
}

// integer reads as strtol does, or strtoul. Base 0 follows the prefix.
func (r *cursor) integer(base int, signed bool) (n int64, ok bool) {
	negative := r.sign()
	switch {
	case (base == 0 || base == 16) && r.hexPrefix(false):
		base = 16
	case base == 0 && r.peek(0) == '0':
		base = 8
	case base == 0:
		base = 10
	}
	first := r.at
	if r.skipDigits(base) == 0 {
		return 0, false
	}
	magnitude, err := strconv.ParseUint(string(r.in.unread[first:r.at]), base, 64)
	r.outOfRange = err != nil
	if most := math.MaxInt64 + uint64(truth(negative)); signed && magnitude > most {
		magnitude, r.outOfRange = most, true
	}
	if negative && (signed || err == nil) {
		magnitude = -magnitude
	}
	return int64(magnitude), true
}

// float reads as strtod does, rounding to a float of the given bits.
func (r *cursor) float(bits int) (x float64, ok bool) {
	sign := 1.0
	if r.sign() {
		sign = -1
	}
	if r.accept("infinity") || r.accept("inf") {
		return math.Inf(int(sign)), true
	}
	if r.accept("nan") {
		return math.Copysign(quietNaN, sign), true
	}
	first, base, marker := r.at, 10, "e"
	if r.hexPrefix(true) {
		base, marker = 16, "p"
	}
	digits := r.skipDigits(base)
	if r.accept(".") {
		digits += r.skipDigits(base)
	}
	if digits == 0 {
		return 0, false
	}
	end, exponent := r.at, marker+"0"
	if r.accept(marker) {
		if r.sign(); r.skipDigits(10) > 0 {
			end, exponent = r.at, ""
		}
	}
	r.at = end
	x, err := strconv.ParseFloat(string(r.in.unread[first:end])+exponent, bits)
	r.outOfRange = err != nil
	return sign * x, true
}

// parseArg applies read to the string that is the first argument, after its
// leading spaces, and stores the end of the number through end.
func parseArg(c *cpe.Core, end memory.Pointer, read func(r *cursor) bool) {
	p := c.Ptr(0)
	r := &cursor{c: c, in: &stream{readable: true, unread: ahead(c, p)}, limit: noLimit}
	for isSpace(r.peek(0)) {
		r.at++
	}
	if !read(r) {
		r.at = 0
	}
	examine(c, p, int64(r.at)+1)
	storePtr(c, end, p.Add(int64(r.at)))
	if r.outOfRange {
		status(c, errRange)
	}
}

func integerArg(c *cpe.Core, end memory.Pointer, base int64, signed bool) (n int64) {
	if base < 0 || base == 1 || base > 36 {
		status(c, errInvalid)
		return 0
	}
	parseArg(c, end, func(r *cursor) (ok bool) {
		n, ok = r.integer(int(base), signed)
		return ok
	})
	return n
}

func floatArg(c *cpe.Core, end memory.Pointer, bits int) (x float64) {
	parseArg(c, end, func(r *cursor) (ok bool) {
		x, ok = r.float(bits)
		return ok
	})
	return x
}

func atol(c *cpe.Core) int64 { return integerArg(c, 0, 10, true) }

func strtol(signed bool) cpe.Function {
	return func(c *cpe.Core) { c.ReturnInt(integerArg(c, c.Ptr(1), c.Int(2), signed)) }
}

func strtod(bits int) cpe.Function {
	return func(c *cpe.Core) { c.ReturnFloat(floatArg(c, c.Ptr(1), bits)) }
}
