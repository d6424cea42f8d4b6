package ir

import (
	"slices"

	"swsim/internal/diag/source"
)

// A Directive is an OpenACC construct as written, or an OpenMP one in its terms, with its names resolved.
// Package acc replaces it with kernels and transfers, or with its Body alone.
//
// The Body of a directive that governs a loop is that For, after any statements
// that compute its bounds and before any label that its EXITs go to.
type Directive struct {
	At
	Kind    DirectiveKind
	Clauses []Clause
	Body    []Stmt
}

// A DirectiveKind is a directive's name in lower case: "parallel loop".
type DirectiveKind string

// A ClauseKind is a clause's or an annotate hint's name in lower case: "copyin".
type ClauseKind string

// A Clause is one clause, or one hint of annotate.
type Clause struct {
	Kind     ClauseKind
	Pos      source.Pos
	Operator string // of a reduction
	Items    []Item
}

// An Item is one argument of a clause: a variable, a number, or both as in
// tile(i:4) and cache(a:16).
type Item struct {
	Pos     source.Pos
	Text    string // as written
	Var     *Var
	Section []Range // one for each subscript, in source order; nil for a bare name
	Value   Expr    // I64
	Loop    *Var    // the j of tilemask(j:a)
	Order   []int   // the dimension order of swapin
}

// A Range is one subscript of a section, with inclusive I64 limits. A nil limit
// is the array's own.
type Range struct {
	Lo, Hi Expr
	Single bool // one index, held in both Lo and Hi
}

// Arguments returns the numbers and the limits of sections in d's clauses.
func (d *Directive) Arguments() (list []Expr) {
	for _, clause := range d.Clauses {
		for _, item := range clause.Items {
			list = append(list, item.Value)
			for _, r := range item.Section {
				list = append(list, r.Lo, r.Hi)
			}
		}
	}
	return slices.DeleteFunc(list, func(e Expr) bool { return e == nil })
}

// IsPointerSection reports whether an item names what a C pointer leads to, and not the pointer.
func (item Item) IsPointerSection() bool {
	return item.Section != nil && len(item.Var.Dims) == 0 && item.Var.Type.Kind == Pointer
}

// Mentions reports whether the limits of an item's section use v.
func (item Item) Mentions(v *Var) (found bool) {
	for _, r := range item.Section {
		for _, e := range []Expr{r.Lo, r.Hi} {
			if e != nil {
				ExprRefs(e, func(ref *Ref, _ Use) { found = found || ref.Var == v })
			}
		}
	}
	return found
}

// LastLine returns the last line of d's file that its body reaches.
func (d *Directive) LastLine() int32 {
	last := d.Pos.Line
	Walk(d.Body, func(s Stmt) bool {
		if pos := s.Position(); pos.File == d.Pos.File {
			last = max(last, pos.Line)
		}
		return true
	})
	return last
}

// Directives returns those in body, at any depth.
func Directives(body []Stmt) (list []*Directive) {
	Walk(body, func(s Stmt) bool {
		if d, ok := s.(*Directive); ok {
			list = append(list, d)
		}
		return true
	})
	return list
}
