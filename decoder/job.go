package decoder

import "fmt"

// jobPrefix matches the start of a line from the scheduler, if it is there.
const jobPrefix = `(?:\[(\d+) ## [^\]]*\] ?)?`

var jobFormats = [][]format{
	message("job-resource-list", `\[(\d+) ## `, func(m []string) record { return jobBoundary{next: m[1]} }),
	message("has been submitted", `Job <(\d+)> has been submitted`, func(m []string) record { return jobBoundary{next: m[1]} }),
	message("has been finished", `Job <?(\d+)>? has been finished`, func(m []string) record { return jobBoundary{ended: m[1]} }),
	message("job_finished", jobPrefix+`job_finished`, func(m []string) record { return jobBoundary{ended: m[1]} }),
	message("s mpe task", jobPrefix+`(?:warning: \w+ \[ ?(\d+)\]: )?user.s mpe task: tid= ?(\d+),(?:.*?(?:by sig (\d+)|exit_code= ?(-?\d+)))?`, func(m []string) record {
		return taskEnd{job: m[1], node: parseNumber(m[2]), rank: parseNumber(m[3]), signal: parseNumber(m[4]), code: m[5]}
	}),
	message("request of kill job", jobPrefix+`receive request of kill job`, func(m []string) record { return killRequest{job: m[1]} }),
	message("t use -a", `Maybe shouldn.t use -a`, func([]string) record { return allShareRefused{} }),
	message("No more shared memory", `No more shared memory`, func([]string) record { return sharedMemoryExhausted{} }),
}

// A jobBoundary is the scheduler's first or last line about a job.
type jobBoundary struct{ ended, next string }

func (jobBoundary) explain(*Event) {}

// A taskEnd is the scheduler's line about a process that ended badly.
type taskEnd struct {
	job                string
	node, rank, signal int
	code               string
}

func (t taskEnd) explain(e *Event) {
	e.Job, e.rank, e.node = t.job, t.rank, t.node
	switch {
	case t.signal != unknown:
		e.explainSignal(t.signal)
		e.aftermath = fmt.Sprintf("The scheduler then reports the end of the process by %s.", signalName(t.signal))
		e.fact("The scheduler reports how the process on the MPE (the host core) ended.")
		e.missing("The PC: the scheduler does not give one.")
	case t.code != "":
		e.Side, e.Kind, e.secondary = MPE, Exit, true
		e.Summary = "the process exited with status " + t.code
		e.aftermath = fmt.Sprintf("The scheduler then reports exit status %s.", t.code)
		e.step("The scheduler gives no reason. Read what the process printed last.")
	default:
		e.Side, e.Kind, e.secondary, e.Summary = MPE, Exit, true, "the scheduler reports that a process ended badly"
		e.missing("The end of the line, with the signal or the exit status.")
	}
}

// A killRequest is the scheduler's echo of Ctrl-C or bkill.
type killRequest struct{ job string }

func (k killRequest) explain(e *Event) {
	e.Kind, e.Job, e.secondary = Killed, k.job, true
	e.Summary = "the job was killed on request (Ctrl-C or bkill)"
	e.aftermath = "The job was then killed on request (Ctrl-C or bkill)."
	e.step("If it hung, link libspc.a and send bsignal -s 30 JOBID next time, for a dump of where the CPEs wait.")
}

// allShareRefused is the loader's complaint about all-share mode.
type allShareRefused struct{}

func (allShareRefused) explain(e *Event) {
	e.Side, e.Kind, e.Summary = MPE, Loader, "the loader objects to -a (all-share mode) for this executable"
	e.fact("The complaint comes from the loader, before the program's own code runs.")
	e.cause("The executable was linked for the ordinary memory layout, and all-share mode expects text and data at other addresses.")
	e.step("Submit the job without -a, or link the executable for all-share mode.")
}

// sharedMemoryExhausted is the runtime's message when the heap is full.
type sharedMemoryExhausted struct{}

func (sharedMemoryExhausted) explain(e *Event) {
	e.Side, e.Kind, e.Summary = MPE, OutOfMemory, "the program ran out of shared memory"
	e.step("Ask for more with bsub -share_size, or allocate less in each process.")
}
