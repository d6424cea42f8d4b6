package replay

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"swsim/cpe"
	"swsim/internal/compile/exe"
	"swsim/internal/diag"
	"swsim/internal/diag/report"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
	"swsim/internal/memory"
	"swsim/internal/rt/athread"
	"swsim/internal/rt/catalog"
)

// A player replays calls in one process. It is plain data, which the debugger takes back in time.
type player struct {
	program *Program
	mpe     *cpe.Core
	call    *Call
	done    int
	// objects holds the live one of each of the call's Objects, or nil. own has those that the player has made, by address.
	objects, own []*memory.Object
	findings     int // that the job had before the call
	differences  int
}

// Library returns what a job needs to run the program. It must come before the standard libraries.
func (p *Program) Library() cpe.Library {
	playerOf := func(c *cpe.Core) *player { return c.Process.Native.(*player) }
	return cpe.Library{
		Functions: map[string]cpe.Function{
			beginCall:     func(c *cpe.Core) { playerOf(c).begin(p.Calls[c.Int(0)]) },
			argumentsCall: func(c *cpe.Core) { playerOf(c).passArguments() },
			resultsCall:   func(c *cpe.Core) { playerOf(c).compareResults() },
			endCall:       func(c *cpe.Core) { playerOf(c).end() },
		},
		Family: p.refusal,
		Start: func(g *cpe.Group) {
			g.Process.Native = &player{program: p, mpe: g.Cores[cpe.MPE]}
			g.Memory.Claim = func(end int64) bool { return end <= p.heapEnd }
		},
		Finding: func(c *cpe.Core, f *diag.Finding, _ *cpe.Access) bool { return playerOf(c).amend(c, f) },
		Finish:  func(g *cpe.Group) { playerOf(g.Cores[cpe.MPE]).finish() },
	}
}

// refusal returns the function that stands for one of the host's or of MPI, or nil.
func (p *Program) refusal(name string) cpe.Function {
	isClock := strings.EqualFold(strings.TrimRight(name, "_"), "MPI_Wtime")
	var why string
	switch {
	case slices.Contains(p.missing, name):
		why = "none of the files defines it, and a replay runs no native code"
	case catalog.Lookup(name).Has(catalog.PassesMessages) && !isClock:
		why = "a replay has no other ranks"
	default:
		return nil
	}
	return func(c *cpe.Core) {
		c.Trap(diag.Finding{Code: diag.Unsupported, Message: fmt.Sprintf("the replay cannot call %s: %s", name, why)}, cpe.Fault{})
	}
}

// amend rewords the findings that only the lack of a host causes.
func (p *player) amend(c *cpe.Core, f *diag.Finding) bool {
	switch {
	case p.call == nil:
	case f.Code == diag.Deadlock && f.Severity == diag.Error && p.call.HostRanBeside:
		f.Code = diag.Unsupported
		f.Details = append(f.Details, "the host ran beside the CPEs when this was recorded, and they may be waiting for it")
	case f.Code == diag.Runtime && c.Site.Kind == exe.SiteIndirect && c.IsMPE():
		f.Details = append(f.Details, "if that is a function of the host, a replay cannot call it")
	}
	return true
}

// ObjectAt implements cpe.Native, as do the next three.
func (p *player) ObjectAt(addr int64) *memory.Object {
	after, _ := slices.BinarySearchFunc(p.own, addr+1, func(o *memory.Object, addr int64) int { return cmp.Compare(o.Start.Addr(), addr) })
	if after == 0 || !p.own[after-1].Contains(memory.Pointer(addr), 0) {
		return nil
	}
	return p.own[after-1]
}

func (*player) FunctionAt(int64) (memory.Pointer, bool)             { return 0, false }
func (*player) Mirror(_ *cpe.Core, p memory.Pointer) memory.Pointer { return p }
func (*player) Release(*memory.Object)                              {}

// omission watches an object whose bytes the recording lacks.
type omission struct{}

