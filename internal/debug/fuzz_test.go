package debug_test

import (
	"os"
	"path/filepath"
	"testing"

	"swsim/internal/check"
	"swsim/internal/debug"
	"swsim/internal/diag"
	"swsim/internal/driver/launch"
)

// Both programs stop at line 9, where every variable has a value.
const (
	fuzzedFortran = `program main
  type pair; integer x; real(8) y(2); end type
  type(pair) t(3); real(8) a(4,5); character(6) s; logical l; complex z
  integer, allocatable, target :: b(:); integer, pointer :: p(:), q(:)
  allocate(b(-2:7))
  b = 3; p => b(::2); q => null()
  a = 1.5; s = 'text'; l = .true.; z = (1, 2); i = 2
  t = pair(1, 2d0)
  print *, a, b, p, s, l, z, i, t
end
`
	fuzzedC = `#include <stdlib.h>
typedef struct pair { int x : 3; double y[2]; struct pair *next; } pair;
pair t[3];
int main(void) {
  double a[4][5] = {{1.5}};
  char s[] = "text";
  int i = 2, *b = calloc(10, sizeof *b), *q = 0;
  pair *p = t;
  return a[i][i] + s[i] + b[i] + p->x + !q;
}
`
)

func pausedFrame(f *testing.F, name, text string) *debug.Frame {
	path := filepath.Join(f.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		f.Fatal(err)
	}
	session, err := debug.Open([]string{path}, &launch.Options{Ranks: 1, CPEs: 1}, new(check.Choice), new(diag.List))
	if session == nil {
		f.Fatal("no session: ", err)
	}
	f.Cleanup(func() { session.Close() })
	if _, err := session.Break(name+":9", debug.Filter{Cores: debug.AllCores}); err != nil {
		f.Fatal(err)
	}
	if _, err := session.Continue(f.Context()); err != nil {
		f.Fatal(err)
	}
	frame := session.Top(session.Focus())
	if _, err := frame.Evaluate("a"); err != nil {
		f.Fatal(err)
	}
	return frame
}

// Any text gives a value that can be shown, or an error.
func FuzzExpression(f *testing.F) {
	frames := []*debug.Frame{pausedFrame(f, "t.f90", fuzzedFortran), pausedFrame(f, "t.c", fuzzedC)}
	for _, seed := range []string{
		"a(i,1:5:2)**2 + 1d0", "t(2)%y(1)", "t%x", "s(2:3) == 'ex' .and. .not. l", "sum(b(-2:)) / size(p)", "maxval(abs(a))", "mod(i, 2_8)", "q(1)", "''", "z * 2",
		"a[1][0:3]", "p->next->x", "*b@4", "+(double *)8", "(char)i << 3", "sizeof(pair)", "i ? &t[1] : q", "*(double *)0x5040004040", `"a" "b"`, "-s[i] % 'c'", "b[0:9223372036854775807]",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, frame := range frames {
			if result, err := frame.Evaluate(text); err == nil {
				result.Value.Format(frame.Language(), 0)
				result.Value.Children(frame.Language(), 0, 10)
				result.Value.Assignment(result.Value)
			}
		}
	})
}
