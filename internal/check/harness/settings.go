package harness

import (
	"strconv"
	"strings"

	"swsim/internal/analysis/depend"
	"swsim/internal/ir"
)

func (s *Subject) settingFor(input *depend.Symbol) string {
	if text, ok := s.settings[strings.ToLower(input.Name)]; ok || input.Kind == depend.Size || input.Node.InDescriptor() {
		return text
	}
	return s.settings[strings.ToLower(input.Node.Name)]
}

func parseInteger(text string) (int64, bool) {
	if truth, err := strconv.ParseBool(strings.ToLower(strings.Trim(text, "."))); err == nil && truth {
		return 1, true
	} else if err == nil {
		return 0, true
	}
	n, err := strconv.ParseInt(text, 10, 32)
	return n, err == nil
}

// Names returns the names that Settings may use, with the kinds of their types.
func (s *Subject) Names() map[string]ir.Kind { return namesOf(s.analysis) }

// Names is the same for all of the routine.
func (r *Routine) Names() map[string]ir.Kind { return namesOf(r.analyze()) }

func namesOf(a *depend.Analysis) map[string]ir.Kind {
	names := map[string]ir.Kind{}
	var visit func(n *depend.Node)
	visit = func(n *depend.Node) {
		if t := n.Type; t.Elem != nil {
			names[strings.ToLower(n.Name)] = t.Elem.Element().Kind
		} else {
			names[strings.ToLower(n.Name)] = t.Kind
		}
		for _, part := range n.Parts {
			if n.Type.Kind == ir.Struct {
				visit(part)
			}
		}
	}
	if a != nil {
		for _, root := range a.Roots {
			visit(root)
		}
		for _, input := range a.Inputs {
			names[strings.ToLower(input.Name)] = ir.Int
		}
	}
	delete(names, "")
	return names
}

// IsValue reports whether text is a setting for an input of some kind.
func IsValue(kind ir.Kind, text string) (ok bool) {
	switch kind {
	case ir.Int, ir.Uint, ir.Logical:
		_, ok = parseInteger(text)
	case ir.Real, ir.Complex:
		_, ok = parseReal(text)
	}
	return ok || kind == ir.Character
}

func parseReal(text string) (float64, bool) {
	x, err := strconv.ParseFloat(strings.ReplaceAll(strings.ToLower(text), "d", "e"), 64)
	return x, err == nil
}
