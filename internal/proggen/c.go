package proggen

import (
	"fmt"
	"math"
	"strings"
)

const realLimit = 100

func cInteger(name, tag string, bits int, unsigned bool) *kind {
	return &kind{name: name, tag: tag, bits: bits, unsigned: unsigned, limit: math.Ldexp(1, bits)}
}

var (
	cInt, cUnsigned      = cInteger("int", "i4", 32, false), cInteger("unsigned", "u4", 32, true)
	cLong, cUnsignedLong = cInteger("long", "i8", 64, false), cInteger("unsigned long", "u8", 64, true)
	cFloat               = &kind{name: "float", tag: "r4", bits: 32, real: true, limit: realLimit}
	cDouble              = &kind{name: "double", tag: "r8", bits: 64, real: true, limit: realLimit}
	cKinds               = []*kind{
		cInteger("signed char", "i1", 8, false), cInteger("unsigned char", "u1", 8, true),
		cInteger("short", "i2", 16, false), cInteger("unsigned short", "u2", 16, true),
		cInt, cUnsigned, cLong, cUnsignedLong, cFloat, cDouble,
	}
)

var cSyntax = &syntax{
	assign: "%s = %s;", ifThen: "if (%s) {", orElse: "} else {", endIf: "}", while: "while (%s) {", endLoop: "}", and: "&&",
	exit: "if (%s) break;", cycle: "if (%s) continue;", jump: "if (%s) goto L%d;", label: "L%d: ;",
	open: "[", separator: "][", close: "]",
	counted: func(index, from, to string, step int) string {
		switch {
		case step == 1:
			return fmt.Sprintf("for (%s = %s; %[1]s < %[3]s+1; %[1]s++) {", index, from, to)
		case step > 0:
			return fmt.Sprintf("for (%s = %s; %[1]s <= %[3]s; %[1]s += %[4]d) {", index, from, to, step)
		}
		return fmt.Sprintf("for (%s = %s; %[1]s >= %[3]s; %[1]s -= %[4]d) {", index, from, to, -step)
	},
}

const cPrelude = `#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static unsigned long bits(double x) { unsigned long u = 0; if (x != 0) memcpy(&u, &x, 8); return u; }
static int opaque(int n) { volatile int v = n; return v; }
#define DEFINE(T, tag, scale, hash) \
  static void fill_##tag(void *p, int n, int s) { for (T *a = p; n--; s = (s * 75 + 74) % 65537) *a++ = (s % 199 - 99) * scale; } \
  static void show_##tag(const char *name, const void *p, int n) { \
    unsigned long h = 0; \
    for (const T *a = p; n--; a++) h = h * 31 + hash(*a); \
    printf("%s %lx\n", name, h); \
  }
`

// C returns a file with the programs of count seeds, from first on.
func C(first, count int) string {
	var out strings.Builder
	out.WriteString(cPrelude)
	for _, k := range cKinds {
		scale, hash := "1", "(unsigned long)"
		if k.real {
			scale, hash = "0.37", "bits"
		}
		fmt.Fprintf(&out, "DEFINE(%s, %s, %s, %s)\n", k.name, k.tag, scale, hash)
	}
	for seed := first; seed < first+count; seed++ {
		c := &cProgram{generator: newGenerator(seed, cSyntax, &out)}
		c.language = c
		c.write()
	}
	out.WriteString("int main(void) {\n")
	for seed := first; seed < first+count; seed++ {
		fmt.Fprintf(&out, "  p%d();\n", seed)
	}
	return out.String() + "  return 0;\n}\n"
}

type cProgram struct {
	*generator
	result  *kind    // of the function, once it may be called
	operand variable // the array parameter of the procedure
	inMain  bool
}

func (c *cProgram) anyKind() *kind {
	return pick(c.generator, cInt, cDouble, cFloat, pick(c.generator, cKinds...), pick(c.generator, cKinds...))
}

func (c *cProgram) locals() {
	c.line("  %s i, j, k;", pick(c.generator, "int", "int", "long", "short"))
}

func (c *cProgram) write() {
	c.function()
	c.procedure()
	fields := c.structure()
	c.variables, c.inMain = nil, true
	c.line("static void p%d(void) {", c.seed)
	c.locals()
	n := c.between(1, 9)
	c.indices = []index{{"n", span{n, n}}}
	c.indent++
	c.line("int n = opaque(%d);", n)
	c.line("%s *heap = malloc(%d * sizeof *heap);", c.operand.kind.name, c.operand.size()+4)
	c.fill(variable{name: "heap", kind: c.operand.kind, dims: []span{{0, c.operand.size() + 3}}})
	for i := range 3 {
		scalar := variable{name: fmt.Sprint("v", i), kind: c.anyKind()}
		c.line("%s %s = %s;", scalar.kind.name, scalar.name, c.fit(c.constant(), scalar.kind))
		array := variable{name: fmt.Sprint("a", i), kind: c.anyKind(), dims: c.shape(func() int { return 0 })}
		extents := ""
		for _, d := range array.dims {
			extents += fmt.Sprintf("[%d]", d.count())
		}
		c.line("%s%s %s%s;", pick(c.generator, "", "static "), array.kind.name, array.name, extents)
		c.variables = append(c.variables, scalar)
		c.fill(array)
	}
	c.line("struct s%d s = {1, 2, 3, {4, 5}}, t[3] = {s, {.x = 6}, s};", c.seed)
	c.variables = append(c.variables, fields...)
	shown := c.variables
	offset := c.between(0, 4)
	c.line("%s *alias = heap + %d;", c.operand.kind.name, offset)
	c.variables = append(c.variables, variable{name: "alias", kind: c.operand.kind, dims: []span{{-offset, c.operand.size() + 3 - offset}}},
		variable{name: "t", kind: fields[0].kind, dims: []span{{0, 2}}, component: ".x"})
	c.indent--
	c.block(0, 8)
	for _, v := range shown {
		if v.kind.tag == "" {
			c.line(`  printf("%d %s %%d\n", %[2]s);`, c.seed, v.name)
		} else {
			c.line(`  show_%s("%d %s", %s%[3]s, %[5]d);`, v.kind.tag, c.seed, v.name, map[bool]string{true: "&"}[v.dims == nil], v.size())
		}
	}
	c.line(`  for (i = 0; i < 3; i++) show_%s("%d t", &t[i].x, 1);`, fields[0].kind.tag, c.seed)
	c.line("  free(heap);\n}")
}

