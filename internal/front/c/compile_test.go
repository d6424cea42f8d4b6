package c

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/front/c/syntax"
	"swsim/internal/ir"
	"swsim/internal/ir/irtext"
)

// compile returns the unit of a program, and its findings one to a line.
func compile(t *testing.T, text string, options Options) (*ir.Unit, string) {
	var diags diag.List
	unit := Compile(source.NewFile("t.c", []byte(text)), options, &diags)
	var lines []string
	for _, f := range diags.Sorted() {
		line := fmt.Sprintf("%d:%d: %s", f.Pos.Line, f.Pos.Col, f.Message)
		if f.Code != diag.Compile {
			line += fmt.Sprintf(" [%s]", f.Code)
		}
		if f.Fix != "" {
			line += " (" + f.Fix + ")"
		}
		lines = append(lines, line)
	}
	if err := irtext.Verify(&irtext.File{Units: []*ir.Unit{unit}}); err != nil && !diags.HasErrors() {
		t.Fatalf("%s\nbad IR: %v", text, err)
	}
	return unit, strings.Join(lines, "\n")
}

func mustCompile(t *testing.T, text string, options Options) *ir.Unit {
	t.Helper()
	unit, findings := compile(t, text, options)
	if findings != "" {
		t.Fatalf("%s\n%s", text, findings)
	}
	return unit
}

func TestErrors(t *testing.T) {
	for _, test := range []struct{ text, want string }{
		{"int f() { int x = 1\n return x; }", "1:20: expected ';' before 'return'"},
		{"void f(uint64_t *x) {}", "1:8: unknown type name 'uint64_t' (include <stdint.h>)"},
		{"int f() { return (foo *)0; }", "1:19: unknown type name 'foo'"},
		{"int a[2] = {1，2};", "1:14: full-width character '，' in code (write ,)"},
		{"#pragma\u3000acc wait", "1:1: a full-width or no-break space hides this #pragma acc: write an ordinary space"},
		{"int x = (1 +;", "1:13: expected an expression before ';'"},
		{"int f() { if (1) {\n}", "2:2: expected '}' at the end of the file"},
		{"int x = 1));", "1:10: expected ';' before ')'"},
		{"int x = sizeof(int[2]", "1:22: expected ')' at the end of the file"},
		{"struct s { int a; }\nint main() {}", "1:20: expected ';' before 'int'"},
		{"char c = 'a;", "1:10: missing terminating ' character"},
		{"int x; /* open", "1:8: unterminated /* comment"},
		{"#error don't", "1:2: #error don't"},
		{"#define F(a, b, c) a b c\nint x = F(g(1, ','), /* , */\n2);", "2:9: too few arguments to the macro 'F': expected 3, have 2"},
		{"#define F(a, b) a b\nint x = F(1,);\n#define G(a) a\nint y = G(1);\n#undef G\n#define G(a, b)", ""},
		{"_Float16 s; void f() {\n#pragma acc parallel loop reduction(+:s)\nfor (int i = 0; i < 4; i++) s += i; }", "2:39: a reduction of type '_Float16' is not supported [unsupported]"},
		{"#include <simd.h>\nvoid f(doublev4 d, intv8 i) { d = i;\nd = (doublev4)i; }", "2:33: cannot convert 'intv8' to 'doublev4': vectors of integers and of reals do not mix"},
		{"#include <simd.h>\nvoid f(doublev4 d, float *p, void *any) { simd_load(d, any);\nsimd_store(d, p); }", "3:1: a vector of type 'doublev4' cannot be loaded or stored through a 'float *'"},
		{"#endif", "1:1: #endif without #if"},
		{"#defien A", "1:2: invalid preprocessing directive #defien A"},
		{`#include "no.h"`, "1:10: 'no.h' file not found (name its folder with -I)"},
		{"#include <vector>", "1:10: C++ is not supported [unsupported]"},
		{"int f() { goto end; }", "1:11: use of undeclared label 'end'"},
		{"int f() { int count; return cuont + cuont; }", "1:29: use of undeclared identifier 'cuont' (did you mean 'count'?)"},
		{"int f(int); int g() { f(1, 2);\nf(); }", "1:28: too many arguments to 'f': expected 1, have 2\n2:1: too few arguments to 'f': expected 1, have 0"},
		{"struct s { int size; } v; int f() { return v; }", "1:44: cannot convert 'struct s' to incompatible type 'int'"},
		{"struct s { int size; } *p; int f() { return p->sise; }", "1:48: no member named 'sise' in 'struct s' (did you mean 'size'?)"},
		{"const int x; void f() { x = 1; }", "1:27: cannot assign to 'x', which has const-qualified type 'const int'"},
		{"void f(double x, int (*p)[2]) { x % p; }", "1:35: invalid operands to binary '%' ('double' and 'int (*)[2]')"},
		{"int g() { return f(); } double f() { return 1; }", "1:32: conflicting types for 'f'"},
		{"int x = 1; int x = 2;", "1:16: redefinition of 'x'"},
		{"int n, x = n;", "1:12: initializer element is not a compile-time constant"},
		{"void f(int i) { switch (i) { case 1:; case 0 ... 2:; } }", "1:30: duplicate case value '1'"},
		{"void f() { int a[-1]; a[0] = 1; }", "1:18: array has a negative size"},
		{"void f() { __int128 x = 1; }", "1:25: the type '__int128' is not supported [unsupported]"},
		{"void f() { void g() {} g(); }", "1:17: the nested function 'g' is not supported [unsupported]"},
		{"long double x, *y = (long double *)0;", "1:1: long double has the size and precision of double in swsim [unsupported]"},
		{`void f() { asm("frob $1"); }`, "1:12: the instruction 'frob $1' is not supported [unsupported] (no public source defines it: write it in C, or with the functions of simd.h)"},
		{"#define N 2\nvoid f() {\n#pragma acc parallel loop tile(N) \\\n  copy(b)\nfor (int i = 0; i < 4; i++); }", "4:8: b is not declared"},
		{"void f() {\n#pragma acc parallel loop\n{} }", "2:13: the directive parallel loop must be followed by a for loop"},
		{"void f() {\n#pragma acc parallel\n}", "3:1: expected a statement after the directive"},
		{"int x = " + strings.Repeat("(", 20000), "1:10009: this is nested deeper than the limit of 10000 [limit]"},
		{"#if " + strings.Repeat("(", 200000), "1:1: this condition is longer than the limit of 100000 bytes [limit]"},
		{strings.Repeat("#if 1\n", 20000), "10001:1: #if is nested deeper than the limit of 10000 [limit]"},
		{"struct __attribute__((ms_struct)) s { int a; };", "1:23: the attribute ms_struct is not supported [unsupported]"},
		{"struct s { int a[-1]; }; struct s v;", "1:18: array has a negative size"},
		{"char a[1L << 30][1L << 30];", "1:11: array is larger than the limit of 1024 GB [limit]"},
	} {
		if _, got := compile(t, test.text, Options{}); got != test.want {
			t.Errorf("%.200s\n got: %s\nwant: %s", test.text, got, test.want)
		}
	}
}

