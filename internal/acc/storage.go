package acc

import (
	"swsim/internal/acc/abi"
	"swsim/internal/front/directive"
	"swsim/internal/ir"
)

// A binder rewrites code over the host's variables into code over a kernel's.
// What the kernel needs of the host's frame becomes its parameters.
type binder struct {
	*Region
	ir.Cloner
	kernel   *ir.Func
	args     []ir.Expr // the host's value for each parameter
	captures []ir.Stmt // what the kernel reads for itself on entry
	before   []ir.Stmt // what the host does before the launch
	own      map[*ir.Var]bool
	views    map[*ir.Var]*ir.Var // the host's variable, as the kernel reaches it
	copies   map[*ir.Var]*ir.Var // the kernel's private one
	values   map[cell]*ir.Var
	// bases holds the pointer that each private array is Based on.
	bases  map[*ir.Var]*ir.Var
	copied map[*Variable]*ir.Var // see hasCopy
}

// A cell is a scalar at a fixed place in a variable.
type cell struct {
	v      *ir.Var
	offset int64
	scalar ir.Scalar
}

func newBinder(r *Region, kernel *ir.Func) *binder {
	b := &binder{Region: r, kernel: kernel, own: map[*ir.Var]bool{}, views: map[*ir.Var]*ir.Var{},
		copies: map[*ir.Var]*ir.Var{}, values: map[cell]*ir.Var{}, bases: map[*ir.Var]*ir.Var{}, copied: map[*Variable]*ir.Var{}}
	b.MapVar, b.MapExpr = b.bind, b.capture
	return b
}

func (b *binder) declare(v *ir.Var) *ir.Var {
	b.own[v] = true
	b.kernel.Vars = append(b.kernel.Vars, v)
	return v
}

func (b *binder) temp(s ir.Scalar) *ir.Var { return b.declare(&ir.Var{Type: ir.TypeOf(s)}) }

func (b *binder) parameter(v *ir.Var, value ir.Expr) *ir.Var {
	b.own[v] = true
	b.kernel.Params, b.args = append(b.kernel.Params, v), append(b.args, value)
	return v
}

// classOf also serves variables that only clauses and bounds mention.
func (r *Region) classOf(v *ir.Var) Class {
	switch {
	case r.variables[v] != nil:
		return r.variables[v].Class
	case len(v.Dims) == 0 && v.Descriptor == nil && (v.Storage != ir.Based || v.Role == ir.Argument):
		return ReadOnly
	}
	return Shared
}

func (b *binder) bind(v *ir.Var) *ir.Var {
	switch {
	case b.own[v], v.Storage == ir.Static && b.classOf(v) <= ReadOnly:
		return v
	case b.classOf(v) <= ReadOnly:
		return b.view(v)
	}
	return b.private(b.variables[v])
}

// view returns the variable through which the kernel reaches the host's v.
func (b *binder) view(v *ir.Var) *ir.Var {
	if b.views[v] != nil {
		return b.views[v]
	}
	if v.Storage == ir.Static {
		b.views[v] = b.declare(new(ir.Var))
		*b.views[v] = *v
		return b.views[v]
	}
	view := b.declare(new(ir.Var))
	b.views[v] = view
	b.Redeclare(view, withoutDescriptor(v))
	if v.Storage != ir.Based {
		view.Global, view.Offset = nil, 0
		address := b.parameter(&ir.Var{Type: ir.TypeOf(ir.Ptr)}, addressOf(v))
		view.Storage, view.Space, view.Addr = ir.Based, ir.Default, ir.Get(address)
	}
	return view
}

// withoutDescriptor spares the kernel a descriptor whose values it captures.
func withoutDescriptor(v *ir.Var) *ir.Var {
	plain := *v
	plain.Descriptor = nil
	return &plain
}

