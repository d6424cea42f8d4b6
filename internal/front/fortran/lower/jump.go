package lower

import (
	"fmt"
	"slices"

	"swsim/internal/diag"
	"swsim/internal/front/fortran/arith"
	"swsim/internal/front/fortran/sema"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/ir"
)

// labels holds the statement labels of a procedure.
type labels struct {
	statements map[syntax.Label]syntax.Stmt
	targets    map[syntax.Label]*ir.Label
	assigned   []syntax.Label // those that an ASSIGN statement names
	entry      *ir.Label
}

func (f *function) collectLabels(body []syntax.Stmt) {
	f.labels = labels{statements: map[syntax.Label]syntax.Stmt{}, targets: map[syntax.Label]*ir.Label{}}
	var visit func(body []syntax.Stmt, reachable bool)
	visit = func(body []syntax.Stmt, reachable bool) {
		for _, stmt := range body {
			f.noteLabel(stmt, reachable)
			forall, isForall := stmt.(*syntax.Forall)
			_, isWhere := stmt.(*syntax.Where)
			for _, inner := range sema.Bodies(stmt) {
				visit(inner, reachable && !isWhere && (!isForall || forall.Concurrent))
			}
		}
	}
	visit(body, true)
}

func (f *function) noteLabel(stmt syntax.Stmt, reachable bool) {
	if assign, ok := stmt.(*syntax.AssignLabel); ok && !slices.Contains(f.labels.assigned, assign.Target.Label) {
		f.labels.assigned = append(f.labels.assigned, assign.Target.Label)
	}
	label := stmt.Header().Label
	switch earlier := f.labels.statements[label]; {
	case label == 0:
	case earlier != nil:
		f.diags.Errorf(diag.Compile, stmt.Position(), "label %d is already used, at line %d", label, earlier.Position().Line)
	default:
		if f.labels.statements[label] = stmt; reachable && !sema.IsDeclaration(stmt) {
			f.labels.targets[label] = &ir.Label{At: ir.At{Pos: stmt.Position()}, Name: fmt.Sprint(label)}
		}
	}
}

func (f *function) placeLabel(stmt syntax.Stmt) {
	if label := stmt.Header().Label; f.labels.targets[label] != nil && f.labels.statements[label] == stmt {
		f.emit(f.labels.targets[label])
	}
}

func (f *function) labelled(ref *syntax.LabelRef) syntax.Stmt {
	stmt := f.labels.statements[ref.Label]
	if stmt == nil {
		sema.Fail(ref.Pos, "no statement has the label %d", ref.Label)
	}
	return stmt
}

// target returns where a jump to a label goes. From outside an inner loop, the
// CONTINUE that ends two loops means the next trip of the outer one.
func (f *function) target(ref *syntax.LabelRef) *ir.Label {
	if f.labelled(ref); f.labels.targets[ref.Label] == nil {
		sema.Fail(ref.Pos, "the statement with the label %d cannot be jumped to", ref.Label)
	}
	for _, c := range slices.Backward(f.constructs) {
		if c.cycle != nil && c.sharedEnd == ref.Label {
			return c.cycle
		} else if c.cycle != nil {
			break
		}
	}
	return f.labels.targets[ref.Label]
}

func (f *function) jumpStatement(stmt syntax.Stmt) {
	switch stmt := stmt.(type) {
	case *syntax.Goto:
		f.jump(f.target(stmt.To))
	case *syntax.ComputedGoto:
		f.computedGoto(f.settle(func() ir.Expr {
			return f.index(sema.Converted(f.scope.Number(stmt.Index), sema.LongInteger))
		}), stmt.Targets)
	case *syntax.ArithmeticIf:
		x := f.cheapen(f.settle(func() ir.Expr { return f.scalar(f.scope.Number(stmt.Value)).Re }))
		f.when(less(x, arith.Literal(x.Type(), 0)), func() { f.jump(f.target(stmt.Negative)) })
		f.when(equal(x, arith.Literal(x.Type(), 0)), func() { f.jump(f.target(stmt.Zero)) })
		f.jump(f.target(stmt.Positive))
	case *syntax.AssignLabel:
		f.labelled(stmt.Target)
		f.storeNumber(f.output(stmt.Var, sema.Integer), ir.Int64(int64(stmt.Target.Label)))
	case *syntax.AssignedGoto:
		f.assignedGoto(stmt)
	case *syntax.Cycle:
		f.jump(f.enclosing(stmt.Name, "cycle").cycle)
	case *syntax.Exit:
		f.jump(f.enclosing(stmt.Name, "exit").exit)
	case *syntax.Return:
		if stmt.Alternate != nil && f.alternate != nil {
			f.set(f.alternate, ir.Conv(ir.I32, f.index(f.scope.Integer(stmt.Alternate))))
		}
		f.jump(f.exit)
	default:
		sema.Fail(stmt.Position(), "this statement cannot stand here")
	}
}

// enclosing returns the construct that an EXIT or CYCLE belongs to.
func (f *function) enclosing(name *syntax.Name, keyword string) *construct {
	for _, c := range slices.Backward(f.constructs) {
		if name == nil && c.cycle != nil || name != nil && name.Name == c.name && (c.cycle != nil || keyword == "exit") {
			return c
		}
	}
	if name != nil {
		sema.Fail(name.Pos, "this %s is not inside a loop named %s", keyword, name.Name)
	}
	sema.Fail(f.pos, "this %s is not inside a loop", keyword)
	return nil
}

func (f *function) computedGoto(index ir.Expr, targets []*syntax.LabelRef) {
	stmt := &ir.Switch{At: f.at(), Value: index, Default: f.newLabel("next")}
	for i, ref := range targets {
		stmt.Cases = append(stmt.Cases, ir.Case{Lo: int64(i + 1), Hi: int64(i + 1), To: f.target(ref)})
	}
	f.emit(stmt, stmt.Default)
}

func (f *function) assignedGoto(goTo *syntax.AssignedGoto) {
	stmt := &ir.Switch{At: f.at(), Value: f.index(f.scope.Integer(goTo.Var)), Default: f.newLabel("next")}
	for _, label := range f.labels.assigned {
		if f.labels.targets[label] != nil {
			stmt.Cases = append(stmt.Cases, ir.Case{Lo: int64(label), Hi: int64(label), To: f.target(&syntax.LabelRef{Label: label})})
		}
	}
	f.emit(stmt, stmt.Default)
	f.runtimeError(goTo.Var.Name + " has not been assigned the label of an executable statement")
}
