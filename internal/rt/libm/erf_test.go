package libm

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

// exactErf sums the power series at 0, with enough bits for its cancellation.
func exactErf(x float64) *big.Float {
	const bits = 400
	exact := func(x float64) *big.Float { return big.NewFloat(x).SetPrec(bits) }
	total, power := exact(0), exact(x)
	for n := 0.0; n == 0 || power.MantExp(nil) > math.Ilogb(x)-bits/2; n++ {
		total.Add(total, new(big.Float).Quo(power, exact(2*n+1)))
		power.Mul(power, exact(x)).Mul(power, exact(-x)).Quo(power, exact(n+1))
	}
	pi := new(big.Float).SetMantExp(exact(0).SetInt(halfPi()), 1-reductionBits)
	return total.Quo(total, pi.Sqrt(pi)).Mul(total, exact(2))
}

func TestErrorFunctionsAreCorrectlyRounded(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, limit := range []float64{ErfcEnd, 1, 0.02, 1e-200} {
		for range 300 {
			x := limit * (2*random.Float64() - 1)
			exact := exactErf(x)
			if want, _ := exact.Float64(); erf(x) != want {
				t.Errorf("erf(%x) is %x, want %x", x, erf(x), want)
			}
			if want, _ := exact.Sub(big.NewFloat(1), exact).Float64(); erfc(x) != want {
				t.Errorf("erfc(%x) is %x, want %x", x, erfc(x), want)
			}
		}
	}
}
