package c

import (
	"slices"

	"swsim/internal/diag"
	"swsim/internal/front/c/types"
	"swsim/internal/ir"
	"swsim/internal/ir/clabi"
)

// A frame is the memory of a function that may stop at a barrier, in one work-item. It starts with
// the function's state, and ends with the frame of its callee. OpenCL has no recursion, so the size is known.
type frame struct {
	size int64
	kept []clabi.Variable
}

// resumer makes functions resumable. Such a function takes its frame first, and returns at each barrier:
//
//	barrier()     barrier(); state = 1; return; 1:
//	f(x)          f.state = 0; f(its frame, x); while (f.state != 0) { state = 2; return; 2: f(its frame, 0) }
//
// When it is called again it jumps to the label that its state names.
type resumer struct {
	*compiler
	funcs  map[string]*ir.Func
	frames map[*ir.Func]*frame // nil for one that never stops
	active map[*ir.Func]bool
}

// makeResumable rewrites the functions of a unit that may reach a barrier, and returns their frames.
func (c *compiler) makeResumable(unit *ir.Unit) map[*ir.Func]*frame {
	r := &resumer{compiler: c, funcs: map[string]*ir.Func{}, frames: map[*ir.Func]*frame{}, active: map[*ir.Func]bool{}}
	for _, f := range unit.Funcs {
		r.funcs[f.Name] = f
	}
	for _, f := range unit.Funcs {
		r.visit(f)
	}
	return r.frames
}

// visit rewrites f after its callees, and reports the calls that OpenCL forbids.
func (r *resumer) visit(f *ir.Func) {
	if _, isDone := r.frames[f]; isDone {
		return
	}
	r.active[f] = true
	ir.Walk(f.Body, func(s ir.Stmt) bool {
		call, isCall := s.(*ir.Call)
		if !isCall {
			return true
		}
		switch callee := r.funcs[call.Func]; {
		case call.Target != nil:
			r.diags.Errorf(diag.Compile, call.Pos, "OpenCL has no pointers to functions")
		case callee == nil:
		case r.active[callee]:
			r.diags.Errorf(diag.Compile, call.Pos, "this call of %s is recursive, which OpenCL forbids", callee.Display)
		case slices.ContainsFunc(r.kernels, func(k *kernel) bool { return k.fn == callee && len(k.Locals) > 0 }):
			r.diags.Errorf(diag.Unsupported, call.Pos, "a call of a kernel that declares local variables is not supported")
		default:
			r.visit(callee)
		}
		return true
	})
	r.active[f] = false
	r.frames[f] = nil
	if r.mayStop(f.Body...) {
		r.frames[f] = r.rewrite(f)
	}
}

// stops reports whether s itself is a call that may stop.
func (r *resumer) stops(s ir.Stmt) bool {
	call, isCall := s.(*ir.Call)
	return isCall && (call.Func == clabi.Barrier || r.frames[r.funcs[call.Func]] != nil)
}

func (r *resumer) mayStop(body ...ir.Stmt) (found bool) {
	ir.Walk(body, func(s ir.Stmt) bool {
		found = found || r.stops(s)
		return !found
	})
	return found
}

func (r *resumer) rewrite(f *ir.Func) *frame {
	f.Body = ir.Rewrite(f.Body, func(s ir.Stmt) []ir.Stmt {
		if counted, isFor := s.(*ir.For); isFor && r.mayStop(s) {
			return r.countedLoops[counted].plain(counted.Body) // since a jump will enter it
		}
		return []ir.Stmt{s}
	})
	at := ir.At{Pos: f.Pos}
	start := &ir.Var{Type: ir.TypeOf(ir.Ptr)}
	own := &frame{size: clabi.StateSize}
	prologue := r.keepInFrame(f, start, own)
	f.Params = slices.Insert(f.Params, 0, start)
	f.ByValue = nil

	calleeStart := types.RoundUp(own.size, clabi.FrameAlignment)
	own.size = calleeStart
	stateAt := func(offset int64) *ir.Ref { return ir.Deref(ir.Get(start), offset, ir.I32, f.Pos) }
	begin := &ir.Label{At: at, Name: "begin"}
	state := f.NewTemp(ir.I64)
	dispatch := &ir.Switch{At: at, Value: ir.Get(state), Default: begin}
	stop := func(at ir.At) []ir.Stmt {
		number, resume := int64(len(dispatch.Cases)+1), &ir.Label{At: at, Name: "resume"}
		dispatch.Cases = append(dispatch.Cases, ir.Case{Lo: number, Hi: number, To: resume})
		leave := &ir.Return{At: at}
		for _, s := range f.Results {
			leave.Values = append(leave.Values, ir.Zero(s))
		}
		return []ir.Stmt{&ir.Assign{At: at, Dst: stateAt(0), Value: ir.Int32(number)}, leave, resume}
	}
	body := ir.Rewrite(f.Body, func(s ir.Stmt) []ir.Stmt {
		call, isCall := s.(*ir.Call)
		if !isCall {
			return []ir.Stmt{s}
		}
		storeResults := resultsInRegisters(f, call)
		callee := r.frames[r.funcs[call.Func]]
		switch {
		case call.Func == clabi.Barrier:
			return append([]ir.Stmt{s}, stop(call.At)...)
		case callee == nil:
			return append([]ir.Stmt{s}, storeResults...)
		}
		own.size = max(own.size, calleeStart+callee.size)
		calleeFrame := ir.Bin(ir.Add, ir.Get(start), ir.Int64(calleeStart))
		again := &ir.Call{At: call.At, Func: call.Func, Results: call.Results, Args: []ir.Expr{calleeFrame}}
		for _, arg := range call.Args {
			again.Args = append(again.Args, ir.Zero(arg.Type()))
		}
		call.Args, call.ByValue, call.Lanes = slices.Insert(call.Args, 0, calleeFrame), nil, nil
		done := &ir.Label{At: call.At, Name: "done"}
		test := &ir.If{At: call.At, Cond: ir.Bin(ir.Eq, &ir.Load{Ref: stateAt(calleeStart)}, ir.Int32(0)), Then: []ir.Stmt{&ir.Goto{At: call.At, To: done}}}
		wait := &ir.Loop{At: call.At, Body: slices.Concat([]ir.Stmt{test}, stop(call.At), []ir.Stmt{again})}
		return append([]ir.Stmt{&ir.Assign{At: call.At, Dst: stateAt(calleeStart), Value: ir.Int32(0)}, call, wait, done}, storeResults...)
	})
	f.Body = slices.Concat([]ir.Stmt{
		ir.Set(f.Pos, state, ir.Conv(ir.I64, &ir.Load{Ref: stateAt(0)})),
		&ir.Assign{At: at, Dst: stateAt(0), Value: ir.Int32(0)},
		dispatch, begin,
	}, prologue, body)
	return own
}

