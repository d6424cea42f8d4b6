package prefetch

// hint starts to bring some Rows into the cache. Go has no way to say that but assembly.
//
//go:noescape
func hint(memory *byte, start, size, step, count int64)
