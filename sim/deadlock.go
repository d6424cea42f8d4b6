package sim

import (
	"fmt"

	"swsim/cpe"
	"swsim/internal/diag"
)

// stall handles a round in which nothing happened.
func stall(job *cpe.Job) {
	for _, p := range job.Ranks {
		for _, lib := range job.Libraries {
			for _, g := range lib.GroupsOf(p) {
				if lib.Idle != nil && !p.Exited {
					p.Main().Guarded(func() { job.Progressed = lib.Idle(g) || job.Progressed })
				}
			}
		}
	}
	if job.Progressed || job.Done() {
		return
	}
	stands := job.Standings()
	first := stands[0]
	f := diag.Finding{Code: diag.Deadlock, Pos: first.Pos, CPEs: first.CPEs,
		Message: "no core can go on: " + first.Text,
		Fix:     "make sure that what each core waits for is sent, and that every core reaches each barrier"}
	for _, s := range stands[1:] {
		f.Related = append(f.Related, diag.Related{Pos: s.Pos, Message: s.Text})
		f.CPEs |= s.CPEs
		if len(job.Ranks) > 1 {
			f.AddRank(s.Core.Process.Rank)
		}
	}
	for _, p := range job.Ranks {
		if p.Exited {
			f.Details = append(f.Details, fmt.Sprintf("rank %d has exited", p.Rank))
		} else if done := first.Core.Group.Started() &^ first.Core.Group.Running(); done != 0 && p == first.Core.Process {
			f.Details = append(f.Details, cpe.CPEList(done)+" returned already")
		}
	}
	first.Core.Guarded(func() { first.Core.Trap(f, cpe.Fault{Kind: cpe.Halted}) })
}
