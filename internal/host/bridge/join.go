package bridge

import (
	"encoding/binary"
	"fmt"
	"maps"
	"slices"

	"swsim/internal/diag"
	"swsim/internal/host/native"
	"swsim/internal/ir"
	"swsim/internal/ir/link"
	"swsim/internal/memory"
	"swsim/internal/rt/catalog"
)

// The runtime functions that joined code calls, and the functions that Join adds.
const (
	startCall     = "__native_start"
	waitCall      = "__native_wait"
	argumentsCall = "__native_arguments"
	returnCall    = "__native_return"
	callCall      = "__native_call"
	resultCall    = "__native_result"

	serveName   = "__native_serve"
	entryPrefix = "__native_entry."
	mainName    = link.Main + ".simulated"
)

// Besides an entry, waitCall may return these.
const (
	callIsOver = iota
	waitAgain
	callIsUnwound // by an exception
)

// A joiner rewrites one program.
type joiner struct {
	*Program
	prog      *ir.Program
	diags     *diag.List
	addressed map[string]bool
	unwinding unwinding
}

// Join returns the part of a lowered program that the host can reach, with a new main program that starts the host.
func (p *Program) Join(prog *ir.Program, diags *diag.List) *ir.Program {
	stubs := map[string][]int64{}
	for _, stub := range slices.Sorted(maps.Keys(p.Executable.Exports)) {
		stubs[p.exported[stub]] = append(stubs[p.exported[stub]], p.Executable.Exports[stub])
	}
	all := prog.Globals
	prog = link.Prune(prog, append(slices.Collect(maps.Keys(stubs)), link.CallbackLoop)...)
	for _, g := range all {
		if p.Layout.Variables[g.Name] != 0 && len(g.Relocs) > 0 && !slices.Contains(prog.Globals, g) {
			diags.Errorf(diag.Unsupported, g.Pos, "%s holds addresses, and only native code uses it", g.Display).Fix = "define it in native code"
		}
	}
	j := &joiner{Program: p, prog: prog, diags: diags, addressed: map[string]bool{}}
	for _, g := range prog.Globals {
		j.bindInitializer(g)
	}
	for _, f := range prog.Funcs {
		j.bindAddresses(f)
	}
	p.callers = findCallers(prog, j.addressed)
	for _, f := range prog.Funcs {
		f.Body = ir.Rewrite(f.Body, func(s ir.Stmt) []ir.Stmt { return j.bindCall(f, s) })
	}
	j.unwinding = addUnwinding(prog)
	functions := maps.Clone(p.runtime)
	for _, f := range prog.Funcs {
		functions[f.Name] = f
	}
	for _, name := range slices.Sorted(maps.Keys(functions)) {
		if f := functions[name]; stubs[name] != nil || j.addressed[name] && f.Side == ir.MPE {
			j.addEntry(f, stubs[name])
		}
	}
	prog.Funcs = append(prog.Funcs, j.serveFunction(), j.mainFunction())
	return prog
}

// bindInitializer stores the addresses of the native functions that a variable starts with.
func (j *joiner) bindInitializer(g *ir.Global) {
	g.Relocs = slices.DeleteFunc(g.Relocs, func(r ir.Reloc) bool {
		addr, isNative := j.Executable.Imports[r.Func]
		if isNative {
			g.Init = append(g.Init, ir.Chunk{Offset: r.Offset, Data: binary.LittleEndian.AppendUint64(nil, uint64(addr+r.Addend))})
		} else {
			j.addressed[r.Func] = true
		}
		return isNative
	})
}

// bindAddresses does so in code.
func (j *joiner) bindAddresses(f *ir.Func) {
	namesNative := false
	ir.Walk(f.Body, func(s ir.Stmt) bool {
		for _, operand := range ir.Operands(s) {
			ir.Inspect(operand, func(e ir.Expr) bool {
				if address, ok := e.(*ir.FuncAddr); ok {
					j.addressed[address.Name] = true
					namesNative = namesNative || j.Executable.Imports[address.Name] != 0
				}
				return true
			})
		}
		return true
	})
	if !namesNative {
		return
	}
	cloner := ir.Cloner{MapExpr: func(e ir.Expr) ir.Expr {
		if address, ok := e.(*ir.FuncAddr); ok && j.Executable.Imports[address.Name] != 0 {
			return ir.IntOf(ir.Ptr, j.Executable.Imports[address.Name])
		}
		return nil
	}}
	f.Body = cloner.Body(f.Body)
}

func (j *joiner) bindCall(f *ir.Func, s ir.Stmt) []ir.Stmt {
	call, isCall := s.(*ir.Call)
	if !isCall {
		return []ir.Stmt{s}
	}
	addr, isNative := j.Executable.Imports[call.Func]
	switch {
	case isNative && f.Side == ir.CPE:
		j.diags.Add(diag.Finding{Code: diag.Link, Pos: call.Pos, Variable: call.Func, Routine: f.Display,
			Message: call.Func + " is native code, which a CPE cannot run", Fix: "move the call out of the region, or give swsim its Fortran or C source"})
	case isNative:
		return j.callNative(call, ir.IntOf(ir.Ptr, addr))
	case call.Target != nil && f.Side == ir.MPE:
		target := f.NewTemp(ir.Ptr)
		set := ir.Set(call.Pos, target, call.Target)
		call.Target = ir.Get(target)
		// All of native code lies above the addresses of simulated functions.
		isAbove := ir.Bin(ir.GeU, &ir.Bitcast{To: ir.I64, X: call.Target}, ir.Int64(memory.SharedSegment))
		return []ir.Stmt{set, &ir.If{At: call.At, Cond: isAbove, Then: j.callNative(call, ir.Get(target)), Else: []ir.Stmt{new(ir.Cloner).Body([]ir.Stmt{call})[0]}}}
	}
	return j.callers.record(call)
}

