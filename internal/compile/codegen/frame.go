package codegen

import (
	"cmp"
	"slices"

	"swsim/cpe"
	"swsim/internal/compile/exe"
	"swsim/internal/compile/wasm"
	"swsim/internal/ir"
	"swsim/internal/memory"
	"swsim/ldm"
)

// A core has two stacks. The second, in a CPE's private segment, holds what
// would take no room in LDM on the real machine.
const (
	mainStack = iota
	privateStack
)

var stackFields = [...]struct{ pointer, limit int64 }{
	{cpe.CoreStack, cpe.CoreStackLimit},
	{cpe.CorePrivate, cpe.CorePrivateLimit},
}

// A frame is a function's part of one stack.
type frame struct {
	used        bool
	size, align int64
	saved       wasm.Local // the stack pointer on entry
	firstObject wasm.Local // on the main frame: the next identity on entry
	hasObjects  bool
}

// A slot is a variable in a frame.
type slot struct {
	// pointer is a constant away from that of its frame, identity and all. A variable
	// of its own would make wazero's compile time quadratic in long functions.
	pointer ir.Expr
	size    int64
}

// stackGap keeps objects apart outside LDM, for pointers without an identity.
const stackGap = 16

func (f *function) stackOf(space ir.Space, temporary bool) int {
	if f.onCPE && (space == ir.Private || temporary || f.Library) {
		return privateStack
	}
	return mainStack
}

// enterFrames makes an object of each variable that needs an address.
func (f *function) enterFrames() {
	type placed struct {
		v      *ir.Var
		stack  int
		offset int64
	}
	var vars []placed
	f.slots = map[*ir.Var]slot{}
	add := func(v *ir.Var) {
		if _, seen := f.slots[v]; f.InMemory[v] && !seen {
			size, _ := v.ConstSize()
			f.slots[v] = slot{size: min(size, 1<<36)}
			vars = append(vars, placed{v: v, stack: f.stackOf(v.Space, v.Role == ir.Temporary)})
		}
	}
	ir.BodyRefs(f.Body, func(s ir.Stmt, r *ir.Ref, _ ir.Use) {
		if alloca, ok := s.(*ir.Alloca); ok {
			f.frames[f.stackOf(alloca.Space, false)].used = true
		}
		add(r.Var)
	})
	// A CPE's calls take LDM even without variables, so that endless recursion overflows it.
	ir.Walk(f.Body, func(s ir.Stmt) bool {
		if call, ok := s.(*ir.Call); ok && f.onCPE && (call.Target != nil || f.ownFunc(call.Func) != nil) {
			f.frames[mainStack].used = true
		}
		return true
	})
	for _, v := range slices.Concat(f.Params, f.Vars) {
		add(v)
	}
	slices.SortStableFunc(vars, func(a, b placed) int { return cmp.Compare(alignment(b.v), alignment(a.v)) })
	for i, p := range vars {
		frame := &f.frames[p.stack]
		frame.used, frame.align = true, max(frame.align, alignment(p.v), 8)
		free := frame.size
		if f.inLDM(p.stack) && p.v.EndLine > 0 { // compilers give the arrays of separate blocks the same room
			free = 0
			for _, other := range vars[:i] {
				if other.stack == p.stack && !livesApart(p.v, other.v) {
					free = max(free, other.offset+ldm.RoundUp(f.slots[other.v].size, 4))
				}
			}
		}
		vars[i].offset = ldm.RoundUp(free, alignment(p.v))
		frame.size = max(frame.size, vars[i].offset+ldm.RoundUp(f.slots[p.v].size, 4))
		if !f.inLDM(p.stack) {
			frame.size += stackGap
		}
	}
	var bases [2]wasm.Local
	for stack := range f.frames {
		frame := &f.frames[stack]
		if !frame.used {
			continue
		}
		if f.inLDM(stack) {
			frame.size += ldm.FrameOverhead
		}
		f.loadCore(wasm.I64Load, stackFields[stack].pointer)
		frame.saved = f.spill(wasm.I64)
		bases[stack] = f.push(stack, ir.Int64(frame.size), max(frame.align, 8), len(vars), frame.size)
	}
	if !f.frames[mainStack].used && !f.frames[privateStack].used {
		return
	}
	f.loadCore(wasm.I32Load, cpe.CoreNextObject)
	first := f.spill(wasm.I32)
	f.frames[mainStack].firstObject = first
	f.frames[mainStack].hasObjects = true
	f.setNextObject(first, int64(len(vars)))
	var tagged [2]ir.Expr
	for stack, frame := range f.frames {
		if frame.used {
			f.Get(bases[stack], first)
			tagged[stack] = &local{f.withIdentity(), ir.Ptr}
		}
	}
	for i, p := range vars {
		f.slots[p.v] = slot{ir.Bin(ir.Add, tagged[p.stack], ir.Int64(int64(i)<<memory.AddressBits+p.offset)), f.slots[p.v].size}
		f.Get(bases[p.stack])
		f.with64(wasm.I64Add, p.offset)
		f.Get(first)
		f.with32(wasm.I32Add, int64(i))
		f.makeObject(ir.Int64(f.slots[p.v].size), p.v)
	}
}

