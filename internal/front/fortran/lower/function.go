package lower

import (
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/front/fortran/sema"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/ir"
)

// A function is the state of lowering one procedure, or one entry of it.
type function struct {
	*unit
	emitter
	owner *sema.Scope
	scope *sema.Scope     // the innermost one
	proc  *sema.Procedure // nil in the main program
	host  *function

	views         map[*sema.Symbol]*view
	frames        map[*sema.Scope]*frame
	params        map[*sema.Symbol]passed
	shared        map[*sema.Block]*ir.Var // EQUIVALENCE groups on the stack
	listed        map[*ir.Var]bool        // static variables that are in fn.Vars
	addressed     map[string]bool         // procedures whose address is taken, by link name
	labels        labels
	constructs    []*construct
	exit          *ir.Label
	alternate     *ir.Var        // the number of the alternate return
	firstInClause []*sema.Symbol // names that a directive declared implicitly
	foralls       int            // FORALL constructs around the current statement
	masked        bool           // under WHERE, a scalar division waits until an element needs it
	region        source.Pos     // of the OpenACC compute construct around it, if any
	inTarget      bool           // that region is an OpenMP target construct
}

// passed holds the parameters behind a dummy argument or a result.
type passed struct{ address, length *ir.Var }

// A frame is a scope whose variables are set up at its start and released at its end.
type frame struct {
	entry   []ir.Stmt
	release []*view
}

func (u *unit) newFunction(fn *ir.Func, scope *sema.Scope) *function {
	return &function{
		unit: u, emitter: emitter{fn: fn, pos: fn.Pos}, owner: scope, scope: scope,
		views: map[*sema.Symbol]*view{}, frames: map[*sema.Scope]*frame{}, params: map[*sema.Symbol]passed{},
		shared: map[*sema.Block]*ir.Var{}, listed: map[*ir.Var]bool{}, addressed: map[string]bool{},
	}
}

// procedure lowers the main program, if proc is nil, or else one entry of scope.
func (u *unit) procedure(scope *sema.Scope, proc *sema.Procedure, host *function) *function {
	scope.Finish()
	tree := scope.Unit
	fn := &ir.Func{Name: "main", Display: "main", Pos: tree.Pos, End: tree.End, Language: ir.Fortran, Library: scope.Library}
	if tree.Name != nil {
		fn.Display = tree.Name.Spelling
	}
	f := u.newFunction(fn, scope)
	f.proc, f.host, f.exit = proc, host, &ir.Label{At: ir.At{Pos: tree.End}, Name: "return"}
	switch {
	case host != nil:
		fn.Linkage = ir.Internal
	case scope.Library:
		fn.Linkage = ir.Weak
	}
	u.compiled.Funcs = append(u.compiled.Funcs, fn)
	f.declareSignature()
	f.collectLabels(tree.Body)
	var results []ir.Expr
	f.frame(scope, func() {
		f.enter()
		f.statements(tree.Body)
		f.pos = tree.End
		f.emit(f.exit)
		f.guard(func() { results = f.returnValues() })
	})
	for _, s := range fn.Results[len(results):] {
		results = append(results, ir.Zero(s))
	}
	f.emit(&ir.Return{At: ir.At{Pos: tree.End}, Values: results})
	fn.Body = withoutUnusedLabels(f.out)
	f.listArguments()
	f.listConstants()
	f.internalProcedures()
	f.noteStrayClauseNames()
	return f
}

// enter starts the body, or jumps to its ENTRY statement.
func (f *function) enter() {
	if f.alternate != nil {
		f.set(f.alternate, no)
	}
	if f.proc != nil && f.proc.Entry != nil {
		f.labels.entry = f.newLabel(f.proc.Name)
		f.jump(f.labels.entry)
	}
}

func (f *function) returnValues() []ir.Expr {
	switch {
	case f.alternate != nil:
		return []ir.Expr{ir.Get(f.alternate)}
	case f.proc == nil || len(f.fn.Results) == 0:
		return nil
	case f.proc.Result.Class == sema.ProcedureName:
		return []ir.Expr{load(f.variable(f.proc.Result).place(nil).Part(0, ir.Ptr))}
	}
	return f.variable(f.proc.Result).element(nil).registers(f.proc.Result.Type)
}

// listArguments fills in the dummy arguments as the user declared them.
func (f *function) listArguments() {
	if f.proc == nil {
		return
	}
	for _, dummy := range f.proc.Dummies {
		if dummy == nil {
			continue
		}
		arg := f.params[dummy].address
		if v := f.views[dummy]; v != nil && dummy.Class != sema.ProcedureName {
			arg = v.ref.Var
		} else if dummy.Class != sema.ProcedureName {
			// Its declaration is faulty, so no valid statement uses it.
			arg = &ir.Var{Name: dummy.Name, Pos: dummy.Pos, Role: ir.Argument, Type: ir.TypeOf(ir.Void), Storage: ir.Based, Addr: ir.Conv(ir.Ptr, ir.Get(arg))}
			if passesValue(dummy) {
				arg.Addr = null
			}
			f.fn.Vars = append(f.fn.Vars, arg)
		}
		f.fn.Args = append(f.fn.Args, arg)
	}
}

// listConstants gives storage to the named constants that the procedure and its
// hosts use, although they are folded, so that the debugger can show them.
func (f *function) listConstants() {
	for scope := f.owner; scope != nil && !scope.Library; scope = scope.Parent {
		for _, sym := range scope.Constants {
			if f.owner.Lookup(sym.Name) == sym && sym.Failure() == nil {
				f.variable(sym)
			}
		}
	}
}

// frame lowers the body of a scope between the setting up and the release of its variables.
func (f *function) frame(scope *sema.Scope, body func()) {
	fr := &frame{}
	f.frames[scope] = fr
	stmts := f.block(func() {
		f.within(scope, body)
		for _, sym := range scope.Symbols {
			if sym.Class == sema.VariableName && sym.Selector == nil || sym.Class == sema.ProcedureName && sym.Has(syntax.Pointer) {
				if failure := sema.Try(func() { f.variable(sym) }); failure != nil && failure.Finding.Code != diag.Unsupported {
					failure.Report(f.diags)
				}
			}
		}
		for _, v := range fr.release {
			f.guard(func() { f.destroy(v, finalizeAll) })
		}
	})
	f.emit(fr.entry...)
	f.emit(stmts...)
}

func (f *function) within(scope *sema.Scope, body func()) {
	defer func(outer *sema.Scope) { f.scope = outer }(f.scope)
	f.scope = scope
	body()
}

// guard lowers work, or else reports why not and emits an ir.Invalid in its place.
func (f *function) guard(work func()) bool {
	return f.guardKeeping(func() { f.emit(f.block(work)...) }) == nil
}

func withoutUnusedLabels(body []ir.Stmt) []ir.Stmt {
	used := map[*ir.Label]bool{}
	ir.Walk(body, func(s ir.Stmt) bool {
		for _, label := range ir.Targets(s) {
			used[label] = true
		}
		return true
	})
	return ir.Rewrite(body, func(s ir.Stmt) []ir.Stmt {
		if label, ok := s.(*ir.Label); ok && !used[label] {
			return nil
		}
		return []ir.Stmt{s}
	})
}
