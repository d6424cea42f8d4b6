package debug

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cespare/xxhash/v2"
	"github.com/spf13/pflag"
	"pgregory.net/rapid"

	"swsim/cpe"
	"swsim/internal/check"
	"swsim/internal/diag"
	"swsim/internal/driver/launch"
)

// optionsFor parses the arguments of swsim debug.
func optionsFor(t testing.TB, args string) (*launch.Options, []string) {
	opts, flags := new(launch.Options), pflag.NewFlagSet("", pflag.ContinueOnError)
	opts.AddFlags(flags)
	if err := flags.Parse(strings.Fields(args)); err != nil {
		t.Fatal(err)
	}
	return opts, flags.Args()
}

func openWith(t testing.TB, opts *launch.Options, paths []string) *Session {
	var findings diag.List
	s, err := Open(paths, opts, new(check.Choice), &findings)
	if s == nil {
		t.Fatal(err, findings.Findings)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

func open(t testing.TB, args string) (*Session, *strings.Builder) {
	opts, paths := optionsFor(t, args)
	output := new(strings.Builder)
	opts.Stdout = output
	return openWith(t, opts, paths), output
}

type fataler interface{ Fatal(...any) }

// must returns a function that takes the results of a command.
func must(t fataler) func(Stop, error) Stop {
	return func(stop Stop, err error) Stop {
		if err != nil {
			t.Fatal(err)
		}
		return stop
	}
}

func valueOf(t fataler, s *Session, text string) string {
	f := s.Top(s.Focus())
	result, err := f.Evaluate(text)
	if err != nil {
		t.Fatal(err)
	}
	return result.Value.Format(f.Language(), 0)
}

// digest describes all that the user can see of the machine.
func digest(s *Session) string {
	var text strings.Builder
	fmt.Fprintln(&text, "moment", s.Moment(), "focus", s.Name(s.Focus()))
	for _, m := range s.Job.Ranks {
		for _, c := range m.Group.Cores {
			memory := xxhash.New()
			for o := range c.Objects() {
				if o.Start.IsLocal() != c.IsMPE() {
					memory.Write(c.Raw(o.Start, o.Size))
				}
			}
			fmt.Fprintln(&text, s.Name(c), s.Activity(c), "at cycle", c.Cycles(), "memory", memory.Sum64())
			for _, f := range s.ownStack(c) {
				fmt.Fprintln(&text, f.Pos)
				arguments, others := f.Locals()
				for _, name := range append(arguments, others...) {
					if result, err := f.Evaluate(name); err == nil && len(result.Value.Dims) == 0 {
						fmt.Fprintln(&text, name, result.Value.Format(f.Language(), 0))
					}
				}
			}
		}
	}
	return text.String()
}

var programs = []string{"repl/testdata/master.c repl/testdata/slave.c", "repl/testdata/heat.f90", "testdata/long.f90", "-n 3 repl/testdata/ring.c"}

// wander takes the program somewhere by random commands of every kind.
func wander(t *rapid.T, s *Session) {
	ctx := t.Context()
	must(t)(s.Start(ctx))
	for range rapid.IntRange(0, 8).Draw(t, "commands") {
		// Many commands are refused, as at the end of the program.
		switch rapid.IntRange(0, 6).Draw(t, "command") {
		case 0, 1:
			point := rapid.SampledFrom(s.symbols.lineStarts).Draw(t, "line")
			if b, err := s.Break(point.Site.Pos.FileLine(), Filter{Cores: AllCores}); err == nil {
				s.Continue(ctx)
				s.Delete(b.ID)
			}
		case 2:
			s.Step(ctx, Motion(rapid.IntRange(0, int(Past)).Draw(t, "motion")), 0)
		case 3:
			s.StepAll(ctx, Over, "")
		case 4:
			c := rapid.SampledFrom(s.Job.Ranks).Draw(t, "rank").Group.Cores[rapid.IntRange(0, cpe.MPE).Draw(t, "core")]
			if IsLive(c) {
				s.SetFocus(c)
				s.Enter(ctx, c)
			}
		case 5:
			s.ReverseStep(ctx, Over)
		case 6:
			if !s.Over() {
				s.checkpoint()
			}
		}
	}
}

func TestStepsBackUndoStepsAndNothingIsPrintedTwice(t *testing.T) {
	for _, args := range programs {
		t.Run(filepath.Base(args), func(t *testing.T) {
			t.Parallel()
			var plain strings.Builder
			opts, paths := optionsFor(t, args)
			opts.Stdout = &plain
			if _, err := launch.Run(t.Context(), paths, opts); err != nil || plain.Len() == 0 {
				t.Fatal("the plain run printed nothing:", err)
			}
			s, output := open(t, args)
			property := rapid.Custom(func(t *rapid.T) bool {
				s.Restart()
				output.Reset()
				wander(t, s)
				motion := rapid.SampledFrom([]Motion{Line, Over, Instruction}).Draw(t, "motion")
				var states []string
				for range rapid.IntRange(1, 12).Draw(t, "steps") {
					before := digest(s)
					if _, err := s.Step(t.Context(), motion, 0); err != nil {
						break
					} else if s.Over() {
						states = nil
						break
					}
					states = append(states, before)
				}
				for i := len(states) - 1; i >= 0; i-- {
					if must(t)(s.ReverseStep(t.Context(), motion)); digest(s) != states[i] {
						t.Fatalf("step %d went from\n%s\nand back to\n%s", i, states[i], digest(s))
					}
				}
				for !s.Over() {
					must(t)(s.Continue(t.Context()))
				}
				if output.String() != plain.String() || len(s.AllFindings().Findings) > 0 {
					t.Fatalf("printed %q, and a plain run %q; found %v", output, &plain, s.AllFindings().Findings)
				}
				return true
			})
			for seed := range 8 {
				property.Example(seed)
			}
		})
	}
}

// Steps back also find the lines that were passed at full speed.
func TestStepsBackRetraceARun(t *testing.T) {
	s, _ := open(t, "testdata/long.f90")
	s.Break("26", Filter{Cores: AllCores})
	must(t)(s.Continue(t.Context()))
	end := digest(s)
	var lines []int32
	for range 5 {
		must(t)(s.ReverseStep(t.Context(), Line))
		lines = append(lines, s.Top(s.Focus()).Pos.Line)
	}
	if got := fmt.Sprint(lines, " ", valueOf(t, s, "i"), " ", valueOf(t, s, "j")); got != "[21 22 23 22 23] 1999 70" {
		t.Error("went back through", got)
	}
	if must(t)(s.Continue(t.Context())); digest(s) != end {
		t.Error("the same stop differs the second time")
	}
}

// A region that ran without stop points can be entered afterwards, and the
// program's clock is the same the second time.
func TestGoingBackIntoAQuickRegion(t *testing.T) {
	s, _ := open(t, "testdata/long.f90")
	s.Break("26", Filter{AllCores, "pass == 3"})
	must(t)(s.Continue(t.Context()))
	if s.stateOf(s.Focus().Group.Cores[0]).arrival != 0 {
		t.Fatal("CPE 0 has passed a point")
	}
	end := digest(s)
	s.Break("14", Filter{AllCores, "j == 66 .and. i == 2"})
	for pass := 3; pass > 1; pass-- {
		must(t)(s.ReverseContinue(t.Context()))
		if got := s.Focus().String() + " " + valueOf(t, s, "pass"); got != fmt.Sprint("CPE 1 ", pass) {
			t.Error("went back to", got)
		}
	}
	s.Delete(2)
	if must(t)(s.Continue(t.Context())); digest(s) != end {
		t.Errorf("went from\n%s\nto\n%s", end, digest(s))
	}
}

// Without the record of its steps, going back retraces each core's lines.
func TestStepsBackOnACPE(t *testing.T) {
	s, _ := open(t, "repl/testdata/master.c repl/testdata/slave.c")
	s.Break("slave.c:23", Filter{CoreSet{CPEs: 1 << 3}, ""})
	must(t)(s.Continue(t.Context()))
	var lines []int32
	for s.Focus().ID == 3 {
		must(t)(s.ReverseStep(t.Context(), Over))
		lines = append(lines, s.Top(s.Focus()).Pos.Line)
	}
	if got := fmt.Sprint(lines); got != "[22 20 21 20 21 20 21 20 21 20 19 18 17 16 15 21]" {
		t.Error("went back through", got)
	}
}

func TestReplayLeavesTheWorldAlone(t *testing.T) {
	opts, paths := optionsFor(t, "testdata/files.c")
	var output strings.Builder
	opts.Dir, opts.Stdin, opts.Stdout = t.TempDir(), strings.NewReader("1 2 3"), &output
	s := openWith(t, opts, paths)
	expect := func(want string) {
		t.Helper()
		if log, _ := os.ReadFile(filepath.Join(opts.Dir, "log.txt")); output.String() != want || string(log) != want {
			t.Errorf("printed %q and wrote %q, want %q", &output, log, want)
		}
	}
	must(t)(s.Continue(t.Context()))
	s.Break("9", Filter{AllCores, "n == 2"})
	must(t)(s.ReverseContinue(t.Context()))
	s.Watch(s.Top(s.Focus()), "*sum", Watch, Filter{Cores: AllCores})
	if stop := must(t)(s.ReverseContinue(t.Context())); stop.Event == nil || stop.Event.New != "1" {
		t.Errorf("the store to a block that the replay allocates anew gave %+v", stop)
	}
	s.Delete(2)
	must(t)(s.Continue(t.Context()))
	must(t)(s.Continue(t.Context()))
	expect("1\n3\n6\n")

	must(t)(s.ReverseContinue(t.Context()))
	f := s.Top(s.Focus())
	place, _ := f.Evaluate("n")
	if err := f.Store(place.Value, "20"); err != nil {
		t.Fatal(err)
	}
	must(t)(s.Continue(t.Context()))
	expect("1\n3\n6\n21\n24\n")

	s.Delete(1)
	must(t)(s.ReverseContinue(t.Context()))
	must(t)(s.Continue(t.Context()))
	expect("1\n3\n6\n21\n24\n3\n6\n")
}

// Going back passes quickly through the regions that cannot write what is watched, and no others.
func TestWatchingBackwardsFindsTheLastWriter(t *testing.T) {
	for watched, want := range map[string]struct{ from, to int32 }{"a(70)": {14, 14}, "total": {16, 19}} {
		s, _ := open(t, "testdata/writers.f90")
		s.Break("21", Filter{Cores: AllCores})
		must(t)(s.Continue(t.Context()))
		if _, err := s.Watch(s.Top(s.Focus()), watched, Watch, Filter{Cores: AllCores}); err != nil {
			t.Fatal(err)
		}
		must(t)(s.ReverseContinue(t.Context()))
		line := s.Top(s.Focus()).Pos.Line
		if pass := valueOf(t, s, "pass"); pass != "4" || line < want.from || line > want.to {
			t.Errorf("%s was last written at line %d of pass %s", watched, line, pass)
		}
	}
}