// livesApart reports whether two arrays belong to C blocks that do not overlap.
func livesApart(v, w *ir.Var) bool {
	return len(v.Dims) > 0 && len(w.Dims) > 0 && w.EndLine > 0 && v.Pos.File == w.Pos.File && (v.EndLine < w.Pos.Line || w.EndLine < v.Pos.Line)
}

func (f *function) inLDM(stack int) bool { return f.onCPE && stack == mainStack }

// alignment follows the real compiler, which aligns every array for vectors.
func alignment(v *ir.Var) int64 {
	if len(v.Dims) > 0 {
		return max(v.Type.Align, 32)
	}
	return max(v.Type.Align, 4)
}

// push takes size bytes of a stack, and returns their address. It makes sure
// that there are identities for that many more objects.
func (f *function) push(stack int, size ir.Expr, align int64, objects int, frameSize int64) wasm.Local {
	fields := stackFields[stack]
	f.loadCore(wasm.I64Load, fields.pointer)
	f.expr(size)
	f.Op(wasm.I64Sub)
	f.with64(wasm.I64And, -align)
	base := f.tee(wasm.I64)
	f.loadCore(wasm.I64Load, fields.limit)
	f.Op(wasm.I64LtS)
	f.loadCore(wasm.I32Load, cpe.CoreNextObject)
	f.with32(wasm.I32Add, int64(objects))
	f.loadCore(wasm.I32Load, cpe.CoreObjectLimit)
	f.Op(wasm.I32GtU, wasm.I32Or)
	f.rarely(func() {
		f.loadCore(wasm.I64Load, fields.pointer)
		wanted := ir.Bin(ir.Sub, &local{f.spill(wasm.I64), ir.I64}, &local{base, ir.I64})
		f.callHost(exe.Site{Kind: exe.SiteStack, Size: frameSize}, wanted, ir.Int64(int64(stack)))
	})
	f.storeCore(wasm.I64Store, fields.pointer, func() { f.Get(base) })
	return base
}

func (f *function) setNextObject(first wasm.Local, count int64) {
	f.storeCore(wasm.I32Store, cpe.CoreNextObject, func() {
		f.Get(first)
		f.with32(wasm.I32Add, count)
	})
}

// withIdentity pops an identity and an address, and returns their pointer.
func (f *function) withIdentity() wasm.Local {
	f.Op(wasm.I64ExtendI32U)
	f.with64(wasm.I64Shl, memory.AddressBits)
	f.Op(wasm.I64Or)
	return f.spill(wasm.I64)
}

// makeObject pops an identity and an address, enters that object in the table,
// and returns its pointer.
func (f *function) makeObject(size ir.Expr, v *ir.Var) ir.Expr {
	id := f.tee(wasm.I32)
	pointer := &local{f.withIdentity(), ir.Ptr}
	decl := memory.Decl{Pos: f.pos, Func: f.source, Var: v}
	if v != nil {
		decl.Name = v.Name
		decl.Pos = v.Pos
	}
	f.image.Decls = append(f.image.Decls, decl)
	stampAndDecl := int64(len(f.image.Decls)-1) << 32
	if f.onCPE {
		stampAndDecl |= 1<<32 - 1
	}
	f.Get(id)
	f.with32(wasm.I32Shl, memory.ObjectShift)
	entry := f.spill(wasm.I32)
	for _, field := range []struct {
		offset int64
		value  ir.Expr
	}{{memory.ObjectStamp, ir.Int64(stampAndDecl)}, {memory.ObjectSize, size}, {memory.ObjectStart, pointer}} {
		f.Get(entry)
		f.expr(field.value)
		f.Memory(wasm.I64Store, memory.ObjectTable+field.offset)
	}
	f.unsetMemory(pointer, size, v)
	return pointer
}

