package proggen

import (
	"fmt"
	"slices"
	"strings"
)

// A syntax holds the spelling of the statements that both languages have.
type syntax struct {
	assign, ifThen, orElse, endIf, while, endLoop, and string
	exit, cycle, jump, label                           string
	open, separator, close                             string // of subscripts
	// counted returns the head of a loop with a constant step.
	counted func(index, from, to string, step int) string
}

func (s *syntax) designator(v variable, subscripts []string) string {
	if len(subscripts) == 0 {
		return v.name + v.component
	}
	return v.name + s.open + strings.Join(subscripts, s.separator) + s.close + v.component
}

// maxDepth bounds the nesting of statements, and so the running time.
const maxDepth = 3

// loopIndices are declared in every routine.
var loopIndices = [maxDepth]string{"i", "j", "k"}

// block writes a few statements. What they learn about the indices ends with it.
func (g *generator) block(depth, most int) {
	outer := g.indices
	g.indices = slices.Clone(outer)
	g.indent++
	for range g.between((most+1)/2, most) {
		g.statement(depth)
	}
	g.indent--
	g.indices = outer
}

func (g *generator) statement(depth int) {
	if depth >= maxDepth {
		g.assignment()
		return
	}
	switch choice := g.IntN(20); {
	case choice < 7-2*depth:
		g.loop(depth)
	case choice == 7:
		g.line(g.syntax.ifThen, g.condition(2))
		g.block(depth+1, 2)
		if g.oneIn(2) {
			g.line("%s", g.syntax.orElse)
			g.block(depth+1, 2)
		}
		g.line("%s", g.syntax.endIf)
	case choice == 8:
		g.skippable(depth)
	case choice == 9 && len(g.ahead) > 0:
		g.line(g.syntax.jump, g.condition(1), pick(g, g.ahead...))
	case choice == 10 && g.exitable:
		g.line(pick(g, g.syntax.exit, g.syntax.cycle), g.condition(1))
	case choice == 11 && g.loops > 0:
		g.guarded(depth)
	case choice > 15:
		g.special(depth)
	default:
		g.assignment()
	}
}

func (g *generator) newLabel() int {
	g.labels++
	return g.labels
}

// skippable writes statements that gotos may leave, from any depth.
func (g *generator) skippable(depth int) {
	label := g.newLabel()
	g.line(g.syntax.jump, g.condition(1), label)
	g.ahead = append(g.ahead, label)
	g.block(depth+1, 2)
	g.ahead = g.ahead[:len(g.ahead)-1]
	g.line(g.syntax.label, label)
}

// guarded narrows the innermost index, so that later subscripts are in bounds
// only thanks to the guard. A checker that ignores guards raises a false alarm.
func (g *generator) guarded(depth int) {
	x := &g.indices[len(g.indices)-1]
	high := g.between(x.low, x.high)
	if g.exitable && g.oneIn(2) {
		g.line(pick(g, g.syntax.exit, g.syntax.cycle), fmt.Sprintf("%s > %d", x.name, high))
		x.high = high
		return
	}
	whole := x.span
	x.span = span{g.between(x.low, high), high}
	g.line(g.syntax.ifThen, fmt.Sprintf("%s >= %d %s %[1]s <= %[4]d", x.name, x.low, g.syntax.and, x.high))
	g.block(depth+1, 2)
	g.line("%s", g.syntax.endIf)
	x.span = whole
}

func (g *generator) loop(depth int) {
	low := g.between(-1, 2)
	x := index{loopIndices[g.loops], span{low, low + g.between(2, pick(g, 4, 8, 20))}}
	first, last := g.affine(span{x.low, x.low + 1}), g.affine(pick(g, x.span, span{x.high - 1, x.high}))
	step, before := pick(g, 1, 1, 1, 1, 2, 3), "<="
	if g.oneIn(4) {
		first, last, step, before = last, first, -step, ">="
	}
	next := fmt.Sprintf("%s%+d", x.name, step)
	g.indices = append(g.indices, x)
	g.loops++
	exitable := g.exitable
	switch g.IntN(8) {
	case 0:
		g.exitable = true
		g.line(g.syntax.assign, x.name, fmt.Sprintf("%s%+d", first, -step))
		g.line(g.syntax.while, next+before+last)
		g.line("  "+g.syntax.assign, x.name, next)
		g.block(depth+1, 3)
		g.line("%s", g.syntax.endLoop)
	case 1: // made of gotos, and at times with a second entry
		top, middle := g.newLabel(), g.newLabel()
		g.line(g.syntax.assign, x.name, first)
		if g.oneIn(2) {
			g.line(g.syntax.jump, g.condition(1), middle)
		}
		g.line(g.syntax.label, top)
		g.block(depth+1, 2)
		g.line(g.syntax.label, middle)
		g.block(depth+1, 1)
		g.line(g.syntax.assign, x.name, next)
		g.line(g.syntax.jump, x.name+before+last, top)
	default:
		g.exitable = true
		g.line("%s", g.syntax.counted(x.name, first, last, step))
		if !g.oneIn(3) || !g.stencil() {
			g.block(depth+1, pick(g, 1, 2, 3))
		}
		g.line("%s", g.syntax.endLoop)
	}
	g.exitable = exitable
	g.loops--
	g.indices = g.indices[:len(g.indices)-1]
	if g.oneIn(4) { // the index outlives its loop
		g.line(g.syntax.assign, g.element(pick(g, g.variables...)).text, x.name)
	}
}

// stencil writes the kind of loop body that is unrolled and vectorised: plain
// arithmetic in one real kind, whose reads may overlap its stores. It returns
// false if there is no real array.
func (g *generator) stencil() bool {
	array, ok := g.pickVariable(func(v variable) bool { return v.kind.real && v.dims != nil })
	if !ok {
		return false
	}
	operand := func() string {
		v, _ := g.pickVariable(func(v variable) bool { return v.kind == array.kind })
		return g.element(v).text
	}
	target := g.element(array).text
	for range g.between(1, 2) {
		formula := pick(g, "((%s + %s) - %s) / 3", "((%s * %s) + %s) / 128")
		g.line("  "+g.syntax.assign, target, fmt.Sprintf(formula, operand(), operand(), operand()))
		target = operand()
	}
	return true
}
