package cpe

import (
	"fmt"
	"math/bits"
	"slices"

	"swsim/internal/diag"
	"swsim/internal/ir"
	"swsim/internal/memory"
	"swsim/internal/memory/race"
	"swsim/ldm"
)

const (
	// MaxThreads is the most threads of a process at one time, with that of main.
	MaxThreads = 32
	// MaxCores is the most cores of a process.
	MaxCores = maxGroups*CPEs + MaxThreads

	maxGroups = 6
	// threadStack is the stack of each thread but main's. They take the bottom of its room.
	threadStack = 6 << 20
)

// populate makes the groups and threads of a process. The first group's CPEs and the
// thread of main come first, so that each of those has its ID for its Number.
func (p *Process) populate() {
	config := &p.Job.Config
	shared := &timeline{syncPoints: map[int64]*syncPoint{}}
	shared.Race.Init(config.Groups*CPEs + config.Threads)
	for number := range config.Groups {
		g := &Group{Job: p.Job, Process: p, Memory: p.Memory, Number: number, timeline: shared, kernels: make([]kernel, len(p.Job.Image.Funcs))}
		p.Groups = append(p.Groups, g)
		for id := range CPEs {
			g.Cores[id] = p.addCore(g, id)
		}
		if number == 0 {
			p.Group = g
			p.Threads = []*Core{p.addCore(g, MPE)}
		}
		g.Cores[MPE] = p.Main()
	}
	for len(p.Threads) < config.Threads {
		p.Threads = append(p.Threads, p.addCore(p.Group, MPE))
	}
	p.loadStatics()
}

func (p *Process) addCore(g *Group, id int) *Core {
	job, number := p.Job, len(p.Cores)
	c := &Core{Job: job, Process: p, Group: g, Memory: p.Memory, ID: id, Number: number, Site: job.Image.Sites[0], Thread: &g.Race.Threads[number]}
	p.Cores = append(p.Cores, c)
	c.Control = memory.ControlBlock(number)
	c.control = memory.At[control](p.Memory, c.Control)
	c.control.id = uint32(id)
	c.useWorker(job.pool.workers[0])
	p.Memory.AddStack(&c.control.nextObject)
	if id != MPE {
		stride := memory.LocalStride
		if job.Config.Groups > 1 {
			stride = memory.PackedLocalStride
		}
		c.Pad = ldm.NewPad(p.Memory, (g.Number*CPEs+id)*stride, job.Config.Chip.LDMSize, job.Image.LDMEnd, &c.control.changes)
		c.checks.ldmShadow = race.Shadow{Size: c.Pad.Size, IsLocal: true}
		c.control.localBase = c.Pad.Base
	}
	return c
}

// Main returns the thread that runs main.
func (p *Process) Main() *Core { return p.Threads[0] }

// privateEnd returns the address after each CPE's private segment.
func (job *Job) privateEnd() int64 {
	if job.Config.Groups > 1 {
		return memory.PackedPrivateEnd
	}
	return memory.PrivateEnd
}

// stackOf returns the addresses between which the stack of a thread may lie.
func (p *Process) stackOf(c *Core) (bottom, top int64) {
	const base = memory.SharedSegment + memory.StackBottom
	if index := int64(c.ThreadNumber()); index > 0 {
		return base + (index-1)*threadStack, base + index*threadStack
	}
	top = memory.SharedSegment + memory.StackTop
	bottom = base + int64(len(p.Threads)-1)*threadStack
	if limit := p.Job.Config.HostStack; limit > 0 {
		bottom = max(bottom, top-limit)
	}
	return bottom, top
}

// stackOwnerAt returns the thread whose stack has an address in main memory.
func (p *Process) stackOwnerAt(addr int64) *Core {
	index := 1 + (addr-memory.SharedSegment-memory.StackBottom)/threadStack
	if index < 1 || index >= int64(len(p.Threads)) {
		return p.Main()
	}
	return p.Threads[index]
}

// ThreadNumber returns the place of an MPE among the Threads of its process.
func (c *Core) ThreadNumber() int { return slices.Index(c.Process.Threads, c) }