// unsetMemory fills a stack object with an unset value.
func (f *function) unsetMemory(pointer, size ir.Expr, v *ir.Var) {
	isUsers := v == nil && f.Language == ir.C || v != nil && v.Role != ir.Temporary && !slices.Contains(f.Params, v)
	if !f.onCPE && !f.Library && isUsers {
		f.unsetOnMPE(pointer, size, v)
	}
	if f.onCPE {
		f.Get(core)
		f.expr(pointer)
		f.expr(ir.Bin(ir.And, ir.Bin(ir.Add, size, ir.Int64(3)), ir.Int64(-4)))
		f.I32(int64(memory.UnsetWord(f.origin(v))))
		f.Call(f.helper(helper{kind: unsetHelper}))
	}
}

// leaveFrames ends the life of the function's objects.
func (f *function) leaveFrames() {
	for stack, frame := range f.frames {
		if frame.used {
			f.storeCore(wasm.I64Store, stackFields[stack].pointer, func() { f.Get(frame.saved) })
		}
	}
	if !f.frames[mainStack].hasObjects {
		return
	}
	first := f.frames[mainStack].firstObject
	f.loadCore(wasm.I32Load, cpe.CoreNextObject)
	id := f.spill(wasm.I32)
	done, again := f.Block(wasm.None), f.Loop()
	f.Get(id, first)
	f.Op(wasm.I32Eq)
	f.BrIf(done)
	f.Get(id)
	f.with32(wasm.I32Sub, 1)
	f.Tee(id)
	f.with32(wasm.I32Shl, memory.ObjectShift)
	f.I64(0)
	f.Memory(wasm.I64Store, memory.ObjectTable+memory.ObjectSize)
	f.Br(again)
	f.End()
	f.End()
	f.setNextObject(first, 0)
}

// alloca reuses the statement's last block where it can, so that a loop does
// not fill the stack.
func (f *function) alloca(s *ir.Alloca) {
	stack := f.stackOf(s.Space, false)
	f.deciding("the size of an array", ir.Bin(ir.Min, ir.Bin(ir.Max, s.Size, ir.Int64(0)), ir.Int64(1<<36)))
	size := &local{f.spill(wasm.I64), ir.I64}
	base := f.NewLocal(wasm.I64)
	before := f.NewLocal(wasm.I64)
	room := f.NewLocal(wasm.I64)
	id := f.NewLocal(wasm.I32)
	fields := stackFields[stack]
	pilesUp := s.For == nil && s.Space != ir.Private
	if pilesUp {
		f.I32(1)
	} else {
		f.Get(size.Local, room)
		f.Op(wasm.I64GeS)
	}
	f.If(wasm.None)
	var wanted ir.Expr = ir.Bin(ir.Add, size, ir.Int64(4))
	if !pilesUp {
		f.loadCore(wasm.I64Load, fields.pointer)
		f.Get(base)
		f.Op(wasm.I64Eq)
		f.If(wasm.None)
		f.storeCore(wasm.I64Store, fields.pointer, func() { f.Get(before) })
		f.End()
		if !f.inLDM(stack) {
			wanted = ir.Bin(ir.Max, ir.Bin(ir.Add, wanted, ir.Int64(stackGap)), ir.Bin(ir.Mul, &local{room, ir.I64}, ir.Int64(2)))
		}
	}
	f.expr(ir.Bin(ir.And, wanted, ir.Int64(-4)))
	f.Set(room)
	f.loadCore(wasm.I64Load, fields.pointer)
	f.Set(before)
	f.Get(f.push(stack, &local{room, ir.I64}, max(s.Align, 32), 1, 0))
	f.Set(base)
	f.Get(id)
	if pilesUp {
		f.with32(wasm.I32And, 0)
	}
	f.Op(wasm.I32Eqz)
	f.If(wasm.None)
	f.loadCore(wasm.I32Load, cpe.CoreNextObject)
	f.Set(id)
	f.setNextObject(id, 1)
	f.End()
	f.End()
	f.Get(base, id)
	f.store(ir.VarRef(s.Result, s.Pos), f.makeObject(size, s.For))
}
