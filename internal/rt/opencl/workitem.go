package opencl

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/ir/clabi"
	"swsim/internal/memory"
	"swsim/ldm"
)

// The fences of a barrier.
const (
	localFence = 1 << iota
	globalFence
)

// A runner is one CPE's share of a launch. It runs each work-item of a group up to the next
// barrier, and each such stretch is an iteration to the race detector.
type runner struct {
	blocks      []*memory.Object // in LDM: those of localMemory, with nil for one of size 0
	argument    *memory.Object   // in LDM: the value of the last that was asked for
	firsts      []int64          // the first iteration of each work-group so far
	iterations  int64
	item        int64 // in its group
	group, own  index
	isResumed   bool // the group has passed a barrier
	stop, first stop // of this work-item, and of the group's first
}

// A stop is where a work-item has come to. The zero stop is its end.
type stop struct {
	barrier source.Pos
	state   uint32 // of its frame, which tells apart the calls that lead to the barrier
	fences  int64
}

func workItemFunctions() map[string]cpe.Function {
	all := map[string]cpe.Function{}
	add := func(name string, f func(c *cpe.Core, l *launch, r *runner)) {
		all[name] = func(c *cpe.Core) {
			l := launchOf(c.Group)
			if l == nil || c.IsMPE() {
				refuse(c, name+" outside a kernel of OpenCL")
			}
			f(c, l, &l.runners[c.ID])
		}
	}
	query := func(name string, outside int64, answer func(l *launch, r *runner, d int64) int64) {
		add(name, func(c *cpe.Core, l *launch, r *runner) {
			if d := c.Int(0); d >= 0 && d < l.dimensions {
				c.ReturnInt(answer(l, r, d))
			} else {
				c.ReturnInt(outside)
			}
		})
	}
	query("get_global_id", 0, func(l *launch, r *runner, d int64) int64 { return l.globalID(r.group, r.own)[d] })
	query("get_local_id", 0, func(_ *launch, r *runner, d int64) int64 { return r.own[d] })
	query("get_group_id", 0, func(_ *launch, r *runner, d int64) int64 { return r.group[d] })
	query("get_global_offset", 0, func(l *launch, _ *runner, d int64) int64 { return l.offset[d] })
	query("get_global_size", 1, func(l *launch, _ *runner, d int64) int64 { return l.groups[d] * l.groupSize[d] })
	query("get_local_size", 1, func(l *launch, _ *runner, d int64) int64 { return l.groupSize[d] })
	query("get_num_groups", 1, func(l *launch, _ *runner, d int64) int64 { return l.groups[d] })
	add("get_work_dim", func(c *cpe.Core, l *launch, _ *runner) { c.ReturnInt(l.dimensions) })

	add(clabi.Argument, passArgument)
	add(clabi.Local, func(c *cpe.Core, _ *launch, r *runner) { c.ReturnPtr(r.blocks[c.Int(0)].Start) })
	add(clabi.FrameBytes, func(c *cpe.Core, l *launch, r *runner) {
		r.allocate(c, l)
		c.ReturnInt(l.frameStride() * l.groupSize.count())
	})
	add(clabi.Barrier, func(c *cpe.Core, _ *launch, r *runner) { r.stop = stop{barrier: c.Pos(), fences: c.Int(0)} })
	add(clabi.NextItem, nextItem)
	return all
}

func (l *launch) frameStride() int64 { return ldm.RoundUp(l.FrameSize, clabi.FrameAlignment) }

func (l *launch) globalID(group, own index) (id index) {
	for d := range id {
		id[d] = l.offset[d] + group[d]*l.groupSize[d] + own[d]
	}
	return id
}

func allocateLDM(c *cpe.Core, v clabi.Variable) *memory.Object {
	o := c.AllocLDM(v.Size, v.Name)
	if o == nil {
		c.Trap(diag.Finding{Code: diag.LDMOverflow, Pos: v.Pos, Variable: v.Name, Message: fmt.Sprintf("LDM has no room for the %d bytes of %s", v.Size, v.Name)}, cpe.Fault{})
	}
	o.Pos = v.Pos
	return o
}

