package fortranrt

import (
	"math"

	"swsim/cpe"
	"swsim/internal/memory"
	"swsim/internal/rt/fortranrt/quad"
)

func quadFunctions() functions {
	return functions{
		"_f_quad":         operateOnQuads,
		"_f_quad_from":    quadFromNumber,
		"_f_quad_to_real": func(c *cpe.Core) { c.ReturnFloat(usedQuad(c, 0).Float(int(c.Int(1)))) },
		"_f_quad_to_int":  func(c *cpe.Core) { c.ReturnInt(usedQuad(c, 0).Int()) },
		"_f_quad_compare": func(c *cpe.Core) { c.ReturnInt(int64(quad.Compare(usedQuad(c, 0), usedQuad(c, 1)))) },
	}
}

func quadArgument(c *cpe.Core, i int) quad.Number { return quad.Load(c.Read(c.Ptr(i), quad.Size)) }

// quadOrigin returns where x comes from if it is unset. Its upper half then holds the NaN of a double.
func quadOrigin(c *cpe.Core, x quad.Number) memory.OriginID {
	return c.FloatOrigin(math.Float64frombits(x.High))
}

// usedQuad returns an argument that cannot pass on that it is unset.
func usedQuad(c *cpe.Core, i int) quad.Number {
	x := quadArgument(c, i)
	c.UseUnset(quadOrigin(c, x), "a comparison or conversion")
	return x
}

func storeQuad(c *cpe.Core, x quad.Number) { copy(c.Write(c.Ptr(0), quad.Size), x.Bytes()) }

func operateOnQuads(c *cpe.Core) {
	operation := quad.Operations[string(text(c, 1))]
	if operation == nil {
		fatal(c, "there is no operation "+string(text(c, 1))+" on real(16)")
	}
	x, y := quadArgument(c, 3), quadArgument(c, 4)
	switch {
	case quadOrigin(c, x) != 0:
		storeQuad(c, x)
	case quadOrigin(c, y) != 0:
		storeQuad(c, y)
	default:
		storeQuad(c, operation(x, y))
	}
}

func quadFromNumber(c *cpe.Core) {
	if c.ArgType(1).IsFloat() {
		storeQuad(c, quad.FromFloat(c.Float(1)))
	} else {
		storeQuad(c, quad.FromInt(c.Int(1)))
	}
}