func (j *joiner) callNative(call *ir.Call, target ir.Expr) []ir.Stmt {
	var params, results []ir.Scalar
	for _, arg := range call.Args {
		params = append(params, arg.Type())
	}
	for _, v := range call.Results {
		results = append(results, v.Type.Scalar())
	}
	signature := newSignature(params, results, call.ByValue)
	if signature.stackWords > native.StackWords {
		j.diags.Errorf(diag.Limit, call.Pos, "the arguments of this call of native code take more than %d bytes", 8*native.StackWords)
	}
	number := ir.Int64(int64(len(j.calls)))
	j.calls = append(j.calls, signature)
	return []ir.Stmt{
		&ir.Call{At: call.At, Func: callCall, Args: append([]ir.Expr{number, target}, call.Args...)},
		&ir.Call{At: call.At, Func: serveName},
		&ir.Call{At: call.At, Func: resultCall, Results: call.Results},
	}
}

func newGlue(name string) *ir.Func {
	return &ir.Func{Name: name, Display: name, Language: ir.C, Linkage: ir.Internal, Library: true}
}

func (j *joiner) addEntry(f *ir.Func, stubs []int64) {
	e := &entry{function: f, stubs: stubs, isAddressed: j.addressed[f.Name] && f.Side == ir.MPE}
	if f.Name == link.Main {
		f.Name = mainName
		j.Main = f
	}
	e.wrapper = f.Name
	j.entries = append(j.entries, e)
	if f.Side == ir.CPE {
		return
	}
	if f.Variadic {
		j.diags.Errorf(diag.Unsupported, f.Pos, "native code cannot call the variadic function %s", f.Display).Fix = "build its file natively, with --native"
		return
	}
	e.wrapper = fmt.Sprint(entryPrefix, f.Name)
	wrapper := newGlue(e.wrapper)
	receive, call, answer := &ir.Call{Func: argumentsCall}, &ir.Call{Func: f.Name}, &ir.Call{Func: returnCall}
	var params []ir.Scalar
	for _, param := range f.Params {
		v := wrapper.NewTemp(param.Type.Scalar().Value())
		params = append(params, param.Type.Scalar())
		receive.Results = append(receive.Results, v)
		call.Args = append(call.Args, ir.Get(v))
	}
	for _, result := range f.Results {
		v := wrapper.NewTemp(result.Value())
		call.Results = append(call.Results, v)
		answer.Args = append(answer.Args, ir.Get(v))
	}
	e.signature = newSignature(params, f.Results, f.ByValue)
	wrapper.Body = []ir.Stmt{receive, call}
	if j.runtime[f.Name] == f && catalog.Lookup(f.Name).Has(catalog.PassesMessages) && j.callers.byCallee[link.CallbackLoop] != nil {
		wrapper.Body = append(wrapper.Body, &ir.Call{Func: link.CallbackLoop})
	}
	wrapper.Body = append(wrapper.Body, j.unwinding.set(false), answer)
	j.prog.Funcs = append(j.prog.Funcs, wrapper)
}

func (j *joiner) serveFunction() *ir.Func {
	f := newGlue(serveName)
	next := f.NewTemp(ir.Ptr)
	is := func(op ir.Op, n int64) ir.Expr { return ir.Bin(op, ir.Get(next), ir.IntOf(ir.Ptr, n)) }
	f.Body = []ir.Stmt{&ir.Loop{Body: []ir.Stmt{
		&ir.Call{Func: waitCall, Results: []*ir.Var{next}},
		&ir.If{Cond: is(ir.Eq, callIsOver), Then: []ir.Stmt{&ir.Return{}}},
		&ir.If{Cond: is(ir.Eq, callIsUnwound), Then: []ir.Stmt{j.unwinding.set(true), &ir.Return{}}},
		&ir.If{Cond: is(ir.Ne, waitAgain), Then: []ir.Stmt{&ir.Call{Target: ir.Get(next)}}},
	}}}
	return f
}

// mainFunction also adds a table of the entries, which lets them be called through pointers.
func (j *joiner) mainFunction() *ir.Func {
	table := &ir.Global{Name: entryPrefix + "table", Linkage: ir.Internal, Size: 8 * int64(len(j.entries)+1), Align: 8}
	for i, e := range j.entries {
		table.Relocs = append(table.Relocs, ir.Reloc{Offset: 8 * int64(i), Func: e.wrapper})
	}
	j.prog.Globals = append(j.prog.Globals, table, j.callers.latest.Global)
	f := newGlue(link.Main)
	if j.Main != nil {
		f.Pos = j.Main.Pos
		f.Language = j.Main.Language
	}
	f.Body = []ir.Stmt{&ir.Call{Func: startCall}, &ir.Call{Func: serveName}}
	return f
}
