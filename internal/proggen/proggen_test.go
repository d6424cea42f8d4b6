package proggen

import (
	"bytes"
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// A long run: go test ./internal/proggen -timeout 0 -programs 5000
var (
	programs  = flag.Int("programs", 25, "how many programs to compare in each language")
	firstSeed = flag.Int("seed", 0, "the seed of the first program")
	keep      = flag.String("keep", "", "a folder that keeps the generated files")
)

// batch is the number of programs in one file.
const batch = 100

// patience ends a command that hangs.
const patience = 90 * time.Second

func run(t *testing.T, dir string, command ...string) (stdout, stderr string) {
	t.Helper()
	var out, errs bytes.Buffer
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &out, &errs
	if err := cmd.Run(); err != nil {
		t.Fatalf("%s: %v\n%.2000s", strings.Join(command, " "), err, errs.String())
	}
	return out.String(), errs.String()
}

// host runs the programs on one CPE, where other checks apply and the stack is in LDM.
const host = `#include <athread.h>
extern SLAVE_FUN(programs_)();
int main(void) {
    athread_init();
    athread_create(0, programs_, 0);
    athread_wait(0);
    return 0;
}
`

var asKernel = strings.NewReplacer("int main(", "int programs_(", "program main", "subroutine programs")

func write(t *testing.T, dir, name, text string) string {
	path, err := filepath.Abs(filepath.Join(dir, name))
	if err == nil {
		err = os.WriteFile(path, []byte(text), 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAgainstCompilers(t *testing.T) {
	swsim := filepath.Join(t.TempDir(), "swsim.exe")
	if out, err := exec.Command("go", "build", "-o", swsim, "swsim/cmd/swsim").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, language := range []struct {
		extension string
		generate  func(first, count int) string
		compiler  []string
	}{
		{"c", C, []string{"gcc", "-fsigned-char"}},
		{"f90", Fortran, []string{"gfortran", "-ffree-line-length-none"}},
	} {
		for first, end := *firstSeed, *firstSeed+*programs; first < end; first += batch {
			name := fmt.Sprintf("from%d.%s", first, language.extension)
			t.Run(name, func(t *testing.T) {
				if _, err := exec.LookPath(language.compiler[0]); err != nil {
					t.Skipf("needs %s", language.compiler[0])
				}
				dir, text := t.TempDir(), language.generate(first, min(batch, end-first))
				sources := cmp.Or(*keep, dir)
				source, reference := write(t, sources, name, text), filepath.Join(dir, "reference.exe")
				run(t, dir, append(language.compiler, "-w", "-ffp-contract=off", source, "-o", reference, "-lm")...)
				want, _ := run(t, dir, reference)
				for _, side := range [][]string{
					{"MPE", source},
					{"CPE", write(t, sources, "host.c", host), "--slave", write(t, sources, "cpe_"+name, asKernel.Replace(text))},
				} {
					t.Run(side[0], func(t *testing.T) {
						got, findings := run(t, dir, append([]string{swsim, "run"}, side[1:]...)...)
						if findings != "" {
							t.Errorf("false alarm:\n%.2000s", findings)
						}
						compare(t, strings.Split(got, "\n"), strings.Split(want, "\n"))
					})
				}
			})
		}
	}
}

// compare reports the first variable that differs in each program.
func compare(t *testing.T, got, want []string) {
	if len(got) != len(want) {
		t.Fatalf("got %d lines, want %d", len(got), len(want))
	}
	reported := ""
	for i := range want {
		if seed, _, _ := strings.Cut(want[i], " "); got[i] != want[i] && seed != reported {
			reported = seed
			t.Errorf("got %q, want %q; to see the program, add -seed %s -programs 1 -keep DIR", got[i], want[i], seed)
		}
	}
}

func TestAProgramDependsOnlyOnItsSeed(t *testing.T) {
	for end, generate := range map[string]func(first, count int) string{"int main": C, "program main": Fortran} {
		prelude, _, _ := strings.Cut(generate(0, 0), end)
		alone, _, _ := strings.Cut(strings.TrimPrefix(generate(7, 1), prelude), end)
		if alone == "" || !strings.Contains(generate(5, 4), alone) {
			t.Errorf("program 7 differs in a batch:\n%s", alone)
		}
	}
}
