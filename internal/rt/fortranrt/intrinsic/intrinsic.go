// Package intrinsic holds the Fortran intrinsics on strings and complex numbers
// that are no IR expression. The runtime library and the folding of constants
// both use it, so their results agree.
package intrinsic

import (
	"bytes"
	"cmp"
	"math/cmplx"
)

// Complex holds the functions of one complex number.
var Complex = map[string]func(complex128) complex128{
	"sqrt": cmplx.Sqrt, "exp": cmplx.Exp, "log": cmplx.Log,
	"sin": cmplx.Sin, "cos": cmplx.Cos, "tan": cmplx.Tan, "sinh": cmplx.Sinh, "cosh": cmplx.Cosh, "tanh": cmplx.Tanh,
	"asin": cmplx.Asin, "acos": cmplx.Acos, "atan": cmplx.Atan, "asinh": cmplx.Asinh, "acosh": cmplx.Acosh, "atanh": cmplx.Atanh,
}

// Compare orders two strings as if the shorter were padded with blanks.
func Compare(a, b []byte) int {
	if len(a) < len(b) {
		return -Compare(b, a)
	}
	order := bytes.Compare(a[:len(b)], b)
	if rest := bytes.TrimLeft(a[len(b):], " "); order == 0 && len(rest) > 0 {
		return cmp.Compare(rest[0], ' ')
	}
	return order
}

// Searches holds the functions that return a position in s, counted from 1, or else 0.
var Searches = map[string]func(s, other []byte, back bool) int{
	"index":  index,
	"scan":   func(s, set []byte, back bool) int { return scan(s, set, back, true) },
	"verify": func(s, set []byte, back bool) int { return scan(s, set, back, false) },
}

func index(s, part []byte, back bool) int {
	if back {
		return 1 + bytes.LastIndex(s, part)
	}
	return 1 + bytes.Index(s, part)
}

// scan finds a byte that is in the set, or one that is not.
func scan(s, set []byte, back, wanted bool) int {
	for i := range s {
		if back {
			i = len(s) - 1 - i
		}
		if bytes.IndexByte(set, s[i]) >= 0 == wanted {
			return 1 + i
		}
	}
	return 0
}
