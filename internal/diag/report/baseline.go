package report

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"swsim/internal/diag"
)

// A Baseline holds the fingerprints of accepted occurrences. For a finding that was saved
// without its occurrences, as the first release saved them, it holds that of the whole cause.
type Baseline map[string]bool

// NewBaseline returns the report to save as a baseline, which leaves out nothing but what comments silence.
func NewBaseline(diags *diag.List) *Report {
	all := *diags
	all.Unlimited = true
	return New(&all, nil)
}

// ReadBaseline loads a baseline, which is a report in JSON.
func ReadBaseline(path string) (Baseline, error) {
	findings, err := readFindings(path)
	if err != nil {
		return nil, err
	}
	b := Baseline{}
	for _, f := range findings {
		if f.Occurrences == nil {
			b[f.Fingerprint] = true
		}
		for _, fingerprint := range f.Occurrences {
			b[fingerprint] = true
		}
	}
	return b, nil
}

func readFindings(path string) ([]jsonFinding, error) {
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
	if saved.Findings == nil {
		return nil, fmt.Errorf("%s is not a baseline, since it has no list of findings; make one with --write-baseline", path)
	}
	return saved.Findings, nil
}

// Forgets reports whether the baseline at path holds a finding that r lacks, perhaps only because its
// code was left out. That is ruled out in a routine whose regions were all checked.
func (r *Report) Forgets(path string, regions []Region) bool {
	type routine struct{ file, name string }
	checked, unchecked := map[routine]bool{}, map[routine]bool{}
	for _, region := range regions {
		set := checked
		if region.Verdict == Unchecked {
			set = unchecked
		}
		set[routine{filepath.Base(region.Pos.Filename()), region.Routine}] = true
	}
	found := map[string]bool{}
	for _, f := range r.Findings {
		found[f.Fingerprint] = true
	}
	saved, _ := readFindings(path) // any other file holds no findings
	return slices.ContainsFunc(saved, func(f jsonFinding) bool {
		where := routine{filepath.Base(f.File), f.Routine}
		wasChecked := checked[where] && !unchecked[where]
		return f.Severity != diag.Note.String() && !found[f.Fingerprint] && !wasChecked
	})
}
