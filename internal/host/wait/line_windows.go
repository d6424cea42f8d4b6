package wait

import (
	"context"
	"os"
)

// awaitLine leaves the waiting to the read, which Ctrl-C ends on Windows.
func awaitLine(context.Context, *os.File) bool { return true }
