package c

import (
	"slices"

	"swsim/internal/diag"
	"swsim/internal/front/c/syntax"
	"swsim/internal/front/directive"
	"swsim/internal/ir"
)

func (c *compiler) directive(p *syntax.Pragma) {
	body := p.Body
	known := len(c.diags.Findings)
	d := directive.Parse(p.Line(c.fn.inTarget), clauseScope{c, p}, c.diags)
	isFaulty := slices.ContainsFunc(c.diags.Findings[known:], (*diag.Finding).Blocks)
	switch {
	case d == nil:
		c.emit(&ir.Invalid{At: c.fn.at, Reason: "the directive is unknown"})
		c.nested(body)
		return
	case d.Kind == directive.Ignored:
		c.nested(body)
		return
	case d.Kind == directive.Orphan && c.fn.Func != nil:
		c.emit(d)
		c.nested(body)
		return
	case d.Kind == directive.Routine:
		c.markRoutine(d)
		return
	case d.Kind == directive.Declare:
		return
	case c.fn.Func == nil:
		panic(c.errorf(d.Pos, "the directive %s must be inside a function", d.Kind))
	}
	c.refuseHalfReductions(d)
	c.owner.required = true // so that its regions can be checked
	loop, _ := body.(*syntax.Loop)
	collapse := c.fn.collapse
	isTarget := directive.IsTarget(d.Kind) && !c.fn.inTarget
	c.fn.inTarget = c.fn.inTarget || isTarget
	d.Body = c.capture(func() {
		if isFaulty {
			c.emit(&ir.Invalid{At: d.At, Reason: directive.FaultAt(d.Pos)})
		}
		switch {
		case directive.Governs(d.Kind) != directive.NextLoop:
			c.nested(body)
		case loop == nil:
			c.guarded(func() {
				panic(c.errorf(d.Pos, "the directive %s must be followed by a for loop", directive.Spelled(d.Kind, ir.C)))
			})
			c.nested(body)
		default:
			c.fn.collapse = collapseCount(d)
			c.nested(loop)
		}
	})
	c.fn.collapse = collapse
	if !isTarget {
		c.emit(d)
		return
	}
	c.fn.inTarget = false
	for _, s := range directive.Offload(d, c.fn.Func, c.diags) {
		c.emit(s)
	}
}

// collapseCount returns how many nested loops a loop directive governs.
func collapseCount(d *ir.Directive) int64 {
	for _, clause := range d.Clauses {
		if clause.Kind == directive.Collapse {
			n, _ := ir.IntValue(clause.Items[0].Value)
			return n
		}
	}
	return 1
}

// markRoutine marks the function that d names, or else the next one declared.
func (c *compiler) markRoutine(d *ir.Directive) {
	for _, clause := range d.Clauses {
		if clause.Kind == ir.ClauseKind(directive.Routine) && len(clause.Items) > 0 {
			if sym := c.scope.lookUp(clause.Items[0].Text); sym != nil && sym.kind == functionSymbol {
				sym.entity.routine = d.Pos
			}
			return
		}
	}
	if c.fn.Func != nil {
		c.owner.routine = d.Pos
	} else {
		c.routine = d.Pos
	}
}

// A clauseScope resolves the names and expressions in a directive's clauses.
type clauseScope struct {
	*compiler
	pragma *syntax.Pragma
}

func (s clauseScope) Variable(name string, _ int) (v *ir.Var, declared bool) {
	sym := s.scope.lookUp(name)
	if sym == nil {
		return nil, false
	}
	if sym.v != nil && sym.entity != nil {
		s.useStatic(sym)
	}
	return sym.v, true
}

func (s clauseScope) Integer(text string, offset int) ir.Expr {
	return s.compile(text, offset, func(e syntax.Expr) ir.Expr { return s.integer(e, "this argument") })
}

func (s clauseScope) Condition(text string, offset int) ir.Expr {
	return s.compile(text, offset, s.condition)
}

func (s clauseScope) compile(text string, offset int, lower func(syntax.Expr) ir.Expr) (result ir.Expr) {
	s.attempt(func() {
		e := s.pragma.Expr(offset, offset+len(text), func(name string) bool {
			sym := s.scope.lookUp(name)
			return sym != nil && sym.kind == typedefSymbol
		})
		if e == nil {
			panic(s.errorf(s.pragma.Place(offset), "expected an expression, found '%s'", text))
		}
		s.foldingVariables(func() { result = lower(e) })
	})
	return result
}