func TestLongChainIsRefused(t *testing.T) {
	if _, got := compile(t, "int x = 1"+strings.Repeat("+1", syntax.MaxDepth)+";", Options{}); !strings.HasSuffix(got, "[limit]") {
		t.Errorf("got %q", got)
	}
}

func TestFilesAsSaved(t *testing.T) {
	const clean = "#define N 1 + \\\n 2\nchar s[] = \"a\"; // note\nint f(int *a) {\n#pragma acc parallel loop /* c */ \\\n tile(N)\nfor (int i = 0; i < N; i++) a[i] = 0; }\n"
	print := func(text string) string {
		return string(irtext.Print(&irtext.File{Units: []*ir.Unit{mustCompile(t, text, Options{})}}, irtext.PrintOptions{}))
	}
	for name, text := range map[string]string{
		"CRLF":                   strings.ReplaceAll(clean, "\n", "\r\n"),
		"BOM":                    "\xef\xbb\xbf" + clean,
		"GBK":                    strings.ReplaceAll(clean, "note", "\xd6\xd0\xce\xc4"),
		"no final newline":       strings.TrimSpace(clean),
		"blank after backslash":  strings.ReplaceAll(clean, "\\\n", "\\ \t\n"),
		"prose in skipped lines": clean + "#if 0\ndon't 中文\n#endif",
	} {
		if print(text) != print(clean) {
			t.Errorf("%s changes the result", name)
		}
	}
}

func TestIncludes(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"once.h": "#pragma once\n#include \"inner.h\"\nint once = INNER;", "inner.h": "#define INNER __LINE__", "self.h": `#include "self.h"`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	options := Options{IncludeDirs: []string{dir}, Defines: []string{"A", "B=2"}}
	unit := mustCompile(t, "#include <once.h>\n#include \"once.h\"\n_Static_assert(A + B == 3, \"\");", options)
	if g := unit.Globals[0]; g.Init[0].Data[0] != 3 || g.Pos.Line != 3 || filepath.Base(g.Pos.Filename()) != "once.h" {
		t.Errorf("once is %v at %v", g.Init, g.Pos)
	}
	if _, got := compile(t, "#include <self.h>", options); !strings.Contains(got, "include itself") {
		t.Errorf("got %q", got)
	}
}

