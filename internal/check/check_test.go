package check

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/spf13/pflag"

	"swsim/internal/diag"
	"swsim/internal/diag/report"
	"swsim/sim"
)

func run(t testing.TB, opts *Options, paths ...string) *Result {
	t.Helper()
	result, err := Run(context.Background(), paths, opts)
	if err != nil {
		t.Fatal(err)
	}
	for _, bug := range result.Bugs {
		t.Fatal(bug)
	}
	return result
}

// write makes a tree of files, given as names and texts in turn.
func write(t testing.TB, files ...string) (dir string) {
	t.Helper()
	dir = t.TempDir()
	for pair := range slices.Chunk(files, 2) {
		path := filepath.Join(dir, pair[0])
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(pair[1]), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

var (
	verdictComment = regexp.MustCompile(`acc .*(?:!|//) (proved|clean|findings|unchecked)(?: "(.*)")?`)
	wantComment    = regexp.MustCompile(`want: (\w+ [\w-]+)`)
)

// Each directive's comment gives its verdict, and a pattern for the reason. Errors,
// warnings and notes about races are wanted on their lines.
func TestVerdictsAndFindings(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			result := run(t, &Options{}, path)
			got := map[string]string{}
			for _, region := range result.Regions {
				got[fmt.Sprint(region.Pos.Line, " ", region.Verdict)] = region.Reason
			}
			for _, f := range result.Findings.Findings {
				if f.Severity != diag.Note || f.Code == diag.Race {
					got[fmt.Sprint(f.Pos.Line, " ", f.Severity, " ", f.Code)] = f.Message
				}
			}
			for i, line := range strings.Split(string(text), "\n") {
				for _, match := range append(wantComment.FindAllStringSubmatch(line, -1), verdictComment.FindStringSubmatch(line)) {
					if match == nil {
						continue
					}
					key := fmt.Sprint(i+1, " ", match[1])
					if text, found := got[key]; !found || len(match) > 2 && !regexp.MustCompile(match[2]).MatchString(text) {
						t.Errorf("missing: %s %v (got %q)", key, match[2:], text)
					}
					delete(got, key)
				}
			}
			for key, text := range got {
				t.Errorf("unexpected: %s: %s", key, text)
			}
		})
	}
}

func errorsOf(result *Result) (list []*diag.Finding) {
	return slices.DeleteFunc(result.Findings.Sorted(), func(f *diag.Finding) bool { return f.Severity == diag.Note })
}

func TestSharedScalarsShowTheRaceOnAnIndex(t *testing.T) {
	opts := &Options{Choice: Choice{Routine: "fill"}}
	opts.SharedScalars = true
	if found := errorsOf(run(t, opts, "testdata/thread.f")); len(found) == 0 || found[0].Code != diag.Race || found[0].Variable != "ie0" {
		t.Errorf("got %v", found)
	}
}

func choose(t *testing.T, args ...string) *Options {
	t.Helper()
	opts, flags := &Options{}, pflag.NewFlagSet("", pflag.ContinueOnError)
	opts.Choice.AddFlags(flags)
	if err := flags.Parse(args); err != nil {
		t.Fatal(err)
	}
	return opts
}

func TestWitnessesReproduce(t *testing.T) {
	const path = "testdata/faulty.f90"
	for _, f := range errorsOf(run(t, &Options{}, path)) {
		if f.Code == diag.Directive {
			continue // it takes no run to find
		}
		isSame := func(other *diag.Finding) bool { return other.Code == f.Code && other.Pos.Line == f.Pos.Line }
		opts := choose(t, f.Witness...)
		if !slices.ContainsFunc(errorsOf(run(t, opts, path)), isSame) {
			t.Errorf("check %v does not find %s", f.Witness, f.Message)
		}
		driven, err := opts.Drive([]string{path}, &opts.Options, new(diag.List))
		if err != nil {
			t.Fatal(err)
		}
		result, err := sim.Run(context.Background(), driven.Program, sim.Config{Libraries: driven.Libraries})
		if err != nil || f.Code != diag.SerialMismatch && !slices.ContainsFunc(result.Findings.Findings, isSame) {
			t.Errorf("the program for %v does not find %s: %v", f.Witness, f.Message, err)
		}
	}
}

func TestSettingsTurnConditionsIntoErrors(t *testing.T) {
	for flags, want := range map[string]diag.Code{
		"--routine levels --set old=2 --set new=2":         diag.Race,
		"--routine gemm --set m=9 --set lda=4":             diag.OutOfBounds,
		"--routine flat --set m=10 --set ld=9":             diag.Race,
		"--routine advance --set nx=9000":                  diag.LDMOverflow,
		"--routine relax --set p%lo(1)=5 --set p%ghosts=2": "",
	} {
		found := errorsOf(run(t, choose(t, strings.Fields(flags)...), "testdata/sensible.f90"))
		if (len(found) == 0) != (want == "") || len(found) > 0 && found[0].Code != want {
			t.Errorf("%s: got %v, want %q", flags, found, want)
		}
	}
	for flags, want := range map[string]string{"--routine level": "did you mean levels", "--routine levels --set olt=1": "did you mean old", "--routine levels --set old=x": "not a value"} {
		if _, err := Run(context.Background(), []string{"testdata/sensible.f90"}, choose(t, strings.Fields(flags)...)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", flags, err, want)
		}
	}
}