// hasCompany reports whether anything but main and the CPEs of g has been started and not joined.
// Nothing may then assume that those are all that runs.
func (g *Group) hasCompany() bool {
	p := g.Process
	return p.unjoined > 0 || len(p.Groups) > 1 && slices.ContainsFunc(p.Groups, func(other *Group) bool { return other != g && other.started != 0 })
}

// HasThreads reports whether a thread has been started and not joined.
func (p *Process) HasThreads() bool { return p.unjoined > 0 }

// isQuiet reports whether main is alone, so that no race is possible.
func (p *Process) isQuiet() bool { return p.Group.started == 0 && !p.Group.hasCompany() }

// HasRunningCPEs reports whether a CPE of any group has been started and has not returned.
func (p *Process) HasRunningCPEs() bool {
	return slices.ContainsFunc(p.Groups, func(g *Group) bool { return g.Running() != 0 })
}

// FreeThread returns a thread that can be started, or nil.
func (p *Process) FreeThread() *Core {
	if i := slices.IndexFunc(p.Threads[1:], func(c *Core) bool { return !c.isUnjoined }); i >= 0 {
		return p.Threads[1+i]
	}
	return nil
}

// MPEFunction returns the number of the function at p. It ends the job unless the MPE can run that.
func (c *Core) MPEFunction(p memory.Pointer) int {
	entry, ok := c.Job.Image.FuncAt(p)
	if !ok || c.Job.Image.Funcs[entry].Side != ir.MPE {
		c.Trap(diag.Finding{Code: diag.Runtime, Message: c.Site.Callee + " is not given a function of the MPE",
			Fix: "pass the name of a function in a host file"}, Fault{Kind: IllegalInstruction, Address: p.Addr()})
	}
	return entry
}

// StartThread starts an idle thread on function number entry, after all that c has done so far.
// The thread's athread calls go to the CPEs of g.
func (c *Core) StartThread(thread *Core, g *Group, entry int, args ...uint64) {
	p := c.Process
	if p.isQuiet() {
		p.Group.beginPhase(0)
	}
	if !thread.isUnjoined {
		thread.isUnjoined = true
		p.unjoined++
	}
	thread.Group = g
	thread.Thread.Acquire(c.Thread.Release())
	thread.AdvanceTo(c.Cycles())
	thread.start(entry, args)
	thread.control.phase = g.phase
	c.Progress()
}

// JoinThread is c's wait for a thread. It returns true once that has ended, and orders
// its work before c's. Until then it blocks.
func (c *Core) JoinThread(thread *Core) bool {
	if thread.State != Idle {
		c.Block(Wait{What: "to join " + thread.String(), Follows: true})
		return false
	}
	c.Thread.Acquire(thread.Thread.Release())
	c.AdvanceTo(thread.Cycles())
	thread.isUnjoined = false
	c.Process.unjoined--
	c.Process.endPhaseIfQuiet()
	return true
}

// EndThread ends a thread as if its function had returned a result. It does not return.
func (c *Core) EndThread(result int64) {
	c.setArg(0, result)
	c.State = Idle
	c.Stage = 0
	c.Progress()
	panic(stop{})
}

// Result returns what the function of a thread that has ended has returned.
func (c *Core) Result() int64 { return c.arg(0) }

func (p *Process) endPhaseIfQuiet() {
	if p.isQuiet() {
		p.Main().control.phase = 0
	}
}

// inGroup adds the number of g to the name of some of its cores, if the process has several.
func (g *Group) inGroup(name string) string {
	if len(g.Process.Groups) == 1 {
		return name
	}
	return fmt.Sprint(name, " of group ", g.Number)
}

// groupBit returns the bit of a CPE's group in a finding, or 0 if the process has only one.
func (c *Core) groupBit() uint8 {
	if c.IsMPE() || len(c.Process.Groups) == 1 {
		return 0
	}
	return 1 << c.Group.Number
}

// TurnsPerRound returns how many of the process's cores get a turn in a round.
func (p *Process) TurnsPerRound() int {
	turns := 1
	for _, thread := range p.Threads[1:] {
		if thread.State != Idle {
			turns++
		}
	}
	for _, g := range p.Groups {
		turns += bits.OnesCount64(g.started)
	}
	return turns
}
