package acc_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"swsim/cpe"
	"swsim/internal/acc"
	"swsim/internal/diag"
	"swsim/internal/driver/build"
	"swsim/internal/ir"
	"swsim/internal/ir/link"
	"swsim/sim"
)

func save(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// compile returns the linked program, or nil after an error.
func compile(t testing.TB, paths []string, diags *diag.List) *ir.Program {
	t.Helper()
	options := new(build.Options)
	inputs, err := build.Read(paths, options, diags)
	if err != nil {
		t.Fatal(err)
	}
	units := build.Compile(inputs, options, diags)
	if diags.HasErrors() {
		return nil
	}
	return build.Link(units, options, diags)
}

// lower compiles and links files, and lowers their directives.
func lower(t testing.TB, paths []string, opts acc.Options, diags *diag.List) (*ir.Program, []*acc.Region) {
	t.Helper()
	prog := compile(t, paths, diags)
	if prog == nil {
		return nil, nil
	}
	opts.LDMSize = cpe.SW26010.LDMSize
	return prog, acc.Lower(prog, opts, diags)
}

// runFile returns what a program prints, and its findings.
func runFile(t testing.TB, path string, opts acc.Options) (string, []*diag.Finding) {
	t.Helper()
	var stdout bytes.Buffer
	var diags diag.List
	if prog, _ := lower(t, []string{path}, opts, &diags); !diags.HasErrors() {
		result, err := sim.Run(t.Context(), link.Prune(prog, link.Main), sim.Config{Chip: cpe.SW26010, Args: []string{path},
			Ranks: 1, CPEs: cpe.CPEs, Stdin: strings.NewReader(""), Stdout: &stdout, Stderr: &stdout})
		if err != nil {
			t.Fatal(err)
		}
		diags.Merge(&result.Findings)
	}
	return stdout.String(), diags.Sorted()
}

func run(t testing.TB, name, text string) (string, []*diag.Finding) {
	t.Helper()
	return runFile(t, save(t, name, text), acc.Options{})
}

func describe(findings []*diag.Finding) (text string) {
	for _, f := range findings {
		text += fmt.Sprintf("%d: %s: %s [%s]; fix: %s\n", f.Pos.Line, f.Severity, f.Message, f.Code, f.Fix)
	}
	return text
}
