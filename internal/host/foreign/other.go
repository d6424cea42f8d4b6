//go:build !(linux && amd64)

package foreign

import "errors"

// IsSupported reports whether foreign code can run on this computer.
func IsSupported() bool { return false }

// Load is only for computers on which IsSupported holds.
func Load([]byte) (*Object, error) { return nil, errors.ErrUnsupported }

// NewStack is only for computers on which IsSupported holds.
func NewStack([]Function) (*Stack, error) { return nil, errors.ErrUnsupported }

// Call cannot be reached, since there is no Stack.
func (s *Stack) Call(Function, []byte, uint32, uint32, func(*Request) uint64) {}

// Close has nothing to release.
func (s *Stack) Close() {}

// Close has nothing to release.
func (o *Object) Close() {}
