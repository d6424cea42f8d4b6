package sim

import (
	"context"
	"math"
	"time"

	"swsim/cpe"
)

// preemptAfter ends every turn early once ctx is over. A turn is measured in virtual
// time, and one that copies large blocks can take hours of real time. Generated code
// reads its deadline from memory at each test, and no result depends on it, so it
// may change at any moment. The result stops this, and waits until it has.
func preemptAfter(ctx context.Context, job *cpe.Job) (stop func()) {
	over, done := make(chan struct{}), make(chan struct{})
	cancel := context.AfterFunc(ctx, func() {
		defer close(done)
		for tick := time.Tick(time.Millisecond); ; {
			select {
			case <-over:
				return
			case <-tick: // each new turn sets a new deadline
			}
			for _, p := range job.Ranks {
				for _, c := range p.Cores {
					c.SetDeadline(math.MinInt64)
				}
			}
		}
	})
	return func() {
		close(over)
		if !cancel() {
			<-done
		}
	}
}
