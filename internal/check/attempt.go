package check

import (
	"context"
	"errors"
	"math"
	"time"

	"swsim/internal/host/parallel"
)

var errLate = errors.New("did not finish in time; --timeout allows more")

// within returns a context that lasts as long as a number of regions may take.
func (o *Options) within(ctx context.Context, regions int) (context.Context, context.CancelFunc) {
	n := time.Duration(max(regions, 1))
	return context.WithTimeout(ctx, min(o.Timeout, math.MaxInt64/n)*n)
}

// attempt keeps one part of a tree from costing the others. It returns work's panic,
// or errLate if work has been left running: trials watch the time, but front ends,
// analyses and the making of native code do not. It allows twice the time of a
// number of regions, so that trials which use all of theirs can still be judged.
func (o *Options) attempt(ctx context.Context, regions int, work func(context.Context)) error {
	ctx, cancel := o.within(ctx, 2*max(regions, 1))
	defer cancel()
	var bug error
	if !parallel.Await(ctx, func() { bug = parallel.Catch(func() { work(ctx) }) }) {
		return errLate
	}
	return bug
}
