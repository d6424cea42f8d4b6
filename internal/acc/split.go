package acc

import (
	"slices"

	"swsim/internal/analysis/loops"
	"swsim/internal/front/directive"
	"swsim/internal/ir"
)

// splitKernels makes a region of each loop nest of a kernels construct. The MPE
// runs the code between them, and the loops around one that can be spread.
func (h *host) splitKernels(d *ir.Directive) []ir.Stmt {
	if governsLoop(d) {
		return h.kernelsNest(d)
	}
	return h.kernelsBlock(d.Body)
}

func (h *host) kernelsBlock(body []ir.Stmt) []ir.Stmt {
	var result []ir.Stmt
	for _, s := range body {
		switch s := s.(type) {
		case *ir.For:
			result = append(result, h.kernelsNest(&ir.Directive{At: s.At, Kind: directive.Loop, Body: []ir.Stmt{s}})...)
		case *ir.Directive:
			if s.Kind == directive.Loop {
				result = append(result, h.kernelsNest(s)...)
			} else {
				result = append(result, h.kernelsBlock(s.Body)...)
			}
		default:
			for _, block := range ir.Blocks(s) {
				*block = h.kernelsBlock(*block)
			}
			result = append(result, s)
		}
	}
	return result
}

func (h *host) kernelsNest(d *ir.Directive) []ir.Stmt {
	d.Kind = directive.KernelsLoop
	d.Clauses = slices.DeleteFunc(d.Clauses, func(c ir.Clause) bool { return slices.Contains(copyClauses, c.Kind) })
	loop := loops.First(d.Body)
	if loop == nil || h.canSpread(d) {
		return []ir.Stmt{d}
	}
	if !loops.Leaves(d.Body) && !h.holdsSpreadable(loop.Body) {
		return []ir.Stmt{d}
	}
	loop.Body = h.kernelsBlock(loop.Body)
	return d.Body
}

// canSpread reports whether the loop of a directive in kernels would be spread.
func (h *host) canSpread(d *ir.Directive) bool {
	return !hasClause(d, directive.Seq) && (hasClause(d, directive.Independent) || h.objection([]*ir.For{loops.First(d.Body)}, false, d) == "")
}

// holdsSpreadable reports whether a loop in body has a directive and would be
// spread. A bare inner loop is not worth a launch for each outer iteration.
func (h *host) holdsSpreadable(body []ir.Stmt) bool {
	return slices.ContainsFunc(ir.Directives(body), func(d *ir.Directive) bool { return governsLoop(d) && loops.First(d.Body) != nil && h.canSpread(d) })
}
