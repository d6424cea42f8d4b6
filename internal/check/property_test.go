package check

import (
	"context"
	"flag"
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"swsim/internal/diag"
	"swsim/internal/diag/report"
)

var (
	firstSeed = flag.Uint64("first", 0, "the seed of the first generated routine")
	routines  = flag.Uint64("routines", 80, "how many routines to generate")
)

// allInputs returns those that the oracle tries on a routine.
func (r *routine) allInputs() (list []input) {
	text := r.text()
	valuesIf := func(mention string, values ...int) []int {
		if strings.Contains(text, mention) {
			return values
		}
		return values[:1]
	}
	data := []func(int) float64{
		func(int) float64 { return 2e6 },
		func(int) float64 { return -1 },
		func(i int) float64 { return []float64{2e6, 1, -1}[i%3] },
	}
	for _, n := range append(valuesIf("> 200", 9, 201), 2, 3, 4) {
		for _, k := range valuesIf("i+k", 0, -2, -1, 1, 2) {
			for _, mode := range valuesIf("(mode", 7, 0, 1) {
				for _, set := range valuesIf("d(i)", 0, 1, 2) {
					for _, twice := range valuesIf("_in_place", 0, 1) {
						list = append(list, input{n: n, k: k, mode: mode, data: data[set], isAliased: twice == 1})
					}
				}
			}
		}
	}
	return list
}

// excuses are the conditions in words, with the faults that each excludes for the variable that it names.
var excuses = map[*regexp.Regexp][]faultKind{
	regexp.MustCompile(`^the subscripts of (.*) stay in bounds$`):                   {overrun},
	regexp.MustCompile(`^no two iterations meet in (\w+)`):                          {race, wrongLoad, lostValue},
	regexp.MustCompile(`^each iteration sets (\w+) before it reads it$`):            {wrongLoad},
	regexp.MustCompile(`^nothing reads what the region leaves in (\w+)$`):           {lostValue},
	regexp.MustCompile(`^all that copyout writes back of (\w+) is assigned first$`): {unassigned, wrongLoad},
	regexp.MustCompile(`^(\w+) is only accumulated`):                                {wrongLoad},
	regexp.MustCompile(`^the compiler drops \w+\((\w+)\) too$`):                     {wrongLoad, lostValue, unassigned},
	regexp.MustCompile(`^no iteration uses as (\w+) what it assigns`):               {wrongLoad, lostValue},
}

// excludes reports whether a condition of a verdict rules out a defect on an input.
func (r *routine) excludes(condition string, in input, d defect) bool {
	for pattern, kinds := range excuses {
		if match := pattern.FindStringSubmatch(condition); match != nil {
			return slices.Contains(kinds, d.kind) && slices.ContainsFunc(strings.Split(match[1], " and "), func(name string) bool {
				return r.cellOf(reference{name: name}, in).variable == d.variable
			})
		}
	}
	return isBroken(condition, in)
}

// isBroken reports whether a condition is a comparison that an input does not meet.
func isBroken(condition string, in input) bool {
	scope := types.NewPackage("input", "input")
	for name, value := range map[string]int{"n": in.n, "k": in.k, "mode": in.mode} {
		scope.Scope().Insert(types.NewConst(token.NoPos, scope, name, types.Typ[types.UntypedInt], constant.MakeInt64(int64(value))))
	}
	result, err := types.Eval(token.NewFileSet(), scope, token.NoPos, strings.NewReplacer("/=", "!=", " = ", " == ").Replace(condition))
	return err == nil && !constant.BoolVal(result.Value)
}

var provisoPattern = regexp.MustCompile(`provided that ([^;:]*)`)

