package c

import (
	"maps"
	"slices"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/front/c/syntax"
	"swsim/internal/front/c/types"
	"swsim/internal/ir"
	"swsim/internal/ir/clabi"
)

// A kernel is a function that the host of an OpenCL program can start.
type kernel struct {
	clabi.Kernel
	fn  *ir.Func
	typ *types.Type
}

// CompileKernels compiles a file of OpenCL C for the CPEs. Most of that dialect is the header
// CL/kernel_language.h. The kernels are nil after an error.
func CompileKernels(file *source.File, options Options, diags *diag.List) (*ir.Unit, []*clabi.Kernel) {
	options.IsOpenCL, options.IgnoreDirectives, options.Side = true, true, ir.CPE
	unit := &ir.Unit{Name: file.Name, Side: ir.CPE}
	tree := syntax.Parse(file, options.config(file), diags)
	if tree == nil {
		return unit, nil
	}
	c := newCompiler(options, diags)
	c.file(tree, unit)
	frames := c.makeResumable(unit)
	if diags.HasErrors() {
		return unit, nil
	}
	var kernels []*clabi.Kernel
	for _, k := range c.kernels {
		c.addEntry(k, frames[k.fn])
		unit.Funcs = append(unit.Funcs, k.Entry)
		kernels = append(kernels, &k.Kernel)
	}
	for _, f := range unit.Funcs {
		for _, v := range slices.Concat(f.Params, f.Vars) {
			if v.Storage == ir.Auto {
				v.Space = ir.Private // LDM is for local memory
			}
		}
	}
	return unit, kernels
}

var addressSpaces = map[string]clabi.Space{"swsim_global": clabi.Global, "swsim_local": clabi.InLocal, "swsim_constant": clabi.Constant}

func addressSpace(attributes []syntax.Attribute) clabi.Space {
	for _, a := range attributes {
		if space, isSpace := addressSpaces[a.Name]; isSpace {
			return space
		}
	}
	return clabi.Private
}

// checkSpacesAgree fails if a pointer is converted to one into another address space.
func (c *compiler) checkSpacesAgree(x operand, to *types.Type, pos source.Pos) {
	if !c.options.IsOpenCL || x.typ.Kind != types.Pointer || to.Kind != types.Pointer || to == types.VoidPointer {
		return
	}
	from, into := x.typ.Elem.Element(), to.Elem.Element()
	isNull, _ := isZero(x.expr())
	isLiteral := from.Is(types.Char) && into.Space == clabi.Constant
	if from.Space != into.Space && !isNull && !isLiteral {
		panic(c.errorf(pos, "converting '%s' to '%s' changes the address space from %s to %s", x.typ, to, from.Space, into.Space))
	}
}

// beginKernel notes the function that is being defined, if it is a kernel.
func (c *compiler) beginKernel(d *declared) {
	if !d.has("swsim_kernel") {
		return
	}
	k := &kernel{Kernel: clabi.Kernel{Name: d.Name, Pos: d.Pos}, fn: c.fn.Func, typ: c.fn.typ}
	c.fn.kernel, c.owner.required = k, true
	c.kernels = append(c.kernels, k)
	if k.typ.Elem.Kind != types.Void {
		panic(c.errorf(d.Pos, "a kernel must return void"))
	}
	if required := findAttribute(d.attributes, "reqd_work_group_size"); required != nil && len(required.Args) == len(k.GroupSize) {
		for i, size := range required.Args {
			k.GroupSize[i] = c.constant(size)
		}
	}
	for i, t := range k.typ.Params {
		name := d.Signature().Params[i].Declarator
		param := clabi.Param{Variable: clabi.Variable{Name: name.Name, Pos: name.Pos, Size: t.Size()}}
		if t.Kind == types.Pointer {
			param.Space = t.Elem.Element().Space
		}
		if t.Kind == types.Pointer && param.Space == clabi.Private {
			panic(c.errorf(name.Pos, "a pointer parameter of a kernel must be global, local or constant"))
		}
		k.Params = append(k.Params, param)
	}
}

// endKernelFunction keeps what makeResumable needs of a function of OpenCL.
func (c *compiler) endKernelFunction() {
	if c.options.IsOpenCL {
		maps.Copy(c.countedLoops, c.fn.counted)
	}
}

