package libm

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

// exactErf sums the power series at 0, with enough bits for its cancellation.
func exactErf(x float64) *big.Float {
	bits := uint(3*x*x + 200)
	exact := func(x float64) *big.Float { return big.NewFloat(x).SetPrec(bits) }
	total, power := exact(0), exact(x)
	for n := 0.0; n == 0 || power.MantExp(nil) > math.Ilogb(x)-int(2*x*x)-120; n++ {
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

func TestErfcFarOut(t *testing.T) {
	for x := float64(ErfcEnd); x < 17; x += 0.07 {
		exact := exactErf(x)
		exact.Sub(big.NewFloat(1), exact)
		got := erfc(x)
		off, _ := exact.Sub(exact, big.NewFloat(got)).Float64()
		if ulp := math.Nextafter(got, 1) - got; math.Abs(off) > 0.53*ulp {
			t.Errorf("erfc(%v) is off by %.2f ulp", x, off/ulp)
		}
	}
	for x, want := range map[float64]float64{27.2: 1e-323, 28: 0, math.Inf(1): 0, -9: 2, math.Inf(-1): 2} {
		if got := erfc(x); got != want {
			t.Errorf("erfc(%v) is %v, want %v", x, got, want)
		}
	}
}
