package replay

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"

	"swsim/cpe"
	"swsim/internal/compile/exe"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
	"swsim/internal/ir/link"
	"swsim/internal/memory"
)

// A capture is a call that may yet be saved. It holds the objects that the call can reach: those
// that the arguments point into, the static variables that the code names, and whatever any
// word in those may point into, nearest first.
type capture struct {
	Call
	program *index
	mpe     *cpe.Core

	taken   map[*memory.Object]*taken
	order   []*taken
	queue   []*taken        // whose words have yet to be followed
	named   map[string]bool // the functions whose static variables are taken
	room    int64           // bytes that may still be copied
	arena   []byte
	problem string // why it cannot be replayed
}

type taken struct {
	*Object
	live *memory.Object
	// Its words from wanted on are to be followed, and those from followed on have been.
	wanted, followed int64
}

// An index is what captures need to know of a program.
type index struct {
	*ir.Program
	position func(source.Pos) source.Pos // finds the line of a native variable
	funcs    map[string]*ir.Func
	reaches  map[string]link.Live // by function, once it is known
}

func newIndex(prog *ir.Program, position func(source.Pos) source.Pos) *index {
	x := &index{Program: prog, position: position, funcs: map[string]*ir.Func{}, reaches: map[string]link.Live{}}
	for _, f := range prog.Funcs {
		x.funcs[f.Name] = f
	}
	return x
}

func (x *index) reach(function string) link.Live {
	if _, known := x.reaches[function]; !known {
		x.reaches[function] = link.Reach(x.Program, function)
	}
	return x.reaches[function]
}

// restart forgets the objects, and allows for some bytes of new ones.
func (k *capture) restart(room int64) {
	clear(k.taken)
	clear(k.named)
	k.order = k.order[:0]
	k.arena = k.arena[:0]
	k.room = room
	k.problem = ""
}

func (k *capture) copyOf(data []byte) []byte {
	start := len(k.arena)
	k.arena = append(k.arena, data...)
	return k.arena[start:len(k.arena):len(k.arena)]
}

// takeStep takes what a step can reach.
func (k *capture) takeStep(step *Step) {
	first := len(k.order)
	k.takeStatics(step.Function)
	for i, arg := range step.Args {
		if arg.Function != "" {
			k.takeStatics(arg.Function)
		} else if o := k.objectAt(arg.Bits); o != nil && !arg.scalar().IsFloat() {
			target := targetOf(k.program.funcs[step.Function], i)
			k.take(o, int64(arg.Bits)-o.Start.Addr(), target == nil || mayHoldPointers(target.Type))
		}
	}
	for _, t := range k.order[first:] {
		if t.IsOmitted {
			k.problem = fmt.Sprintf("there was no room for the %d bytes of %s", t.Size, t.live)
		}
	}
	k.followAll()
}

// targetOf returns what parameter i of f points to, or nil if that is not known.
func targetOf(f *ir.Func, i int) *ir.Var {
	if f == nil || i >= len(f.Params) {
		return nil
	}
	param := f.Params[i]
	if dummy := f.DummyAt(param); dummy != nil {
		return dummy
	}
	if param.Type.Kind == ir.Pointer && param.Type.Elem != nil {
		return &ir.Var{Name: param.Name, Type: param.Type.Elem}
	}
	return nil
}

// mayHoldPointers allows for addresses in long integers, and for structures in arrays of char.
func mayHoldPointers(t *ir.Type) bool {
	switch t = t.Element(); t.Kind {
	case ir.Real, ir.Complex, ir.Quad, ir.Logical, ir.Character:
		return false
	case ir.Int, ir.Uint:
		return t.Size == 1 || t.Size == 8
	case ir.Struct:
		return slices.ContainsFunc(t.Fields, func(f ir.Field) bool { return mayHoldPointers(f.Type) })
	}
	return true
}

func (k *capture) takeStatics(function string) {
	if k.named[function] || k.program.funcs[function] == nil {
		return
	}
	k.named[function] = true
	live := k.program.reach(function)
	k.takeStaticsIf(func(g *ir.Global) bool { return live.Globals[g] })
}

func (k *capture) takeStaticsIf(isWanted func(*ir.Global) bool) {
	for _, s := range k.mpe.Job.Image.Statics {
		// The constants are those of the build that replays, and the tool's own variables have no members.
		if g := s.Global; !g.ReadOnly && len(g.Members) > 0 && isWanted(g) {
			k.take(k.mpe.Memory.ByID(s.Start.ID()), 0, slices.ContainsFunc(g.Members, func(v *ir.Var) bool { return mayHoldPointers(v.Type) }))
		}
	}
}

// take copies an object, unless it has been. If follows is set, its words from an offset on may be pointers.
func (k *capture) take(o *memory.Object, offset int64, follows bool) {
	t := k.taken[o]
	if t == nil {
		t = &taken{Object: k.describe(o), live: o}
		t.wanted = int64(len(t.Before))
		t.followed = t.wanted
		k.taken[o] = t
		k.order = append(k.order, t)
	}
	if o.Kind != memory.StackObject || !o.IsNative {
		offset = 0 // only a frame holds unrelated things
	}
	if follows && offset < t.wanted {
		t.wanted = max(offset, 0)
		k.queue = append(k.queue, t)
	}
}

