package launch

import (
	"cmp"
	"fmt"
	"slices"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/driver/build"
	"swsim/internal/driver/peers"
	"swsim/internal/host/native"
	"swsim/internal/ir"
	"swsim/internal/rt/catalog"
)

func usesSystemMPI(built *build.Result) bool {
	return built.Native != nil && built.Native.Executable.SystemMPI
}

// refuseOwnMPI reports a program that mpirun has started although it has swsim's MPI. Each copy would be rank 0.
func refuseOwnMPI(built *build.Result, diags *diag.List) {
	if usesSystemMPI(built) || !native.IsUnderLauncher() {
		return
	}
	usesMPI := false
	for _, f := range built.Program.Funcs {
		ir.Walk(f.Body, func(s ir.Stmt) bool {
			call, isCall := s.(*ir.Call)
			usesMPI = usesMPI || isCall && catalog.Lookup(call.Func).Has(catalog.PassesMessages)
			return true
		})
	}
	if usesMPI {
		diags.Errorf(diag.Unsupported, source.Pos{}, "mpirun has started this program, but it uses swsim's own MPI").Fix =
			"run it once, with -n; or give --mpi system to `swsim run` or `swsim toolchain`"
	}
}

// WasStopped reports whether the run did not end by itself.
func (o *Outcome) WasStopped() bool { return o.stop != nil }

// share returns what this rank has found.
func (o *Outcome) share(rank int) *peers.Share {
	share := &peers.Share{Status: o.Status, Succeeded: o.Succeeded}
	for i, f := range o.Findings.Findings {
		own := *f
		if i >= o.built {
			own.Ranks = []int{rank}
		}
		if f == o.stop {
			share.Stopped = &own
		} else {
			share.Findings = append(share.Findings, own)
		}
	}
	for _, region := range o.regions {
		share.Reached = append(share.Reached, o.spawned[region.Kernel.Pos])
	}
	return share
}

// merge replaces the outcome of this rank with that of the job.
func (o *Outcome) merge(group *peers.Group) {
	shares := group.Gather(o.share(group.Rank()))
	o.Done = group.Close
	o.IsReportedElsewhere = shares == nil
	if o.IsReportedElsewhere {
		o.Status = group.Status()
		return
	}
	// A rank that has ended early is why the others were stopped.
	hasCause := slices.ContainsFunc(shares, func(s *peers.Share) bool { return s.Stopped == nil && !s.HasLeft })
	o.Findings = diag.List{}
	o.Status = 0
	var stop *diag.Finding
	for _, s := range shares {
		for _, f := range s.Findings {
			o.Findings.Add(f)
		}
		if s.Stopped == nil && !s.HasLeft && s.Succeeded {
			o.Findings.Add(diag.Finding{Code: diag.Runtime, Message: "the program exits without calling MPI_Finalize, which ends every rank",
				Variable: "MPI_Finalize", Ranks: []int{s.Rank}, Severity: diag.Warning, Fix: "call MPI_Finalize on every rank"})
		}
		if s.Stopped != nil && !hasCause {
			stop = addStandings(stop, s)
		}
		if s.Stopped == nil {
			o.Status = cmp.Or(o.Status, s.Status)
		}
		o.Succeeded = o.Succeeded && s.Succeeded
		for i, isReached := range s.Reached[:min(len(s.Reached), len(o.regions))] {
			o.spawned[o.regions[i].Kernel.Pos] = o.spawned[o.regions[i].Kernel.Pos] || isReached
		}
	}
	if stop != nil {
		o.Findings.Add(*stop)
	}
}

// addStandings joins the findings that say where each rank was stopped.
func addStandings(stop *diag.Finding, s *peers.Share) *diag.Finding {
	if stop == nil {
		stop = &diag.Finding{Code: s.Stopped.Code, Message: s.Stopped.Message}
	}
	for _, standing := range s.Stopped.Related {
		standing.Message = fmt.Sprintf("on rank %d, %s", s.Rank, standing.Message)
		stop.Related = append(stop.Related, standing)
	}
	return stop
}
