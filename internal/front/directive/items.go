package directive

import (
	"slices"
	"strconv"
	"strings"

	"swsim/internal/ir"
)

// modifiers are the keywords that may precede an argument, with a colon. None
// changes what a Sunway does.
var modifiers = []string{"num", "static", "dim", "length", "devnum", "queues", "force", "readonly", "zero"}

// arguments parses what stands between a clause's parentheses into c.
func (p *parser) arguments(c *ir.Clause, form form, s span) bool {
	parts := []span{s}
	switch form {
	case text, optionalText, condition:
	case reduced:
		operator, list, found := s.cut(":")
		if c.Operator = operators[p.Language][p.keyword(operator)]; !found || c.Operator == "" {
			p.errorf(s, "a reduction starts with an operator and a colon").Fix =
				"the operators are " + strings.Join(names(operators[p.Language]), " ")
			return false
		}
		parts = list.split(",")
	default:
		parts = s.split(",;")
	}
	ok := true
	for _, part := range parts {
		item := ir.Item{Pos: p.pos(part), Text: part.text}
		if part.empty() {
			p.expected("an argument of "+string(c.Kind), part)
			return false
		}
		ok = p.item(&item, form, part) && ok
		c.Items = append(c.Items, item)
	}
	return ok
}

func (p *parser) item(item *ir.Item, form form, s span) bool {
	switch form {
	case integers, optionalIntegers:
		return p.size(item, p.withoutModifiers(s))
	case count:
		if item.Value = p.integer(p.withoutModifiers(s)); item.Value == nil {
			return false
		}
		if n, isConst := ir.IntValue(item.Value); !isConst || n < 1 {
			p.errorf(s, "the number of loops must be a positive constant")
			return false
		}
	case condition:
		item.Value = p.scope.Condition(s.text, s.offset)
		if item.Value == nil {
			return false
		}
		item.Value = ir.Conv(ir.I64, item.Value)
	case variables, reduced:
		return p.variable(item, p.withoutModifiers(s))
	case cached:
		name, size, sized := s.cut(":")
		return p.variable(item, name) && (!sized || p.size(item, size))
	case tileSizes:
		if !p.size(item, withoutLoopName(item, s)) {
			return false
		}
		if n, isConst := ir.IntValue(item.Value); isConst && n < 1 {
			p.errorf(s, "a tile size must be positive")
			return false
		}
	case indexedNames:
		return p.variable(item, withoutLoopName(item, s))
	case swapped:
		return p.swapped(item, s)
	case shaped:
		return p.shaped(item, s)
	}
	return true
}

func withoutLoopName(item *ir.Item, s span) span {
	if LoopName(*item) != "" {
		_, s, _ = s.cut(":")
	}
	return s
}

func (p *parser) withoutModifiers(s span) span {
	for {
		word, rest := s.word()
		if !rest.startsWith(":") || !slices.Contains(modifiers, p.keyword(word)) {
			return s
		}
		s = rest.from(1)
		if p.keyword(word) == "devnum" {
			_, s, _ = s.cut(":")
		}
	}
}

// size parses an expression, or a * that leaves the choice to the compiler.
func (p *parser) size(item *ir.Item, s span) bool {
	if s.text == "*" {
		return true
	}
	item.Value = p.integer(s)
	return item.Value != nil
}

func (p *parser) integer(s span) ir.Expr {
	if s.empty() {
		p.expected("an expression", s)
		return nil
	}
	if e := p.scope.Integer(s.text, s.offset); e != nil {
		return ir.Conv(ir.I64, e)
	}
	return nil
}

// lookUp resolves the name that s starts with.
func (p *parser) lookUp(item *ir.Item, s span) (rest span, ok bool) {
	name, rest := s.word()
	if !isName(name.text) {
		p.expected("the name of a variable", s)
		return rest, false
	}
	if item.Var, ok = p.scope.Variable(name.text, name.offset); !ok {
		p.errorf(name, "%s is not declared", name.text).Variable = name.text
	}
	return rest, ok
}

