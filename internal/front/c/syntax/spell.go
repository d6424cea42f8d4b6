package syntax

import "strings"

// spellDepth bounds how much of an expression Spell writes, which keeps the
// spelling of nested accesses linear in all.
const spellDepth = 6

// Spell writes e for a finding, as the operand of a postfix operator.
func Spell(e Expr) string { return spellOperand(e, spellDepth) }

func spellOperand(e Expr, depth int) string {
	switch e := e.(type) {
	case *Binary, *Assign, *Cond, *Cast:
	case *Unary:
		if e.Postfix {
			return spell(e, depth)
		}
	default:
		return spell(e, depth)
	}
	return "(" + spell(e, depth) + ")"
}

func spell(e Expr, depth int) string {
	if depth--; depth < 0 {
		return "..."
	}
	switch e := e.(type) {
	case *Ident:
		return e.Name
	case *Literal:
		if !strings.Contains(e.Text, "#") { // which stands for a subscript
			return e.Text
		}
	case *Unary:
		if e.Postfix {
			return spellOperand(e.X, depth) + e.Op
		}
		if len(e.Op) > 2 {
			return e.Op + "(" + spell(e.X, depth) + ")"
		}
		return e.Op + spellOperand(e.X, depth)
	case *Binary:
		return spellOperand(e.X, depth) + e.Op + spellOperand(e.Y, depth)
	case *Assign:
		return spellOperand(e.X, depth) + e.Op + "=" + spellOperand(e.Y, depth)
	case *Cast: // the type would be taken for the name of the variable
		return spell(e.X, depth+1)
	case *Index:
		return spellOperand(e.X, depth) + "[" + spell(e.Sub, depth) + "]"
	case *Member:
		if e.Arrow {
			return spellOperand(e.X, depth) + "->" + e.Name.Name
		}
		return spellOperand(e.X, depth) + "." + e.Name.Name
	case *Call:
		return spellOperand(e.Func, depth) + "(...)"
	}
	return "..."
}
