package lir_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"swsim/internal/compile/instrument"
	"swsim/internal/compile/lir"
	"swsim/internal/diag"
	"swsim/internal/driver/build"
	"swsim/internal/ir"
)

func prepare(path string, options lir.Options) (funcs []*lir.Func) {
	built, _ := build.Build([]string{path}, new(build.Options), new(diag.List))
	if built == nil {
		return nil
	}
	own := map[string]*ir.Func{}
	for _, f := range built.Program.Funcs {
		own[f.Name] = f
	}
	for _, f := range built.Program.Funcs {
		funcs = append(funcs, instrument.Prepare(f, func(name string) *ir.Func { return own[name] }, options))
	}
	return funcs
}

func TestPassesKeepTheRules(t *testing.T) {
	paths, _ := filepath.Glob("../../../testprogs/*/*.*[0c]")
	vectors := 0
	for _, options := range []lir.Options{{}, {LessCode: true}, {Debug: true, NoInline: true}, {Profile: true}} {
		for _, path := range paths {
			for _, f := range prepare(path, options) {
				if err := lir.Verify(f); err != nil {
					t.Errorf("with %+v: %v", options, err)
				}
				text := lir.Print(f)
				if strings.Contains(text, "*lir.") || strings.Contains(text, "*ir.") {
					t.Errorf("%s has a node that cannot be printed:\n%s", path, text)
				}
				vectors += strings.Count(text, "vector of")
			}
		}
	}
	if vectors < 100 {
		t.Errorf("only %d loops have vectors", vectors)
	}
}

// scale returns a function with a guard, a fast loop, vectors and a while loop.
func scale(t *testing.T) *lir.Func {
	path := filepath.Join(t.TempDir(), "a.c")
	const text = "double a[99], b[99];\nint main(void) {\nfor (int i = 0; i < 99; i++) a[i] = 2 * b[i];\nwhile (a[0] < 1) a[0]++;\n}\n"
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return prepare(path, lir.Options{})[0]
}

func TestPrintShowsBothVersions(t *testing.T) {
	text := lir.Print(scale(t))
	for _, want := range []string{"probe(", "writes of a: 8 bytes at ", "strides (8), counts (99)", "vector of 2 lanes", "+0] = mul(2, [", "check(a[i64(i)]) = mul(2, check(b[i64(i)]))"} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from\n%s", want, text)
		}
	}
}

func TestVerifyFindsBrokenRules(t *testing.T) {
	without := func(drop func(ir.Stmt) bool) func(ir.Stmt) []ir.Stmt {
		return func(s ir.Stmt) []ir.Stmt {
			if drop(s) {
				return nil
			}
			return []ir.Stmt{s}
		}
	}
	for want, damage := range map[string]func(ir.Stmt) []ir.Stmt{
		"a jump must go":   without(func(s ir.Stmt) bool { _, is := s.(*ir.Label); return is }),
		"must charge time": without(func(s ir.Stmt) bool { _, is := s.(*lir.Charge); return is }),
		"a guard has set":  without(func(s ir.Stmt) bool { a, is := s.(*ir.Assign); return is && a.Dst.Scalar == ir.I32 }),
		"nothing may wait": func(s ir.Stmt) []ir.Stmt { return []ir.Stmt{s, &ir.Call{Func: "puts"}} },
	} {
		f := scale(t)
		f.Body = ir.Rewrite(f.Body, damage)
		if err := lir.Verify(f); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
