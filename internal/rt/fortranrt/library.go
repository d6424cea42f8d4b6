package fortranrt

import (
	"maps"

	"swsim/internal/effects"
	"swsim/internal/machine"
)

type functions = map[string]machine.Function

// Library returns the runtime functions of compiled Fortran.
func Library() machine.Library {
	all := functions{}
	for _, part := range []functions{
		statementFunctions(), specifierFunctions(), itemFunctions(), childFunctions(), stringFunctions(), controlFunctions(),
		storageFunctions(), clockFunctions(), randomFunctions(), commandFunctions(), complexFunctions(), quadFunctions(),
	} {
		maps.Copy(all, part)
	}
	return machine.Library{Scope: machine.PrivateIf(effects.IsPure), Functions: all, Finish: closeUnits}
}

// length returns the length of the string that is arguments i and i+1.
func length(c *machine.Core, i int) int64 { return max(c.Int(i+1), 0) }

// text returns the string that is arguments i and i+1. It aliases memory.
func text(c *machine.Core, i int) []byte { return c.Read(c.Ptr(i), length(c, i)) }

// buffer is text for a string that is about to be set. An absent one is empty.
func buffer(c *machine.Core, i int) []byte {
	if c.Ptr(i).IsNull() {
		return nil
	}
	return c.Write(c.Ptr(i), length(c, i))
}