// unexcused describes a defect that the conditions in a reason do not exclude, or returns "".
func (r *routine) unexcused(directive, reason string) string {
	var conditions []string
	if match := provisoPattern.FindStringSubmatch(reason); match != nil {
		conditions = strings.Split(match[1], ", ")
	}
	for _, in := range r.allInputs() {
		for d := range r.defects(directive, in) {
			isExcluded := slices.ContainsFunc(conditions, func(condition string) bool {
				return r.excludes(condition, in, d)
			})
			if d.kind != unsure && !isExcluded {
				return fmt.Sprintf("%+v with n=%d k=%d mode=%d d(2)=%g aliased=%v", d, in.n, in.k, in.mode, in.data(2), in.isAliased)
			}
		}
	}
	return ""
}

func (r *routine) isCorrect() bool {
	return !slices.ContainsFunc(r.allInputs(), func(in input) bool { return len(r.defects(r.directive, in)) > 0 })
}

var spreadPattern = regexp.MustCompile(`!\$acc parallel loop.*`)

// Verdicts, repairs and suggestions are compared with brute force over many inputs.
func TestVerdictsHoldOnGeneratedRoutines(t *testing.T) {
	const batch = 40
	counts := map[string]int{}
	for first, end := *firstSeed, *firstSeed+*routines; first < end; first += batch {
		byFile := map[string]*routine{}
		var files []string
		for seed := first; seed < min(first+batch, end); seed++ {
			r := newRoutine(seed)
			byFile[r.name+".f90"] = r
			files = append(files, r.name+".f90", r.text())
		}
		checkBatch(t, write(t, files...), byFile, counts)
	}
	t.Log(counts)
	for _, outcome := range []string{"proved", "clean", "findings", "repaired", "suggested"} {
		if counts[outcome] == 0 && *routines >= batch {
			t.Errorf("no routine is %s", outcome)
		}
	}
}

func checkBatch(t *testing.T, dir string, byFile map[string]*routine, counts map[string]int) {
	routineIn := func(path string) *routine { return byFile[filepath.Base(path)] }
	expectSound := func(outcome string, region report.Region, directive string) {
		r := routineIn(region.Pos.Filename())
		counts[outcome]++
		if defect := r.unexcused(directive, region.Reason); defect != "" {
			t.Errorf("%s is %s (%s; %s), but has %s\n%s", r.name, outcome, directive, region.Reason, defect, r.text())
		}
	}
	isClear := func(region report.Region) bool {
		return region.Verdict == report.Proved || region.Verdict == report.Clean
	}

	result := run(t, &Options{Candidates: true}, dir)
	if len(result.Broken) > 0 || len(result.Regions)+len(result.Loops) != len(byFile) {
		t.Fatalf("%d verdicts on %d routines: %v", len(result.Regions)+len(result.Loops), len(byFile), result.Broken)
	}
	for _, region := range result.Regions {
		if isClear(region) {
			expectSound(string(region.Verdict), region, routineIn(region.Pos.Filename()).directive)
		} else {
			counts[string(region.Verdict)]++
		}
	}
	for _, loop := range result.Loops {
		if directive := spreadPattern.FindString(loop.Reason); isClear(loop) && directive != "" {
			expectSound("suggested", loop, directive)
		} else {
			counts["not suggested"]++
		}
	}
	var repairable []string
	for _, f := range errorsOf(result) {
		if r := routineIn(f.Pos.Filename()); f.Severity == diag.Error && r.isCorrect() {
			t.Errorf("%s has the false alarm %s\n%s", r.name, f.Message, r.text())
		}
		if f.Repair != nil && !slices.Contains(repairable, f.Pos.Filename()) {
			repairable = append(repairable, f.Pos.Filename())
		}
	}
	if len(repairable) == 0 {
		return
	}
	opts := &Options{}
	repaired, edits, err := Repair(context.Background(), repairable, opts, run(t, opts, repairable...), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, edit := range edits {
		i := slices.IndexFunc(repaired.Regions, func(region report.Region) bool { return routineIn(region.Pos.Filename()) == routineIn(edit.Path) })
		expectSound("repaired", repaired.Regions[i], spreadPattern.FindString(string(edit.New)))
	}
}
