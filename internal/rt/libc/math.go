package libc

import (
	"math"

	"swsim/cpe"
	"swsim/internal/rt/libm"
)

// quietNaN has no payload, so it is not taken for an unset value.
var quietNaN = math.Float64frombits(0x7ff8 << 48)

// mathFunctions returns math.h. Front ends turn most direct calls into ir.Math;
// these serve the others. Each computes in double, and the caller rounds a float.
func mathFunctions() functions {
	all := functions{}
	for suffix, size := range map[string]int64{"": 8, "f": 4, "l": 8} {
		for name, f := range libm.Unary {
			all[name+suffix] = func(c *cpe.Core) { c.ReturnFloat(f(c.Float(0))) }
		}
		for name, f := range libm.Binary {
			all[name+suffix] = func(c *cpe.Core) { c.ReturnFloat(f(c.Float(0), c.Float(1))) }
		}
		for name, f := range mixedMath(size) {
			all[name+suffix] = f
		}
	}
	for _, name := range []string{"j0", "j1", "jn", "y0", "y1", "yn", "isnan", "isinf"} {
		all["__"+name] = all[name]
	}
	// These are not in libm, since the result for a float is not that for a double, rounded.
	all["nextafter"] = func(c *cpe.Core) { c.ReturnFloat(math.Nextafter(c.Float(0), c.Float(1))) }
	all["nextafterf"] = func(c *cpe.Core) {
		c.ReturnFloat(float64(math.Nextafter32(float32(c.Float(0)), float32(c.Float(1)))))
	}
	return all
}

// mixedMath returns the functions with integers or pointers, for floats of one size.
func mixedMath(size int64) functions {
	rounding := func(round func(float64) float64) cpe.Function {
		return func(c *cpe.Core) {
			c.UseUnset(c.FloatOrigin(c.Float(0)), "an integer")
			if x := round(c.Float(0)); math.Abs(x) < 0x1p63 {
				c.ReturnInt(int64(x))
			} else {
				c.ReturnInt(math.MinInt64)
			}
		}
	}
	ldexp := func(c *cpe.Core) { c.ReturnFloat(math.Ldexp(c.Float(0), int(c.Int(1)))) }
	return functions{
		"lround": rounding(math.Round), "llround": rounding(math.Round),
		"lrint": rounding(math.RoundToEven), "llrint": rounding(math.RoundToEven),
		"ldexp": ldexp, "scalbn": ldexp,
		"fma":   func(c *cpe.Core) { c.ReturnFloat(math.FMA(c.Float(0), c.Float(1), c.Float(2))) },
		"nan":   func(c *cpe.Core) { c.ReturnFloat(quietNaN) },
		"ilogb": func(c *cpe.Core) { c.ReturnInt(int64(math.Ilogb(c.Float(0)))) },
		"frexp": func(c *cpe.Core) {
			fraction, exponent := math.Frexp(c.Float(0))
			c.StoreInt(c.Ptr(1), 4, int64(exponent))
			c.ReturnFloat(fraction)
		},
		"modf": func(c *cpe.Core) {
			x := c.Float(0)
			c.StoreFloat(c.Ptr(1), size, math.Trunc(x))
			if math.IsInf(x, 0) {
				x = math.Copysign(0, x)
			}
			c.ReturnFloat(math.Copysign(x-math.Trunc(x), x))
		},
		"sincos": func(c *cpe.Core) {
			c.StoreFloat(c.Ptr(1), size, libm.Unary["sin"](c.Float(0)))
			c.StoreFloat(c.Ptr(2), size, libm.Unary["cos"](c.Float(0)))
		},
		"isnan": func(c *cpe.Core) { c.ReturnInt(truth(math.IsNaN(c.Float(0)))) },
		"isinf": func(c *cpe.Core) {
			c.ReturnInt(truth(math.IsInf(c.Float(0), 1)) - truth(math.IsInf(c.Float(0), -1)))
		},
		"finite":       func(c *cpe.Core) { c.ReturnInt(truth(math.Abs(c.Float(0)) <= math.MaxFloat64)) },
		"__fpclassify": func(c *cpe.Core) { c.ReturnInt(classify(math.Abs(c.Float(0)), size)) },
	}
}

// classify returns the FP_ constant of math.h for a magnitude.
func classify(x float64, size int64) int64 {
	const nan, infinite, zero, subnormal, normal = 0, 1, 2, 3, 4
	switch {
	case math.IsNaN(x):
		return nan
	case math.IsInf(x, 0):
		return infinite
	case x == 0:
		return zero
	case x < 0x1p-1022 || size == 4 && x < 0x1p-126:
		return subnormal
	}
	return normal
}