func TestCapacityIsStated(t *testing.T) {
	// A piece of dux holds 4*(ilast0+2) doubles, and LDM has room for 8192.
	result := run(t, &Options{Choice: Choice{Routine: "clear"}}, "testdata/thread.f")
	if !slices.ContainsFunc(result.Findings.Findings, func(f *diag.Finding) bool { return strings.Contains(f.Message, "ilast0 = 20") }) {
		t.Errorf("no note says that ilast0 may be about 2040")
	}
}

func TestTreesMayRepeatNames(t *testing.T) {
	user := "subroutine s(a)\nuse sizes\nreal a(10)\n!$acc parallel loop\ndo i = 1, last\na(i) = 0\nenddo\nend\n"
	dir := write(t, "2d/a.f90", user, "2d/z.f90", "module sizes\ninteger, parameter :: last = 10\nend\n",
		"3d/a.f90", user, "3d/z.f90", "module sizes\ninteger, parameter :: last = 11\nend\n", "broken.f90", "what is this(")
	result := run(t, &Options{}, dir)
	if len(result.Regions) != 2 || result.Regions[0].Verdict != report.Proved || result.Regions[1].Verdict != report.HasFindings || len(result.Broken) != 1 {
		t.Errorf("got %v and %v", result.Regions, result.Broken)
	}
}

func TestShardsShareOutTheRegions(t *testing.T) {
	paths := []string{"testdata/driven.f90", "testdata/incomplete.f90", "testdata/thread.f"}
	var parts []string
	for shard := 1; shard <= 3; shard++ {
		for _, region := range run(t, &Options{Shard: shard, Shards: 3}, paths...).Regions {
			parts = append(parts, fmt.Sprint(region.Pos, region.Verdict))
		}
	}
	var whole []string
	for _, region := range run(t, &Options{}, paths...).Regions {
		whole = append(whole, fmt.Sprint(region.Pos, region.Verdict))
	}
	if slices.Sort(parts); !slices.Equal(parts, slices.Sorted(slices.Values(whole))) {
		t.Errorf("the shards give\n%v\nand the whole gives\n%v", parts, whole)
	}
}

