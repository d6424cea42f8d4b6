package fortranrt

import (
	"math/cmplx"

	"swsim/cpe"
	"swsim/internal/rt/fortranrt/intrinsic"
)

func complexFunctions() functions {
	all := functions{"_f_cpow": func(c *cpe.Core) { returnComplex(c, cmplx.Pow(complexArgument(c, 0), complexArgument(c, 2))) }}
	for name, f := range intrinsic.Complex {
		all["_f_c"+name] = func(c *cpe.Core) { returnComplex(c, f(complexArgument(c, 0))) }
	}
	return all
}

func complexArgument(c *cpe.Core, i int) complex128 { return complex(c.Float(i), c.Float(i+1)) }

func returnComplex(c *cpe.Core, z complex128) { c.ReturnFloat(real(z), imag(z)) }
