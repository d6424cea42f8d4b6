package check

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"swsim/internal/diag"
	"swsim/internal/diag/report"
)

// A kernel is a correct routine that is made at random, in which faults can be planted.
type kernel struct {
	lines []string
	// faults each change what the routine does.
	faults []fault
}

// A fault replaces some text in a line. A finding must point at one of the culprits.
type fault struct {
	kind     string
	line     int
	old, new string
	culprits []int
}

func (k *kernel) add(format string, args ...any) (line int) {
	k.lines = append(k.lines, fmt.Sprintf(format, args...))
	return len(k.lines)
}

func (k *kernel) text(f *fault) string {
	lines := slices.Clone(k.lines)
	if f != nil {
		lines[f.line-1] = strings.Replace(lines[f.line-1], f.old, f.new, 1)
	}
	return strings.Join(lines, "\n") + "\n"
}

// newKernel makes a stencil with scratch space, a reduction and some further statements.
func newKernel(random *rand.Rand, name string, filler int) *kernel {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	k := &kernel{}
	rank, bounds := 1+random.IntN(3), random.IntN(3)
	indices := []string{"i", "j", "k"}[:rank]
	var args, dims, haloDims, ranges []string
	for _, x := range indices {
		lo, hi := []string{"1", x + "lo", "0"}[bounds], []string{"n" + x, x + "hi", "n" + x + "-1"}[bounds]
		args = append(args, []string{"n" + x, x + "lo, " + x + "hi", "n" + x}[bounds])
		dims, haloDims, ranges = append(dims, lo+":"+hi), append(haloDims, lo+"-1:"+hi+"+1"), append(ranges, lo+", "+hi)
	}
	at := func(dim int, shift string) string {
		subs := slices.Clone(indices)
		subs[dim] += shift
		return strings.Join(subs, ",")
	}
	here, spread := at(0, ""), rank-1
	operator := pick("+", "max", "min")
	k.add("subroutine %s(%s, a, b, c, s, mode)", name, strings.Join(args, ", "))
	k.add("  implicit none")
	k.add("  integer :: %s, %s, mode", strings.Join(args, ", "), strings.Join(indices, ", "))
	k.add("  %s :: a(%s), b(%[2]s), c(%s), s, t, w(3)", pick("real", "real(8)"), strings.Join(dims, ","), strings.Join(haloDims, ","))
	copies := random.IntN(3) > 0
	clauses := ""
	if copies {
		clauses = pick(" copy(a) copyin(b, c)", " copyin(c) copy(a)", " copy(a) tile("+indices[spread]+":2)")
	}
	directive := k.add("  !$acc parallel loop%s local(w) reduction(%s:s)", clauses, operator)
	for dim := spread; dim >= 0; dim-- {
		k.add("  do %s = %s", indices[dim], ranges[dim])
	}
	dim, shift := random.IntN(rank), pick("-1", "+1")
	neighbour := k.add("    t = c(%s) - c(%s)", at(dim, shift), here)
	scratch := k.add("    w(1) = t * b(%s)", here)
	k.add("    w(2) = t + 1")
	for i := range filler {
		k.add("    t = t * 0.%d + c(%s) %s b(%s)", 1+i%9, at(random.IntN(rank), pick("-1", "+1", "")), pick("+", "-", "*"), here)
	}
	update := k.add("    %sa(%s) = a(%[2]s) + w(1) * w(2) + t", pick("", "", "if (mode == 3) ", "if (t > 0) "), here)
	term := fmt.Sprintf("a(%s) * t", here)
	reduce := k.add("    s = %s", map[bool]string{true: "s + " + term, false: operator + "(s, " + term + ")"}[operator == "+"])
	for range rank {
		k.add("  end do")
	}
	k.add("end subroutine")
	k.faults = []fault{
		{"shifted past the halo", neighbour, at(dim, shift), at(dim, shift[:1]+"2"), []int{neighbour}},
		{"shifted past the array", scratch, "b(" + here, "b(" + at(dim, shift), []int{scratch}},
		{"shifted to another iteration", update, "= a(" + here, "= a(" + at(spread, shift), []int{update}},
		{"dropped local", directive, " local(w)", "", []int{scratch, scratch + 1}},
		{"dropped reduction", directive, " reduction(" + operator + ":s)", "", []int{reduce}},
	}
	if copies {
		k.faults = append(k.faults, fault{"copyout", directive, "copy(a)", "copyout(a)", []int{directive, update, reduce}},
			fault{"copyin", directive, "copy(a)", "copyin(a)", []int{directive, update}})
	}
	return k
}

