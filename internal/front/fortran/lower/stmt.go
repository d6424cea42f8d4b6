package lower

import (
	"slices"

	"swsim/internal/front/fortran/sema"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/ir"
)

// statement lowers anything but a directive.
func (f *function) statement(stmt syntax.Stmt) {
	f.pos = stmt.Position()
	f.placeLabel(stmt)
	f.unlabelled(stmt)
}

func (f *function) unlabelled(stmt syntax.Stmt) {
	f.pos = stmt.Position()
	switch stmt := stmt.(type) {
	case *syntax.If:
		f.construct(stmt.Construct, func(*construct) { f.ifChain(stmt.Branches) })
	case *syntax.Do:
		f.construct(stmt.Construct, func(c *construct) { f.do(stmt, c) })
	case *syntax.SelectCase:
		f.construct(stmt.Construct, func(c *construct) { f.selectCase(stmt, c) })
	case *syntax.SelectType:
		f.construct(stmt.Construct, func(*construct) { f.selectType(stmt) })
	case *syntax.SelectRank:
		f.construct(stmt.Construct, func(*construct) { f.selectRank(stmt) })
	case *syntax.Associate:
		f.construct(stmt.Construct, func(c *construct) { f.associateConstruct(stmt, c) })
	case *syntax.Block:
		f.construct(stmt.Construct, func(c *construct) { f.blockConstruct(stmt, c) })
	case *syntax.Forall:
		if stmt.Concurrent {
			f.construct(stmt.Construct, func(c *construct) { f.doConcurrent(stmt, c) })
		} else {
			f.guard(func() { f.forall(stmt, func(body func()) { body() }) })
		}
	case *syntax.Entry:
		if f.proc != nil && f.proc.Entry == stmt {
			f.emit(f.labels.entry)
		}
	default:
		if !sema.IsDeclaration(stmt) && !f.scope.IsStatementFunction(stmt) {
			f.guard(func() { f.simpleStatement(stmt) })
		}
	}
}

func (f *function) simpleStatement(stmt syntax.Stmt) {
	switch stmt := stmt.(type) {
	case *syntax.Assign:
		f.assignment(stmt)
	case *syntax.Call:
		switch call := f.scope.Call(stmt).(type) {
		case *sema.Call:
			f.subroutineCall(call)
		case *sema.Intrinsic:
			f.intrinsicSubroutine(call)
		}
	case *syntax.IO:
		f.io(stmt)
	case *syntax.Where:
		f.where(stmt, nil, nil)
	case *syntax.Allocate:
		f.allocateStatement(stmt)
	case *syntax.Deallocate:
		f.deallocateStatement(stmt)
	case *syntax.Nullify:
		for _, object := range stmt.Objects {
			f.nullify(f.view(f.pointer(object)))
		}
	case *syntax.Stop:
		f.stop(stmt)
	case *syntax.Bad:
		if stmt.MissingInclude != "" {
			f.missingInclude(stmt)
			return
		}
		panic(sema.SyntaxFailure(stmt.Pos))
	case *syntax.Continue:
	default:
		f.jumpStatement(stmt)
	}
}

// missingInclude poisons the place of an include file, unless that is among the
// declarations, where it poisons the names instead.
func (f *function) missingInclude(stmt *syntax.Bad) {
	if !f.scope.IsGap(stmt) {
		panic(&sema.Failure{Reason: "the include file " + stmt.MissingInclude + " is missing"})
	}
}

func (f *function) stop(stmt *syntax.Stop) {
	isError := no
	if stmt.Error {
		isError = yes
	}
	var code sema.Expr
	if stmt.Code != nil {
		code = f.scope.Expr(stmt.Code)
	}
	if stmt.Quiet != nil {
		f.when(f.condition(stmt.Quiet), func() {
			status := isError
			if code != nil && code.Type().Category == sema.Integer && code.Rank() == 0 {
				status = f.scalar(code).Re
			}
			f.invoke("_f_stop_quietly", isError, status)
		})
	}
	switch {
	case code == nil && stmt.Pause:
		f.invoke("_f_pause", f.text("")...)
	case code == nil:
		f.invoke("_f_stop", isError)
	case code.Rank() > 0 || code.Type().Category != sema.Integer && code.Type().Category != sema.Character:
		sema.Fail(code.Pos(), "a stop code must be an integer or a string")
	case stmt.Pause && code.Type().Category == sema.Integer:
		f.invoke("_f_pause", f.text(syntax.String(stmt.Code))...)
	case stmt.Pause:
		f.invoke("_f_pause", f.scalar(code).span()...)
	case code.Type().Category == sema.Integer:
		f.invoke("_f_stop_int", isError, f.scalar(code).Re)
	default:
		f.invoke("_f_stop_string", slices.Concat([]ir.Expr{isError}, f.scalar(code).span())...)
	}
}