// capture replaces a load of something that never changes by a kernel variable.
func (b *binder) capture(e ir.Expr) ir.Expr {
	load, ok := e.(*ir.Load)
	if !ok {
		return nil
	}
	ref, v := load.Ref, load.Ref.Var
	if b.own[v] || !b.isCaptured(ref) {
		return nil
	}
	key := cell{v, ref.Offset, ref.Scalar}
	if b.values[key] == nil {
		value := &ir.Var{Type: ir.TypeOf(ref.Scalar)}
		if ref.WholeScalar() != nil {
			value = &ir.Var{Name: v.Name, Pos: v.Pos, Role: min(v.Role, ir.Local), Type: v.Type}
		}
		b.values[key] = value
		if readOnCPE(ref) {
			read := ifPresent(&ir.Load{Ref: b.Ref(ref, ir.Read)})
			b.captures = append(b.captures, ir.Set(b.Pos(), b.declare(value), read))
		} else {
			b.parameter(value, ifPresent(load))
		}
	}
	captured := ir.VarRef(b.values[key], ref.Pos)
	return &ir.Load{Ref: captured}
}

// isCaptured reports whether the kernel holds the value at ref from its start.
func (r *Region) isCaptured(ref *ir.Ref) bool {
	return ref.Var != nil && len(ref.Index)+len(ref.Var.Dims) == 0 && r.classOf(ref.Var) == ReadOnly
}

// readOnCPE reports whether r is a scalar dummy. The CPE reads that itself, so
// that an alias of it shows as a race.
func readOnCPE(r *ir.Ref) bool {
	return r.Var.Storage == ir.Based && r.Var.Role == ir.Argument && r.WholeScalar() != nil
}

// ifPresent makes a load safe to do early: an absent argument gives zero.
func ifPresent(load *ir.Load) ir.Expr {
	if v := load.Ref.Var; v.Storage == ir.Based {
		return &ir.Cond{If: isPresent(v), Then: load, Else: ir.Zero(load.Ref.Scalar)}
	}
	return load
}

func isPresent(v *ir.Var) ir.Expr {
	if v.Storage != ir.Based {
		return nil
	}
	return ir.Bin(ir.Ne, v.Addr, ir.Zero(ir.Ptr))
}

// maxFramedArray is the bytes of a private array that is a variable of the kernel, which lets it be split into registers.
const maxFramedArray = 256

// needsBuffer reports whether v's private copy is allocated as the kernel runs.
func (r *Region) needsBuffer(v *Variable) bool {
	x := v.Var
	if x.Role == ir.Temporary && v.Clause == "" || r.declaredInside(x) && v.Clause == "" {
		return false
	}
	if size, isConst := x.ConstSize(); isConst && size <= maxFramedArray && v.Class == Private && v.Clause == directive.Private &&
		v.Item.Section == nil && x.Storage != ir.Based && x.Descriptor == nil {
		return false
	}
	return len(x.Dims) > 0 || x.Length != nil || x.Descriptor != nil || v.Item.IsPointerSection()
}

// private returns the kernel's own copy of a variable.
func (b *binder) private(v *Variable) *ir.Var {
	x := v.Var
	if b.copies[x] != nil {
		return b.copies[x]
	}
	private := b.declare(new(ir.Var))
	b.copies[x] = private
	bare := withoutDescriptor(x)
	bare.Addr = nil
	b.Redeclare(private, bare)
	private.Storage, private.Global, private.Offset, private.Optional, private.Intent = ir.Auto, nil, 0, false, ir.Unspecified
	private.Role = min(x.Role, ir.Local)
	switch {
	case b.needsBuffer(v) && !v.Item.IsPointerSection():
		b.bases[x] = b.temp(ir.Ptr)
		private.Storage, private.Space, private.Addr = ir.Based, ir.Default, ir.Get(b.bases[x])
	case v.Clause != directive.Local && !b.declaredInside(x):
		private.Space = ir.Private
	}
	return private
}

// Named returns the clause item of v, or one that names it whole.
func (v *Variable) Named() ir.Item {
	if v.Item.Var == nil {
		return ir.Item{Var: v.Var}
	}
	return v.Item
}

