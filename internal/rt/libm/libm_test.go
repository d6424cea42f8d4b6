package libm

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestKnownValues(t *testing.T) {
	inf, negativeZero := math.Inf(1), math.Copysign(0, -1)
	for i, c := range [][2]float64{
		{exp(1), math.E}, {exp(0), 1}, {exp(inf), inf}, {exp(-inf), 0}, {exp(-745), 5e-324},
		{log(math.E), 1}, {log(1), 0}, {log(0), -inf}, {log10(1000), 3}, {log2(0x1p-1074), -1074},
		{pow(10, 22), 1e22}, {pow(-2, 63), -0x1p63}, {pow(3, 30), 205891132094649}, {pow(2, 0.5), math.Sqrt2},
		{pow(0, -1), inf}, {pow(7, 0), 1}, {pow(10, -5), 1e-5},
		{sin(math.Pi), 1.2246467991473532e-16}, {sin(1e22), -0.8522008497671888}, {sin(negativeZero), negativeZero},
		{cos(0), 1}, {tan(math.Pi / 2), 1.633123935319537e16},
		{4 * atan(1), math.Pi}, {acos(-1), math.Pi}, {acos(1), 0}, {asin(-1), -math.Pi / 2}, {atan(inf), math.Pi / 2},
		{atan2(negativeZero, -1), -math.Pi}, {hypot(3, 4), 5}, {fmin(math.NaN(), 1), 1},
	} {
		if math.Float64bits(c[0]) != math.Float64bits(c[1]) {
			t.Errorf("case %d: got %v, want %v", i, c[0], c[1])
		}
	}
}

func TestNaNPayloads(t *testing.T) {
	const payload = 0x7ff8_1234_5678_0000
	marked := math.Float64frombits(payload)
	for name, f := range Unary {
		if got := math.Float64bits(f(marked)); got != payload {
			t.Errorf("%s gives %#x", name, got)
		}
		for _, x := range []float64{-2, math.Inf(1), math.Inf(-1)} {
			if r := f(x); r != r && math.Float64bits(r) != math.Float64bits(invalid) {
				t.Errorf("%s(%v) makes up the payload %#x", name, x, math.Float64bits(r))
			}
		}
	}
	for _, name := range []string{"pow", "atan2", "hypot", "fmod"} {
		if f := Binary[name]; math.Float64bits(f(marked, 3)) != payload || math.Float64bits(f(3, marked)) != payload {
			t.Errorf("%s loses the payload", name)
		}
	}
}

func TestAgainstGlibc(t *testing.T) {
	if _, err := exec.LookPath("gcc"); err != nil || runtime.GOOS != "linux" {
		t.Skip("needs gcc with glibc")
	}
	const samples = 4000
	cases := []struct {
		name      string
		low, high float64
		differing float64 // the share of results that may differ in the last places
	}{
		{"exp", -30, 30, .004}, {"exp", -700, 700, .004}, {"exp2", -30, 30, .004}, {"log", 0, 3, .004}, {"log", 0, 1e30, .004},
		{"log2", 0, 9, .004}, {"pow", 0, 40, .004}, {"sin", -9, 9, .004}, {"cos", -9, 9, .004}, {"tan", -9, 9, .008},
		{"sin", 0, 1e9, .004}, {"cos", 0, 1e300, .004}, {"asin", -1, 1, .004}, {"acos", -1, 1, .004}, {"atan", -9, 9, .004},
		{"atan2", -9, 9, .004}, {"hypot", -9, 9, .02}, {"log10", 0, 100, .004},
		{"sinh", -4, 4, .02}, {"cosh", -4, 4, .02}, {"tanh", -4, 4, .02}, {"asinh", -9, 9, .02}, {"acosh", 1, 9, .02},
	}
	var program, input strings.Builder
	var results []float64
	random := rand.New(rand.NewPCG(1, 2))
	program.WriteString("#include <math.h>\n#include <stdio.h>\nint main() { double x, y;\n")
	for _, c := range cases {
		arguments := "x, y"
		if Unary[c.name] != nil {
			arguments = "x"
		}
		fmt.Fprintf(&program, `for (int i = 0; i < %d; i++) scanf("%%la %%la", &x, &y), printf("%%a\n", %s(%s));`, samples, c.name, arguments)
		for range samples {
			x, y := c.low+(c.high-c.low)*random.Float64(), c.low+(c.high-c.low)*random.Float64()
			fmt.Fprintf(&input, "%x %x\n", x, y)
			if f := Unary[c.name]; f != nil {
				results = append(results, f(x))
			} else {
				results = append(results, Binary[c.name](x, y))
			}
		}
	}
	binary := filepath.Join(t.TempDir(), "reference")
	if err := os.WriteFile(binary+".c", []byte(program.String()+"}\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	if out, err := exec.Command("gcc", "-o", binary, binary+".c", "-lm").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	reference := exec.Command(binary)
	reference.Stdin = strings.NewReader(input.String())
	out, err := reference.Output()
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Fields(string(out))
	for i, c := range cases {
		differing := 0
		for k := i * samples; k < (i+1)*samples; k++ {
			var want float64
			if _, err := fmt.Sscan(lines[k], &want); err != nil || !(math.Abs(results[k]-want) <= 0x1p-50*math.Abs(want)) {
				t.Fatalf("%s: got %x, want %s", c.name, results[k], lines[k])
			}
			if results[k] != want {
				differing++
			}
		}
		t.Logf("%s on [%g, %g]: %d of %d differ", c.name, c.low, c.high, differing, samples)
		if float64(differing) > c.differing*samples {
			t.Errorf("%s differs too often", c.name)
		}
	}
}
