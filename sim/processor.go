package sim

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

// IsInterpreted reports whether this computer is one for which wazero makes no machine code.
// Programs then give the same results, many times more slowly.
func IsInterpreted() bool {
	switch runtime.GOARCH {
	case "amd64":
		return !cpu.X86.HasSSE41
	case "arm64":
		return false
	}
	return true
}