func TestStorage(t *testing.T) {
	unit := mustCompile(t, `#include <slave.h>
		__thread_local char a[3]; __thread_kernel("k") int b; __thread int c = 1; extern int d, ignored;
		static __thread_local double unused[9000];
		static void never() { missing(); }
		int f() { return d; }`, Options{})
	var got []string
	for _, g := range unit.Globals {
		if !syntax.InLibrary(g.Pos) {
			got = append(got, fmt.Sprint(g.Name, " ", g.Linkage, g.Space, g.Overlay, " ", g.Size, g.Align))
		}
	}
	want := []string{
		fmt.Sprint("a ", ir.Common, ir.LDM, " 3 32"), fmt.Sprint("b ", ir.Common, ir.LDM, "k 4 4"),
		fmt.Sprint("c ", ir.Exported, ir.Private, " 4 4"), fmt.Sprint("d ", ir.Imported, ir.Default, " 4 4"),
	}
	if fmt.Sprint(got) != fmt.Sprint(want) || unit.Side != ir.CPE || len(unit.Funcs) != 1 {
		t.Errorf("got %q, side %d, %d functions; want %q", got, unit.Side, len(unit.Funcs), want)
	}
}

func TestCountedLoops(t *testing.T) {
	for loop, want := range map[string]bool{
		"for (i = 0; i < n; i++);":                        true,
		"for (global = n; global >= 0; global -= 2);":     true,
		"for (; n > i; i = i + n) break;":                 true,
		"for (i = 0, n = 1; i < 4; i++, n++);":            true,
		"for (unsigned long k = 0; k < n; ++k);":          true,
		"for (i = 0; i < n; i++) { goto x; x:; }":         true,
		"for (i = 0; i < n; i++) i++;":                    false,
		"for (i = 0; i < g(); i++);":                      false,
		"for (i = 0; i < n; i--);":                        false,
		"for (unsigned k = n; k >= 0; k--);":              false,
		"for (char k = 0; k < n; k++);":                   false,
		"goto x; for (i = 0; i < n; i++) x:;":             false,
		"\n#pragma acc loop\nfor (i = 0; i != g(); i++);": true,
	} {
		unit := mustCompile(t, "int global; void f(int i, int n) {"+loop+"}", Options{})
		if got := ir.Contains[*ir.For](unit.Funcs[0].Body); got != want {
			t.Errorf("%s: counted is %t", loop, got)
		}
	}
}

func TestAccesses(t *testing.T) {
	const declarations = "struct s { int v[4], n, tail[2]; } *p, all[5]; int a[2][3], *q, **pp, (*rows)[3];"
	for access, want := range map[string]string{
		"a[i][i]": "a[<2][<3]", "*(a[i] + 1)": "a[<2][<3]", "q[i]": "q[?]", "*(q + i)": "q[?]", "pp[i + 1][i]": "pp[i+1][?]",
		"rows[i][i]": "rows[?][<3]", "p->v[i]": "p->v[<4]", "p->tail[i]": "p->tail[?]", "all[i].tail[i]": "all[<5].tail[<2]",
	} {
		unit := mustCompile(t, declarations+"void f(int i) {"+access+" = 0; }", Options{})
		ref := unit.Funcs[0].Body[0].(*ir.Assign).Dst
		var extents []string
		for _, index := range ref.Index {
			extent := "?"
			if n, known := ir.IntValue(index.Extent); known {
				extent = fmt.Sprint("<", n)
			}
			extents = append(extents, extent)
		}
		if got := ref.Spell(ir.C, extents); got != want {
			t.Errorf("%s: got %s, want %s", access, got, want)
		}
	}
}

// Damaged programs get findings or valid IR, and never a panic or the parser's internals.
func TestDamagedPrograms(t *testing.T) {
	const damagedCopies = 20
	paths, _ := filepath.Glob("../../../testprogs/c/*.c")
	random, token := rand.New(rand.NewPCG(1, 2)), regexp.MustCompile(`\w+|(?s).`)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for range damagedCopies {
			tokens := token.FindAllString(string(text), -1)
			for range 1 + random.IntN(2) {
				tokens[random.IntN(len(tokens))] = tokens[random.IntN(len(tokens))]
			}
			if _, findings := compile(t, strings.Join(tokens, ""), Options{}); strings.Contains(findings, ".go:") || strings.Contains(findings, "TODO") {
				t.Fatal(findings)
			}
		}
	}
}

