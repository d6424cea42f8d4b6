package toolchain

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Job is what a bsub command asks for.
type Job struct {
	Flags       []string // of `swsim run`
	Program     string
	Args        []string
	Output      string // the file that output is added to, if any
	Interactive bool

	stackInLDM            bool
	ranks, nodes, perNode int
}

// These are bsub's defaults.
const (
	hostStackMB   = 8
	groupsPerNode = 4
)

func number(use func(*Job, int) error) func(*Job, string) error {
	return func(job *Job, text string) error {
		n, err := strconv.Atoi(text)
		if err != nil || n < 0 {
			return errors.New("this is not a count")
		}
		return use(job, n)
	}
}

func positive(field func(*Job) *int) func(*Job, string) error {
	return number(func(job *Job, n int) error {
		if *field(job) = n; n == 0 {
			return errors.New("at least 1 is needed")
		}
		return nil
	})
}

func passAs(flag string) func(*Job, string) error {
	return number(func(job *Job, n int) error {
		job.Flags = append(job.Flags, fmt.Sprint(flag, "=", n))
		return nil
	})
}

func atMost(limit int, why string) func(*Job, string) error {
	return number(func(_ *Job, n int) error {
		if n > limit {
			return errors.New(why)
		}
		return nil
	})
}

var bsubRules = []rule[Job]{
	{"-b", func(job *Job, _ string) error { job.stackInLDM = true; return nil }},
	{"-I", func(job *Job, _ string) error { job.Interactive = true; return nil }},
	{"-o_", func(job *Job, path string) error { job.Output = path; return nil }},
	{"-n_", positive(func(job *Job) *int { return &job.ranks })},
	{"-N_", positive(func(job *Job) *int { return &job.nodes })},
	{"-np_", positive(func(job *Job) *int { return &job.perNode })},
	{"-cgsp_", passAs("--cgsp")},
	{"-share_size_", passAs("--share-size")},
	{"-host_stack_", passAs("--host-stack")},
	{"-mpecg_", atMost(1, severalGroups)},
	{"-ldm_share_size_", atMost(0, "swsim does not simulate shared LDM")},
	{"-cross -allmaster -host_stack0_ -cross_size0_", refuse[Job](severalGroups)},
	{"-sw3runarg_ -swrunarg_", func(_ *Job, words string) error {
		if slices.Contains(strings.Fields(words), "-a") {
			return errors.New(severalGroups)
		}
		return nil
	}},
	{"-q_ -J_ -m_ -node_ -p -perf -debug -exclu -sw3run_ -swrun_ -cross_size_ -priv_size_ -cache_size_ -ro_size_ -ldm_share_mode_ -timelimit_", ignore[Job]},
}

// ParseJob reads the arguments of bsub.
func ParseJob(args []string) (job *Job, err error) {
	job = &Job{Flags: []string{fmt.Sprint("--host-stack=", hostStackMB)}}
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		if args, err = applyFlag(bsubRules, job, args); err != nil {
			return nil, err
		}
	}
	if len(args) == 0 {
		return nil, errors.New("no program to run")
	}
	job.Program, job.Args = args[0], args[1:]
	ranks := cmp.Or(job.ranks, job.nodes*cmp.Or(job.perNode, groupsPerNode), 1)
	job.Flags = append(job.Flags, fmt.Sprint("--ranks=", ranks), fmt.Sprint("--stack-in-main=", !job.stackInLDM))
	return job, nil
}
