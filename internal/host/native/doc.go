// Package native builds and runs the code that swsim does not simulate: C++, and binary libraries.
//
// The system's compiler makes an Object of each source file. Link joins those with a small
// runtime, whose C source is in the folder runtime, and with a stub for each function and
// variable that the two sides share. The Executable lies inside the program's main memory, so a
// native pointer is also an address of the simulated machine.
//
// Start runs it as a second Process, which maps that memory too. The two take turns at a Mailbox.
// This package knows nothing of the machine or the IR: package bridge joins them to it.
package native

import (
	"errors"
	"runtime"
)

// Supported returns an error where swsim cannot run native code.
func Supported() error {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		return errors.New("swsim runs C++ and binary libraries only under Linux on x86-64")
	}
	return nil
}
