// Package hugepage asks the system for large pages, which make scattered
// accesses to a large array several times faster.
package hugepage

import "unsafe"

// least keeps small programs from paying for pages that they would hardly use.
const least = 4 << 20

// Advise asks for large pages under a slice, if it is large.
func Advise[T any](items []T) {
	if size := len(items) * int(unsafe.Sizeof(items[0])); size >= least {
		advise(unsafe.Slice((*byte)(unsafe.Pointer(&items[0])), size))
	}
}
