// Package quad computes with IEEE binary128 numbers, which are Fortran's real(16).
// The compiler folds constants with it, and the runtime library calls it.
//
// Every operation is worked out in a far wider big.Float and then rounded, so
// results are the nearest ones. That is simple, and slow.
package quad

import (
	"encoding/binary"
	"math"
	"math/big"
	"strings"
)

// The parameters of the format, in the terms of Fortran's model: a number is a fraction in [0.5, 1) times a power of 2.
const (
	Size        = 16
	Digits      = 113
	MinExponent = -16381
	MaxExponent = 16384
)

// working is the precision of intermediate results. At more than twice Digits,
// rounding twice does no harm to the basic operations.
const working = 320

const (
	signBit      = 1 << 63
	exponentAt   = 48
	exponentMask = 0x7fff
)

// A Number is the bits of a binary128.
type Number struct{ Low, High uint64 }

// Some numbers.
var (
	NaN  = Number{High: exponentMask<<exponentAt | 1<<(exponentAt-1)}
	Inf  = Number{High: exponentMask << exponentAt}
	Huge = Number{math.MaxUint64, Inf.High - 1}
)

// Load returns the number at the start of data.
func Load(data []byte) Number {
	return Number{binary.LittleEndian.Uint64(data), binary.LittleEndian.Uint64(data[Size/2:])}
}

// Bytes returns x as it is in memory.
func (x Number) Bytes() []byte {
	return binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, x.Low), x.High)
}

// Signbit reports whether x is negative or is -0.
func (x Number) Signbit() bool { return x.High&signBit != 0 }

// Neg returns -x.
func (x Number) Neg() Number { return Number{x.Low, x.High ^ signBit} }

func (x Number) abs() Number { return Number{x.Low, x.High &^ signBit} }

func (x Number) withSign(negative bool) Number {
	if negative {
		return x.abs().Neg()
	}
	return x.abs()
}

func (x Number) isZero() bool { return x.abs() == Number{} }

// IsFinite reports whether x is neither infinite nor a NaN.
func (x Number) IsFinite() bool { return x.High>>exponentAt&exponentMask != exponentMask }

// IsNaN reports whether x is not a number.
func (x Number) IsNaN() bool { return !x.IsFinite() && x.abs() != Inf }

func newFloat() *big.Float { return new(big.Float).SetPrec(working) }

// Exact returns the value of x, which must be no NaN.
func (x Number) Exact() *big.Float {
	if !x.IsFinite() {
		return newFloat().SetInf(x.Signbit())
	}
	biased := int(x.High >> exponentAt & exponentMask)
	top := x.High & (1<<exponentAt - 1)
	if biased != 0 {
		top |= 1 << exponentAt
	}
	mantissa := new(big.Int).SetUint64(top)
	mantissa.Lsh(mantissa, 64).Or(mantissa, new(big.Int).SetUint64(x.Low))
	value := newFloat().SetInt(mantissa)
	value.SetMantExp(value, max(biased, 1)-1+MinExponent-Digits)
	if x.Signbit() {
		value.Neg(value)
	}
	return value
}

// round returns the number that is nearest to x.
func round(x *big.Float) Number {
	exponent := max(x.MantExp(nil), MinExponent)
	switch {
	case x.IsInf() || exponent > MaxExponent:
		return Inf.withSign(x.Signbit())
	case x.Sign() == 0:
		return Number{}.withSign(x.Signbit())
	}
	scaled := new(big.Float).SetMantExp(x, Digits-exponent)
	mantissa, _ := scaled.Abs(scaled).Int(nil)
	rest := new(big.Float).Sub(scaled, new(big.Float).SetInt(mantissa)).Cmp(big.NewFloat(0.5))
	if rest > 0 || rest == 0 && mantissa.Bit(0) == 1 {
		mantissa.Add(mantissa, big.NewInt(1))
	}
	// The leading bit, and any carry out of it, add to the exponent.
	var bits [Size]byte
	mantissa.FillBytes(bits[:])
	high := binary.BigEndian.Uint64(bits[:]) + uint64(exponent-MinExponent)<<exponentAt
	return Number{binary.BigEndian.Uint64(bits[Size/2:]), high}.withSign(x.Signbit())
}

// FromInt returns n.
func FromInt(n int64) Number { return round(newFloat().SetInt64(n)) }

// FromFloat returns x.
func FromFloat(x float64) Number {
	if math.IsNaN(x) {
		return NaN
	}
	return round(big.NewFloat(x))
}

// PowerOfTwo returns 2**n.
func PowerOfTwo(n int) Number { return round(newFloat().SetMantExp(big.NewFloat(1), n)) }

// Parse converts a decimal number with an optional exponent after an e. One that is too large is infinite.
func Parse(text string) Number {
	x, _, err := big.ParseFloat(text, 10, working, big.ToNearestEven)
	switch {
	case err == nil:
		return round(x)
	case strings.Contains(text, "e-"): // the exponent is beyond even a big.Float
		return Number{}.withSign(text[0] == '-')
	}
	return Inf.withSign(text[0] == '-')
}

// Float returns x rounded to a real of size bytes.
func (x Number) Float(size int) float64 {
	if x.IsNaN() {
		return math.NaN()
	}
	if size == 4 {
		single, _ := x.Exact().Float32()
		return float64(single)
	}
	double, _ := x.Exact().Float64()
	return double
}

// Int returns x without its fraction, or the nearest that an int64 holds.
func (x Number) Int() int64 {
	if x.IsNaN() {
		return math.MaxInt64
	}
	n, _ := x.Exact().Int64()
	return n
}

// Unordered is what Compare returns for a NaN.
const Unordered = 2

// Compare returns -1, 0 or 1 as x is less than, equal to or greater than y, or else Unordered.
func Compare(x, y Number) int {
	if x.IsNaN() || y.IsNaN() {
		return Unordered
	}
	return x.Exact().Cmp(y.Exact())
}
