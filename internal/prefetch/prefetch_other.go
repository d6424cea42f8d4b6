//go:build !amd64

package prefetch

// Bytes leaves it to the processor.
func Bytes([]byte) {}
