// Package explain holds what each finding code means, with an example and its
// fix. `swsim explain`, SARIF rules and docs/findings.md all come from here.
package explain

import (
	_ "embed"
	"strings"
	"sync"

	"swsim/internal/diag"
)

// topicsText has a section for each code: "## code", a line of summary, then the text.
//
//go:embed topics.md
var topicsText string

// A Topic explains one code.
type Topic struct {
	Code    diag.Code
	Summary string // one line
	Text    string // Markdown that also reads as plain text
}

// Topics returns every topic.
var Topics = sync.OnceValue(func() []Topic {
	var topics []Topic
	for _, section := range strings.Split("\n"+strings.ReplaceAll(topicsText, "\r", ""), "\n## ")[1:] {
		parts := strings.SplitN(section, "\n", 3)
		topics = append(topics, Topic{diag.Code(parts[0]), parts[1], strings.TrimSpace(parts[2])})
	}
	return topics
})

// Lookup returns the topic of a code, or the zero Topic.
func Lookup(code diag.Code) Topic {
	for _, topic := range Topics() {
		if topic.Code == code {
			return topic
		}
	}
	return Topic{}
}
