package catalog_test

import (
	"path/filepath"
	"strings"
	"testing"

	"swsim/internal/diag"
	"swsim/internal/driver/build"
	"swsim/internal/ir"
	"swsim/internal/rt"
	"swsim/internal/rt/catalog"
)

// A misspelt row would leave its function with no effects and no scope, unnoticed.
func TestEachRowNamesAFunction(t *testing.T) {
	for _, name := range catalog.Names() {
		prefix, isFamily := strings.CutSuffix(name, "*")
		found := rt.Defines(name) || isFamily && rt.Defines(prefix+"cycle_count") || strings.HasPrefix(name, "_check_")
		for _, library := range rt.Libraries() {
			for defined := range library.Functions {
				found = found || isFamily && strings.HasPrefix(defined, prefix)
			}
		}
		if !found {
			t.Errorf("no library defines %s", name)
		}
	}
}

func TestCompiledCallsFitTheSignatures(t *testing.T) {
	paths, _ := filepath.Glob("../../../testprogs/[cfl]*/*.*[0c]")
	checked := map[string]bool{}
	for _, path := range paths {
		built, _ := build.Build([]string{path}, new(build.Options), new(diag.List))
		if built == nil {
			continue
		}
		for _, f := range built.Program.Funcs {
			ir.Walk(f.Body, func(s ir.Stmt) bool {
				call, isCall := s.(*ir.Call)
				if !isCall {
					return true
				}
				params := catalog.Lookup(call.Func).Params
				for i, arg := range call.Args[:min(len(call.Args), len(params))] {
					checked[call.Func] = true
					if !params[i].Takes(arg.Type()) {
						t.Errorf("%s: argument %d of %s is %v", call.Pos, i+1, call.Func, arg.Type())
					}
				}
				return true
			})
		}
	}
	if len(checked) < 50 {
		t.Errorf("only %d functions are called", len(checked))
	}
}
