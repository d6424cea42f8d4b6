package main

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func kernelDirs() []string {
	dirs, _ := filepath.Glob("../../testprogs/kernels/*")
	return dirs
}

// TestEveryFaultIsFound judges one harmful mutant of each pattern, which is all that CI has time for.
func TestEveryFaultIsFound(t *testing.T) {
	byFault := map[*fault]*mutant{}
	for _, dir := range kernelDirs() {
		k, err := readKernel(dir)
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range k.allMutants() {
			if byFault[m.fault] == nil && !m.isHarmless() {
				byFault[m.fault] = m
			}
		}
	}
	for i, f := range faults {
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			m := byFault[&faults[i]]
			if m == nil {
				t.Fatalf("no kernel matches %s", f.pattern)
			}
			chips := m.kernel.chips()
			v, _, err := m.judge(t.Context(), chips[i%len(chips)])
			if err != nil || v != found && v != explored {
				t.Errorf("%s: %s, %v", m, v, err)
			}
		})
	}
}

// TestHardMutants pins those that only a rule of their own finds, and one that must stay clean.
func TestHardMutants(t *testing.T) {
	hard := regexp.MustCompile(`(columns.slave.f90:18|matvec.slave.c:25): length-in-elements on sw26010$|matvec.*(no-barrier|no-receive)|` +
		`ring.host.c.*no-join|server.host.c.*(no-poll|no-join|not-volatile) on sw26010$`)
	var out strings.Builder
	s := &survey{only: hard, out: &out, counts: map[verdict]int{}}
	for _, name := range []string{"columns", "matvec", "ring", "server"} {
		if err := s.judgeKernel(t.Context(), "../../testprogs/kernels/"+name); err != nil {
			t.Fatal(err)
		}
	}
	if out.Len() > 0 || s.counts[found] != 8 || s.counts[harmless] != 3 {
		t.Errorf("%v\n%s", s.counts, &out)
	}
}

func TestAFindingOnAnotherLineDoesNotCount(t *testing.T) {
	const text = "int a[2];\nint main(void) {\n    int n = 0;\n    return a[n + 2];\n}\n"
	k := &kernel{sources: map[string]string{"a.c": text}}
	f := edit("other-value", editedLines, `n = 0`, `n = 1`)
	if v, _, err := k.mutants("a.c", &f)[0].judge(t.Context(), "sw26010"); v != wrongLine {
		t.Errorf("%s, %v", v, err)
	}
}
