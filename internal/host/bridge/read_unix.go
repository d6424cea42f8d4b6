//go:build unix

package bridge

import "syscall"

// readNow reads from a pipe without waiting.
func readNow(fd uintptr, buffer []byte) (n int, wouldWait bool) {
	n, err := syscall.Read(int(fd), buffer)
	return n, err == syscall.EAGAIN
}
