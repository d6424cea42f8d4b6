package testprogs

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/spf13/pflag"

	"swsim/internal/diag"
	"swsim/internal/diag/report"
	"swsim/internal/diag/source"
	"swsim/internal/driver/build"
	"swsim/internal/driver/launch"
	"swsim/internal/ir/irtext"
	"swsim/internal/ir/link"
	"swsim/sim"
)

// hangLimit ends a program that would otherwise hold up all the others.
const hangLimit = 2 * time.Minute

const kernelHost = "opencl/host/main.c"

var (
	wantComment   = regexp.MustCompile(`\bwant: *(\w+) +([a-z-]+)(?: +"((?:[^"\\]|\\.)*)")?`)
	flagsComment  = regexp.MustCompile(`(?m)(?:^[cC*]|!|//|/\*|^ \*) *flags: *(.*?)(?:\*/)?\s*$`)
	statusComment = regexp.MustCompile(`(?m)(?:^[cC*]|!|//|/\*|^ \*) *status: *(\d+)`)
)

// A want is an expected finding.
type want struct {
	place, kind string // "a.f:12", "error race"
	message     *regexp.Regexp
}

type program struct {
	sources       []string
	stdout, stdin string // paths, which need not exist
	kernel        string // the path of its OpenCL
	flags         []string
	status        int
	wants         []want
}

func isSource(path string) bool {
	return slices.Contains([]build.Kind{build.Fortran, build.C, build.Assembly}, build.KindOf(path))
}

func forEachProgram(t *testing.T, test func(*testing.T, *program)) {
	paths, _ := filepath.Glob("*/*")
	for _, path := range paths {
		files, _ := filepath.Glob(filepath.Join(path, "*"))
		p := &program{stdout: filepath.Join(path, "expected.out"), stdin: filepath.Join(path, "input.in")}
		if isSource(path) {
			stem := strings.TrimSuffix(path, filepath.Ext(path))
			files, p.stdout, p.stdin = []string{path}, stem+".out", stem+".in"
		}
		if build.KindOf(path) == build.OpenCL {
			files, p.stdout, p.kernel = []string{kernelHost, path}, strings.TrimSuffix(path, ".cl")+".out", path
		}
		if !slices.ContainsFunc(files, isSource) {
			continue
		}
		t.Run(filepath.ToSlash(path), func(t *testing.T) {
			t.Parallel()
			defer func() { // so that the other programs are still judged
				if cause := recover(); cause != nil {
					t.Errorf("panic: %v\n%s", cause, debug.Stack())
				}
			}()
			for _, file := range files {
				if build.KindOf(file) != build.Other {
					p.read(t, file)
				}
			}
			test(t, p)
		})
	}
}

func (p *program) read(t *testing.T, path string) {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if isSource(path) {
		p.sources = append(p.sources, path)
	}
	for _, match := range flagsComment.FindAllSubmatch(data, -1) {
		p.flags = append(p.flags, strings.Fields(string(match[1]))...)
	}
	if match := statusComment.FindSubmatch(data); match != nil {
		p.status, _ = strconv.Atoi(string(match[1]))
	}
	for i, line := range strings.Split(string(data), "\n") {
		for _, match := range wantComment.FindAllStringSubmatch(line, -1) {
			p.wants = append(p.wants, want{fmt.Sprint(path, ":", i+1), match[1] + " " + match[2], regexp.MustCompile(match[3])})
		}
	}
}

// options parses the flags, whose paths start from the program's folder.
func (p *program) options(t *testing.T) *launch.Options {
	opts := &launch.Options{Timeout: hangLimit}
	flags := pflag.NewFlagSet("flags:", pflag.ContinueOnError)
	opts.AddFlags(flags)
	if err := flags.Parse(build.RespellFlags(p.flags)); err != nil {
		t.Fatal(err)
	}
	opts.Args = flags.Args()
	for _, paths := range [][]string{opts.Slaves, opts.IncludeDirs} {
		for i, path := range paths {
			paths[i] = filepath.Join(filepath.Dir(p.sources[0]), path)
		}
	}
	return opts
}

func (p *program) run(t *testing.T, order sim.Order) (outcome *launch.Outcome, stdout, stderr []byte) {
	var out, errs bytes.Buffer
	input, _ := os.ReadFile(p.stdin)
	opts := p.options(t)
	opts.Dir, opts.Stdin, opts.Stdout, opts.Stderr, opts.Order = t.TempDir(), bytes.NewReader(input), &out, &errs, order
	if p.kernel != "" {
		opts.Dir, opts.Args = "", []string{p.kernel}
	}
	outcome, err := launch.Run(t.Context(), p.sources, opts)
	if err != nil {
		t.Fatal(err)
	}
	return outcome, out.Bytes(), errs.Bytes()
}

