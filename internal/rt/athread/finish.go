package athread

import (
	"swsim/cpe"
	"swsim/dma"
	"swsim/internal/diag"
)

// finish reports what a program that has run to its end leaves undone.
func finish(g *cpe.Group) {
	dma.Joined(g)
	noteLeaks(g)
	hasEnded := g.Process.Exited && g.Process.Status == 0 && !g.Job.Stopped
	// CPEs that outlive the main program often fault on what it has left.
	hasFaultedLater := g.Job.Fault != nil && g.Process.Main().State == cpe.Idle && g.Process.Status == 0
	if hasEnded || hasFaultedLater {
		reportUnjoined(g)
	}
	if hasEnded {
		cpe.ReportUnreceived(g)
		dma.ReportShortPuts(g)
	}
}

func reportUnjoined(g *cpe.Group) {
	spawn := threadsOf(g).spawnedAt
	if g.Started() == 0 || spawn == nil {
		return
	}
	f := diag.Finding{Code: diag.Runtime, Severity: diag.Warning, Pos: spawn.Pos, Routine: spawn.Func.Display, CPEs: g.Started(),
		Message: "the program ends without a join of this spawn",
		Details: []string{"swsim lets the CPEs go on; on the machine the job ends with the MPE, and the rest of their work is lost"},
		Fix:     "call athread_join before the program ends"}
	if g.HasHeardFromCPEs() {
		f.Severity = diag.Note
		f.Details = []string{"that is harmless if the flags that the MPE has waited for cover all their work"}
	}
	g.Cores[cpe.MPE].Report(f)
}
