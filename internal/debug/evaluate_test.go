package debug

import (
	"strings"
	"testing"
)

func TestExpressions(t *testing.T) {
	for _, c := range []struct {
		args, location string
		values         map[string]string // an error is given by a part of its message
	}{
		{"repl/testdata/heat.f90", "25", map[string]string{
			"U(2, 3)": "32", "u(2,1:3)": "(12, 22, 32)", "u(8:1:-3,1)": "(18, 15, 12)", "u(1:2,1:2)": "((11, 12), (21, 22))",
			"v(:2,1) - 2*u(:2,1)": "(1, 1)", "u(n,m)": "1288", "extra": "(43, 45, 47)", "c": "(id = 7, w = (0.5, 1.5))", "c%w(2)": "1.5",
			"name": "'heat    '", "name(2:3)": "'ea'", "name == 'heat'": ".true.", "1.eq.1 .and. .not. 2 /= 2": ".true.",
			"7/2": "3", "7/2d0": "3.5", "-2**2": "-4", "2**3**2": "512", "mod(-7, 3)": "-1", "1.5e0_8 + 010": "11.5",
			"1./3": "0.33333334", "1d0/3": "0.3333333333333333", "1._8/3.": "0.3333333333333333", "dble(0.1)": "0.10000000149011612", "1e39": "out of range",
			"size(u)": "1024", "shape(u)": "(8, 128)", "ubound(extra, 1)": "3", "maxloc(u)": "(8, 128)", "minval(v)": "23",
			"count(u > 1280)": "8", "sum(u(:,1))": "116", "allocated(extra)": ".true.", "$cpe": "-1",
			"u(0,1)": "subscript 1 is 0, outside 1:8", "u(1)": "has 2 dimensions", "c%ib": "did you mean id?", "totl": "did you mean total?",
			"u[1]": "this frame is Fortran", "i = 1": "compare with ==", "u（1": "full-width", "u(:,1) + extra": "different shapes",
			"1/0": "division by zero", strings.Repeat("(", 200): "nests more than",
		}},
		{"testdata/values.f90", "9", map[string]string{
			"z(1) * z(2)": "(-4, 3)", "abs(z)": "(5, 1)", "sum(z) - 1": "(2, 5)", "-z(1)%im": "-4", "z(1) < z(2)": "complex numbers",
			"t": "(many = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, ...), last = 5)", "&z(2) - &z(1)": "1",
			"aimag(z(1) * (0, 2)) + real(z(1))": "9", "nint(-2.5)": "-3", "len_trim('ab  ')": "2",
		}},
		{"repl/testdata/master.c repl/testdata/slave.c", "slave.c:22 if me == 2", map[string]string{
			"buf": "{12, 13.5, 15, 16.5}", "buf[1:2]": "{13.5, 15}", "*buf@2": "{12, 13.5}", "*(buf + 3)": "16.5", "v": "{2, 2, 2, 2}", "v[3]": "2",
			"job->name": `"scale"`, "(*job).count": "4", `job->name == "scale"`: "1", "job->name[0]": "115 's'", "job->out[0:12]": "{0 <12 times>}",
			"&buf[2] - buf": "2", "((struct job *)job)->factor": "1.5", "(unsigned char)257": "1", "(unsigned)-1 / 2": "2147483647",
			"sizeof(buf)": "32", "sizeof(struct job)": "32", "me << 2 | 1": "9", "me == 2 ? 010 : 0x10": "8", "-7 % 3": "-1", "!me": "0",
			"_MYID + $row": "2", "a[255]": "255", "0 && 1/0": "0", "job != NULL": "1",
			"a[256]": "outside a", "buf[4]": "outside 0:3", "job->out[300]": "outside b", "*(double *)0": "null", "buf(1)": "this frame is C", "k": "not in scope", "&me": "has no address",
		}},
	} {
		s, _ := open(t, c.args)
		location, condition, _ := strings.Cut(c.location, " if ")
		if _, err := s.Break(location, Filter{AllCores, condition}); err != nil {
			t.Fatal(err)
		}
		must(t)(s.Continue(t.Context()))
		f := s.Top(s.Focus())
		for text, want := range c.values {
			if result, err := f.Evaluate(text); err != nil {
				if !strings.Contains(err.Error(), want) || len(want) < 4 {
					t.Errorf("%s: %v, want %s", text, err, want)
				}
			} else if got := result.Value.Format(f.Language(), 0); got != want {
				t.Errorf("%s = %s, want %s", text, got, want)
			}
		}
	}
}
