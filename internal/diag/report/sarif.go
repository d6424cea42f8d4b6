package report

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"swsim/internal/diag"
	"swsim/internal/diag/explain"
	"swsim/internal/diag/source"
)

func (r *Report) writeSARIF(w io.Writer) error {
	run := sarif.NewRun().WithTool(sarif.NewTool().WithDriver(sarif.NewToolComponent().WithName("swsim")))
	for _, f := range r.Findings {
		addRule(run, topicOf(f.Code))
		text := append([]string{Printable(f.Message)}, f.Notes()...)
		result := sarif.NewRuleResult(string(f.Code)).
			WithLevel(f.Severity.String()).
			WithMessage(sarif.NewTextMessage(strings.Join(text, "\n"))).
			WithPartialFingerprints(map[string]string{fmt.Sprint("swsim/v", jsonVersion): f.Fingerprint})
		result.AddLocation(r.sarifLocation(f.Pos))
		for i, other := range f.Related {
			result.AddRelatedLocation(r.sarifLocation(other.Pos).WithID(i).WithMessage(sarif.NewTextMessage(Printable(other.Message))))
		}
		run.AddResult(result)
	}
	for _, region := range r.Regions {
		if region.Verdict == Unchecked {
			addRule(run, uncheckedTopic)
			result := sarif.NewRuleResult(string(Unchecked)).WithLevel("warning").WithMessage(sarif.NewTextMessage("not checked: " + Printable(region.Reason)))
			result.AddLocation(r.sarifLocation(region.Pos))
			run.AddResult(result)
		}
	}
	if err := sarif.NewReport().AddRun(run).PrettyWrite(escapingControls{w}); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

var uncheckedTopic = explain.Topic{
	Code:    diag.Code(Unchecked),
	Summary: "A region that could not be checked.",
	Text:    "Nothing is known of this region, so it may have faults. The message says what stood in the way.",
}

// topicOf describes a code. Those without a topic are the kinds of events in a job's log.
func topicOf(code diag.Code) explain.Topic {
	unlisted := explain.Topic{
		Code:    code,
		Summary: "An event in the log of a job.",
		Text:    "A job on a Sunway machine printed this. The message says what it means, and what to do next.",
	}
	return cmp.Or(explain.Lookup(code), unlisted)
}

// addRule gives a rule the three texts that GitHub's code scanning asks for.
func addRule(run *sarif.Run, topic explain.Topic) {
	firstParagraph, _, _ := strings.Cut(topic.Text, "\n\n")
	run.AddRule(string(topic.Code)).
		WithDescription(topic.Summary).
		WithFullDescription(sarif.NewMultiformatMessageString().WithText(strings.ReplaceAll(firstParagraph, "\n", " "))).
		WithHelp(sarif.NewMultiformatMessageString().WithText(topic.Text))
}

// sarifLocation always names a file and a line, since GitHub refuses a result without them.
func (r *Report) sarifLocation(pos source.Pos) *sarif.Location {
	if !pos.IsValid() {
		pos = source.NewFile(cmp.Or(r.Subject, "."), nil).Pos(1, 1)
	}
	pos.Line = max(pos.Line, 1)
	uri := url.URL{Path: filepath.ToSlash(pos.Filename())}
	if filepath.IsAbs(pos.Filename()) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	place := sarif.NewPhysicalLocation().WithArtifactLocation(sarif.NewSimpleArtifactLocation(uri.String()))
	before, _ := splitLine(pos) // SARIF counts columns in UTF-16 units
	place.WithRegion(sarif.NewRegion().WithStartLine(int(pos.Line)).WithStartColumn(len(utf16.Encode([]rune(before))) + 1))
	return sarif.NewLocationWithPhysicalLocation(place)
}