// A construct is a statement that EXIT can leave, and CYCLE can repeat if it is a loop.
type construct struct {
	name        string
	exit, cycle *ir.Label
	exitPlaced  bool
	index       *sema.Symbol
	// sharedEnd is the label of the CONTINUE that ends both this loop and one within it.
	sharedEnd syntax.Label
}

func (f *function) construct(head syntax.Construct, body func(*construct)) {
	c := &construct{name: head.Name, exit: &ir.Label{At: ir.At{Pos: head.End}, Name: "exit"}}
	f.constructs = append(f.constructs, c)
	defer func() { f.constructs = f.constructs[:len(f.constructs)-1] }()
	body(c)
	f.placeExit(c)
}

// placeExit emits the label that EXIT goes to, unless it has been emitted.
func (f *function) placeExit(c *construct) {
	if !c.exitPlaced {
		c.exitPlaced = true
		f.emit(c.exit)
	}
}

func (f *function) nested(body []syntax.Stmt) []ir.Stmt {
	return f.block(func() { f.statements(body) })
}

func (f *function) ifChain(branches []syntax.Branch) {
	for len(branches) > 0 {
		b := branches[0]
		branches = branches[1:]
		var cond ir.Expr
		if b.Cond == nil || !f.guard(func() { cond = f.condition(b.Cond) }) {
			f.statements(b.Body)
			if len(branches) > 0 {
				f.pos = branches[0].Pos
			}
			continue
		}
		branch := &ir.If{At: f.at(), Cond: cond, Then: f.nested(b.Body), Else: f.block(func() {
			if len(branches) > 0 {
				f.pos = branches[0].Pos
			}
			f.ifChain(branches)
		})}
		dropDeadArm(branch)
		f.emit(branch)
		return
	}
}

// dropDeadArm empties the arm that a constant condition rules out, as a compiler would. Its accesses
// would otherwise count against a region's proof. One that needs a verdict or a label stays.
func dropDeadArm(branch *ir.If) {
	holds, isConst := ir.IntValue(branch.Cond)
	dead := &branch.Then
	if holds != 0 {
		dead = &branch.Else
	}
	if isConst && !ir.Contains[*ir.Directive](*dead) && !ir.Contains[*ir.Invalid](*dead) && !ir.Contains[*ir.Label](*dead) {
		*dead = nil
	}
}

func (f *function) blockConstruct(stmt *syntax.Block, c *construct) {
	f.frame(f.scope.NewBlock(stmt.Body), func() {
		f.statements(stmt.Body)
		f.pos = stmt.End
		f.placeExit(c)
	})
}

func (f *function) associateConstruct(stmt *syntax.Associate, c *construct) {
	inner := f.scope.Nested()
	f.emit(f.block(func() {
		for _, arg := range stmt.Names {
			if failure := f.guardKeeping(func() {
				selector := f.scope.Pointer(arg.Value)
				if sema.Root(selector) == nil || sema.HasAssumedRank(selector) {
					selector = f.scope.Expr(arg.Value)
				}
				f.views[inner.Associate(arg.Keyword, selector, selector.Type())] = f.selected(selector)
			}); failure != nil {
				inner.Poison(arg.Keyword.Name, arg.Keyword.Pos, failure)
			}
		}
		f.within(inner, func() { f.statements(stmt.Body) })
		f.pos = stmt.End
		f.placeExit(c)
	})...)
}

// guardKeeping is like guard, but what work makes lasts as long as the current block.
func (f *function) guardKeeping(work func()) *sema.Failure {
	failure := sema.Try(func() {
		body, cleanups := f.capture(work)
		f.emit(body...)
		f.cleanups = append(f.cleanups, cleanups...)
	})
	if failure != nil {
		failure.Report(f.diags)
		f.emit(&ir.Invalid{At: f.at(), Reason: failure.Reason})
	}
	return failure
}

// selected returns what an associate name stands for.
func (f *function) selected(selector sema.Expr) *view {
	v := f.view(selector)
	if v.hasVector() {
		v = f.materialize(v.array())
	}
	v = f.pinned(v)
	v.entity, v.holder, v.present, v.fresh = nil, nil, nil, false
	return v
}
