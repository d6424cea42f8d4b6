package parallel

import (
	"math/rand/v2"
	"sync/atomic"
	"testing"
	"time"
)

func TestWorkIsWholeOrNotBegun(t *testing.T) {
	var h Helper
	r := rand.New(rand.NewPCG(1, 2))
	pause := func() time.Duration { return []time.Duration{0, 0, 0, 2 * patience}[r.IntN(4)] }
	for round := range 400 {
		var begun atomic.Int32
		ended, length, started := int32(0), pause(), make(chan struct{})
		h.Offer(func() {
			begun.Add(1)
			close(started)
			time.Sleep(length)
			ended++
		})
		if round%2 == 0 {
			<-started
		}
		h.Withdraw()
		seen := ended
		time.Sleep(pause())
		if begun.Load() != seen {
			t.Fatalf("round %d: the work was begun %d times, and had ended %d times", round, begun.Load(), seen)
		}
	}
}
