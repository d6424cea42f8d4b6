package depend

import (
	"fmt"
	"slices"
	"strings"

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
	var sides [2][]string
	for _, t := range rest {
		var factors []string
		if c := max(t.Coef, -t.Coef); c != 1 {
			factors = append(factors, fmt.Sprint(c))
		}
		for _, x := range t.Atoms() {
			factors = append(factors, a.Symbol(x).Name)
		}
		side := &sides[0]
		if t.Coef < 0 {
			side = &sides[1]
		}
		*side = append(*side, strings.Join(factors, "*"))
	}
	left, right := strings.Join(sides[0], "+"), strings.Join(sides[1], "+")
	switch {
	case left == "":
		return fmt.Sprintf("%s %s %d", right, mirrored, n)
	case right == "":
		return fmt.Sprintf("%s %s %d", left, sign, -n)
	case n == 0:
		return fmt.Sprintf("%s %s %s", left, sign, right)
	}
	return fmt.Sprintf("%s %s %s%+d", left, sign, right, -n)
}
