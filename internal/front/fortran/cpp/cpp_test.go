package cpp

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
)

// preprocess returns the lines of a file, joined by "|".
func preprocess(file *source.File, opts Options) (string, *diag.List) {
	var diags diag.List
	var lines []string
	opts.Always = true
	r := NewReader(file, opts, &diags)
	for line, ok := r.Next(); ok; line, ok = r.Next() {
		lines = append(lines, string(line.Text)+line.Missing)
	}
	return strings.Join(lines, "|"), &diags
}

func fileOf(lines string) *source.File {
	return source.NewFile("t.F90", []byte(strings.ReplaceAll(lines, "~", "\n")))
}

// The expected texts are those of gfortran -E, without its blank lines. A ~ ends a line.
var expansions = []struct{ in, want string }{
	{"#define N 4~      x = 'ab' // t(N)", "      x = 'ab' // t(4)"},
	{"#define N 4~if (1.eq.N) y = 'N' ! don't N", "if (1.eq.4) y = 'N' ! don't N"},
	{"#define N 4~!$acc loop tile(N)", "!$acc loop tile(4)"},
	{"#define CAT(a,b) a/**/b~CAT(foo,_x) p/**/q", "foo_x pq"},
	{"#define S(x) 'x'~S(hello)", "'hello'"},
	{"#define F(a,b) (a+b)~F(F(1,2), g(3,')'))", "((1+2)+ g(3,')'))"},
	{"#define F(a) [a]~#define G F~G (1) F", "[1] F"},
	{"#define F(a,b) a-b~F(1,~2) z", "1- 2 z"},
	{"#define E() e~E()", "e"},
	{"#define L 1 \\~ + 2~L", "1  + 2"},
	{"a /* one~#error hidden~two */ b", "a  b"},
	{"#define A B~#define B 2~A~#undef B~A", "2|B"},
	{"~x = __LINE__; f = __FILE__", `|x = 2; f = "t.F90"`},
	{"#if 0~#if 1/0~it's~#else~no~#endif~#elif 2 > 1~yes~#else~no~#endif", "yes"},
	{"#define A 3~#if defined A && !defined(B) && A*2 == 0x6 && (B || 1 << 2 == 4)~yes~#endif", "yes"},
	{"#if 0 && 1/0 || (1 ? -1 < 0 : 1%0)~yes~#endif", "yes"},
	{"#ifndef A /* why */~yes~#endif /* A */", "yes"},
}

func TestExpansion(t *testing.T) {
	beyondGfortran := []struct{ in, want string }{
		{"! dir/*.f90~x", "! dir/*.f90|x"},
		{"! \x95\\~x", "! \x95\\|x"},
		{"  #ifdef A~no~  #endif~#define x x+1~x", "x+1"},
	}
	for _, c := range append(beyondGfortran, expansions...) {
		if got, diags := preprocess(fileOf(c.in), Options{}); got != c.want || diags.HasErrors() {
			t.Errorf("%q gives %q and %v, want %q", c.in, got, diags.Findings, c.want)
		}
	}
}

func TestErrors(t *testing.T) {
	doubling := "#define A0 xxxxxxxx~"
	for c := 'A'; c < 'Z'; c++ {
		doubling += "#define " + string(c+1) + "0 " + strings.Repeat(string(c)+"0 ", 4) + "~"
	}
	for in, want := range map[string]string{
		"#if 1":                    "has no #endif",
		"#endif":                   "has no #if",
		"#if 1~#else~#else~#endif": "follows #else",
		"#if 1 +~#endif":           "expected a number",
		"#if 1/0~#endif":           "division by zero",
		"#defin X":                 "unknown preprocessor directive #defin",
		"#error stop here":         "stop here",
		"#pragma acc loop":         "C's form",
		"#include \"absent.h\"":    "cannot find the included file absent.h",
		"#define F(a) a~F(1,2)":    "takes 1 arguments",
		"#define F(a) a~F(1":       "no closing parenthesis",
		"#define F(a) F(a) 1~F(1)": "macros nest deeper",
		doubling + "Z0":            "expand to more than",
		"#if " + strings.Repeat("(", 1000) + "~#endif": "nests deeper",
	} {
		if _, diags := preprocess(fileOf(in), Options{}); len(diags.Findings) != 1 || !strings.Contains(diags.Findings[0].Message, want) {
			t.Errorf("%.40q gives %v, want %q", in, diags.Findings, want)
		}
	}
}

func TestIncludes(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"near.h": "near N", "lib/far.h": "far", "self.h": `#include "self.h"`} {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	opts := Options{IncludeDirs: []string{filepath.Join(dir, "lib")}, Defines: []string{"N=2", "ON"}, Headers: fstest.MapFS{"mpif.h": {Data: []byte("built in")}}}
	main := source.NewFile(filepath.Join(dir, "t.F"), []byte("#include \"near.h\"\n#include <far.h>\n#include \"mpif.h\"\nON"))
	if got, diags := preprocess(main, opts); got != "near 2|far|built in|1" {
		t.Errorf("got %q and %v", got, diags.Findings)
	}
	if _, diags := preprocess(source.NewFile(main.Name, []byte(`#include "self.h"`)), opts); len(diags.Findings) != 1 || diags.Findings[0].Code != diag.Limit {
		t.Errorf("a file that includes itself gives %v", diags.Findings)
	}
}

func TestColumnsSurviveExpansion(t *testing.T) {
	line, _ := NewReader(fileOf("#define N 1000~a = N + /* c */ b"), Options{}, new(diag.List)).Next()
	for text, want := range map[string]int32{"a": 1, "000": 5, "+": 7, "b": 17} {
		if pos := line.Pos(strings.Index(string(line.Text), text)); pos.Line != 2 || pos.Col != want {
			t.Errorf("%s is at %v, want column %d", text, pos, want)
		}
	}
}

func FuzzReader(f *testing.F) {
	for _, c := range expansions {
		f.Add(c.in)
	}
	f.Fuzz(func(t *testing.T, in string) {
		if strings.Contains(in, "include") {
			t.Skip("it would read files of the host")
		}
		file := fileOf(in)
		r := NewReader(file, Options{Always: true}, new(diag.List))
		for line, ok := r.Next(); ok; line, ok = r.Next() {
			if pos := line.Pos(len(line.Text)); pos.Col < 1 || pos.Line < 1 || int(pos.Line) > len(file.Lines()) {
				t.Fatalf("%q ends at %v", line.Text, pos)
			}
		}
	})
}