func BenchmarkHundredLines(b *testing.B) {
	text := "#include <stdio.h>\n#include <stdlib.h>\n#include <math.h>\n#include <athread.h>\ndouble a[64][64];\nint main() {\n" +
		strings.Repeat("for (int i = 0; i < 64; i++) a[i][1] += sqrt(a[i][0]) * i;\n", 100) + "}"
	for b.Loop() {
		Compile(source.NewFile("t.c", []byte(text)), Options{}, new(diag.List))
	}
}

// doubling returns first, and a line for each level, in which %[1]d is the level and %[2]d the last.
func doubling(first, level string, levels int) string {
	for i := range levels {
		first += fmt.Sprintf("\n"+level, i+1, i)
	}
	return first + "\n"
}

func TestExponentialGrowthIsRefusedOnce(t *testing.T) {
	for _, test := range []struct{ text, want string }{
		{doubling("struct t0 { int x; };", "struct t%d { struct t%d a, b; };", 70) + "struct t70 v;", "16:1: a structure has more than the limit of 65536 members"},
		{doubling("union t0 {};", "union t%d { union t%d a, b; };", 70), "17:1: a structure has more than the limit of 65536 members"},
		{"struct s { char a[1L << 40], b; };", "1:1: a structure is larger than the limit of 1024 GB"},
		{doubling("typedef void (*f0)(int);", "typedef void (*f%d)(f%[2]d, f%[2]d);", 70), "16:26: a function has more than the limit of 65536 parameters"},
		{doubling("#define A0 1 +", "#define A%d A%[2]d A%[2]d", 40) + "int x = A40 1;", "42:9: the macros in this line expand to more than the limit of 2000000 tokens"},
		{"#define D(x) x x\nint x = " + strings.Repeat("D(", 40) + "1 +" + strings.Repeat(")", 40) + " 1;", "the macros in this line expand to more than the limit of 2000000 tokens"},
		{"#define CAT(a, b) a ## b\n#define D(x) CAT(x, x)\nint " + strings.Repeat("D(", 40) + "x" + strings.Repeat(")", 40) + ";", "the macros in this line expand to more than the limit"},
		{"#define S(x) #x\n#define D(x) S(x)\nchar *s = " + strings.Repeat("D(", 40) + "x" + strings.Repeat(")", 40) + ";", "the macros in this line expand to more than the limit"},
		{doubling("#define A0(x) x", "#define A%d(x) A%[2]d(x##x)", 40) + "int A40(y);", "42:5: the macros in this line expand to more than the limit"},
	} {
		if _, got := compile(t, test.text, Options{}); !strings.Contains(got, test.want) || !strings.HasSuffix(got, "[limit]") || strings.Contains(got, "\n") {
			t.Errorf("%.80s\n got: %.400s\nwant: %s", test.text, got, test.want)
		}
	}
}

func TestManyLinesMayExpandFurtherThanOne(t *testing.T) {
	macros := doubling("#define A0", "#define A%d A%[2]d A%[2]d", 10)
	if _, got := compile(t, macros+strings.Repeat("A10 ", 80)+"int x;", Options{}); !strings.HasSuffix(got, "[limit]") {
		t.Errorf("one line gives %q", got)
	}
	mustCompile(t, macros+strings.Repeat("A10\n", 80)+"int x;", Options{})
}

func TestClauseMayNameFaultyGlobal(t *testing.T) {
	unit, _ := compile(t, "void v;\nvoid f() {\n#pragma acc parallel copy(v)\n{} }", Options{})
	if slices.Contains(unit.Funcs[0].Vars, nil) {
		t.Error("the function lists a variable that does not exist")
	}
}

// Without ##, the #if would take the other branch and the name would call no macro.
func TestJoinedTokensAreNotRefused(t *testing.T) {
	text := `#define CAT(a, b) a ## b
#define JOIN(a, b) CAT(a, b) /* it's "#" */
#define NAME(x) # x "#x" /* ## */
#define ONE1 1
#if !JOIN(ONE, 1)
#include "missing.h"
#error wrong branch
#endif
_Static_assert(sizeof NAME(abc) == 6, "");
int ` + strings.Repeat("JOIN(a, ", 100) + "b" + strings.Repeat(")", 100) + ";\nint *p = &" + strings.Repeat("a", 100) + "b;"
	if _, got := compile(t, text, Options{}); got != "" {
		t.Error(got)
	}
}

func TestTokensDoubledOnTheCommandLineAreRefused(t *testing.T) {
	text := "int " + strings.Repeat("D(", 40) + "y" + strings.Repeat(")", 40) + ";"
	if _, got := compile(t, text, Options{Defines: []string{"CAT(a,b)=a##b", "D(x)=CAT(x,x)"}}); !strings.HasSuffix(got, "[limit]") {
		t.Errorf("got %.400s", got)
	}
}