func (omission) Accessed(c *cpe.Core, a *cpe.Access) bool {
	if !a.IsRange {
		c.Trap(diag.Finding{Code: diag.Limit, Message: fmt.Sprintf("the recording had no room for %s, which has %d bytes", a.Object, a.Object.Size),
			Fix: "record again with a larger --record-size"}, cpe.Fault{})
	}
	return true
}

// begin puts the memory and the machine as they were before a call.
func (p *player) begin(call *Call) {
	c := p.mpe
	p.dropObjects()
	p.call = call
	p.findings = len(c.Job.Findings.Findings)
	p.differences = 0
	athread.RestoreSetup(c.Group, call.Machine.IsInitialized, call.Machine.Threads)
	for _, saved := range call.Objects {
		p.objects = append(p.objects, p.objectFor(saved))
	}
	slices.SortStableFunc(p.own, func(a, b *memory.Object) int { return cmp.Compare(a.Start.Addr(), b.Start.Addr()) })
	for i, saved := range call.Objects {
		switch o := p.objects[i]; {
		case o == nil || saved.IsConstant:
		case saved.IsFreed:
			c.Process.Remove(o, saved.Freed.pos())
		case saved.IsOmitted && !saved.IsLocal:
			c.Process.Watch(o, omission{})
		case !saved.IsOmitted:
			p.restore(saved, o)
		}
	}
}

func (p *player) dropObjects() {
	c := p.mpe
	for _, o := range p.objects {
		if o != nil && o.Watched {
			c.Process.Unwatch(o, omission{})
		}
	}
	for _, o := range p.own {
		if !o.Freed {
			c.Process.Remove(o, source.Pos{})
		}
	}
	for _, other := range c.Group.Cores[:cpe.CPEs] {
		for len(other.Pad.Blocks) > 0 {
			other.Free(c.Memory.ByID(other.Pad.Blocks[0].Object))
		}
	}
	p.objects = nil
	p.own = nil
}

// static returns the program's variable of a link name, in local memory or in main memory, or nil.
func (p *player) static(name string, isLocal bool) *memory.Object {
	for _, s := range p.mpe.Job.Image.Statics {
		if s.Global.Name == name && s.Start.IsLocal() == isLocal {
			return p.mpe.Memory.ByID(s.Start.ID())
		}
	}
	return nil
}

// objectFor returns the object that saved goes back into, or nil.
func (p *player) objectFor(saved *Object) *memory.Object {
	c := p.mpe
	if o := p.static(saved.Global, saved.IsLocal); o != nil && saved.Global != "" {
		if o.Size == saved.Size {
			return o
		}
		c.Report(diag.Finding{Code: diag.ReplayMismatch, Severity: diag.Note, Pos: o.Pos, Variable: o.Name,
			Message: fmt.Sprintf("%s has another size than when it was recorded, so it lacks what earlier calls had left in it", o)})
		return nil
	}
	if saved.IsLocal || !c.Memory.HasFreeID() {
		return nil
	}
	o := &memory.Object{Kind: memory.StaticObject, Start: memory.Pointer(saved.Address), Size: saved.Size, Name: saved.Name,
		Pos: saved.Declared.pos(), IsNative: true, Owner: cpe.MPE}
	if saved.IsBlock {
		o.Kind = memory.HeapObject
	}
	p.own = append(p.own, c.Memory.Add(o))
	return o
}

func (p *player) restore(saved *Object, o *memory.Object) {
	data := saved.Before
	if len(saved.Fixups) > 0 {
		data = slices.Clone(data)
		for _, fixup := range saved.Fixups {
			word := data[fixup.Offset:]
			binary.LittleEndian.PutUint64(word, uint64(p.fixed(fixup, binary.LittleEndian.Uint64(word))))
		}
	}
	if saved.IsLocal {
		for i, c := range p.mpe.Group.Cores[:cpe.CPEs] {
			copy(c.Raw(o.Start, o.Size), data[int64(i)*o.Size:])
		}
		return
	}
	place := p.mpe.Raw(o.Start, int64(len(data)))
	copy(place, data)
	o.HoldsUnset = saved.HoldsUnset
	if saved.HoldsUnset || int64(len(data)) > o.Size {
		p.renameUnset(place, o)
	}
}