// hostByteRange returns v's byte range in terms of the host's own variables, for the
// kernel to use: the bounds of a private allocatable are still the original's.
func (b *binder) hostByteRange(v *Variable) (offset, size ir.Expr) {
	offset, size, _ = byteRange(v.Named())
	return b.original(v.Var, offset), b.original(v.Var, size)
}

// original binds e as if v and its descriptor were shared.
func (b *binder) original(v *ir.Var, e ir.Expr) ir.Expr {
	shared := ir.Cloner{MapExpr: b.capture, MapVar: func(x *ir.Var) *ir.Var {
		if x == v || x == v.Descriptor {
			return b.view(x)
		}
		return b.bind(x)
	}}
	return shared.Expr(e)
}

// hostAddress returns where the kernel finds the host's v.
func (b *binder) hostAddress(v *Variable) ir.Expr {
	if v.Var.Storage == ir.Based && !v.Named().IsPointerSection() {
		return b.original(v.Var, v.Var.Addr)
	}
	return b.original(v.Var, startOf(v.Named(), v.Var))
}

// allocate gives a private array new, unset storage.
func (b *binder) allocate(v *Variable) []ir.Stmt {
	x, pos := v.Var, v.Item.Pos
	if !pos.IsValid() {
		pos = b.Pos()
	}
	private, buffer := b.private(v), b.temp(ir.Ptr)
	offset, size := b.hostByteRange(v)
	var code []ir.Stmt
	var outsideLDM ir.Expr
	if _, _, known := byteRange(v.Named()); v.Clause == directive.Local && v.Item.Section == nil && known {
		record := b.constant(abi.Piece{Name: x.Name, Clause: v.Clause, Routine: b.Host.Display, Language: b.Host.Language, Directive: abi.PlaceOf(b.Pos(), pos)})
		code = append(code, callInto(buffer, pos, abi.Local, record, size))
		outsideLDM = ir.Bin(ir.Eq, ir.Get(buffer), ir.Zero(ir.Ptr))
	}
	alloca := &ir.Alloca{At: ir.At{Pos: pos}, Result: buffer, Size: size, Align: 32, Space: ir.Private}
	if v.Item.Section == nil {
		alloca.For = private
	}
	code = append(code, when(pos, outsideLDM, alloca)...)
	start := add(ir.Get(buffer), subtract(zero, offset))
	if v.Item.IsPointerSection() {
		return append(code, ir.Set(pos, private, start))
	}
	code = append(code, ir.Set(pos, b.bases[x], start))
	if descriptor := b.variables[x.Descriptor]; descriptor != nil && descriptor.Class == FirstPrivate {
		base := blockOf(b.private(descriptor)).Part(ir.DescriptorBase, ir.Ptr)
		code = append(code, &ir.Assign{At: ir.At{Pos: pos}, Dst: base, Value: start})
	}
	return code
}

// renewals makes the variables that are private to a loop unset again.
func (b *binder) renewals(loop *Loop) (code []ir.Stmt) {
	for _, v := range b.Variables {
		if v.Renewed != loop.Nest[0] {
			continue
		}
		if note := b.noteAssigned(v); note != nil {
			code = append(code, note...)
			code = append(code, ir.Set(b.Pos(), b.hasCopy(v), ir.Int32(1)))
		}
		if b.needsBuffer(v) {
			code = append(code, b.allocate(v)...)
		} else {
			code = append(code, &ir.Unset{At: loop.Nest[0].At, Var: v.Var})
		}
	}
	return code
}

// setUp returns the code that makes the private variables on entry.
func (b *binder) setUp() []ir.Stmt {
	var scalars, arrays []ir.Stmt
	for _, v := range b.Variables {
		code := &scalars
		if v.Class > ReadOnly && b.needsBuffer(v) {
			code = &arrays
			if v.Renewed == nil {
				arrays = append(arrays, b.allocate(v)...)
			}
		}
		switch v.Class {
		case FirstPrivate, Returned:
			*code = append(*code, b.copyIn(v)...)
		case Reduced:
			*code = append(*code, b.Body(b.reduce(b, v, abi.Identity))...)
		}
	}
	return append(scalars, arrays...)
}

