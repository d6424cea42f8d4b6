package format

import (
	"math"
	"math/big"
	"strconv"

	"swsim/internal/rt/fortranrt/quad"
)

// A Real is a real number of any kind.
type Real struct {
	value float64 // for a real(16), only a number with the same sign that is as zero and as finite
	size  int
	exact *big.Float // of a finite real(16)
}

// Float returns a real of 4 or 8 bytes.
func Float(x float64, size int) Real { return Real{value: x, size: size} }

// Quad returns a real of 16 bytes.
func Quad(x quad.Number) Real {
	r := Real{value: x.Float(8), size: quad.Size}
	if x.IsFinite() {
		r.exact = x.Exact()
		r.value = math.Copysign(float64(r.exact.Sign()), r.value)
	}
	return r
}

// exactDigits is enough significant digits to write x exactly.
func (x Real) exactDigits() int {
	if x.exact == nil {
		return 767
	}
	return quad.Digits + max(x.exact.MantExp(nil), -x.exact.MantExp(nil))
}

// scientific returns the magnitude of x with n significant digits, as 1.25e+03.
func (x Real) scientific(n int) []byte {
	if x.exact == nil {
		return strconv.AppendFloat(nil, math.Abs(x.value), 'e', n-1, 64)
	}
	return new(big.Float).Abs(x.exact).Append(nil, 'e', n-1)
}

func (x Real) isFinite() bool { return !math.IsInf(x.value, 0) && !math.IsNaN(x.value) }
