package race

import (
	"math/rand/v2"
	"testing"
)

// The oracle looks at every pair of accesses, rounded out to 4 bytes.
func TestFootprintsAgreeWithOracle(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	prints := []*Footprint{new(Footprint), new(Footprint), new(Footprint)}
	clashes := 0
	const trials = 3000
	for trial := range trials {
		var all []Point
		reach := uint32(64 << r.IntN(8))
		for iteration := int32(0); iteration < 8; {
			var points []Point
			for last := iteration + 1 + r.Int32N(3); iteration < last; iteration++ {
				for range r.IntN(3) {
					size := []uint32{1, 2, 4, 4, 8, 8, 6, 16, 300}[r.IntN(9)]
					place := 1<<pageShift - reach/2 + r.Uint32N(reach)&^[]uint32{0, 3, 7, 7}[r.IntN(4)]
					points = append(points, Point{place, iteration, 2*size + r.Uint32N(2)})
				}
			}
			f, split := prints[r.IntN(len(prints))], r.IntN(len(points)+1)
			f.AddPoints(points[:split])
			f.AddPoints(points[split:])
			f.End()
			all = append(all, points...)
		}
		want := false
		for _, a := range all {
			for _, b := range all {
				last := func(p Point) uint32 { return (p.Place + p.Kind/2 - 1) / 4 }
				want = want || a.Iteration != b.Iteration && a.Kind&1 == 1 && a.Place/4 <= last(b) && b.Place/4 <= last(a)
			}
		}
		got := Overlap(prints)
		for _, f := range prints {
			f.Reset()
		}
		if got != want {
			t.Fatalf("trial %d: a clash is %v, want %v, in %v", trial, got, want, all)
		} else if got {
			clashes++
		}
	}
	if clashes < trials/5 || clashes > trials*4/5 {
		t.Errorf("%d of %d trials clash, so one of the cases is hardly tested", clashes, trials)
	}
}
