package cpe

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"swsim/internal/diag/source"
)

// A Standing is a group of cores that are doing the same thing at one place.
type Standing struct {
	Core *Core // the first of them
	CPEs uint64
	Pos  source.Pos
	Text string

	plural string // Text, if it comes to stand for several CPEs
}

// Standings says where each live core is. Waits that only follow from others come last.
func (job *Job) Standings() (stands []Standing) {
	for _, p := range job.Ranks {
		first := len(stands)
		for _, c := range p.Cores {
			if c.State == Idle || p.Exited {
				continue
			}
			verb, rest := c.activity()
			text := verb + "s " + rest
			i := slices.IndexFunc(stands[first:], func(s Standing) bool {
				return s.Pos == c.Pos() && s.Text == text && s.Core.Group == c.Group && s.CPEs != 0
			})
			if i >= 0 && !c.IsMPE() {
				stands[first+i].CPEs |= c.Mask()
			} else {
				stands = append(stands, Standing{c, c.Mask(), c.Pos(), text, verb + " " + rest})
			}
		}
	}
	for i := range stands {
		s := &stands[i]
		subject := s.Core.Group.inGroup(CPEList(s.CPEs))
		if s.CPEs == 0 {
			subject = s.Core.String()
		}
		if len(job.Ranks) > 1 {
			subject += fmt.Sprint(" of rank ", s.Core.Process.Rank)
		}
		if bits.OnesCount64(s.CPEs) > 1 {
			s.Text = s.plural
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

// activity completes "the CPEs ...".
func (c *Core) activity() (verb, rest string) {
	switch c.State {
	case Blocked:
		c.diagnosing = true
		c.Guarded(c.call)
		c.diagnosing = false
		if c.Wait.For != 0 && !c.Wait.Follows {
			return "wait", fmt.Sprintf("%s, for %s", c.Wait.What, CPEList(c.Wait.For))
		}
		return "wait", c.Wait.What
	case Spinning:
		if c.spins < stuckRounds { // an interrupted loop that may well be at work
			break
		}
		if c.Site.What != "" {
			return "wait", fmt.Sprintf("in a loop for %s to change", c.Site.What)
		}
		return "stay", "in a loop that changes nothing"
	}
	return "run", "here"
}

// CPEList writes a set of CPEs as "CPE 3" or "CPEs 0-7, 12".
func CPEList(cpes uint64) string { return list("CPE", cpes) }

// GroupList is CPEList for a set of core groups.
func GroupList(groups uint8) string { return list("group", uint64(groups)) }

func list(noun string, set uint64) string {
	if bits.OnesCount64(set) == 1 {
		return fmt.Sprint(noun, " ", bits.TrailingZeros64(set))
	}
	var runs []string
	for set != 0 {
		first := bits.TrailingZeros64(set)
		n := bits.TrailingZeros64(^(set >> first))
		set &^= (1<<n - 1) << first
		if n == 1 {
			runs = append(runs, fmt.Sprint(first))
		} else {
			runs = append(runs, fmt.Sprintf("%d-%d", first, first+n-1))
		}
	}
	return noun + "s " + strings.Join(runs, ", ")
}