func (k *capture) describe(o *memory.Object) *Object {
	saved := &Object{Address: o.Start.Addr(), Size: o.Size, Name: o.Name, IsLocal: o.Start.IsLocal(), IsBlock: o.Kind == memory.HeapObject,
		HoldsUnset: o.HoldsUnset, IsFreed: o.Freed}
	// Another build may give a constant of its own the same name.
	if g := o.Global; g != nil && !(g.ReadOnly && g.Linkage == ir.Internal) {
		saved.Global = g.Name
		saved.IsPinned = g.Space == ir.Default
		saved.IsConstant = g.ReadOnly
	}
	size := o.Size
	switch {
	case o.Freed:
		return saved
	case saved.IsLocal:
		size *= cpe.CPEs
	case !o.IsNative && o.Kind != memory.StaticObject:
		size = memory.WithWitness(size)
	}
	saved.IsOmitted = size > k.room
	if saved.IsOmitted {
		return saved
	}
	k.room -= size
	if !saved.IsLocal {
		saved.Before = k.copyOf(k.mpe.Raw(o.Start, size))
		return saved
	}
	start := len(k.arena)
	for _, c := range k.mpe.Group.Cores[:cpe.CPEs] {
		k.copyOf(c.Raw(o.Start, o.Size))
	}
	saved.Before = k.arena[start:len(k.arena):len(k.arena)]
	return saved
}

func (k *capture) followAll() {
	for i := 0; i < len(k.queue); i++ {
		t := k.queue[i]
		from, to := t.wanted, t.followed
		t.followed = from
		for at := from + -(t.Address+from)&7; at < to && at+8 <= int64(len(t.Before)); at += 8 {
			k.follow(t, at)
		}
	}
	k.queue = k.queue[:0]
}

// follow takes what a word of t may point to, and notes how a replay must change it.
func (k *capture) follow(t *taken, at int64) {
	word := t.Before[at:]
	p := memory.Pointer(binary.LittleEndian.Uint64(word))
	if !isInMain(p) && !t.IsLocal && p>>32 != memory.TextSegment>>32 {
		return
	}
	if function := k.functionAt(uint64(p)); function != "" {
		t.Fixups = append(t.Fixups, Fixup{Offset: at, Function: function})
		k.takeStatics(function)
	} else if o := k.objectAt(uint64(p)); o != nil {
		k.take(o, o.Offset(p), true)
		if p.ID() != 0 {
			t.Fixups = append(t.Fixups, Fixup{Offset: at})
			binary.LittleEndian.PutUint64(word, uint64(p.Addr()))
		}
	} else if o := k.localAt(p); o != nil {
		t.Fixups = append(t.Fixups, Fixup{Offset: at, Local: o.Global.Name, Addend: o.Offset(p)})
	}
}

func isInMain(p memory.Pointer) bool { return p.Addr()>>32 == memory.SharedSegment>>32 }

// objectAt returns the object of main memory that a word points into or just past, or nil.
func (k *capture) objectAt(word uint64) *memory.Object {
	p := memory.Pointer(word)
	if !isInMain(p) || p.ID() >= memory.MaxObjects {
		return nil
	}
	for _, addr := range []int64{p.Addr(), p.Addr() - 1} {
		if o := k.mpe.ObjectAt(addr); o != nil && (p.ID() == 0 || p.ID() == o.Start.ID()) {
			return o
		}
	}
	return nil
}

func (k *capture) localAt(p memory.Pointer) *memory.Object {
	if p.ID() < memory.FirstStaticObject || p.ID() >= memory.MaxObjects || !p.IsLocal() {
		return nil
	}
	if o := k.mpe.Memory.ByID(p.ID()); o != nil && o.Global != nil && o.Contains(p, 0) {
		return o
	}
	return nil
}

// functionAt returns the link name of the simulated function that a word points to, or "".
func (k *capture) functionAt(word uint64) string {
	p := memory.Pointer(word)
	if known, ok := k.mpe.Process.Native.FunctionAt(int64(p)); ok {
		p = known
	}
	image := k.mpe.Job.Image
	if i, ok := image.FuncAt(p); ok && p == memory.Pointer(exe.FuncAddress(i)) {
		return image.Funcs[i].Name
	}
	return ""
}

func (k *capture) values(types []ir.Scalar, all []uint64) (values []Value) {
	for i, bits := range all {
		v := Value{Type: types[i].Value().String(), Bits: bits}
		if types[i] == ir.Ptr || types[i] == ir.I64 {
			v.Function = k.functionAt(bits)
		}
		if types[i] == ir.Ptr && isInMain(memory.Pointer(bits)) {
			v.Bits = uint64(memory.Pointer(bits).Addr())
		}
		values = append(values, v)
	}
	return values
}

// complete adds what only a saved call needs, and returns its size.
// The other static variables, which an edit may come to use, get at most spare bytes.
func (k *capture) complete(spare int64) (size int64) {
	for _, t := range k.order {
		isCompared := k.HasReturned && t.Before != nil && !t.IsLocal && !t.live.Freed
		if isCompared && !bytes.Equal(t.Before[:t.Size], k.mpe.Raw(t.live.Start, t.Size)) {
			t.After = k.mpe.Raw(t.live.Start, t.Size)
		}
	}
	// The call has not changed these, so it is not too late.
	k.room = min(k.room, spare)
	k.takeStaticsIf(func(g *ir.Global) bool { return g.Space == ir.Default })
	k.followAll()
	k.Objects = nil
	for _, t := range k.order {
		t.Declared = placeOf(k.program.position(t.live.Pos))
		if t.IsFreed {
			t.Freed = placeOf(t.live.FreedAt)
		}
		if t.Global != "" {
			t.Members = membersOf(t.live.Global)
		}
		k.Objects = append(k.Objects, t.Object)
		size += int64(len(t.Before) + len(t.After))
	}
	return size
}

func membersOf(g *ir.Global) (members []Member) {
	for _, v := range g.Members {
		if size, isKnown := v.ConstSize(); isKnown && !slices.Contains(members, Member{v.Name, v.Offset, size}) {
			members = append(members, Member{v.Name, v.Offset, size})
		}
	}
	return members
}
