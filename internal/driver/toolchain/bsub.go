package toolchain

import (
	"cmp"
	"errors"
	"fmt"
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
	groups, crossSize     int
	hostStack, firstStack int // MB of each rank, and of the first, which swsim gives them all
}

// These are bsub's defaults.
const (
	hostStackMB   = 8
	groupsPerNode = 4
)

// wholeChip is the --groups that gives a rank all that its program can use.
const wholeChip = 0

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

var bsubRules = []rule[Job]{
	{"-b", func(job *Job, _ string) error { job.stackInLDM = true; return nil }},
	{"-I", func(job *Job, _ string) error { job.Interactive = true; return nil }},
	{"-o_", func(job *Job, path string) error { job.Output = path; return nil }},
	{"-n_", positive(func(job *Job) *int { return &job.ranks })},
	{"-N_", positive(func(job *Job) *int { return &job.nodes })},
	{"-np_", positive(func(job *Job) *int { return &job.perNode })},
	{"-cgsp_", passAs("--cgsp")},
	{"-share_size_", passAs("--share-size")},
	{"-host_stack_", number(func(job *Job, n int) error { job.hostStack = n; return nil })},
	{"-cache_size_", passAs("--cache-size")},
	{"-ldm_share_size_", passAs("--ldm-share-size")},
	{"-ldm_share_mode_", passAs("--ldm-share-mode")},
	{"-cross_size_ -cross_size0_", number(func(job *Job, n int) error { job.crossSize = max(job.crossSize, n); return nil })},
	{"-host_stack0_", number(func(job *Job, n int) error { job.firstStack = n; return nil })},
	{"-mpecg_", positive(func(job *Job) *int { return &job.groups })},
	{"-cross -allmaster", func(job *Job, _ string) error { job.groups = wholeChip; return nil }},
	{"-sw3runarg_ -swrunarg_", func(job *Job, words string) error {
		if strings.Contains(strings.Join(strings.Fields(words), " "), "-a 1") {
			job.groups = wholeChip
		}
		return nil
	}},
	{"-q_ -J_ -m_ -node_ -p -perf -debug -exclu -sw3run_ -swrun_ -xmalloc -shared -priv_size_ -ro_size_ -timelimit_", ignore[Job]},
}

// ParseJob reads the arguments of bsub.
func ParseJob(args []string) (job *Job, err error) {
	job = &Job{hostStack: hostStackMB, groups: 1}
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		if args, err = applyFlag(bsubRules, job, args); err != nil {
			return nil, err
		}
	}
	if len(args) == 0 {
		return nil, errors.New("no program to run")
	}
	job.Program, job.Args = args[0], args[1:]
	perNode := cmp.Or(job.perNode, groupsPerNode)
	if job.groups != 1 {
		perNode = cmp.Or(job.perNode, 1)
	}
	ranks := cmp.Or(job.ranks, job.nodes*perNode, 1)
	job.Flags = append(job.Flags, fmt.Sprint("--host-stack=", max(job.hostStack, job.firstStack)), fmt.Sprint("--groups=", job.groups), fmt.Sprint("--cross-size=", job.crossSize))
	job.Flags = append(job.Flags, fmt.Sprint("--ranks=", ranks), fmt.Sprint("--stack-in-main=", !job.stackInLDM))
	return job, nil
}
