package fortranrt

import (
	"maps"

	"swsim/cpe"
)

type functions = map[string]cpe.Function

// Library returns the runtime functions of compiled Fortran.
func Library() cpe.Library {
	all := functions{}
	for _, part := range []functions{
		statementFunctions(), specifierFunctions(), itemFunctions(), childFunctions(), stringFunctions(), controlFunctions(),
		storageFunctions(), clockFunctions(), randomFunctions(), commandFunctions(), complexFunctions(), quadFunctions(),
	} {
		maps.Copy(all, part)
	}
	return cpe.Library{Functions: all, Finish: closeUnits}
}

// length returns the length of the string that is arguments i and i+1.
func length(c *cpe.Core, i int) int64 { return max(c.Int(i+1), 0) }

// text returns the string that is arguments i and i+1. It aliases memory.
func text(c *cpe.Core, i int) []byte { return c.Read(c.Ptr(i), length(c, i)) }

// buffer is text for a string that is about to be set. An absent one is empty.
func buffer(c *cpe.Core, i int) []byte {
	if c.Ptr(i).IsNull() {
		return nil
	}
	return c.Write(c.Ptr(i), length(c, i))
}