// keepInFrame moves to the frame at start each variable of f that may be used after a barrier.
// It returns the statements that put the parameters there.
func (r *resumer) keepInFrame(f *ir.Func, start *ir.Var, own *frame) (prologue []ir.Stmt) {
	search := &survivors{resumer: r, stretch: 1, setIn: map[*ir.Var]int{}, found: map[*ir.Var]bool{}}
	for _, param := range f.Params {
		search.setIn[param] = search.stretch
	}
	search.block(f.Body)
	for i, param := range f.Params {
		if search.found[param] {
			f.Params[i] = &ir.Var{Type: param.Type}
			f.Vars = append(f.Vars, param)
			prologue = append(prologue, ir.Set(f.Pos, param, ir.Get(f.Params[i])))
		}
	}
	for _, v := range f.Vars {
		if !search.found[v] {
			continue
		}
		size, _ := v.ConstSize()
		offset := types.RoundUp(own.size, max(v.Type.Align, 1))
		own.size = offset + size
		v.Storage, v.Addr = ir.Based, ir.Bin(ir.Add, ir.Get(start), ir.Int64(offset))
		if v.Role == ir.Local {
			own.kept = append(own.kept, clabi.Variable{Name: v.Name, Pos: v.Pos, Offset: offset, Size: size})
		}
	}
	return prologue
}

// resultsInRegisters gives a call new results in place of those in the frame, and returns the statements that store them.
func resultsInRegisters(f *ir.Func, call *ir.Call) (stores []ir.Stmt) {
	for i, result := range call.Results {
		if result.Storage == ir.Based {
			call.Results[i] = f.NewTemp(result.Type.Scalar())
			stores = append(stores, ir.Set(call.Pos, result, ir.Get(call.Results[i])))
		}
	}
	return stores
}

// survivors finds the variables whose values may have to outlast a barrier. The code is cut into stretches at each
// barrier, label and loop with a barrier. A variable needs no frame if every use follows a store in the same stretch.
type survivors struct {
	*resumer
	stretch int
	setIn   map[*ir.Var]int // the stretch of a store that is sure to have been made
	found   map[*ir.Var]bool
}

func (s *survivors) block(body []ir.Stmt) {
	var setHere []*ir.Var
	for _, stmt := range body {
		_, isLabel := stmt.(*ir.Label)
		_, isLoop := stmt.(*ir.Loop)
		if isLabel || isLoop && s.mayStop(stmt) {
			s.stretch++
		}
		var stored []*ir.Var
		ir.StmtRefs(stmt, func(ref *ir.Ref, use ir.Use) {
			switch v := ref.Var; {
			case v == nil || v.Storage != ir.Auto:
			case use == ir.Write && ref.WholeScalar() != nil:
				stored = append(stored, v)
			case use == ir.Address || s.setIn[v] != s.stretch:
				s.found[v] = true
			}
		})
		if s.stops(stmt) {
			s.stretch++
		}
		for _, v := range stored {
			if s.setIn[v] != s.stretch {
				s.setIn[v] = s.stretch
				setHere = append(setHere, v)
			}
		}
		for _, inner := range ir.Blocks(stmt) {
			s.block(*inner)
		}
	}
	for _, v := range setHere {
		delete(s.setIn, v)
	}
}
