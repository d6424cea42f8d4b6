package prefetch

// Bytes starts to bring b into the cache, and does not wait.
//
//go:noescape
func Bytes(b []byte)
