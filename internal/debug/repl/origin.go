package repl

import (
	"strings"

	"swsim/internal/debug"
	"swsim/internal/diag/report"
)

// maxLinksShown is how many steps are listed at each end of a long way.
const maxLinksShown = 5

func (r *REPL) origin(text string) error {
	trace, stop, err := r.Session.Origin(r.ctx, r.frame(), text)
	if err != nil {
		return err
	}
	for i, link := range trace.Links {
		switch hidden := len(trace.Links) - 2*maxLinksShown; {
		case i < maxLinksShown || i >= maxLinksShown+hidden:
			r.say("%s = %s, stored by %s at %s", link.Place, link.Value, r.Session.Name(link.Core), link.Pos.FileLine())
		case i == maxLinksShown:
			r.say("(%s)", report.Count(hidden, "more step"))
		}
	}
	switch {
	case stop.Reason == debug.Interrupted:
	case trace.Source == debug.NeverStored:
		r.say("Nothing has changed %s since it came to exist.", trace.Place)
	case trace.Source == debug.TooFar:
		r.say("The way goes on: use origin again from here.")
	case trace.Source == debug.Called:
		r.say("It comes from the call in this statement: reverse-step goes into that.")
	case len(trace.Operands) == 0:
		r.say("It is made here.")
	default:
		r.say("It is made here, from %s.", strings.Join(trace.Operands, ", "))
	}
	if len(trace.Links) > 0 || stop.Reason == debug.Interrupted {
		r.shown = nil
		r.showStop(stop)
	}
	return nil
}
