package fortranrt

import (
	"math/cmplx"

	"swsim/internal/machine"
	"swsim/internal/rt/fortranrt/intrinsic"
)

func complexFunctions() functions {
	all := functions{"_f_cpow": func(c *machine.Core) { returnComplex(c, cmplx.Pow(complexArgument(c, 0), complexArgument(c, 2))) }}
	for name, f := range intrinsic.Complex {
		all["_f_c"+name] = func(c *machine.Core) { returnComplex(c, f(complexArgument(c, 0))) }
	}
	return all
}

func complexArgument(c *machine.Core, i int) complex128 { return complex(c.Float(i), c.Float(i+1)) }

func returnComplex(c *machine.Core, z complex128) { c.ReturnFloat(real(z), imag(z)) }
