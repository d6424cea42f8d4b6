package accrt

import (
	"swsim/cpe"
	"swsim/internal/acc/abi"
)

// Inspecting returns a library that tells, at each launch, whether no object is left to track.
// It then has them all tracked anyway, so that the findings can show a proof to be wrong.
func Inspecting(tell func(proved bool)) cpe.Library {
	return cpe.Library{Functions: map[string]cpe.Function{abi.Inspect: func(c *cpe.Core) {
		r := recordOf(c, stateOf(c.Group).regions)
		inspectRegion(c)
		tell(r.inspector.independent)
		r.inspector.isFresh = false
	}}}
}