// TestOrder shows that running CPEs out of order, on all host cores, changes
// neither the output nor a word of the findings.
func TestOrder(t *testing.T) {
	var independent, committed, aborted atomic.Int64
	t.Cleanup(func() {
		isWhole := !strings.Contains(flag.Lookup("test.run").Value.String(), "/")
		if isWhole && min(independent.Load(), committed.Load(), aborted.Load()) < 20 {
			t.Errorf("too few spawns ran in parallel: %d by a proof, %d committed, %d aborted", independent.Load(), committed.Load(), aborted.Load())
		}
	})
	forEachProgram(t, func(t *testing.T, p *program) {
		transcript := func(order sim.Order) []byte {
			outcome, stdout, stderr := p.run(t, order)
			if order == sim.OutOfOrder {
				independent.Add(int64(outcome.Statistics.Independent))
				committed.Add(int64(outcome.Statistics.Committed))
				aborted.Add(int64(outcome.Statistics.Aborted))
			}
			text := bytes.NewBuffer(fmt.Appendln(slices.Concat(stdout, stderr), outcome.Status))
			if err := report.New(&outcome.Findings, nil).Write(text, report.Text, false); err != nil {
				t.Fatal(err)
			}
			return text.Bytes()
		}
		if want, got := transcript(sim.InOrder), transcript(sim.OutOfOrder); !bytes.Equal(want, got) {
			t.Error(string(diff.Diff("in order", want, "out of order", got)))
		}
	})
}

func TestPrograms(t *testing.T) {
	forEachProgram(t, func(t *testing.T, p *program) {
		outcome, stdout, stderr := p.run(t, sim.Fastest)
		found := report.New(&outcome.Findings, nil)
		p.checkFindings(t, slices.Clone(found.Findings))
		if found.Status() == report.StatusOK && outcome.Status != p.status {
			t.Errorf("exit status %d, want %d\n%s", outcome.Status, p.status, stderr)
		}
		expected, err := os.ReadFile(p.stdout)
		if err != nil && len(p.wants) == 0 {
			t.Error("the program expects neither output nor findings")
		}
		if err == nil && !bytes.Equal(expected, stdout) {
			t.Errorf("wrong output:\n%s", diff.Diff(p.stdout, expected, "swsim", stdout))
		}
	})
}

func (p *program) checkFindings(t *testing.T, findings []report.Finding) {
	for _, f := range findings {
		if distinct := slices.Compact(slices.Sorted(slices.Values(f.Ranks))); !slices.Equal(f.Ranks, distinct) {
			t.Errorf("%s names the ranks %v", f.Pos, f.Ranks)
		}
	}
	for _, w := range p.wants {
		i := slices.IndexFunc(findings, func(f report.Finding) bool {
			return f.Pos.FileLine() == w.place && fmt.Sprint(f.Severity, " ", f.Code) == w.kind && w.message.MatchString(f.Message)
		})
		if i < 0 {
			t.Errorf("%s: missing %s %q", w.place, w.kind, w.message)
			continue
		}
		findings = slices.Delete(findings, i, i+1)
	}
	if len(findings) > 0 {
		var text strings.Builder
		if err := (&report.Report{Findings: findings}).Write(&text, report.Text, false); err != nil {
			t.Fatal(err)
		}
		t.Errorf("unexpected findings:\n%s", &text)
	}
}

// TestIR verifies each program before linking and after lowering, and shows that
// its text parses to the same IR.
func TestIR(t *testing.T) {
	forEachProgram(t, func(t *testing.T, p *program) {
		opts := &p.options(t).Options
		var diags diag.List
		inputs, err := build.Read(p.sources, opts, &diags)
		if err != nil {
			t.Fatal(err)
		}
		units := build.Compile(inputs, opts, &diags)
		if diags.HasErrors() {
			return // TestPrograms judges the errors
		}
		checkIR(t, &irtext.File{Units: units})
		prog := build.Link(units, opts, &diags)
		if diags.HasErrors() {
			return
		}
		if build.Lower(prog, opts, &diags); !diags.HasErrors() {
			checkIR(t, &irtext.File{Program: link.Prune(prog, link.Main)})
		}
	})
}

func checkIR(t *testing.T, file *irtext.File) {
	if err := irtext.Verify(file); err != nil {
		t.Fatal(err)
	}
	text := irtext.Print(file, irtext.PrintOptions{Sources: true})
	var diags diag.List
	parsed := irtext.Parse(source.NewFile("saved.ir", text), &diags)
	if parsed == nil {
		f := diags.Findings[0]
		t.Fatalf("%s: %s\n%s", f.Pos, f.Message, f.Pos.File.Line(int(f.Pos.Line)))
	}
	if again := irtext.Print(parsed, irtext.PrintOptions{Sources: true}); !bytes.Equal(text, again) {
		t.Errorf("the IR changed on its way through text:\n%.2000s", diff.Diff("printed", text, "parsed and printed", again))
	}
}
