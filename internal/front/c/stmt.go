package c

import (
	"cmp"
	"math"
	"slices"

	"swsim/internal/front/c/syntax"
	"swsim/internal/front/c/types"
	"swsim/internal/ir"
)

// guarded runs compile, and emits an ir.Invalid if it fails.
func (c *compiler) guarded(compile func()) (ok bool) {
	failed := c.attempt(compile)
	if failed != nil {
		c.emit(&ir.Invalid{At: c.fn.at, Reason: failed.reason})
	}
	return failed == nil
}

func (c *compiler) stmts(list []syntax.Stmt) {
	for _, s := range list {
		c.nested(s)
	}
}

// nested compiles a statement inside another, and survives its errors.
func (c *compiler) nested(s syntax.Stmt) {
	if s == nil {
		return
	}
	outer := c.fn.at
	c.fn.at = ir.At{Pos: s.Position()}
	c.guarded(func() { c.stmt(s) })
	c.fn.at = outer
}

func (c *compiler) stmt(s syntax.Stmt) {
	switch s := s.(type) {
	case *syntax.Decl:
		c.declaration(s)
	case *syntax.FuncDef:
		failed := c.unsupported(s.Declarator.Pos, "the nested function '%s'", s.Declarator.Name)
		c.scope.set(s.Declarator.Name, &symbol{kind: brokenSymbol, reason: failed.reason})
		panic(failed)
	case *syntax.StaticAssert:
		if c.constant(s.Cond) == 0 {
			panic(c.errorf(s.Pos, "static assertion failed: %s", s.Message))
		}
	case *syntax.Block:
		c.inScope(s.End.Line, func() { c.stmts(s.Items) })
	case *syntax.ExprStmt:
		if s.X != nil {
			c.effect(s.X)
		}
	case *syntax.If:
		c.ifStmt(s)
	case *syntax.Loop:
		c.loop(s)
	case *syntax.Switch:
		c.switchStmt(s)
	case *syntax.Case:
		c.guarded(func() { c.caseLabel(s) })
		c.nested(s.Body)
	case *syntax.LocalLabels:
		c.declareLabels(s)
	case *syntax.Labeled:
		c.guarded(func() { c.defineLabel(s.Ident) })
		c.nested(s.Body)
	case *syntax.Goto:
		c.gotoStmt(s)
	case *syntax.Break:
		c.breakStmt(s)
	case *syntax.Return:
		c.returnStmt(s)
	case *syntax.Asm:
		c.asm(s)
	case *syntax.Pragma:
		if s.Name == "pack" {
			c.packPragma(s)
		} else {
			c.directive(s)
		}
	}
}

func (c *compiler) ifStmt(s *syntax.If) {
	var test ir.Expr
	if !c.guarded(func() { test = c.condition(s.Cond) }) {
		c.stmts([]syntax.Stmt{s.Then, s.Else})
		return
	}
	zero, isConst := isZero(test)
	// Code that can never run is left out, as it may call what does not exist.
	compileArm := func(body syntax.Stmt, isDead bool) []ir.Stmt {
		targets, uses := c.fn.targets, len(c.owner.uses)
		code := c.capture(func() { c.nested(body) })
		if isDead && c.fn.targets == targets && !ir.Contains[*ir.Directive](code) {
			c.forgetCalls(uses)
			return nil
		}
		isConst = isConst && !isDead
		return code
	}
	then, otherwise := compileArm(s.Then, isConst && zero), compileArm(s.Else, isConst && !zero)
	if isConst {
		c.emit(append(then, otherwise...)...)
	} else {
		c.emit(&ir.If{At: c.fn.at, Cond: test, Then: then, Else: otherwise})
	}
}

// A caseSet is the switch statement being compiled.
type caseSet struct {
	*ir.Switch
	typ  *types.Type
	loop *countedLoop
}

func (c *compiler) switchStmt(s *syntax.Switch) {
	cases := &caseSet{&ir.Switch{At: c.fn.at}, types.Long, c.fn.loop}
	c.guarded(func() {
		x := c.value(s.Value)
		cases.Value, cases.typ = c.toInt64(x, s.Value.Position(), "the value of a switch"), x.typ.Promoted()
		c.emit(cases.Switch)
	})
	outer, end := c.fn.context, c.newLabel("break")
	c.fn.cases, c.fn.breakTo = cases, end
	c.nested(s.Body)
	c.fn.context = outer
	c.emit(end.Label)
	cases.Default = cmp.Or(cases.Default, end.Label)
	slices.SortStableFunc(cases.Cases, func(a, b ir.Case) int { return cmp.Compare(a.Lo, b.Lo) })
	for i := 1; i < len(cases.Cases); i++ {
		if this := cases.Cases[i]; this.Lo <= cases.Cases[i-1].Hi {
			panic(c.errorf(this.To.Pos, "duplicate case value '%d'", this.Lo))
		}
	}
}

func (c *compiler) caseLabel(s *syntax.Case) {
	cases := c.fn.cases
	if cases == nil {
		panic(c.errorf(s.Pos, "case label is not in a switch statement"))
	}
	target := c.newLabel("case")
	c.placeLabel(target)
	c.fn.jumps = append(c.fn.jumps, jump{cases.loop, target})
	if s.First == nil {
		if cases.Default != nil {
			panic(c.errorf(s.Pos, "multiple default labels in one switch"))
		}
		cases.Default = target.Label
		return
	}
	value := func(e syntax.Expr) int64 {
		n, _ := ir.IntValue(c.toInt64(intConst(cases.typ, c.constant(e)), s.Pos, "a case"))
		return n
	}
	switch lo, hi := value(s.First), value(cmp.Or(s.Last, s.First)); {
	case lo <= hi:
		cases.Cases = append(cases.Cases, ir.Case{Lo: lo, Hi: hi, To: target.Label})
	case cases.typ.Unsigned && hi < 0 && lo >= 0:
		cases.Cases = append(cases.Cases, ir.Case{Lo: lo, Hi: math.MaxInt64, To: target.Label}, ir.Case{Lo: math.MinInt64, Hi: hi, To: target.Label})
	}
}

func (c *compiler) returnStmt(s *syntax.Return) {
	c.fn.exits++
	switch t := c.fn.typ.Elem; {
	case s.Value == nil && t.Kind != types.Struct:
		c.emit(&ir.Return{At: c.fn.at, Values: zeroOf(t).lanes})
		return
	case s.Value == nil:
	case t.Kind == types.Void:
		c.effect(s.Value)
	case t.Kind == types.Struct:
		value := c.convert(c.value(s.Value), t, s.Value.Position())
		c.store(pointee(scalar(types.PointerTo(t), ir.Get(c.fn.result)), "", s.Pos), value)
	default:
		c.emit(&ir.Return{At: c.fn.at, Values: c.convertImplicitly(c.value(s.Value), t, s.Value.Position()).lanes})
		return
	}
	c.emit(&ir.Return{At: c.fn.at})
}
