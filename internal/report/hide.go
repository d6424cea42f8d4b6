package report

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"swsim/internal/diag"
	"swsim/internal/lazy"
)

// identify gives sorted findings their fingerprints. These leave out line
// numbers, spacing, folders and messages, which hold sizes and addresses. Twins
// within one routine are told apart by their order. Baselines hold them, so they must not change.
func identify(sorted []*diag.Finding) []Finding {
	findings := make([]Finding, len(sorted))
	twins := map[string]int{}
	for i, f := range sorted {
		statement := f.Message
		if f.Pos.IsValid() {
			statement = strings.Join(strings.Fields(f.Pos.File.Line(int(f.Pos.Line))), "")
		}
		key := strings.Join([]string{string(f.Code), f.Severity.String(), filepath.Base(f.Pos.Filename()), f.Routine, f.Variable, statement}, "\x00")
		findings[i] = Finding{f, fmt.Sprintf("%016x", xxhash.Sum64String(fmt.Sprint(key, "\x00", twins[key])))}
		twins[key]++
	}
	return findings
}

var (
	silencer    = lazy.Regexp(`(?i)swsim:\s*ignore[ \t]+([a-z-]+(?:\s*,\s*[a-z-]+)*)`)
	onlyComment = lazy.Regexp(`(?i)^(\s*(!|//|/\*)|[c*])\s*swsim:`)
)

// isSilenced reports whether "swsim: ignore CODE" stands on the line of f, or
// alone in a comment on the line above.
func isSilenced(f *diag.Finding) bool {
	if !f.Pos.IsValid() {
		return false
	}
	names := func(line string) bool {
		match := silencer().FindStringSubmatch(line)
		return match != nil && slices.ContainsFunc(strings.Split(match[1], ","), func(code string) bool {
			return strings.EqualFold(strings.TrimSpace(code), string(f.Code))
		})
	}
	above := f.Pos.File.Line(int(f.Pos.Line) - 1)
	return names(f.Pos.File.Line(int(f.Pos.Line))) || onlyComment().MatchString(above) && names(above)
}

// A Baseline holds the fingerprints of accepted findings.
type Baseline map[string]bool

// ReadBaseline loads a baseline, which is a report in JSON.
func ReadBaseline(path string) (Baseline, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%w; make a baseline with --write-baseline %s", err, path)
	}
	var saved jsonReport
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // what fails here is no JSON either
	if err := json.Unmarshal(data, &saved); err != nil {
		return nil, fmt.Errorf("%s is not a baseline (%w); make one with --write-baseline", path, err)
	}
	if saved.Version != jsonVersion {
		return nil, fmt.Errorf("%s is not a baseline of version %d; make it again with --write-baseline", path, jsonVersion)
	}
	baseline := Baseline{}
	for _, f := range saved.Findings {
		baseline[f.Fingerprint] = true
	}
	return baseline, nil
}
