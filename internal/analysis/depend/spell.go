package depend

import (
	"fmt"
	"slices"

	"swsim/internal/analysis/poly"
	"swsim/internal/ir"
)

// Spell writes the condition p >= 0 on the inputs as the user would: "lda >= m".
func (a *Analysis) Spell(p poly.Poly) string {
	if n, rest := p.SplitConst(); n == -1 && slices.ContainsFunc(rest, func(t poly.Term) bool { return t.Coef < 0 }) && slices.ContainsFunc(rest, func(t poly.Term) bool { return t.Coef > 0 }) {
		return a.relate(rest, ">", "<")
	}
	return a.relate(p, ">=", "<=")
}

// SpellEqual writes the condition p = 0.
func (a *Analysis) SpellEqual(p poly.Poly) string { return a.relate(p, "=", "=") }

// SpellUnequal writes the condition that p is not 0.
func (a *Analysis) SpellUnequal(p poly.Poly) string {
	if a.language == ir.C {
		return a.relate(p, "!=", "!=")
	}
	return a.relate(p, "/=", "/=")
}

// relate writes p sign 0, with positive terms on each side. mirrored is the sign with its sides exchanged.
func (a *Analysis) relate(p poly.Poly, sign, mirrored string) string {
	n, rest := p.SplitConst()
	added := slices.DeleteFunc(slices.Clone(rest), func(t poly.Term) bool { return t.Coef < 0 })
	subtracted := added.Sub(rest)
	left, right := a.SpellValue(added), a.SpellValue(subtracted)
	switch {
	case len(added) == 0:
		return fmt.Sprintf("%s %s %d", right, mirrored, n)
	case len(subtracted) == 0:
		return fmt.Sprintf("%s %s %d", left, sign, -n)
	case n == 0:
		return fmt.Sprintf("%s %s %s", left, sign, right)
	}
	return fmt.Sprintf("%s %s %s%+d", left, sign, right, -n)
}

// SpellValue writes a polynomial of the inputs.
func (a *Analysis) SpellValue(p poly.Poly) string {
	return p.Spell(func(x poly.Atom) string { return a.Symbol(x).Name })
}
