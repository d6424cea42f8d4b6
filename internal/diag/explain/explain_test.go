package explain

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"swsim/internal/diag"
)

var update = flag.Bool("update", false, "rewrite the list of codes in docs/findings.md")

func TestEveryCodeHasAnExampleAndAFix(t *testing.T) {
	declarations, err := os.ReadFile("../diag.go")
	if err != nil {
		t.Fatal(err)
	}
	codes := regexp.MustCompile(`Code = "(.*?)"`).FindAllSubmatch(declarations, -1)
	if len(codes) != len(Topics()) {
		t.Errorf("%d codes, but %d topics", len(codes), len(Topics()))
	}
	for _, code := range codes {
		if text := "\n" + Lookup(diag.Code(code[1])).Text; !strings.Contains(text, "\n    ") || !strings.Contains(text, "\nFix: ") {
			t.Errorf("%s lacks an example or a fix", code[1])
		}
	}
}

func TestManualIsCurrent(t *testing.T) {
	const path = "../../../docs/findings.md"
	const marker = "<!-- The rest is generated: go test ./internal/diag/explain -update -->\n"
	old, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	page, _, _ := strings.Cut(string(old), marker)
	page += marker + "\n## Codes\n\n| Code | Meaning |\n|---|---|\n"
	for _, topic := range Topics() {
		page += fmt.Sprintf("| [`%s`](#%[1]s) | %s |\n", topic.Code, topic.Summary)
	}
	for _, topic := range Topics() {
		page += fmt.Sprintf("\n### %s\n\n%s\n\n%s\n", topic.Code, topic.Summary, topic.Text)
	}
	if *update {
		if err := os.WriteFile(path, []byte(page), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if page != string(old) {
		t.Error("docs/findings.md is stale: run go test ./internal/diag/explain -update")
	}
}
