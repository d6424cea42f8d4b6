package machine

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/source"
)

// stall handles a round in which nothing happened.
func (job *Job) stall() {
	for _, m := range job.Ranks {
		for _, lib := range job.Libraries {
			if lib.Idle != nil && !m.Exited {
				m.Cores[MPE].guarded(func() { job.progress = lib.Idle(m) || job.progress })
			}
		}
	}
	if job.progress || job.Done() {
		return
	}
	stands := job.Standings()
	first := stands[0]
	f := diag.Finding{Code: diag.Deadlock, Pos: first.Pos, CPEs: first.CPEs,
		Message: "no core can go on: " + first.Text,
		Fix:     "make sure that what each core waits for is sent, and that every core reaches each barrier"}
	for _, s := range stands[1:] {
		f.Related = append(f.Related, diag.Related{Pos: s.Pos, Message: s.Text})
		if f.CPEs |= s.CPEs; len(job.Ranks) > 1 && s.Core.Rank != first.Core.Rank && !slices.Contains(f.Ranks, s.Core.Rank) {
			f.Ranks = append(f.Ranks, s.Core.Rank)
		}
	}
	for _, m := range job.Ranks {
		if m.Exited {
			f.Details = append(f.Details, fmt.Sprintf("rank %d has exited", m.Rank))
		} else if done := m.started &^ m.Running(); done != 0 && m == first.Core.Machine {
			f.Details = append(f.Details, CPEList(done)+" returned already")
		}
	}
	first.Core.guarded(func() { first.Core.Trap(f, Fault{Kind: Halted}) })
}

// A Standing is a group of cores that are doing the same thing at one place.
type Standing struct {
	Core *Core // the first of them
	CPEs uint64
	Pos  source.Pos
	Text string
}

// Standings says where each live core is. Waits that only follow from others come last.
func (job *Job) Standings() (stands []Standing) {
	for _, m := range job.Ranks {
		first := len(stands)
		for _, c := range m.Cores {
			if c.State == Idle || m.Exited {
				continue
			}
			text := c.activity()
			i := slices.IndexFunc(stands[first:], func(s Standing) bool { return s.Pos == c.Pos() && s.Text == text })
			if i >= 0 && !c.IsMPE() {
				stands[first+i].CPEs |= c.Mask()
			} else {
				stands = append(stands, Standing{c, c.Mask(), c.Pos(), text})
			}
		}
	}
	for i := range stands {
		s := &stands[i]
		subject := CPEList(s.CPEs)
		if s.CPEs == 0 {
			subject = CoreName(MPE)
		}
		if len(job.Ranks) > 1 {
			subject += fmt.Sprint(" of rank ", s.Core.Rank)
		}
		if bits.OnesCount64(s.CPEs) > 1 {
			s.Text = strings.Replace(s.Text, "s ", " ", 1)
		}
		s.Text = subject + " " + s.Text
	}
	follows := func(s Standing) int {
		if s.Core.State == Blocked && s.Core.Wait.Follows {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(stands, func(a, b Standing) int { return follows(a) - follows(b) })
	return stands
}

func (c *Core) activity() string {
	switch c.State {
	case Blocked:
		c.diagnosing = true
		c.guarded(c.call)
		c.diagnosing = false
		if c.Wait.For != 0 && !c.Wait.Follows {
			return fmt.Sprintf("waits %s, for %s", c.Wait.What, CPEList(c.Wait.For))
		}
		return "waits " + c.Wait.What
	case Spinning:
		if c.spins < settleRounds { // an interrupted loop that may well be at work
			break
		}
		if c.Site.What != "" {
			return fmt.Sprintf("waits in a loop for %s to change", c.Site.What)
		}
		return "stays in a loop that changes nothing"
	}
	return "runs here"
}

// CPEList writes a set of CPEs as "CPE 3" or "CPEs 0-7, 12".
func CPEList(cpes uint64) string {
	if bits.OnesCount64(cpes) == 1 {
		return CoreName(bits.TrailingZeros64(cpes))
	}
	var runs []string
	for cpes != 0 {
		first := bits.TrailingZeros64(cpes)
		n := bits.TrailingZeros64(^(cpes >> first))
		if cpes &^= (1<<n - 1) << first; n == 1 {
			runs = append(runs, fmt.Sprint(first))
		} else {
			runs = append(runs, fmt.Sprintf("%d-%d", first, first+n-1))
		}
	}
	return "CPEs " + strings.Join(runs, ", ")
}