func (c *cProgram) fill(array variable) {
	c.line("fill_%s(%s, %d, %d);", array.kind.tag, array.name, array.size(), c.IntN(9999))
	c.variables = append(c.variables, array)
}

// function writes a function without side effects, for use in expressions.
func (c *cProgram) function() {
	result := c.anyKind()
	c.variables = []variable{{name: "x", kind: cDouble}, {name: "y", kind: cInt}}
	c.line("static %s f%d(double x, int y) {", result.name, c.seed)
	c.locals()
	c.block(2, 1)
	c.line("  return %s;\n}", c.fit(c.expression(2), result))
	c.result = result
}

// procedure writes a function that changes an array through two pointers, which may overlap.
func (c *cProgram) procedure() {
	c.operand = variable{name: "p", kind: c.anyKind(), dims: []span{{0, c.between(8, 24)}}}
	c.variables = []variable{c.operand, {name: "q", kind: c.operand.kind, dims: c.operand.dims}, {name: "x", kind: cDouble}}
	c.line("static void g%d(%s *p, %[2]s q[], double x) {", c.seed, c.operand.kind.name)
	c.locals()
	c.indent++
	c.loop(1)
	c.indent--
	c.line("}")
}

// structure declares a structure and a function that takes and returns one. It
// returns the members of the variable s.
func (c *cProgram) structure() []variable {
	low, high := c.between(2, 12), c.between(3, 14)
	fields := []variable{
		{name: "s.x", kind: c.anyKind()},
		{name: "s.low", kind: cInteger("", "", low, true)},
		{name: "s.high", kind: cInteger("", "", high, false)},
		{name: "s.a", kind: c.anyKind(), dims: []span{{0, c.between(2, 8)}}},
	}
	c.line("struct s%d { %s x; unsigned low : %d; int high : %d; %s a[%d]; };",
		c.seed, fields[0].kind.name, low, high, fields[3].kind.name, fields[3].size())
	c.variables = fields
	c.line("static struct s%d h%[1]d(struct s%[1]d s) {", c.seed)
	c.block(maxDepth, 2)
	c.line("  return s;\n}")
	return fields
}

func (c *cProgram) assignment() {
	target := c.element(pick(c.generator, c.variables...))
	switch k := target.kind; {
	case k.real || !c.oneIn(3):
		c.line("%s = %s;", target.text, c.fit(c.expression(c.between(1, 3)), k))
	case k.bits >= 32 && !k.unsigned:
		c.line("%s %s= %s;", target.text, pick(c.generator, "^", "|", "&"), c.integer(2).text)
	case c.oneIn(3):
		c.line(pick(c.generator, "%s++;", "--%s;", "%s >>= 1;", "%s /= 3;"), target.text)
	default:
		c.line("%s %s= (unsigned)%s;", target.text, pick(c.generator, "+", "-", "*", "^"), c.integer(2).text)
	}
}

func (c *cProgram) special(depth int) {
	record := func() string { return pick(c.generator, "s", "t["+c.affine(span{0, 2})+"]") }
	switch choice := c.IntN(5); {
	case choice == 0:
		c.line("switch (%s) {", c.wrapped(span{-1, 4}))
		for _, label := range c.Perm(5)[:3] {
			c.line("%s:", [...]string{"default", "case -1", "case 0", "case 1: case 2", "case 4"}[label])
			c.block(depth+1, 1)
			if !c.oneIn(3) {
				c.line("  break;")
			}
		}
		c.line("}")
	case choice == 1:
		target := c.element(pick(c.generator, c.variables...))
		c.line("(void)(%s %s (%s = %s));", c.condition(1), pick(c.generator, "&&", "||"), target.text, c.fit(c.expression(1), target.kind))
	case !c.inMain:
		c.assignment()
	case choice == 2:
		c.line("g%d(heap + (%s), &heap[%s], %s);", c.seed, c.affine(span{0, 4}), c.affine(span{0, 4}), c.fit(c.expression(1), cDouble))
	case choice == 3:
		c.line("%s = h%d(%s);", record(), c.seed, record())
	default:
		c.line("%s = %s;", record(), record())
	}
}
