package format

import (
	"math"
	"strings"
	"testing"
)

// first returns the first data descriptor of a format, and the modes that hold there.
func first(t *testing.T, text string) (Descriptor, Modes) {
	f, err := Parse("(" + text + ")")
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	var m Modes
	for c := f.Start(); ; {
		if d := c.Next(); d.IsData {
			return *d, m
		} else {
			m.Apply(d)
		}
	}
}

// The expected fields are gfortran's.
var realFields = []struct {
	format string
	x      float64
	want   string
}{
	{"f6.2", 3.14159, "  3.14"}, {"f3.2", .5, ".50"}, {"f2.2", .5, "**"}, {"f0.2", -.001, "-.00"}, {"f0.0", .4, "0."},
	{"f4.1", .25, " 0.2"}, {"f4.1", .06, " 0.1"}, {"f3.0", .5, " 0."}, {"f5.1", 9.96, " 10.0"}, {"1p,f8.4", 1.5, " 15.0000"},
	{"ru,f4.1", .21, " 0.3"}, {"rd,f4.1", -.21, "-0.3"}, {"rz,f4.1", .29, " 0.2"}, {"rc,f4.1", .25, " 0.3"}, {"dc,sp,f4.1", 1.5, "+1,5"},
	{"e12.4", 1234.56, "  0.1235E+04"}, {"e8.3", .5, ".500E+00"}, {"e10.3", 1e200, " 0.100+201"}, {"e9.3e1", 1e20, "*********"},
	{"-1pe11.4", 1.5, " 0.0150E+02"}, {"3pd11.4", 1.5, " 150.00D-02"}, {"2pe9.2", 0, " 00.0E+00"}, {"es7.0", 15, " 2.E+01"},
	{"en10.2", 999.999, "  1.00E+03"}, {"en10.2", .0123, " 12.30E-03"}, {"es0.3", 1.5e10, "1.500E+10"},
	{"g11.4", 1.5, "  1.500    "}, {"g11.4", 0, "  0.000    "}, {"1pg11.4", 1e10, " 1.0000E+10"}, {"g9.2", -9.95, " -10.    "},
	{"g0", 1, "1.0000000000000000"}, {"g0.3", 1e-3, "0.100E-2"},
	{"f8.0", math.Inf(1), "Infinity"}, {"f8.0", math.Inf(-1), "    -Inf"}, {"f2.0", math.Inf(1), "**"}, {"e5.1", math.NaN(), "  NaN"},
}

func TestRealOutput(t *testing.T) {
	for _, c := range realFields {
		d, m := first(t, c.format)
		if got, err := m.Real(Float(c.x, 8), d); string(got) != c.want {
			t.Errorf("%v under %s is %q (%v), want %q", c.x, c.format, got, err, c.want)
		}
	}
}

func TestGeneralAtItsBoundaries(t *testing.T) {
	for _, c := range []struct {
		format         string
		x              float64
		double, single string
	}{
		{"ru,g10.2", .099, "  0.10    ", "  0.10    "}, {"ru,g10.2", .99, "   1.0    ", "   1.0    "},
		{"ru,g10.2", 9.9, "   10.    ", "   10.    "}, {"ru,g10.2", 99, "   99.    ", "   99.    "},
		{"ru,g10.2", 99.01, "  0.10E+03", "  0.10E+03"}, {"ru,g10.2", -9.99, "  -9.9    ", "  -9.9    "},
		{"rd,g10.2", -.099, " -0.10    ", " -0.10    "}, {"rd,g10.2", -9.9, "  -10.    ", "  -10.    "},
		{"rd,g10.2", 99.5, "   99.    ", "   99.    "}, {"rz,g10.2", -.0999, " -0.99E-01", " -0.99E-01"},
		{"rz,g10.2", 100, "  0.10E+03", "  0.10E+03"}, {"rc,g10.2", .995, "   1.0    ", "   1.0    "},
		{"rc,g10.2", 9.95, "   10.    ", "   10.    "}, {"rc,g10.2", 99.5, "  0.10E+03", "  0.10E+03"},
	} {
		d, m := first(t, c.format)
		double, _ := m.Real(Float(c.x, 8), d)
		single, _ := m.Real(Float(float64(float32(c.x)), 4), d)
		if string(double) != c.double || string(single) != c.single {
			t.Errorf("%v under %s is %q and %q, want %q and %q", c.x, c.format, double, single, c.double, c.single)
		}
	}
}

func TestRealInput(t *testing.T) {
	for _, c := range []struct {
		format, field string
		want          float64
	}{
		{"f5.2", "12345", 123.45}, {"f5.2", " 1.5 ", 1.5}, {"f5.2", "     ", 0}, {"f5.0", "1 2  ", 12}, {"bz,f5.0", " 1 2 ", 1020},
		{"e6.1", "15d-1 ", .15}, {"f5.0", "-1+2 ", -100}, {"2pf5.0", "150. ", 1.5}, {"2pf5.0", "1.e2 ", 100}, {"f5.0", " -inf", math.Inf(-1)},
	} {
		d, m := first(t, c.format)
		if got, ok := m.ReadReal([]byte(c.field), d.D, 8); got != c.want || !ok {
			t.Errorf("%q under %s is %v, want %v", c.field, c.format, got, c.want)
		}
	}
	for _, field := range []string{"1x", "1.2.3", "1e", "0x10", "1_0"} {
		if x, ok := (Modes{}).ReadReal([]byte(field), 0, 8); ok {
			t.Errorf("%q is read as %v", field, x)
		}
	}
}

func TestParseErrors(t *testing.T) {
	for text, want := range map[string]string{
		"i3": "Missing initial", "(i3": "Unexpected end", "(f5)": "Period required", "(y)": "Unexpected element", "(0i3)": "Zero repeat",
		"('a)": "Unterminated", "(-2i3)": "Expected P", "(t0)": "Positive width", "(i99999999999)": "limit", strings.Repeat("(", 999): "limit",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s gives %v, want %q", text, err, want)
		}
	}
}

func FuzzFormat(f *testing.F) {
	for _, c := range realFields {
		f.Add("(2(1x,"+c.format+"),'a',2hbc/)", c.x)
	}
	f.Fuzz(func(t *testing.T, text string, x float64) {
		parsed, err := Parse(text)
		if err != nil {
			return
		}
		var m Modes
		c := parsed.Start()
		for d, steps := c.Next(), 0; d != nil && steps < 20; d, steps = c.Next(), steps+1 {
			if m.Apply(d); !d.IsReal() || max(d.W, d.D, d.E, m.Scale, -m.Scale) > 1000 {
				continue
			}
			field, err := m.Real(Float(x, 8), *d)
			if err == nil && d.W > 0 && len(field) != d.W {
				t.Fatalf("%v under %+v is %q", x, d, field)
			}
			if _, ok := m.ReadReal(field, d.D, 8); !ok && field[0] != '*' {
				t.Fatalf("%q cannot be read back", field)
			}
		}
	})
}
