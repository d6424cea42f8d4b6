package accrt

import (
	"math/bits"

	"swsim/cpe"
	"swsim/internal/acc/abi"
)

// addOpenMP adds the routines by which OpenMP code asks where it runs. The CPEs are
// device 0. Outside a region, and under athread or OpenACC, there is one thread.
func addOpenMP(functions map[string]cpe.Function) {
	functions[abi.Teams] = func(c *cpe.Core) { stateOf(c.Group).teams = max(c.Int(0), 1) }
	functions[abi.InTarget] = func(c *cpe.Core) { stateOf(c.Group).targets += c.Int(0) }
	onHost := func(c *cpe.Core) bool { return c.IsMPE() && stateOf(c.Group).targets == 0 }
	constant := func(n int64) func(*cpe.Core) int64 { return func(*cpe.Core) int64 { return n } }
	queries := map[string]func(*cpe.Core) int64{
		"omp_get_team_num":      func(c *cpe.Core) int64 { return threadOf(c).team },
		"omp_get_num_teams":     func(c *cpe.Core) int64 { return threadOf(c).teams },
		"omp_get_thread_num":    func(c *cpe.Core) int64 { return threadOf(c).number },
		"omp_get_num_threads":   func(c *cpe.Core) int64 { return threadOf(c).threads },
		"omp_get_thread_limit":  func(c *cpe.Core) int64 { return threadOf(c).threads },
		"omp_in_parallel":       func(c *cpe.Core) int64 { return truth[int64](threadOf(c).threads > 1) },
		"omp_is_initial_device": func(c *cpe.Core) int64 { return truth[int64](onHost(c)) },
		"omp_get_device_num":    func(c *cpe.Core) int64 { return truth[int64](onHost(c)) },
		"omp_get_max_threads":   func(c *cpe.Core) int64 { return mostThreads(c) },
		"omp_get_num_procs":     func(c *cpe.Core) int64 { return mostThreads(c) },

		"omp_get_num_devices": constant(1), "omp_get_initial_device": constant(1), "omp_get_default_device": constant(0),
		"omp_get_dynamic": constant(0), "omp_get_nested": constant(0),
		"omp_set_num_threads": constant(0), "omp_set_default_device": constant(0), "omp_set_dynamic": constant(0), "omp_set_nested": constant(0),
	}
	for name, query := range queries {
		functions[name] = func(c *cpe.Core) { c.ReturnInt(query(c)) }
		functions[name+"_"] = functions[name]
	}
}

// A thread is a core as OpenMP numbers it.
type thread struct{ team, teams, number, threads int64 }

func threadOf(c *cpe.Core) thread {
	s := stateOf(c.Group)
	if c.IsMPE() || s.running == nil || s.teams == 0 {
		return thread{teams: 1, threads: 1}
	}
	id, cpes := int64(c.ID), int64(bits.OnesCount64(s.running.cpes))
	return thread{team: id % s.teams, teams: s.teams, number: id / s.teams, threads: cpes / s.teams}
}

func mostThreads(c *cpe.Core) int64 {
	s := stateOf(c.Group)
	if s.targets > 0 || s.running != nil && s.running.OpenMP {
		return cpe.CPEs
	}
	return 1
}
