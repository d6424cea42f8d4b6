package syntax

import (
	"strconv"
	"strings"

	"modernc.org/cc/v4"

	"swsim/internal/diag"
)

func (p *parser) block(n *cc.CompoundStatement) *Block {
	b := &Block{At: p.at(n.Token)}
	for list := n.BlockItemList; list != nil; list = list.BlockItemList {
		switch item := list.BlockItem; item.Case {
		case cc.BlockItemDecl:
			b.Items = append(b.Items, p.declaration(item.Declaration))
		case cc.BlockItemLabel:
			labels := item.LabelDeclaration
			b.Items = append(b.Items, &LocalLabels{p.at(labels.Token), p.names(labels.IdentifierList)})
		case cc.BlockItemStmt:
			b.Items = append(b.Items, p.stmt(item.Statement))
		case cc.BlockItemFuncDef:
			b.Items = append(b.Items, p.funcDef(item.DeclarationSpecifiers, item.Declarator, nil, item.CompoundStatement))
		}
	}
	b.End = p.at(n.Token2).Pos
	return b
}

func (p *parser) stmt(n *cc.Statement) Stmt {
	if n == nil {
		return nil
	}
	p.enter()
	defer p.leave()
	switch n.Case {
	case cc.StatementCompound:
		return p.block(n.CompoundStatement)
	case cc.StatementExpr:
		return p.exprStmt(n.ExpressionStatement.ExpressionList, n.ExpressionStatement.Token)
	case cc.StatementLabeled:
		s := n.LabeledStatement
		if s.Case == cc.LabeledStatementLabel {
			return &Labeled{p.ident(s.Token), p.stmt(s.Statement)}
		}
		return &Case{p.at(s.Token), p.expr(s.ConstantExpression), p.expr(s.ConstantExpression2), p.stmt(s.Statement)}
	case cc.StatementSelection:
		s := n.SelectionStatement
		if s.Case == cc.SelectionStatementSwitch {
			return &Switch{p.at(s.Token), p.expr(s.ExpressionList), p.stmt(s.Statement)}
		}
		return &If{p.at(s.Token), p.expr(s.ExpressionList), p.stmt(s.Statement), p.stmt(s.Statement2)}
	case cc.StatementIteration:
		return p.loop(n.IterationStatement)
	case cc.StatementJump:
		return p.jump(n.JumpStatement)
	}
	return p.asm(n.AsmStatement.Asm)
}

func (p *parser) exprStmt(n cc.ExpressionNode, end cc.Token) *ExprStmt {
	x := p.expr(n)
	if x == nil {
		return &ExprStmt{At: p.at(end)}
	}
	for first := x; ; {
		switch e := first.(type) {
		case *Binary:
			first = e.X
		case *Assign:
			first = e.X
		case *Cond:
			first = e.If
		default:
			return &ExprStmt{At{first.Position()}, x}
		}
	}
}

func (p *parser) loop(n *cc.IterationStatement) Stmt {
	s := &Loop{At: p.at(n.Token), TestLast: n.Case == cc.IterationStatementDo}
	switch n.Case {
	case cc.IterationStatementFor:
		s.Init, s.Cond, s.Step = p.exprStmt(n.ExpressionList, n.Token3), p.expr(n.ExpressionList2), p.expr(n.ExpressionList3)
	case cc.IterationStatementForDecl:
		s.Init, s.Cond, s.Step = p.declaration(n.Declaration), p.expr(n.ExpressionList), p.expr(n.ExpressionList2)
	default:
		s.Cond = p.expr(n.ExpressionList)
	}
	s.Body = p.stmt(n.Statement)
	if pair, ok := s.Cond.(*Binary); ok && isPragmaMarker(pair.X) {
		return p.pragma(s.At, pair.Y.(*Literal).Text, s.Body)
	}
	return s
}

func isPragmaMarker(e Expr) bool {
	name, ok := e.(*Ident)
	return ok && name.Name == pragmaMarker
}

func (p *parser) pragma(at At, quoted string, body Stmt) *Pragma {
	text, _ := strconv.Unquote(quoted)
	name, text, _ := strings.Cut(text, " ")
	return &Pragma{at, name, text, body, p.pragmas[at.Pos.File.Pos(int(at.Pos.Line), 0)]}
}

func (p *parser) jump(n *cc.JumpStatement) Stmt {
	at := p.at(n.Token)
	switch n.Case {
	case cc.JumpStatementGoto:
		return &Goto{At: at, Label: n.Token2.SrcStr()}
	case cc.JumpStatementGotoExpr:
		return &Goto{At: at, Target: p.expr(n.ExpressionList)}
	case cc.JumpStatementReturn:
		return &Return{at, p.expr(n.ExpressionList)}
	}
	return &Break{at, n.Case == cc.JumpStatementContinue}
}

func (p *parser) asm(n *cc.Asm) *Asm {
	s := &Asm{At: p.at(n.Token), Template: p.literal(StringLiteral, n.Token3)}
	if outputs := n.AsmArgList; outputs != nil {
		s.Outputs = p.asmOperands(outputs.AsmExpressionList)
		if inputs := outputs.AsmArgList; inputs != nil {
			s.Inputs = p.asmOperands(inputs.AsmExpressionList)
		}
	}
	return s
}

// asmOperands converts operands, which cc parses as calls of their constraints.
func (p *parser) asmOperands(list *cc.AsmExpressionList) (operands []AsmOperand) {
	for ; list != nil; list = list.AsmExpressionList {
		e := p.expr(list.AssignmentExpression)
		var constraint *Literal
		call, _ := e.(*Call)
		if call != nil && len(call.Args) == 1 {
			constraint, _ = call.Func.(*Literal)
		}
		if constraint == nil {
			p.abort(diag.Compile, e.Position(), `expected an operand such as "r"(x)`)
		}
		operand := AsmOperand{Constraint: strings.Trim(constraint.Text, `"`), Value: call.Args[0]}
		if list.AsmIndex != nil {
			operand.Name = Spell(p.expr(list.AsmIndex.ExpressionList))
		}
		operands = append(operands, operand)
	}
	return operands
}
