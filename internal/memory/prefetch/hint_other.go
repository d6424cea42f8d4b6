//go:build !amd64

package prefetch

// hint leaves it to the processor.
func hint(_ *byte, _, _, _, _ int64) {}
