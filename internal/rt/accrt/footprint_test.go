package accrt

import (
	"math/rand/v2"
	"testing"
)

// touchers returns the iterations that touch each byte.
func touchers(f *footprint, shift int64) map[int64][][2]int64 {
	found := map[int64][][2]int64{}
	for i := range f.axes[0].last + 1 {
		for j := range f.axes[1].last + 1 {
			iteration := footprint{start: f.start + shift + i*f.axes[0].step + j*f.axes[1].step, sweeps: f.sweeps}
			iteration.starts(func(offset int64) bool {
				for at := offset; at < offset+f.size; at++ {
					found[at] = append(found[at], [2]int64{i, j})
				}
				return true
			})
		}
	}
	return found
}

func TestSolverMissesNoMeeting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	steps := []int64{0, 1, 2, -2, 3, 6, 8, -8, 12, 24, 25, -40, 100}
	step := func() int64 { return steps[random.IntN(len(steps))] }
	apart, proved := 0, 0
	for range 5000 {
		lasts := [2]int64{random.Int64N(4), random.Int64N(3)}
		draw := func() *footprint {
			return &footprint{write: true, loop: 1, start: random.Int64N(9), size: 1 + random.Int64N(3),
				axes: []sweep{{step(), lasts[0]}, {step(), lasts[1]}}, sweeps: []sweep{{step(), random.Int64N(4)}}}
		}
		f, g, shift := draw(), draw(), random.Int64N(5)-2
		if random.IntN(4) > 0 {
			g.axes = f.axes
		}
		meets, others := false, touchers(g, shift)
		for at, iterations := range touchers(f, 0) {
			for _, i := range iterations {
				for _, other := range others[at] {
					meets = meets || i != other
				}
			}
		}
		found := new(solver).race(f, g, shift)
		if meets && !found {
			t.Fatalf("missed the meeting of %+v and %+v, shifted by %d", *f, *g, shift)
		}
		if !meets {
			apart++
		}
		if !found {
			proved++
		}
	}
	if proved < apart*9/10 {
		t.Errorf("proved only %d of %d pairs that are apart", proved, apart)
	}
}