// declareInSpace declares a variable of OpenCL that is not private.
func (c *compiler) declareInSpace(d *declared) {
	switch space := d.typ.Element().Space; {
	case space == clabi.Constant && c.scope.parent == nil:
		c.declareGlobal(d)
	case space == clabi.Constant:
		c.declareStaticLocal(d)
	case space != clabi.InLocal:
		panic(c.errorf(d.Pos, "'%s' outlives its work-item, so it must be constant", d.Name))
	case c.fn.kernel == nil:
		panic(c.errorf(d.Pos, "the local variable '%s' must be declared in a kernel", d.Name))
	case d.Init != nil:
		panic(c.errorf(d.Pos, "the local variable '%s' cannot have an initializer", d.Name))
	case d.typ.IsVariable():
		panic(c.errorf(d.Pos, "the size of the local array '%s' must be a constant", d.Name))
	default:
		c.requireComplete(d)
		k := c.fn.kernel
		address := c.emitCall(&ir.Call{At: c.fn.at, Func: clabi.Local, Args: []ir.Expr{ir.Int32(int64(len(k.Locals)))}}, ir.Ptr, 1)[0]
		k.Locals = append(k.Locals, clabi.Variable{Name: d.Name, Pos: d.Pos, Size: d.typ.Size()})
		v := &ir.Var{Name: d.Name, Pos: d.Pos, Role: ir.Local, Storage: ir.Based, Addr: address, EndLine: c.scope.endLine}
		c.declare(d.Ident, &symbol{typ: d.typ, v: v})
		c.shape(c.fn.addVar(v), d.typ, 0)
	}
}

// addEntry makes the function on which the CPEs are started. f is nil if the kernel has no barrier.
func (c *compiler) addEntry(k *kernel, f *frame) {
	k.Entry = &ir.Func{Name: c.uniqueName(k.Name), Display: k.Name, Pos: k.Pos, End: k.fn.End, Language: ir.C}
	c.fn = newFunction(k.Entry)
	c.fn.at = ir.At{Pos: k.Pos}
	pointerFrom := func(name string, args ...ir.Expr) ir.Expr {
		return c.emitCall(&ir.Call{At: c.fn.at, Func: name, Args: args}, ir.Ptr, 1)[0]
	}
	var values []operand
	for i, t := range k.typ.Params {
		given := pointee(scalar(types.PointerTo(t), pointerFrom(clabi.Argument, ir.Int32(int64(i)))), k.Params[i].Name, k.Pos)
		values = append(values, c.saved(c.load(given, k.Pos)))
	}
	frames := c.fn.newTemp(ir.Ptr)
	c.emit(&ir.Alloca{At: c.fn.at, Result: frames, Size: c.callRuntime(clabi.FrameBytes, 1)[0], Align: clabi.FrameAlignment, Space: ir.Private})
	c.emit(&ir.Loop{At: c.fn.at, Body: c.capture(func() {
		own := pointerFrom(clabi.NextItem, ir.Get(frames))
		c.emit(&ir.If{At: c.fn.at, Cond: binary(ir.Eq, own, ir.Zero(ir.Ptr)), Then: []ir.Stmt{&ir.Return{At: c.fn.at}}})
		call := &ir.Call{At: c.fn.at, Func: k.fn.Name}
		if f != nil {
			call.Args = []ir.Expr{own}
		}
		for _, value := range values {
			call.Args = append(call.Args, value.lanes...)
			if value.typ.Kind == types.Struct {
				call.Args = append(call.Args, c.saved(value).address())
			}
		}
		c.emit(call)
	})})
	k.Entry.Body = *c.fn.block
	k.FrameSize = clabi.StateSize
	if f != nil {
		k.FrameSize, k.Kept = f.size, f.kept
	}
}

// unsupportedInOpenCL are the starts of the names of the builtins that swsim lacks.
var unsupportedInOpenCL = strings.Fields(`read_image write_image get_image vload_half vloada_half vstore_half vstorea_half
	shuffle upsample mad_hi mad_sat remquo lgamma_r nan ilogb frexp rootn maxmag minmag acospi asinpi atanpi atan2pi
	isnormal isordered isunordered islessgreater async_work_group_strided_copy vec_step work_group_ sub_group_ get_sub_group`)

// undeclaredInOpenCL compiles a call of a name that nothing declares. Only conversions may be such.
func (c *compiler) undeclaredInOpenCL(name *syntax.Ident, e *syntax.Call) operand {
	if result, isConversion := c.conversion(name.Name, e); isConversion {
		return result
	}
	if slices.ContainsFunc(unsupportedInOpenCL, func(start string) bool { return strings.HasPrefix(name.Name, start) }) {
		panic(c.unsupported(name.Pos, "the OpenCL function %s", name.Name))
	}
	panic(c.undeclared(name))
}

// atomicPlace compiles __swsim_atomic_place(p), which is *p for accesses that do not race with their like.
func (c *compiler) atomicPlace(e *syntax.Call) operand {
	t := c.pointeeType(e, 0)
	if t.Space != clabi.Global && t.Space != clabi.InLocal {
		panic(c.errorf(e.Pos, "an atomic function needs a pointer to global or local memory"))
	}
	x := pointee(scalar(types.PointerTo(t.Unqualified()), c.value(e.Args[0]).expr()), "", e.Pos)
	x.place.Atomic = true
	return x
}
