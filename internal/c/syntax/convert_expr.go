package syntax

import (
	"strings"

	"modernc.org/cc/v4"

	"swsim/internal/diag"
)

// enter counts one level of the tree, until leave.
func (p *parser) enter() {
	if p.depth++; p.depth > MaxDepth {
		p.abort(diag.Limit, p.last, "an expression or statement is nested deeper than the limit of %d", MaxDepth)
	}
}

func (p *parser) leave() { p.depth-- }

func (p *parser) ident(t cc.Token) Ident { return Ident{p.at(t), t.SrcStr()} }

func (p *parser) literal(kind LiteralKind, t cc.Token) *Literal {
	return &Literal{p.at(t), kind, t.SrcStr()}
}

func (p *parser) binary(x cc.ExpressionNode, op cc.Token, y cc.ExpressionNode) Expr {
	return &Binary{p.at(op), op.SrcStr(), p.expr(x), p.expr(y)}
}

func (p *parser) expr(node cc.ExpressionNode) Expr {
	p.enter()
	defer p.leave()
	switch n := node.(type) {
	case *cc.PrimaryExpression:
		return p.primary(n)
	case *cc.PostfixExpression:
		return p.postfix(n)
	case *cc.UnaryExpression:
		return p.unary(n)
	case *cc.CastExpression:
		return &Cast{p.at(n.Token), p.typeName(n.TypeName), p.expr(n.CastExpression)}
	case *cc.MultiplicativeExpression:
		return p.binary(n.MultiplicativeExpression, n.Token, n.CastExpression)
	case *cc.AdditiveExpression:
		return p.binary(n.AdditiveExpression, n.Token, n.MultiplicativeExpression)
	case *cc.ShiftExpression:
		return p.binary(n.ShiftExpression, n.Token, n.AdditiveExpression)
	case *cc.RelationalExpression:
		return p.binary(n.RelationalExpression, n.Token, n.ShiftExpression)
	case *cc.EqualityExpression:
		return p.binary(n.EqualityExpression, n.Token, n.RelationalExpression)
	case *cc.AndExpression:
		return p.binary(n.AndExpression, n.Token, n.EqualityExpression)
	case *cc.ExclusiveOrExpression:
		return p.binary(n.ExclusiveOrExpression, n.Token, n.AndExpression)
	case *cc.InclusiveOrExpression:
		return p.binary(n.InclusiveOrExpression, n.Token, n.ExclusiveOrExpression)
	case *cc.LogicalAndExpression:
		return p.binary(n.LogicalAndExpression, n.Token, n.InclusiveOrExpression)
	case *cc.LogicalOrExpression:
		return p.binary(n.LogicalOrExpression, n.Token, n.LogicalAndExpression)
	case *cc.ConditionalExpression:
		return &Cond{p.at(n.Token), p.expr(n.LogicalOrExpression), p.expr(n.ExpressionList), p.expr(n.ConditionalExpression)}
	case *cc.AssignmentExpression:
		op := strings.TrimSuffix(n.Token.SrcStr(), "=")
		return &Assign{p.at(n.Token), op, p.expr(n.UnaryExpression), p.expr(n.AssignmentExpression)}
	case *cc.ConstantExpression:
		return p.expr(n.ConditionalExpression)
	case *cc.ExpressionList:
		e, depth := p.expr(n.AssignmentExpression), p.depth
		for n = n.ExpressionList; n != nil; n = n.ExpressionList {
			p.enter()
			e = &Binary{p.at(n.Token), ",", e, p.expr(n.AssignmentExpression)}
		}
		p.depth = depth
		return e
	}
	return nil
}

