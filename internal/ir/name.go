package ir

import (
	"strings"
	"unicode"
)

// Name returns the name of the variable that r starts from, or "".
func (r *Ref) Name() string {
	switch {
	case r.Var != nil && r.Var.Name != "":
		return r.Var.Name
	case r.Text != "":
		words := strings.FieldsFunc(r.Text, func(c rune) bool {
			return c != '_' && c != '$' && !unicode.IsLetter(c) && !unicode.IsDigit(c)
		})
		if len(words) > 0 {
			return words[0]
		}
	case r.Ptr != nil:
		if v := VarOf(r.Ptr); v != nil {
			return v.Name
		}
	}
	return ""
}

// Spell writes r as the user would, with the given text for each Index.
func (r *Ref) Spell(language Language, subs []string) string {
	switch {
	case r.Text != "":
		text := r.Text
		for _, sub := range subs {
			text = strings.Replace(text, "#", sub, 1)
		}
		return text
	case len(subs) == 0:
		return r.Name()
	case language == C:
		return r.Name() + "[" + strings.Join(subs, "][") + "]"
	}
	return r.Name() + "(" + strings.Join(subs, ",") + ")"
}

// Components returns how many components r selects, as the user wrote it.
func (r *Ref) Components() int {
	return strings.Count(r.Text, "%") + strings.Count(r.Text, ".") + strings.Count(r.Text, "->")
}
