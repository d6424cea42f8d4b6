package build

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/ir/irtext"
	"swsim/internal/ir/link"
)

var includeLine = regexp.MustCompile(`(?im)^.*include.*$`)

// fuzzLanguage mutates the small test programs that match pattern. Whatever
// builds without an error must be IR that can be saved and read again.
func fuzzLanguage(f *testing.F, pattern, name string) {
	const largestSeed = 700
	paths, _ := filepath.Glob(filepath.Join("../../../testprogs/*", pattern))
	for _, path := range paths {
		if text, err := os.ReadFile(path); err == nil && len(text) <= largestSeed {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		text = includeLine.ReplaceAll(text, nil) // it would read files of the host
		var diags diag.List
		opts := &Options{Partial: func(link.Undefined) {}}
		units := Compile([]Input{{File: source.NewFile(name, text), Kind: KindOf(name)}}, opts, &diags)
		if diags.HasErrors() {
			return
		}
		prog := Link(units, opts, &diags)
		if diags.HasErrors() {
			return
		}
		if Lower(prog, opts, &diags); diags.HasErrors() {
			return
		}
		saved := irtext.Print(&irtext.File{Program: prog}, irtext.PrintOptions{})
		if irtext.Parse(source.NewFile("t.ir", saved), &diags) == nil {
			t.Errorf("its IR is refused: %s", diags.Findings[len(diags.Findings)-1].Message)
		}
	})
}

func FuzzC(f *testing.F) { fuzzLanguage(f, "*.c", "t.c") }

func FuzzFortran(f *testing.F) { fuzzLanguage(f, "*.f90", "t.f90") }
