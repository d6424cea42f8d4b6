package opencl

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/ir/clabi"
	"swsim/internal/memory"
	"swsim/ldm"
)

const (
	maxGroupSize = 1024
	// usualGroupSize is the most that a work-group gets when the host leaves that open.
	usualGroupSize = 64
	// stackRoom is the LDM that is left for the calls of a kernel. Private variables are not in LDM.
	stackRoom = 1 << 10
	// blockAlignment is that of LDM's heap.
	blockAlignment = 32
)

// An index has a number for each dimension.
type index [3]int64

func (x index) count() int64 { return x[0] * x[1] * x[2] }

// at returns the place with a number in a grid of size x.
func (x index) at(number int64) index {
	return index{number % x[0], number / x[0] % x[1], number / x[0] / x[1]}
}

// A launch is a kernel that is running. CPE n runs the work-groups n, n+cpes and so on.
type launch struct {
	*kernel
	event                     *event
	dimensions                int64
	offset, groupSize, groups index
	cpes                      int64
	runners                   [cpe.CPEs]runner
}

var running = cpe.NewSlot[*launch]()

func launchOf(g *cpe.Group) *launch { return *running.Of(&g.Slots) }

var launchFunctions = map[string]cpe.Function{
	"clEnqueueNDRangeKernel": returnsStatus(func(c call) { c.run(6, (*launch).readRange) }),
	"clEnqueueTask":          returnsStatus(func(c call) { c.run(2, func(*launch, call) {}) }),
}

// run serves a call whose list of events starts at an argument. It returns when the kernel has ended.
func (c call) run(listArg int, readRange func(*launch, call)) {
	g := c.Group
	if c.Stage == 0 {
		l := &launch{kernel: lookUp[*kernel](c, c.Int(1)), dimensions: 1, groupSize: index{1, 1, 1}, groups: index{1, 1, 1}}
		readRange(l, c)
		l.checkArguments(c)
		l.event = c.enqueue(listArg)
		l.start(c)
		c.Stage++
	}
	if !g.Join(g.Started()) {
		return
	}
	l := launchOf(g)
	l.eachRestricted(c, c.Process.Unwatch)
	*running.Of(&g.Slots), g.NameIteration = nil, nil
	c.Spend(cpe.LaunchCycles)
	c.finish(l.event, listArg+2)
}

func (l *launch) readRange(c call) {
	l.dimensions = c.Int(2)
	if l.dimensions < 1 || l.dimensions > int64(len(l.groups)) {
		c.fail(invalidDimension, "it is given %d dimensions", l.dimensions)
	}
	read := func(arg int, dimension, absent int64) int64 {
		if c.Ptr(arg).IsNull() {
			return absent
		}
		return c.LoadInt(c.Ptr(arg).Add(dimension*wordSize), wordSize)
	}
	for d := range l.dimensions {
		items := read(4, d, 0)
		if items <= 0 {
			c.fail(invalidGlobalSize, "the global size in dimension %d is %d", d, items)
		}
		size := read(5, d, cmp.Or(l.GroupSize[d], largestDivisor(items, usualGroupSize/l.groupSize.count())))
		if size <= 0 || size > maxGroupSize/l.groupSize.count() {
			c.fail(invalidGroupSize, "a work-group must have from 1 to %d work-items", maxGroupSize)
		}
		if items%size != 0 {
			c.fail(invalidGroupSize, "the global size %d is no multiple of the local size %d", items, size)
		}
		if items > math.MaxInt32/(l.groups.count()*l.groupSize.count()) {
			c.Trap(diag.Finding{Code: diag.Limit, Message: fmt.Sprintf("the kernel has more than the limit of %d work-items", math.MaxInt32)}, cpe.Fault{})
		}
		l.offset[d], l.groupSize[d], l.groups[d] = read(3, d, 0), size, items/size
	}
	if l.GroupSize != (index{}) && l.GroupSize != l.groupSize {
		c.fail(invalidGroupSize, "%s requires the local size %v", l.Name, l.GroupSize)
	}
}

func largestDivisor(n, limit int64) int64 {
	for limit > 1 && n%limit != 0 {
		limit--
	}
	return max(limit, 1)
}

// localRoom returns the bytes of local memory that a work-group may have.
func localRoom(job *cpe.Job) int64 {
	return (job.Config.Chip.LDMSize - job.Image.LDMEnd - stackRoom) &^ (1<<10 - 1)
}

// localMemory returns the kernel's local variables, and then one for each parameter. That has the size 0 unless it is local.
func (k *kernel) localMemory() []clabi.Variable {
	all := slices.Clone(k.Locals)
	for i, param := range k.Params {
		param.Size = 0
		if k.arguments[i] != nil {
			param.Size = k.arguments[i].localSize
		}
		all = append(all, param.Variable)
	}
	return all
}

func (k *kernel) localSize() (size int64) {
	for _, v := range k.localMemory() {
		size += ldm.RoundUp(min(v.Size, math.MaxInt32), blockAlignment)
	}
	return size
}

func (l *launch) checkArguments(c call) {
	for i, arg := range l.arguments {
		if arg == nil {
			c.fail(invalidArguments, "argument %d of %s, %s, has not been set", i, l.Name, l.Params[i].Name)
		}
		if arg.buffer != nil && arg.buffer.isReleased {
			c.fail(invalidBuffer, "the buffer of %s has been released", l.Params[i].Name)
		}
	}
	if size, room := l.localSize(), localRoom(c.Job); size > room {
		f := diag.Finding{Code: diag.LDMOverflow, Pos: l.Pos, Routine: l.Name,
			Message: fmt.Sprintf("the local memory of %s takes %d bytes, and LDM has room for %d", l.Name, size, room),
			Related: []diag.Related{{Pos: c.Pos(), Message: "the kernel is enqueued here"}},
			Fix:     fmt.Sprintf("make it smaller by %d bytes, as with smaller work-groups", size-room)}
		c.Report(f)
		panic(failure{outOfResources})
	}
}

func (l *launch) start(c call) {
	g := c.Group
	if g.Started() != 0 {
		refuse(c.Core, "a kernel of OpenCL beside other work of the CPEs")
	}
	l.cpes = min(l.groups.count(), int64(cmp.Or(c.Job.Config.CPEs, cpe.CPEs)))
	l.eachRestricted(c, c.Process.Watch)
	*running.Of(&g.Slots), g.NameIteration = l, namer{l}
	g.Cores[cpe.MPE] = c.Core
	g.Spawn(1<<l.cpes-1, l.entry)
	g.Schedule = cpe.Serial // footprints know nothing of barriers
}

// eachRestricted visits the buffers that the kernel may only read or only write.
func (l *launch) eachRestricted(c call, visit func(*memory.Object, cpe.Watcher)) {
	for _, arg := range l.arguments {
		if b := arg.buffer; b != nil && b.flags&(readOnly|writeOnly) != 0 && c.ObjectOf(b.start) != nil {
			visit(c.ObjectOf(b.start), b)
		}
	}
}
