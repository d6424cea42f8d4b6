package fortranrt

import "testing"

func TestRandomNumbersAreGfortrans(t *testing.T) {
	var g generators
	g.seed(func(i int64) int64 { return 37 * (i + 1) })
	got := [3]float64{fraction(g.next(), 4), fraction(g.next(), 4), fraction(g.next(), 8)}
	if want := [3]float64{float64(float32(0.470958233)), float64(float32(0.116760015)), 0.34230920201490656}; got != want {
		t.Errorf("RANDOM_NUMBER gives %v, want %v", got, want)
	}
	if n := g.nextLegacy(5); n != 84035 {
		t.Errorf("IRAND(5) is %d", n)
	}
}
