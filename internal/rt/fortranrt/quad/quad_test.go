package quad

import (
	"math"
	"math/rand/v2"
	"testing"
)

// Rounded to a double, each operation must agree with Go's, also at zeros and infinities.
func TestOperationsAgreeWithDoubles(t *testing.T) {
	one := func(f func(float64) float64) func(x, y float64) float64 {
		return func(x, _ float64) float64 { return f(x) }
	}
	references := map[string]func(x, y float64) float64{
		"+": func(x, y float64) float64 { return x + y }, "*": func(x, y float64) float64 { return x * y },
		"/": func(x, y float64) float64 { return x / y }, "mod": math.Mod, "atan2": math.Atan2, "hypot": math.Hypot,
		"sqrt": one(math.Sqrt), "exp": one(math.Exp), "log": one(math.Log), "log10": one(math.Log10),
		"sin": one(math.Sin), "cos": one(math.Cos), "tan": one(math.Tan), "asin": one(math.Asin), "acos": one(math.Acos),
		"atan": one(math.Atan), "sinh": one(math.Sinh), "cosh": one(math.Cosh), "tanh": one(math.Tanh),
		"asinh": one(math.Asinh), "acosh": one(math.Acosh), "atanh": one(math.Atanh),
		"aint": one(math.Trunc), "anint": one(math.Round), "floor": one(math.Floor), "ceiling": one(math.Ceil),
		"**": func(x, y float64) float64 { return math.Pow(x, y) },
	}
	random := rand.New(rand.NewPCG(1, 2))
	values := []float64{0, math.Copysign(0, -1), 1, 3, -3, 0.5, -2.5, 1e-200, 1e200, math.Inf(1), math.Inf(-1)}
	for range 8 {
		values = append(values, random.NormFloat64())
	}
	for name, reference := range references {
		for _, x := range values {
			for _, y := range values {
				got, want := Operations[name](FromFloat(x), FromFloat(y)).Float(8), reference(x, y)
				isClose := got == want || math.Abs(got-want) <= 1e-12*math.Abs(want) || math.IsNaN(got) && math.IsNaN(want)
				if !isClose {
					t.Errorf("%s(%v, %v) = %v, want %v", name, x, y, got, want)
				}
			}
		}
	}
}

func TestRoundingAtTheEnds(t *testing.T) {
	least := Number{Low: 1}
	for _, test := range []struct{ got, want Number }{
		{Parse("0.1"), Number{0x999999999999999a, 0x3ffb999999999999}},
		{Parse("1e5000"), Inf},
		{Parse("-1e-99999999999"), Number{}.Neg()},
		{PowerOfTwo(MinExponent - Digits), least},
		{Operations["/"](least, FromInt(2)), Number{}},
		{Operations["/"](Number{Low: 3}, FromInt(2)), Number{Low: 2}},
		{Operations["+"](Huge, PowerOfTwo(MaxExponent-Digits-1)), Inf},
		{Operations["nearest"](PowerOfTwo(MinExponent-1), FromInt(-1)), Number{math.MaxUint64, 1<<exponentAt - 1}},
	} {
		if test.got != test.want {
			t.Errorf("got %x, want %x", test.got, test.want)
		}
	}
}