// allocate gives the CPE its local memory, unless it has that.
func (r *runner) allocate(c *cpe.Core, l *launch) {
	if r.argument != nil {
		c.Free(r.argument)
		r.argument = nil
	}
	for _, v := range l.localMemory()[len(r.blocks):] {
		var block *memory.Object
		if v.Size > 0 {
			block = allocateLDM(c, v)
			c.Pad.ChangeFlags(block.Start, block.Size, 0, ldm.Tracked)
		}
		r.blocks = append(r.blocks, block)
	}
}

func passArgument(c *cpe.Core, l *launch, r *runner) {
	r.allocate(c, l)
	number := int(c.Int(0))
	arg := l.arguments[number]
	var pointer memory.Pointer
	if arg.buffer != nil {
		pointer = arg.buffer.start
	} else if arg.localSize > 0 {
		pointer = r.blocks[len(l.Locals)+number].Start
	}
	value := arg.value
	if value == nil {
		value = binary.LittleEndian.AppendUint64(nil, uint64(pointer))
	}
	// There is room to align it as the longest vector.
	r.argument = allocateLDM(c, clabi.Variable{Name: l.Params[number].Name, Pos: l.Params[number].Pos, Size: int64(len(value)) + clabi.FrameAlignment})
	start := r.argument.Start.Add(-r.argument.Start.Addr() & (clabi.FrameAlignment - 1))
	copy(c.Write(start, int64(len(value))), value)
	c.ReturnPtr(start)
}

// nextItem returns the frame of the work-item that goes on next, or null when the CPE is done.
func nextItem(c *cpe.Core, l *launch, r *runner) {
	frameOf := func(item int64) memory.Pointer { return c.Ptr(0).Add(item * l.frameStride()) }
	if r.iterations > 0 {
		r.stop.state = binary.LittleEndian.Uint32(c.Raw(frameOf(r.item), clabi.StateSize))
		r.compareStops(c, l)
		r.item = (r.item + 1) % l.groupSize.count()
	}
	beginsGroup := r.item == 0 && r.first == stop{}
	number := int64(c.ID) + int64(len(r.firsts))*l.cpes
	if beginsGroup && number >= l.groups.count() {
		r.end(c)
		return
	}
	if r.iterations == math.MaxInt32 {
		c.Trap(diag.Finding{Code: diag.Limit, Message: fmt.Sprintf("the work-items of one CPE pass more than the limit of %d barriers", math.MaxInt32)}, cpe.Fault{})
	}
	c.SetIteration(r.iterations)
	if beginsGroup {
		r.beginGroup(c, l, number)
	} else if r.item == 0 {
		c.Thread.FenceTeam(r.first.fences&globalFence != 0, r.first.fences&localFence != 0)
		r.isResumed = true
	}
	r.iterations++
	r.own, r.stop = l.groupSize.at(r.item), stop{}
	frame := frameOf(r.item)
	if !r.isResumed {
		l.clearFrame(c, frame)
	}
	c.ReturnPtr(frame)
}

func (r *runner) beginGroup(c *cpe.Core, l *launch, number int64) {
	r.firsts = append(r.firsts, r.iterations)
	r.group, r.isResumed = l.groups.at(number), false
	c.Thread.BeginTeam(l.groupSize.count())
	for _, block := range r.blocks {
		if block != nil {
			c.Pad.MakeUnset(block.Start, block.Size, c.OriginID(memory.Origin{Name: block.Name, Pos: block.Pos, How: "local memory, which starts unset"}))
		}
	}
}

