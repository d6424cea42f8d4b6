package harness

import (
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"

	"swsim/internal/acc"
	"swsim/internal/analysis/depend"
	"swsim/internal/analysis/poly"
	"swsim/internal/diag"
	"swsim/internal/front/directive"
	"swsim/internal/ir"
)

// frameBytes is about what a kernel's own frame takes of LDM.
const frameBytes = 256

// tiles returns the constant tile sizes of the region's loops.
func (r *region) tiles() (sizes []int64) {
	for _, lowered := range r.Regions {
		for _, loop := range lowered.Loops {
			for _, tile := range loop.Tiles {
				if n, isConst := ir.IntValue(tile); isConst && n > 1 {
					sizes = append(sizes, n)
				}
			}
		}
	}
	return sizes
}

// A buffer is an array in LDM.
type buffer struct {
	name  string
	bytes poly.Poly // in terms of the inputs; nil if that is not known
}

// buffers returns what r keeps in LDM.
func (s *Subject) buffers(r *region) (list []buffer) {
	for _, lowered := range r.Regions {
		for _, piece := range lowered.Pieces {
			shape := s.analysis.Shape(piece.Item)
			bytes := poly.Const(piece.Elem.Size)
			for i, d := range piece.Dims {
				if s.fn.Language == ir.C {
					i = len(piece.Dims) - 1 - i
				}
				switch {
				case d.Count > 0:
					bytes = bytes.Scale(d.Count)
				case d.Cut == nil && len(shape) == len(piece.Dims):
					bytes = bytes.Mul(shape[i])
				default:
					bytes = nil
				}
			}
			list = append(list, buffer{piece.Item.Var.Name, bytes})
		}
		for _, v := range lowered.Variables {
			if v.Clause == directive.Local && v.Class != acc.Shared && len(v.Var.Dims) > 0 {
				bytes := poly.Const(v.Var.Type.Size)
				for _, count := range s.analysis.Shape(v.Item) {
					bytes = bytes.Mul(count)
				}
				list = append(list, buffer{v.Var.Name, bytes})
			}
		}
	}
	return list
}

// demand returns the bytes of all the buffers, and the inputs that make them grow.
func (s *Subject) demand(r *region) (total poly.Poly, growing []poly.Atom) {
	for _, b := range s.buffers(r) {
		total = total.Add(b.bytes)
	}
	var others []poly.Atom
	for _, input := range s.analysis.Inputs {
		_, pinned := s.pinned[input]
		factor, _ := total.Split(input.Atom)
		if pinned || len(factor) == 0 || s.roles[input.Atom] == lowerLimit {
			continue
		} else if s.roles[input.Atom] == upperLimit {
			growing = append(growing, input.Atom)
		} else if factor[len(factor)-1].Coef > 0 {
			others = append(others, input.Atom)
		}
	}
	if len(growing) == 0 {
		growing = others
	}
	return total, growing
}

// isPinned reports whether no made-up input has a say in the size of r's buffers.
func (s *Subject) isPinned(r *region) bool {
	_, growing := s.demand(r)
	return len(growing) == 0 && !slices.ContainsFunc(s.buffers(r), func(b buffer) bool { return b.bytes == nil })
}

// capacity says up to which sizes the buffers of r fit LDM, or returns "" if no size matters.
func (s *Subject) capacity(r *region, inputs depend.Values) string {
	total, growing := s.demand(r)
	room := s.options.Build.Chip().LDMSize - frameBytes
	values := maps.Clone(inputs)
	limit := sort.Search(int(room)+1, func(n int) bool {
		for _, x := range growing {
			values[x] = int64(n + 1)
		}
		return values.Of(total) > room
	})
	if len(growing) == 0 || limit == 0 || limit > int(room) {
		return ""
	}
	var names, given []string
	for _, input := range s.analysis.Inputs {
		if factor, _ := total.Split(input.Atom); slices.Contains(growing, input.Atom) {
			names = append(names, input.Name)
		} else if len(factor) > 0 {
			given = append(given, fmt.Sprintf("%s = %d", input.Name, values[input.Atom]))
		}
	}
	text := fmt.Sprintf("the buffers stop fitting the %d KB of LDM at about %s = %d", s.options.Build.Chip().LDMSize>>10, strings.Join(names, " = "), limit+1)
	if len(given) > 0 {
		text += ", with " + strings.Join(given, ", ")
	}
	return text
}

func (c *checker) noteCapacity(r *region, findings *diag.List) {
	if len(c.trials) == 0 || slices.ContainsFunc(findings.Findings, func(f *diag.Finding) bool { return f.Code == diag.LDMOverflow }) {
		return
	}
	if text := c.capacity(r, c.trials[0].values); text != "" {
		findings.Add(diag.Finding{Code: diag.LDMOverflow, Severity: diag.Note, Pos: r.Directive.Pos, Message: text, Routine: c.fn.Display, Region: r.Directive.Pos})
	}
}
