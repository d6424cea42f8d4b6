package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const root = "../.."

var (
	transcript = regexp.MustCompile("(?s)```console\n\\$ swsim ([^\n]*)\n(.*?)```")
	invocation = regexp.MustCompile("(?m)(?:^ +|^\\$ |`)swsim ([a-z]+)([^`#\n]*)")
	longFlag   = regexp.MustCompile(`\s(--[a-z][a-z-]*)`)
	pageLink   = regexp.MustCompile(`\]\(([^):#]+\.md)[#)]`)
)

// TestDocs runs each transcript of the manual, and makes sure that the other
// commands, their flags and the links exist.
func TestDocs(t *testing.T) {
	top, _ := filepath.Glob(root + "/*.md")
	manual, _ := filepath.Glob(root + "/docs/*.md")
	guides, _ := filepath.Glob(root + "/docs/guides/*.md")
	swsim := func(args ...string) (string, error) {
		cmd := exec.Command("swsim", args...)
		cmd.Dir = root
		output, err := cmd.CombinedOutput()
		return string(output), err
	}
	helps, transcripts := map[string]string{}, 0
	for _, page := range slices.Concat(top, manual, guides) {
		content, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		text := string(content)
		for _, m := range transcript.FindAllStringSubmatch(text, -1) {
			if strings.HasPrefix(m[1], "debug") {
				continue // the tests of package repl type at the debugger
			}
			transcripts++
			if got, _ := swsim(strings.Fields(m[1])...); got != m[2] {
				t.Errorf("%s: swsim %s prints\n%s\nand the page shows\n%s", page, m[1], got, m[2])
			}
		}
		for _, m := range invocation.FindAllStringSubmatch(text, -1) {
			if helps[m[1]] == "" {
				if helps[m[1]], err = swsim("help", m[1]); err != nil {
					t.Errorf("%s: there is no command %s", page, m[1])
				}
			}
			for _, flag := range longFlag.FindAllStringSubmatch(m[2], -1) {
				if flag[1] != "--help" && !strings.Contains(helps[m[1]], flag[1]) {
					t.Errorf("%s: %s has no flag %s", page, m[1], flag[1])
				}
			}
		}
		for _, m := range pageLink.FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), m[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
	if transcripts == 0 {
		t.Error("no transcript was found")
	}
}