func TestCandidates(t *testing.T) {
	dir := write(t, "a.f90", `subroutine s(n, m, a, b, total, place)
real(8) a(n,m), b(n,m), w(3), total
integer place(n)
do j = 1, m
  do i = 1, n
    w = b(i,j)
    a(i,j) = w(1) * w(3)
    total = total + a(i,j)
  end do
end do
do j = 2, m
  do i = 1, n
    a(i,j) = a(i,j-1)
  end do
end do
do i = 1, n
  a(place(i),1) = 0
end do
do i = 1, n
  call unknown(a(i,1))
end do
end`)
	want := []string{
		"4 proved can be spread: !$acc parallel loop collapse(2) tile(j:4, i:512) copyin(b) copyout(a) local(w) reduction(+:total)",
		"11 findings cannot be spread as it stands: one iteration may write at line 13 the element of a that another reads at line 13",
		"12 proved can be spread: !$acc parallel loop tile(i:1024) copy(a)",
		"16 findings can be spread only if the subscripts from place lead no two iterations to the same element of a",
		"19 unchecked it calls unknown, whose effects are not known",
	}
	result := run(t, &Options{Candidates: true}, dir)
	var got []string
	for _, loop := range result.Loops {
		got = append(got, fmt.Sprint(loop.Pos.Line, " ", loop.Verdict, " ", loop.Reason))
	}
	if !slices.Equal(got, want) || result.Status(report.StatusOK) != report.StatusOK {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

const racy = "subroutine s(n, a)\nreal a(n)\n!$acc parallel loop\ndo i = 2, n\na(i) = a(i-1)\nend do\nend\n"

func TestAnInterruptedCheckKeepsWhatItHasFound(t *testing.T) {
	count := 2*runtime.GOMAXPROCS(0) + 2
	var files []string
	for i := range count {
		files = append(files, fmt.Sprint(i, ".f90"), racy)
	}
	ctx, cancel := context.WithCancel(context.Background())
	result, err := Run(ctx, []string{write(t, files...)}, &Options{Progress: func(int, int) { cancel() }})
	if err != nil {
		t.Fatal(err)
	}
	done, findings := len(result.Regions), result.Findings.Findings
	if !result.Interrupted || done == 0 || done == count || len(findings) != done+1 || findings[0].Code != diag.Race {
		t.Fatalf("%d of %d regions, with %v", done, count, errorsOf(result))
	}
	if want := fmt.Sprintf("the check was interrupted, with %d of %d routines left", count-done, count); findings[done].Message != want {
		t.Errorf("got %q, want %q", findings[done].Message, want)
	}
}

func TestWorkThatDoesNotAnswerIsLeftBehind(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	defer close(release)
	opts := &Options{Timeout: time.Millisecond}
	if err := opts.attempt(context.Background(), 1, func(context.Context) { <-release }); err != errLate {
		t.Error("got", err)
	}
}

func TestADirectiveWithAnOddSpaceIsUnchecked(t *testing.T) {
	dir := write(t,
		"a.f90", strings.Replace(racy, "acc ", "acc\u00a0", 1),
		"b.f90", strings.Replace(racy, "!$acc", "\u3000!$acc", 1),
		"c.c", "void f(int n, double *a) {\n#pragma\u00a0acc parallel loop\nfor (int i = 1; i < n; i++) a[i] = a[i-1];\n}\n")
	result := run(t, &Options{}, dir)
	if len(result.Regions) != 3 || slices.ContainsFunc(result.Regions, func(r report.Region) bool { return r.Verdict != report.Unchecked }) {
		t.Error("got", result.Regions)
	}
}

func TestColumnsLineUpUnderWideCharacters(t *testing.T) {
	var table strings.Builder
	writeColumns(&table, [][3]string{{"迎风.f:4", "s", "clean"}, {"a.f:12", "upwind", "proved"}})
	if want := "迎风.f:4  s       clean\na.f:12    upwind  proved\n"; table.String() != want {
		t.Errorf("got\n%swant\n%s", &table, want)
	}
}

func TestShelvingChangesNoResult(t *testing.T) {
	const loop = "real a(n)\n!$acc parallel loop\ndo i = 1, n\n%s\nend do\nend\n"
	tree := write(t,
		"caller.f90", "subroutine caller(n, a)\n"+fmt.Sprintf(loop, "call first(a, i)")+racy,
		"first.f90", "subroutine first(a, i)\nreal a(*)\ncall last(a)\nend\n",
		"last.f90", "subroutine last(a)\nreal a(*)\na(1) = a(1) + 1\nend\n",
		"offset.f90", "subroutine offset(n, a)\ncommon /c/ k\n"+fmt.Sprintf(loop, "a(i) = a(i+k-2)"),
		"data.f90", "block data\ncommon /c/ k\ndata k /2/\nend\n",
		"unused.f90", "subroutine unused(n, a)\nreal a(n)\ndo i = 1, n\na(i) = 0\nend do\nend\n")
	loaded, err := load(context.Background(), []string{tree}, &Options{Timeout: DefaultTimeout, shelvesAll: true}, newSources())
	if err != nil {
		t.Fatal(err)
	}
	var shelved []string
	for _, f := range loaded.files {
		if f.shelf != nil {
			shelved = append(shelved, filepath.Base(f.File.Name))
		}
	}
	if want := []string{"caller.f90", "unused.f90"}; !slices.Equal(shelved, want) {
		t.Errorf("%v are shelved, want %v", shelved, want)
	}
	for _, path := range []string{tree, "testdata/thread.f", "testdata/incomplete.f90"} {
		var texts [2]strings.Builder
		for i := range texts {
			result := run(t, &Options{Candidates: true, shelvesAll: i == 1}, path)
			r := report.New(&result.Findings, nil)
			result.AddRegions(r)
			if err := r.Write(&texts[i], report.JSON, false); err != nil {
				t.Fatal(err)
			}
		}
		if texts[0].String() != texts[1].String() {
			t.Errorf("%s gives\n%s\nand when shelved\n%s", path, &texts[0], &texts[1])
		}
	}
}

func TestCandidatesAreNotLostToTheWordsOnTheirLines(t *testing.T) {
	dir := write(t, "a.f90", `subroutine s(a, nwrite)
real a(nwrite)
do iprint = 1, nwrite ! print, or write (back)
a(iprint) = 0
end do
write(*, *) 'done', (a(i), i = 1, nwrite)
read(*, *) ndone, (a(i), i = 1, nwrite)
end
`)
	if loops := run(t, &Options{Candidates: true}, dir).Loops; len(loops) != 1 || loops[0].Pos.Line != 3 {
		t.Error("got", loops)
	}
}

func TestAnEditThatIsSavedMeanwhileSurvives(t *testing.T) {
	path := filepath.Join(write(t, "a.f90", "edited"), "a.f90")
	err := Save([]Edit{{Path: path, Old: []byte("checked"), New: []byte("repaired")}})
	if text, _ := os.ReadFile(path); !errors.Is(err, ErrChanged) || string(text) != "edited" {
		t.Errorf("got %q, %v", text, err)
	}
}
