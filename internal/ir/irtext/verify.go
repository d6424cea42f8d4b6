package irtext

import (
	"errors"
	"fmt"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

// Verify returns the first way in which f breaks the rules of package ir.
func Verify(f *File) error {
	if fault := catch(func() { verify(f) }); fault != nil {
		return errors.New(fault.pos.String() + ": " + fault.message)
	}
	return nil
}

type verifier struct {
	pos   source.Pos
	owner string // the function or global being verified
	depth int

	// These are nil in a unit, which may name what others define.
	funcs   map[string]*ir.Func
	globals map[*ir.Global]bool

	fn      *ir.Func
	listed  map[*ir.Var]bool
	checked map[*ir.Var]bool
	labels  map[*ir.Label]bool
}

func verify(f *File) {
	for _, unit := range f.Units {
		new(verifier).contents(unit.Globals, unit.Funcs)
	}
	if f.Program == nil {
		return
	}
	v := &verifier{funcs: map[string]*ir.Func{}, globals: map[*ir.Global]bool{}}
	names := map[string]bool{}
	for _, g := range f.Program.Globals {
		v.pos, v.owner = g.Pos, g.Name
		v.require(!names[g.Name], "two globals have this name")
		v.require(g.Linkage != ir.Imported, "a program cannot import a global")
		names[g.Name], v.globals[g] = true, true
	}
	for _, fn := range f.Program.Funcs {
		v.pos, v.owner = fn.Pos, fn.Name
		v.require(v.funcs[fn.Name] == nil, "two functions have this name")
		v.funcs[fn.Name] = fn
		v.signature(fn)
	}
	v.contents(f.Program.Globals, f.Program.Funcs)
}

func (v *verifier) require(holds bool, format string, args ...any) {
	if !holds {
		panic(failure{diag.Compile, v.pos, fmt.Sprintf("invalid IR in %s: ", v.owner) + fmt.Sprintf(format, args...)})
	}
}

func (v *verifier) contents(globals []*ir.Global, funcs []*ir.Func) {
	v.checked = map[*ir.Var]bool{}
	for _, g := range globals {
		v.global(g)
	}
	for _, f := range funcs {
		v.function(f)
	}
}

func isAlignment(n int64) bool { return n >= 0 && n&(n-1) == 0 }

func (v *verifier) global(g *ir.Global) {
	v.pos, v.owner = g.Pos, g.Name
	v.require(g.Size >= 0 && isAlignment(g.Align), "size %d, alignment %d", g.Size, g.Align)
	for _, c := range g.Init {
		fits := c.Offset >= 0 && c.Offset <= g.Size && c.Repeat >= 0 && int64(len(c.Data)) <= (g.Size-c.Offset)/max(c.Repeat, 1)
		v.require(fits, "the data at %d does not fit", c.Offset)
	}
	for _, r := range g.Relocs {
		v.require(r.Offset >= 0 && r.Offset <= g.Size-ir.Ptr.Size(), "the pointer at %d does not fit", r.Offset)
		v.require((r.Global == nil) != (r.Func == ""), "the pointer at %d needs one target", r.Offset)
		v.require(r.Global == nil || v.globals == nil || v.globals[r.Global], "the pointer at %d leaves the program", r.Offset)
	}
	for _, member := range g.Members {
		v.require(member.Storage == ir.Static && member.Global == g, "%s is not a static variable of this block", member.Name)
		v.variable(member)
	}
}

func (v *verifier) signature(f *ir.Func) {
	for _, param := range f.Params {
		v.require(isScalarAuto(param), "parameter %s is not a scalar auto variable", param.Name)
	}
	v.require(!f.Variadic || len(f.Params) > 0 && f.Params[len(f.Params)-1].Type.Scalar() == ir.Ptr, "the last parameter of a variadic function must be a pointer")
	for _, result := range f.Results {
		v.require(result != ir.Void, "a result is void")
	}
}

func isScalarAuto(x *ir.Var) bool {
	return x != nil && x.Storage == ir.Auto && len(x.Dims) == 0 && x.Type != nil && x.Type.Scalar() != ir.Void
}

func (v *verifier) function(f *ir.Func) {
	v.pos, v.owner, v.fn = f.Pos, f.Name, f
	v.listed, v.labels = map[*ir.Var]bool{}, map[*ir.Label]bool{}
	v.signature(f)
	for _, list := range [][]*ir.Var{f.Params, f.Vars} {
		for _, x := range list {
			v.listed[x] = true
		}
	}
	for _, list := range [][]*ir.Var{f.Params, f.Vars, f.Args} {
		for _, x := range list {
			v.variable(x)
		}
	}
	ir.Walk(f.Body, func(s ir.Stmt) bool {
		if label, ok := s.(*ir.Label); ok {
			v.require(!v.labels[label], "label %s stands twice", label.Name)
			v.labels[label] = true
		}
		return true
	})
	ir.Walk(f.Body, func(s ir.Stmt) bool {
		v.pos = s.Position()
		v.stmt(s)
		return true
	})
}

func (v *verifier) variable(x *ir.Var) {
	v.require(x != nil, "a variable is missing")
	v.require(v.listed[x] || x.Storage == ir.Static, "variable %q is not among the function's", x.Name)
	if done, seen := v.checked[x]; seen {
		v.require(done, "the address or bounds of %q depend on itself", x.Name)
		return
	}
	v.checked[x] = false
	v.require(x.Type != nil && x.Type.Size >= 0 && isAlignment(x.Type.Align), "%q has no valid type", x.Name)
	for _, field := range x.Type.Fields {
		v.require(field.Type != nil, "a field of %q has no type", x.Name)
	}
	v.require((x.Storage == ir.Based) == (x.Addr != nil), "%q must have an address if, and only if, it is based", x.Name)
	v.optional(x.Addr, ir.Ptr, "an address")
	v.optional(x.Length, ir.I64, "a length")
	for _, d := range x.Dims {
		v.dim(d)
	}
	switch size, isConst := x.ConstSize(); x.Storage {
	case ir.Auto:
		v.require(isConst && size >= 0, "auto variable %q has no constant size", x.Name)
	case ir.Static:
		v.require(x.Global != nil && (v.globals == nil || v.globals[x.Global]), "the block of %q is missing", x.Name)
		v.require(x.Offset >= 0, "%q lies before its block", x.Name)
	}
	v.checked[x] = true
}

func (v *verifier) stmt(s ir.Stmt) {
	for _, label := range ir.Targets(s) {
		v.require(v.labels[label], "a jump leaves the function")
	}
	switch s := s.(type) {
	case *ir.Assign:
		v.want(s.Value, v.access(s.Dst), "the assigned value")
	case *ir.Call:
		v.call(s)
	case *ir.Copy:
		v.ref(s.Dst)
		v.ref(s.Src)
		v.want(s.Size, ir.I64, "a size")
	case *ir.Fill:
		v.ref(s.Dst)
		v.want(s.Byte, ir.I32, "the byte")
		v.want(s.Size, ir.I64, "a size")
	case *ir.Alloca:
		v.variable(s.Result)
		v.require(s.Result.Type.Scalar() == ir.Ptr && isAlignment(s.Align), "alloca needs a pointer and an alignment")
		v.want(s.Size, ir.I64, "a size")
	case *ir.If:
		v.want(s.Cond, ir.I32, "a condition")
	case *ir.For:
		v.variable(s.Var)
		v.require(len(s.Var.Dims) == 0 && isInteger(s.Var.Type.Scalar().Value()), "a loop index must be an integer scalar")
		for _, e := range ir.Operands(s) {
			v.want(e, ir.I64, "a loop bound")
		}
	case *ir.Switch:
		v.want(s.Value, ir.I64, "the value of a switch")
	case *ir.Return:
		v.require(len(s.Values) == len(v.fn.Results), "%d values are returned, not %d", len(s.Values), len(v.fn.Results))
		for i, e := range s.Values {
			v.want(e, v.fn.Results[i].Value(), "a result")
		}
	case *ir.Touch:
		v.ref(s.Ref)
	case *ir.Iteration:
		v.want(s.Number, ir.I64, "an iteration number")
	case *ir.Unset:
		v.variable(s.Var)
	case *ir.Directive:
		for _, clause := range s.Clauses {
			for _, item := range clause.Items {
				v.item(item)
			}
		}
	}
}

func (v *verifier) item(item ir.Item) {
	for _, x := range []*ir.Var{item.Var, item.Loop} {
		if x != nil {
			v.variable(x)
		}
	}
	v.optional(item.Value, ir.I64, "the value in a clause")
	for _, r := range item.Section {
		v.optional(r.Lo, ir.I64, "the limit of a section")
		v.optional(r.Hi, ir.I64, "the limit of a section")
	}
}

func (v *verifier) call(call *ir.Call) {
	v.require((call.Func == "") != (call.Target == nil), "a call needs one callee")
	v.optional(call.Target, ir.Ptr, "a callee")
	for _, arg := range call.Args {
		v.expr(arg)
	}
	for _, result := range call.Results {
		v.variable(result)
		v.require(isScalarAuto(result), "the result of a call must go to a scalar auto variable")
	}
	callee := v.funcs[call.Func]
	if callee == nil {
		return
	}
	v.require(len(call.Args) == len(callee.Params) && len(call.Results) == len(callee.Results), "the call does not match %s", callee.Name)
	for i, arg := range call.Args {
		v.require(arg.Type() == callee.Params[i].Type.Scalar().Value(), "argument %d does not match %s", i+1, callee.Name)
	}
	for i, result := range call.Results {
		v.require(result.Type.Scalar().Value() == callee.Results[i].Value(), "result %d does not match %s", i+1, callee.Name)
	}
}
