package accrt

import (
	"swsim/cpe"
	"swsim/internal/acc/abi"
)

// Surveying returns a library that tells, at each launch, whether no object is left to track.
// It then has them all tracked anyway, so that the findings can show a proof to be wrong.
func Surveying(tell func(proved bool)) cpe.Library {
	return cpe.Library{Functions: map[string]cpe.Function{abi.Survey: func(c *cpe.Core) {
		r := recordOf(c, stateOf(c.Group).regions)
		surveyRegion(c)
		tell(r.survey.independent)
		r.survey.isFresh = false
	}}}
}
