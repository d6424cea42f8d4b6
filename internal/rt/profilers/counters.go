package profilers

import (
	"regexp"
	"slices"
	"strings"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/ir"
)

// counters is the state of the penv_ functions in a core group. CPEs that run in parallel only read it.
type counters struct {
	began   int64 // the cycle at which a counter of cycles was last set up
	isNoted bool
}

var counterSlot = cpe.NewSlot[counters]()

// counterName matches names such as penv_slave0_cycle_init and penv_cg0_gld_count, in C and in Fortran.
var counterName = regexp.MustCompile(`^penv_(?:(?:slave|host|cg)\d*_)?(\w+?)_(init|count)_{0,2}$`)

func counterFunction(name string) cpe.Function {
	if !strings.HasPrefix(name, "penv_") {
		return nil
	}
	match := counterName.FindStringSubmatch(name)
	if match == nil {
		return nil
	}
	event := strings.TrimSuffix(match[1], "_count")
	// A counter of instructions for each cycle gives the two numbers apart.
	cyclesAt := slices.Index([]bool{event == "cycle", strings.HasSuffix(event, "ipc")}, true)
	if match[2] == "init" {
		return func(c *cpe.Core) {
			c.Serialize()
			if cyclesAt >= 0 {
				counterSlot.Of(&c.Group.Slots).began = c.Cycles()
			}
		}
	}
	return func(c *cpe.Core) {
		state := counterSlot.Of(&c.Group.Slots)
		for i := range c.NumArgs() {
			if i == cyclesAt {
				c.StoreInt(c.Ptr(i), 8, c.Cycles()-state.began)
			} else if c.ArgType(i) == ir.Ptr {
				state.noteUncounted(c)
				c.StoreInt(c.Ptr(i), 8, 0)
			}
		}
	}
}

func (s *counters) noteUncounted(c *cpe.Core) {
	if !s.isNoted {
		c.Report(diag.Finding{Code: diag.Unsupported, Severity: diag.Note,
			Message: "swsim counts only cycles, so the counters of other events stay 0", Fix: "use --profile for estimates of transfers and of accesses to main memory"})
		s.isNoted = true
	}
}
