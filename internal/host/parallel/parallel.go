// Package parallel runs independent jobs on all the cores of the host.
package parallel

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"time"

	"golang.org/x/sync/errgroup"
)

// Each runs job for 0 to n-1, and waits for all. A panic in one is raised again
// in the caller, where it can become an exit status.
func Each(n int, job func(i int)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		group.Go(func() error { return Catch(func() { job(i) }) })
	}
	if err := group.Wait(); err != nil {
		panic(err)
	}
}

// Grace is how long Await waits for a job to notice that its context is over.
const Grace = 4 * time.Second

// Await runs job, and reports whether it returned. One that goes on for longer than
// Grace after ctx has ended is left running. A panic is raised again, as in Each.
func Await(ctx context.Context, job func()) bool {
	done := make(chan error, 1)
	go func() { done <- Catch(job) }()
	var err error
	select {
	case err = <-done:
	case <-ctx.Done():
		select {
		case err = <-done:
		case <-time.After(Grace):
			return false
		}
	}
	if err != nil {
		panic(err)
	}
	return true
}

// Catch runs job, and returns its panic, if any, with the stack.
func Catch(job func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v\n\n%s", cause, debug.Stack())
		}
	}()
	job()
	return nil
}
