package repl

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mattn/go-runewidth"
	"github.com/rogpeppe/go-internal/diff"
	"github.com/spf13/pflag"

	"swsim/internal/check"
	"swsim/internal/debug"
	"swsim/internal/diag"
	"swsim/internal/driver/launch"
)

var update = flag.Bool("update", false, "rewrite the transcripts and the manual")

const manual = "../../../docs/debug.md"

var (
	commandLine = regexp.MustCompile(`(?m)^\$ swsim debug (.*)$`)
	typed       = regexp.MustCompile(`(?m)^\((?:rank \d+ )?(?:mpe|thread \d+|(?:group \d+ )?cpe \d+)\) (.*)$`)
)

// start opens a session in a copy of dir, by the command line in a transcript.
func start(t *testing.T, dir, transcript string) (*REPL, *strings.Builder) {
	scratch := t.TempDir()
	if err := os.CopyFS(scratch, os.DirFS(dir)); err != nil {
		t.Fatal(err)
	}
	t.Chdir(scratch)
	var opts launch.Options
	var choice check.Choice
	flags, screen := pflag.NewFlagSet("", pflag.ContinueOnError), new(strings.Builder)
	opts.AddFlags(flags)
	choice.AddFlags(flags)
	if err := flags.Parse(strings.Fields(commandLine.FindStringSubmatch(transcript)[1])); err != nil {
		t.Fatal(err)
	}
	opts.Stdout, opts.Stderr = screen, screen
	var findings diag.List
	session, err := debug.Open(flags.Args(), &opts, &choice, &findings)
	if session == nil {
		t.Fatal(err, findings.Findings)
	}
	t.Cleanup(func() { session.Close() })
	return &REPL{Session: session, Out: screen, Err: screen}, screen
}

func commandsIn(transcript string) (lines []string) {
	for _, match := range typed.FindAllStringSubmatch(transcript, -1) {
		lines = append(lines, match[1])
	}
	return lines
}

// replay types the commands of a transcript, and returns the screen.
func replay(t *testing.T, r *REPL, screen *strings.Builder, transcript string) string {
	screen.Reset()
	if line := commandLine.FindString(transcript); line != "" {
		screen.WriteString(line + "\n")
	}
	if err := r.RunScript(strings.NewReader(strings.Join(commandsIn(transcript), "\n"))); err != nil {
		t.Fatal(err)
	}
	return screen.String()
}

// rewrite fails if change would change a file, or with -update makes the change.
func rewrite(t *testing.T, path string, change func(text string) string) {
	path, _ = filepath.Abs(path)
	saved, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	want := strings.ReplaceAll(string(saved), "\r\n", "\n")
	if got := change(want); *update {
		if err := os.WriteFile(path, []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if got != want {
		t.Errorf("%s\nIf this is right, run go test -update", diff.Diff(path, []byte(want), "now", []byte(got)))
	}
}

func TestTranscripts(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txt")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			rewrite(t, path, func(transcript string) string {
				r, screen := start(t, "testdata", transcript)
				return replay(t, r, screen, transcript)
			})
		})
	}
}

func TestTranscriptsUseEveryCommandInBothLanguages(t *testing.T) {
	for _, names := range [][]string{{"athread", "findings_c", "origin_c"}, {"openacc", "findings_fortran", "origin_fortran"}} {
		var lines []string
		for _, name := range names {
			text, err := os.ReadFile("testdata/" + name + ".txt")
			if err != nil {
				t.Fatal(err)
			}
			lines = append(lines, commandsIn(string(text))...)
		}
		wanted := commandNames(commands, "")
		for _, topic := range infoCommands {
			wanted = append(wanted, "info "+topic.name)
		}
		for _, name := range wanted {
			if !slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(strings.ReplaceAll(line, "/", " ")+" ", name+" ") }) {
				t.Errorf("%s never uses %s", names, name)
			}
		}
	}
}

