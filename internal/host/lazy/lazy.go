// Package lazy puts off work that most commands never need, which would otherwise
// be a tenth of the time of a small run.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp returns a function that compiles a valid pattern on its first call.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