func (p *parser) primary(n *cc.PrimaryExpression) Expr {
	switch n.Case {
	case cc.PrimaryExpressionIdent:
		name := p.ident(n.Token)
		return &name
	case cc.PrimaryExpressionInt:
		return p.literal(IntLiteral, n.Token)
	case cc.PrimaryExpressionFloat:
		return p.literal(FloatLiteral, n.Token)
	case cc.PrimaryExpressionChar, cc.PrimaryExpressionLChar:
		return p.literal(CharLiteral, n.Token)
	case cc.PrimaryExpressionString, cc.PrimaryExpressionLString:
		return p.literal(StringLiteral, n.Token)
	case cc.PrimaryExpressionStmt:
		return &StmtExpr{p.block(n.CompoundStatement)}
	case cc.PrimaryExpressionGeneric:
		g := n.GenericSelection
		e := &Generic{At: p.at(g.Token), X: p.expr(g.AssignmentExpression)}
		for list := g.GenericAssociationList; list != nil; list = list.GenericAssociationList {
			a := list.GenericAssociation
			e.Choices = append(e.Choices, Choice{p.typeName(a.TypeName), p.expr(a.AssignmentExpression)})
		}
		return e
	}
	return p.expr(n.ExpressionList)
}

func (p *parser) postfix(n *cc.PostfixExpression) Expr {
	switch n.Case {
	case cc.PostfixExpressionPrimary:
		return p.expr(n.PrimaryExpression)
	case cc.PostfixExpressionComplit:
		return &Cast{p.at(n.Token), p.typeName(n.TypeName), p.initList(n.Token3, n.InitializerList)}
	}
	x := p.expr(n.PostfixExpression)
	at := At{x.Position()}
	switch n.Case {
	case cc.PostfixExpressionIndex:
		return &Index{at, x, p.expr(n.ExpressionList)}
	case cc.PostfixExpressionCall:
		return &Call{at, x, p.arguments(n.ArgumentExpressionList)}
	case cc.PostfixExpressionSelect, cc.PostfixExpressionPSelect:
		return &Member{at, x, p.ident(n.Token2), n.Case == cc.PostfixExpressionPSelect}
	}
	return &Unary{at, n.Token.SrcStr(), x, true}
}

func (p *parser) arguments(list *cc.ArgumentExpressionList) (args []Expr) {
	for ; list != nil; list = list.ArgumentExpressionList {
		args = append(args, p.expr(list.AssignmentExpression))
	}
	return args
}

func (p *parser) unary(n *cc.UnaryExpression) Expr {
	at, op := p.at(n.Token), n.Token.SrcStr()
	switch n.Case {
	case cc.UnaryExpressionLabelAddr:
		return &LabelAddr{p.ident(n.Token2)}
	case cc.UnaryExpressionAlignofExpr, cc.UnaryExpressionAlignofType:
		op = "_Alignof"
	case cc.UnaryExpressionReal:
		op = "__real__"
	case cc.UnaryExpressionImag:
		op = "__imag__"
	}
	switch {
	case n.TypeName != nil:
		return &TypeQuery{at, op, p.typeName(n.TypeName)}
	case n.CastExpression != nil:
		return &Unary{At: at, Op: op, X: p.expr(n.CastExpression)}
	}
	return &Unary{At: at, Op: op, X: p.expr(n.UnaryExpression)}
}

func (p *parser) initializer(n *cc.Initializer) Expr {
	switch {
	case n == nil:
		return nil
	case n.Case == cc.InitializerExpr:
		return p.expr(n.AssignmentExpression)
	}
	return p.initList(n.Token, n.InitializerList)
}

func (p *parser) initList(brace cc.Token, list *cc.InitializerList) *InitList {
	result := &InitList{At: p.at(brace)}
	for ; list != nil; list = list.InitializerList {
		item := InitItem{Value: p.initializer(list.Initializer)}
		if list.Designation != nil {
			for l := list.Designation.DesignatorList; l != nil; l = l.DesignatorList {
				item.Designators = append(item.Designators, p.designator(l.Designator))
			}
		}
		result.Items = append(result.Items, item)
	}
	return result
}

func (p *parser) designator(n *cc.Designator) Designator {
	d := Designator{At: p.at(n.Token), First: p.expr(n.ConstantExpression), Last: p.expr(n.ConstantExpression2)}
	switch n.Case {
	case cc.DesignatorField:
		d.Field = n.Token2.SrcStr()
	case cc.DesignatorField2:
		d.Field = n.Token.SrcStr()
	}
	return d
}
