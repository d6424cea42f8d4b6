package loops

import (
	"slices"

	"swsim/internal/ir"
)

// First returns the first counted loop among the statements of body, or nil.
func First(body []ir.Stmt) *ir.For {
	for _, s := range body {
		if f, ok := s.(*ir.For); ok {
			return f
		}
	}
	return nil
}

// Only returns the loop that body consists of, apart from labels and the
// computing of its bounds. Otherwise it returns what is in the way.
func Only(body []ir.Stmt) (loop *ir.For, obstacle ir.Stmt) {
	loop = First(body)
	for _, s := range body {
		if _, isLabel := s.(*ir.Label); !isLabel && (loop == nil || s != loop && !computesBounds(s, loop)) {
			return nil, s
		}
	}
	return loop, nil
}

// computesBounds reports whether s is a part of the loop's own header.
func computesBounds(s ir.Stmt, loop *ir.For) bool {
	switch s := s.(type) {
	case *ir.Assign:
		return s.Dst.Var != nil && s.Dst.Var.Role == ir.Temporary && s.Pos.Line == loop.Pos.Line || s.Pos == loop.Pos
	case *ir.For, *ir.Label:
		return false
	}
	return s.Position() == loop.Pos
}

// Preamble returns the statements of body that compute the bounds of loop.
func Preamble(body []ir.Stmt, loop *ir.For) []ir.Stmt {
	before := body[:slices.Index(body, ir.Stmt(loop))]
	return slices.DeleteFunc(slices.Clone(before), func(s ir.Stmt) bool { return !computesBounds(s, loop) })
}