func (p *parser) variable(item *ir.Item, s span) bool {
	if _, err := strconv.ParseFloat(strings.Trim(s.text, "()fFlLuU"), 64); err == nil && !isName(s.text) {
		return true // a macro for a constant
	}
	if p.Language == ir.Fortran && isName(strings.Trim(s.text, "/ ")) && s.startsWith("/") {
		return true
	}
	rest, ok := p.lookUp(item, s)
	if !ok {
		return false
	}
	var subscripts []span
	for rest.startsWith("[") || rest.startsWith("(") {
		inside, after, closed := rest.group()
		if !closed {
			p.errorf(rest, "this bracket is never closed")
			return false
		}
		subscripts, rest = append(subscripts, inside.split(",")...), after
	}
	if rest.startsWith("%") || rest.startsWith(".") || rest.startsWith("->") {
		item.Var = nil
		return true
	}
	if !rest.empty() {
		p.expected("a comma", rest)
		return false
	}
	for _, subscript := range subscripts {
		r, ok := p.subscript(subscript)
		if !ok {
			return false
		}
		item.Section = append(item.Section, r)
	}
	return p.checkRank(item, len(subscripts), s)
}

// checkRank compares a count of subscripts with the variable's rank. C may give
// fewer, and more through pointers.
func (p *parser) checkRank(item *ir.Item, subscripts int, s span) bool {
	v := item.Var
	if v == nil || subscripts == 0 || subscripts == len(v.Dims) || v.Type.Kind == ir.Pointer || v.Type.Kind == ir.Character ||
		p.Language == ir.C && subscripts < len(v.Dims) {
		return true
	}
	p.errorf(s, "%s has rank %d, but %d subscripts are given", v.Name, len(v.Dims), subscripts).Variable = v.Name
	return false
}

func (p *parser) subscript(s span) (r ir.Range, ok bool) {
	if s.text == "*" {
		return r, true
	}
	first, second, isRange := s.cut(":")
	if !isRange {
		index := p.integer(s)
		return ir.Range{Lo: index, Hi: index, Single: true}, index != nil
	}
	second, longest, hasLongest := second.cut(":") // lo:hi:N caps the buffer, and selects nothing
	if hasLongest && p.integer(longest) == nil {
		return r, false
	}
	if !first.empty() {
		if r.Lo = p.integer(first); r.Lo == nil {
			return r, false
		}
	}
	if !second.empty() && second.text != "*" {
		if r.Hi = p.integer(second); r.Hi == nil {
			return r, false
		}
	}
	if p.Language == ir.C && r.Hi != nil {
		if r.Lo == nil {
			r.Lo = ir.Int64(0)
		}
		r.Hi = ir.Bin(ir.Sub, ir.Bin(ir.Add, r.Lo, r.Hi), ir.Int64(1))
	}
	return r, true
}

// shaped parses a(n, lo:hi), where a lone n is an extent.
func (p *parser) shaped(item *ir.Item, s span) bool {
	if !p.variable(item, s) {
		return false
	}
	if item.Var != nil && item.Section == nil {
		p.errorf(s, "dimension needs the bounds of %s", item.Var.Name).Fix = "write dimension(" + item.Var.Name + "(n))"
		return false
	}
	for i, r := range item.Section {
		if r.Single && p.Language == ir.C {
			item.Section[i] = ir.Range{Lo: ir.Int64(0), Hi: ir.Bin(ir.Sub, r.Hi, ir.Int64(1))}
		} else if r.Single {
			item.Section[i] = ir.Range{Lo: ir.Int64(1), Hi: r.Hi}
		}
	}
	return true
}

// swapped parses a(dimension order:2,1).
func (p *parser) swapped(item *ir.Item, s span) bool {
	rest, ok := p.lookUp(item, s)
	if !ok {
		return false
	}
	var words, numbers span
	if rest.startsWith("(") {
		var inside span
		inside, rest, ok = rest.group()
		words, numbers, _ = inside.cut(":")
	}
	if !ok || !rest.empty() || strings.Join(strings.Fields(p.keyword(words)), "") != "dimensionorder" {
		p.errorf(s, "a swapped array needs its new order").Fix = "write it as in a(dimension order:2,1)"
		return false
	}
	for _, number := range numbers.split(",") {
		n, _ := strconv.Atoi(number.text)
		item.Order = append(item.Order, n)
	}
	for i, n := range slices.Sorted(slices.Values(item.Order)) {
		if n != i+1 {
			p.errorf(numbers, "the order must hold each of the numbers 1 to %d once", len(item.Order))
			return false
		}
	}
	return p.checkRank(item, len(item.Order), s)
}
