package harness

import (
	"slices"
	"strings"

	"swsim/internal/check/advice"
	"swsim/internal/front/directive"
	"swsim/internal/host/lazy"
	"swsim/internal/ir"
)

// A hint is what the author of a loop has said of it, by a directive of OpenMP or OpenACC:
// that its iterations are independent, if some variables are private or reduced.
type hint struct {
	private    []*ir.Var
	reductions []advice.Reduction
}

func (h *hint) names(v *ir.Var) bool {
	return h != nil && (slices.Contains(h.private, v) || slices.ContainsFunc(h.reductions, func(r advice.Reduction) bool { return r.Var == v }))
}

var (
	sentinelPattern   = lazy.Regexp(`(?i)^(?:[c*]\$omp|\s*!\$omp|\s*#\s*pragma\s+omp\b)(\S?)(.*)`)
	workSharePattern  = lazy.Regexp(`(?i)^(?:(?:target|teams|distribute|parallel)\s*)*(?:do|for|loop)\b`)
	teamPattern       = lazy.Regexp(`(?i)^(end\s*)?parallel\b`)
	hintClausePattern = lazy.Regexp(`(?i)\b(private|reduction)\s*\((?:\s*([^\s:()]+)\s*:)?([^()]*)\)`)
	remarkPattern     = lazy.Regexp(`^(?:[cC*](?:\s|$|\W)|\s*(?:$|!|//|/\*|#))`)
)

// An openMP is one directive, with its continuation lines.
type openMP struct {
	lastLine int
	text     string
}

// openMPOf returns the directives in the text of a function.
func openMPOf(f *ir.Func) (list []openMP) {
	if !f.Pos.IsValid() || f.End.File != f.Pos.File {
		return nil
	}
	isContinued := false
	for number := int(f.Pos.Line); number <= int(f.End.Line); number++ {
		line := f.Pos.File.Line(number)
		match := sentinelPattern().FindStringSubmatch(line)
		if match == nil && !(isContinued && f.Language == ir.C) {
			continue
		}
		if match != nil {
			line = match[2]
			isContinued = isContinued || match[1] != "" && len(list) > 0
		}
		line, _, _ = strings.Cut(line, "!")
		line = strings.TrimSpace(line)
		if !isContinued {
			list = append(list, openMP{})
		}
		last := &list[len(list)-1]
		last.lastLine = number
		last.text = strings.TrimSpace(last.text + " " + strings.Trim(line, `&\`))
		isContinued = strings.HasSuffix(line, "&") || strings.HasSuffix(line, `\`)
	}
	return list
}

// hintFromOpenMP returns the hint that stands before a loop of f, or nil.
func hintFromOpenMP(f *ir.Func, directives []openMP, loop *ir.For) *hint {
	before := slices.DeleteFunc(slices.Clone(directives), func(d openMP) bool { return d.lastLine >= int(loop.Pos.Line) })
	if len(before) == 0 || loop.Pos.File != f.Pos.File || !workSharePattern().MatchString(before[len(before)-1].text) {
		return nil
	}
	own := before[len(before)-1]
	for number := own.lastLine + 1; number < int(loop.Pos.Line); number++ {
		if !remarkPattern().MatchString(f.Pos.File.Line(number)) {
			return nil
		}
	}
	text := own.text
	for _, d := range slices.Backward(before) {
		if match := teamPattern().FindStringSubmatch(d.text); match != nil {
			if match[1] == "" && d != own && !workSharePattern().MatchString(d.text) {
				text += " " + d.text
			}
			break
		}
	}
	h := new(hint)
	for _, clause := range hintClausePattern().FindAllStringSubmatch(text, -1) {
		for name := range strings.SplitSeq(clause[3], ",") {
			h.add(variableAt(f, strings.TrimSpace(name), loop), operatorOf(clause[2], f.Language), clause[2] != "")
		}
	}
	return h
}

func (h *hint) add(v *ir.Var, operator string, isReduced bool) {
	switch {
	case v == nil:
	case !isReduced:
		h.private = append(h.private, v)
	case operator != "":
		h.reductions = append(h.reductions, advice.Reduction{Var: v, Operator: operator})
	}
}

// operatorOf returns the reduction operator, as in ir.Clause, that a language writes so; or "".
func operatorOf(spelling string, language ir.Language) string {
	for _, operator := range []string{"+", "*", "max", "min", "&", "|", "^", "&&", "||"} {
		if strings.EqualFold(directive.Spelling(operator, language), spelling) {
			return operator
		}
	}
	return ""
}

// variableAt returns what a name means just before a loop, or nil.
func variableAt(f *ir.Func, name string, loop *ir.For) (found *ir.Var) {
	for _, v := range slices.Concat(f.Params, f.Vars) {
		isNamed := v.Name == name || f.Language == ir.Fortran && strings.EqualFold(v.Name, name)
		if isNamed && name != "" && v.Type.Kind != ir.Descriptor && isInScope(v, loop) {
			found = v
		}
	}
	return found
}

func isInScope(v *ir.Var, loop *ir.For) bool {
	return v.EndLine == 0 || v.Pos.Line < loop.Pos.Line && loop.Pos.Line <= v.EndLine
}

// replaceableClauses are those of a region that better ones may take the place of.
var replaceableClauses = []ir.ClauseKind{directive.Local, directive.Private, directive.Reduction, directive.Cache, directive.Collapse, directive.Tile,
	directive.Gang, directive.Worker, directive.Vector, directive.Independent, directive.Entire, directive.Dimension, directive.ReadOnly, directive.TileMask}

// hintFromRegion returns the loop that a region consists of, with what its directives say. It
// returns nil if the region is more than one spread loop, or has a clause with another purpose than speed.
func hintFromRegion(region *ir.Directive) (*ir.For, *hint) {
	h := new(hint)
	isPlain := true
	ir.Walk([]ir.Stmt{region}, func(s ir.Stmt) bool {
		d, ok := s.(*ir.Directive)
		if !ok {
			return true
		}
		isPlain = isPlain && slices.Contains([]ir.DirectiveKind{directive.Parallel, directive.ParallelLoop, directive.Loop, directive.Data}, d.Kind)
		for _, clause := range d.Clauses {
			isPlain = isPlain && (directive.MovesData(clause.Kind) || slices.Contains(replaceableClauses, clause.Kind))
			for _, item := range clause.Items {
				if directive.MakesPrivate(clause.Kind) {
					h.add(item.Var, clause.Operator, clause.Kind == directive.Reduction)
				}
			}
		}
		return true
	})
	loop := spreadLoopOf(region)
	if !isPlain || loop == nil {
		return nil, nil
	}
	return loop, h
}

// spreadLoopOf returns the loop that is all of the code under a directive, if a loop directive governs it.
func spreadLoopOf(d *ir.Directive) *ir.For {
	if directive.Governs(d.Kind) == directive.NextLoop {
		if loops := OuterLoops(d.Body); len(loops) == 1 {
			return loops[0]
		}
		return nil
	}
	code := slices.DeleteFunc(slices.Clone(d.Body), func(s ir.Stmt) bool {
		_, isLabel := s.(*ir.Label)
		return isLabel
	})
	if len(code) != 1 {
		return nil
	}
	if inner, ok := code[0].(*ir.Directive); ok {
		return spreadLoopOf(inner)
	}
	return nil
}
