//go:build unix

package wait

import (
	"context"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// awaitLine waits until a terminal can be read, and returns false if ctx ends first.
func awaitLine(ctx context.Context, terminal *os.File) bool {
	const interval = 50 * time.Millisecond
	fd := int(terminal.Fd())
	for ctx.Err() == nil {
		var readable unix.FdSet
		readable.Set(fd)
		timeout := unix.NsecToTimeval(int64(interval))
		if n, err := unix.Select(fd+1, &readable, nil, nil, &timeout); n != 0 && err != unix.EINTR {
			return true // after an error, the read reports it
		}
	}
	return false
}
