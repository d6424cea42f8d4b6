package accrt

import (
	"swsim/internal/acc/abi"
	"swsim/internal/machine"
)

// Surveying returns a library that tells, at each launch, whether no object is left to track.
// It then has them all tracked anyway, so that the findings can show a proof to be wrong.
func Surveying(tell func(proved bool)) machine.Library {
	return machine.Library{Functions: map[string]machine.Function{abi.Survey: func(c *machine.Core) {
		r := recordOf(c, stateOf(c.Machine).regions)
		surveyRegion(c)
		tell(r.survey.independent)
		r.survey.isFresh = false
	}}}
}
