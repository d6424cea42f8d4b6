// Package libm holds the pure functions of C's math library, which ir.Math names.
//
// Programs print their results, and users compare them with a real compiler's.
// Go's functions are often a unit in the last place away from glibc's, so the
// common ones are computed here to about 66 bits and rounded once. That agrees
// with glibc in all but about one case in a thousand. For a float, round the
// result for the double.
//
// Package shortcut gives the same results faster. It builds its tables from the
// unrounded functions here.
//
// A NaN argument comes back unchanged, since its payload may say where an unset
// value came from. A NaN that a function makes itself has no payload.
package libm

import "math"

// Unary holds the functions of one argument, by their C names.
var Unary = map[string]func(float64) float64{}

// Binary holds the functions of two arguments, by their C names.
var Binary = map[string]func(float64, float64) float64{}

func init() {
	for name, f := range map[string]func(float64) float64{
		"sin": sin, "cos": cos, "tan": tan, "asin": asin, "acos": acos, "atan": atan,
		"sinh": sinh, "cosh": cosh, "tanh": tanh, "asinh": asinh, "acosh": acosh, "atanh": math.Atanh,
		"exp": exp, "exp2": exp2, "exp10": exp10, "expm1": math.Expm1,
		"log": log, "log2": log2, "log10": log10, "log1p": math.Log1p, "logb": math.Logb,
		"sqrt": math.Sqrt, "cbrt": math.Cbrt, "fabs": math.Abs,
		"floor": math.Floor, "ceil": math.Ceil, "trunc": math.Trunc, "round": math.Round,
		"rint": math.RoundToEven, "nearbyint": math.RoundToEven,
		"erf": erf, "erfc": erfc, "tgamma": math.Gamma, "lgamma": lgamma,
		"j0": math.J0, "j1": math.J1, "y0": math.Y0, "y1": math.Y1,
	} {
		Unary[name] = func(x float64) float64 {
			if x != x {
				return x
			}
			if r := f(x); r == r {
				return r
			}
			return invalid
		}
	}
	for name, f := range map[string]func(float64, float64) float64{
		"pow": pow, "atan2": atan2, "hypot": hypot, "fmod": math.Mod, "remainder": math.Remainder,
		"fmin": fmin, "fmax": fmax, "fdim": math.Dim, "copysign": math.Copysign,
		"jn": jn, "yn": yn,
	} {
		Binary[name] = func(x, y float64) float64 {
			switch r := f(x, y); {
			case r == r:
				return r
			case x != x:
				return x
			case y != y:
				return y
			}
			return invalid
		}
	}
	numberFunctions()
}

// invalid is the result of an argument outside a function's domain.
var invalid = math.Float64frombits(0xfff8 << 48)

func lgamma(x float64) float64 {
	r, _ := math.Lgamma(x)
	return r
}

func jn(n, x float64) float64 { return math.Jn(int(n), x) }
func yn(n, x float64) float64 { return math.Yn(int(n), x) }

func fmin(x, y float64) float64 {
	if x < y || y != y {
		return x
	}
	return y
}

func fmax(x, y float64) float64 {
	if x > y || y != y {
		return x
	}
	return y
}

func hypot(x, y float64) float64 {
	rough := math.Hypot(x, y)
	if !(rough > 0x1p-450 && rough < 0x1p450) {
		return rough
	}
	return product(x, x).Add(product(y, y)).sqrt().Hi
}