func TestManual(t *testing.T) {
	console := regexp.MustCompile("(?s)```console\n.*?```")
	reference := regexp.MustCompile(`(?s)(<!-- commands -->\n).*(<!-- end -->)`)
	rewrite(t, manual, func(text string) string {
		r, screen := start(t, "../../../docs/examples", text)
		text = console.ReplaceAllStringFunc(text, func(block string) string { return "```console\n" + replay(t, r, screen, block) + "```" })
		var table strings.Builder
		WriteReference(&table)
		return reference.ReplaceAllLiteralString(text, "<!-- commands -->\n"+table.String()+"\n<!-- end -->")
	})
}

func TestHelpFitsTheScreen(t *testing.T) {
	var screen strings.Builder
	r := &REPL{Out: &screen, Err: &screen}
	for _, name := range append(commandNames(commands, ""), "") {
		if err := r.help(name); err != nil {
			t.Error(err)
		}
	}
	for line := range strings.Lines(screen.String()) {
		if runewidth.StringWidth(line) > screenWidth {
			t.Error("too wide:", line)
		}
	}
}

func TestPastedDump(t *testing.T) {
	r, screen := start(t, "testdata", "$ swsim debug faulty.c faulty_cpe.c")
	dump := replay(t, r, screen, "(mpe) run\n(mpe) dump")
	_, dump, _ = strings.Cut(dump, ") dump\n")
	screen.Reset()
	if err := r.RunScript(strings.NewReader("decode\n" + dump + "end\nprint me\n")); err != nil {
		t.Fatal(err)
	}
	if text := screen.String(); !strings.Contains(text, "faulty_cpe.c:11") || !strings.HasSuffix(text, "me = 5\n") {
		t.Error(text)
	}
}

func TestCompletion(t *testing.T) {
	r, screen := start(t, "testdata", "$ swsim debug heat.f90")
	replay(t, r, screen, "(mpe) start")
	for line, want := range map[string]string{
		"reverse-c": "reverse-continue ", "b he": "b heat|b heat.f90:", "p 2*(to": "p 2*(total", "print/x ext": "print/x extra",
		"info l": "info ldm|info locals", "break 35 if maxv": "break 35 if maxval(", "decode ring": "decode ring.c", "run x": "",
	} {
		head, words, _ := r.Complete(line, len(line))
		for i := range words {
			words[i] = head + words[i]
		}
		if got := strings.Join(words, "|"); got != want {
			t.Errorf("%q gives %q, want %q", line, got, want)
		}
	}
}

func TestSavedArrays(t *testing.T) {
	const transcript = "$ swsim debug nan.c nan_cpe.c\n(mpe) until 13\n(mpe) save in.npy in[0:3]\n(mpe) save in.txt in[8:2]"
	r, screen := start(t, "testdata", transcript)
	replay(t, r, screen, transcript)
	if text, _ := os.ReadFile("in.txt"); string(text) != "-1 -1\n0 0\n" {
		t.Errorf("the text is %q\n%s", text, screen)
	}
	saved, _ := os.ReadFile("in.npy")
	header, data, _ := strings.Cut(string(saved), "\n")
	const start, minusNine = "\x93NUMPY\x01\x00v\x00{'descr': '<f8', 'fortran_order': False, 'shape': (3, 2, ), }", "\x00\x00\x00\x00\x00\x00\x22\xc0"
	if !strings.HasPrefix(header, start) || len(header) != 127 || len(data) != 48 || !strings.HasPrefix(data, minusNine) {
		t.Errorf("the .npy file is %q", saved)
	}
}

func TestFindingsFitTheTerminal(t *testing.T) {
	const transcript = "$ swsim debug racy.f90\n(mpe) run"
	r, screen := start(t, "testdata", transcript)
	r.Width = func() int { return 50 }
	for line := range strings.Lines(replay(t, r, screen, transcript)) {
		if len(line) > 51 {
			t.Errorf("too wide: %s", line)
		}
	}
}
