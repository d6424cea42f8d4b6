package report

import (
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"swsim/internal/diag/explain"
	"swsim/internal/diag/source"
)

func (r *Report) writeSARIF(w io.Writer) error {
	run := sarif.NewRun().WithTool(sarif.NewTool().WithDriver(sarif.NewToolComponent().WithName("swsim")))
	for _, f := range r.Findings {
		topic := explain.Lookup(f.Code)
		run.AddRule(string(f.Code)).WithDescription(topic.Summary).WithHelp(sarif.NewMultiformatMessageString().WithText(topic.Text))
		text := append([]string{Printable(f.Message)}, f.Notes()...)
		result := sarif.NewRuleResult(string(f.Code)).
			WithLevel(f.Severity.String()).
			WithMessage(sarif.NewTextMessage(strings.Join(text, "\n"))).
			WithPartialFingerprints(map[string]string{fmt.Sprint("swsim/v", jsonVersion): f.Fingerprint})
		if f.Pos.IsValid() {
			result.AddLocation(sarifLocation(f.Pos))
		}
		for i, other := range f.Related {
			result.AddRelatedLocation(sarifLocation(other.Pos).WithID(i).WithMessage(sarif.NewTextMessage(Printable(other.Message))))
		}
		run.AddResult(result)
	}
	for _, region := range r.Regions {
		if region.Verdict == Unchecked {
			run.AddRule(string(Unchecked)).WithDescription("a region that could not be checked")
			result := sarif.NewRuleResult(string(Unchecked)).WithLevel("warning").WithMessage(sarif.NewTextMessage("not checked: " + Printable(region.Reason)))
			result.AddLocation(sarifLocation(region.Pos))
			run.AddResult(result)
		}
	}
	if err := sarif.NewReport().AddRun(run).PrettyWrite(escapingControls{w}); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

func sarifLocation(pos source.Pos) *sarif.Location {
	if !pos.IsValid() {
		return sarif.NewLocation()
	}
	uri := url.URL{Path: filepath.ToSlash(pos.Filename())}
	if filepath.IsAbs(pos.Filename()) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	place := sarif.NewPhysicalLocation().WithArtifactLocation(sarif.NewSimpleArtifactLocation(uri.String()))
	if pos.Line > 0 {
		before, _ := splitLine(pos) // SARIF counts columns in UTF-16 units
		place.WithRegion(sarif.NewRegion().WithStartLine(int(pos.Line)).WithStartColumn(len(utf16.Encode([]rune(before))) + 1))
	}
	return sarif.NewLocationWithPhysicalLocation(place)
}
