// Package effects is the one account of what code does to memory: which storage a
// name may stand for, what a call reads and writes, and whether a value may be read
// again. The lowering of regions, the dependence test, and the verdicts and repairs
// of `swsim check` all ask it, so they cannot disagree.
//
// Memory is a set of Places (place.go). Each function has its pointers followed,
// without regard to the order of its statements (pointers.go). That gives each
// statement its effects, and each function a summary in terms of its parameters
// (summary.go). Questions about a value are then searches of the control flow
// (flow.go), which go down into callees and up into callers (liveness.go).
//
// Every answer errs on the safe side, and says so. Code that is missing or did not
// compile may do anything to what it can name, and the answer is then Perhaps.
package effects

import (
	"slices"
	"sync"

	"swsim/internal/ir"
)

// A Program is the code to analyse. It need not be linked, nor complete.
type Program struct {
	Funcs   []*ir.Func
	Globals []*ir.Global
	// Callee returns the function that from calls by a name, or nil.
	Callee func(from *ir.Func, name string) *ir.Func
	// IsRuntime reports whether a name that no function has is the runtime's. If it
	// is nil, all are.
	IsRuntime func(name string) bool
	// IsWhole says that there is no other code.
	IsWhole bool
}

// Linked returns the Program of linked code, whose names are unique.
func Linked(prog *ir.Program, isRuntime func(string) bool) Program {
	funcs := map[string]*ir.Func{}
	for _, f := range prog.Funcs {
		funcs[f.Name] = f
	}
	callee := func(_ *ir.Func, name string) *ir.Func { return funcs[name] }
	return Program{Funcs: prog.Funcs, Globals: prog.Globals, Callee: callee, IsRuntime: isRuntime}
}

// An Analysis answers questions about a Program. It works on demand and remembers,
// so the code must not change while it is in use. It is safe for concurrent use.
type Analysis struct {
	Program

	inputs func() map[ir.At]bool // the READ statements

	mutex     sync.Mutex
	roots     map[root]*Place
	anywhere  *Place // where a pointer of unknown origin leads
	functions map[*ir.Func]*function
	calls     *callGraph
	// escapedStatics are the static Places whose address some function keeps.
	escapedStatics map[*Place][]*Place
}

// Analyze returns the Analysis of a Program.
func Analyze(p Program) *Analysis {
	a := &Analysis{Program: p, roots: map[root]*Place{}, functions: map[*ir.Func]*function{}}
	if p.IsRuntime == nil {
		a.IsRuntime = func(string) bool { return true }
	}
	a.inputs = sync.OnceValue(func() map[ir.At]bool { return inputStatements(p.Funcs) })
	a.anywhere = a.rootPlace(root{}).target(shared)
	return a
}

// A function is what is known of one ir.Func.
type function struct {
	*ir.Func
	analysis *Analysis
	pointers *pointers // nil while they are being followed
	summary  *summary
	flow     *Flow
	effects  map[ir.Stmt][]effect
	traces   map[traceKey]*trace
}

func (a *Analysis) function(f *ir.Func) *function {
	known := a.functions[f]
	if known != nil {
		return known
	}
	fn := &function{Func: f, analysis: a, effects: map[ir.Stmt][]effect{}, traces: map[traceKey]*trace{}}
	a.functions[f] = fn
	fn.pointers = followPointers(fn)
	fn.summary = fn.summarize()
	return fn
}

// callee returns the function that a call certainly goes to, or nil.
func (a *Analysis) callee(from *ir.Func, call *ir.Call) *ir.Func {
	if call.Target != nil {
		return nil
	}
	return a.Callee(from, call.Func)
}

// IsUnknown reports whether a call may run code that the analysis cannot see.
func (a *Analysis) IsUnknown(from *ir.Func, call *ir.Call) bool {
	if a.callee(from, call) != nil {
		return false
	}
	passesFunction := slices.ContainsFunc(call.Args, func(e ir.Expr) bool {
		_, isFunction := e.(*ir.FuncAddr)
		return isFunction
	})
	return call.Target != nil || passesFunction || !a.IsRuntime(call.Func)
}

func (f *function) controlFlow() *Flow {
	if f.flow == nil {
		f.flow = FlowOf(f.Body)
	}
	return f.flow
}

// Flow returns the control flow of f.
func (a *Analysis) Flow(f *ir.Func) *Flow {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	return a.function(f).controlFlow()
}