// renameUnset gives the unset words of an object an origin of this run. Like Core.originInMain, it
// knows them from other numbers by an equal neighbour, or by the word after the object.
func (p *player) renameUnset(data []byte, o *memory.Object) {
	word := func(at int) uint32 {
		if at < 0 || at+4 > len(data) {
			return 0
		}
		return binary.LittleEndian.Uint32(data[at:])
	}
	var previous, renamed uint32
	for at, witness := 0, word(len(data)-4); at+4 <= len(data); at += 4 {
		value := word(at)
		if memory.IsUnsetWord(value) && (value == previous || value == word(at+4) || value == witness) {
			if renamed == 0 {
				renamed = memory.UnsetWord(p.mpe.OriginID(memory.Origin{Name: o.Name, Pos: o.Pos, InMain: true, How: "declared or allocated here, and was unset when the call was recorded"}))
			}
			binary.LittleEndian.PutUint32(data[at:], renamed)
		}
		previous = value
	}
}

// fixed returns what a pointer is in this run.
func (p *player) fixed(fixup Fixup, old uint64) memory.Pointer {
	switch {
	case fixup.Function != "":
		if i := slices.IndexFunc(p.mpe.Job.Image.Funcs, func(f *ir.Func) bool { return f.Name == fixup.Function }); i >= 0 {
			return memory.Pointer(exe.FuncAddress(i))
		}
		return 0
	case fixup.Local != "":
		if o := p.static(fixup.Local, true); o != nil {
			return o.Start.Add(fixup.Addend)
		}
		return 0
	}
	return p.mpe.Identify(memory.Pointer(old))
}

func (p *player) passArguments() {
	var values []uint64
	for _, arg := range p.call.Steps[p.mpe.Int(0)].Args {
		if arg.Function != "" || arg.scalar() == ir.Ptr {
			arg.Bits = uint64(p.fixed(Fixup{Function: arg.Function}, arg.Bits))
		}
		values = append(values, arg.Bits)
	}
	p.mpe.ReturnBits(values)
}

// end compares the objects, and says how the call went.
func (p *player) end() {
	c := p.mpe
	if !c.Group.Join(c.Group.Started()) { // the recorded job has ended before its host did that
		return
	}
	hasFindings := slices.ContainsFunc(c.Job.Findings.Findings[p.findings:], func(f *diag.Finding) bool {
		return f.Severity != diag.Note && f.Code != diag.ReplayMismatch
	})
	outcome := "returns, which it had not done when the recorded job ended"
	if p.call.HasReturned {
		p.compareObjects()
		outcome = "gives the recorded results"
		if p.differences > 0 {
			outcome = "gives other results than were recorded"
		}
	}
	// A fault is reported once, so a call that repeats one adds nothing to the list.
	mayRepeat := slices.ContainsFunc(c.Job.Findings.Findings, func(f *diag.Finding) bool { return slices.Contains(p.call.Findings, summaryOf(f)) })
	recorded := strings.Join(slices.Compact(slices.Clone(p.call.Findings)), ", ")
	switch {
	case hasFindings:
		outcome += ", with findings"
	case mayRepeat:
		outcome += "; an earlier call has shown what it had: " + recorded
	case recorded != "":
		outcome += ", with no new finding; it had " + recorded
	}
	fmt.Fprintf(c.Job.Config.Stderr, "swsim: %s\n", report.Printable(fmt.Sprint(p.call, " ", outcome)))
	p.done++
}

func (p *player) finish() {
	if left := p.program.Calls[min(p.done+1, len(p.program.Calls)):]; len(left) > 0 {
		var ids []string
		for _, call := range left {
			ids = append(ids, call.ID())
		}
		p.mpe.Job.Findings.Add(diag.Finding{Code: diag.Limit, Severity: diag.Warning, Fix: "replay the others with --call " + strings.Join(ids, ","),
			Message: fmt.Sprintf("the replay has ended in %s, before its last call", p.program.Calls[p.done])})
	}
}
