package sim

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"

	"swsim/cpe"
	"swsim/internal/host/bridge"
	"swsim/internal/host/vfs"
	"swsim/internal/ir/clabi"
)

// run runs the program once, from a fresh state.
func (p *Program) run(ctx context.Context, config Config) (*Result, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	setup := config.jobConfig()
	hosts, err := config.prepareHosts(&setup)
	if err != nil {
		return nil, err
	}
	stdout := bufio.NewWriterSize(vital{setup.Stdout, cancel}, 32<<10)
	if hosts != nil {
		defer hosts.Close()
		hosts.Interrupted = func() bool { return ctx.Err() != nil }
		hosts.Flush = func() { _ = stdout.Flush() } // as in afterFlush
	}
	files := &closingFiles{Files: setup.Files, open: map[vfs.File]bool{}}
	var prefault prefaulter
	setup.Stdin = afterFlush{pending: stdout, r: setup.Stdin}
	setup.Stdout = stdout
	setup.Stderr = afterFlush{pending: stdout, w: vital{setup.Stderr, cancel}}
	setup.Files = files
	setup.Allocated = prefault.add
	setup.Tick = func(c *cpe.Core) {
		_ = stdout.Flush() // as in afterFlush
		if config.Progress != nil {
			config.Progress(c.Cycles())
		}
		if config.Found != nil {
			config.Found(&c.Job.Findings)
		}
	}
	e, err := p.start(max(config.Ranks, 1), setup, config.libraries(), hosts, config.Compiler)
	if err != nil {
		return nil, err
	}
	defer e.close()
	defer prefault.stop()

	job := e.job
	if e.tiers != nil {
		e.tiers.flush = func() { _ = stdout.Flush() } // as in afterFlush
		builder := &kernelBuilder{files: files}
		job.Config.BuildKernels = func(mpe *cpe.Core, text []byte, options []string) *clabi.Build {
			return builder.build(e.tiers, mpe, text, options)
		}
	}
	result := new(Result)
	interruption := runJob(ctx, job, e)
	outputFailure := stdout.Flush()
	if interruption != nil && outputFailure == nil {
		result.Interrupted = true
		result.Standings = job.Standings()
	}
	job.Finish()
	if config.Inspect != nil {
		config.Inspect(job)
	}
	result.Findings = job.Findings
	result.Fault = job.Fault
	result.Spawned = job.Spawned
	result.Choices = job.Choices
	result.Statistics = job.Statistics
	for _, m := range job.Ranks {
		result.Status = cmp.Or(result.Status, m.Status)
	}
	return result, errors.Join(job.Failure, stdout.Flush(), files.closeAll())
}

// prepareHosts returns nil unless there is native code. Otherwise it puts the job's output in order with that code's.
func (c Config) prepareHosts(setup *cpe.Config) (hosts *bridge.Run, err error) {
	if c.Native != nil {
		hosts, setup.Stdout, setup.Stderr, err = c.Native.NewRun(c.Host, setup.Stdout, setup.Stderr)
	}
	return hosts, err
}

// closingFiles keeps track of the files that a program leaves open.
type closingFiles struct {
	vfs.Files
	open   map[vfs.File]bool
	recent []string // the last paths that it has opened
}

const maxRecent = 32

type trackedFile struct {
	vfs.File
	owner *closingFiles
}

func (c *closingFiles) Open(path string, flag int) (vfs.File, error) {
	file, err := c.Files.Open(path, flag)
	if err != nil {
		return nil, err
	}
	tracked := &trackedFile{file, c}
	c.open[tracked] = true
	c.recent = append(c.recent[max(0, len(c.recent)-maxRecent):], path)
	return tracked, nil
}

func (f *trackedFile) Close() error {
	delete(f.owner.open, f)
	return f.File.Close()
}

func (c *closingFiles) closeAll() (err error) {
	for file := range c.open {
		err = errors.Join(err, file.Close())
	}
	return err
}

// A vital writer ends the run when it fails, as SIGPIPE would.
type vital struct {
	w   io.Writer
	end func()
}

func (v vital) Write(p []byte) (int, error) {
	n, err := v.w.Write(p)
	if err != nil {
		v.end()
	}
	return n, err
}

// afterFlush writes out pending standard output before it reads or writes, so
// that prompts and messages come in the program's order.
type afterFlush struct {
	pending *bufio.Writer
	w       io.Writer
	r       io.Reader
}

// An error of the flush stays in pending, and is reported at the end of the run.

func (a afterFlush) Write(p []byte) (int, error) {
	_ = a.pending.Flush()
	return a.w.Write(p)
}

func (a afterFlush) Read(p []byte) (int, error) {
	_ = a.pending.Flush()
	return a.r.Read(p)
}
