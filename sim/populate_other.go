//go:build !linux

package sim

// populate leaves the pages to be mapped when they are used.
func populate([]byte) {}

func preferHugePages([]byte) {}
