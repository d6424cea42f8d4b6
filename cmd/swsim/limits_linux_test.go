package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// numbered repeats a format, which may use a number and its successor.
func numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i, i+1)
	}
	return text.String()
}

// Each input is refused by name or simply runs, under a cap on time and memory.
func TestHugeInputs(t *testing.T) {
	const cpuSeconds, maxKB = "60", 2 << 20
	repeat := strings.Repeat
	for _, c := range []struct{ name, text, want string }{
		{"parentheses.c", "int x = " + repeat("(", 20000) + "1" + repeat(")", 20000) + ";", "deeper than the limit of 10000"},
		{"itself.c", `#include "itself.c"`, "limit of 10000 #includes"},
		{"array.c", "double a[1L << 34]; int main() { return a[1]; }", "the static variables take"},
		{"offset.f90", "real a(9)\ndo i = 1, 9\na(i + 2147483000_8) = a(i)\nend do\nend", "[out-of-bounds]"},
		{"long.f90", "real a(100)\nk = 1\na = 1\n" + numbered("a(mod(k + %d, 99) + 1) = a(mod(k * %d, 99) + 1)\n", 5000) + "print *, 'done'\nend", "done"},
		{"constructs.f90", repeat("if (x > 0) then\n", 2000) + repeat("end if\n", 2000) + "end", "deeper than the limit of 500"},
		{"itself.f90", "include 'itself.f90'\n", "includes nest deeper"},
		{"macros.F90", "#define M0 1\n" + numbered("#define M%[2]d M%[1]d+M%[1]d\n", 40) + "print *, M40\nend", "limit of 1 MB"},
		{"functions.f90", "f0(x) = x\n" + numbered("f%[2]d(x) = f%[1]d(x) + f%[1]d(x + 1)\n", 40) + "print *, f40(1.0)\nend", "expand past the limit"},
		{"data.f90", "integer a(400000000)\ndata (a(i), i = 1, 400000000) / 400000000*1 /\nend", "limit of 4194304"},
		{"errors.f90", "implicit none\n" + numbered("u%d = %d\n", 3000) + "end", "2000 more"},
	} {
		path := filepath.Join(t.TempDir(), c.name)
		if err := os.WriteFile(path, []byte(c.text), 0o666); err != nil {
			t.Fatal(err)
		}
		cmd := exec.Command("sh", "-c", `ulimit -t "$0" && exec swsim run "$1"`, cpuSeconds, path)
		out, err := cmd.CombinedOutput()
		if !strings.Contains(string(out), c.want) {
			t.Errorf("%s: want %q, got %v and\n%s", c.name, c.want, err, out[max(0, len(out)-500):])
		} else if used := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss; used > maxKB {
			t.Errorf("%s took %d MB", c.name, used>>10)
		}
	}
}