// startsByValue reports whether the host passes v's first value as an argument.
func (r *Region) startsByValue(v *Variable) bool {
	return v.Var.Type.Scalar() != ir.Void && len(v.Var.Dims) == 0 && !r.needsBuffer(v) && v.Class != Returned
}

// firstValue reads the host's value of a scalar. Unless a clause asks for that, it only
// serves an iteration that does not assign the variable first.
func (r *Region) firstValue(v *Variable) *ir.Load {
	load := ir.Peek(v.Var, r.Pos())
	load.Ref.Incidental = v.Clause == ""
	return load
}

func (b *binder) copyIn(v *Variable) []ir.Stmt {
	x, pos := v.Var, b.Pos()
	if ref := ir.VarRef(x, pos); b.startsByValue(v) {
		value := b.parameter(&ir.Var{Type: ir.TypeOf(ref.Scalar.Value())}, ifPresent(b.firstValue(v)))
		return []ir.Stmt{ir.Set(pos, b.private(v), ir.Get(value))}
	}
	if v.Class == Returned && b.OneCPE == "" { // CPE 0 will overwrite it while others start
		return b.move(v, true, b.snapshot(v))
	}
	return b.move(v, true, b.hostAddress(v))
}

// snapshot has the host copy v aside before the launch, and returns the copy's address.
func (b *binder) snapshot(v *Variable) ir.Expr {
	pos, buffer := b.Pos(), b.Host.NewTemp(ir.Ptr)
	offset, size, _ := byteRange(v.Named())
	b.before = append(b.before,
		&ir.Alloca{At: ir.At{Pos: pos}, Result: buffer, Size: size, Align: 32, Space: ir.Private},
		&ir.Copy{At: ir.At{Pos: pos}, Dst: ir.Deref(ir.Get(buffer), 0, ir.Void, pos), Src: ir.Deref(add(startOf(v.Named(), v.Var), offset), 0, ir.Void, pos), Size: size})
	return ir.Get(b.parameter(&ir.Var{Type: ir.TypeOf(ir.Ptr)}, add(ir.Get(buffer), subtract(zero, offset))))
}

// move copies between v's private copy and the host's storage at address.
func (b *binder) move(v *Variable, in bool, address ir.Expr) []ir.Stmt {
	pos, private := b.Pos(), b.private(v)
	var guard ir.Expr
	if v.Var.Storage == ir.Based {
		guard = ir.Bin(ir.Ne, address, ir.Zero(ir.Ptr))
	}
	offset, size := b.hostByteRange(v)
	mine := ir.VarRef(private, pos)
	if b.needsBuffer(v) || mine.Scalar == ir.Void {
		mine = ir.Deref(add(startOf(v.Named(), private), offset), 0, ir.Void, pos)
	}
	theirs := ir.Deref(add(address, offset), 0, mine.Scalar, pos)
	theirs.Text = v.Var.Name
	theirs.Incidental = v.Clause == ""
	dst, src := theirs, mine
	if in {
		dst, src = mine, theirs
	}
	if mine.Scalar != ir.Void {
		return when(pos, guard, &ir.Assign{At: ir.At{Pos: pos}, Dst: dst, Value: &ir.Load{Ref: src}})
	}
	return when(pos, guard, &ir.Copy{At: ir.At{Pos: pos}, Dst: dst, Src: src, Size: size})
}

// tearDown returns the code that hands results over at the end of the kernel.
func (b *binder) tearDown(cpe *ir.Var) []ir.Stmt {
	var code []ir.Stmt
	for _, v := range b.Variables {
		switch v.Class {
		case Private, FirstPrivate:
			code = append(code, b.noteAssigned(v)...)
		case Returned:
			code = append(code, when(b.Pos(), ir.Bin(ir.Eq, ir.Get(cpe), zero), b.move(v, false, b.hostAddress(v))...)...)
		case Reduced:
			code = append(code, b.Body(b.reduce(b, v, abi.Contribute))...)
		}
	}
	return code
}

// A scope is a function that code is being added to.
type scope interface {
	declare(*ir.Var) *ir.Var
}