func (l *launch) clearFrame(c *cpe.Core, frame memory.Pointer) {
	if l.FrameSize > clabi.StateSize {
		c.Pad.MakeUnset(frame, l.FrameSize, c.OriginID(memory.Origin{Pos: l.Pos, How: "a variable of a function that is called from here"}))
	}
	for _, v := range l.Kept {
		c.Pad.MakeUnset(frame.Add(v.Offset), v.Size, c.OriginID(memory.Origin{Name: v.Name, Pos: v.Pos, How: "declared here"}))
	}
	c.StoreInt(frame, clabi.StateSize, 0)
}

func (r *runner) end(c *cpe.Core) {
	c.SetIteration(-1)
	for _, block := range r.blocks {
		if block != nil {
			c.Pad.ChangeFlags(block.Start, block.Size, ldm.Tracked, 0)
			c.Free(block)
		}
	}
}

// compareStops ends the job if a work-item has not come to the same place as the first of its group.
func (r *runner) compareStops(c *cpe.Core, l *launch) {
	if r.item == 0 {
		r.first = r.stop
	}
	if r.stop == r.first {
		return
	}
	waiter, waitsAt := l.nameOf(c.ID, r.iterations-1-r.item), r.first.barrier
	other, otherAt := l.nameOf(c.ID, r.iterations-1), r.stop.barrier
	if !waitsAt.IsValid() {
		waiter, waitsAt, other, otherAt = other, otherAt, waiter, waitsAt
	}
	f := diag.Finding{Code: diag.Deadlock, Pos: waitsAt,
		Message: fmt.Sprintf("%s waits at this barrier, and %s ends without it", waiter, other),
		Fix:     "let all work-items of a group reach the same barriers: take this one out of the branch or loop, and return only after it"}
	if otherAt.IsValid() {
		f.Message = fmt.Sprintf("%s waits at this barrier, and %s at another", waiter, other)
		f.Related = []diag.Related{{Pos: otherAt, Message: other + " waits here"}}
	}
	c.Trap(f, cpe.Fault{})
}

// workItemAt returns the work-group of a CPE's iteration, and the place of its work-item in that.
func (l *launch) workItemAt(core int, iteration int64) (group, item int64) {
	firsts := l.runners[core].firsts
	after, _ := slices.BinarySearch(firsts, iteration+1)
	return int64(core) + int64(after-1)*l.cpes, (iteration - firsts[after-1]) % l.groupSize.count()
}

// A namer names the iterations of a launch.
type namer struct{ launch *launch }

// Name implements cpe.IterationNamer.
func (n namer) Name(core int, iteration int64) string { return n.launch.nameOf(core, iteration) }

func (l *launch) nameOf(core int, iteration int64) string {
	number, item := l.workItemAt(core, iteration)
	group := l.groups.at(number)
	return fmt.Sprintf("work-item %s (group %s)", l.spell(l.globalID(group, l.groupSize.at(item))), l.spell(group))
}

func (l *launch) spell(x index) string {
	return strings.Join(memory.FormatSubscripts(x[:l.dimensions]), ",")
}

// explainRace gives a race of work-items the fix that suits it.
func explainRace(c *cpe.Core, f *diag.Finding, a *cpe.Access) bool {
	l := launchOf(c.Group)
	if l == nil || f.Code != diag.Race || a == nil || a.Conflict.Site == 0 || a.Conflict.Iteration < 0 {
		return true
	}
	r := &l.runners[c.ID]
	switch {
	case a.Ptr.IsLocal():
		f.Fix = "put barrier(CLK_LOCAL_MEM_FENCE) between the two accesses, or give each work-item its own element"
	case a.Conflict.Actor == c.Number && a.Conflict.Iteration >= r.firsts[len(r.firsts)-1]:
		f.Fix = "give each work-item its own element, or use an atomic function; within a group, barrier(CLK_GLOBAL_MEM_FENCE) orders the accesses"
	default:
		f.Fix = "no barrier orders two work-groups: give each its own elements, use an atomic function, or split the kernel in two"
	}
	return true
}
