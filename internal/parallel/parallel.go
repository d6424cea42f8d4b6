// Package parallel runs independent jobs on all the cores of the host.
package parallel

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"golang.org/x/sync/errgroup"
)

// Each runs job for 0 to n-1, and waits for all. A panic in one is raised again
// in the caller, where it can become an exit status.
func Each(n int, job func(i int)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		group.Go(func() (err error) {
			defer func() {
				if cause := recover(); cause != nil {
					err = fmt.Errorf("%v\n\n%s", cause, debug.Stack())
				}
			}()
			job(i)
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		panic(err)
	}
}
