package fortranrt

import (
	"math/cmplx"

	"swsim/internal/machine"
)

func complexFunctions() functions {
	all := functions{"_f_cpow": func(c *machine.Core) { returnComplex(c, cmplx.Pow(complexArgument(c, 0), complexArgument(c, 2))) }}
	for name, f := range map[string]func(complex128) complex128{
		"sqrt": cmplx.Sqrt, "exp": cmplx.Exp, "log": cmplx.Log,
		"sin": cmplx.Sin, "cos": cmplx.Cos, "tan": cmplx.Tan, "sinh": cmplx.Sinh, "cosh": cmplx.Cosh, "tanh": cmplx.Tanh,
		"asin": cmplx.Asin, "acos": cmplx.Acos, "atan": cmplx.Atan, "asinh": cmplx.Asinh, "acosh": cmplx.Acosh, "atanh": cmplx.Atanh,
	} {
		all["_f_c"+name] = func(c *machine.Core) { returnComplex(c, f(complexArgument(c, 0))) }
	}
	return all
}

func complexArgument(c *machine.Core, i int) complex128 { return complex(c.Float(i), c.Float(i+1)) }

func returnComplex(c *machine.Core, z complex128) { c.ReturnFloat(real(z), imag(z)) }