func TestPlantedFaultsAreFound(t *testing.T) {
	random := rand.New(rand.NewPCG(2020, 7))
	var files []string
	planted := map[string]*fault{}
	for n := range 30 {
		k := newKernel(random, "s", random.IntN(3))
		files = append(files, fmt.Sprintf("%d/correct.f90", n), k.text(nil))
		for i := range k.faults {
			name := fmt.Sprintf("%d/fault%d.f90", n, i)
			files, planted[name] = append(files, name, k.text(&k.faults[i])), &k.faults[i]
		}
	}
	dir, total := write(t, files...), len(planted)
	for _, f := range errorsOf(run(t, &Options{}, dir)) {
		name := filepath.ToSlash(strings.TrimPrefix(f.Pos.Filename(), dir))[1:]
		if strings.Contains(name, "correct") {
			t.Errorf("false alarm: %s: %s\n%s", f.Pos, f.Message, f.Pos.File.Text)
		} else if fault := planted[name]; fault != nil && f.Severity == diag.Error && slices.Contains(fault.culprits, int(f.Pos.Line)) {
			delete(planted, name)
		}
	}
	t.Logf("found %d of %d faults", total-len(planted), total)
	for name, fault := range planted {
		t.Logf("missed: %s\n%s", fault.kind, files[slices.Index(files, name)+1])
	}
	if len(planted)*50 > total {
		t.Errorf("%d of %d faults were missed", len(planted), total)
	}
}

func TestRepairsRestoreCorrectKernels(t *testing.T) {
	random := rand.New(rand.NewPCG(2020, 8))
	var files []string
	for n := range 6 {
		k := newKernel(random, "s", 0)
		for i, f := range k.faults {
			if !strings.HasPrefix(f.kind, "shifted") {
				files = append(files, fmt.Sprintf("%d_%d.f90", n, i), k.text(&f))
			}
		}
	}
	dir, opts := write(t, files...), &Options{}
	result, edits, err := Repair(context.Background(), []string{dir}, opts, run(t, opts, dir), nil)
	if err != nil || len(edits) != len(files)/2 || len(errorsOf(result)) > 0 {
		t.Fatalf("%d of %d files were repaired, leaving %v: %v", len(edits), len(files)/2, errorsOf(result), err)
	}
	for _, edit := range edits {
		old, text := edit.Old, edit.New
		before, after := strings.Split(string(old), "\n"), strings.Split(string(text), "\n")
		if len(before) != len(after) || !slices.Equal(slices.Delete(before, 4, 5), slices.Delete(after, 4, 5)) {
			t.Errorf("more than the directive has changed:\n%s", text)
		}
	}
}

// BenchmarkTree checks routines of about 100 lines, ten to a file. The analysis
// settles them, unless a call in the loop makes them run.
func BenchmarkTree(b *testing.B) {
	for _, c := range []struct {
		name     string
		routines int
		calls    bool
	}{{"affine-1000", 1000, false}, {"affine-10000", 10000, false}, {"calling-100", 100, true}} {
		b.Run(c.name, func(b *testing.B) {
			random := rand.New(rand.NewPCG(1, 1))
			var files []string
			for n := range c.routines / 10 {
				var text strings.Builder
				for i := range 10 {
					text.WriteString(newKernel(random, fmt.Sprint("s", n, "_", i), 85).text(nil))
				}
				if files = append(files, fmt.Sprintf("%d.f90", n), text.String()); c.calls {
					calling := strings.NewReplacer("w(2) = t + 1", "call step(w(2), t)", "real(8) ::", "real ::")
					files[len(files)-1] = calling.Replace(text.String()) + "subroutine step(y, x)\ny = x\nend\n"
				}
			}
			dir := write(b, files...)
			for b.Loop() {
				if result := run(b, &Options{}, dir); len(result.Regions) != c.routines || result.Status(report.StatusOK) != report.StatusOK || result.Findings.HasErrors() {
					b.Fatalf("%d regions, and %v", len(result.Regions), errorsOf(result))
				}
			}
		})
	}
}
